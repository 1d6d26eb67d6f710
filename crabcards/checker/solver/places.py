"""Finds where each part's answer stands in a solver's output, among labels, timings and noise."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from icontract import ensure, invariant, require

from crabcards.contracts import WHEN_BUILT

#: What one run printed on stdout and on stderr.
Output = tuple[str, str]

_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_INTEGER = re.compile(r"(?:(?<!\S)-)?[0-9]+")
_GROUPED = re.compile(r"(?<![0-9,])[0-9]{2},[0-9]{3}(?![0-9]|,[0-9])")
_TIMING = re.compile(r"(?i)\s*([nuµμm]?s|(nano|micro|milli)?sec\w*|ticks|rounds|bytes|[km]b)\b")
_PART = (
    r"(?i)(?:part|pt|puzzle|task|star|answer|solution|problem|\bp)\W{{0,3}}_?(?:0?{}|{})(?![a-z0-9])"
    r"|^\W*{}[:.)](?:\s|$)"
)
_LABELS = {
    1: re.compile(_PART.format(1, "one|a|i", 1)),
    2: re.compile(_PART.format(2, "two|b|ii", 2)),
}
# The least and the greatest score of 50 cards, with room for wrong ones.
_SCORES = range(1_000, 100_000)
_MOST_AT_AN_END = 20


@invariant(lambda self: self.stream in (0, 1), "Stdout or stderr", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Address:
    """One way to find a number again in the output for another deal."""

    stream: int
    #: The words before it on its line, or None if only its position counts.
    after: str | None
    #: Which of the lines that fit, and without ``after`` which number in it. -1 is the last.
    line: int
    number: int = 0
    #: Whether a comma inside a number parts its thousands.
    grouped: bool = False

    @ensure(lambda output, result: result is None or any(output), "Only from some output")
    def read(self, output: Output) -> int | None:
        """Give the number at this address, if there is one."""
        lines = _lines(output[self.stream], self.grouped)
        try:
            if self.after is None:
                found = _INTEGER.findall(lines[self.line])[self.number]
            else:
                pattern = _pattern(self.after)
                found = [each[1] for line in lines if (each := pattern.match(line))][self.line]
        except IndexError:
            return None
        return int(found[:200])


#: Where a solver's answer is taken from if nothing better is found.
LAST_INTEGER = Address(0, None, -1, -1)


@invariant(lambda self: len(self.addresses) > 0, "Somewhere to look", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Place:
    """Where one part's answer stands: all the addresses that led to it on the probes."""

    addresses: tuple[Address, ...]

    @ensure(lambda self, result: len(result) <= len(self.addresses), "At most one for each address")
    def read(self, output: Output) -> list[int]:
        """Give the numbers that may be the answer, the likeliest first."""
        found = (address.read(output) for address in self.addresses)
        return list(dict.fromkeys(each for each in found if each is not None))

    @ensure(lambda result: result.endswith(("stdout", "stderr")), "Names the stream")
    def __str__(self) -> str:
        # Words with several numbers in them start with a time, most likely.
        worded = [each for each in self.addresses if re.search(r"[^\W\d]", each.after or "")]
        steady = [each for each in worded if len(re.findall("[0-9]+", each.after or "")) < 2]
        placed = [each for each in self.addresses if each.after is None]
        best = [*steady, *worded, *placed, *self.addresses][0]
        stream = "stderr" if best.stream else "stdout"
        if best.after:
            return f"after {best.after.replace(chr(0), 'N')[-40:]!r} on {stream}"
        line = f"line {-best.line} from the end" if best.line < 0 else f"line {best.line + 1}"
        return f"on {'the last line' if best.line == -1 else line} of {stream}"


@lru_cache(maxsize=256)
@ensure(lambda result: result.groups == 1, "Captures just the number")
def _pattern(after: str) -> re.Pattern[str]:
    """Match a line that starts with these words and a number. A NUL stands for any number."""
    return re.compile("[0-9]++".join(map(re.escape, after.split("\0"))) + r"\s*+(-?[0-9]+)")


@lru_cache(maxsize=32)
@ensure(lambda result: not any("\x1b[0m" in line for line in result[-9:]), "No colours")
def _lines(text: str, grouped: bool) -> list[str]:
    """Give the lines that have a number."""
    text = _COLOUR.sub("", text)
    if grouped:
        text = _GROUPED.sub(lambda found: found[0].replace(",", ""), text)
    return re.findall(r"(?m)^[^\n0-9]*+[0-9].*", text)


@ensure(lambda output, result: all(any(output) for _ in result), "Only from some output")
def numbers_in(output: Output) -> set[int]:
    """Give the numbers that could be the score of a full-size deal."""
    texts = [_COLOUR.sub("", text) for text in output]
    texts += [each.replace(",", "") for text in texts for each in _GROUPED.findall(text)]
    return {
        int(each) for text in texts for each in re.findall(r"(?<![0-9])[0-9]{4,5}(?![0-9])", text)
    }


@invariant(lambda self: self.label in (None, 1, 2), "A part, if any", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class _Sighting:
    """A number in one output that could be an answer."""

    addresses: list[Address]
    label: int | None


@ensure(lambda before, above, result: result is None or before + above, "Only from some words")
def _label(before: str, above: str) -> int | None:
    """Give the part that is named last before a number, on its line or else on the line above."""
    for text in before, above:
        named = [
            (found.start(), part)
            for part, label in _LABELS.items()
            for found in label.finditer(text)
        ]
        if named:
            return max(named)[1]
    return None


@ensure(lambda result: len(result) <= 8 * _MOST_AT_AN_END, "Few enough to try")
def _sightings(output: Output) -> list[_Sighting]:
    found: list[_Sighting] = []
    for stream, grouped in (0, False), (0, True), (1, False), (1, True):
        if grouped and not _GROUPED.search(output[stream]):
            continue
        lines = _lines(output[stream], grouped)
        spots = [
            (row, place, number.start())
            for row, line in enumerate(lines)
            if re.search(r"[0-9]{4}|(?:^|[:=] *)(?:0|-1) *$", line)
            for place, number in enumerate(_INTEGER.finditer(line))
            if (len(number[0]) in (4, 5) or number[0] in ("0", "-1"))
            and not _TIMING.match(line, number.end())
            and not re.fullmatch(r"[0-9]\.", line[max(0, number.start() - 2) : number.start()])
        ]
        # Debug lines may show many scores, and the answers stand at either end of them.
        for row, place, start in dict.fromkeys(spots[:_MOST_AT_AN_END] + spots[-_MOST_AT_AN_END:]):
            before, count = lines[row][:start].rstrip(), len(_INTEGER.findall(lines[row]))
            addresses = []
            for after in dict.fromkeys([before, re.sub("[0-9]+", "\0", before)] if before else []):
                fitting = [each for each, line in enumerate(lines) if _pattern(after).match(line)]
                nths = (
                    [fitting.index(row) - len(fitting), fitting.index(row)]
                    if row in fitting
                    else []
                )
                addresses += [Address(stream, after, nth, 0, grouped) for nth in nths]
            addresses += [
                Address(stream, None, line, each, grouped)
                for line in (row - len(lines), row)
                for each in (place - count, place)
            ]
            above = lines[row - 1] if row and not re.search("[0-9]{4}", lines[row - 1]) else ""
            found.append(_Sighting(addresses, _label(before[-200:], above[-200:])))
    return found


#: For each address, what stands there in the output of each probe.
Columns = dict[Address, tuple[int | None, ...]]


@ensure(lambda columns, result: set(result) <= set(columns), "Some of the addresses")
def _of_right_answers(columns: Columns, right: list[int], other: list[int]) -> list[Address]:
    """Give the addresses that hold a part's right answers, if between them they hold all."""
    # Some solvers print both players' scores, or word the line after the winner.
    fitting = [
        address
        for address, column in columns.items()
        if all(got in (score, 0, None) for got, score in zip(column, right, strict=True))
        and any(
            got == score != theirs for got, score, theirs in zip(column, right, other, strict=True)
        )
    ]
    covered = all(
        score in [columns[a][probe] for a in fitting] for probe, score in enumerate(right)
    )
    return fitting if covered else []


@ensure(lambda result: all(part in (1, 2) for part, _ in result), "For part 1 or part 2")
def _guesses(
    columns: Columns, labels: dict[Address, int | None], known: dict[int, list[frozenset[int]]]
) -> list[tuple[int, list[Address]]]:
    """Give the numbers that look like a part's wrong answer, the surest last."""
    alike: dict[tuple[int | None, ...], list[Address]] = {}
    for address, column in columns.items():
        if (
            all(got in (0, -1) or got in _SCORES for got in column if got is not None)
            and None not in column
        ):
            alike.setdefault(column, []).append(address)
    sure, unexplained = [], []
    for column, addresses in alike.items():
        label = next(filter(None, map(labels.get, addresses)), None)
        fits = {
            p: sum(got in each for got, each in zip(column, known[p], strict=True)) for p in (1, 2)
        }
        varies = len(set(column)) > 1
        if label and (varies or column[0] in (0, -1)):
            sure.append((True, fits[label], label, addresses))
        elif varies and any(got and got in _SCORES for got in column) and max(fits.values()) >= 2:
            sure += [
                (False, fits[p], p, addresses) for p in (1, 2) if fits[p] == max(fits.values())
            ]
        elif varies and all(got and got in _SCORES for got in column):
            unexplained.append(addresses)
    by_order = (
        list(enumerate(unexplained, start=3 - len(unexplained))) if len(unexplained) <= 2 else []
    )
    return by_order + [each[2:] for each in sorted(sure, key=lambda each: each[:2])]


@ensure(lambda result: set(result) <= {1, 2}, "Part 1, part 2, both or neither")
@require(
    lambda outputs, right: len(outputs) == len(right[1]) == len(right[2]),
    "Answers for each output",
    enabled=True,
)
def locate(
    outputs: Sequence[Output],
    again: Output,
    right: dict[int, list[int]],
    known: dict[int, list[frozenset[int]]],
) -> dict[int, Place]:
    """Find the answers in the outputs for some probes. ``again`` is the last probe's, once more.

    A part's place is where its ``right`` answers stand. Failing that it is a wrong answer's: a
    score that changes with the deal, told by its label, by the ``known`` mistakes or by its order.
    """
    labels: dict[Address, int | None] = {}
    for sighting in (each for output in outputs for each in _sightings(output)):
        for address in sighting.addresses:
            labels.setdefault(address, sighting.label)
    columns = {address: tuple(map(address.read, outputs)) for address in labels}
    # A timing is another number each time.
    columns = {a: column for a, column in columns.items() if a.read(again) == column[-1]}
    found = {part: _of_right_answers(columns, right[part], right[3 - part]) for part in (1, 2)}
    rest = {a: column for a, column in columns.items() if a not in found[1] + found[2]}
    for part in 1, 2:
        found[part] = [a for a in found[part] if list(columns[a]) == right[part]] or found[part]
    for part, other in (1, 2), (2, 1):
        # One part's answer may stand under the names of both.
        named = {p: [a for a in found[other] if a.after and labels[a] == p] for p in (1, 2)}
        if (
            not found[part]
            and all(named.values())
            and list(columns[named[part][0]]) == right[other]
        ):
            found = named
    for part, addresses in reversed(_guesses(rest, labels, known)):
        if not found[part] and addresses != found[3 - part]:
            found[part] = addresses
    return {part: Place(tuple(found[part])) for part in (1, 2) if found[part]}
