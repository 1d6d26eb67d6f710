"""One running function, and its calls: of built-ins, classes, shipped functions and ghost code."""

import inspect
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePath
from types import SimpleNamespace

import z3

from crabcards import contracts
from tests.evidence.prover import built_ins, ghosts, heap, subset
from tests.evidence.prover.classes import is_generated, method_of
from tests.evidence.prover.expressions import constant
from tests.evidence.prover.ghosts import annotations_of
from tests.evidence.prover.language import GHOSTS, PROOFS, Ghost, Kind, Proof, parameters_of
from tests.evidence.prover.loops import Loops
from tests.evidence.prover.paths import Path
from tests.evidence.prover.source import body_of, waits_for_slow
from tests.evidence.prover.statements import Returned
from tests.evidence.prover.subset import Unsupported
from tests.evidence.prover.terms import arbitrary, conform
from tests.evidence.prover.values import Callback, Foreign, Object, Set, Stream, kind_of

_MAX_DEPTH = 30
_bare = cache(contracts.bare)


class OutOfDate(Exception):
    """A note names a variable that the code does not have."""


@dataclass
class Task:
    """What is being proved, on one path."""

    path: Path
    goal: Proof | Ghost
    #: The notes, and the owners of clauses, that the proof must use and no path has used so far.
    unused: set = field(default_factory=set)
    #: The measure of a definition or a lemma, for its own arguments.
    measure: object = None
    #: Whether a definition that is mentioned gets unfolded.
    unfolding: bool = True
    depth: int = 0
    #: The owner and the label of each clause that is being evaluated, the outermost first.
    clauses: list = field(default_factory=list)

    def use(self, thing):
        """Strike a note or an owner of clauses off ``unused``, unless no call can get here."""
        if thing in self.unused and self.path.may_be_taken():
            self.unused.remove(thing)

    @property
    def in_definition(self):
        return isinstance(self.goal, Ghost) and not self.goal.is_lemma

    @property
    def in_slow_clause(self):
        return any(waits_for_slow(owner, label) for owner, label in self.clauses)


@cache
def _signature_of(function):
    return inspect.signature(function, follow_wrapped=False)


def _bound(function, arguments, keywords):
    signature = _signature_of(function)
    try:
        given = signature.bind(*arguments, **keywords).arguments
    except TypeError as error:
        raise Unsupported(f"a call of {function.__qualname__}: {error}") from None
    return {
        name: given[name] if name in given else constant(parameter.default)
        for name, parameter in signature.parameters.items()
    }


def _as_old(values):
    return SimpleNamespace(**{name: heap.frozen_copy(value) for name, value in values.items()})


def _is_public(name):
    return not name.startswith("_") or name.endswith("__")


def _holds_only_data(value):
    parts = heap.parts_in(value).values()
    can_change = heap.is_mutable(value) or isinstance(value, Stream | Set)
    return not can_change and all(map(_holds_only_data, parts))


class Frame(Loops):
    """One running function. Only that of the function under proof has a ``proof``."""

    def __init__(self, task, function, arguments, *, ghost=False, proof=None):
        self.task = task
        self.path = task.path
        self.function = function
        self.ghost = ghost
        self.proof = proof
        self.arguments = dict(arguments)
        self.variables = dict(arguments)
        self.old = _as_old(arguments) if proof else None
        #: The object that this constructor builds.
        self.building = arguments.get("self") if function.__name__ == "__init__" else None
        #: The result or the error, once there is one.
        self.outcome = {}
        self.line = function.__code__.co_firstlineno

    def where(self):
        file = "/".join(PurePath(self.function.__code__.co_filename).parts[-2:])
        return f"at line {self.line} of {file}"

    def accept(self, template, *operands):
        form = template.format(*map(kind_of, operands))
        if not subset.is_accepted(form, ghost=self.ghost):
            raise Unsupported(f"the form `{form}`, {self.where()}")

    def result(self):
        if self.task.depth > _MAX_DEPTH:
            raise Unsupported(f"the recursion of {self.function.__qualname__}")
        self.task.depth += 1
        try:
            self.run(body_of(self.function, ghost=self.ghost))
        except Returned as returned:
            if self.building and returned.result is not None:
                raise Unsupported(f"a constructor that returns a value, {self.where()}") from None
            return returned.result
        finally:
            self.task.depth -= 1

    def prove_no_error(self, claim, label, error):
        """Show that an operation does not raise ``error``, unless the proof allows for that."""
        if self.ghost:
            return
        if error in self.task.goal.errors and not self.path.in_condition:
            if not self.path.decide(claim):
                self.raise_error(error)
        else:
            self.path.prove(claim, f"{label}, {self.where()}")

    # Clauses and notes.

    def apply(self, code, values, *, ghost):
        """Evaluate a clause or a note on the values that it names. It may change nothing."""
        names = parameters_of(code)
        for name in names:
            if name not in values:
                raise Unsupported(f"a clause on {name}, which {self.function.__qualname__} lacks")
        with self.path.provided():
            named = {name: values[name] for name in names}
            return Frame(self.task, code, named, ghost=ghost).result()

    def holds(self, code, values, *, ghost):
        with self.path.provided():
            found = self.apply(code, values, ghost=ghost)
            return Frame(self.task, code, {}, ghost=ghost).truth(found)

    def state(self):
        """Give what a note in the body may name."""
        extras = {"OLD": self.old, "LAST": self.last, "turn": self.turn}
        clashes = extras.keys() & self.variables.keys()
        if clashes:
            raise Unsupported(f"a variable called {min(clashes)}")
        return self.variables | {name: value for name, value in extras.items() if value is not None}

    def note(self, note, state=None):
        state = self.state() if state is None else state
        for name in parameters_of(note.code):
            if name not in state:
                raise OutOfDate(f"{note} names `{name}`, but there is no such variable")
        self.task.use(note)
        return self.apply(note.code, state, ghost=True)

    def claim(self, note, state=None):
        found = self.note(note, state)
        return Frame(self.task, note.code, {}, ghost=True).truth(found)

    def hints(self, kind, subject=None, **more):
        """Apply each hint whose variables all exist on this path."""
        if not self.proof:
            return
        state = self.state() | more
        for note in self.proof.notes(kind, subject):
            if set(parameters_of(note.code)) <= set(state):
                self.note(note, state)

    def _prove_clauses(self, owner, clauses, values, unproved=()):
        self.task.use(owner)
        for clause in clauses:
            if clause.label not in unproved:
                self.task.clauses.append((owner, clause.label))
                claim = self.holds(clause.condition, values, ghost=False)
                self.task.clauses.pop()
                self.path.prove(claim, f"{owner.__qualname__}: {clause.label}")

    def _snapshots(self, function, values):
        taken = {}
        for snapshot in contracts.snapshots(function):
            taken[snapshot.label] = self.apply(snapshot.condition, values, ghost=False)
            if not _holds_only_data(taken[snapshot.label]):
                raise Unsupported(f"the snapshot {snapshot.label}, which could change later")
        return SimpleNamespace(**taken)

    @contextmanager
    def contracts_of(self, function, values, unproved=()):
        """Prove what icontract checks before and after a call. The block sets the result."""
        if len(contracts.precondition_groups(function)) > 1:
            raise Unsupported("alternative preconditions")
        if values.keys() & {"result", "OLD", "_ARGS", "_KWARGS"}:
            raise Unsupported(f"a parameter of {function.__qualname__} that icontract reserves")
        instance = values.get("self")
        before, after = [], []
        if function.__name__ == "__init__":
            after = contracts.invariants(instance.cls)
        elif isinstance(instance, Object) and _is_public(function.__name__):
            before = after = contracts.invariants(instance.cls, on_call=True)
        if before:
            self._prove_clauses(instance.cls, before, values)
        self._prove_clauses(function, contracts.preconditions(function), values, unproved)
        ending = {"OLD": self._snapshots(function, values)}
        yield ending
        self._prove_clauses(function, contracts.postconditions(function), values | ending, unproved)
        if after:
            self._prove_clauses(instance.cls, after, values)

    # Calls.

    def call(self, function, arguments, keywords):
        if isinstance(function, Callback):
            return self._call_back(function, arguments, keywords)
        if not (inspect.isroutine(function) or inspect.isclass(function)):
            raise Unsupported(f"a call of {kind_of(function)}, {self.where()}")
        if function in built_ins.FUNCTIONS:
            self.accept_call(built_ins.name_of(function), arguments, keywords)
            return built_ins.FUNCTIONS[function](self, *arguments, **keywords)
        if inspect.isclass(function):
            return self._construct(function, arguments, keywords)
        body = _bare(function)
        if not inspect.isfunction(body):
            raise Unsupported(f"a call of {body.__name__}, {self.where()}")
        body_of(body, ghost=self.ghost)  # This refuses a body outside the subset.
        values = _bound(body, arguments, keywords)
        if not self.ghost:
            return self._call_shipped(function, values)
        if body in GHOSTS:
            return ghosts.mention(self, GHOSTS[body], values)
        return self.apply(body, values, ghost=True)

    def _call_back(self, callback, arguments, keywords):
        self.accept_call("callback", arguments, keywords)
        if self.path.in_condition:
            raise Unsupported(f"a callback inside a condition or a clause, {self.where()}")
        self.prove_no_error(z3.Not(callback.is_none), "There is a function to call", TypeError)
        return Foreign()

    def _construct(self, cls, arguments, keywords):
        """Run the real constructor, and prove its clauses and the class's invariants."""
        if self.ghost:
            raise Unsupported(f"a call of {cls.__name__} from ghost code")
        instance = Object(self.path, cls, {})
        if method_of(cls, "__init__"):
            self.call(cls.__init__, [instance, *arguments], keywords)
        elif is_generated(cls.__init__):
            fields = _bound(contracts.bare(cls.__init__), [instance, *arguments], keywords)
            del fields["self"]
            instance.write(self.path, fields)
            self._prove_clauses(cls, contracts.invariants(cls), {"self": instance})
        else:
            raise Unsupported(f"the constructor of {cls.__name__}")
        if not instance.mutable and heap.cells_in(instance):
            raise Unsupported("a frozen object that holds a mutable one")
        return conform(self.path, instance, cls)

    def _call_shipped(self, function, values):
        body = contracts.bare(function)
        self.hints(Kind.BEFORE, body)
        if body in PROOFS and PROOFS[body].function is function:
            return self._call_proved(PROOFS[body], values)
        with self.contracts_of(function, values) as ending:
            ending["result"] = Frame(self.task, body, values).result()
        return ending["result"]

    def _call_proved(self, proof, values):
        """Call a function whose own clauses are proved for its whole domain."""
        body = contracts.bare(proof.function)
        if proof.order >= self.task.goal.order:
            raise Unsupported(f"a call of {proof.name}, whose proof comes later")
        if proof.notes(Kind.PROGRESS) and not self.task.in_slow_clause:
            raise Unsupported(f"a call of {proof.name}, which may not end")
        annotations = annotations_of(body) | proof.takes
        if "self" in values and body.__name__ != "__init__":
            annotations["self"] = values["self"].cls
        values = {
            name: conform(self.path, value, annotations[name]) if name in annotations else value
            for name, value in values.items()
        }
        heap.require_apart(values.values())
        for note in proof.domain:
            self.path.prove(
                self.holds(note.code, values, ghost=True), f"{proof.name}: {note.label}"
            )
        if not proof.notes(Kind.GIVES):
            return Frame(self.task, body, values).result()

        state = values | {"OLD": _as_old(values)}
        heap.forget(self.path, values, proof.changes, in_place=False)
        for cls in proof.errors:
            if self.path.fork():
                error = arbitrary(self.path, cls)
                self._assume(proof.notes(Kind.RAISES, cls), state | {"error": error})
                self.raise_error(cls, error)
        result = arbitrary(self.path, annotations["return"], "result")
        self._assume(proof.notes(Kind.GIVES), state | {"result": result})
        return result

    def _assume(self, notes, state):
        for note in notes:
            self.path.assume(self.holds(note.code, state, ghost=True))
