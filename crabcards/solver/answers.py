"""Decides where a solver prints the answer to each part, from its first few runs.

A label such as "Part 1" wins. Without one, a position in the output is taken only if it alone
fits. A part for which neither rule decides is in doubt, and is never judged on a guess.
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

#: Why the answer to a part cannot be read, in words for the report.
Doubt = str
#: What 50 cards can score, in the worst order and in the best.
_SCORES = range(22_100, 42_926)


@dataclass(frozen=True)
class Trial:
    """One of a solver's first runs, which show where it prints its answers.

    The deal has 50 cards and a short game. ``numbers`` are those that a second run printed too.
    """

    deal: Position
    run: Finished
    numbers: list[Number]


@dataclass(frozen=True)
class Location:
    """Where one answer stands: each locator that led to it in all trials, and that in words."""

    locators: tuple[Locator, ...]
    description: str

    def read(self, run: Finished) -> tuple[int, ...]:
        """Return the answer of a run. If the locators disagree there, return all their numbers."""
        numbers = (locator.read(run) for locator in self.locators)
        found = tuple(dict.fromkeys(number for number in numbers if number is not None))
        # Beside another number, 0 is the loser's score.
        return tuple(filter(None, found)) or found


@invariant(
    lambda self: self.locations.keys().isdisjoint(self.doubts),
    "No part has both a location and a doubt",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class AnswerLocations:
    """Where the answers stand. A part with neither a location nor a doubt is not printed."""

    locations: dict[Part, Location] = field(default_factory=dict)
    #: The parts that it may print, and that we cannot read.
    doubts: dict[Part, Doubt] = field(default_factory=dict)


def trial_of(deal: Position, run: Finished, again: Finished) -> Trial:
    """Return a trial without the numbers that differ in a second run, such as timings."""
    steady = {number.value for number in numbers_in(again)}
    return Trial(deal, run, [number for number in numbers_in(run) if number.value in steady])


def could_be_a_score(value: int, deal: Position) -> bool:
    """Tell whether 50 cards can score so much, or some known mistake gives that for this deal."""
    is_known = any(value in known_scores(deal, part) for part in Part)
    return value in _SCORES or (is_known and value != 0)


def _changing_numbers(trials: Sequence[Trial]) -> list[list[Number]]:
    """Return each trial's numbers, without those that are printed whatever the deal."""
    ended_well = [trial for trial in trials if trial.run.early_end is None]
    printed = [{number.value for number in trial.numbers} for trial in ended_well]
    constants = set.intersection(*printed) if len(printed) > 1 else set()
    return [
        [number for number in trial.numbers if number.value not in constants] for trial in trials
    ]


def find_answers(trials: Sequence[Trial], asked: Part | None) -> AnswerLocations:
    """Return where the answer to the ``asked`` part stands, or else where both do."""
    changing = _changing_numbers(trials)
    scores = [
        [number for number in numbers if could_be_a_score(number.value, trial.deal)]
        for trial, numbers in zip(trials, changing, strict=True)
    ]
    positions = _with_players_joined(_positions(trials, changing), trials)
    labelled = {
        part: _under_its_label(part, trials, scores, positions)
        for part in Part
        if any(number.label is part for trial in trials for number in trial.numbers)
    }
    by_position = _by_position(trials, positions, [part for part in Part if part not in labelled])
    found = labelled | by_position
    unexplained = _unexplained(trials, changing, found)
    # If the output goes on to another number, the one that fits may be only a debug line.
    if any(numbers[-1] in unexplained for numbers in changing if numbers):
        doubt = f"it ends with {unexplained[0].value}, which may be meant"
        found |= dict.fromkeys(by_position, doubt)
    named = {part for trial in trials for part in labels_in(trial.run)}
    for part in [part for part in Part if part not in found]:
        if part is asked and len(positions) == 1 and not named - {part}:
            found[part] = positions[0]  # It prints one score, and the user says whose.
        elif unexplained:
            found[part] = f"it prints {unexplained[0].value}, which may be a wrong answer to it"
        elif part in named or part is asked:
            found[part] = "no answer to it was found"
    return _split(found, asked)


def _split(found: dict[Part, Location | Doubt], asked: Part | None) -> AnswerLocations:
    """Separate the locations from the doubts, and leave out a part that is not asked for."""
    locations = {}
    doubts = {}
    for part, answer in sorted(found.items()):
        if asked not in (None, part):
            continue
        if isinstance(answer, Location):
            locations[part] = answer
        else:
            doubts[part] = answer
    return AnswerLocations(locations, doubts)


def _under_its_label(
    part: Part, trials: Sequence[Trial], scores: list[list[Number]], positions: list[Location]
) -> Location | Doubt:
    """Return the location of the one score under a part's label, or else the cause for doubt."""
    answers = [[number for number in numbers if number.label is part] for numbers in scores]
    if not any(answers):  # It may be far off, as in "Part 2: 0".
        answers = [
            [number for number in trial.numbers if number.label is part and number.is_alone]
            for trial in trials
        ]
    if any(len({number.value for number in numbers}) > 1 for numbers in answers):
        return "several numbers stand under its label"
    seen = [
        (trial.run, numbers[-1]) for trial, numbers in zip(trials, answers, strict=True) if numbers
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
    location = Location(tuple(locators), f"under its label on {locators[0].stream}")
    # As in "Part 1: starting from 30000", the other words may say that it is no answer.
    may_be_a_remark = not all(number.is_alone for _, number in seen)
    is_right_elsewhere = any(_is_right(part, position, trials) for position in positions)
    if may_be_a_remark and is_right_elsewhere and not _is_right(part, location, trials):
        return "the number under its label may be a remark, since the right one stands elsewhere"
    return location


def _positions(trials: Sequence[Trial], changing: list[list[Number]]) -> list[Location]:
    """Return the locations without a label that hold 0 or a large number in each trial."""
    ended_well = [trial for trial in trials if trial.run.early_end is None] or trials
    candidates: list[Locator] = []
    for trial, numbers in zip(trials, changing, strict=True):
        for number in numbers:
            if number.label is None:
                candidates += locators_for(trial.run, number)
    # Locators that lead to the same numbers in all trials make one location.
    groups: dict[tuple[str, tuple[int, ...]], list[Locator]] = {}
    for locator in dict.fromkeys(candidates):
        matches = [locator.match(trial.run) for trial in ended_well]
        offsets = tuple(found.start(1) for found in matches if found)
        values = [locator.read(trial.run) for trial in ended_well]
        if all(value is not None and (value == 0 or abs(value) >= LARGE) for value in values):
            groups.setdefault((locator.stream, offsets), []).append(locator)
    return [
        Location(tuple(groups[key]), _in_words(groups[key][0], ended_well[0].run))
        for key in sorted(groups)
    ]


def _with_players_joined(positions: list[Location], trials: Sequence[Trial]) -> list[Location]:
    """Join two neighbours of which just one is 0 each time: they are both players' scores."""
    runs = [trial.run for trial in trials if trial.run.early_end is None]
    locations: list[Location] = []
    for location in positions:
        if (
            locations
            and runs
            and all(any(locations[-1].read(run)) != any(location.read(run)) for run in runs)
        ):
            locators = locations.pop().locators + location.locators
            locations.append(Location(locators, f"beside the loser's 0 on {locators[0].stream}"))
        else:
            locations.append(location)
    return locations


def _in_words(locator: Locator, run: Finished) -> str:
    """Describe a location for the report, such as "on the last line of stdout"."""
    found = locator.match(run)
    assert found is not None
    before = found.string[: found.start(1)].rpartition("\n")[2].strip()
    if re.search(r"[^\W\d]", before):
        return f"after {re.sub('[0-9]+', 'N', before)[-40:]!r} on {locator.stream}"
    lines_below = found.string[found.end(1) :].rstrip().count("\n")
    if lines_below == 0:
        return f"on the last line of {locator.stream}"
    return f"on line {lines_below + 1} from the end of {locator.stream}"


def _numbers_at(location: Location, trials: Sequence[Trial]) -> list[tuple[Position, int]]:
    """Return what stands at a location in each trial, as pairs of the deal and a number."""
    return [(trial.deal, number) for trial in trials for number in location.read(trial.run)]


def _is_right(part: Part, location: Location, trials: Sequence[Trial]) -> bool:
    printed = _numbers_at(location, trials)
    return all(number == right_score(deal, part) for deal, number in printed)


def _is_known_mistake(part: Part, location: Location, trials: Sequence[Trial]) -> bool:
    printed = _numbers_at(location, trials)
    return any(
        all(number == play_as(variant, deal, part).score for deal, number in printed)
        for mistake in CATALOGUE
        for variant in mistake.variants(part)
    )


def _by_position(
    trials: Sequence[Trial], positions: list[Location], parts: list[Part]
) -> dict[Part, Location | Doubt]:
    """Return for each part the position with its right scores, or else with a known mistake's.

    A part with several such positions gets the cause for doubt, and one with none is left out.
    """
    found: dict[Part, Location | Doubt] = {}
    right = {
        part: [location for location in positions if _is_right(part, location, trials)]
        for part in Part
    }
    wrong = [
        location for location in positions if location not in right[Part.ONE] + right[Part.TWO]
    ]
    mistaken = {
        part: [location for location in wrong if _is_known_mistake(part, location, trials)]
        for part in parts
    }
    for part in parts:
        rivals = [other for other in parts if other is not part and not right[other]]
        fitting = right[part] or mistaken[part]
        if right[part] and set(right[Part.ONE]) == set(right[Part.TWO]):
            found[part] = "the deals that it got through do not tell the two parts apart"
        elif right[part]:
            found[part] = fitting[-1]
        elif len({tuple(_numbers_at(location, trials)) for location in fitting}) > 1:
            found[part] = "several of its numbers could be the answer"
        elif any(location in mistaken[rival] for location in fitting for rival in rivals):
            found[part] = "one of its numbers could be the answer to either part"
        elif fitting:
            found[part] = fitting[-1]
    return found


def _unexplained(
    trials: Sequence[Trial], changing: list[list[Number]], found: dict[Part, Location | Doubt]
) -> list[Number]:
    """Return the numbers that may be an answer which we have not located.

    Harmless are all numbers before a labelled answer, and before any other answer those that
    cannot be a score. So is one that repeats an answer, unless part 2 is missing: a solver that
    plays no sub-games would repeat part 1.
    """
    locations = {
        part: location for part, location in found.items() if isinstance(location, Location)
    }
    locators = [locator for location in locations.values() for locator in location.locators]
    unexplained = []
    for trial, numbers in zip(trials, changing, strict=True):
        answers = [answer for location in locations.values() for answer in location.read(trial.run)]
        echoes = answers if Part.TWO in locations else []
        is_before_an_answer = False
        for number in takewhile(lambda number: number.label is None, reversed(numbers)):
            is_harmless = is_before_an_answer and not could_be_a_score(number.value, trial.deal)
            if any(locator.finds(trial.run, number) for locator in locators):
                is_before_an_answer = True
            elif not is_harmless and number.value not in echoes:
                unexplained.append(number)
    return unexplained


def answers_at(
    patterns: Sequence[str], trials: Sequence[Trial], asked: Part | None
) -> AnswerLocations:
    """Return where the patterns of ``--answer`` match: one for each part, or for the ``asked`` one.

    If one pattern comes without a part, it is for the part whose label or scores it matches.
    """
    locations = [_last_match_of(pattern, trials) for pattern in patterns]
    if len(locations) == len(Part):
        found = dict(zip(Part, locations, strict=True))
    elif asked is not None or isinstance(locations[0], Doubt):
        found = dict.fromkeys([asked] if asked else Part, locations[0])
    else:
        found = _for_its_own_part(locations[0], trials)
    return _split(found, asked)


def _last_match_of(pattern: str, trials: Sequence[Trial]) -> Location | Doubt:
    for stream in reversed(STREAMS):
        location = Location((Locator(stream, pattern, -1),), f"where --answer matches on {stream}")
        if _numbers_at(location, trials):
            return location
    return f"--answer {pattern!r} matches no number that it prints"


def _for_its_own_part(location: Location, trials: Sequence[Trial]) -> dict[Part, Location | Doubt]:
    labels = {
        number.label
        for trial in trials
        for number in trial.numbers
        if location.locators[0].finds(trial.run, number)
    }
    for part in Part:
        if labels == {part}:
            return {part: location}
    found = _by_position(trials, [location], list(Part))
    return found or dict.fromkeys(Part, "--answer does not say which part it is for: add --part")
