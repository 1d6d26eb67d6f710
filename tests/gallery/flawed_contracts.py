"""Flaws in contracts, each as one change to ``contracts/complete.py``."""

from tests.gallery.wrong import HERE

COMPLETE = HERE / "contracts/complete.py"
_DECK_2 = "result.deck2 == after_a_round(split.deck1, split.deck2)[1]"
_SCORE = "result == sum((len(deck) - at)"
LEFT = "self.cards == OLD.cards[n:]"
_WEAK, _STRONG = "too weak", "too strong"

#: A change to the complete contracts: the function, its verdict, and what the finding shows.
CHANGES = {
    "only when player 1 wins": (
        "play_a_round",
        _DECK_2,
        f"split.deck1[0] < split.deck2[0] or {_DECK_2}",
        _WEAK,
        "wrong:     Split(Deck([]), Deck([1, 2]))",
    ),
    "no guard": (
        "play_a_round",
        " and len(split.deck2) > 0",
        "",
        _WEAK,
        "forbidden call\n  input:     play_a_round(Split(Deck([1]), Deck([])))",
    ),
    "no card 0": (
        "play_a_round",
        "len(split.deck1) > 0 and",
        "split.deck1[0] > 0 and",
        _STRONG,
        "clause:    Not over",
    ),
    "short games only": (
        "play",
        "    while one and two:",
        "    for _ in range(30):\n        if not (one and two): break",
        _STRONG,
        "a postcondition is false",
    ),
    "at least the score": (
        "compute_score",
        _SCORE,
        _SCORE.replace("==", ">="),
        _WEAK,
        "wrong:     1\n  right:     0",
    ),
    "a clause that raises": (
        "compute_score",
        _SCORE,
        f"deck[0] >= 0 and {_SCORE}",
        _STRONG,
        "raises IndexError",
    ),
    "14 is a club": (
        "suit_of",
        "(n - 1) // 13]",
        "(n - 1) // 13 - (n == 14)]",
        _STRONG,
        "suit_of(14)",
    ),
    "an invented card": (
        "Stack.draw",
        LEFT,
        "self.cards[: len(OLD.cards) - n] == OLD.cards[n:]",
        _WEAK,
        "leaving self = Stack(['QD'])",
    ),
    "a lost card": (
        "Stack.draw",
        LEFT,
        "self.cards == OLD.cards[n:][: len(self)]",
        _WEAK,
        "Stack(['2C']).draw(0)",
    ),
    "a snapshot that is no copy": (
        "Stack.deal",
        '@snapshot(lambda self: self.cards[:], name="cards")\n'
        "    @ensure(lambda self: len(self) == 0",
        '@snapshot(lambda self: self, name="cards")\n    @ensure(lambda self: len(self) == 0',
        _STRONG,
        "a postcondition is false",
    ),
    "a changed operand": (
        "Stack.__add__",
        "(self.cards, other.cards) == OLD.both",
        "self.cards == OLD.both[0]",
        _WEAK,
        "other = Stack(['QD'])",
    ),
    "small stacks only": (
        "Stack.__add__",
        "len(set(self.cards)) == len(self.cards)",
        "len(self.cards) < 6",
        _STRONG,
        "an invariant",
    ),
}
