"""The variants of the rules, and the deals that solvers get."""

from random import Random

import pytest

from crabcards import game_length, play, play_recursive, rounds
from crabcards.combat.words import sizes
from crabcards.samples.chosen import chosen
from crabcards.solver import deals
from crabcards.solver.deals import Scope, Shape, draw_deals, is_suitable, size_of, smaller_deals
from crabcards.solver.mistakes import CATALOGUE, GIVES_UP, RULES, Deviation, Part
from crabcards.solver.scores import has_sub_game, known_scores, right_score
from crabcards.solver.simulation import play_as
from tests.gallery.wrong import SOLVER_MISTAKES
from tests.solver.runs import ONE, TWO, WITH_SUB_GAME, WITHOUT_SUB_GAME
from tests.support import split

pytestmark = pytest.mark.usefixtures("without_replay")
BOTH = frozenset(Part)
ENDLESS = (43, 19), (2, 29, 14)


@pytest.fixture
def few_deals(monkeypatch):
    monkeypatch.setattr(deals, "SAMPLES", {2: 2, 6: 14, 50: 1})
    monkeypatch.setattr(deals, "_FULL_SAMPLES", {50: 3})


def test_the_gallery_has_each_mistake_of_the_catalogue():
    assert list(SOLVER_MISTAKES) == [mistake.title for mistake in CATALOGUE]


@pytest.mark.parametrize(
    ("deviation", "deal", "right", "wrong"),
    [
        (Deviation.SCORES_1, ((1,), (2,)), 5, 0),
        (Deviation.SCORES_2, ((2,), (1,)), 5, 0),
        (Deviation.SCORES_FROM_TOP, ((1,), (2,)), 5, 4),
        (Deviation.WEIGHTS_FROM_0, ((1,), (2,)), 5, 2),
        (Deviation.LOSER_FIRST, ((2,), (1,)), 5, 4),
        (Deviation.PLAYER_1_FIRST, ((1,), (2,)), 5, 4),
        (Deviation.OUTER_SHORTCUT, ((2,), (1,)), 5, 2),
        (Deviation.NEEDS_MORE, ((1, 3, 5), (4, 6, 2)), 78, 84),
        (Deviation.HIGHER_FIRST, ((1, 3, 5), (4, 6, 2)), 78, 82),
        (Deviation.WHOLE_DECK, WITH_SUB_GAME, 84, 78),
        (Deviation.SHORTCUT_FOR_2, ((2, 1, 5, 7), (8, 6, 3, 4)), 152, 166),
        (Deviation.NO_HISTORY, ((1, 2, 4, 7), (3, 5, 8, 6)), 179, None),
        (Deviation.SHARED_HISTORY, ((5, 2, 1, 6), (7, 4, 3, 8)), 162, 168),
        (Deviation.EITHER_DECK, ((2, 4, 9, 1, 5), (3, 10, 8, 6, 7)), 314, 35),
        (Deviation.UNORDERED, ((7, 4, 1, 9, 6), (10, 3, 2, 8, 5)), 344, 110),
        (Deviation.DECK_1_ONLY, ((2, 7, 9, 1, 6), (3, 5, 8, 10, 4)), 298, 25),
        (Deviation.ROUND_ONLY, ((5, 6, 8, 9, 1), (3, 10, 7, 2, 4)), 368, 375),
    ],
)
def test_a_deviation_gives_its_known_wrong_score(deviation, deal, right, wrong):
    assert play_as(RULES, deal, TWO).score == right
    assert play_as(frozenset({deviation}), deal, TWO).score == wrong
    assert {right, wrong} - {None} <= known_scores(deal, TWO)


def test_one_card_more_is_enough_for_a_solver_that_needs_more():
    assert play_as(frozenset({Deviation.NEEDS_MORE}), ((1, 5, 6), (2, 3, 4, 7)), TWO).depth > 1


@pytest.mark.parametrize("deal", chosen("small")[:6])
def test_the_depth_is_that_of_the_librarys_game(deal):
    depths = [played.depth for played in rounds(split(*deal), recursive=True)]
    assert play_as(RULES, deal, TWO).depth == max(depths) - min(depths) + 1


def test_only_a_sub_game_makes_the_parts_differ():
    assert (has_sub_game(WITH_SUB_GAME), has_sub_game(WITHOUT_SUB_GAME)) == (True, False)


def test_an_endless_deal_is_suitable_only_for_part_2_alone_and_only_on_request():
    assert right_score(ENDLESS, ONE) is None
    assert is_suitable(ENDLESS, Scope(frozenset({TWO}), Shape.ANY))
    assert not is_suitable(ENDLESS, Scope(BOTH, Shape.ANY))
    assert not is_suitable(ENDLESS, Scope(frozenset({TWO}), Shape.REGULAR))


@pytest.mark.slow
def test_every_mistake_shows_on_each_of_20_seeds(few_deals):
    for seed in range(20):
        drawn = draw_deals(Scope(BOTH, Shape.REGULAR), Random(seed))
        # A cap on rounds is for the long deals to show.
        for mistake in set(CATALOGUE) - {GIVES_UP}:
            for part in mistake.parts:
                for variant in mistake.variants(part):
                    assert any(
                        play_as(variant, deal, part).score != play_as(RULES, deal, part).score
                        for deal in drawn
                    )


@pytest.mark.slow
def test_default_deals_look_like_real_ones_and_the_variants_start_from_the_rules():
    drawn = draw_deals(Scope(frozenset({TWO}), Shape.REGULAR), Random(1))
    for deal in [*drawn, *chosen("full")]:
        half, other_half = map(len, deal)
        assert half == other_half and set(deal[0] + deal[1]) == set(range(1, 2 * half + 1))
        assert 0 in sizes(play(split(*deal)))
        assert not play_recursive(split(*deal)).by_repetition
        for part in Part:
            assert play_as(RULES, deal, part).score == right_score(deal, part)
    assert (len(drawn[0][0]), len(drawn[-1][0])) == (1, 25)


def test_any_deals_have_card_0_gaps_and_unequal_decks(few_deals):
    drawn = draw_deals(Scope(frozenset({ONE}), Shape.ANY), Random(0))
    assert any(0 in one + two for one, two in drawn)
    assert any(max(one + two) > len(one + two) for one, two in drawn)
    assert any(len(one) > len(two) + 1 for one, two in drawn)


@pytest.mark.parametrize(
    ("shape", "expected"), [(Shape.REGULAR, {4}), (Shape.ANY, {4, 5}), (Shape.FULL_SIZE, set())]
)
def test_a_deal_shrinks_within_its_shape(shape, expected):
    smaller = list(smaller_deals(WITH_SUB_GAME, Scope(BOTH, shape), Random(0)))
    assert set(map(size_of, smaller)) == expected


def test_a_regular_deal_loses_a_card_of_each_deck_and_is_numbered_anew():
    smaller = smaller_deals(((1, 4), (3, 2)), Scope(BOTH, Shape.REGULAR), Random(0))
    assert sorted(smaller) == [((1,), (2,)), ((1,), (2,)), ((2,), (1,)), ((2,), (1,))]


@pytest.mark.parametrize("shape", [Shape.REGULAR, Shape.FULL_SIZE])
def test_drawn_deals_are_distinct_and_of_their_shape_and_the_smaller_come_first(few_deals, shape):
    drawn = draw_deals(Scope(frozenset({ONE}), shape), Random(0))
    assert drawn == sorted(dict.fromkeys(drawn), key=size_of)
    assert set(chosen("trial")) < set(drawn)
    assert size_of(drawn[0]) == (50 if shape is Shape.FULL_SIZE else 2)
    for one, two in drawn:
        assert sorted(one + two) == list(range(1, 2 * len(one) + 1))


def test_the_longest_game_is_picked_first_and_then_the_deepest():
    candidates = [WITHOUT_SUB_GAME, *chosen("small")]
    games = {deal: play_as(RULES, deal, TWO) for deal in candidates}
    longest, deepest = deals._most_eventful(candidates, 2)
    assert games[longest].step_count == max(game.step_count for game in games.values())
    del games[longest]
    assert games[deepest].depth == max(game.depth for game in games.values())


def test_the_chosen_long_games_are_long():
    lengths = [game_length(split(*deal)) for deal in chosen("long")]
    assert lengths == sorted(lengths) and lengths[0] > 100 and lengths[-1] > 10_000
