"""Calls: of built-ins, of the real classes, of shipped functions and of ghost code."""

import ast
import dataclasses
import inspect
import typing
from collections.abc import Callable
from contextlib import contextmanager
from types import SimpleNamespace

import z3

from crabcards import contracts
from tests.evidence.prover import built_ins, heap
from tests.evidence.prover.expressions import constant
from tests.evidence.prover.language import GHOSTS, PROOFS
from tests.evidence.prover.operations import every, is_number
from tests.evidence.prover.source import Unsupported, body_of, is_generated, method_of
from tests.evidence.prover.statements import Returned, Statements, is_lower
from tests.evidence.prover.values import (
    Callback,
    Object,
    arbitrary,
    conform,
    from_term,
    sort_of,
    to_term,
)

_MAX_DEPTH = 30


@dataclasses.dataclass
class Task:
    """What is being proved, on one path."""

    path: object
    goal: object
    #: The functions and classes whose clauses were proved where they were used.
    reached: set
    measure: object = None
    #: Whether a definition that is mentioned gets unfolded.
    unfolding: bool = True
    depth: int = 0


def hints_of(function):
    return {"return": None} | typing.get_type_hints(contracts.bare(function))


def _bound(function, arguments, keywords):
    try:
        bound = inspect.signature(function, follow_wrapped=False).bind(*arguments, **keywords)
    except TypeError as error:
        raise Unsupported(f"a call of {function.__qualname__}: {error}") from None
    parameters = bound.signature.parameters
    return {
        name: bound.arguments[name] if name in bound.arguments else constant(each.default)
        for name, each in parameters.items()
    }


def _checks_invariants(function, values):
    name = function.__name__
    public = not name.startswith("_") or name.endswith("__")
    return isinstance(values.get("self"), Object) and public and name != "__init__"


class Frame(Statements):
    """One running function."""

    @dataclasses.dataclass
    class Model:
        run: Callable

    def __init__(self, task, function, arguments, *, ghost=False, proof=None):
        self.task, self.path, self.function = task, task.path, function
        self.arguments, self.variables = dict(arguments), dict(arguments)
        self.ghost, self.proof, self.guards = ghost, proof, task.path.guards
        self.building = arguments.get("self") if function.__name__ == "__init__" else None
        self.old = SimpleNamespace(**{k: heap.frozen_copy(v) for k, v in arguments.items()})
        self.line = self.turn = self.last = None

    def result(self):
        self.task.depth += 1
        try:
            if self.task.depth > _MAX_DEPTH:
                raise Unsupported(f"the recursion of {self.function.__qualname__}")
            self.run(body_of(self.function))
        except Returned as returned:
            return returned.args[0]
        finally:
            self.task.depth -= 1

    def oblige(self, claim, label):
        """Show that an operation does not raise. Ghost code is total, and cannot."""
        if not self.ghost:
            self.path.prove(claim, f"{label}, at line {self.line} of {self.function.__qualname__}")

    def apply(self, code, values, *, ghost):
        """Evaluate a condition or a note, which may change nothing, on the values that it names."""
        names = inspect.signature(code).parameters
        if missing := set(names) - set(values):
            raise Unsupported(f"a clause on {missing}, in {self.function.__qualname__}")
        with self.path.provided():
            return Frame(
                self.task, code, {name: values[name] for name in names}, ghost=ghost
            ).result()

    def holds(self, code, values, *, ghost):
        with self.path.provided():
            found = Frame(self.task, code, {}, ghost=ghost).truth(
                self.apply(code, values, ghost=ghost)
            )
        return z3.BoolVal(found) if isinstance(found, bool) else found

    def _state(self):
        ghosts = {"OLD": self.old, "LAST": self.last, "turn": self.turn}
        return self.variables | {name: each for name, each in ghosts.items() if each is not None}

    def note(self, note):
        return self.apply(note.code, self._state(), ghost=True)

    def claim(self, note):
        return self.holds(note.code, self._state(), ghost=True)

    def hints(self, kind, **more):
        state = self._state() | more
        for note in self.proof.notes.get(kind, []) if self.proof else []:
            if set(inspect.signature(note.code).parameters) <= set(state):
                self.apply(note.code, state, ghost=True)

    def call(self, function, arguments, keywords):
        if isinstance(function, self.Model):
            return self._model(function.run, arguments, keywords)
        if isinstance(function, Callback) and all(map(is_number, arguments)) and not keywords:
            self.oblige(z3.Not(function.is_none), "There is a function to call")
            return Callback(function.is_none)  # Nothing can be done with what it returns.
        if not (inspect.isroutine(function) or inspect.isclass(function)):
            raise Unsupported(f"a call of {function!r}")
        if function in built_ins.FUNCTIONS:
            return self._model(built_ins.FUNCTIONS[function], [self, *arguments], keywords)
        if inspect.isclass(function):
            return self._construct(function, arguments, keywords)
        body = contracts.bare(function)
        body_of(body)
        values = _bound(body, arguments, keywords)
        if self.ghost:
            if body in GHOSTS:
                return self._ghost(GHOSTS[body], values)
            return Frame(self.task, body, values, ghost=True).result()
        if body in GHOSTS or not body.__module__.startswith(("crabcards.", "tests.")):
            raise Unsupported(f"a call of {body.__qualname__}")
        self.hints(
            ("before", body),
            **{k: v for k, v in values.items() if k not in self.variables and k != "self"},
        )
        if body in PROOFS and PROOFS[body].function is function:
            return self._by_proof(PROOFS[body], values)
        with self.contracts_of(function, values) as after:
            after["result"] = Frame(self.task, body, values).result()
        return after["result"]

    def _model(self, model, arguments, keywords):
        try:
            inspect.signature(model).bind(*arguments, **keywords)
        except TypeError as error:
            raise Unsupported(f"these arguments for a built-in: {error}") from None
        return model(*arguments, **keywords)

    def _construct(self, cls, arguments, keywords):
        """Run the real constructor, and prove its clauses and the class's invariants."""
        instance = Object(self.path, cls, {})
        if method_of(cls, "__init__"):
            self.call(cls.__init__, [instance, *arguments], keywords)
        elif is_generated(cls.__init__) and not hasattr(cls, "__post_init__"):
            _, *fields = _bound(
                contracts.bare(cls.__init__), [instance, *arguments], keywords
            ).items()
            if [name for name, _ in fields] != [each.name for each in dataclasses.fields(cls)]:
                raise Unsupported(f"the fields of {cls.__name__}")
            instance.write(self.path, dict(fields))
            self._prove_all(cls, contracts.invariants(cls), {"self": instance})
        else:
            raise Unsupported(f"the constructor of {cls.__name__}")
        if not instance.mutable and list(heap.cells_in(instance)):
            raise Unsupported("a frozen object that holds a mutable one")
        return instance

    def _prove_all(self, owner, clauses, values, leaves=()):
        self.task.reached.add(owner)
        for clause in clauses:
            if clause.label not in leaves:
                claim = self.holds(clause.condition, values, ghost=False)
                self.path.prove(claim, f"{owner.__qualname__}: {clause.label}")

    @contextmanager
    def contracts_of(self, function, values, leaves=()):
        """Prove what icontract checks before and after a call. The block sets the result."""
        if len(contracts.precondition_groups(function)) > 1:
            raise Unsupported("alternative preconditions")
        cls = getattr(values.get("self"), "cls", None)
        around = _checks_invariants(function, values) and contracts.invariants(cls, on_call=True)
        if around:
            self._prove_all(cls, around, values)
        self._prove_all(function, contracts.preconditions(function), values, leaves)
        old = {
            each.label: self.apply(each.condition, values, ghost=False)
            for each in contracts.snapshots(function)
        }
        after = {"OLD": SimpleNamespace(**old)}
        yield after
        self._prove_all(function, contracts.postconditions(function), values | after, leaves)
        if around or function.__name__ == "__init__":
            self._prove_all(cls, around or contracts.invariants(cls), values)

    def _by_proof(self, proof, values):
        """Call a function whose own clauses are proved for its whole domain."""
        goal, body = self.task.goal, contracts.bare(proof.function)
        if proof.order >= goal.order or not proof.errors <= set(goal.passes):
            raise Unsupported(f"a call of {proof.name}, which comes later or may raise")
        hints = hints_of(body) | proof.takes
        values = {
            name: conform(self.path, value, hints[name]) if name in hints else value
            for name, value in values.items()
        }
        heap.require_apart(values.values())
        if "self" in values and body.__name__ != "__init__":
            conform(self.path, values["self"], values["self"].cls)
        for note in proof.notes["given"]:
            self.path.prove(
                self.holds(note.code, values, ghost=True), f"{proof.name}: {note.label}"
            )
        if not proof.notes["gives"]:
            return Frame(self.task, body, values).result()
        if any(isinstance(part, ast.Yield) for each in body_of(body) for part in ast.walk(each)):
            raise Unsupported("a call of a generator")
        old = SimpleNamespace(**{name: heap.frozen_copy(each) for name, each in values.items()})
        heap.forget(self.path, values, proof.changes, in_place=False)
        after = {"OLD": old, "result": arbitrary(self.path, hints["return"], "result")}
        for note in proof.notes["gives"]:
            self.path.assume(self.holds(note.code, values | after, ghost=True))
        return after["result"]

    @contextmanager
    def _folded(self):
        outer, self.task.unfolding = self.task.unfolding, False
        try:
            yield
        finally:
            self.task.unfolding = outer

    def _is_founded(self, ghost, values):
        """Give the condition under which the goal may rest on ``ghost`` with no circle."""
        goal = self.task.goal
        if not hasattr(goal, "is_lemma") or (goal.is_lemma and not ghost.is_lemma):
            return True
        if ghost.order < goal.order and (goal.is_lemma or not goal.measure):
            return True
        # What came before the goal's own run of measured definitions cannot lead back to it.
        if any(not each.measure for each in list(GHOSTS.values())[ghost.order : goal.order]):
            return True
        between = list(GHOSTS.values())[
            min(ghost.order, goal.order) : max(ghost.order, goal.order) + 1
        ]
        if not all(each.measure for each in between) or (ghost.is_lemma and ghost is not goal):
            raise Unsupported(f"{ghost.function.__name__}, which may rest on this in turn")
        return is_lower(self.apply(ghost.measure, values, ghost=True), self.task.measure)

    def _ghost(self, ghost, values):
        function, hints = contracts.bare(ghost.function), hints_of(ghost.function)
        terms = [to_term(value, hints[name]) for name, value in values.items()]
        values = {
            name: from_term(self.path, term, hints[name])
            for name, term in zip(values, terms, strict=True)
        }
        founded = self._is_founded(ghost, values)
        in_definition = getattr(self.task.goal, "is_lemma", True) is False
        if ghost.is_lemma:
            if in_definition:
                raise Unsupported("a lemma in a definition")
            premises = [founded, *self._claims(contracts.preconditions(ghost.function), values)]
            with self._folded():
                conclusions = self._claims(contracts.postconditions(ghost.function), values)
            self.path.assume(z3.Implies(every(premises), every(conclusions)))
            return None
        name = z3.Function(
            function.__name__ + "()", *(t.sort() for t in terms), sort_of(hints["return"])
        )
        result = from_term(self.path, name(*terms), hints["return"])
        if in_definition:
            self.path.prove(founded, f"{function.__name__} is called with a lower measure")
        if self.task.unfolding and not self.path.quantified and not in_definition:
            with self._folded():
                unfolded = Frame(self.task, function, values, ghost=True).result()
            self.path.assume(name(*terms) == to_term(unfolded, hints["return"]))
        if in_definition:
            for claim in self._claims(
                contracts.postconditions(ghost.function), values | {"result": result}
            ):
                self.path.assume(claim)
        return result

    def _claims(self, clauses, values):
        return [self.holds(clause.condition, values, ghost=True) for clause in clauses]
