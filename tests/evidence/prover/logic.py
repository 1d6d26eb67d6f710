"""Claims and numbers that are either Python's constants or Z3's terms."""

import z3


def as_formula(claim):
    return z3.BoolVal(claim) if isinstance(claim, bool) else claim


def negation(claim):
    return not claim if isinstance(claim, bool) else z3.Not(claim)


def every(claims):
    if any(claim is False for claim in claims):
        return False
    undecided = [claim for claim in claims if claim is not True]
    if not undecided:
        return True
    return undecided[0] if len(undecided) == 1 else z3.And(undecided)


def some(claims):
    if any(claim is True for claim in claims):
        return True
    undecided = [claim for claim in claims if claim is not False]
    if not undecided:
        return False
    return undecided[0] if len(undecided) == 1 else z3.Or(undecided)


def is_lower(new, old):
    """Compare two measures in dictionary order. The part that falls must not be negative."""
    new = new if isinstance(new, tuple) else (new,)
    old = old if isinstance(old, tuple) else (old,)
    ways, equal_so_far = [], []
    for now, before in zip(new, old, strict=True):
        ways.append(every([*equal_so_far, now >= 0, now < before]))
        equal_so_far.append(now == before)
    return some(ways)
