"""Cases, their running and their shrinking, with no worker."""

import pytest

from crabcards import Stack
from crabcards.exercises.assignments import Assignment
from crabcards.exercises.conformance.cases import source_of
from crabcards.exercises.conformance.counterexamples import NotRefused, wrong_refusal
from crabcards.exercises.conformance.reproduction import program_for
from crabcards.exercises.conformance.shrinking import can_stand_alone
from crabcards.exercises.conformance.writing import case_of
from crabcards.exercises.examples.example import Examples, Move, Scenario
from crabcards.exercises.interface.kinds import TRUTH
from crabcards.exercises.interface.operations import Item, Operation
from crabcards.exercises.messages import Unguarded, outcomes_in
from crabcards.exercises.table import DEFINITIONS, TABLE
from crabcards.reports.outcomes import Failed, Passed, module_missing
from crabcards.running.boundary import Raised
from tests.exercises.in_process import cases_of, examined
from tests.gallery.stacks import STACKS
from tests.gallery.wrong import MISTAKES, PLAIN, changed
from tests.submissions import SUIT_OF, mistake

STACK = DEFINITIONS["Stack"]


def stack_case(starts, *moves):
    return case_of(STACK, STACK.operations[0], Scenario(starts, moves))


def failures(work):
    outcomes = outcomes_in(work).items()
    return {name: outcome for name, outcome in outcomes if isinstance(outcome, Failed)}


def test_a_scenario_becomes_calls_with_variables_and_ends_with_the_queries():
    case = stack_case([["2C"]], Move(Stack.draw, 0, 2), Move(Stack.draw, 0, 1))
    assert source_of(case) == (
        "a = Stack(['2C']); a.draw(2); b = a.draw(1);"
        " len(a); str(a); repr(a); len(b); str(b); repr(b)"
    )
    assert [call.item for call in case[:3]] == ["constructor", "draw_refusal", "draw"]


def test_the_program_for_a_case_runs_past_a_forbidden_call(capsys):
    case = stack_case([["2C"]], Move(Stack.deal, 0), Move(Stack.draw, 0, 1))
    exec(program_for("from crabcards import Stack", case[:4]), {})
    assert capsys.readouterr().out == "0 |  | 2C\n"


def test_a_call_cannot_be_left_out_if_a_later_one_depends_on_it():
    build, draw, forbidden_draw, *_ = stack_case([["2C"]], *[Move(Stack.draw, 0, 1)] * 2)
    assert can_stand_alone((build, draw, forbidden_draw))
    assert not can_stand_alone((build, forbidden_draw))
    assert not can_stand_alone((draw,))


@pytest.mark.parametrize(
    "name",
    [
        "deck sorts its cards",
        "slice is a list",
        "adding grows the left deck",
        "split swaps the decks",
        "lower card wins",
        "winner's card doubled",
        "score counts from the top",
        "parser keeps strings",
        "draw leaves the cards",
        "draw empties before it refuses",
        "both piles are one object",
        "odd stacks are dealt",
    ],
)
def test_a_mistake_breaks_its_clause(name):
    slip = MISTAKES[name]
    assert failures(examined(slip.source(), slip.name))[slip.name].clause == slip.clause


def test_a_missing_guard_fails_only_a_strict_check():
    work = examined(SUIT_OF, "suit_of")
    assert outcomes_in(work) == {"suit_of": Passed(54)}
    assert set(work.messages_of(Unguarded)) == {Unguarded("suit_of", "From 1 to 52")}
    failure = failures(examined(SUIT_OF, "suit_of", strict=True))["suit_of"]
    assert (failure.input, failure.expected) == ("suit_of(0)", "any exception")


@pytest.mark.parametrize(
    ("stated", "raised", "got"),
    [
        (None, KeyError("any"), None),
        (AssertionError("odd"), AssertionError("odd"), None),
        (AssertionError("odd"), AssertionError("Odd"), "raises AssertionError: Odd"),
        (AssertionError("odd"), ValueError("odd"), "raises ValueError: odd"),
        (AssertionError("odd"), None, "no exception"),
    ],
)
def test_a_specified_error_must_have_its_type_and_its_message(stated, raised, got):
    violation = wrong_refusal("Even", stated, raised and Raised(raised))
    assert (violation and violation.got) == got
    assert not isinstance(violation, NotRefused)


def test_refusing_every_call_earns_no_point_for_the_refusal():
    refusing = "def deal(self): raise AssertionError('odd number of cards')\n    def unused("
    work = examined(changed(PLAIN, "def deal(", refusing), "Stack", by_item=True)
    assert failures(work)["deal_refusal"].clause == "Refuses only what is forbidden"


@pytest.mark.parametrize("by_item", [False, True], ids=["check", "grade"])
def test_a_missing_module_excuses_what_it_keeps_from_running(by_item):
    source = "class Stack:\n    def __init__(self, cards): import no_such_library"
    work = examined(source, "Stack", by_item=by_item)
    assert set(outcomes_in(work).values()) == {module_missing("no_such_library")}


def test_an_object_of_theirs_that_raises_inside_our_clause_is_their_fault():
    source = "class Card:\n    __repr__ = None\ndef parse_lines(lines): return [Card()], []"
    assert failures(examined(source, "parse_lines"))["parse_lines"].got.startswith("raises TypeE")


def test_idle_calls_are_left_out_of_the_example():
    case = stack_case([["AS"], ["2D", "3D"]], Move(Stack.draw, 0, 0), Move(Stack.draw, 1, 1))
    work = examined(mistake("length is remembered"), "Stack", [case])
    assert failures(work)["Stack"].input == "b = Stack(['2D', '3D']); d = b.draw(1); len(b)"


def test_a_fault_that_needs_an_earlier_case_is_shown_with_it():
    work = examined(MISTAKES["score remembers earlier decks"].source(), "compute_score")
    example = failures(work)["compute_score"].input
    assert example == "compute_score(Deck([1])); compute_score(Deck([2]))"


@pytest.mark.parametrize("name", ["a stray full stop", "str is stale", "no text, and bottom first"])
def test_a_fault_costs_only_the_items_that_it_touches(name):
    source, lost = STACKS[name]
    work = examined(source, "Stack", cases_of("Stack")[::7], by_item=True)
    assert (list(failures(work)), len(outcomes_in(work))) == (lost.split(), len(STACK.items))


def test_what_killed_an_earlier_worker_is_not_called_again():
    source = changed(PLAIN, "return len(self.pile)", "raise SystemExit")
    case = stack_case([["2D", "3D"]], Move(Stack.deal, 0))
    work = examined(source, "Stack", [case], by_item=True, skipped=frozenset({"len"}))
    assert "len" not in outcomes_in(work) and isinstance(outcomes_in(work)["repr"], Passed)


@pytest.mark.parametrize(("body", "outcome"), [("card in self.pile", Passed), ("True", Failed)])
def test_one_row_and_its_examples_make_a_new_item(body, outcome):
    examples = Examples(lambda: [(Stack(["2C"]), "2C"), (Stack(["2C"]), "3C")])
    row = Operation(Stack.__contains__, "{1} in {0}", TRUTH, Item("membership"), examples)
    assignment = Assignment([*TABLE["stack"], row])
    (definition,) = assignment.definitions
    cases = [case_of(definition, row, example) for example in examples.fixed()]
    method = f"def __contains__(self, card): return {body}\n    def draw("
    with pytest.MonkeyPatch.context() as patch:
        # The journal names an operation by its place in the table.
        patch.setattr("crabcards.exercises.table.OPERATIONS", list(definition.operations))
        work = examined(
            changed(PLAIN, "def draw(", method), "Stack", cases, definition, by_item=True
        )
    assert assignment.item_names[-1] == "membership"
    assert isinstance(outcomes_in(work)["membership"], outcome)
