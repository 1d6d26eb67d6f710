"""What the errors claim, and the plain replays with which their clauses check it."""

from icontract import ensure, require

from crabcards import EndlessGameError, RoundLimitError
from crabcards.combat import cycles as cycle_words
from tests.evidence.proofs.laws import composes, conserves, same_cards, stays_away, unfold, went_on
from tests.evidence.proofs.rules import (
    CLASSIC,
    Position,
    at,
    cycles,
    first_takes,
    goes_on,
    is_valid,
    lasts,
    repeats,
    step,
    stops,
)
from tests.evidence.proofs.theorem import decks
from tests.evidence.proofs.words import A_SPLIT
from tests.evidence.prover.language import (
    Proof,
    assumes,
    at_end,
    at_start,
    before_turn,
    given,
    gives,
    invariant,
    lemma,
)


def in_hand(one, two):
    return tuple(one), tuple(two)


@lemma(measure=lambda k: k)
@require(lambda p, r, k: k >= 0 and goes_on(p, r, k))
@ensure(lambda p, r, k: abs(len(at(p, r, k)[0]) - len(p[0])) <= k)
@ensure(lambda p, r, k: (len(at(p, r, k)[0]) - len(p[0]) + k) % 2 == 0)
def one_card_a_round(p: Position, r: bool, k: int):
    one_card_a_round(p, r, k - 1)
    unfold(step(at(p, r, k - 1), r))


Proof(
    cycle_words.turn_over,
    given(lambda one, two: len(one) > 0 and len(two) > 0, "Both players have a card"),
    given(lambda one, two: one is not two, "Two queues"),
    at_start(lambda one, two: unfold(first_takes(in_hand(one, two), CLASSIC))),
    gives(
        lambda one, two, OLD: in_hand(one, two) == step(in_hand(OLD.one, OLD.two), CLASSIC),
        "The rules' round",
    ),
    changes=("one", "two"),
)
REPLAYS = invariant(
    lambda split, one, two, turn: (
        in_hand(one, two) == at(decks(split), CLASSIC, turn)
        and goes_on(decks(split), CLASSIC, turn)
    ),
    "The queues hold the position after so many rounds",
)
Proof(
    cycle_words.after,
    A_SPLIT,
    given(lambda rounds: rounds >= 0, "A count"),
    REPLAYS,
    before_turn(lambda split, turn: conserves(decks(split), CLASSIC, turn)),
    at_end(lambda split, turn: one_card_a_round(decks(split), CLASSIC, turn)),
    at_end(lambda split, turn: unfold(same_cards(decks(split), at(decks(split), CLASSIC, turn)))),
    gives(
        lambda split, rounds, result: (
            result == at(decks(split), CLASSIC, rounds)
            or not goes_on(decks(split), CLASSIC, rounds)
        ),
        "The rules' position, if the game lasts",
    ),
)
Proof(
    cycle_words.first_return,
    A_SPLIT,
    REPLAYS,
    invariant(
        lambda split, start: in_hand(start[0], start[1]) == decks(split), "The start is kept"
    ),
    invariant(lambda split, turn: stays_away(decks(split), CLASSIC, 0, turn + 1), "It is not back"),
    before_turn(
        lambda split, turn: (
            unfold(at(decks(split), CLASSIC, 0)),
            unfold(at(decks(split), CLASSIC, turn + 1)),
        )
    ),
    at_end(lambda split, turn: unfold(goes_on(decks(split), CLASSIC, turn + 1))),
    gives(
        lambda split, within, result: (
            result == within
            or not (
                within > 0
                and at(decks(split), CLASSIC, within) == decks(split)
                and goes_on(decks(split), CLASSIC, within)
                and stays_away(decks(split), CLASSIC, 0, within)
            )
        ),
        "Finds a first return that comes just in time",
    ),
)


def _from_the_cycle(start, split, rounds, period):
    """Restate what is known of the deal for the game that starts where its cycle does."""
    deal, first, end = decks(start), decks(split), rounds + period
    unfold(lasts(deal, CLASSIC, end))
    conserves(deal, CLASSIC, rounds)
    unfold(at(first, CLASSIC, 0))
    went_on(deal, CLASSIC, end + 1)
    unfold(goes_on(deal, CLASSIC, end + 1))
    assert goes_on(deal, CLASSIC, rounds) and goes_on(deal, CLASSIC, rounds - 1)
    composes(deal, CLASSIC, rounds, period)
    composes(deal, CLASSIC, rounds, period - 1)
    went_on(first, CLASSIC, period)
    assert goes_on(first, CLASSIC, period) and goes_on(first, CLASSIC, period - 1)
    back = next(k for k in range(period) if k > 0 and at(first, CLASSIC, k) == first)
    composes(deal, CLASSIC, rounds, back)
    unfold(stops(deal, CLASSIC, rounds + back))
    unfold(repeats(deal, CLASSIC, rounds + back))
    assert stays_away(first, CLASSIC, 0, period)
    unfold(stops(deal, CLASSIC, end - 1))
    unfold(repeats(deal, CLASSIC, end - 1))


Proof(
    EndlessGameError.__init__,
    given(lambda start: is_valid(decks(start)), "A deal"),
    assumes(
        lambda start, split, rounds, period: (
            cycles(decks(start), CLASSIC, rounds, period)
            and decks(split) == at(decks(start), CLASSIC, rounds)
        ),
        "The deal's own cycle",
    ),
    at_start(_from_the_cycle),
)
Proof(RoundLimitError.__init__)
