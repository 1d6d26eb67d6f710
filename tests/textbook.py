"""Combat as a solver writes it. It shares nothing with the library, and checks the reference."""


def score(cards):
    return sum(card * (len(cards) - place) for place, card in enumerate(cards))


def game(one, two, recursive, log=None, started=None):
    """Give the final decks and the positions seen. Each round is appended to ``log``."""
    one, two, seen = list(one), list(two), []
    started = [] if started is None else started
    started.append(None)
    number = len(started)
    while one and two and (position := (tuple(one), tuple(two))) not in seen:
        seen.append(position)
        a, b = one.pop(0), two.pop(0)
        if recursive and len(one) >= a and len(two) >= b:
            first_wins = bool(game(one[:a], two[:b], True, log, started)[0])
        else:
            first_wins = a > b
        if first_wins:
            one += [a, b]
        else:
            two += [b, a]
        if log is not None:
            log.append((number, len(seen), position, (a, b), 1 if first_wins else 2))
    return tuple(one), tuple(two), seen
