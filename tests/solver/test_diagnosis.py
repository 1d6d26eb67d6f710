"""Naming a solver's mistake, and showing where it first goes wrong."""

import pytest

from crabcards.samples.chosen import chosen
from crabcards.solver.deals import Shape, telling_deals
from crabcards.solver.diagnosis import (
    Evidence,
    culprit,
    is_worth_asking,
    next_question,
    no_evidence,
    with_answers,
)
from crabcards.solver.explanations import explanation
from crabcards.solver.mistakes import (
    CATALOGUE,
    GIVES_UP,
    RULES,
    WITH_SHORTCUT,
    Deviation,
    RoundCap,
)
from crabcards.solver.simulation import play_as
from tests.solver.runs import (
    ONE,
    TWO,
    WITH_SUB_GAME,
    suspect_with,
)

DEALS = telling_deals(Shape.REGULAR)
SHOWN_BY_SHORT_GAMES = [mistake for mistake in CATALOGUE if mistake != GIVES_UP]


def evidence_of(variant, part, deals=DEALS, error=0):
    evidence = no_evidence(part)
    while deal := next_question(evidence, deals):
        score = play_as(variant, deal, part).score
        evidence = with_answers(evidence, {deal: None if score is None else (score + error,)})
    return evidence


@pytest.mark.parametrize("mistake", SHOWN_BY_SHORT_GAMES, ids=lambda mistake: mistake.title)
def test_each_known_mistake_is_named(mistake):
    for part in mistake.parts:
        assert culprit(evidence_of(mistake.variants(part)[0], part)).mistake == mistake


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cap", "is_named"),
    [(RoundCap(99), True), (RoundCap(1000), True), (RoundCap(500, spares_outermost=True), False)],
    ids=str,
)
def test_a_cap_on_rounds_is_named_unless_another_fits_too(cap, is_named):
    deals = DEALS + list(chosen("capped"))
    variant = WITH_SHORTCUT | {cap}
    named = culprit(evidence_of(variant, TWO, deals))
    assert (named and named.variant) == (variant if is_named else None)


@pytest.mark.parametrize(
    "other", [Deviation.EITHER_DECK, Deviation.SCORES_AS_KEYS, Deviation.HIGHER_FIRST]
)
def test_two_mistakes_at_once_get_no_name(other):
    assert culprit(evidence_of(frozenset({Deviation.NEEDS_MORE_INSIDE, other}), TWO)) is None


def test_a_mistake_that_cannot_foretell_an_answer_is_not_named():
    evidence = evidence_of(frozenset({Deviation.WHOLE_DECK}), TWO)
    too_long = chosen("realistic")[-1]
    assert culprit(with_answers(evidence, {too_long: None})) is not None
    assert culprit(with_answers(evidence, {too_long: (33333,)})) is None


def test_a_crash_on_each_repetition_is_not_taken_for_a_missing_check():
    variant = frozenset({Deviation.NO_HISTORY})
    seen = {deal: (play_as(variant, deal, TWO).score,) for deal in DEALS}
    hang, crash = None, ()
    for no_answer, is_named in (hang, True), (crash, False):
        answers = {deal: no_answer if seen[deal] == (None,) else seen[deal] for deal in DEALS}
        assert (culprit(with_answers(no_evidence(TWO), answers)) is not None) == is_named


def test_a_right_solver_and_an_unknown_mistake_get_no_name():
    assert culprit(evidence_of(RULES, TWO)) is None
    assert culprit(evidence_of(RULES, TWO, error=1)) is None


def test_two_wrong_answers_are_too_few():
    variant = frozenset({Deviation.WEIGHTS_FROM_0})
    assert culprit(evidence_of(variant, ONE, DEALS[:2])) is None
    assert culprit(evidence_of(variant, ONE, DEALS[:3])).variant == variant


def test_right_answers_do_not_confirm_a_mistake():
    suspect = suspect_with(Deviation.WHOLE_DECK)
    deals = [((1,), (2,)), ((2,), (1,)), ((1, 2), (3, 4))]
    answers = {deal: (play_as(RULES, deal, TWO).score,) for deal in deals}
    assert culprit(Evidence((suspect,), answers)) is None


def test_no_further_hang_is_asked_for_once_two_have_been_seen():
    variant = frozenset({Deviation.NO_HISTORY, Deviation.SHORTCUT})
    endless = [deal for deal in DEALS if play_as(variant, deal, TWO).score is None]
    suspects = (suspect_with(Deviation.NO_HISTORY),)
    assert is_worth_asking(Evidence(suspects, dict.fromkeys(endless[:1])), endless[-1])
    assert not is_worth_asking(Evidence(suspects, dict.fromkeys(endless[:2])), endless[-1])


@pytest.mark.parametrize(
    ("deviation", "deal", "ending"),
    [
        (
            Deviation.WHOLE_DECK,
            WITH_SUB_GAME,
            "in round 1, where player 1 has 1 3 6 and player 2 has 2 4 5: by the rules a sub-game"
            " starts with 3 against 4 5, but with this mistake a sub-game starts with 3 6 against"
            " 4 5.",
        ),
        (
            Deviation.SCORES_1,
            ((1, 2), (3, 4)),
            "after the last round, round 2, where player 1 has no cards and player 2 has 3 1 4 2:"
            " by the rules the deck of player 2 scores 25, but with this mistake the deck of"
            " player 1 scores 0.",
        ),
        (
            Deviation.LOSER_FIRST,
            WITH_SUB_GAME,
            "in round 1 of the sub-game of round 1, where player 1 has 3 and player 2 has 4 5: by"
            " the rules player 2 puts 4 3 under the deck, but with this mistake player 2 puts 3 4"
            " under the deck.",
        ),
    ],
)
def test_the_first_wrong_step_is_shown(deviation, deal, ending):
    assert explanation(suspect_with(deviation), deal).endswith(f"it first goes wrong {ending}")


def test_a_deal_that_every_suspect_can_be_played_on_is_asked_first():
    evidence = Evidence(
        (suspect_with(Deviation.NO_SUB_GAMES), suspect_with(Deviation.SCORES_1)), {}
    )
    too_long = chosen("realistic")[-1]
    assert next_question(evidence, [too_long, WITH_SUB_GAME]) == WITH_SUB_GAME
    assert next_question(evidence, [too_long]) == too_long
    assert next_question(with_answers(evidence, {too_long: (1,)}), [too_long]) is None
