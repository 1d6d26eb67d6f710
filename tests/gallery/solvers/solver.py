"""A solver of the puzzle, for ``crabcards check --command``: PART [FILE]."""

import sys


def game(one, two, recursive):
    seen = set()
    while one and two:
        state = (tuple(one), tuple(two))
        if recursive and state in seen:
            return 1
        seen.add(state)
        a, b = one.pop(0), two.pop(0)
        recurses = recursive and len(one) >= a and len(two) >= b
        first_wins = game(one[:a], two[:b], True) == 1 if recurses else a > b
        (one if first_wins else two).extend([a, b] if first_wins else [b, a])
    return 1 if one else 2


def solve(one, two, part):
    one, two = list(one), list(two)
    winning = one if game(one, two, part == 2) == 1 else two
    return sum(i * card for i, card in enumerate(reversed(winning), start=1))


def parse(text):
    return [[int(card) for card in part.split()[2:]] for part in text.split("\n\n")]


if __name__ == "__main__":
    with open(sys.argv[2] if sys.argv[2:] else 0) as deal:
        print(f"Part {sys.argv[1]}:", solve(*parse(deal.read()), int(sys.argv[1])))
