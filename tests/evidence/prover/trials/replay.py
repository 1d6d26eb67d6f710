"""Runs the prover on one call: its arguments are still unknowns, but each has a value.

So the prover takes its usual steps, and only the solver is replaced. A loop is not unrolled. Each
turn starts afresh from the forgotten state, whose unknowns get the values that the last turn left.
"""

from collections import deque
from contextlib import contextmanager

import z3

from crabcards.contracts import bare
from tests.evidence.prover import heap
from tests.evidence.prover.calls import Frame, Task
from tests.evidence.prover.classes import fields_of
from tests.evidence.prover.concrete import as_python
from tests.evidence.prover.ghosts import annotations_of
from tests.evidence.prover.logic import as_formula
from tests.evidence.prover.meaning import SLICES, Meaning, slice_for
from tests.evidence.prover.paths import Path
from tests.evidence.prover.sorts import number_for
from tests.evidence.prover.statements import Raised
from tests.evidence.prover.terms import arbitrary
from tests.evidence.prover.trials.fixtures import Hand
from tests.evidence.prover.values import Foreign, Object


class Unproved(Exception):
    """A claim is false for these values, so no proof would go through."""


class NextTurn(Exception):
    def __init__(self, state):
        self.state = state


class ConcretePath(Path):
    def __init__(self, turn, is_watched):
        super().__init__()
        self.values = {"turn": turn, "unwatched": not is_watched}
        self.meaning = Meaning(self._value_of)
        # For each quantifier around the present expression, the number of guards outside it.
        self.starts = []
        # A claim asks more than Python does if its label starts with one of these.
        self.cautious_claims = ["islice()", "The loop is not past its end"]

    def give(self, unknown, value):
        self.values[unknown.decl().name()] = value

    def _value_of(self, symbol):
        name = symbol.name()
        if name in self.abbreviations:
            return self.meaning(self.abbreviations[name])
        return self.values[name if name in self.values else name.partition("!")[0]]

    @contextmanager
    def for_any(self, sort):
        self.starts.append(len(self.guards))
        with super().for_any(sort) as variable:
            yield variable
        self.starts.pop()

    def _is_true(self, claim):
        claim = as_formula(claim)
        for place in reversed(range(len(self.guards))):
            claim = z3.Implies(self.guards[place], claim)
            if place in self.starts:
                claim = z3.ForAll([self.bound[self.starts.index(place)]], claim)
        return self.meaning(claim)

    def learn(self, fact):
        assert self._is_true(fact), f"the prover takes for granted: {fact}"

    assume = learn

    def prove(self, claim, label):
        if not self._is_true(claim):
            is_cautious = bool(self.bound) or label.startswith(tuple(self.cautious_claims))
            raise Unproved(label, is_cautious)

    def decide(self, condition):
        if self.bound:
            return super().decide(condition)
        return self.meaning(as_formula(condition))


class TurnByTurn(Frame):
    #: The meaning of each place at the end of the last turn.
    carried = None

    def _meanings(self):
        places = heap.outline(self.roots()).items()
        return {name: self.path.meaning(x.term) for name, x in places if x.term is not None}

    def _locals_that_hold_a_callers_cell(self):
        callers_cells = set(map(id, heap.cells_in(tuple(self.arguments.values()))))
        for name, value in self.variables.items():
            cells = set(map(id, heap.cells_in(value)))
            if cells & callers_cells and cells - callers_cells:
                yield name

    def forget_what_changes(self, node):
        for name in self._locals_that_hold_a_callers_cell():
            self.path.cautious_claims.append(f"In the loop: {name}.")
        state = self.carried or self._meanings()
        known = len(self.path.unknowns)
        super().forget_what_changes(node)
        forgotten = {unknown.get_id() for unknown in self.path.unknowns[known:]}
        for name, place in heap.outline(self.roots()).items():
            if place.term is not None and place.term.get_id() in forgotten:
                self.path.give(place.term, state[name])

    def finish_turn(self, measures):
        if self.source:
            self.path.prove(self.turn <= self.source.length(), "The loop is not past its end")
        raise NextTurn(self._meanings())


def _encoded(value):
    if isinstance(value, tuple | list | deque):
        return tuple(map(_encoded, value))
    if isinstance(value, slice):
        return next(number for number in range(len(SLICES)) if slice_for(number) == value)
    return (number_for(value),) if isinstance(value, str) else value


def _unknown_for(path, value, annotation, made):
    """Give an unknown that has this value. ``made`` keeps one cell for each mutable object."""
    if id(value) in made:
        return made[id(value)]
    if isinstance(value, float):
        return Foreign((Hand,))
    if hasattr(value, "__dict__"):
        annotations = fields_of(type(value)).items()
        fields = {
            name: _unknown_for(path, getattr(value, name), x, made) for name, x in annotations
        }
        unknown = Object(path, type(value), fields)
    else:
        unknown = arbitrary(path, annotation)
        path.give(path.unknowns[-1], _encoded(value))
    if heap.is_mutable(unknown):
        made[id(value)] = unknown
    return unknown


def replay(proof, arguments, *, is_watched):
    """Give the class of the error or None, the error or the result, and the final arguments."""
    body, annotations = bare(proof.function), annotations_of(proof.function)
    turn, carried = 0, None
    while True:
        path, made = ConcretePath(turn, is_watched), {}
        values = {
            name: _unknown_for(path, x, annotations[name], made) for name, x in arguments.items()
        }
        frame = TurnByTurn(Task(path, proof), body, values, proof=proof)
        frame.carried = carried
        try:
            with frame.contracts_of(proof.function, values) as ending:
                ending["result"] = frame.result()
            cls, outcome = None, ending["result"]
        except Raised as raised:
            cls, outcome = raised.cls, raised.error
        except NextTurn as next_turn:
            turn, carried = turn + 1, next_turn.state
            continue
        return cls, *as_python((outcome, tuple(values.values())), path.meaning)
