"""Evaluates the expressions of one running function."""

import ast
import builtins
import inspect
import itertools
from contextvars import ContextVar
from enum import Enum, EnumType
from functools import partial
from types import MemberDescriptorType, ModuleType, NoneType, SimpleNamespace

import z3

from tests.evidence.prover import built_ins
from tests.evidence.prover.operations import Operations, every, negation, number
from tests.evidence.prover.sequences import INT
from tests.evidence.prover.source import Unsupported
from tests.evidence.prover.values import Dict, Object, Seq, from_term, sort_of

_CONSTANTS = int | str | NoneType | type(NotImplemented) | Enum | type | ModuleType | ContextVar


def constant(value):
    """Let a value in from the real program, if it cannot change."""
    if type(value) is tuple:
        return tuple(map(constant, value))
    names = type(value) is frozenset and all(type(each) is str for each in value)
    odd_subclass = isinstance(value, int | str) and type(value) not in (int, bool, str)
    if odd_subclass or not (isinstance(value, _CONSTANTS) or names or inspect.isroutine(value)):
        raise Unsupported(f"the value {value!r}")
    return value


class Expressions(Operations):
    """For a frame that has ``variables`` and a ``function``."""

    def lookup(self, name):
        if name in self.variables:
            return self.variables[name]
        code, names = self.function.__code__, vars(builtins) | self.function.__globals__
        if name in code.co_varnames + code.co_cellvars or name not in names:
            raise Unsupported(f"the name {name}, which may be unbound")
        return constant(names[name])

    def evaluate(self, node):
        match node:
            case ast.Constant(value):
                return constant(value)
            case ast.Name(name):
                return self.lookup(name)
            case ast.Tuple(items):
                return tuple(map(self.evaluate, items))
            case ast.List(items) if items:
                return self.call(list, [tuple(map(self.evaluate, items))], {})
            case ast.Attribute(owner, name):
                return self.attribute(self.evaluate(owner), name)
            case ast.Subscript(items, index):
                return self.item(self.evaluate(items), self.evaluate(index))
            case ast.Slice(lower, upper, step):
                return slice(*(end and self.evaluate(end) for end in (lower, upper, step)))
            case ast.UnaryOp(ast.Not(), operand):
                return negation(self.test(operand))
            case ast.UnaryOp(ast.USub(), operand):
                return -number(self.evaluate(operand))
            case ast.BinOp(left, op, right):
                return self.binary(op, self.evaluate(left), self.evaluate(right))
            case ast.BoolOp(op, operands):
                return self._short_circuit(op, operands, self.evaluate)
            case ast.IfExp(test, first, second):
                condition = self.test(test)
                return self.choose(
                    condition, self._if(condition, first), self._if(negation(condition), second)
                )
            case ast.Compare(left, ops, operands):
                return self._chain(self.evaluate(left), ops, operands)
            case ast.NamedExpr(ast.Name(name), value) if self.path.guards == self.guards:
                self.variables[name] = self.evaluate(value)
                return self.variables[name]
            case ast.Call():
                return self._call(node)
        raise Unsupported(f"{ast.unparse(node)} in {self.function.__qualname__}")

    def test(self, node):
        if isinstance(node, ast.BoolOp):
            return self._short_circuit(node.op, node.values, self.test)
        return self.truth(self.evaluate(node))

    def _if(self, condition, node, evaluate=None):
        evaluate = evaluate or self.evaluate
        if isinstance(condition, bool):
            return evaluate(node) if condition else None
        with self.path.provided(condition):
            return evaluate(node)

    def _short_circuit(self, op, operands, evaluate):
        first = evaluate(operands[0])
        if len(operands) == 1:
            return first
        is_and = isinstance(op, ast.And)
        goes_on = self.truth(first) if is_and else negation(self.truth(first))
        rest = self._if(goes_on, operands[1:], lambda more: self._short_circuit(op, more, evaluate))
        if z3.is_bool(first) and (z3.is_bool(rest) or type(rest) is bool):
            return z3.And(first, rest) if is_and else z3.Or(first, rest)
        return self.choose(goes_on, rest, first)

    def _chain(self, left, ops, operands):
        listed = isinstance(ops[0], ast.In | ast.NotIn) and isinstance(operands[0], ast.List)
        right = self.evaluate(
            ast.Tuple(operands[0].elts) if listed and not ops[1:] else operands[0]
        )
        holds = self.compare(ops[0], left, right)
        if not ops[1:] or holds is False:
            return holds
        return every(
            [holds, self._if(holds, operands[1:], lambda more: self._chain(right, ops[1:], more))]
        )

    def attribute(self, owner, name):
        if (
            isinstance(owner, ModuleType | EnumType | SimpleNamespace)
            or owner is object
            or owner is str
        ):
            found = getattr(owner, name)
            return found if isinstance(owner, SimpleNamespace) else constant(found)
        if isinstance(owner, Object):
            found = inspect.getattr_static(owner.cls, name, None)
            if type(found) is property:
                return self.call(found.fget, [owner], {})
            if name in owner.content and isinstance(found, NoneType | MemberDescriptorType):
                return owner.content[name]
        raise Unsupported(f"the attribute {name} of {owner!r}")

    def _call(self, node):
        if ast.unparse(node.func) == "super().__init__" and self.lookup("super") is super:
            if not (self.building and issubclass(self.building.cls, Exception)) or node.keywords:
                raise Unsupported("super() anywhere but in the constructor of an error")
            self.evaluate(ast.Tuple(node.args))
            return None
        function, first = self._callee(node.func)
        if any(isinstance(each, ast.GeneratorExp) for each in node.args):
            if node.keywords or first or len(node.args) > 1:
                raise Unsupported("a generator among other arguments")
            return self._over_generator(function, node.args[0])
        arguments = [*first, *map(self.evaluate, node.args)]
        keywords = {each.arg: self.evaluate(each.value) for each in node.keywords}
        if None in keywords:
            raise Unsupported("** in a call")
        return self.call(function, arguments, keywords)

    def _callee(self, node):
        if not isinstance(node, ast.Attribute):
            return self.evaluate(node), []
        owner = self.evaluate(node.value)
        if isinstance(owner, Seq | tuple | ContextVar):
            return self.Model(built_ins.method(self, owner, node.attr)), []
        if isinstance(owner, Object) and node.attr not in owner.content:
            found = inspect.getattr_static(owner.cls, node.attr, None)
            if inspect.isfunction(found):
                return found, [owner]
        return self.attribute(owner, node.attr), []

    def _over_generator(self, function, node):
        if function is all:
            return self._for_all(node.generators, lambda: self.test(node.elt))
        if function is any:
            return negation(self._for_all(node.generators, lambda: negation(self.test(node.elt))))
        if function is next and self.ghost and len(node.generators) == 1:
            return self._least(node)
        raise Unsupported("a generator anywhere but in all() or any()")

    def _with(self, target, value, then):
        outer = self.variables
        self.variables = dict(outer)
        try:
            self.assign(target, value)
            return then()
        finally:
            self.variables = outer

    def _domain(self, node):
        """Give a tuple, or else a sort, a test for its members, and the item for each of them."""
        may_count = isinstance(node, ast.Call) and not node.args and self.ghost
        if may_count and self.evaluate(node.func) is itertools.count:
            return INT, lambda index: index >= 0, lambda index: index
        items = self.evaluate(node)
        if isinstance(items, tuple):
            return [*items]
        if isinstance(items, Dict) and self.ghost:
            key = partial(from_term, self.path, hint=items.key)
            return sort_of(items.key), lambda term: self.contains(items, key(term)), key
        if isinstance(items, Seq) and items.item in (int, str):
            return sort_of(items.item), lambda item: self.contains(items, item), lambda item: item
        items = built_ins.stream(self, items)
        return INT, lambda index: z3.And(index >= 0, index < items.length()), items.item

    def _for_all(self, loops, claim):
        if not loops:
            return claim()
        loop, *inner = loops
        if any(isinstance(part, ast.NamedExpr) for part in ast.walk(loop)):
            raise Unsupported(":= in a generator")

        def filtered():
            wanted = self.test(ast.BoolOp(ast.And(), loop.ifs)) if loop.ifs else True
            holds = self._if(wanted, inner, lambda inner: self._for_all(inner, claim))
            return wanted is False or (holds if wanted is True else z3.Implies(wanted, holds))

        domain = self._domain(loop.iter)
        if isinstance(domain, list):
            return every([self._with(loop.target, item, filtered) for item in domain])
        sort, has, item = domain
        with self.path.for_any(sort) as variable, self.path.provided(member := has(variable)):
            holds = self._with(loop.target, item(variable), filtered)
        return holds is True or z3.ForAll([variable], z3.Implies(member, holds))

    def _least(self, node):
        """Give the first item that passes the filter. If there is none, nothing is known of it."""
        (loop,) = node.generators
        sort, has, item = self._domain(loop.iter)

        def passes(index):
            wanted = ast.BoolOp(ast.And(), loop.ifs)
            return z3.And(
                has(index), self._with(loop.target, item(index), lambda: self.test(wanted))
            )

        least = self.path.constant(sort, "least")
        with self.path.for_any(sort) as other:
            other_passes = passes(other)
        is_least = z3.And(passes(least), least <= other)
        self.path.assume(z3.ForAll([other], z3.Implies(other_passes, is_least)))
        return self._with(loop.target, item(least), lambda: self.evaluate(node.elt))
