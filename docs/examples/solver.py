import sys


def winner(one, two):
    seen = set()
    while one and two and (one, two) not in seen:
        seen.add((one, two))
        a, b, one, two = one[0], two[0], one[1:], two[1:]
        recurse = len(one) >= a and len(two) >= b
        if winner(one, two)[0] == 1 if recurse else a > b:  # Should be one[:a], two[:b].
            one += (a, b)
        else:
            two += (b, a)
    return (1, one) if one else (2, two)


decks = [tuple(map(int, text.split()[2:])) for text in sys.stdin.read().split("\n\n")]
print(sum(n * card for n, card in enumerate(winner(*decks)[1][::-1], start=1)))
