"""Tells which files may be the work, from the names that they define and the chance they use."""

import ast
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from crabcards.contracts import ensure
from crabcards.exercises.assignments import Assignment
from crabcards.exercises.scripts.experiment import uses_chance
from crabcards.running.python.syntax import defined_names, imported_modules, is_stub

_ABOUT_CARDS = re.compile(r"(?i)suit|club|diamond|heart|spade|\b(13|5[123])\b")


@dataclass(frozen=True)
class Candidate:
    """A file of valid Python."""

    path: Path
    #: The specified names that it defines.
    defines: frozenset[str]
    #: The specified functions and methods that have a real body in it, and those that have none.
    written: frozenset[str] = frozenset()
    stubs: frozenset[str] = frozenset()

    def is_starter_of(self, other: "Candidate") -> bool:
        """Tell whether the other file has all that is written here, and fills in a stub."""
        return self.written < other.written and not self.stubs.isdisjoint(other.written)


def candidate_for(path: Path, tree: ast.Module, assignment: Assignment) -> Candidate:
    """Return how much of an assignment a file has."""
    defined = defined_names(tree)
    definitions = [
        definition for definition in assignment.definitions if definition.name in defined
    ]
    asked_for = {
        operation.function.__name__
        for definition in definitions
        for operation in definition.operations
    }
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    present = frozenset(function.name for function in functions) & asked_for
    written = present & {function.name for function in functions if not is_stub(function)}
    names = frozenset(definition.name for definition in definitions)
    return Candidate(path, names, written, present - written)


def sources_of(files: Sequence[Candidate]) -> dict[str, Candidate]:
    """Return the file from which a worker takes each name: the first that defines it."""
    sources: dict[str, Candidate] = {}
    for file in files:
        for name in file.defines:
            sources.setdefault(name, file)
    return sources


@ensure(
    lambda candidates, result: all(
        sources_of(files).keys() == sources_of(list(candidates)).keys() for files in result
    ),
    "Each choice has every name that the student defines",
)
@ensure(
    lambda candidates, result: all(
        any(sources_of(files)[name] == file for files in result)
        for file in candidates
        for name in file.defines
        if not any(map(file.is_starter_of, candidates))
    ),
    "Each definition is graded in some choice, unless it is a starter's",
)
def choices_among(candidates: Collection[Candidate]) -> list[list[Candidate]]:
    """Return the files to load for each choice. There is one, unless two files define one name."""
    fullest_first = sorted(candidates, key=lambda file: (-len(file.written), -len(file.defines)))
    choices: list[list[Candidate]] = []
    for first in fullest_first:
        if any(map(first.is_starter_of, candidates)):
            continue
        sources = sources_of([first, *fullest_first])
        others = [file for file in fullest_first if file != first and file in sources.values()]
        if sources not in map(sources_of, choices):
            choices.append([first, *others])
    return choices


def may_count_suits(text: str) -> bool:
    """Tell whether source code uses chance, and names suits or a number such as 13 or 52."""
    return uses_chance(text) and _ABOUT_CARDS.search(text) is not None


def scripts_among(trees: Mapping[Path, ast.Module]) -> list[list[Path]]:
    """Return each file that may be the suit count, followed by those tied to it by an import.

    Of files that are tied, such as a script, its helper and its tests, a worker judges the first
    that prints the counts.
    """
    texts = {path: ast.dump(tree) for path, tree in trees.items()}
    imports = {path: imported_modules(tree) for path, tree in trees.items()}
    with_helpers = {}
    for path, text in texts.items():
        helpers = [texts[other] for other in texts if other.stem in imports[path]]
        with_helpers[path] = " ".join([text, *helpers])
    drawing = [path for path in trees if uses_chance(with_helpers[path])]
    scripts = [path for path in drawing if may_count_suits(with_helpers[path])] or drawing
    choices = []
    for script in scripts:
        others = [path for path in scripts if path != script]
        tied = [
            path for path in others if path.stem in imports[script] or script.stem in imports[path]
        ]
        choices.append([script, *tied])
    return choices
