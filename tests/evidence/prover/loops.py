"""A loop is cut at its invariants: they hold on entry, and again after one turn from any state."""

import ast
from types import SimpleNamespace

from tests.evidence.prover import built_ins, heap
from tests.evidence.prover.language import Kind
from tests.evidence.prover.logic import is_lower
from tests.evidence.prover.paths import Ended
from tests.evidence.prover.sequences import INT
from tests.evidence.prover.statements import Break, Statements
from tests.evidence.prover.subset import Unsupported


def _names_assigned_in(loop):
    names = [node for node in ast.walk(loop) if isinstance(node, ast.Name)]
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


class Loops(Statements):
    """For the frame of the function under proof, which may have one loop."""

    #: The number of turns so far, once the loop is reached.
    turn = None
    #: The variables at the start of the turn.
    last = None
    #: What a ``for`` loop goes through.
    source = None

    def run_loop(self, node):
        if not self.proof or self.turn is not None:
            raise Unsupported(f"a second loop, or one without a proof, {self.where()}")
        if isinstance(node, ast.For):
            items = self.evaluate(node.iter)
            self.accept("for _ in {}", items)
            self.source = built_ins.stream(self, items)
        self._require_an_end()
        self.turn = 0
        self.hints(Kind.BEFORE_LOOP)
        self._prove_invariants("on entry")

        entry = heap.outline(self.roots())
        self.forget_what_changes(node)
        head = heap.outline(self.roots())
        self._enter_any_turn()
        measures = [self.note(note) for note in self.proof.notes(Kind.VARIANT)]
        goes_on = self.turn < self.source.length() if self.source else self.test(node.test)
        if not self.path.decide(goes_on):
            return
        try:
            if self.source:
                self.assign(node.target, self.source.item(self.turn))
            self.run(node.body)
        except Break:
            return
        self.turn += 1
        self._prove_the_rest_unchanged(entry, head)
        self.finish_turn(measures)

    def _require_an_end(self):
        notes = self.proof.notes(Kind.VARIANT) + self.proof.notes(Kind.PROGRESS)
        if not notes and not (self.source and self.source.is_finite):
            raise Unsupported("a loop with no variant, no progress and no fixed length")

    def roots(self):
        """Give all through which a later turn, or the code after the loop, reaches a cell."""
        roots = {f"argument {name}": value for name, value in self.arguments.items()}
        roots |= self.variables
        if self.source:
            roots["what the loop walks"] = tuple(filter(heap.is_mutable, self.source.over))
        return roots

    def forget_what_changes(self, node):
        assigned = _names_assigned_in(node)
        callers_cells = set(map(id, heap.cells_in(tuple(self.arguments.values()))))
        heap.forget(self.path, self.arguments, self.proof.loop_changes, in_place=True)
        for name, value in self.variables.items():
            cells = heap.cells_in(value)
            if callers_cells.isdisjoint(map(id, cells)) and (cells or name in assigned):
                self.variables[name] = heap.forgotten(self.path, value)

    def _enter_any_turn(self):
        self.turn = self.path.constant(INT, "turn")
        self.path.assume(self.turn >= 0)
        if self.source:
            self.path.assume(self.turn <= self.source.length())
        for note in self.proof.notes(Kind.INVARIANT):
            self.path.assume(self.claim(note))
        self.hints(Kind.BEFORE_TURN)
        copies = {name: heap.frozen_copy(value) for name, value in self.variables.items()}
        self.last = SimpleNamespace(**copies)

    def _prove_the_rest_unchanged(self, entry, head):
        """See that the next turn starts in a state that the forgotten one stands for."""
        end = heap.outline(self.roots())
        heap.require_same_layout(head, entry, head)
        heap.require_same_layout(head, end, head)
        kept = [
            name
            for name, place in head.items()
            if place.term is not None and place.term.eq(entry[name].term)
        ]
        heap.prove_unchanged(self.path, head, end, kept, "In the loop")

    def finish_turn(self, measures):
        self.hints(Kind.AFTER_TURN)
        self._prove_invariants("after a turn")
        for note in self.proof.notes(Kind.PROGRESS):
            self.path.prove(self.claim(note), note.label)
        for note, measure in zip(self.proof.notes(Kind.VARIANT), measures, strict=True):
            self.path.prove(is_lower(self.note(note), measure), "The loop ends")
        raise Ended

    def _prove_invariants(self, when):
        if self.source:
            self.path.prove(
                self.turn <= self.source.length(), f"The loop is not past its end, {when}"
            )
        for note in self.proof.notes(Kind.INVARIANT):
            self.path.prove(self.claim(note), f"{note.label}, {when}: the proof's {note}")
