"""Runs a suit count once for each number that it can draw, and sees which count jumps."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import TypeAlias

from icontract import ensure, invariant, require

from crabcards import Suit
from crabcards.checker.boundary import Raised
from crabcards.checker.interface.suits import SINGULARS
from crabcards.checker.outcomes import NotJudged
from crabcards.checker.scripts.steering import FRACTIONS, Choose, Run
from crabcards.checker.scripts.tallies import Counts, Tallies, read_tallies, tokens
from crabcards.contracts import WHEN_BUILT

#: Runs the script once, on the draws that we choose.
RunScript: TypeAlias = Callable[[Choose], Run]

_USES_CHANCE = re.compile(r"\b(random|secrets|urandom)\b")
# A script that draws from more numbers than this does not draw a card.
_MOST_NUMBERS = 70


@invariant(
    lambda self: self.counted_as.keys() | self.crashes.keys() <= set(self.numbers),
    "It speaks only of numbers that the script can draw",
    check_on=WHEN_BUILT,
)
@invariant(
    lambda self: (self.tallies is None) == (not self.counted_as),
    "Numbers have suits if the counts could be read, and only then",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Experiment:
    """What a script did with the draws that it was given."""

    #: What it draws from, and how often.
    numbers: list[int]
    draws: int
    #: The numbers on which it raises.
    crashes: dict[int, Raised] = field(default_factory=dict)
    #: What it raises even if it draws none of those.
    raised: Raised | None = None
    #: What it printed in the run for each other number, and the counts in that.
    outputs: list[str] = field(default_factory=list)
    tallies: Tallies | None = None
    #: The suits whose counts jump when a number comes over and over, or None if they are unread.
    counted_as: dict[int, list[Suit] | None] = field(default_factory=dict)
    #: The numbers of one run on mixed draws, and the counts that it printed for those.
    mixed_numbers: list[int] = field(default_factory=list)
    mixed_counts: Counts | None = None


@ensure(lambda text, result: not result or "print" in text, "Only if it prints")
def looks_like_script(text: str) -> bool:
    """Tell whether source code is about random cards and their suits."""
    suits_named = [name for name in SINGULARS.values() if name.lower() in text.lower()]
    is_about_suits = len(suits_named) > 1 or re.search(r"\b13\b", text) is not None
    return is_about_suits and _USES_CHANCE.search(text) is not None and "print" in text


@ensure(lambda result: not result.is_our_fault, "It is a limit of the checker, and no fault")
def cannot_steer(cause: str) -> NotJudged:
    """Say why a script is not judged, and what it should use."""
    return NotJudged(
        f"Its draws cannot be steered, so it is not judged: {cause}. Use random.randint(1, 52)."
    )


@ensure(
    lambda result: (
        not isinstance(result, Experiment)
        or len(result.outputs) == len([n for n in result.numbers if n not in result.crashes])
    ),
    "A run for each number on which the script does not crash",
)
def experiment_on(run: RunScript, text: str, seed: int) -> Experiment | NotJudged | Raised | None:
    """Steer a script whose source is ``text``.

    Give what it raises if that comes before any draw, and None if the file is no such script.
    """
    first = run(lambda draw: draw)
    if first.draws == 0:
        return without_draws(first, text)
    numbers = numbers_in(first.domains)
    if numbers is None:
        return cannot_steer("it does not draw one number for each card")

    crashes = {}
    if first.raised:
        for place, number in enumerate(numbers):
            if raised := run(_each_then_always([], place)).raised:
                crashes[number] = raised
    places = [place for place, number in enumerate(numbers) if number not in crashes]
    if not places:
        return Experiment(numbers, first.draws, crashes, first.raised)

    runs = [run(_each_then_always(places, place)) for place in places]
    draws = runs[0].draws
    if any(other.draws != draws for other in runs):
        return cannot_steer("how often it draws depends on what it gets")
    raised = next((other.raised for other in runs if other.raised), None)
    outputs = [other.output for other in runs]
    experiment = Experiment(numbers, draws, crashes, raised, outputs)
    # With fewer draws, no count would stand out.
    if raised or draws < 2 * len(numbers):
        return experiment
    tallies = read_tallies(outputs, draws)
    if tallies is None:
        return experiment

    mixed_places = Random(seed).choices(places, k=draws)
    mixed = run(lambda draw: mixed_places[draw % draws])
    with_mixed = read_tallies([*outputs, mixed.output], draws)
    return replace(
        experiment,
        tallies=tallies,
        counted_as=suits_counted(tallies, [numbers[place] for place in places], draws),
        mixed_numbers=[numbers[place] for place in mixed_places],
        mixed_counts=with_mixed.counts[-1] if with_mixed else None,
    )


@ensure(
    lambda result: not (isinstance(result, Raised) and isinstance(result.error, ImportError)),
    "A library that we lack is not the student's fault",
)
def without_draws(run: Run, text: str) -> NotJudged | Raised | None:
    """Tell what to make of a file that ran without a draw that we could steer."""
    prints_counts = len(tokens(run.output)) >= len(Suit)
    if not _USES_CHANCE.search(text) or not (run.raised or prints_counts):
        return None
    if run.raised is None:
        return cannot_steer("it calls none of randint, randrange, choice, choices and random")
    if isinstance(run.raised.error, ImportError):
        return cannot_steer(f"it {run.raised}")
    return run.raised


@ensure(
    lambda domains, result: result is None or len(result) == len(domains[0]),
    "A number for each value that it can draw",
)
def numbers_in(domains: Sequence[Sequence[object]]) -> list[int] | None:
    """Give the numbers that a script draws from, if it draws one number for each card."""
    if len(domains) != 1:
        return None
    if domains[0] is FRACTIONS:
        return list(range(1, 53))
    values = domains[0][: _MOST_NUMBERS + 1]
    numbers = [value for value in values if type(value) is int]
    return numbers if len(numbers) == len(values) <= _MOST_NUMBERS else None


@ensure(
    lambda places, place, result: (
        list(map(result, range(len(places) + 2))) == [*places, place, place]
    ),
    "One of each, and then the same over and over",
)
def _each_then_always(places: Sequence[int], place: int) -> Choose:
    """Choose each of ``places`` once, so that every suit has a count, and then always ``place``."""
    return lambda draw: places[draw] if draw < len(places) else place


@ensure(
    lambda tallies, numbers, result: (
        [result[number] is None for number in numbers] == [not row for row in tallies.counts]
        or len(set(numbers)) < len(numbers)
    ),
    "Unknown where the counts could not be read, and only there",
)
@require(
    lambda tallies, numbers: len(numbers) == len(tallies.counts), "A run for each", enabled=True
)
def suits_counted(tallies: Tallies, numbers: list[int], draws: int) -> dict[int, list[Suit] | None]:
    """Give for each number the suits whose counts jump when it is drawn over and over."""
    usual = {suit: min(counts[suit] for counts in tallies.counts if counts) for suit in Suit}
    repeats = min(draws, tallies.total) - len(numbers)
    suits: dict[int, list[Suit] | None] = {}
    for number, counts in zip(numbers, tallies.counts, strict=True):
        if counts is None:
            suits[number] = None
        else:
            suits[number] = [suit for suit in Suit if counts[suit] - usual[suit] > repeats / 2]
    return suits
