"""Runs the statements of one function. A loop is cut at its invariants."""

import ast
import inspect
from types import MemberDescriptorType, NoneType, SimpleNamespace

import z3

from crabcards.contracts import invariants
from tests.evidence.prover import built_ins, heap
from tests.evidence.prover.expressions import Expressions
from tests.evidence.prover.operations import every, number, some
from tests.evidence.prover.paths import Ended
from tests.evidence.prover.sequences import INT, sequences_of
from tests.evidence.prover.source import Unsupported
from tests.evidence.prover.values import Object, Seq, conform, fields_of, shape, sort_of


class Returned(Exception):
    """Carries the result."""


class Raised(Exception):
    """Carries the error. The subset has no ``try``, so it ends the whole call."""


class _Break(Exception):
    pass


class _Continue(Exception):
    pass


def is_lower(new, old):
    """Compare two measures in dictionary order. The part that falls must not be negative."""
    new, old = ([*map(number, x)] if isinstance(x, tuple) else [number(x)] for x in (new, old))
    return some(
        [
            every(
                [
                    *(a == b for a, b in zip(new[:at], old[:at], strict=True)),
                    new[at] >= 0,
                    new[at] < old[at],
                ]
            )
            for at in range(min(len(new), len(old)))
        ]
    )


class Statements(Expressions):
    """For a frame that knows its ``proof``, if it is the function under proof."""

    def run(self, statements):
        for node in statements:
            self.line = node.lineno
            self._run(node)

    def _run(self, node):
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case ast.Expr(ast.Yield(value)) if self.proof:
                if list(heap.cells_in(self.evaluate(value))):
                    raise Unsupported("a yield of something mutable")
            case ast.Expr(value):
                self.evaluate(value)
            case ast.Assign(targets, value):
                result = self._evaluate_for(targets[0], value, None)
                for target in targets:
                    self.assign(target, result)
            case ast.AnnAssign(ast.Name() as target, annotation, value) if value:
                hint = eval(ast.unparse(annotation), dict(self.function.__globals__))
                self.assign(
                    target, conform(self.path, self._evaluate_for(target, value, hint), hint)
                )
            case ast.AugAssign(ast.Name() | ast.Attribute(ast.Name()) as target, op, value):
                old, more = self.evaluate(target), self.evaluate(value)
                if isinstance(old, Seq) and old.mutable and isinstance(op, ast.Add):
                    built_ins.extend(self, old, more)
                elif isinstance(old, Object):
                    raise Unsupported("an operator that may change an object in place")
                else:
                    old = self.binary(op, old, more)
                self.assign(target, old)
            case ast.Delete(targets) if all(isinstance(each, ast.Subscript) for each in targets):
                for each in targets:
                    built_ins.delete_prefix(self, *map(self.evaluate, (each.value, each.slice)))
            case ast.If(test, first, second):
                self.run(first if self.path.decide(self.test(test)) else second)
            case ast.Assert(test):
                self.path.prove(self.test(test), f"assert {ast.unparse(test)}")
            case ast.Return(value):
                raise Returned(value and self.evaluate(value))
            case ast.Raise(error, None) if error and not self.path.guards:
                raise Raised(self.evaluate(error))
            case ast.Break():
                raise _Break
            case ast.Continue():
                raise _Continue
            case ast.For() | ast.While() if self.proof and self.turn is None:
                self._loop(node)
            case _:
                raise Unsupported(f"line {node.lineno} of {self.function.__qualname__}")

    def _evaluate_for(self, target, node, hint):
        """An empty list or dictionary takes its type from the annotation of its target."""
        if ast.unparse(node) not in ("[]", "{}"):
            return self.evaluate(node)
        if isinstance(target, ast.Attribute) and isinstance(target.value, ast.Name):
            hint = fields_of(self.evaluate(target.value).cls).get(target.attr)
        kind, arguments = shape(hint)
        if kind is list and isinstance(node, ast.List):
            return Seq(self.path, list, *arguments, sequences_of(sort_of(*arguments)).empty)
        if kind is dict and isinstance(node, ast.Dict):
            return built_ins.empty_dict(self, *arguments)
        raise Unsupported("an empty list or dictionary without an annotation")

    def assign(self, target, value):
        match target:
            case ast.Name(name):
                self.variables[name] = value
            case ast.Tuple(targets) if type(value) is tuple and len(value) == len(targets):
                for each, part in zip(targets, value, strict=True):
                    self.assign(each, part)
            case ast.Attribute(owner, name):
                self._set_field(self.evaluate(owner), name, value)
            case ast.Subscript(table, key):
                built_ins.store(self, self.evaluate(table), self.evaluate(key), value)
            case _:
                raise Unsupported(f"the assignment to {ast.unparse(target)}")

    def _set_field(self, owner, name, value):
        if not (
            isinstance(owner, Object)
            and owner.mutable
            and name in fields_of(owner.cls)
            and isinstance(
                inspect.getattr_static(owner.cls, name, None), NoneType | MemberDescriptorType
            )
            and len(invariants(owner.cls)) == len(invariants(owner.cls, on_call=True))
        ):
            raise Unsupported(f"an assignment to {name} of {owner!r}")
        if isinstance(value, tuple):
            value = conform(self.path, value, fields_of(owner.cls)[name])
        owner.write(self.path, owner.content | {name: value})

    def _roots(self):
        return {
            f"argument {name}": value for name, value in self.arguments.items()
        } | self.variables

    def _prove_invariants(self, items, when):
        if items:
            self.path.prove(self.turn <= items.length(), f"The loop has items left, {when}")
        for note in self.proof.notes["invariant"]:
            self.path.prove(self.claim(note), f"{note.label}, {when}")

    def _forget_what_changes(self, node):
        stored = [each for each in ast.walk(node) if isinstance(getattr(each, "ctx", 0), ast.Store)]
        assigned = {each.id for each in stored if isinstance(each, ast.Name)}
        given = set(map(id, heap.cells_in(tuple(self.arguments.values()))))
        heap.forget(self.path, self.arguments, self.proof.loop_changes, in_place=True)
        for name, value in self.variables.items():
            cells = list(heap.cells_in(value))
            if given.isdisjoint(map(id, cells)) and (cells or name in assigned):
                self.variables[name] = heap.scrambled(self.path, value)

    def _loop(self, node):
        """Prove the invariants on entry, and from them again after one turn in any state."""
        path, notes = self.path, self.proof.notes
        items = (
            built_ins.stream(self, self.evaluate(node.iter)) if isinstance(node, ast.For) else None
        )
        self.turn = 0
        self.hints("loop")
        self._prove_invariants(items, "on entry")

        entry = heap.outline(self._roots())
        self._forget_what_changes(node)
        head = heap.outline(self._roots())
        self.turn = path.constant(INT, "turn")
        path.assume(every([self.turn >= 0, not items or self.turn <= items.length()]))
        for note in notes["invariant"]:
            path.assume(self.claim(note))
        self.hints("turn")
        self.last = SimpleNamespace(**{k: heap.frozen_copy(v) for k, v in self.variables.items()})
        measures = [self.note(each) for each in notes["variant"]]
        if not path.decide(self.turn < items.length() if items else self.test(node.test)):
            return
        try:
            if items:
                self.assign(node.target, items.item(self.turn))
            self.run(node.body)
        except _Break:
            return
        except _Continue:
            pass

        self.turn += 1
        self.hints("next turn")
        end = heap.outline(self._roots())
        if any(head[at][0] != state.get(at, [None])[0] for at in head for state in (entry, end)):
            raise Unsupported("a loop in which a variable changes its type or what it shares")
        fixed = [at for at, (_, term) in head.items() if z3.is_expr(term) and term.eq(entry[at][1])]
        heap.prove_unchanged(path, head, end, fixed, "In the loop")
        self._prove_invariants(items, "after a turn")
        for note in notes["progress"]:
            path.prove(self.claim(note), note.label)
        for note, measure in zip(notes["variant"], measures, strict=True):
            path.prove(is_lower(self.note(note), measure), "The loop ends")
        if not (measures or notes["progress"] or (items and items.limit is not None)):
            raise Unsupported("a loop with no variant, no progress and no fixed length")
        raise Ended
