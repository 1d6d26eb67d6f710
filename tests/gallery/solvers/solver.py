"""A solver of the puzzle, for ``crabcards check --command``: PART [FILE]."""

import sys


def game(one, two, recursive):
    seen = set()
    while one and two:
        if (tuple(one), tuple(two)) in seen:
            break
        seen.add((tuple(one), tuple(two)))
        a, b = one.pop(0), two.pop(0)
        if recursive and len(one) >= a and len(two) >= b:
            first_wins = bool(game(one[:a], two[:b], True)[0])
        else:
            first_wins = a > b
        (one if first_wins else two).extend([a, b] if first_wins else [b, a])
    return one, two


with open(sys.argv[2] if sys.argv[2:] else 0) as deal:
    decks = [[int(card) for card in part.split()[2:]] for part in deal.read().split("\n\n")]
winning = next(filter(None, game(*decks, recursive=sys.argv[1] == "2")))
print(f"Part {sys.argv[1]}:", sum(i * card for i, card in enumerate(reversed(winning), start=1)))
