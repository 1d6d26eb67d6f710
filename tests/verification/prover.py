"""Proves a shipped function against its shipped clauses, for cards and tuples of any size."""

from types import SimpleNamespace

import z3

import crabcards
from crabcards import contracts as clauses
from crabcards.cards.words import red_surplus
from tests.verification.rebind import rebind
from tests.verification.symbolic import (
    Bool,
    Int,
    Path,
    Set,
    Tuple,
    Unsupported,
    Value,
    explore,
    for_all,
    formula,
    know,
)


class Object(Value):
    """One of our classes, trusted to store what it is given. Its invariants are the real ones."""

    def __init__(self):
        World.current.built.append(self)


class Deck(Object):
    real = crabcards.Deck

    def __init__(self, cards):
        super().__init__()
        self.cards = Tuple.of(cards)


class Split(Object):
    real = crabcards.Split

    def __init__(self, deck1, deck2):
        super().__init__()
        self.deck1, self.deck2 = deck1, deck2


class Stack(Object):
    """The names of cards are integers here, and ``RED`` and ``KNOWN`` are arbitrary sets."""

    real = crabcards.Stack

    def __init__(self, cards):
        super().__init__()
        self._cards = Tuple.of(cards)


def _cards(value):
    return value._cards if isinstance(value, Stack) else value


def _len(value):
    return (value if isinstance(value, Set) else Tuple.of(_cards(value))).size()


def _isinstance(value, kind):
    if not (isinstance(value, Object) and issubclass(kind, Object)):
        raise Unsupported("isinstance of anything but our classes")
    return isinstance(value, kind)


def _min(values):
    first, second = values
    return second if second < first else first


def stand_ins():
    return {
        "Deck": Deck,
        "Split": Split,
        "Stack": Stack,
        "RED": Set.fresh("is red"),
        "KNOWN": Set.fresh("is known"),
        "all": for_all,
        "is_integer": lambda value: type(value) in (int, Int),
        "isinstance": _isinstance,
        "len": _len,
        "min": _min,
        "set": lambda cards=(): Set.of(_cards(cards)),
        "tuple": lambda cards: Tuple.of(_cards(cards)),
    }


class World:
    """One symbolic call on one path."""

    current = None

    def __init__(self, faults):
        World.current = self
        self.faults, self.built, self.names = faults, [], stand_ins()
        self.refuted = set()

    def evaluate(self, condition, values):
        return clauses.apply(rebind(condition, self.names, self.faults), values)

    def assume(self, clause, values):
        know(formula(self.evaluate(clause.condition, values)))

    def prove(self, clause, values):
        if Path.current.possible(z3.Not(formula(self.evaluate(clause.condition, values)))):
            self.refuted.add(clause.description)

    def invariants(self):
        return [(clause, each) for each in self.built for clause in clauses.invariants(each.real)]


def induction_over_pairs(world, law):
    """Stand in for ``reduce`` over ``pairs``: prove ``law`` at the start and across one step.

    Trusted: ``pairs`` gives an even number of cards two by two, ``reduce`` folds over them, and
    the red surplus of a tuple is the sum of those of its parts.
    """
    real_surplus = rebind(red_surplus, {"sum": sum, "RED": world.names["RED"]}, world.faults)

    def surplus(cards):
        # A list holds the parts of what has been dealt: tuples of unknown length, and real pairs.
        if isinstance(cards, list):
            return sum(map(surplus, cards))
        return (
            real_surplus(cards)
            if type(cards) is tuple
            else Int(z3.Int(f"surplus of {cards.length}"))
        )

    def state(piles, dealt):
        return {"result": piles, "OLD": SimpleNamespace(cards=dealt)}

    def reduce(step, marked, start):
        mark, cards = marked
        if mark != "pairs":
            raise Unsupported("reduce over anything but pairs")
        world.prove(law, state(start, ()))
        piles, dealt = (Tuple.fresh("red"), Tuple.fresh("black")), Tuple.fresh("dealt")
        pair = Int(z3.Int("first")), Int(z3.Int("second"))
        world.assume(law, state(piles, dealt))
        world.prove(law, state(step(piles, pair), [dealt, pair]))
        final = Tuple.fresh("final red"), Tuple.fresh("final black")
        world.assume(law, state(final, cards))
        return final

    world.names |= {
        "reduce": reduce,
        "pairs": lambda cards: ("pairs", cards),
        "red_surplus": surplus,
    }


def refuted_clauses(proof, faults=()):
    """Give the labels that do not hold on some path. The proof stands if there are none."""

    def run():
        world = World(faults)
        if proof.induction:
            induction_over_pairs(world, proof.postcondition(proof.induction))
        values = clauses.named(proof.function, proof.arguments())
        for clause, each in world.invariants():
            world.assume(clause, {"self": each})
        for clause in clauses.preconditions(proof.function):
            world.assume(clause, values)
            Path.current.require_consistent()
        old = clauses.old_values(proof.function, values, world.evaluate)
        result = rebind(proof.function, world.names, faults)(**values)
        for label in proof.postconditions:
            world.prove(proof.postcondition(label), values | {"result": result, "OLD": old})
        for clause, each in world.invariants() if proof.keeps else []:
            world.prove(clause, {"self": each})
        Path.current.require_consistent()
        return world.refuted

    paths = explore(run)
    if not paths:
        raise ValueError("the assumptions cannot be satisfied")
    return set().union(*paths)


def a_deck(name):
    return Deck(Tuple.fresh(name))


def a_split():
    return Split(a_deck("deck 1"), a_deck("deck 2"))


def a_stack(name):
    return Stack(Tuple.fresh(name))


def a_player():
    return 1 if Bool(z3.Bool("player 1")) else 2


def an_integer(name):
    return Int(z3.Int(name))
