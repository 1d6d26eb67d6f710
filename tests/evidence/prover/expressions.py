"""Evaluates the expressions of one running function."""

import ast
import builtins
import inspect
from abc import ABCMeta
from contextvars import ContextVar
from enum import Enum, EnumType
from functools import partial
from types import ModuleType, NoneType, NotImplementedType, SimpleNamespace

import z3

from tests.evidence.prover import built_ins
from tests.evidence.prover.classes import method_of
from tests.evidence.prover.logic import every, negation
from tests.evidence.prover.quantifiers import Quantifiers
from tests.evidence.prover.source import MODULES
from tests.evidence.prover.subset import Unsupported
from tests.evidence.prover.values import AnySlice, Object, Seq, kind_of

# Any other metaclass could change what `isinstance` or `==` means.
_FIXED = NoneType, NotImplementedType, type, ABCMeta, EnumType, ModuleType, ContextVar


def constant(value):
    """Let a value in from the real program, if it cannot change."""
    is_names = type(value) is frozenset and all(type(name) is str for name in value)
    is_member = isinstance(value, Enum) and type(value).__bases__ == (Enum,)
    is_literal = type(value) in (int, bool, str)
    is_fixed = type(value) in _FIXED or inspect.isroutine(value)
    if is_literal or is_names or is_member or is_fixed:
        return value
    raise Unsupported(f"a constant that is a {type(value).__name__}")


def _global(name, value):
    if type(value) is bool:
        raise Unsupported(f"the flag {name}")
    return constant(value)


class Expressions(Quantifiers):
    """For a frame that has ``variables`` and a ``function``."""

    def lookup(self, name):
        if name in self.variables:
            return self.variables[name]
        code = self.function.__code__
        names = vars(builtins) | self.function.__globals__
        if name in code.co_varnames + code.co_cellvars or name not in names:
            raise Unsupported(f"the name {name}, which may be unbound")
        return constant(names[name]) if self.ghost else _global(name, names[name])

    def evaluate(self, node):
        match node:
            case ast.Constant(value):
                return constant(value)
            case ast.Name(name):
                return self.lookup(name)
            case ast.Tuple(items):
                return tuple(map(self.evaluate, items))
            case ast.Attribute(owner, name):
                return self.attribute(self.evaluate(owner), name)
            case ast.Subscript(items, index):
                return self.item(self.evaluate(items), self.evaluate(index))
            case ast.Slice(lower, upper, step):
                return slice(*(end and self.evaluate(end) for end in (lower, upper, step)))
            case ast.UnaryOp(ast.Not(), operand):
                return negation(self.test(operand))
            case ast.UnaryOp(ast.USub(), operand):
                number = self.evaluate(operand)
                self.accept("-{}", number)
                return -number
            case ast.BinOp(ast.Constant(int(base)), ast.Pow(), ast.Constant(int(exponent))):
                return base**exponent
            case ast.BinOp(left, op, right):
                return self.binary(op, self.evaluate(left), self.evaluate(right))
            case ast.BoolOp(op, operands):
                return self._short_circuit(op, operands, self.evaluate)
            case ast.IfExp(test, first, second):
                condition = self.test(test)
                if_true = self.only_if(condition, partial(self.evaluate, first))
                if_false = self.only_if(negation(condition), partial(self.evaluate, second))
                return self.choose(condition, if_true, if_false)
            case ast.Compare(left, ops, operands):
                return self._chain(self.evaluate(left), ops, operands)
            case ast.NamedExpr(ast.Name(name), value) if not self.path.in_condition:
                self.variables[name] = self.evaluate(value)
                return self.variables[name]
            case ast.Call():
                return self._call(node)
        raise Unsupported(f"{ast.unparse(node)}, {self.where()}")

    def test(self, node):
        if isinstance(node, ast.BoolOp):
            return self._short_circuit(node.op, node.values, self.test)
        return self.truth(self.evaluate(node))

    def only_if(self, condition, evaluate):
        """Evaluate something that Python reaches only if ``condition`` holds."""
        if isinstance(condition, bool):
            return evaluate() if condition else None
        with self.path.provided(condition):
            return evaluate()

    def _short_circuit(self, op, operands, evaluate):
        first = evaluate(operands[0])
        if len(operands) == 1:
            return first
        is_and = isinstance(op, ast.And)
        goes_on = self.truth(first) if is_and else negation(self.truth(first))
        rest = self.only_if(goes_on, lambda: self._short_circuit(op, operands[1:], evaluate))
        if z3.is_bool(first) and kind_of(rest) == "bool":
            return z3.And(first, rest) if is_and else z3.Or(first, rest)
        return self.choose(goes_on, rest, first)

    def _chain(self, left, ops, operands):
        match ops, operands:
            case [ast.In() | ast.NotIn()], [ast.List(items)]:
                right = tuple(map(self.evaluate, items))
            case _:
                right = self.evaluate(operands[0])
        holds = self.compare(ops[0], left, right)
        if len(ops) == 1 or holds is False:
            return holds
        rest = self.only_if(holds, lambda: self._chain(right, ops[1:], operands[1:]))
        return every([holds, rest])

    def attribute(self, owner, name):
        match owner:
            case SimpleNamespace() if hasattr(owner, name):
                return getattr(owner, name)
            case Object() if name in owner.content:
                return owner.content[name]
            case ModuleType() if owner.__name__ in MODULES and hasattr(owner, name):
                return _global(name, getattr(owner, name))
            case EnumType() if name in owner.__members__:
                return constant(owner[name])
            case Enum() if name == "value":
                self.accept("member.value")
                return constant(owner.value)
            case AnySlice() if name == "step":
                self.accept("slice.step")
                return owner.number
            case type() if (owner, name) in [(object, "__setattr__"), (str, "__str__")]:
                return getattr(owner, name)
        raise Unsupported(f"the attribute {name} of {kind_of(owner)}, {self.where()}")

    def _call(self, node):
        match node:
            case ast.Call(ast.Attribute(ast.Call(ast.Name("super"), [], []), "__init__"), _, []):
                return self._start_error(node.args)
            case ast.Call(callee, [ast.GeneratorExp() as generator], []):
                return self.over_generator(self.evaluate(callee), generator)
        function = self._callee(node.func)
        arguments = list(map(self.evaluate, node.args))
        keywords = {keyword.arg: self.evaluate(keyword.value) for keyword in node.keywords}
        return function(arguments, keywords)

    def _start_error(self, arguments):
        is_error = self.building and issubclass(self.building.cls, Exception)
        if self.lookup("super") is not super or not is_error:
            raise Unsupported("super() anywhere but in the constructor of an error")
        if self.variables["self"] is not self.building:
            raise Unsupported("super() after an assignment to self")
        for argument in arguments:
            self.evaluate(argument)

    def _callee(self, node):
        """Give what makes the call, once it has the arguments and the keywords."""
        if not isinstance(node, ast.Attribute):
            return partial(self.call, self.evaluate(node))
        owner, name = self.evaluate(node.value), node.attr
        if isinstance(owner, Seq | tuple | ContextVar):
            return partial(self._call_built_in_method, owner, name)
        if isinstance(owner, Object) and method_of(owner.cls, name) and not name.startswith("__"):
            method = method_of(owner.cls, name)
            return lambda arguments, keywords: self.call(method, [owner, *arguments], keywords)
        return partial(self.call, self.attribute(owner, name))

    def _call_built_in_method(self, owner, name, arguments, keywords):
        self.accept_call(f"{kind_of(owner)}.{name}", arguments, keywords)
        if isinstance(owner, tuple):
            owner = self.sequence(owner)
        return built_ins.METHODS[name](self, owner, *arguments)

    def accept_call(self, name, arguments, keywords):
        named = [f"{keyword}={kind_of(value)}" for keyword, value in keywords.items()]
        self.accept(f"{name}({', '.join([*map(kind_of, arguments), *named])})")
