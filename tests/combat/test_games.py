import inspect
import pickle
import sys
from itertools import islice

import pytest
from hypothesis import given

from crabcards import (
    EndlessGameError,
    RoundLimitError,
    compute_score,
    game_length,
    play,
    play_recursive,
    read_split,
    rounds,
)
from crabcards.combat import steps
from crabcards.combat.meter import watched
from crabcards.combat.reference import Opening, events
from crabcards.combat.words import position
from crabcards.testing import splits
from tests import textbook
from tests.support import corpus, python, seeded_deal, split

EXAMPLE = split([9, 2, 6, 3, 1], [5, 8, 4, 7, 10])


def classic_score(deal):
    final = play(deal)
    return compute_score(final.deck1 + final.deck2)


def test_known_classic_games():
    assert (classic_score(EXAMPLE), len(list(rounds(EXAMPLE)))) == (306, 29)
    assert classic_score(split([0, 2], [1, 3])) == 12
    assert (game_length(EXAMPLE), game_length(EXAMPLE, recursive=True)) == (29, 17)
    assert game_length(split([1, 3, 5], [2, 4]), recursive=True) == 9


@pytest.mark.parametrize(
    ("one", "two", "winner", "score", "by_repetition"),
    [
        ([9, 2, 6, 3, 1], [5, 8, 4, 7, 10], 2, 291, False),
        ([43, 19], [2, 29, 14], 1, 105, True),
        ([1, 3, 5], [2, 4], 1, 12, True),
        ([0, 2], [1, 3], 2, 12, False),
        ([1, 3, 6], [2, 4, 5], 1, 84, False),
        ([2, 4, 9, 1, 5], [3, 10, 8, 6, 7], 2, 314, False),
        ([2, 1, 5, 7], [8, 6, 3, 4], 2, 152, False),
    ],
)
def test_known_recursive_games(one, two, winner, score, by_repetition):
    outcome = play_recursive(split(one, two))
    assert (outcome.winner, outcome.score, outcome.by_repetition) == (winner, score, by_repetition)


@pytest.mark.raising
@pytest.mark.parametrize("game", [play, game_length, lambda deal: list(rounds(deal))])
@pytest.mark.parametrize(
    ("deal", "first", "lead_in"),
    [
        (split([43, 19], [2, 29, 14]), split([43, 19], [2, 29, 14]), 0),
        (split([1, 3, 5], [2, 4]), split([5, 2], [1, 4, 3]), 3),
    ],
)
def test_an_endless_deal_raises_its_cycle(game, deal, first, lead_in):
    with pytest.raises(
        EndlessGameError, match=f"round {lead_in + 1} on.* every 6 rounds"
    ) as caught:
        game(deal)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.start, error.split, error.rounds, error.period) == (deal, first, lead_in, 6)


@pytest.mark.raising
def test_a_cycle_may_start_after_hundreds_of_rounds():
    deal = split([2, 8, 20, 3, 6, 17, 14, 4, 13, 11], [1, 19, 9, 21, 15, 18, 12, 7, 16, 10, 5])
    with pytest.raises(EndlessGameError) as caught:
        play(deal)
    assert (caught.value.rounds, caught.value.period) == (398, 264)


@given(splits(max_size=12, max_card=12))
def test_the_reference_plays_the_textbooks_rounds(deal):
    log = []
    textbook.game(*position(deal), True, log)
    played = rounds(deal, recursive=True)
    assert [(r.game, r.round, position(r.split), r.cards, r.winner) for r in played] == log


def test_rounds_are_lazy():
    assert [each.round for each in islice(rounds(seeded_deal(5000, 1)), 3)] == [1, 2, 3]


def test_rounds_inside_sub_games_are_checked(monkeypatch):
    # Round 1 of game 2 has these cards, and no round of game 1 does.
    build = steps.Deck
    monkeypatch.setattr(
        steps, "Deck", lambda cards: build((1, 7, 9, 10) if cards == (1, 7, 10, 9) else cards)
    )
    played = []
    with pytest.raises(AssertionError, match="The winner's card goes under first") as caught:
        played.extend(rounds(EXAMPLE, recursive=True))
    assert "Split(Deck([9, 8, 5, 2]), Deck([10, 1, 7]))" in str(caught.value)
    assert [(each.game, each.round) for each in played] == [(1, number) for number in range(1, 9)]


@pytest.mark.parametrize("seed", [24, 95, 122])
def test_short_full_size_games_against_the_reference(seed):
    deal = seeded_deal(50, seed)
    assert play_recursive(deal).score == textbook.score(
        next(filter(None, textbook.game(*position(deal), True)))
    )


@pytest.mark.usefixtures("without_replay")
@pytest.mark.slow
@pytest.mark.parametrize(("path", "part1", "part2"), corpus())
def test_real_inputs(path, part1, part2):
    deal = read_split(path)
    assert (classic_score(deal), play_recursive(deal).score) == (part1, part2)


@pytest.mark.usefixtures("without_replay")
def test_seeded_deals():
    for deal in (seeded_deal(30, seed) for seed in range(10)):
        assert position(play_recursive(deal).split) == textbook.game(*position(deal), True)[:2]


@pytest.mark.raising
@pytest.mark.usefixtures("without_replay")
@pytest.mark.parametrize(
    ("game", "deal"),
    [
        (play, EXAMPLE),
        (play, seeded_deal(500, 0)),
        (game_length, EXAMPLE),
        (play_recursive, EXAMPLE),
        (play_recursive, seeded_deal(30, 0)),
        (play_recursive, split([1, 3, 5], [2, 4])),
        (play_recursive, split([43, 19], [2, 29, 14])),
    ],
)
def test_the_limit_is_on_the_rounds_executed(game, deal):
    counts = []
    with watched(counts.append):
        game(deal)
    needed = counts[-1]
    assert game is play_recursive or needed == game_length(deal)
    game(deal, max_rounds=needed)
    with pytest.raises(RoundLimitError, match=f"limit of {needed - 1:,} rounds") as caught:
        game(deal, max_rounds=needed - 1)
    assert pickle.loads(pickle.dumps(caught.value)).max_rounds == needed - 1


@pytest.mark.raising
@pytest.mark.usefixtures("without_replay")
def test_the_shortcuts_save_rounds():
    deal, log = seeded_deal(40, 3), []
    textbook.game(*position(deal), True, log)
    play_recursive(deal, max_rounds=len(log) // 2)


def test_an_opening_names_the_round_that_its_sub_game_decides():
    opened, decided = [], []
    for event in events(EXAMPLE, recursive=True):
        if isinstance(event, Opening) or event.by_sub_game:
            found = opened if isinstance(event, Opening) else decided
            found.append((event.game, event.round, position(event.split)))
    assert sorted(opened) == sorted(decided)
    assert [each[:2] for each in opened] == [(1, 9), (1, 13), (3, 2), (1, 15)]


def nested(depth):
    """Give a deal whose first round starts a sub-game, whose first round starts one, and so on.

    Each top card is the number of cards under it. Player 2 has more, so no two of them clash, and
    the highest card, so no shortcut applies.
    """
    high = 10 * depth
    one = [*range(depth, 0, -1), high]
    two = [*range(2 * depth, depth, -1), *range(high + 1, high + depth + 2)]
    return split(one, two)


@pytest.fixture
def small_call_stack():
    """Lower the limit, since the contracts of a deal a thousand games deep take a minute."""
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(len(inspect.stack()) + 150)
    yield
    sys.setrecursionlimit(usual)


@pytest.mark.slow
@pytest.mark.usefixtures("without_replay", "small_call_stack")
def test_deep_nesting_needs_no_call_stack():
    depth = sys.getrecursionlimit() + 50
    deal = nested(depth)
    assert next(rounds(deal, recursive=True)).depth == depth
    with pytest.raises(RoundLimitError):
        play_recursive(deal, max_rounds=10_000)


_PEAK_MEMORY = """
import tracemalloc
from crabcards import RoundLimitError, {game}
from tests.support import seeded_deal

deal = seeded_deal({size}, 1)
tracemalloc.start()
try:
    {game}(deal, max_rounds={max_rounds})
except RoundLimitError:
    print(tracemalloc.get_traced_memory()[1])
"""


@pytest.mark.slow
@pytest.mark.parametrize(("game", "size"), [("play", 2000), ("play_recursive", 70)])
def test_memory_does_not_grow_with_the_rounds(game, size):
    def peak(max_rounds):
        # In this process, tracemalloc would also count what pytest and its threads allocate.
        code = _PEAK_MEMORY.format(game=game, size=size, max_rounds=max_rounds)
        return int(python("-c", code).stdout)

    # Keeping even one pointer for each round would take 1,600,000 bytes.
    assert peak(200_000) < min(peak(20_000) + 150_000, 500_000)
