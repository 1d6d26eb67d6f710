"""The words, the steps of the rules, the score, and the claims of an endless deal."""

from itertools import accumulate

from icontract import ensure, require

from crabcards import EndlessGameError, RoundLimitError, compute_score, play_a_round
from crabcards.combat import cycles as cycle_words
from crabcards.combat import words
from crabcards.combat.steps import award_round, deal_sub_game
from tests.evidence.proofs.laws import composes, conserves, stays_away, went_on
from tests.evidence.proofs.rules import (
    Position,
    at,
    cycles,
    first_takes,
    goes_on,
    is_deck,
    is_over,
    is_valid,
    lasts,
    paid,
    recurses,
    repeats,
    same_cards,
    score_above,
    size,
    step,
    stops,
    sub_game,
)
from tests.evidence.proofs.theorem import THEOREM, decks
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

A_SPLIT = given(lambda split: is_valid(decks(split)), "A split")
NOT_OVER = given(lambda split: not is_over(decks(split)), "Both players have a card")
A_PLAYER = given(lambda player: player in (1, 2), "A player")
A_WINNER = given(lambda winner: winner in (1, 2), "A player")

Proof(words.position)
Proof(words.sizes, A_SPLIT)
Proof(words.gains, given(lambda new: is_valid(decks(new)), "A split"))
Proof(words.pool)
Proof(words.hand, A_PLAYER)
Proof(words.top, A_PLAYER, given(lambda split, player: decks(split)[player - 1], "A card"))
Proof(words.opponent, A_PLAYER)
Proof(words.holder, given(lambda split, card: card in decks(split)[0] + decks(split)[1], "In play"))
Proof(words.higher, A_SPLIT, NOT_OVER)
Proof(words.trick, A_SPLIT, NOT_OVER, A_WINNER)
Proof(words.can_recurse, A_SPLIT, NOT_OVER)
Proof(words.favourite, A_SPLIT, given(lambda split: size(decks(split)) > 0, "A card"))

Proof(
    play_a_round,
    A_SPLIT,
    NOT_OVER,
    at_start(lambda split: first_takes(decks(split), False)),
    *THEOREM["play_a_round"],
)
Proof(
    award_round,
    A_SPLIT,
    NOT_OVER,
    A_WINNER,
    gives(lambda split, winner, result: decks(result) == paid(decks(split), winner == 1), "Paid"),
)
Proof(
    deal_sub_game,
    A_SPLIT,
    NOT_OVER,
    given(lambda split: recurses(decks(split), True), "Enough cards"),
    gives(lambda split, result: decks(result) == sub_game(decks(split)), "The rules' sub-game"),
)
Proof(
    compute_score,
    given(lambda deck: is_deck(deck.cards), "A deck"),
    invariant(
        lambda deck, weight, turn: weight == len(deck.cards) - turn, "The next card's weight"
    ),
    invariant(
        lambda deck, score, weight, turn: (
            score == sum(tuple(accumulate(deck.cards))[:turn]) + weight * sum(deck.cards[:turn])
        ),
        "The prefix sums so far, and the last of them once more for each card left",
    ),
    invariant(lambda score: score >= 0, "No negative score"),
    invariant(lambda deck, score, turn: score == score_above(deck.cards, turn), "The score so far"),
    gives(lambda deck, result: result == sum(accumulate(deck.cards)), "The sum of the prefix sums"),
    *THEOREM["compute_score"],
)


def in_hand(one, two):
    return tuple(one), tuple(two)


@lemma(measure=lambda k: k)
@require(lambda p, r, k: k >= 0 and goes_on(p, r, k))
@ensure(lambda p, r, k: abs(len(at(p, r, k)[0]) - len(p[0])) <= k)
@ensure(lambda p, r, k: (len(at(p, r, k)[0]) - len(p[0]) + k) % 2 == 0)
def one_card_a_round(p: Position, r: bool, k: int):
    one_card_a_round(p, r, k - 1)
    step(at(p, r, k - 1), r)


Proof(
    cycle_words.turn_over,
    given(lambda one, two: len(one) > 0 and len(two) > 0, "Both players have a card"),
    given(lambda one, two: one is not two, "Two queues"),
    at_start(lambda one, two: first_takes(in_hand(one, two), False)),
    gives(
        lambda one, two, OLD: in_hand(one, two) == step(in_hand(OLD.one, OLD.two), False),
        "The rules' round",
    ),
    changes=("one", "two"),
)
REPLAYS = invariant(
    lambda split, one, two, turn: (
        in_hand(one, two) == at(decks(split), False, turn) and goes_on(decks(split), False, turn)
    ),
    "The queues hold the position after so many rounds",
)
Proof(
    cycle_words.after,
    A_SPLIT,
    given(lambda rounds: rounds >= 0, "A count"),
    REPLAYS,
    before_turn(lambda split, turn: conserves(decks(split), False, turn)),
    at_end(lambda split, turn: one_card_a_round(decks(split), False, turn)),
    at_end(lambda split, turn: same_cards(decks(split), at(decks(split), False, turn))),
    gives(
        lambda split, rounds, result: (
            result == at(decks(split), False, rounds) or not goes_on(decks(split), False, rounds)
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
    invariant(lambda split, turn: stays_away(decks(split), False, 0, turn + 1), "It is not back"),
    before_turn(
        lambda split, turn: (at(decks(split), False, 0), at(decks(split), False, turn + 1))
    ),
    at_end(lambda split, turn: goes_on(decks(split), False, turn + 1)),
    gives(
        lambda split, within, result: (
            result == within
            or not (
                within > 0
                and at(decks(split), False, within) == decks(split)
                and goes_on(decks(split), False, within)
                and stays_away(decks(split), False, 0, within)
            )
        ),
        "Finds a first return that comes just in time",
    ),
)


def _from_the_cycle(start, split, rounds, period):
    """Restate what is known of the deal for the game that starts where its cycle does."""
    deal, first, end = decks(start), decks(split), rounds + period
    lasts(deal, False, end), conserves(deal, False, rounds), at(first, False, 0)
    went_on(deal, False, end + 1), goes_on(deal, False, end + 1)
    assert goes_on(deal, False, rounds) and goes_on(deal, False, rounds - 1)
    composes(deal, False, rounds, period), composes(deal, False, rounds, period - 1)
    went_on(first, False, period)
    assert goes_on(first, False, period) and goes_on(first, False, period - 1)
    back = next(k for k in range(period) if k > 0 and at(first, False, k) == first)
    composes(deal, False, rounds, back), stops(deal, False, rounds + back)
    repeats(deal, False, rounds + back)
    assert stays_away(first, False, 0, period)
    stops(deal, False, end - 1), repeats(deal, False, end - 1)


Proof(
    EndlessGameError.__init__,
    given(lambda start: is_valid(decks(start)), "A deal"),
    assumes(
        lambda start, split, rounds, period: (
            cycles(decks(start), False, rounds, period)
            and decks(split) == at(decks(start), False, rounds)
        ),
        "The deal's own cycle",
    ),
    at_start(_from_the_cycle),
)
Proof(RoundLimitError.__init__)
