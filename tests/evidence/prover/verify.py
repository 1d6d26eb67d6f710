"""Checks one proof, lemma or definition, and says what could not be shown."""

import ast
import inspect

import z3

from crabcards import contracts
from tests.evidence.prover import heap
from tests.evidence.prover.calls import Frame, Task, hints_of
from tests.evidence.prover.language import Ghost
from tests.evidence.prover.paths import BRANCH_RLIMIT, Ended, explore
from tests.evidence.prover.source import Unsupported, definition_of
from tests.evidence.prover.statements import Raised
from tests.evidence.prover.values import Cell, Object, arbitrary, conform, hint_of

VACUOUS = "Some call returns"


def failures_of(goal):
    """Give the labels that were not shown, or the reason for a refusal. None means proved."""
    reached, returns = set(), []

    def run(path):
        task = Task(path, goal, reached)
        (_check_ghost if isinstance(goal, Ghost) else _check_proof)(task)
        # A lemma's proof may end in a contradiction, but its premises must not be one.
        returns.append(isinstance(goal, Ghost) or any(returns) or _is_possible(path))

    try:
        failures = explore(run)
    except Unsupported as error:
        return [f"Not in the subset: {error}"]
    unreached = [each for each in getattr(goal, "covers", ()) if each not in reached]
    return failures + [VACUOUS] * (not any(returns)) + [f"{each} is used" for each in unreached]


def _is_possible(path):
    return not path.follows(z3.BoolVal(False), BRANCH_RLIMIT)


def waits_for_slow(function, label):
    """Tell from the source whether a clause has ``enabled=SLOW``."""
    return any(
        "enabled=SLOW" in ast.unparse(each) and ast.literal_eval(each.args[1]) == label
        for each in definition_of(contracts.bare(function)).decorator_list
        if isinstance(each, ast.Call) and len(each.args) == 2
    )


def _arguments(path, function, takes, may_share):
    body, values = contracts.bare(function), {}
    hints = hints_of(body) | takes
    for name in inspect.signature(body).parameters:
        if name == "self":
            cls = body.__globals__[body.__qualname__.partition(".")[0]]
            built = body.__name__ != "__init__"
            values[name] = arbitrary(path, cls) if built else Object(path, cls, {})
            continue
        value = arbitrary(path, hints[name], name)
        twins = [
            each
            for each in values.values()
            if may_share
            and isinstance(each, Cell)
            and each.mutable
            and hint_of(each) == hints[name]
        ]
        values[name] = next((twin for twin in twins if path.either()), value)
    return values


def _check_proof(task):
    proof, path = task.goal, task.path
    body, notes = contracts.bare(proof.function), proof.notes
    definition_of(body)
    if not all(waits_for_slow(proof.function, label) for label in proof.leaves):
        raise Unsupported("leaving out a clause that runs by default")
    # Callers show that their arguments are apart. Others, like `stack + stack`, need not.
    values = _arguments(path, proof.function, proof.takes, may_share=not notes["gives"])
    frame = Frame(task, body, values, proof=proof)
    for note in notes["given"]:
        path.assume(frame.claim(note))
    frame.hints("start")
    entry = heap.outline(values)
    try:
        with frame.contracts_of(proof.function, values, proof.leaves) as after:
            after["result"] = frame.result()
            if notes["gives"]:
                after["result"] = conform(path, after["result"], hints_of(body)["return"])
            frame.hints("end", result=after["result"])
            state = values | {"OLD": frame.old, "result": after["result"]}
            for note in notes["gives"]:
                path.prove(frame.holds(note.code, state, ghost=True), note.label)
    except Raised as raised:
        (error,) = raised.args
        allowed = notes.get(getattr(error, "cls", None))
        path.prove(bool(allowed), "Raises nothing else")
        for note in allowed or []:
            state = values | {"OLD": frame.old, "error": error}
            path.prove(frame.holds(note.code, state, ghost=True), note.label)
        raise Ended from None
    if notes["gives"]:
        heap.require_apart([*values.values(), after["result"]])
        for name, value in values.items():
            conform(path, value, hint_of(frame.arguments[name]))
        changing = tuple(f"{place}." for place in proof.changes)
        fixed = [place for place in entry if not f"{place}.".startswith(changing)]
        heap.prove_unchanged(path, entry, heap.outline(values), fixed, "In the call")


def _check_ghost(task):
    ghost, path = task.goal, task.path
    body = contracts.bare(ghost.function)
    values = _arguments(path, ghost.function, {}, may_share=False)
    frame = Frame(task, body, values, ghost=True)
    if not ghost.is_lemma and (contracts.preconditions(ghost.function) or _chooses(body)):
        raise Unsupported("a definition that is not total, or that makes a choice")
    for clause in contracts.preconditions(ghost.function):
        path.assume(frame.holds(clause.condition, values, ghost=True))
    if not _is_possible(path):
        raise Ended
    task.measure = ghost.measure and frame.apply(ghost.measure, values, ghost=True)
    state = values | {"result": frame.result()}
    for clause in contracts.postconditions(ghost.function):
        path.prove(frame.holds(clause.condition, state, ghost=True), clause.label or "Its claim")


def _chooses(function):
    names = (node.id for node in ast.walk(definition_of(function)) if isinstance(node, ast.Name))
    return "next" in names
