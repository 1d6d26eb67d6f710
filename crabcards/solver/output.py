"""Finds the numbers in what a solver prints, and the same numbers again for another deal."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from crabcards.running.colours import without_colours
from crabcards.running.processes.process import Finished
from crabcards.solver.mistakes import Part

STREAMS = "stderr", "stdout"
#: Without a label, a smaller number is no answer for a deal of 50 cards.
LARGE = 1000

_MARK = "[,._'\u2019\xa0\u202f]"
_START = r"(?<![0-9])(?<![0-9]\.)"
# A fraction is no answer, and neither is a time with its unit.
_END = r"(?:\.0+)?(?!\.?[0-9]| ?(?:[nuµμm]?s|(?:nano|micro|milli)?sec(?:ond)?s?)\b)"
_PLAIN = rf"{_START}((?:(?<!\S)-)?[0-9]{{1,99}}){_END}"
# As in 32,033. Only what could be a score is read so, since "9,306" may also be two numbers.
_GROUPED = rf"{_START}(?<![0-9]{_MARK})([1-9][0-9]?{_MARK}[0-9]{{3}}|[0-9]{{1,3}}){_END}"
_NUMBER = re.compile(rf"(?=[1-4][0-9]{_MARK}[0-9]{{3}}){_GROUPED}|{_PLAIN}")
_FIVE_DIGITS = re.compile(f"[0-9]{{2}}{_MARK}?[0-9]{{3}}")
_THREE_DIGITS = re.compile("[0-9]{3}")

_NOUN = "(?:part|pt|star)"
_LABEL = re.compile(
    rf"(?i)(?<![a-z])(?:(?P<one>{_NOUN}[ _#.-]?(?:0?1|one|a|i)|first {_NOUN})"
    rf"|{_NOUN}[ _#.-]?(?:0?2|two|b|ii)|second {_NOUN})(?![a-z0-9])"
)
# What may stand between a label and its answer, or after a label that heads the next line.
_FILLER = re.compile(r"(?i)(?>[\W_]|answer|solution|result|score|is)*")


@dataclass(frozen=True)
class Number:
    """One number that a run has printed."""

    value: int
    stream: str
    #: Where its digits start, in the stream without its colours.
    offset: int
    #: The part whose label, such as "Part 1", it stands under.
    label: Part | None = None
    #: Whether it is all that the label announces, as in ``Part 1: 0``.
    is_alone: bool = False


@dataclass(frozen=True)
class Locator:
    """Finds one number in an output: the first group of one match of a pattern."""

    stream: str
    pattern: str
    #: Which match counts. A negative index counts from the end.
    index: int

    def match(self, run: Finished) -> re.Match[str] | None:
        """Return that match, if the run has it."""
        matches = _matches(self.pattern, text_of(run, self.stream))
        return matches[self.index] if -len(matches) <= self.index < len(matches) else None

    def read(self, run: Finished) -> int | None:
        """Return the number, if the run has it."""
        found = self.match(run)
        if found is None:
            return None
        digits = re.search(rf"-?[0-9]{{1,99}}(?:{_MARK}[0-9]{{3}})?", found[1] or "")
        return _value_of(digits[0]) if digits else None

    def finds(self, run: Finished, number: Number) -> bool:
        """Tell whether it leads to this very number, and not just to an equal one."""
        found = self.match(run)
        return (
            self.stream == number.stream and found is not None and found.start(1) == number.offset
        )


def text_of(run: Finished, stream: str) -> str:
    """Return what a run printed on one of the ``STREAMS``, without colours."""
    return _without_colours(run.stdout if stream == "stdout" else run.stderr)


_without_colours = lru_cache(maxsize=16)(without_colours)


@lru_cache(maxsize=64)
def _matches(pattern: str, text: str) -> list[re.Match[str]]:
    return list(re.finditer(pattern, text, re.MULTILINE))


def _value_of(digits: str) -> int:
    return int(re.sub(_MARK, "", digits))


def labels_in(run: Finished) -> set[Part]:
    """Return the parts that a run names, as in "Part 1", with or without an answer."""
    found = (label for stream in STREAMS for label in _LABEL.finditer(text_of(run, stream)))
    return set(map(_part_of, found))


def _part_of(label: re.Match[str]) -> Part:
    return Part.ONE if label["one"] else Part.TWO


def numbers_in(run: Finished) -> list[Number]:
    """Return the integers under a label, and any other that is large, those on stderr first."""
    numbers = []
    for stream in STREAMS:
        text = text_of(run, stream)
        for label, start, end in _passages(text):
            # A solver may print millions of cards, and this passes over them quickly.
            if label is None and not _THREE_DIGITS.search(text, start, end):
                continue
            for found in _NUMBER.finditer(text, start, end):
                value = _value_of(found[1] or found[2])
                if label is not None:
                    around = text[start : found.start()] + text[found.end() : end]
                    is_alone = _FILLER.fullmatch(around) is not None
                    numbers.append(Number(value, stream, found.start(), label, is_alone))
                elif abs(value) >= LARGE:
                    numbers.append(Number(value, stream, found.start()))
    return numbers


def _passages(text: str) -> Iterator[tuple[Part | None, int, int]]:
    """Cut a text into lines, and those at their labels. Yield each piece's label, start and end.

    A label holds up to the next one or to the end of its line. If nothing else stands there, it
    holds for the next line, if that is just a number.
    """
    heading = None
    for line in re.finditer(r"\S.*", text):
        labels = list(_LABEL.finditer(text, line.start(), line.end()))
        if labels and _FIVE_DIGITS.search(text, line.start(), labels[0].start()):
            labels = []  # As in "32033 for part 1", they may follow their answers.
        ends = [label.start() for label in labels] + [line.end()]
        is_headed = heading and not labels and _FILLER.fullmatch(_NUMBER.sub("", line[0], count=1))
        yield heading if is_headed else None, line.start(), ends[0]
        for label, end in zip(labels, ends[1:], strict=True):
            yield _part_of(label), label.end(), end
        heading = None
        if labels and _FILLER.fullmatch(text, labels[-1].end(), line.end()):
            heading = _part_of(labels[-1])


def locators_for(run: Finished, number: Number) -> list[Locator]:
    """Return ways to find this number in the output for another deal, the surest first.

    They go by the start of its line, by the word before it, or by its being last on its line.
    """
    text = text_of(run, number.stream)
    before = text[text.rfind("\n", 0, number.offset) + 1 : number.offset]
    digits = _PLAIN if text.startswith(str(number.value), number.offset) else _GROUPED
    patterns = [f"^{_with_any_numbers(before)} *{digits}"]
    for word in re.findall(r"[^\W\d]+", before)[-1:]:
        patterns.append(rf"\b{word}\b[^\w\n]*?{digits}")
    patterns.append(rf"^.*{digits}[^0-9\n]*$")
    locators = []
    for pattern in patterns:
        offsets = [found.start(1) for found in _matches(pattern, text)]
        if number.offset in offsets:
            index = offsets.index(number.offset)
            locators.append(Locator(number.stream, pattern, index - len(offsets)))
            locators.append(Locator(number.stream, pattern, index))
    return locators


def _with_any_numbers(text: str) -> str:
    """Return a pattern that matches the text with any other numbers in place of its own."""
    pattern = ""
    for piece in re.finditer(r"(?P<numbers>[0-9](?:[0-9.]|,? ?[0-9])*)|.", text.rstrip(" ")):
        pattern += r"[0-9](?>[0-9.]|, ?[0-9]| [0-9])*" if piece["numbers"] else re.escape(piece[0])
    return pattern
