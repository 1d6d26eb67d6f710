"""Checks a program in any language by the score that it prints."""

import os
import re
import shlex
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from crabcards import InputError, Split, format_split
from crabcards.checker import process
from crabcards.checker.reports import CONFORMS, FAILED, FAILS, PASSED, Failure, Report, stopped
from crabcards.checker.solver.deals import Deals

# A solver may print every round of a game.
MAX_OUTPUT = 64 * 2**20
MAX_SHRINK_RUNS = 200

_COLOUR = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_INTEGER = re.compile(r"(?:(?<!\S)-)?[0-9]+")
_NOT_RUNNABLE = (126, 127)  # The shell's statuses.


def check_solver(
    command: str, deals: Deals, timeout: float, report: Callable[[int], None]
) -> Report:
    """Run the shell line ``command`` on each deal, and shrink the first that it gets wrong."""
    name = f"part {deals.part}"
    with TemporaryDirectory() as folder:

        def attempt(split: Split) -> tuple[str, Failure] | None:
            return _attempt(command, Path(folder, "input.txt"), split, deals, timeout)

        for done, split in enumerate(deals, start=1):
            if found := attempt(split):
                verdict, failure = _shrink(split, found, deals, attempt)
                return Report(command, verdict, {name: FAILED}, [failure])
            report(done)
    return Report(command, CONFORMS, {name: PASSED}, [])


def _attempt(
    command: str, file: Path, split: Split, deals: Deals, timeout: float
) -> tuple[str, Failure] | None:
    text = format_split(split)
    file.write_text(text, encoding="ascii")
    finished = process.run(
        ["/bin/sh", "-c", command.replace("{}", shlex.quote(str(file)))],
        Path(os.devnull) if "{}" in command else file,
        process.Limits(timeout, MAX_OUTPUT),
        os.environ,
    )
    where = {"name": f"part {deals.part}", "input": text, "reproduce": _reproduce(command, text)}
    if finished.trouble:
        verdict, cause = finished.trouble
        if finished.status in _NOT_RUNNABLE:
            raise InputError(f"--command cannot be run: it {cause}")
        return verdict, stopped(verdict, cause, where)
    got = ["no integer", *_INTEGER.findall(_COLOUR.sub("", finished.stdout))][-1]
    expected = str(deals.answer(split))
    if (got.lstrip("0") or "0") == expected:
        return None
    return FAILS, Failure(clause="Prints the winner's score", got=got, expected=expected, **where)


def _shrink(
    split: Split,
    found: tuple[str, Failure],
    deals: Deals,
    attempt: Callable[[Split], tuple[str, Failure] | None],
) -> tuple[str, Failure]:
    candidates = deals.smaller(split)
    for _ in range(MAX_SHRINK_RUNS):
        # Each further hang would cost the whole time limit again.
        if found[0] == "timeout" or (candidate := next(candidates, None)) is None:
            break
        if smaller := attempt(candidate):
            found, candidates = smaller, deals.smaller(candidate)
    return found


def _reproduce(command: str, text: str) -> str:
    write = "printf '" + text.replace("\n", "\\n") + "'"
    if "{}" in command:
        return f"{write} > crabcards-deal.txt; {command.replace('{}', 'crabcards-deal.txt')}"
    return f"{write} | ({command})" if re.search(r"[;&|]", command) else f"{write} | {command}"
