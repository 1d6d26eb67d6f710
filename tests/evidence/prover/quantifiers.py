"""Generator expressions: ``all`` and ``any`` as quantifiers, and in ghost code ``next``."""

import ast
import itertools
from collections.abc import Callable
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import z3

from crabcards import Card
from tests.evidence.prover import built_ins
from tests.evidence.prover.logic import as_formula, every, negation
from tests.evidence.prover.operations import Operations
from tests.evidence.prover.sequences import INT
from tests.evidence.prover.sorts import sort_of
from tests.evidence.prover.subset import Unsupported
from tests.evidence.prover.terms import from_term
from tests.evidence.prover.values import Dict, Seq, Stream


class Domain(NamedTuple):
    """What a variable ranges over: a sort, a test for its members, and the item for each."""

    sort: z3.SortRef
    has: Callable
    item: Callable


def _itself(value):
    return value


class Quantifiers(Operations):
    """For a frame that can ``evaluate`` and ``assign``."""

    def over_generator(self, function, node):
        # Python may stop at any item, so nothing in there may change anything.
        with self.path.provided():
            if function is all:
                return self._for_all("all", node.generators, lambda: self.test(node.elt))
            if function is any:
                none = self._for_all("any", node.generators, lambda: negation(self.test(node.elt)))
                return negation(none)
            if function is next and self.ghost:
                return self._least(node)
        raise Unsupported(f"a generator anywhere but in all() or any(), {self.where()}")

    @contextmanager
    def _binding(self, target, value):
        outer = self.variables
        self.variables = dict(outer)
        try:
            self.assign(target, value)
            yield
        finally:
            self.variables = outer

    def _domain(self, name, loop):
        """Give the domain of a loop, or its items if their number is known."""
        if loop.is_async or (loop.ifs and not self.ghost):
            raise Unsupported(f"a generator with a filter, {self.where()}")
        match loop.iter:
            case ast.Call(callee, [], []) if self.evaluate(callee) is itertools.count:
                self.accept(f"{name}(... for _ in count())")
                return Domain(INT, lambda number: number >= 0, _itself)
        items = self.evaluate(loop.iter)
        self.accept(f"{name}(... for _ in {{}})", items)
        match items:
            case tuple():
                return list(items)
            case Dict():
                key = partial(from_term, self.path, annotation=items.key)
                return Domain(sort_of(items.key), lambda term: self.contains(items, key(term)), key)
            case Seq() if items.item in (int, str, Card):
                item = partial(from_term, self.path, annotation=items.item)
                return Domain(
                    sort_of(items.item), lambda term: self.contains(items, item(term)), item
                )
            case Stream():
                source = built_ins.stream(self, items)
                length = source.length()
                return Domain(INT, lambda place: z3.And(place >= 0, place < length), source.item)
        raise Unsupported(f"a generator over items of {items.item}, {self.where()}")

    def _passes_filter(self, loop):
        return self.test(ast.BoolOp(ast.And(), loop.ifs)) if loop.ifs else True

    def _for_all(self, name, loops, claim):
        if not loops:
            return claim()
        loop, *inner = loops
        if inner and not self.ghost:
            raise Unsupported(f"a generator with two loops, {self.where()}")

        def holds_for(item):
            with self._binding(loop.target, item):
                wanted = self._passes_filter(loop)
                holds = self.only_if(wanted, lambda: self._for_all(name, inner, claim))
            if isinstance(wanted, bool):
                return holds if wanted else True
            return z3.Implies(wanted, holds)

        domain = self._domain(name, loop)
        if isinstance(domain, list):
            return self._for_each_in_turn(domain, holds_for)
        with self.path.for_any(domain.sort) as variable:
            is_member = domain.has(variable)
            with self.path.provided(is_member):
                holds = holds_for(domain.item(variable))
        return holds is True or z3.ForAll([variable], z3.Implies(is_member, as_formula(holds)))

    def _for_each_in_turn(self, items, holds_for):
        if self.ghost or len(items) < 2:
            return every(list(map(holds_for, items)))
        first = holds_for(items[0])
        rest = self.only_if(first, lambda: self._for_each_in_turn(items[1:], holds_for))
        return every([first, rest])

    def _least(self, node):
        """Give the first item that passes the filter. If there is none, nothing is known of it."""
        if self.task.in_definition:
            raise Unsupported("a definition that makes a choice")
        (loop,) = node.generators
        domain = self._domain("next", loop)

        def passes(place):
            with self._binding(loop.target, domain.item(place)):
                return z3.And(domain.has(place), self._passes_filter(loop))

        least = self.path.abbreviation(INT, None, "least")
        with self.path.for_any(INT) as other:
            other_passes = passes(other)
        is_least = z3.And(passes(least), least <= other)
        self.path.learn(z3.ForAll([other], z3.Implies(other_passes, is_least)))
        with self._binding(loop.target, domain.item(least)):
            return self.evaluate(node.elt)
