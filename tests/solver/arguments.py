"""Strategies for the arguments of the deciding functions, most of them by the parameter's name."""

from random import Random

from hypothesis import strategies as st

from crabcards.samples.chosen import chosen
from crabcards.solver.deals import Scope, Shape, telling_deals
from crabcards.solver.diagnosis import Evidence, no_evidence, with_answers
from crabcards.solver.mistakes import CATALOGUE, RULES, Part, Slip
from crabcards.solver.scores import long_deals
from crabcards.solver.simulation import play_as, steps_of
from tests.solver.runs import (
    PROBES,
    TWO,
    WITH_SUB_GAME,
    WITHOUT_SUB_GAME,
    suspect_with,
)

SUSPECTS = [suspect for part in Part for suspect in no_evidence(part).suspects]
SMALL_DEALS = [((1,), (2,)), WITH_SUB_GAME, WITHOUT_SUB_GAME, *telling_deals(Shape.REGULAR)[5:]]
#: Its classic game never ends.
ENDLESS = (43, 19), (2, 29, 14)
STORED = long_deals("ladder")[0].deal


@st.composite
def _any_deals(draw):
    cards = tuple(draw(st.lists(st.integers(0, 11), min_size=2, max_size=8, unique=True)))
    cut = draw(st.integers(1, len(cards) - 1))
    return cards[:cut], cards[cut:]


parts = st.sampled_from(Part)
deals = st.sampled_from(SMALL_DEALS) | _any_deals()
unusual_deals = st.sampled_from([ENDLESS, PROBES[2], chosen("full")[0]]) | deals
suspects = st.sampled_from(SUSPECTS)
variants = st.sampled_from([RULES, *(suspect.variant for suspect in SUSPECTS)])
scopes = st.builds(Scope, st.frozensets(parts, min_size=1), st.sampled_from(Shape))


@st.composite
def _evidence(draw):
    suspect = draw(suspects)
    evidence = no_evidence(suspect.part)
    for deal in SMALL_DEALS[-draw(st.sampled_from([12, 6, 2, 1])) :]:
        score = play_as(suspect.variant, deal, suspect.part).score
        evidence = with_answers(evidence, {deal: None if score is None else (score,)})
    return evidence


@st.composite
def question_on_a_hang(draw):
    suspect = suspect_with(Slip.NO_HISTORY)
    endless = [deal for deal in SMALL_DEALS if play_as(suspect.variant, deal, TWO).is_endless]
    hung = endless[: draw(st.integers(0, 2))]
    return {"evidence": Evidence((suspect,), dict.fromkeys(hung)), "deal": endless[-1]}


_answers = st.none() | st.lists(st.sampled_from([5, 78, 84]), max_size=2).map(tuple)
_steps = st.builds(steps_of, variants, deals, parts).flatmap(st.sampled_from)

#: The strategy for each parameter of this name. One that is not here is inferred from its type.
BY_NAME = {
    "answers": _answers,
    "deal": deals,
    "deals": st.lists(deals, max_size=6),
    "decks": deals,
    "evidence": _evidence(),
    "rng": st.integers(0, 99).map(Random),
    "scope": scopes,
    "seen": st.dictionaries(deals, _answers, max_size=2),
    "self": st.sampled_from(CATALOGUE),
    "size": st.sampled_from([2, 4, 6]),
    "slips": variants,
    "step": _steps,
    "suspect": suspects,
    "variant": variants,
    "winner": st.sampled_from([1, 2]),
}
