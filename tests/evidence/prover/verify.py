"""Checks one goal, and says what could not be shown."""

from enum import Enum
from functools import partial

from crabcards import contracts
from tests.evidence.prover import counterexamples, heap
from tests.evidence.prover.calls import Frame, OutOfDate, Task
from tests.evidence.prover.ghosts import annotations_of
from tests.evidence.prover.language import PROOFS, Ghost, Kind, Run, parameters_of
from tests.evidence.prover.paths import Ended, Failure, Verdict, explore
from tests.evidence.prover.purity import only_reads
from tests.evidence.prover.source import definition_of, labels_of, waits_for_slow
from tests.evidence.prover.statements import Raised
from tests.evidence.prover.subset import Unsupported
from tests.evidence.prover.terms import arbitrary, conform
from tests.evidence.prover.values import Object, type_of


def failures_of(goal):
    """Give a failure for each claim that was not shown. With none, the goal is proved."""
    try:
        if isinstance(goal, Run):
            return [Failure(Verdict.FALSE, fault) for fault in goal.function()]
        if isinstance(goal, Ghost):
            return _failures_on_all_paths(goal, _check_ghost, set())
        return _failures_of_proof(goal)
    except Unsupported as error:
        return [Failure(Verdict.REFUSED, str(error))]
    except OutOfDate as error:
        return [Failure(Verdict.OUT_OF_DATE, str(error))]


def _failures_on_all_paths(goal, check, unused):
    """``check`` runs one path, and gives true if a real call may take it to the end."""
    completed = []

    def run(path):
        check(Task(path, goal, unused))
        # A lemma's proof may well end in a contradiction.
        if not completed and (isinstance(goal, Ghost) or path.is_possible()):
            completed.append(path)

    failures = explore(run)
    return failures if completed else [*failures, Failure(Verdict.VACUOUS, "no call returns")]


def _failures_of_proof(proof):
    _require_harmless_if_unproved(proof)
    unused = {*proof.all_notes, *proof.covers}
    failures = _failures_on_all_paths(proof, _check_body, unused)
    if proof.notes(Kind.GIVEN):
        failures += _failures_on_all_paths(proof, _check_domain, set())
    idle = [note for note in proof.all_notes if note in unused]
    faults = [_never_applies(note, proof) for note in idle]
    faults += [f"{each.__qualname__} is not used" for each in proof.covers if each in unused]
    # Without one of its hints a proof fails on right code too, so only a refutation counts.
    if any(note.kind is not Kind.RAISES for note in idle):
        failures = [failure for failure in failures if failure.verdict is not Verdict.UNKNOWN]
    return [*(Failure(Verdict.OUT_OF_DATE, fault) for fault in faults), *failures]


def _never_applies(note, proof):
    code = contracts.bare(proof.function).__code__
    known = {*code.co_varnames, *code.co_cellvars, "OLD", "LAST", "turn", "result", "error"}
    gone = [name for name in parameters_of(note.code) if name not in known]
    cause = f", since there is no variable `{gone[0]}`" if gone else ""
    return f"{note} never applies{cause}"


def _require_harmless_if_unproved(proof):
    """A clause that is left to tests must not bear on what is proved."""
    proved = [other.function for other in PROOFS.values() if not other.changes]
    for label in proof.unproved:
        if label not in labels_of(proof.function):
            raise OutOfDate(f"no clause has the label {label!r}")
        if not waits_for_slow(proof.function, label):
            raise Unsupported(f"leaving out a clause that runs by default: {label}")
    clauses = contracts.preconditions(proof.function) + contracts.postconditions(proof.function)
    for clause in clauses:
        if clause.label in proof.unproved and not only_reads(clause.condition, also=proved):
            raise Unsupported(f"leaving out a clause that may change something: {clause.label}")


def arguments_for(path, function, takes=(), *, may_share=False):
    """Give any arguments of the function's types."""
    body = contracts.bare(function)
    definition_of(body)  # This refuses a function whose source is not sure.
    annotations = annotations_of(body) | dict(takes)
    values = {}
    for name in parameters_of(body):
        if name == "self":
            cls = body.__globals__[body.__qualname__.partition(".")[0]]
            is_new = body.__name__ == "__init__"
            values[name] = Object(path, cls, {}) if is_new else arbitrary(path, cls)
            continue
        value = arbitrary(path, annotations[name], name)
        if may_share and heap.is_mutable(value):
            for earlier in filter(heap.is_mutable, list(values.values())):
                if type_of(earlier) == type_of(value) and path.fork():
                    value = earlier
                    break
        values[name] = value
    return values


def _start(task):
    proof = task.goal
    # All calls of a function with a conditional proof are ours, and keep their arguments apart.
    may_share = not proof.is_conditional
    values = arguments_for(task.path, proof.function, proof.takes, may_share=may_share)
    frame = Frame(task, contracts.bare(proof.function), values, proof=proof)
    task.path.refute = partial(counterexamples.find, frame)
    return frame


def _objects_in(value):
    """List the objects that ``value`` reaches, the innermost first."""
    inner = [found for part in heap.parts_in(value).values() for found in _objects_in(part)]
    return [*inner, value] if isinstance(value, Object) and not value.lost else inner


def _check_domain(task):
    """Prove that all that is ``given`` follows from the shipped invariants and preconditions."""
    frame, proof, path = _start(task), task.goal, task.path
    for instance in _objects_in(tuple(frame.arguments.values())):
        if instance is not frame.building:
            for clause in contracts.invariants(instance.cls):
                path.assume(frame.holds(clause.condition, {"self": instance}, ghost=False))
    for note in proof.notes(Kind.ASSUMES):
        path.assume(frame.claim(note))
    for clause in contracts.preconditions(proof.function):
        path.assume(frame.holds(clause.condition, frame.arguments, ghost=False))
    for note in proof.notes(Kind.GIVEN):
        path.prove(frame.claim(note), f"The preconditions are enough for: {note.label}")


def _check_body(task):
    frame, proof, path = _start(task), task.goal, task.path
    values = frame.arguments
    for note in proof.domain:
        path.assume(frame.claim(note))
    frame.hints(Kind.AT_START)
    entry = heap.outline(values)
    try:
        with frame.contracts_of(proof.function, values, proof.unproved) as ending:
            ending["result"] = _prove_result(frame, frame.result())
    except Raised as raised:
        _prove_error(frame, raised)
        _prove_effects(frame, entry, raised.error)
        raise Ended from None
    _prove_effects(frame, entry, ending["result"])


def _prove_result(frame, result):
    proof = frame.proof
    annotation = annotations_of(proof.function)["return"]
    if proof.notes(Kind.GIVES):
        result = conform(frame.path, result, annotation)
    elif proof.notes(Kind.SHOWS):
        _require_type(frame.path, result, annotation)
    frame.outcome = {"result": result}
    frame.hints(Kind.AT_END, result=result)
    state = frame.arguments | {"OLD": frame.old, "result": result}
    for note in proof.notes(Kind.GIVES) + proof.notes(Kind.SHOWS):
        frame.path.prove(frame.claim(note, state), note.label)
    return result


def _require_type(path, result, annotation):
    is_member = isinstance(result, Enum) and type(result) is annotation
    is_declined = result is NotImplemented and annotation is bool
    if not is_member and not is_declined:
        conform(path, result, annotation)


def _prove_error(frame, raised):
    notes = frame.proof.notes(Kind.RAISES, raised.cls)
    frame.outcome = {"error": raised.error} if raised.error else {}
    frame.path.prove(bool(notes), f"No {raised.cls.__name__} is raised")
    frame.hints(Kind.AT_RAISE)
    state = frame.arguments | {"OLD": frame.old, "error": raised.error}
    for note in notes:
        frame.path.prove(frame.claim(note, state), note.label)


def _prove_effects(frame, entry, result):
    """Prove that each object has the fields that it declares, and that the rest is unchanged."""
    proof, values = frame.proof, frame.arguments
    for instance in _objects_in((*values.values(), result)):
        conform(frame.path, instance, instance.cls)
    if proof.notes(Kind.GIVES):
        heap.require_apart([*values.values(), result])
    changes = [*proof.changes, "self"] if frame.building else proof.changes
    changing = tuple(f"{place}." for place in changes)
    fixed = [place for place in entry if not f"{place}.".startswith(changing)]
    heap.prove_unchanged(frame.path, entry, heap.outline(values), fixed, "In the call")


def _check_ghost(task):
    ghost, path = task.goal, task.path
    body = contracts.bare(ghost.function)
    values = arguments_for(path, ghost.function)
    frame = Frame(task, body, values, ghost=True)
    path.refute = partial(counterexamples.find, frame)
    premises = contracts.preconditions(ghost.function)
    if premises and not ghost.is_lemma:
        raise Unsupported("a definition that is not total")
    for clause in premises:
        path.assume(frame.holds(clause.condition, values, ghost=True))
    if not path.is_possible():
        raise Ended
    if ghost.measure:
        task.measure = frame.apply(ghost.measure, values, ghost=True)
    state = values | {"result": frame.apply(body, values, ghost=True)}
    for clause in contracts.postconditions(ghost.function):
        path.prove(frame.holds(clause.condition, state, ghost=True), clause.label or "Its claim")
