"""Runs the statements of one function, apart from its loop."""

import ast

from crabcards.contracts.private import INVARIANTS_ON_SETATTR
from tests.evidence.prover import built_ins
from tests.evidence.prover.classes import fields_of
from tests.evidence.prover.expressions import Expressions
from tests.evidence.prover.operations import SYMBOLS
from tests.evidence.prover.sorts import shape
from tests.evidence.prover.subset import Unsupported
from tests.evidence.prover.terms import conform
from tests.evidence.prover.values import Object, kind_of


class Returned(Exception):
    def __init__(self, result):
        self.result = result


class Raised(Exception):
    """The subset has no ``try``, so an error ends the whole call."""

    def __init__(self, cls, error=None):
        self.cls = cls
        #: None for an error that Python itself raises.
        self.error = error


class Break(Exception):
    pass


def _is_empty(node):
    return ast.unparse(node) in ("[]", "{}")


class Statements(Expressions):
    """For a frame that can ``run_loop``."""

    def run(self, statements):
        for node in statements:
            self.line = node.lineno
            self._run(node)

    def _run(self, node):
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case ast.Expr(value):
                self.evaluate(value)
            case ast.Assign([ast.Attribute(ast.Name() as name, field)], value) if _is_empty(value):
                owner = self.evaluate(name)
                self._set_field(owner, field, self._empty(value, self._field_type(owner, field)))
            case ast.Assign(targets, value):
                result = self.evaluate(value)
                for target in targets:
                    self.assign(target, result)
            case ast.AnnAssign(ast.Name() as target, written, value) if value:
                annotation = eval(ast.unparse(written), dict(self.function.__globals__))
                result = (
                    self._empty(value, annotation) if _is_empty(value) else self.evaluate(value)
                )
                self.assign(target, conform(self.path, result, annotation))
            case ast.AugAssign(ast.Name() | ast.Attribute(ast.Name()) as target, op, value):
                self._update(target, SYMBOLS[type(op)], value)
            case ast.Delete(targets) if all(isinstance(part, ast.Subscript) for part in targets):
                for target in targets:
                    items = self.evaluate(target.value)
                    built_ins.delete_prefix(self, items, self.evaluate(target.slice))
            case ast.If(test, first, second):
                self.run(first if self.path.decide(self.test(test)) else second)
            case ast.Assert(test):
                self.path.prove(self.test(test), f"assert {ast.unparse(test)}, {self.where()}")
            case ast.Return(value):
                raise Returned(value and self.evaluate(value))
            case ast.Raise(error, None) if error:
                self._raise(self.evaluate(error))
            case ast.Break():
                raise Break
            case ast.For() | ast.While():
                self.run_loop(node)
            case _:
                raise Unsupported(f"this form of {type(node).__name__}, {self.where()}")

    def _raise(self, error):
        if not isinstance(error, Object) or not issubclass(error.cls, Exception):
            raise Unsupported(f"raising anything but an error of our own, {self.where()}")
        self.raise_error(error.cls, error)

    def raise_error(self, cls, error=None):
        if self.path.in_condition:
            raise Unsupported(f"an error inside a condition or a clause, {self.where()}")
        raise Raised(cls, error)

    def _update(self, target, symbol, node):
        if any(isinstance(part, ast.NamedExpr) for part in ast.walk(node)):
            raise Unsupported(f":= after {symbol}=, {self.where()}")
        value, more = self.evaluate(target), self.evaluate(node)
        self.accept(f"{{}} {symbol}= {{}}", value, more)
        if kind_of(value) == "list":
            built_ins.extend(self, value, more)
        else:
            value = self.combined(symbol, value, more)
        self.assign(target, value)

    def _empty(self, node, annotation):
        """An empty list or dictionary takes its type from the annotation of its target."""
        kind, arguments = shape(annotation)
        if kind is list and isinstance(node, ast.List):
            return built_ins.empty_list(self, *arguments)
        if kind is dict and isinstance(node, ast.Dict):
            return built_ins.empty_dict(self, *arguments)
        raise Unsupported(f"{ast.unparse(node)} where {annotation} is expected, {self.where()}")

    def assign(self, target, value):
        match target:
            case ast.Name(name):
                self.variables[name] = value
            case ast.Tuple(targets) if type(value) is tuple and len(value) == len(targets):
                for inner, part in zip(targets, value, strict=True):
                    self.assign(inner, part)
            case ast.Attribute(owner, name) if not self.ghost:
                self._set_field(self.evaluate(owner), name, value)
            case ast.Subscript(table, key) if not self.ghost:
                built_ins.store(self, self.evaluate(table), self.evaluate(key), value)
            case _:
                raise Unsupported(f"the assignment to {ast.unparse(target)}, {self.where()}")

    def _field_type(self, owner, name):
        if not isinstance(owner, Object) or not owner.mutable or name not in fields_of(owner.cls):
            raise Unsupported(f"an assignment to {name} of {kind_of(owner)}, {self.where()}")
        return fields_of(owner.cls)[name]

    def _set_field(self, owner, name, value):
        annotation = self._field_type(owner, name)
        if getattr(owner.cls, INVARIANTS_ON_SETATTR, []):
            raise Unsupported(f"an assignment that checks an invariant, {self.where()}")
        if any(cls is not owner.cls and name in vars(cls) for cls in owner.cls.__mro__):
            raise Unsupported(f"the inherited field {name}, {self.where()}")
        owner.write(self.path, owner.content | {name: conform(self.path, value, annotation)})
