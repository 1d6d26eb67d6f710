"""The table, and the values that pass between their types and ours."""

import pickle
from enum import Enum

import numpy
import pytest

from crabcards import Deck, Split, Stack, Suit, contracts, play
from crabcards.audit.specified.plans import PLANS
from crabcards.cli.arguments import parse_arguments
from crabcards.exercises.interface import kinds, readers
from crabcards.exercises.interface.clauses import (
    Violation,
    cards_in_repr,
    postconditions_for_others,
)
from crabcards.exercises.interface.kinds import Conventions
from crabcards.exercises.interface.submission import Submission
from crabcards.exercises.interface.suits import suit_named
from crabcards.exercises.messages import outcomes_in
from crabcards.exercises.table import ASSIGNMENTS, DEFINITIONS, OPERATIONS
from crabcards.reports.outcomes import Passed
from crabcards.running.boundary import TheirError
from tests.exercises.in_process import cases_of, examined, submission_of
from tests.gallery.wrong import NAMES, PLAIN

THEIRS = submission_of(PLAIN.read_text()).names
DECKS = Conventions(THEIRS)
STACKS = Conventions(THEIRS, readers.by_str)


def test_the_table_gives_what_was_released():
    assert tuple(DEFINITIONS)[: len(NAMES)] == NAMES
    released = {
        "combat": "Deck Split play_a_round play compute_score parse_lines",
        "stack": "constructor constructor_refusals len str repr"
        " draw draw_refusal deal deal_refusal add",
        "suits": "range deals suits counts",
    }
    for assignment, items in released.items():
        assert [
            name for name in ASSIGNMENTS[assignment].item_names if name in items.split()
        ] == items.split()
    assert " ".join(PLANS).startswith("play_a_round compute_score play suit_of Stack.draw")


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_the_command_line_knows_each_assignment(assignment):
    assert parse_arguments(["grade", assignment, "class"]).assignment == assignment


def test_an_operation_is_itself_after_pickling():
    assert pickle.loads(pickle.dumps(OPERATIONS)) == OPERATIONS


def test_only_our_extras_are_left_out_of_the_postconditions():
    def labels(clauses):
        return sorted(clause.label for clause in clauses)

    assert labels(postconditions_for_others(Deck.__eq__)) == ["Equal by cards and order"]
    assert labels(postconditions_for_others(play)) == labels(contracts.postconditions(play))
    for function in {row.function for row in OPERATIONS} - {Deck.__eq__, Stack.__repr__}:
        assert labels(postconditions_for_others(function)) == labels(
            contracts.postconditions(function)
        ), function


def test_each_short_heading_fits_a_narrow_column():
    items = [item for assignment in ASSIGNMENTS.values() for item in assignment.items]
    assert [item.heading for item in items if len(item.heading) > 8] == []


@pytest.mark.parametrize(
    ("kind", "conventions", "data", "ours"),
    [
        (kinds.INTEGER, DECKS, 7, 7),
        (kinds.SUIT, DECKS, Suit.HEARTS, Suit.HEARTS),
        (kinds.DECK, DECKS, (2, 0), Deck([2, 0])),
        (kinds.SPLIT, DECKS, ((2,), (1, 3)), Split(Deck([2]), Deck([1, 3]))),
        (kinds.STACK, STACKS, ("10H", "2C"), Stack(["10H", "2C"])),
        (kinds.TWO_STACKS, STACKS, (("AS",), ()), (Stack(["AS"]), Stack([]))),
    ],
)
def test_what_is_built_reads_back_as_ours(kind, conventions, data, ours):
    assert kind.read(kind.build(data, conventions), conventions) == ours
    assert kind.show(data, conventions) == repr(ours)


@pytest.mark.parametrize(
    ("kind", "value", "ours"),
    [
        (kinds.INTEGER, numpy.int64(7), 7),
        (kinds.TRUTH, numpy.True_, True),
        (kinds.SUIT, "club", Suit.CLUBS),
        (kinds.SUIT, Enum("Mine", "S").S, Suit.SPADES),
    ],
)
def test_other_forms_of_a_value_are_read(kind, value, ours):
    assert kind.read(value, DECKS) == ours


@pytest.mark.parametrize(
    ("kind", "value", "label"),
    [
        (kinds.INTEGER, True, kinds.WRONG_TYPE),
        (kinds.SUIT, "cups", kinds.WRONG_TYPE),
        (kinds.DECK, [1], kinds.WRONG_TYPE),
        (kinds.TWO_LISTS, [[1], [2]], kinds.WRONG_TYPE),
        (kinds.DECK, THEIRS["Deck"]([1, 1]), "Unique cards"),
        (kinds.DECK, THEIRS["Deck"]([[1]]), "Integer cards"),
        (kinds.SPLIT, THEIRS["Split"]([1], [1]), "No overlapping cards"),
    ],
)
def test_a_value_that_we_cannot_hold_breaks_a_clause(kind, value, label):
    with pytest.raises(Violation) as caught:
        kind.read(value, DECKS)
    assert caught.value.label == label


def test_a_suit_is_known_by_its_plural_its_singular_and_its_initial():
    words = "CLUBS", "Diamond", "h", "spade", "sp", "cups", ""
    assert list(map(suit_named, words)) == [*Suit, None, None, None]


def test_what_raises_as_it_is_read_is_theirs():
    with pytest.raises(TheirError):
        kinds.SPLIT.read(type("Split", (), {})(), DECKS)


def test_two_readers_outvote_a_wrong_one_and_a_broken_one():
    stack = THEIRS["Stack"](["10H", "2C"])
    voters = [lambda stack: ["AS"], readers.by_iterating, readers.by_attributes, readers.by_drawing]
    assert readers.by_vote([*voters, lambda stack: []])(stack) == ["10H", "2C"]
    assert len(stack) == 2


@pytest.mark.parametrize(
    ("defined", "name", "borrowed"),
    [
        ([], "play", ["Deck", "Split"]),
        (["Deck"], "play", ["Deck", "Split"]),
        (["Split"], "play", ["Deck"]),
        (["Deck"], "compute_score", []),
        ([], "Split", ["Deck"]),
        ([], "Deck", []),
    ],
)
def test_we_lend_the_classes_that_a_file_lacks(defined, name, borrowed):
    submission = Submission([{key: THEIRS[key] for key in defined}])
    assert submission.borrowed(DEFINITIONS[name]) == borrowed


def test_their_definition_wins_over_an_import_of_ours():
    submission = Submission([{"play": play, "Deck": Deck}, {"play": THEIRS["play"]}])
    assert (submission.defines("play"), submission.defines("Deck")) == (True, False)


def first_cases_of(name):
    """Give some cases for each row of one function or class."""
    found = []
    for row in DEFINITIONS[name].operations:
        cases = [case for case in cases_of(name) if any(call.operation is row for call in case)]
        assert cases, row.source
        found += cases[: 8 if row.time_factor == 1 else 1]
    return found


@pytest.mark.parametrize("name", DEFINITIONS)
def test_the_library_itself_passes_each_row(name):
    work = examined("from crabcards import *", name, first_cases_of(name), strict=True)
    assert isinstance(outcomes_in(work)[name], Passed), outcomes_in(work)


@pytest.mark.parametrize("name", DEFINITIONS)
def test_a_solution_without_our_types_passes_each_row(name):
    """A postcondition that demands a type of ours, such as ``Card``, would fail every student."""
    outcome = outcomes_in(examined(PLAIN.read_text(), name, first_cases_of(name)))[name]
    assert isinstance(outcome, Passed), f"{PLAIN} must pass: {outcome}"


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ('Stack(["2C","AS"])', ["2C", "AS"]),
        ("Stack(cards=[])", []),
        ("Stack(('2C',))", None),
        ("Stack([2C])", None),
        ("Pile([])", None),
        ("Stack([], [])", None),
    ],
)
def test_a_repr_may_be_any_expression_that_builds_the_stack_from_a_list(text, cards):
    assert cards_in_repr(text) == cards
