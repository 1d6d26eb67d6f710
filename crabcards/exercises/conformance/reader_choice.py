"""Finds a way to read the cards of their decks and stacks that works.

Otherwise a wrong ``str`` would fail every item whose result is read through it.
"""

from collections.abc import Collection

from crabcards import Stack
from crabcards.exercises.conformance.cases import Call
from crabcards.exercises.conformance.reproduction import CaseReplay
from crabcards.exercises.conformance.runner import CaseRunner
from crabcards.exercises.examples.example import Variable
from crabcards.exercises.interface import readers
from crabcards.exercises.interface.operations import Definition
from crabcards.exercises.interface.readers import Reader
from crabcards.exercises.table import DEFINITIONS
from crabcards.running.boundary import TheirError, result_of
from crabcards.running.workers.journal import Activity

_STACK = DEFINITIONS["Stack"]
_CONSTRUCTOR = _STACK.operation_for(Stack.__init__)
_A = Variable("a")
_STACK_SAMPLE = ["KD", "2C", "AS"]
_DECK_SAMPLE = [1, 2, 0]

# Each way to read a stack, with the call that it rests on, if any.
_STACK_READERS: dict[Reader, Call | None] = {
    readers.by_str: Call(_STACK.operation_for(Stack.__str__), (_A,)),
    readers.by_repr: Call(_STACK.operation_for(Stack.__repr__), (_A,)),
    readers.by_attributes: None,
    readers.by_drawing: Call(_STACK.operation_for(Stack.draw), (_A, 1)),
}


def choose_reader(runner: CaseRunner, definition: Definition, suspect: Collection[str]) -> Reader:
    """Return the reader for the results of a definition.

    :param suspect: the items or names that have failed so far, or that were judged earlier.
    """
    if definition.name == "Stack":
        return readers.by_vote(_stack_readers(runner))
    # If iterating is broken, that is the deck's fault and nobody else's.
    uses_their_deck = "Deck" in definition.needs and "Deck" not in runner.submission.borrowed(
        definition
    )
    if uses_their_deck and "Deck" in suspect:
        subject = "Deck" if runner.settings.by_item else definition.name
        runner.journal.begin_step(Activity.CALL, subject)
        their_deck = runner.submission.names["Deck"]
        try:
            cards = readers.by_its_cards(result_of(lambda: their_deck(list(_DECK_SAMPLE))))
            if result_of(lambda: cards == _DECK_SAMPLE):
                return readers.by_its_cards
        except TheirError:
            pass
    return readers.by_iterating


def _stack_readers(runner: CaseRunner) -> list[Reader]:
    """Return the readers that show a new stack rightly, or else one that shows any cards."""
    right = []
    showing_cards = []
    for reader, call in _STACK_READERS.items():
        if _CONSTRUCTOR.item.name in runner.barred or (call and call.item in runner.barred):
            continue
        _readings(runner, reader, [])  # It must not hang on an empty stack either.
        readings = _readings(runner, reader, _STACK_SAMPLE)
        if readings == [_STACK_SAMPLE, _STACK_SAMPLE]:
            right.append(reader)
        if readings and readings[0]:
            showing_cards.append(reader)
    return right or showing_cards[:1] or [readers.by_str]


def _readings(runner: CaseRunner, reader: Reader, cards: list[str]) -> list[list[str]]:
    """Read a new stack twice, since reading must not change it. Return nothing if that raises."""
    building = Call(_CONSTRUCTOR, (cards,), (_A.name,))
    reading = _STACK_READERS[reader]
    case = (building, reading) if reading else (building,)
    runner.journal.begin_case(CaseReplay(runner.prelude_for(case), case))
    their_stack = runner.submission.names["Stack"]
    try:
        runner.journal.begin_step(Activity.CALL, runner.subject_of(building), 1)
        stack = result_of(lambda: their_stack(list(cards)))
        runner.journal.begin_step(Activity.CALL, runner.subject_of(case[-1]), len(case))
        return [reader(stack), reader(stack)]
    except TheirError:
        return []
