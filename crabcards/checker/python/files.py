"""Checks a Python file in a child interpreter, and reads the verdict from its journal."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from types import ModuleType
from typing import Any

from icontract import ensure, require

from crabcards import InputError
from crabcards.checker import process
from crabcards.checker.reports import (
    CONFORMS,
    FAILED,
    FAILS,
    NOTHING,
    PASSED,
    UNFINISHED,
    Failure,
    Report,
    stopped,
)

# A solution may print every round of a game, but not this much in one case.
MAX_OUTPUT = 8 * 2**20


@ensure(lambda result: len(result) > 0, "Something was checked")
@require(lambda timeout: timeout > 0, "Some time to run", enabled=True)
@require(
    lambda module_or_path: isinstance(module_or_path, ModuleType | str | os.PathLike),
    "A module or a path",
    enabled=True,
)
def check(
    module_or_path: ModuleType | str | os.PathLike[str],
    *,
    timeout: float = 30.0,
    seed: int = 0,
    strict: bool = False,
) -> tuple[str, ...]:
    """Hold the specified names that a file defines to the library's clauses, and give the names.

    The file runs in a child interpreter, with all of your rights. With ``strict`` it must also
    raise where a precondition forbids a call.

    :raises AssertionError: with the clause and the smallest input, if the file does not conform
        or has nothing to check.
    :raises ~crabcards.InputError: if there is no such file.
    """
    __tracebackhide__ = True
    report = check_file(find_file(module_or_path), timeout, seed, strict)
    if report.verdict != CONFORMS:
        raise AssertionError(str(report))
    return tuple(report.checked)


def find_file(target: ModuleType | str | os.PathLike[str]) -> Path:
    """Give the file of a module or a path."""
    name = getattr(target, "__file__", None) if isinstance(target, ModuleType) else target
    if name is None:
        raise InputError(f"{target!r} has no file to check")
    if not Path(name).is_file():
        raise InputError(
            f"{name}: {'a folder, not a file' if Path(name).is_dir() else 'no such file'}"
        )
    return Path(name)


def check_file(
    path: Path, timeout: float, seed: int, strict: bool, cancel: Event | None = None
) -> Report:
    """Give the verdict on one file, whatever it does."""
    with TemporaryDirectory() as folder:
        journal = Path(folder, "journal")
        journal.touch()
        job = {
            "path": str(path),
            "journal": str(journal),
            "timeout": timeout,
            "seed": seed,
            "strict": strict,
        }
        environment = os.environ | {
            "ICONTRACT_SLOW": "1",
            "PYTHONOPTIMIZE": "",
            "PYTHONIOENCODING": "utf-8:replace",
            "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
            "PYTHONHASHSEED": "0",
            # The plugin icontract-hypothesis breaks the import of many contracted classes.
            "HYPOTHESIS_NO_PLUGINS": "1",
            "HYPOTHESIS_STORAGE_DIRECTORY": folder,
        }
        finished = process.run(
            [sys.executable, "-P", "-m", "crabcards.checker.python.worker", json.dumps(job)],
            Path(os.devnull),
            process.Limits(timeout, MAX_OUTPUT, lambda: journal.stat().st_size, cancel),
            environment,
        )
        entries = []
        for line in journal.read_bytes().splitlines():
            with suppress(ValueError):  # The child may be killed in the middle of a line.
                entries.append(json.loads(line))
    return _verdict(path, entries, finished.trouble)


def _verdict(path: Path, entries: list[dict[str, Any]], trouble: tuple[str, str] | None) -> Report:
    def every(key: str) -> list[Any]:
        return [entry[key] for entry in entries if key in entry]

    last = {key: value for entry in entries for key, value in entry.items()}
    smallest = {failure["name"]: Failure(**failure) for failure in every("failure")}
    checked = dict.fromkeys(last.get("names", []), UNFINISHED)
    checked |= dict.fromkeys(every("passed"), PASSED) | dict.fromkeys(smallest, FAILED)
    failures = list(smallest.values())
    if "done" in last:
        verdict = FAILS if failures else CONFORMS if checked else NOTHING
    else:
        verdict, cause = last.get("stopped") or trouble or ("exit", "ends the process")
        where = last.get("running", {"name": "", "input": "", "reproduce": ""})
        failures.append(stopped(verdict, cause, where))
        checked |= {where["name"]: FAILED} if where["name"] else {}
    return Report(str(path), verdict, checked, failures, list(dict.fromkeys(every("unguarded"))))
