"""Judges a suit-count script: the range that it draws from, its deals, its suits and its counts."""

import re
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any

from icontract import ensure, require

from crabcards import Suit, suit_of
from crabcards.checker.python.loading import Source
from crabcards.checker.python.steering import FRACTIONS, Run, steered_run
from crabcards.checker.python.tallies import Tallies, read_tallies, tokens
from crabcards.checker.reports import Failure, raised

ITEMS = "range", "deals", "suits", "counts"
DEALS = 1000
_LABELS = {
    "range": "Draws from 1 to 52",
    "deals": "Deals 1,000 cards",
    "suits": "Each number is counted as its suit",
    "counts": "Prints the four counts",
}
_ONE = {suit: f"a {suit.value.lower()[:-1]}" for suit in Suit}
_RANDOM = re.compile(r"\b(random|secrets|urandom)\b")
_NO_STEERING = "Its draws cannot be steered, so it is not judged: {}. Use random.randint(1, 52)."

#: For each item: None if it passes, a failure, or the reason why that cannot be told.
Marks = dict[str, Failure | str | None]


@ensure(
    lambda text, result: not result or "random" in text or "secrets" in text, "Only if it draws"
)
def looks_like_script(text: str) -> bool:
    """Tell whether source code is about random cards and their suits."""
    suits = set(re.findall("club|diamond|heart|spade", text.lower()))
    return bool(
        _RANDOM.search(text) and (len(suits) > 1 or re.search(r"\b13\b", text)) and "print" in text
    )


@require(lambda item: item in ITEMS, "An item of the assignment", enabled=True)
def _fails(item: str, got: str, expected: str = "", given: str = "") -> Failure:
    return Failure(item, _LABELS[item], given, got, expected)


@ensure(lambda result: result is None or tuple(result) == ITEMS, "A mark for each item")
def judge_script(source: Source, seed: int) -> Marks | None:
    """Give the marks, or None if the file does not draw anything."""
    first = steered_run(source, lambda draw: draw)
    text = source.path.read_bytes().decode(errors="replace")
    if not first.draws:
        if not (_RANDOM.search(text) and (first.error or len(tokens(first.output)) >= 4)):
            return None
        if first.error and not isinstance(first.error, ImportError):
            return {item: _fails(item, raised(first.error)) for item in ITEMS}
        how = (
            raised(first.error)
            if first.error
            else "calls none of randint, randrange, choice, choices and random"
        )
        return dict.fromkeys(ITEMS, _NO_STEERING.format(f"it {how}"))
    domain = first.domains[0]
    numbers = list(range(1, 53)) if domain == FRACTIONS else list(domain[:71])
    if (
        len(first.domains) > 1
        or len(numbers) > 70
        or not all(type(each) is int for each in numbers)
    ):
        return dict.fromkeys(
            ITEMS, _NO_STEERING.format("it does not draw one number for each card")
        )
    # Each value once, so that every suit has a count, and then one value for all other draws.
    crashes = _crashes(source, numbers) if first.error else {}
    places = [place for place, number in enumerate(numbers) if number not in crashes]
    runs = [steered_run(source, partial(_then_always, places, place)) for place in places]
    if any(run.draws != runs[0].draws for run in runs):
        return dict.fromkeys(
            ITEMS, _NO_STEERING.format("how often it draws depends on what it gets")
        )
    error = next(filter(None, [run.error for run in runs]), None) if runs else first.error
    draws = runs[0].draws if runs else first.draws
    tallies = (
        None
        if error or draws < 2 * len(numbers)
        else read_tallies([run.output for run in runs], draws)
    )
    counted = _counted_as(tallies, [numbers[place] for place in places], draws) if tallies else {}
    shift = _shift(numbers, counted)
    marks: Marks = dict.fromkeys(ITEMS)
    if sorted(numbers) != list(range(1 - shift, 53 - shift)):
        marks["range"] = _fails(
            "range", f"draws from {min(numbers)} to {max(numbers)}", "draws from 1 to 52"
        )
    if DEALS not in (draws, tallies and tallies.total) and not error:
        marks["deals"] = _fails("deals", f"{draws:,} deals", f"{DEALS:,} deals")
    if error:
        marks |= {item: _fails(item, raised(error)) for item in ("suits", "counts")}
    elif tallies:
        marks["suits"] = (
            _suits_mark(counted, crashes, shift, tallies.labelled)
            if len(numbers) >= 40
            else _NO_STEERING.format("it draws from too few numbers")
        )
        marks["counts"] = _counts_mark(
            source, seed, runs, tallies, {place: counted[numbers[place]] for place in places}
        )
    else:
        marks["suits"] = marks["counts"] = (
            "Its counts could not be read from what it prints, so they are not judged."
        )
        if len(tokens(runs[0].output)) < 4 or len({run.output for run in runs}) == 1:
            marks["counts"] = _fails(
                "counts", f"prints {runs[0].output[-200:]!r}", "a count of each suit"
            )
    return marks


@ensure(lambda places, place, result: result == place or result in places, "One of the places")
def _then_always(places: list[int], place: int, draw: int) -> int:
    return places[draw] if draw < len(places) else place


@ensure(lambda numbers, result: set(result) <= set(numbers), "Some of the numbers")
def _crashes(source: Source, numbers: list[int]) -> dict[int, str]:
    """Give the numbers on which the script raises, and what it raises."""
    runs = {
        number: steered_run(source, partial(_then_always, [], place))
        for place, number in enumerate(numbers)
    }
    return {number: raised(run.error) for number, run in runs.items() if run.error}


@ensure(lambda numbers, result: list(result) == numbers, "For each number")
def _counted_as(tallies: Tallies, numbers: list[int], draws: int) -> dict[int, list[Suit] | None]:
    """Give the suits whose counts jump when a number is drawn over and over."""
    usual = {suit: min(each[suit] for each in tallies.counts if each) for suit in Suit}
    jump = (min(draws, tallies.total) - len(numbers)) / 2
    return {
        number: [suit for suit in Suit if counts[suit] - usual[suit] > jump] if counts else None
        for number, counts in zip(numbers, tallies.counts, strict=True)
    }


@ensure(lambda numbers, result: result == 0 or 0 in numbers, "Only if it can draw 0")
def _shift(numbers: Sequence[int], counted: dict[int, list[Suit] | None]) -> int:
    """Give 1 if the script counts its draws from 0, as in ``randrange(52) + 1``."""
    errors = [
        sum(suits != [suit_of(n + shift)] for n, suits in counted.items() if 1 <= n + shift <= 52)
        for shift in (0, 1)
    ]
    return int(0 in numbers and errors[1] <= errors[0])


@ensure(
    lambda crashes, result: result is not None or not any(1 < n < 52 for n in crashes),
    "A crash is a fault",
)
def _suits_mark(
    counted: dict[int, list[Suit] | None], crashes: dict[int, str], shift: int, labelled: bool
) -> Failure | str | None:
    faults = {}
    for drawn in sorted(each for each in {*counted, *crashes} if 1 <= each + shift <= 52):
        number, suits = drawn + shift, counted.get(drawn)
        if drawn in crashes:
            faults[number] = f"{number} {crashes[drawn]}; it is {_ONE[suit_of(number)]}"
        elif suits is not None and suits != [suit_of(number)]:
            how = (
                f"counted as {' and as '.join(_ONE[each] for each in suits)}"
                if suits
                else "not counted"
            )
            faults[number] = f"{number} is {how}; it is {_ONE[suit_of(number)]}"
    if len(faults) > 12 and not labelled:
        return (
            "It does not name its counts, and their order is unusual, so its suits are not judged."
        )
    if faults:
        first, *more = sorted(faults)
        got = faults[first] + f" (also wrong: {', '.join(map(str, more))})" * bool(more)
        return _fails("suits", got, _ONE[suit_of(first)], f"the draw {first - shift}")
    return (
        "Some of its counts could not be read, so its suits are not judged."
        if None in counted.values()
        else None
    )


@ensure(lambda result: result is None or result.name == "counts", "Of the counts")
def _counts_mark(
    source: Source, seed: int, runs: list[Run], tallies: Tallies, suits_at: dict[int, Any]
) -> Failure | None:
    """Check on mixed draws that it prints as many of each suit as it was given."""
    if tallies.total == DEALS != runs[0].draws or None in suits_at.values():
        return None  # It does not count every draw, and we cannot tell which.
    places = Random(seed).choices(list(suits_at), k=runs[0].draws)
    mixed = steered_run(source, lambda draw: places[draw % len(places)])
    again = read_tallies([*(run.output for run in runs), mixed.output], runs[0].draws)
    got, expected = (
        again and again.counts[-1],
        {suit: sum(suit in suits_at[place] for place in places) for suit in Suit},
    )
    shown = [
        ", ".join(f"{suit.value}: {count}" for suit, count in (each or {}).items())
        for each in (got, expected)
    ]
    return None if not got or got == expected else _fails("counts", *shown)
