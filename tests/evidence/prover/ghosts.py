"""What a mention of a definition or a lemma tells Z3."""

import typing
from contextlib import contextmanager
from functools import cache
from types import MappingProxyType

import z3

from crabcards import contracts
from tests.evidence.prover.caching import symbol
from tests.evidence.prover.language import GHOSTS, Ghost
from tests.evidence.prover.logic import as_formula, every, is_lower
from tests.evidence.prover.sorts import sort_of
from tests.evidence.prover.subset import Unsupported
from tests.evidence.prover.terms import from_term, to_term


@cache
def annotations_of(function):
    return MappingProxyType({"return": None} | typing.get_type_hints(contracts.bare(function)))


def symbol_name(ghost):
    return f"{ghost.function.__name__}()"


@contextmanager
def _folded(task):
    outer, task.unfolding = task.unfolding, False
    try:
        yield
    finally:
        task.unfolding = outer


def _are_in_one_group(ghost, goal):
    """Definitions that stand together, each with a measure, may mention each other."""
    first, last = sorted([ghost.order, goal.order])
    return all(other.measure for other in list(GHOSTS.values())[first : last + 1])


def _is_founded(frame, ghost, values):
    """Give the condition under which the goal may rest on ``ghost`` with no circle."""
    goal = frame.task.goal
    if not isinstance(goal, Ghost):
        return True
    if goal.is_lemma:
        is_settled = not ghost.is_lemma or ghost.order < goal.order
        may_recur = ghost is goal and goal.measure
    else:
        may_recur = _are_in_one_group(ghost, goal)
        is_settled = ghost.order < goal.order and not may_recur
    if is_settled:
        return True
    if not may_recur:
        raise Unsupported(f"{ghost.function.__name__}, which may rest on this in turn")
    return is_lower(frame.apply(ghost.measure, values, ghost=True), frame.task.measure)


def _claims(frame, clauses, values):
    return [frame.holds(clause.condition, values, ghost=True) for clause in clauses]


def _apply_lemma(frame, ghost, values):
    if frame.task.in_definition:
        raise Unsupported("a lemma in a definition")
    premises = [_is_founded(frame, ghost, values)]
    premises += _claims(frame, contracts.preconditions(ghost.function), values)
    with _folded(frame.task):
        conclusions = _claims(frame, contracts.postconditions(ghost.function), values)
    frame.path.learn(z3.Implies(as_formula(every(premises)), as_formula(every(conclusions))))


def unfolded(frame, ghost, values):
    """Give the term for the body of a definition, with those that it mentions left by name."""
    with _folded(frame.task):
        result = frame.apply(contracts.bare(ghost.function), values, ghost=True)
    return to_term(result, annotations_of(ghost.function)["return"])


def _apply_definition(frame, ghost, values, terms):
    path, task = frame.path, frame.task
    annotation = annotations_of(ghost.function)["return"]
    sorts = [term.sort() for term in terms]
    term = symbol(symbol_name(ghost), *sorts, sort_of(annotation))(*terms)
    result = from_term(path, term, annotation)
    if task.in_definition:
        label = f"{ghost.function.__name__} is called with a lower measure"
        path.prove(_is_founded(frame, ghost, values), label)
        postconditions = contracts.postconditions(ghost.function)
        for claim in _claims(frame, postconditions, values | {"result": result}):
            path.learn(claim)
    elif task.unfolding and not path.bound:
        path.learn(term == unfolded(frame, ghost, values))
    return result


def mention(frame, ghost, arguments):
    annotations = annotations_of(ghost.function)
    terms = {name: to_term(value, annotations[name]) for name, value in arguments.items()}
    values = {name: from_term(frame.path, term, annotations[name]) for name, term in terms.items()}
    if ghost.is_lemma:
        return _apply_lemma(frame, ghost, values)
    return _apply_definition(frame, ghost, values, list(terms.values()))
