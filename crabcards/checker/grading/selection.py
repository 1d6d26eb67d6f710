"""Chooses which of a student's files to grade."""

import ast
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from icontract import ensure, invariant, require

from crabcards.checker.interface.operations import Assignment
from crabcards.checker.scripts.experiment import looks_like_script, uses_chance
from crabcards.checker.worker.statements import CELLS
from crabcards.checker.worker.syntax import defined_names, imported_modules, is_stub
from crabcards.contracts import WHEN_BUILT

_DRAFT = {"backup", "bak", "copy", "draft", "old", "scratch", "starter", "template", "test", "tmp"}
_VERSION = re.compile(r"(?<![a-z])v([0-9]{1,3})")
_FINAL = {"answer", "final", "fixed", "solution"}


@invariant(
    lambda self: self.filled_in == 0 or len(self.defines) > 0,
    "Only what is asked for counts as filled in",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Candidate:
    """A file of valid Python."""

    path: Path
    #: The specified names that it defines.
    defines: frozenset[str]
    #: How many of the specified functions and methods have a real body in it.
    filled_in: int = 0


@invariant(
    lambda self: set(self.graded).isdisjoint(self.repeating),
    "No file is both graded and passed over",
    check_on=WHEN_BUILT,
)
@invariant(
    lambda self: all(
        any(file.defines & other.defines for other in self.graded) for file in self.repeating
    ),
    "What is passed over repeats a graded file",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Selection:
    """What becomes of the candidates. One that defines nothing may be in neither list."""

    #: The main file comes first.
    graded: list[Candidate]
    #: The files that define only what a graded file defines too.
    repeating: list[Candidate]

    @ensure(lambda self, result: len(result) == len(self.repeating), "A note on each")
    def notes(self, top: Path) -> list[str]:
        """Say which files are passed over, and for which. They lie below ``top``."""
        notes = []
        for file in self.repeating:
            taken = next(other for other in self.graded if other.defines & file.defines)
            is_starter = file.filled_in < taken.filled_in and file.defines >= taken.defines
            reason = "is less filled in than" if is_starter else "defines the same names as"
            name, other = (shown(one.path, top) for one in (file, taken))
            notes.append(f"{name} {reason} {other}, and is not graded")
        return notes


@ensure(lambda result: not result.endswith(CELLS), "A notebook has its own name")
def shown(path: Path, top: Path) -> str:
    """Name the copy of a file as the student knows it."""
    return str(path.relative_to(top)).removesuffix(CELLS)


@ensure(
    lambda assignment, result: result.defines <= {one.name for one in assignment.definitions},
    "Helpers of their own do not count",
)
def candidate_for(path: Path, tree: ast.Module, assignment: Assignment) -> Candidate:
    """Tell how much of an assignment a file has."""
    defined = defined_names(tree)
    definitions = [one for one in assignment.definitions if one.name in defined]
    asked_for = {row.function.__name__ for one in definitions for row in one.operations}
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    written = {function.name for function in functions if not is_stub(function)}
    names = frozenset(one.name for one in definitions)
    return Candidate(path, names, len(asked_for & written))


@ensure(lambda path, result: result[-1] == path, "No two files tie")
def _precedence(path: Path) -> tuple[bool, bool, int, int, Path]:
    """Order files that seem equally good: by what their names say, and then the shorter first."""
    words = set(re.findall("[a-z]+", f"{path.parent.name} {path.stem}".lower()))
    version = max(map(int, _VERSION.findall(path.stem.lower())), default=0)
    return not words.isdisjoint(_DRAFT), words.isdisjoint(_FINAL), -version, len(str(path)), path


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
@ensure(
    lambda candidates, result: all(
        file.filled_in <= result.graded[0].filled_in for file in candidates
    ),
    "No file is more filled in than the main one",
)
@require(
    lambda candidates: len({file.path for file in candidates}) == len(candidates),
    "No file twice",
    enabled=True,
)
@require(lambda candidates: len(candidates) > 0, "A file to choose", enabled=True)
def select_files(candidates: Collection[Candidate]) -> Selection:
    """Choose the main file, and each other file that adds something to it.

    The one that is most filled in comes first, then the one that defines the most.
    """
    main, *others = sorted(
        candidates,
        key=lambda file: (-file.filled_in, -len(file.defines), _precedence(file.path)),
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


@ensure(
    lambda trees, result: all(
        path in result for path, tree in trees.items() if uses_chance(ast.dump(tree))
    ),
    "No file that may draw is left out",
)
def scripts_among(trees: Mapping[Path, ast.Module]) -> list[Path]:
    """Give the files that use chance, or import one that does. Those about suits come first."""
    texts = {path: ast.dump(tree) for path, tree in trees.items()}
    drawing = {path.stem for path, text in texts.items() if uses_chance(text)}
    with_helpers = {}
    for path, tree in trees.items():
        imported = imported_modules(tree)
        if path.stem in drawing or imported & drawing:
            helpers = [text for other, text in texts.items() if other.stem in imported]
            with_helpers[path] = " ".join([texts[path], *helpers])
    return sorted(
        with_helpers,
        key=lambda path: (not looks_like_script(with_helpers[path]), _precedence(path)),
    )
