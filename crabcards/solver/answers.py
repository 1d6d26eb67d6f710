"""Decides where a solver prints the answer to each part, from its runs on the probes.

A label wins. Without one, a position is taken only if it alone fits. A part for which neither rule
decides is in doubt, and is never judged on a guess.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from crabcards.combat.words import Position
from crabcards.contracts import WHEN_BUILT, invariant
from crabcards.running.processes.process import Finished
from crabcards.solver.mistakes import CATALOGUE, Part
from crabcards.solver.output import (
    LARGE,
    STREAMS,
    Locator,
    Number,
    labels_in,
    locators_for,
    numbers_in,
)
from crabcards.solver.scores import known_scores, right_score
from crabcards.solver.simulation import play_as

#: What 50 cards can score, in the worst order and in the best.
_SCORES = range(22_100, 42_926)


@dataclass(frozen=True)
class Probe:
    """A run on a short game of 50 cards, with the numbers that a second run printed too."""

    deal: Position
    run: Finished
    numbers: list[Number]


@dataclass(frozen=True)
class Place:
    """Where one answer stands: each locator that led to it on all probes, and that in words."""

    locators: tuple[Locator, ...]
    description: str

    def read(self, run: Finished) -> tuple[int, ...]:
        """Give the answer of a run. If the locators disagree there, give each of their numbers."""
        numbers = (locator.read(run) for locator in self.locators)
        found = tuple(dict.fromkeys(number for number in numbers if number is not None))
        # Beside another number, 0 is the loser's score.
        return tuple(filter(None, found)) or found


@invariant(
    lambda self: self.places.keys().isdisjoint(self.doubts),
    "No part in doubt is judged",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Findings:
    """Where the answers stand. A part with neither a place nor a doubt is not printed at all."""

    places: dict[Part, Place] = field(default_factory=dict)
    #: For each part that it may print and we cannot read, the cause.
    doubts: dict[Part, str] = field(default_factory=dict)


def probe_of(deal: Position, run: Finished, again: Finished) -> Probe:
    """Leave out the numbers that differ between two runs on one deal, such as timings."""
    steady = {number.value for number in numbers_in(again)}
    return Probe(deal, run, [number for number in numbers_in(run) if number.value in steady])


def could_be_a_score(value: int, deal: Position) -> bool:
    """Tell whether 50 cards can score so much, or some known mistake gives that for this deal."""
    is_known = any(value in known_scores(deal, part) for part in Part)
    return value in _SCORES or (is_known and value != 0)


def _changing_numbers(probes: Sequence[Probe]) -> list[list[Number]]:
    """Give each probe's numbers, but for those that are printed whatever the deal."""
    ended_well = [probe for probe in probes if probe.run.early_end is None]
    printed = [{number.value for number in probe.numbers} for probe in ended_well]
    constants = set.intersection(*printed) if len(printed) > 1 else set()
    return [
        [number for number in probe.numbers if number.value not in constants] for probe in probes
    ]


def find_answers(probes: Sequence[Probe], asked: Part | None) -> Findings:
    """Find the place of the part that the user asks for, or else of both."""
    changing = _changing_numbers(probes)
    scores = [
        [number for number in numbers if could_be_a_score(number.value, probe.deal)]
        for probe, numbers in zip(probes, changing, strict=True)
    ]
    positions = _with_players_joined(_positions(probes, changing), probes)
    labelled = {
        part: _under_its_label(part, probes, scores, positions)
        for part in Part
        if any(number.label is part for probe in probes for number in probe.numbers)
    }
    placed = _by_position(probes, positions, [part for part in Part if part not in labelled])
    found = labelled | placed
    unexplained = _unexplained(probes, changing, found)
    # If the output goes on to another number, the one that fits may be only a debug line.
    if any(numbers[-1] in unexplained for numbers in changing if numbers):
        found |= dict.fromkeys(placed, f"it ends with {unexplained[0].value}, which may be meant")
    named = {part for probe in probes for part in labels_in(probe.run)}
    for part in [part for part in Part if part not in found]:
        if part is asked and len(positions) == 1 and not named - {part}:
            found[part] = positions[0]  # It prints one score, and the user says whose.
        elif unexplained:
            found[part] = f"it prints {unexplained[0].value}, which may be a wrong answer to it"
        elif part in named or part is asked:
            found[part] = "no answer to it was found"
    return _findings_of({part: found[part] for part in sorted(found) if asked in (None, part)})


def _findings_of(found: dict[Part, Place | str]) -> Findings:
    places = {part: place for part, place in found.items() if isinstance(place, Place)}
    doubts = {part: cause for part, cause in found.items() if isinstance(cause, str)}
    return Findings(places, doubts)


def _under_its_label(
    part: Part, probes: Sequence[Probe], scores: list[list[Number]], positions: list[Place]
) -> Place | str:
    """Give the place of the one score under a part's label, or else the cause for doubt."""
    answers = [[number for number in numbers if number.label is part] for numbers in scores]
    if not any(answers):  # It may be far off, as in "Part 2: 0".
        answers = [
            [number for number in probe.numbers if number.label is part and number.is_alone]
            for probe in probes
        ]
    if any(len({number.value for number in numbers}) > 1 for numbers in answers):
        return "several numbers stand under its label"
    seen = [
        (probe.run, numbers[-1]) for probe, numbers in zip(probes, answers, strict=True) if numbers
    ]
    if not seen:
        return "no number under its label looks like a score"
    locators = [
        locator
        for locator in locators_for(*seen[0])
        if all(locator.finds(run, number) for run, number in seen)
    ]
    if not locators:
        return "the score under its label stands in no steady place"
    place = Place(tuple(locators), f"under its label on {locators[0].stream}")
    # As in "Part 1: starting from 30000", the other words may say that it is no answer.
    may_be_a_remark = not all(number.is_alone for _, number in seen)
    is_right_elsewhere = any(_is_right(part, position, probes) for position in positions)
    if may_be_a_remark and is_right_elsewhere and not _is_right(part, place, probes):
        return "the number under its label may be a remark, since the right one stands elsewhere"
    return place


def _positions(probes: Sequence[Probe], changing: list[list[Number]]) -> list[Place]:
    """Give the places without a label that hold 0 or a large number on each probe."""
    ended_well = [probe for probe in probes if probe.run.early_end is None] or probes
    candidates: list[Locator] = []
    for probe, numbers in zip(probes, changing, strict=True):
        for number in numbers:
            if number.label is None:
                candidates += locators_for(probe.run, number)
    # Locators that lead to the same numbers on all probes make one place.
    groups: dict[tuple[str, tuple[int, ...]], list[Locator]] = {}
    for locator in dict.fromkeys(candidates):
        matches = [locator.match(probe.run) for probe in ended_well]
        offsets = tuple(found.start(1) for found in matches if found)
        values = [locator.read(probe.run) for probe in ended_well]
        if all(value is not None and (value == 0 or abs(value) >= LARGE) for value in values):
            groups.setdefault((locator.stream, offsets), []).append(locator)
    return [
        Place(tuple(groups[key]), _in_words(groups[key][0], ended_well[0].run))
        for key in sorted(groups)
    ]


def _with_players_joined(positions: list[Place], probes: Sequence[Probe]) -> list[Place]:
    """Make one place of two neighbours of which just one is 0 each time: both players' scores."""
    runs = [probe.run for probe in probes if probe.run.early_end is None]
    places: list[Place] = []
    for place in positions:
        if (
            places
            and runs
            and all(any(places[-1].read(run)) != any(place.read(run)) for run in runs)
        ):
            locators = places.pop().locators + place.locators
            places.append(Place(locators, f"beside the loser's 0 on {locators[0].stream}"))
        else:
            places.append(place)
    return places


def _in_words(locator: Locator, run: Finished) -> str:
    found = locator.match(run)
    assert found is not None
    before = found.string[: found.start(1)].rpartition("\n")[2].strip()
    if re.search(r"[^\W\d]", before):
        return f"after {re.sub('[0-9]+', 'N', before)[-40:]!r} on {locator.stream}"
    lines_below = found.string[found.end(1) :].rstrip().count("\n")
    if lines_below == 0:
        return f"on the last line of {locator.stream}"
    return f"on line {lines_below + 1} from the end of {locator.stream}"


def _column(place: Place, probes: Sequence[Probe]) -> list[tuple[int, int]]:
    """Give what stands at a place, as pairs of a probe's index and a number."""
    return [
        (index, number) for index, probe in enumerate(probes) for number in place.read(probe.run)
    ]


def _is_right(part: Part, place: Place, probes: Sequence[Probe]) -> bool:
    column = _column(place, probes)
    return all(number == right_score(probes[index].deal, part) for index, number in column)


def _is_known_mistake(part: Part, place: Place, probes: Sequence[Probe]) -> bool:
    column = _column(place, probes)
    return any(
        all(number == play_as(variant, probes[index].deal, part).score for index, number in column)
        for mistake in CATALOGUE
        for variant in mistake.variants(part)
    )


def _by_position(
    probes: Sequence[Probe], positions: list[Place], parts: list[Part]
) -> dict[Part, Place | str]:
    """Give each part the position that has its right scores, or else those of a known mistake."""
    found: dict[Part, Place | str] = {}
    right = {
        part: [place for place in positions if _is_right(part, place, probes)] for part in Part
    }
    wrong = [place for place in positions if place not in right[Part.ONE] + right[Part.TWO]]
    mistaken = {
        part: [place for place in wrong if _is_known_mistake(part, place, probes)] for part in parts
    }
    for part in parts:
        rivals = [other for other in parts if other is not part and not right[other]]
        fitting = right[part] or mistaken[part]
        if right[part] and set(right[Part.ONE]) == set(right[Part.TWO]):
            found[part] = "the deals that it got through do not tell the two parts apart"
        elif right[part]:
            found[part] = fitting[-1]
        elif len({tuple(_column(place, probes)) for place in fitting}) > 1:
            found[part] = "several of its numbers could be the answer"
        elif any(place in mistaken[rival] for place in fitting for rival in rivals):
            found[part] = "one of its numbers could be the answer to either part"
        elif fitting:
            found[part] = fitting[-1]
    return found


def _unexplained(
    probes: Sequence[Probe], changing: list[list[Number]], found: dict[Part, Place | str]
) -> list[Number]:
    """Give the numbers that are no answer, nor the working that leads up to one.

    Before a labelled answer all is working, and before any other all that cannot be a score.
    A number that repeats an answer is harmless, unless part 2 is missing: without sub-games, that
    would repeat part 1.
    """
    places = {part: place for part, place in found.items() if isinstance(place, Place)}
    locators = [locator for place in places.values() for locator in place.locators]
    unexplained = []
    for probe, numbers in zip(probes, changing, strict=True):
        answers = [answer for place in places.values() for answer in place.read(probe.run)]
        echoes = answers if Part.TWO in places else []
        is_before_an_answer = False
        for number in takewhile(lambda number: number.label is None, reversed(numbers)):
            is_working = is_before_an_answer and not could_be_a_score(number.value, probe.deal)
            if any(locator.finds(probe.run, number) for locator in locators):
                is_before_an_answer = True
            elif not is_working and number.value not in echoes:
                unexplained.append(number)
    return unexplained


def answers_at(patterns: Sequence[str], probes: Sequence[Probe], asked: Part | None) -> Findings:
    """Take the user's patterns for the places: one for each part, or one for the ``asked`` part.

    If one pattern comes without a part, it is for the part whose label or scores it matches.
    """
    places = [_last_match_of(pattern, probes) for pattern in patterns]
    if len(places) == len(Part):
        found = dict(zip(Part, places, strict=True))
    elif asked is not None or isinstance(places[0], str):
        found = dict.fromkeys([asked] if asked else Part, places[0])
    else:
        found = _for_its_own_part(places[0], probes)
    return _findings_of({part: found[part] for part in found if asked in (None, part)})


def _last_match_of(pattern: str, probes: Sequence[Probe]) -> Place | str:
    for stream in reversed(STREAMS):
        place = Place((Locator(stream, pattern, -1),), f"where --answer matches on {stream}")
        if _column(place, probes):
            return place
    return f"--answer {pattern!r} matches no number that it prints"


def _for_its_own_part(place: Place, probes: Sequence[Probe]) -> dict[Part, Place | str]:
    labels = {
        number.label
        for probe in probes
        for number in probe.numbers
        if place.locators[0].finds(probe.run, number)
    }
    for part in Part:
        if labels == {part}:
            return {part: place}
    found = _by_position(probes, [place], list(Part))
    return found or dict.fromkeys(Part, "--answer does not say which part it is for: add --part")
