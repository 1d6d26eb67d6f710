"""Lists the ways in which the files of a workspace can be taken for the student's work."""

import ast
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from crabcards import InputError
from crabcards.contracts import ensure
from crabcards.exercises.assignments import Assignment
from crabcards.grading.candidates import candidate_for, choices_among, scripts_among
from crabcards.grading.listing import is_code
from crabcards.grading.parts import outline_of, parts_in
from crabcards.grading.submissions import SubmittedFiles
from crabcards.grading.workspace import Workspace
from crabcards.running.python.statements import CELLS


@dataclass(frozen=True)
class Choice:
    """One way to take a student's files for the work."""

    #: Its script or its files, as the student knows them.
    name: str
    #: The files whose functions and classes are graded.
    files: list[Path]
    #: The files to try as the script of ``suits``. The first that prints its counts is judged.
    scripts: list[Path]
    #: The folder from which the student ran them.
    working_folder: Path
    #: What is left out, and why.
    notes: list[str]


class Choices(NamedTuple):
    """All ways to take a student's files for the work."""

    #: One for each file that may be the script.
    as_scripts: list[Choice]
    #: One for each set of files that define the work. They count only if no file is the script.
    as_definitions: list[Choice]


def choices_in(workspace: Workspace, assignment: Assignment) -> Choices:
    """Return the ways to take the files of a workspace for the work.

    :raises InputError: with the cause, if there is nothing that can be graded.
    """
    candidates = [candidate_for(path, tree, assignment) for path, tree in workspace.trees.items()]
    defining = [candidate.path for candidate in candidates if candidate.defines]
    script_lists = scripts_among(workspace.trees) if assignment.script_items else []
    # If no readable file has anything, the work is in one that cannot be read.
    if workspace.errors and not script_lists and not defining:
        raise InputError("; ".join(workspace.errors))
    if not candidates:
        raise InputError("it has no .py or .ipynb file")

    file_lists = [[file.path for file in files] for files in choices_among(candidates)]
    graded = {path for files in file_lists for path in files}
    starters = [
        f"{workspace.name_of(path)} has stubs that another file fills in, and is not graded"
        for path in defining
        if path not in graded
    ]
    notes = workspace.notes + starters + workspace.errors

    def choice(files: list[Path], scripts: list[Path]) -> Choice:
        main_files = scripts[:1] or files
        name = " with ".join(map(workspace.name_of, main_files))
        return Choice(name, files, scripts, _working_folder(main_files[0], workspace), notes)

    as_scripts = [choice(file_lists[0], scripts) for scripts in script_lists]
    as_definitions = [choice(files, []) for files in file_lists]
    return Choices(as_scripts, as_definitions)


def broken_versions(
    submission: SubmittedFiles, workspace: Workspace, assignment: Assignment
) -> list[str]:
    """Return the files that cannot be parsed, and have a part of the work that another has too."""
    parsed = {workspace.name_of(path).lower() for path in workspace.trees}
    code = list(filter(is_code, submission.files))
    broken = [path for path in code if str(path).lower() not in parsed]
    if not broken:
        return []
    outlines = {path: outline_of(submission.files[path], assignment) for path in code}
    parts = parts_in([outlines[path] for path in code if path not in broken], assignment)
    return [str(path) for path in broken if parts & parts_in([outlines[path]], assignment)]


@ensure(
    lambda main, workspace, result: result in main.parents and result.is_relative_to(workspace.top),
    "The folder holds the file, and lies within the submission",
)
def _working_folder(main: Path, workspace: Workspace) -> Path:
    """Return the nearest folder above ``main`` from which a path in the code leads to data.

    If the code names no file of data, that is the folder of ``main`` itself.
    """
    texts = {
        node.value
        for tree in workspace.trees.values()
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    data = [path for path in workspace.top.rglob("*.*") if path.suffix not in (".py", CELLS)]
    for folder in main.parents[: len(main.relative_to(workspace.top).parents)]:
        reachable = {str(path.relative_to(folder)) for path in data if folder in path.parents}
        if not reachable.isdisjoint(text.removeprefix("./") for text in texts):
            return folder
    return main.parent
