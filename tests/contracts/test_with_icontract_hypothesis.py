"""icontract-hypothesis tests the public API, with no help from our own generator.

It infers a function's arguments from the annotations and the preconditions, and the postconditions
and invariants judge each call. A ``Card``, ``Deck``, ``Split`` or ``Stack`` comes from the strategy
that crabcards registers with Hypothesis.
"""

import inspect
from contextlib import suppress
from operator import attrgetter

import icontract_hypothesis
import pytest
from hypothesis import given, settings

import crabcards
from crabcards import (
    Card,
    Deck,
    EndlessGameError,
    InputError,
    Round,
    RoundLimitError,
    Split,
    Stack,
)

# This import also registers strategies for Round, Random and the errors of a game.
from tests.contracts.generation import same_examples

name_of = attrgetter("__qualname__")

MAIN = [crabcards.play_a_round, crabcards.compute_score, crabcards.suit_of, Stack.draw, Stack.deal]


@pytest.mark.parametrize("function", MAIN, ids=name_of)
def test_main_function(function):
    icontract_hypothesis.test_with_inferred_strategy(function)


SIMPLE = [
    crabcards.format_split,
    Card.rank.fget,
    Card.suit.fget,
    Card.is_red.fget,
    Deck.__add__,
    Deck.__hash__,
    Deck.__iter__,
    Deck.__len__,
    Deck.__repr__,
    Split.__repr__,
    Round.cards.fget,
    Stack.full,
    Stack.shuffled,
    Stack.__add__,
    Stack.__iter__,
    Stack.__len__,
    Stack.__repr__,
    Stack.__reversed__,
    Stack.__str__,
    EndlessGameError.__str__,
    RoundLimitError.__str__,
]


@pytest.mark.parametrize("function", SIMPLE, ids=name_of)
@pytest.mark.usefixtures("few_examples")
def test_simple_function(function):
    icontract_hypothesis.test_with_inferred_strategy(function)


# These take any object, which would hardly ever be of the type that matters.
NARROWED = {Deck.__eq__: Deck, Stack.__eq__: Stack, Stack.__contains__: Card}


@pytest.mark.parametrize("method", NARROWED, ids=name_of)
@pytest.mark.usefixtures("few_examples")
def test_with_a_narrower_type(method):
    icontract_hypothesis.test_with_inferred_strategy(method, localns={"object": NARROWED[method]})


def check_calls(function, strategy, may_raise=()):
    """Call a function on a strategy's arguments, and fail if too few calls return."""
    results = []

    @settings(max_examples=50)
    @given(strategy)
    def call(arguments):
        with suppress(may_raise):
            results.append(function(**arguments))

    call()
    assert len(results) >= 10, "The postconditions were hardly checked"


# test_with_inferred_strategy would call these without `self` or `cls`.
CONSTRUCTORS = {
    Card.__new__: Card,
    Stack.__init__: Stack,
    InputError.__init__: InputError,
    RoundLimitError.__init__: RoundLimitError,
}


@pytest.mark.parametrize("method", CONSTRUCTORS, ids=name_of)
def test_constructor(method):
    # Hardly any string is the name of a card.
    strategy = icontract_hypothesis.infer_strategy(method, localns={"str": Card})
    check_calls(CONSTRUCTORS[method], strategy)


def with_a_small_index(arguments):
    """Nearly all random integers are out of range, so bring them between -size and size."""
    index, size = arguments["index"], len(arguments["self"])
    if isinstance(index, slice):
        return arguments
    return arguments | {"index": index % (2 * size + 1) - size}


INDEXING = [Deck.__getitem__, Stack.__getitem__]


@pytest.mark.parametrize("method", INDEXING, ids=name_of)
def test_indexing(method):
    strategy = icontract_hypothesis.infer_strategy(method)
    strategy = strategy.filter(lambda arguments: len(arguments["self"]) > 1).map(with_a_small_index)
    # As in a list, a slice with a step of zero raises ValueError.
    check_calls(method, strategy, may_raise=(IndexError, ValueError))


def low_cards(deck):
    """Keep the six lowest cards in their order, since only low cards start sub-games."""
    lowest = sorted(deck)[:6]
    return Deck([card for card in deck if card in lowest])


def with_a_short_game(arguments):
    """A postcondition replays the game, and a recursive one grows exponentially."""
    split = arguments["split"]
    return arguments | {"split": Split(low_cards(split.deck1), low_cards(split.deck2))}


GAMES = [crabcards.play, crabcards.play_recursive, crabcards.game_length]


@pytest.mark.parametrize("game", GAMES)
def test_game(game):
    strategy = icontract_hypothesis.infer_strategy(game).map(with_a_short_game)
    check_calls(game, strategy, may_raise=(EndlessGameError, RoundLimitError))


def test_rounds():
    def all_rounds(split, recursive):
        # A round is played and checked only once it is asked for.
        return list(crabcards.rounds(split, recursive=recursive))

    strategy = icontract_hypothesis.infer_strategy(crabcards.rounds).map(with_a_short_game)
    check_calls(all_rounds, strategy, may_raise=EndlessGameError)


def test_count_suits():
    strategy = icontract_hypothesis.infer_strategy(crabcards.count_suits)
    few_deals = strategy.filter(lambda arguments: arguments["deals"] <= 2000)
    check_calls(crabcards.count_suits, few_deals)


# tests/contracts/ tests these, on strategies that we wrote.
LEFT_OUT = [
    crabcards.parse_lines,  # No random list of strings meets its preconditions.
    crabcards.parse_split,  # No random text is a deal, so no postcondition would be checked.
    Stack.parse,  # Hardly any random text spells a card.
    crabcards.read_split,  # It would open files at random paths.
    crabcards.suit_fairness,  # Too few random mappings have a count for each suit.
    Deck.__init__,  # Its preconditions leave only sequences of a few cards.
    Split.__init__,  # icontract-hypothesis crashes on its preconditions of several arguments.
    EndlessGameError.__init__,  # The same crash, and random arguments are no cycle.
]


def public_functions():
    """Yield each public function, and each method, property and operator in a class's source."""
    for public in (getattr(crabcards, name) for name in crabcards.__all__):
        if not inspect.isclass(public):
            yield public
            continue
        for name in vars(public):
            member = getattr(public, name, None)
            function = getattr(member, "fget", member)
            code = getattr(inspect.unwrap(function), "__code__", None)
            is_written = code is not None and code.co_filename == inspect.getfile(public)
            # From Python 3.14, the compiler adds __annotate_func__.
            is_operator = name.endswith("__") and name != "__annotate_func__"
            if is_written and (is_operator or not name.startswith("_")):
                yield function


def test_each_public_function_is_in_a_group():
    tested = [*MAIN, *SIMPLE, *NARROWED, *CONSTRUCTORS, *INDEXING, *GAMES]
    tested += [crabcards.rounds, crabcards.count_suits]
    assert set(public_functions()) == {*tested, *LEFT_OUT}


@pytest.fixture(autouse=True)
def seeded():
    """conftest.py sets the seed. This keeps the other loaded modules from changing the examples."""
    with same_examples():
        yield


@pytest.fixture
def few_examples():
    """test_with_inferred_strategy takes no settings, so it gets them from a profile."""
    settings.register_profile("few", settings.get_profile("seeded"), max_examples=25)
    settings.load_profile("few")
    yield
    settings.load_profile("seeded")
