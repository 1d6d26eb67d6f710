"""Runs a suit count once for each number that it can draw, and sees which count jumps."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import TypeAlias

from crabcards import Suit
from crabcards.contracts import WHEN_BUILT, invariant, require
from crabcards.exercises.interface.suits import SINGULARS
from crabcards.exercises.scripts.steering import (
    ENDS,
    FRACTIONS,
    STARTS,
    Choose,
    Run,
    needs_what_is_missing,
)
from crabcards.exercises.scripts.tallies import Counts, Tallies, has_counts, read_tallies
from crabcards.reports.outcomes import NotJudged
from crabcards.running.boundary import Raised

#: Runs the script once, on the draws that we choose.
RunScript: TypeAlias = Callable[[Choose], Run]

DEALS = 1000
_USES_CHANCE = re.compile(r"\b(random|secrets|urandom)\b")
_WAYS_TO_PRINT = "print", "logging", "stdout"
# A script that draws from more numbers than this does not draw a card.
_MOST_NUMBERS = 70


@invariant(
    lambda self: self.counted_as.keys() | self.crashes.keys() <= set(self.numbers),
    "Only numbers that the script can draw have a suit or a crash",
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
    #: Whether it chooses from a deck of its own, whose cards we have numbered by their places.
    is_by_place: bool = False
    #: False if it rounds fractions so that some numbers are likelier than others.
    is_uniform: bool = True


def uses_chance(text: str) -> bool:
    """Tell whether source code names a source of chance."""
    return _USES_CHANCE.search(text) is not None


def looks_like_script(text: str) -> bool:
    """Tell whether source code is about random cards and their suits."""
    suits_named = [name for name in SINGULARS.values() if name.lower() in text.lower()]
    is_about_suits = len(suits_named) > 1 or re.search(r"\b13\b", text) is not None
    return is_about_suits and uses_chance(text) and any(word in text for word in _WAYS_TO_PRINT)


def cannot_steer(cause: str) -> NotJudged:
    """Say why a script is not judged, and what it should use."""
    return NotJudged(
        f"Its draws cannot be steered, so it is not judged: {cause}."
        " Call random.randint(1, 52) once for each card."
    )


def experiment_on(run: RunScript, text: str, seed: int) -> Experiment | NotJudged | Raised | None:
    """Steer a script whose source is ``text``.

    Return what it raises if that comes before any draw, and None if the file is no such script.
    """
    first = run(lambda draw: draw)
    if first.draws == 0:
        return without_draws(first, text)
    numbers = numbers_in(first.domains)
    if numbers is None:
        return cannot_steer("it does not draw one number for each card")
    experiment = _each_number(run, first, numbers)
    if isinstance(experiment, NotJudged):
        return experiment
    if experiment.tallies is not None:
        return _on_mixed_draws(run, experiment, seed, has_fractions=first.domains[0] is FRACTIONS)
    if lack := _missing_library_in(first):
        return lack
    if first.skipped and not experiment.raised:  # It could not do without that after all.
        return replace(experiment, raised=first.skipped[-1].raised)
    return experiment


def _each_number(run: RunScript, first: Run, numbers: list[int]) -> Experiment | NotJudged:
    """Run a script on each number over and over. ``first`` is a run on all of them in turn."""
    crashes = {}
    if first.raised:
        for place, number in enumerate(numbers):
            if raised := run(_each_then_always([], place)).raised:
                crashes[number] = raised
    is_by_place = first.domains[0] is not FRACTIONS and list(first.domains[0]) != numbers
    experiment = Experiment(numbers, first.draws, crashes, is_by_place=is_by_place)
    places = [place for place, number in enumerate(numbers) if number not in crashes]
    if not places:
        return replace(experiment, raised=first.raised)

    runs = [run(_each_then_always(places, place)) for place in places]
    draws = runs[0].draws
    if any(other.domains != first.domains for other in runs):
        return cannot_steer("what it draws from changes from run to run")
    if any(other.draws != draws for other in runs):
        return cannot_steer("how often it draws depends on what it gets")
    raised = next((other.raised for other in runs if other.raised), None)
    outputs = [other.output for other in runs]
    experiment = replace(experiment, draws=draws, raised=raised, outputs=outputs)
    # With fewer draws, no count would stand out.
    if raised or draws < 2 * len(numbers):
        return experiment
    tallies = read_tallies(outputs, draws)
    if tallies is None:
        return experiment
    counted_as = suits_counted(tallies, [numbers[place] for place in places], draws)
    return replace(experiment, tallies=tallies, counted_as=counted_as)


@require(
    lambda experiment: experiment.tallies is not None,
    "The script's counts could be read",
    enabled=True,
)
def _on_mixed_draws(
    run: RunScript, experiment: Experiment, seed: int, *, has_fractions: bool
) -> Experiment:
    """Add what the script prints for ordinary draws."""
    places = [experiment.numbers.index(number) for number in experiment.counted_as]
    # They repeat, so that it does not matter which 1,000 of more draws a script counts.
    total = experiment.tallies.total if experiment.tallies else experiment.draws
    counted = DEALS if total == DEALS else experiment.draws
    mixed = Random(seed).choices(places, k=counted)

    def counts_with(shift: int) -> Counts | None:
        output = run(lambda draw: mixed[draw % counted] + shift).output
        tallies = read_tallies([*experiment.outputs, output], experiment.draws)
        return tallies.counts[-1] if tallies else None

    counts = counts_with(0)
    # The fractions at both ends of a part must give the same number as that in its middle.
    is_uniform = not has_fractions or counts == counts_with(STARTS) == counts_with(ENDS)
    numbers = [experiment.numbers[place] for place in mixed]
    return replace(experiment, mixed_numbers=numbers, mixed_counts=counts, is_uniform=is_uniform)


def _missing_library_in(run: Run) -> NotJudged | None:
    """Return "not judged" if the run lacked a library or a screen, and otherwise None."""
    for error in run.skipped:
        if needs_what_is_missing(error.raised):
            return NotJudged(f"It cannot run here, so it is not judged: it {error.raised}")
    return None


def without_draws(run: Run, text: str) -> NotJudged | Raised | None:
    """Judge a run in which we saw no draw. The result is as that of ``experiment_on``."""
    if not uses_chance(text):
        return None
    if has_counts(run.output) and not run.has_asked:
        return cannot_steer(
            "it calls none of randint, randrange, choice, choices, random and uniform"
        )
    if lack := _missing_library_in(run):
        return lack
    if run.has_asked:
        return NotJudged(
            "It waits for input, and after our answers it draws nothing that we can steer, so it is"
            " not judged."
        )
    return run.raised or (run.skipped[-1].raised if run.skipped else None)


def numbers_in(domains: Sequence[Sequence[object]]) -> list[int] | None:
    """Return the numbers that a script draws from, if it draws one value for each card."""
    if len(domains) != 1:
        return None
    values = domains[0][: _MOST_NUMBERS + 1]
    numbers = list(dict.fromkeys(value for value in values if type(value) is int))
    if len(numbers) == len(values) <= _MOST_NUMBERS:
        return numbers
    # Fractions, and the cards of any other deck, are numbered by their places.
    return list(range(1, 53)) if domains[0] is FRACTIONS or len(values) == 52 else None


def _each_then_always(places: Sequence[int], place: int) -> Choose:
    """Choose each of ``places`` once, so that every suit has a count, and then always ``place``."""
    return lambda draw: places[draw] if draw < len(places) else place


def suits_counted(tallies: Tallies, numbers: list[int], draws: int) -> dict[int, list[Suit] | None]:
    """Return for each number the suits whose counts jump when it is drawn over and over."""
    usual = {suit: min(counts[suit] for counts in tallies.counts if counts) for suit in Suit}
    repeats = min(draws, tallies.total) - len(numbers)
    suits: dict[int, list[Suit] | None] = {}
    for number, counts in zip(numbers, tallies.counts, strict=True):
        if counts is None:
            suits[number] = None
        else:
            suits[number] = [suit for suit in Suit if counts[suit] - usual[suit] > repeats / 2]
    return suits
