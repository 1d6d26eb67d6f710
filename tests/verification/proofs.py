"""The registered proofs, each with the planted faults that it must refute."""

from collections.abc import Callable
from typing import NamedTuple

from crabcards import Deck, Split, Stack, play_a_round, suit_of
from crabcards import contracts as clauses
from crabcards.cards.stack import deal_pair
from crabcards.combat.steps import award_round, deal_sub_game
from tests.verification.prover import a_deck, a_player, a_split, a_stack, an_integer


class Fault(NamedTuple):
    old: str
    new: str
    breaks: set[str]
    #: The function whose source is changed, if it is not the one under proof.
    within: Callable | None = None


class Proof(NamedTuple):
    function: Callable
    arguments: Callable
    faults: list[Fault]
    #: The classes whose invariants are proved of every object that the call is given or builds.
    keeps: tuple[type, ...] = ()
    #: The postconditions that are left to bounded evidence.
    resists: tuple[str, ...] = ()
    #: The postcondition that serves as the loop's invariant.
    induction: str | None = None

    @property
    def postconditions(self):
        labels = [clause.description for clause in clauses.postconditions(self.function)]
        return [label for label in labels if label not in self.resists]

    def postcondition(self, label):
        (found,) = [c for c in clauses.postconditions(self.function) if c.description == label]
        return found


_FIRST = "The winner's card goes under first"
_WIN = "Deck(rest1 + (card1, card2)), Deck(rest2)"
_DRAWN = "The drawn cards were on top of those that are left"
_ON_TOP = "The left stack is on top of the right one"

BY_Z3 = [
    Proof(
        play_a_round,
        lambda: [a_split()],
        [
            Fault("card1 > card2", "card1 < card2", {"The higher card wins"}),
            Fault("(card2, card1)", "(card1, card2)", {_FIRST}),
            Fault("(card1, card2)", "(card1, card1)", {"No new cards", "Unique cards"}),
            Fault("(card1, card2)", "(card1, 0 - card2)", {"No negative cards"}),
            Fault(
                _WIN,
                "Deck(rest1 + (card1, card2)), Deck(rest2 + (card2,))",
                {"No overlapping cards", "Either lost or won two cards"},
            ),
            Fault(
                "rest1 + (card1, card2)",
                "(card1, card2) + rest1",
                {"Only the prefix and the suffix of the deck 1 change"},
            ),
            Fault(
                "rest2 + (card2, card1)",
                "(card2, card1) + rest2",
                {"Only the prefix and the suffix of the deck 2 change"},
            ),
        ],
        keeps=(Deck, Split),
    ),
    Proof(
        award_round,
        lambda: [a_split(), a_player()],
        [Fault("winner == 1", "winner == 2", {_FIRST, "The loser gives up the top card"})],
        keeps=(Deck, Split),
    ),
    Proof(
        deal_sub_game,
        lambda: [a_split()],
        [
            Fault(
                "two[1 : two[0] + 1]",
                "two[1:]",
                {"As many of the next cards as the top card's value"},
            )
        ],
        keeps=(Deck, Split),
    ),
    Proof(
        Deck.__add__,
        lambda: [a_deck("left"), a_deck("right")],
        [
            Fault(
                "self.cards + other.cards",
                "other.cards + self.cards",
                {"The left deck is on top", "The right deck is underneath"},
            )
        ],
        keeps=(Deck,),
    ),
    Proof(
        Stack.draw,
        lambda: [a_stack("stack"), an_integer("n")],
        [
            Fault("self._cards[n:]", "self._cards[n + 1 :]", {_DRAWN}),
            Fault("return Stack(drawn)", "return self", {"A new stack", "Draws n cards"}),
            Fault(
                "Stack(drawn)", "Stack(drawn + drawn + (n,))", {"Unique cards", "Only the 52 cards"}
            ),
        ],
        keeps=(Stack,),
    ),
    Proof(
        Stack.__add__,
        lambda: [a_stack("left"), a_stack("right")],
        [
            Fault("self._cards + other._cards", "other._cards + self._cards", {_ON_TOP}),
            Fault(
                "return Stack(self._cards + other._cards)",
                "self._cards += other._cards; return self",
                {"The operands are unchanged", "A new stack"},
            ),
        ],
        keeps=(Stack,),
    ),
    Proof(
        Stack.deal,
        lambda: [a_stack("stack")],
        [
            Fault(
                "first in RED and second in RED", "first in RED", {"The red/black law"}, deal_pair
            ),
            Fault("= (), ()", "= (1, 2), ()", {"The red/black law"}),
            Fault("self._cards = ()", "pass", {"No card is left"}),
            Fault(
                "return Stack(red), Stack(black)", "return self, Stack(black)", {"Two new stacks"}
            ),
        ],
        resists=(
            "The red pile is the red pairs, the last on top",
            "The black pile is the black pairs, the last on top",
        ),
        induction="The red/black law",
    ),
]

BY_CROSSHAIR = Proof(
    suit_of, list, [Fault("(number - 1) // 13", "(number - 1 - (number == 14)) // 13", set())]
)
