"""Judges each item of a suit-count script, from what the experiment has shown."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

from crabcards import Suit, suit_of
from crabcards.contracts import WHEN_BUILT, ensure, invariant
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
from crabcards.reports.outcomes import CheckOutcome, Failed, NotJudged, Passed, or_not_judged
from crabcards.running.boundary import Raised

_A_SUIT = {suit: f"a {name.lower()}" for suit, name in SINGULARS.items()}
_UNREAD = NotJudged("Its counts could not be read from what it prints, so they are not judged.")
_SOME_UNREAD = NotJudged("Some of its counts could not be read, so they are not judged.")
# With fewer numbers than this, a draw is hardly meant to be a card.
_FEWEST_NUMBERS = 40
# More wrong numbers than this are a whole suit, so unnamed counts may just be in another order.
_MOST_SLIPS = 12


@invariant(lambda self: self.label[:1].isupper(), "A label like a clause's", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class ScriptItem:
    """A row of the table: one thing that a script must do."""

    item: Item
    #: What holds if it passes.
    label: str
    judge: Callable[[ScriptItem, Experiment], CheckOutcome]

    def fails(self, got: str, expected: str = "", given: str = "") -> Failed:
        """Give the outcome of a script that does not do it."""
        return Failed(self.item.name, self.label, given, got, expected)


@ensure(
    lambda result: all(
        outcome.name == name for name, outcome in result.items() if isinstance(outcome, Failed)
    ),
    "Each failure is laid on its own item",
)
@ensure(
    lambda items, result: not result or list(result) == [row.item.name for row in items],
    "An outcome for each item, or for none",
)
def judge_script(
    items: Sequence[ScriptItem], run: RunScript, text: str, seed: int
) -> dict[str, CheckOutcome]:
    """Give the outcome of each item, or nothing if the file is no script that draws."""
    found = or_not_judged(lambda: experiment_on(run, text, seed))
    outcomes: dict[str, CheckOutcome] = {}
    for row in items:
        match found:
            case Experiment():
                outcomes[row.item.name] = or_not_judged(partial(row.judge, row, found))
            case Raised():
                outcomes[row.item.name] = row.fails(str(found))
            case NotJudged():
                outcomes[row.item.name] = found
    return outcomes


@ensure(
    lambda outcomes, result: (
        result
        == ({found.is_our_fault for found in outcomes if isinstance(found, NotJudged)} == {False})
    ),
    "Just if something is not judged, and none of that is our fault",
)
def is_beyond_us(outcomes: Collection[CheckOutcome]) -> bool:
    """Tell whether a script is of a kind that we cannot judge in full."""
    unjudged = [outcome for outcome in outcomes if isinstance(outcome, NotJudged)]
    return bool(unjudged) and not any(outcome.is_our_fault for outcome in unjudged)


@ensure(
    lambda experiment, result: (
        result == 0
        or any(experiment.counted_as.get(number) != [suit_of(number)] for number in (13, 26, 39))
    ),
    "It adds nothing if 13, 26 and 39 each end a suit",
)
@ensure(
    lambda experiment, result: (
        result == 1
        or 0 not in experiment.numbers
        or any(
            experiment.counted_as.get(number) != [suit_of(number + 1)] for number in (13, 26, 39)
        )
    ),
    "It adds 1 if it can draw 0, and 13, 26 and 39 each start a suit",
)
@ensure(lambda result: result in (0, 1), "It adds 1 or nothing")
@ensure(lambda experiment, result: result == 0 or 0 in experiment.numbers, "Only if it can draw 0")
def _offset(experiment: Experiment) -> int:
    """Give 1 if the script adds that to its draws, as in ``randrange(52) + 1``, or else 0."""
    if 0 not in experiment.numbers:
        return 0
    wrong = {0: 0, 1: 0}
    for number, suits in experiment.counted_as.items():
        for offset in wrong:
            if 1 <= number + offset <= 52 and suits != [suit_of(number + offset)]:
                wrong[offset] += 1
    return 1 if wrong[1] <= wrong[0] else 0


@ensure(
    lambda experiment, result: (
        isinstance(result, Passed)
        or not experiment.is_uniform
        or sorted(experiment.numbers) != list(range(1, 53))
    ),
    "1 to 52 with equal chances passes",
)
@ensure(
    lambda experiment, result: (
        isinstance(result, Failed)
        or (
            experiment.is_uniform and set(experiment.numbers) in (set(range(1, 53)), set(range(52)))
        )
    ),
    "It fails unless it draws from 1 to 52 or 0 to 51, with equal chances",
)
def judge_range(item: ScriptItem, experiment: Experiment) -> CheckOutcome:
    """See that it draws from 1 to 52, or from 0 to 51 if it adds 1."""
    if not experiment.is_uniform:
        got = "rounds its fractions so that some numbers are likelier than others"
        return item.fails(got, "each of 1 to 52 is equally likely")
    cards = [number + _offset(experiment) for number in experiment.numbers]
    if sorted(cards) == list(range(1, 53)):
        return Passed(trials=1)
    got = f"draws from {min(experiment.numbers)} to {max(experiment.numbers)}"
    return item.fails(got, "draws from 1 to 52")


@ensure(
    lambda experiment, result: (
        isinstance(result, Passed)
        == (DEALS in (experiment.draws, experiment.tallies and experiment.tallies.total))
    ),
    "It passes just if it draws or counts the right number of cards",
)
@ensure(
    lambda experiment, result: (
        not isinstance(result, NotJudged) or (experiment.raised and experiment.draws < DEALS)
    ),
    "It is not judged only if it crashed with too few draws",
)
def judge_deals(item: ScriptItem, experiment: Experiment) -> CheckOutcome:
    """See that it draws or counts 1,000 cards."""
    counts_enough = experiment.tallies is not None and experiment.tallies.total == DEALS
    if experiment.draws == DEALS or counts_enough:
        return Passed(trials=1)
    if experiment.raised and experiment.draws < DEALS:
        return NotJudged("It crashes before it is done, so its number of deals is not judged.")
    return item.fails(f"{experiment.draws:,} deals", f"{DEALS:,} deals")


@ensure(lambda result: all(1 <= card <= 52 for card in result), "Only cards")
@ensure(
    lambda experiment, result: (
        0 in experiment.numbers
        or all(experiment.counted_as.get(card) != [suit_of(card)] for card in result)
    ),
    "Where nothing is added to a draw, a card that counts as its own suit is no slip",
)
@ensure(
    lambda experiment, result: (
        result or not any(1 <= number <= 51 for number in experiment.crashes)
    ),
    "A crash on a card is a slip",
)
def _slips(experiment: Experiment) -> dict[int, str]:
    """Say for each card from 1 to 52 that goes wrong what the script does with it."""
    offset = _offset(experiment)
    slips = {}
    for number in experiment.numbers:
        card = number + offset
        suits = experiment.counted_as.get(number)
        if not 1 <= card <= 52:
            continue
        if number in experiment.crashes:
            slips[card] = str(experiment.crashes[number])
        elif suits == []:
            slips[card] = "is not counted"
        elif suits is not None and suits != [suit_of(card)]:
            slips[card] = "is counted as " + " and as ".join(_A_SUIT[suit] for suit in suits)
    return slips


@ensure(
    lambda experiment, result: (
        isinstance(result, Passed)
        or experiment.raised
        or experiment.counted_as != {card: [suit_of(card)] for card in range(1, 53)}
    ),
    "It passes if it counts each of 1 to 52 as its own suit",
)
@ensure(
    lambda experiment, result: (
        not isinstance(result, Passed) or experiment.is_by_place or not _slips(experiment)
    ),
    "Numbered cards pass only without a slip",
)
@ensure(
    lambda experiment, result: not experiment.raised or isinstance(result, Failed), "A crash fails"
)
@ensure(
    lambda experiment, result: (
        experiment.raised or experiment.tallies or isinstance(result, NotJudged)
    ),
    "Counts that cannot be read are not judged",
)
@ensure(
    lambda experiment, result: (
        not isinstance(result, Passed)
        or all(
            len(experiment.counted_as.get(number) or []) == 1
            for number in experiment.numbers
            if 1 <= number <= 51
        )
    ),
    "It passes only if each card was seen to count for one suit",
)
def judge_suits(item: ScriptItem, experiment: Experiment) -> CheckOutcome:
    """See that each number is counted as the suit that ``suit_of`` gives it."""
    if experiment.raised:
        return item.fails(str(experiment.raised))
    if experiment.tallies is None:
        return _UNREAD
    if len(experiment.numbers) < _FEWEST_NUMBERS:
        return cannot_steer("it draws from too few numbers")
    slips = _slips(experiment)
    if slips and not experiment.is_uniform:
        return NotJudged(
            "Which number it rounds a fraction to is unclear, so its suits are not judged."
        )
    if experiment.is_by_place and not experiment.crashes:
        return _judge_own_deck(item, experiment)
    if len(slips) > _MOST_SLIPS and not experiment.tallies.is_labelled:
        return NotJudged(
            "It does not name its counts, and their order is unusual, so its suits are not judged."
        )
    if slips:
        card, *others = sorted(slips)
        right = _A_SUIT[suit_of(card)]
        got = f"{card} {slips[card]}; it is {right}"
        if others:
            got += f" (also wrong: {', '.join(map(str, others))})"
        return item.fails(got, right, f"the draw {card - _offset(experiment)}")
    if None in experiment.counted_as.values():
        return _SOME_UNREAD
    return Passed(trials=len(experiment.counted_as))


@ensure(
    lambda experiment, result: (
        len(experiment.counted_as) != 52
        or isinstance(result, Passed)
        == all(list(experiment.counted_as.values()).count([suit]) == 13 for suit in Suit)
    ),
    "A whole deck passes just if 13 cards count for each suit alone",
)
@ensure(
    lambda experiment, result: (
        not isinstance(result, NotJudged) or None in experiment.counted_as.values()
    ),
    "It is not judged only if some count is unread",
)
@ensure(
    lambda experiment, result: not isinstance(result, Passed) or len(experiment.counted_as) == 52,
    "Only a whole deck passes",
)
def _judge_own_deck(item: ScriptItem, experiment: Experiment) -> CheckOutcome:
    """See that a deck in any order has 13 cards of each suit."""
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


@ensure(
    lambda experiment, result: (
        experiment.raised
        or experiment.mixed_counts is None
        or None in experiment.counted_as.values()
        or isinstance(result, Passed)
        == all(
            count
            == sum(suit in experiment.counted_as[number] for number in experiment.mixed_numbers)
            for suit, count in experiment.mixed_counts.items()
        )
    ),
    "Once all is read, it passes just if each count is that of the cards which it got",
)
@ensure(
    lambda experiment, result: not experiment.raised or isinstance(result, Failed), "A crash fails"
)
@ensure(
    lambda experiment, result: not isinstance(result, Passed) or experiment.tallies is not None,
    "It passes only if its counts could be read",
)
def judge_counts(item: ScriptItem, experiment: Experiment) -> CheckOutcome:
    """See that on mixed draws it prints as many of each suit as it was given."""
    if experiment.raised:
        return item.fails(str(experiment.raised))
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


@ensure(
    lambda counts, result: tokens(result) == list(chain(*counts.items())),
    "Reads back as each suit, and then its count",
)
def _shown(counts: Counts) -> str:
    return ", ".join(f"{suit.value}: {count}" for suit, count in counts.items())
