"""Judges each item of a suit-count script, from what the experiment has shown."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial

from crabcards import Suit, suit_of
from crabcards.contracts import ensure
from crabcards.exercises.interface.operations import Item
from crabcards.exercises.interface.suits import SINGULARS
from crabcards.exercises.scripts.experiment import (
    DEALS,
    Experiment,
    RunScript,
    cannot_steer,
    experiment_on,
)
from crabcards.exercises.scripts.tallies import Counts, tokens
from crabcards.reports.outcomes import (
    CheckOutcome,
    Failed,
    NotJudged,
    Passed,
    module_missing,
    module_not_found,
    or_not_judged,
)
from crabcards.running.boundary import Raised

_A_SUIT = {suit: f"a {name.lower()}" for suit, name in SINGULARS.items()}
_UNREAD = NotJudged("Its counts could not be read from what it prints, so they are not judged.")
_SOME_UNREAD = NotJudged("Some of its counts could not be read, so they are not judged.")
# With fewer numbers than this, a draw is hardly meant to be a card.
_FEWEST_NUMBERS = 40
# More wrong numbers than this are a whole suit, so unnamed counts may just be in another order.
_MOST_MISCOUNTED = 12


@dataclass(frozen=True)
class ScriptItem:
    """A row of the table: one thing that a script must do."""

    item: Item
    #: What holds if it passes.
    label: str
    judge: Callable[[ScriptItem, Experiment], CheckOutcome]

    def fails(self, got: str, expected: str = "", given: str = "") -> Failed:
        """Return the outcome of a script that does not do it."""
        return Failed(self.item.name, self.label, given, got, expected)

    def crashed(self, raised: Raised) -> Failed | NotJudged:
        """Return the outcome of a script that raises. A library that we lack is not its fault."""
        if module := module_not_found(raised.error):
            return module_missing(module)
        return self.fails(str(raised))


def judge_script(
    items: Sequence[ScriptItem], run: RunScript, text: str, seed: int
) -> dict[str, CheckOutcome]:
    """Return the outcome of each item, or nothing if the file is no script that draws."""
    found = or_not_judged(lambda: experiment_on(run, text, seed))
    outcomes: dict[str, CheckOutcome] = {}
    for row in items:
        match found:
            case Experiment():
                outcomes[row.item.name] = or_not_judged(partial(row.judge, row, found))
            case Raised():
                outcomes[row.item.name] = row.crashed(found)
            case NotJudged():
                outcomes[row.item.name] = found
    return outcomes


def is_out_of_scope(outcomes: Collection[CheckOutcome]) -> bool:
    """Tell whether a script is of a kind that we cannot judge in full."""
    not_judged = [outcome for outcome in outcomes if isinstance(outcome, NotJudged)]
    return bool(not_judged) and not any(outcome.is_our_fault for outcome in not_judged)


@ensure(
    lambda experiment, result: (
        result == 0
        or any(experiment.counted_as.get(number) != [suit_of(number)] for number in (13, 26, 39))
    ),
    "The offset is 0 if the draws 13, 26 and 39 each end a suit",
)
def _offset(experiment: Experiment) -> int:
    """Return 1 if the script adds that to its draws, as in ``randrange(52) + 1``, or else 0."""
    if 0 not in experiment.numbers:
        return 0
    wrong = {0: 0, 1: 0}
    for number, suits in experiment.counted_as.items():
        for offset in wrong:
            if 1 <= number + offset <= 52 and suits != [suit_of(number + offset)]:
                wrong[offset] += 1
    return 1 if wrong[1] <= wrong[0] else 0


def judge_range(item: ScriptItem, experiment: Experiment) -> CheckOutcome:
    """Check that it draws from 1 to 52, or from 0 to 51 if it adds 1."""
    if not experiment.is_uniform:
        got = "rounds its fractions so that some numbers are likelier than others"
        return item.fails(got, "each of 1 to 52 is equally likely")
    cards = [number + _offset(experiment) for number in experiment.numbers]
    if sorted(cards) == list(range(1, 53)):
        return Passed(trials=1)
    got = f"draws from {min(experiment.numbers)} to {max(experiment.numbers)}"
    return item.fails(got, "draws from 1 to 52")


def judge_deals(item: ScriptItem, experiment: Experiment) -> CheckOutcome:
    """Check that it draws or counts 1,000 cards."""
    counts_enough = experiment.tallies is not None and experiment.tallies.total == DEALS
    if experiment.draws == DEALS or counts_enough:
        return Passed(trials=1)
    if experiment.raised and experiment.draws < DEALS:
        return NotJudged("It crashes before it is done, so its number of deals is not judged.")
    return item.fails(f"{experiment.draws:,} deals", f"{DEALS:,} deals")


def _miscounted(experiment: Experiment) -> dict[int, str]:
    """Say for each card from 1 to 52 that goes wrong what the script does with it."""
    offset = _offset(experiment)
    miscounted = {}
    for number in experiment.numbers:
        card = number + offset
        suits = experiment.counted_as.get(number)
        if not 1 <= card <= 52:
            continue
        if number in experiment.crashes:
            miscounted[card] = str(experiment.crashes[number])
        elif suits == []:
            miscounted[card] = "is not counted"
        elif suits is not None and suits != [suit_of(card)]:
            miscounted[card] = "is counted as " + " and as ".join(_A_SUIT[suit] for suit in suits)
    return miscounted


@ensure(
    lambda experiment, result: (
        isinstance(result, Passed)
        or experiment.raised
        or experiment.counted_as != {card: [suit_of(card)] for card in range(1, 53)}
    ),
    "A script passes if it counts each of 1 to 52 as the right suit",
)
@ensure(
    lambda experiment, result: (
        not isinstance(result, Passed)
        or all(
            len(experiment.counted_as.get(number) or []) == 1
            for number in experiment.numbers
            if 1 <= number <= 51  # These are cards whether or not the script adds 1.
        )
    ),
    "A script passes only if each draw from 1 to 51 counts for exactly one suit",
)
def judge_suits(item: ScriptItem, experiment: Experiment) -> CheckOutcome:
    """Check that each number is counted as the suit that ``suit_of`` gives it."""
    if experiment.raised:
        return item.crashed(experiment.raised)
    if experiment.tallies is None:
        return _UNREAD
    if len(experiment.numbers) < _FEWEST_NUMBERS:
        return cannot_steer("it draws from too few numbers")
    miscounted = _miscounted(experiment)
    if miscounted and not experiment.is_uniform:
        return NotJudged(
            "Which number it rounds a fraction to is unclear, so its suits are not judged."
        )
    if experiment.is_by_place and not experiment.crashes:
        return _judge_own_deck(item, experiment)
    if len(miscounted) > _MOST_MISCOUNTED and not experiment.tallies.is_labelled:
        return NotJudged(
            "It does not name its counts, and their order is unusual, so its suits are not judged."
        )
    if miscounted:
        card, *others = sorted(miscounted)
        right = _A_SUIT[suit_of(card)]
        got = f"{card} {miscounted[card]}; it is {right}"
        if others:
            got += f" (also wrong: {', '.join(map(str, others))})"
        return item.fails(got, right, f"the draw {card - _offset(experiment)}")
    if None in experiment.counted_as.values():
        return _SOME_UNREAD
    return Passed(trials=len(experiment.counted_as))


def _judge_own_deck(item: ScriptItem, experiment: Experiment) -> CheckOutcome:
    """Check that a deck in any order has 13 cards of each suit."""
    sizes = dict.fromkeys(Suit, 0)
    for place, suits in experiment.counted_as.items():
        if suits is None:
            return _SOME_UNREAD
        if len(suits) != 1:
            return item.fails(f"card {place} of its deck is counted {len(suits)} times", "once")
        sizes[suits[0]] += 1
    if set(sizes.values()) != {13}:
        return item.fails(f"its deck counts as {_shown(sizes)}", "13 of each suit")
    return Passed(trials=len(experiment.counted_as))


def judge_counts(item: ScriptItem, experiment: Experiment) -> CheckOutcome:
    """Check that on mixed draws it prints as many of each suit as it was given."""
    if experiment.raised:
        return item.crashed(experiment.raised)
    if experiment.tallies is None:
        output = experiment.outputs[0]
        if len(tokens(output)) < len(Suit) or len(set(experiment.outputs)) == 1:
            return item.fails(f"prints {output[-200:]!r}", "a count of each suit")
        return _UNREAD
    if None in experiment.counted_as.values() or experiment.mixed_counts is None:
        return _SOME_UNREAD
    expected = dict.fromkeys(Suit, 0)
    for number in experiment.mixed_numbers:
        for suit in experiment.counted_as[number] or []:
            expected[suit] += 1
    if experiment.mixed_counts != expected:
        return item.fails(_shown(experiment.mixed_counts), _shown(expected))
    return Passed(trials=len(experiment.outputs) + 1)


def _shown(counts: Counts) -> str:
    return ", ".join(f"{suit.value}: {count}" for suit, count in counts.items())
