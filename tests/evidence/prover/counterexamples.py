"""Looks for values that break a claim, and shows them as Python.

Z3 knows only some instances of the axioms and the definitions, so its model is a guess. The claim
is called false only if the guess, worked out in full, meets every premise and breaks the claim.
"""

from collections import deque
from functools import cache

import z3

from tests.evidence.prover import ghosts
from tests.evidence.prover.calls import Frame, Task
from tests.evidence.prover.concrete import Instance, as_python
from tests.evidence.prover.language import GHOSTS
from tests.evidence.prover.meaning import Meaning, Undecided, some_value
from tests.evidence.prover.paths import Path
from tests.evidence.prover.sequences import IN_USE
from tests.evidence.prover.solvers import solver_with
from tests.evidence.prover.sorts import sort_of
from tests.evidence.prover.subset import Unsupported
from tests.evidence.prover.terms import from_term

RLIMIT = 1_500_000
#: The longest sequences in each attempt.
SIZES = 1, 2, 3, 4, 6
#: A guess is given up if it needs definitions that nest deeper, or more uses of them.
MOST_NESTED = 16
MOST_USES = 20_000


def find(frame, claim):
    """Give a line "name = value" for each variable, or None if no counterexample was confirmed."""
    path = frame.path
    for model in _guesses(path, claim):
        world = World(frame, model)
        try:
            is_possible = all(map(world.meaning, [*path.premises, *path.guards]))
            if is_possible and not world.meaning(claim):
                return _lines(frame, world.meaning)
        except Undecided:
            continue
    return None


def _theory_of(sort):
    return next((theory for theory in IN_USE if theory.sort == sort), None)


def _spelt_out(items, size):
    """Say that a sequence is short, and tie its counts to its items."""
    theory = _theory_of(items.sort())
    length = theory.len(items)
    yield length <= size
    for place in range(size):
        yield theory.occurs_at(items, place)
    item = z3.Const("item", theory.item)
    matches = [z3.And(place < length, theory.at(items, place) == item) for place in range(size)]
    total = z3.Sum([z3.If(match, 1, 0) for match in matches])
    yield z3.ForAll(
        [item], theory.count(items, item) == total, patterns=[theory.count(items, item)]
    )


def _guesses(path, claim):
    """Yield Z3's models, the smallest first. A game's start is easiest to get right."""
    facts = path.facts_against(claim)
    sequences = [unknown for unknown in path.unknowns if _theory_of(unknown.sort())]
    counts = [unknown for unknown in path.unknowns if str(unknown).startswith(("turn!", "rounds!"))]
    at_the_start = [count == 0 for count in counts]
    attempts = [at_the_start, []] if counts else [[]]
    for wishes in attempts:
        for size in SIZES:
            short = [fact for items in sequences for fact in _spelt_out(items, size)]
            solver = solver_with([*facts, *wishes, *short], RLIMIT)
            if solver.check() == z3.unsat:
                continue
            if "resource" in solver.reason_unknown() or "canceled" in solver.reason_unknown():
                break
            yield solver.model()


class World:
    """The unknowns as one model has them, and the definitions as they really are."""

    def __init__(self, frame, model):
        self.frame = frame
        self.model = model
        self.meaning = Meaning(cache(self._value_of))
        self.nested = 0
        self.uses = 0

    def _value_of(self, symbol, *arguments):
        path, name = self.frame.path, symbol.name()
        if arguments:
            return self._value_of_definition(name, arguments)
        if name in path.abbreviations:
            return self.meaning(path.abbreviations[name])
        if not any(symbol().eq(unknown) for unknown in path.unknowns + path.bound):
            raise Undecided
        return self._read(symbol())

    def _value_of_definition(self, name, arguments):
        self.nested += 1
        self.uses += 1
        if self.nested > MOST_NESTED or self.uses > MOST_USES:
            raise Undecided
        value = self.meaning(_body_of(name), arguments)
        self.nested -= 1
        return value

    def _read(self, term):
        sort, theory = term.sort(), _theory_of(term.sort())
        if theory:
            length = self._read(theory.len(term))
            if length > max(SIZES):
                raise Undecided
            return tuple(self._read(theory.at(term, place)) for place in range(length))
        if sort.kind() == z3.Z3_DATATYPE_SORT:
            places = range(sort.constructor(0).arity())
            return tuple(self._read(sort.accessor(0, place)(term)) for place in places)
        if sort.kind() == z3.Z3_ARRAY_SORT:
            return some_value(sort)
        value = self.model.eval(term, model_completion=True)
        return value.as_long() if z3.is_int(value) else z3.is_true(value)


@cache
def _body_of(name):
    """Give the term for a definition, over variables for its parameters."""
    ghost = next(ghost for ghost in GHOSTS.values() if ghosts.symbol_name(ghost) == name)
    annotations = dict(ghosts.annotations_of(ghost.function))
    del annotations["return"]
    parameters = {
        name: z3.Const(f"{name}!", sort_of(annotation)) for name, annotation in annotations.items()
    }
    path = Path()
    path.bound += parameters.values()
    values = {
        name: from_term(path, parameters[name], annotation)
        for name, annotation in annotations.items()
    }
    frame = Frame(Task(path, None), ghost.function, values, ghost=True)
    try:
        return z3.Lambda(list(parameters.values()), ghosts.unfolded(frame, ghost, values)).body()
    except Unsupported:
        raise Undecided from None


def _lines(frame, meaning):
    """Show the arguments as they came in, and then each variable that is new or has changed."""
    arguments = vars(frame.old) if frame.old else frame.arguments
    values = {name: as_python(value, meaning) for name, value in arguments.items()}
    for name, value in (frame.variables | frame.outcome).items():
        try:
            now = as_python(value, meaning)
        except Unsupported:  # The prover has lost track of it.
            continue
        if name not in values:
            values[name] = now
        elif repr(now) != repr(values[name]):
            values[f"{name}, now"] = now
    if frame.turn is not None:
        values["turn"] = as_python(frame.turn, meaning)
    return tuple(f"{name} = {value!r}" for name, value in values.items() if _is_data(value))


def _is_data(value):
    return value is None or isinstance(
        value, int | str | tuple | list | deque | dict | slice | Instance
    )
