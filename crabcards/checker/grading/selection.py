"""Chooses which of a student's files to grade."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from icontract import ensure, invariant, require

from crabcards.contracts import WHEN_BUILT

#: Stands among the names that a file defines if the file is a script that counts suits.
SUIT_COUNT = "the suit count"


@invariant(
    lambda self: all(name.isidentifier() for name in self.defines - {SUIT_COUNT}),
    "Defines names, and perhaps the suit count",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Candidate:
    """A file of valid Python."""

    path: Path
    #: What it has of that which the assignment asks for.
    defines: frozenset[str]


@invariant(
    lambda self: set(self.graded).isdisjoint(self.repeating),
    "No file is both graded and passed over",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Selection:
    """What becomes of the candidates. One that defines nothing may be in neither list."""

    #: The main file comes first.
    graded: list[Candidate]
    #: The files that define only what a graded file defines too.
    repeating: list[Candidate]


@ensure(
    lambda candidates, result: all(
        file in result.graded or file in result.repeating for file in candidates if file.defines
    ),
    "No work is passed over in silence",
)
@ensure(
    lambda result: all(
        file.defines.difference(*(earlier.defines for earlier in result.graded[:index]))
        for index, file in enumerate(result.graded)
        if index > 0
    ),
    "Each file after the first defines something new",
)
@ensure(
    lambda candidates, result: (
        {name for file in result.graded for name in file.defines}
        == {name for file in candidates for name in file.defines}
    ),
    "Whatever the student defines is graded",
)
@ensure(lambda result: len(result.graded) > 0, "A file is graded, even if none defines anything")
@require(
    lambda candidates: len({file.path for file in candidates}) == len(candidates),
    "No file twice",
    enabled=True,
)
@require(lambda candidates: len(candidates) > 0, "A file to choose", enabled=True)
def select_files(candidates: Collection[Candidate]) -> Selection:
    """Choose the main file, and each other file that adds something to it.

    A suit count comes first, then the file that defines the most, then the shorter path.
    """
    main, *others = sorted(
        candidates,
        key=lambda file: (
            SUIT_COUNT not in file.defines,
            -len(file.defines),
            len(str(file.path)),
            file.path,
        ),
    )
    graded = [main]
    repeating = []
    defined = main.defines
    for file in others:
        if file.defines - defined:
            graded.append(file)
            defined |= file.defines
        elif file.defines:
            repeating.append(file)
    return Selection(graded, repeating)
