"""Finds the students in files, folders and archives, and copies each one's code to a folder."""

import ast
import os
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from icontract import ensure, invariant, require

from crabcards import InputError
from crabcards.checker.grading.archives import MAX_MEGABYTES, unpack
from crabcards.checker.grading.notebooks import notebook_source, syntax_error_in
from crabcards.checker.scripts.experiment import looks_like_script
from crabcards.checker.worker.syntax import defined_names
from crabcards.contracts import WHEN_BUILT

_LITTER = re.compile(
    r"(?i)\..*|~\$.*|__MACOSX|__pycache__|venv|site-packages|node_modules|thumbs\.db|desktop\.ini"
    r"|index\.html|submission_metadata\.yml"
)
# What Moodle adds to a student's name.
_MOODLE = re.compile(r"_\d+_assignsubmission_\w*$")
_CODE = ".py", ".ipynb"
_MAX_FILES, _MAX_BYTES, _MAX_NESTING = 200, 20 * 2**20, 2


@invariant(lambda self: self.name != "", "A name", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Student:
    """A name, and the files, folders or archives that were handed in under it."""

    name: str
    paths: tuple[Path, ...]


@ensure(lambda result: result == sorted(result, key=lambda path: path.name.casefold()), "By name")
def _contents(folder: Path) -> list[Path]:
    found = (path for path in sorted(folder.iterdir()) if not _LITTER.fullmatch(path.name))
    return sorted(found, key=lambda path: path.name.casefold())


@ensure(lambda path, result: len(result) <= len(os.fsencode(path.name)), "Part of its name")
def _name_of(path: Path) -> str:
    name = _MOODLE.sub("", path.name if path.is_dir() else path.stem) or path.name
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))


@ensure(lambda result: len({each.name for each in result}) == len(result) > 0, "Distinct names")
@require(lambda scratch: scratch.is_dir(), "A folder to unpack into", enabled=True)
def find_students(paths: Sequence[Path], scratch: Path, *, as_one: bool = False) -> list[Student]:
    """Give a student for each file, and for each file or subfolder of a folder or an archive.

    :raises InputError: if a path is missing, an archive is refused, or nobody is found.
    """
    if missing := [path for path in paths if not path.exists()]:
        raise InputError(f"{missing[0]}: no such file or folder")
    if as_one:
        return [Student(_name_of(paths[0].resolve()) or "submission", tuple(paths))]
    found = []
    for number, path in enumerate(paths):
        folder = path
        if path.suffix.lower() == ".zip" and path.is_file():
            try:
                unpack(path, folder := scratch / f"archive{number}")
            except InputError as error:
                raise InputError(f"{path}: {error}") from None
            # Zipping a class's folder puts that one folder at the top.
            top = _contents(folder)
            if len(top) == 1 and top[0].is_dir() and not _MOODLE.search(top[0].name):
                folder = top[0]
        found += _contents(folder) if folder.is_dir() else [path]
    if not found:
        raise InputError("there is no submission in " + ", ".join(map(str, paths)))
    names = list(map(_name_of, found))
    # Files of one name, as in alice/main.py and bob/main.py, are told apart by more of their path.
    for longer in lambda path: path.name, lambda path: f"{path.absolute().parent.name}/{path.name}":
        times = Counter(names)
        names = [
            longer(path) if times[name] > 1 else name
            for name, path in zip(names, found, strict=True)
        ]
    times = Counter(names)
    names = [
        f"{name} ({place})" if times[name] > 1 else name for place, name in enumerate(names, 1)
    ]
    return [Student(name, (path,)) for name, path in zip(names, found, strict=True)]


@ensure(lambda result: "\ufeff" not in result[:1], "No byte order mark")
def _text_of(path: Path) -> str:
    if path.stat().st_size > _MAX_BYTES:
        raise InputError(f"it is larger than {_MAX_BYTES // 2**20} MB")
    data = path.read_bytes()
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data.decode("utf-16", errors="replace").lstrip("\ufeff")
    try:
        return data.decode().lstrip("\ufeff")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


@ensure(lambda result: all(path.suffix.lower() in _CODE for path in result.values()), "Code only")
def _code_files(paths: Sequence[Path], scratch: Path) -> dict[Path, Path]:
    """Map the place of each Python file and notebook within a submission to its real one."""
    found: dict[Path, Path] = {}
    waiting, megabytes = (
        [(Path(path.name) if path.is_file() else Path(), path, 0) for path in paths],
        float(MAX_MEGABYTES),
    )
    for number, (place, path, nesting) in enumerate(waiting):
        if path.suffix.lower() == ".zip" and path.is_file() and nesting < _MAX_NESTING:
            megabytes -= unpack(path, scratch / f"archive{number}", megabytes)
            waiting.append((place.parent, scratch / f"archive{number}", nesting + 1))
        elif path.is_dir() and (number < len(paths) or not path.is_symlink()):
            waiting += [(place / each.name, each, nesting) for each in _contents(path)]
        elif path.is_file() and path.suffix.lower() in _CODE:
            found[place] = path
        if len(found) > _MAX_FILES:
            raise InputError(f"it has more than {_MAX_FILES} Python files")
    return found


@ensure(
    lambda folder, result: all(each.is_relative_to(folder) for each in result[0]), "In the copy"
)
@require(lambda folder: folder.is_dir(), "A folder to copy into", enabled=True)
def prepare(student: Student, names: Collection[str], folder: Path) -> tuple[list[Path], list[str]]:
    """Copy a student's code as plain Python, and give the files to grade, with notes on the rest.

    :raises InputError: with the cause, if there is nothing that can be graded.
    """
    files = _code_files(student.paths, folder)
    if not files:
        raise InputError("it has no .py or .ipynb file")
    notes, broken, merits = [], [], {}
    for place, path in files.items():
        copy = (folder / "code" / place).with_suffix(".py")
        try:
            text = _text_of(path)
            if path.suffix.lower() == ".ipynb":
                text, skipped = notebook_source(text)
                notes += [f"{place}, {each}" for each in skipped]
                copy = (
                    copy.with_stem(f"{copy.stem} notebook")
                    if place.with_suffix(".py") in files
                    else copy
                )
        except (InputError, OSError) as error:
            broken.append(f"{place}: {getattr(error, 'strerror', None) or error}")
            continue
        copy.parent.mkdir(parents=True, exist_ok=True)
        # It is UTF-8 now, whatever its first lines say.
        copy.write_bytes(
            re.sub(r"\A((?:.*\n)?#.*coding)[:=]", r"\1 was", text).encode(errors="replace")
        )
        if error_line := syntax_error_in(text):
            broken.append(f"{place}, {error_line}")
            continue
        with warnings.catch_warnings(action="ignore"):
            defined = defined_names(ast.parse(text)).intersection(names)
        merits[copy] = defined | (
            {"a script", "that draws"} if "suit_of" in names and looks_like_script(text) else set()
        )
    if not merits or (broken and not any(merits.values())):
        raise InputError("; ".join(broken))
    # The file that defines the most comes first, and of equals the one with the plainer name.
    chosen, covered = list[Path](), set[str]()
    for copy in sorted(merits, key=lambda path: (-len(merits[path]), len(str(path)), path)):
        if not chosen or merits[copy] - covered:
            chosen.append(copy)
            covered |= merits[copy]
        elif merits[copy]:
            notes.append(f"{copy.name} defines the same as {chosen[0].name}, and is not graded")
    return chosen, notes + broken
