"""Runs a solver on one deal, in a copy of its folders, and tells what it ran out of."""

import os
import re
import shlex
import signal
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from crabcards.combat.words import Position
from crabcards.reports.early_ends import EarlyEnd, Reason
from crabcards.running.copies import Copy
from crabcards.running.folders import (
    is_cache,
    is_dependency,
    is_installed,
    may_be_a_project,
)
from crabcards.running.limits import Limits
from crabcards.running.processes import process
from crabcards.running.processes.crashes import cause_of_crash
from crabcards.running.processes.process import Finished
from crabcards.solver.input_methods import PATH_MARK, InputMethod

# A short time limit is this many seconds, plus this many times the slowest run that went well.
_GRACE_SECONDS = 3
_SLOWDOWN = 20

_STACK_OVERFLOW = re.compile(
    r"(?i)RecursionError|stack ?overflow|overflowed its stack|maximum call stack"
    r"|stack level too deep|too many nested evaluations|stack exceeds|stack exhausted"
)
_OUT_OF_MEMORY = re.compile(
    r"(?i)MemoryError|out of memory|bad_alloc|memory allocation of|memory size of|heap exhausted"
)
_DENIED = re.compile(r"(?i)permission denied|AccessDeniedException")
# The statuses of a program that the system, ``ulimit`` or ``timeout`` has stopped.
_SIGNALS = signal.SIGKILL, signal.SIGXCPU
_STOPPED = {124, *(-number for number in _SIGNALS), *(128 + number for number in _SIGNALS)}
# The cause of a crash may come before a trace of thousands of calls, or after it.
_SEARCHED_AT_AN_END = 2**16


def paths_to_copy(command: str) -> list[Path]:
    """Return the present folder, and the folder of each file that a shell line names."""
    paths = [Path.cwd()]
    for word in _words_of(command):
        path = _path_named_by(word)
        if path is None:
            continue
        path = path.parent.resolve() / path.name
        dependencies = list(filter(is_dependency, path.parents))
        if dependencies:
            paths.append(dependencies[-1])
        elif path.is_dir():
            paths += filter(may_be_a_project, [path])
        elif may_be_a_project(path.parent) and not any(map(is_cache, path.parents)):
            paths.append(path.parent)
        else:
            paths.append(path)
    return list(dict.fromkeys(paths))


def _path_named_by(word: str) -> Path | None:
    """Return the user's file or folder that a word names, as a whole or after an ``=``."""
    while word:
        path = Path(os.path.abspath(os.path.expanduser(os.path.expandvars(word))))
        if os.path.exists(path):
            return None if word.startswith("/") and is_installed(path) else path
        word = word.partition("=")[2]
    return None


def _words_of(command: str) -> list[str]:
    """Split a line as the shell would."""
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    words = []
    with suppress(ValueError):  # An unbalanced quote is for the shell to report.
        for word in lexer:
            words.append(word)
    return words


@dataclass
class SolverRunner:
    """Runs a solver in the copy, within its limits."""

    copy: Copy
    limits: Limits
    #: The processor time of the slowest run that ended well.
    slowest: float = 0
    #: What stood in each file of the copy before we put a deal there. None if it was not there.
    replaced: dict[Path, bytes | None] = field(default_factory=dict)

    def run(self, method: InputMethod, deal: Position, limits: Limits | None = None) -> Finished:
        """Run the solver on a deal. The paths in what it prints are the user's own."""
        self._fill_files(method, deal)
        deal_file = self.copy.scratch / "input.txt"
        deal_file.unlink(missing_ok=True)
        deal_file.write_bytes(method.layout.write(deal).encode())
        stdin = Path(os.devnull) if method.has_path else deal_file
        line = self._pointed_at_the_copy(method.line)
        if method.has_path:
            line = line.replace(PATH_MARK, shlex.quote(str(deal_file)))
        run = process.run(
            ["/bin/sh", "-c", line],
            stdin,
            limits or self.limits,
            self.copy.environment(),
            self.copy.path_of(Path.cwd()),
            self._writable(),
        )
        stderr = self.copy.with_real_paths(run.stderr)
        run = replace(run, stdout=self.copy.with_real_paths(run.stdout), stderr=stderr)
        if run.early_end is None:
            self.slowest = max(self.slowest, run.seconds)
        elif run.early_end.reason is Reason.CRASH:
            # The cause quotes stderr, so it needs the user's paths too.
            cause = cause_of_crash(run.status, stderr)
            return replace(run, early_end=EarlyEnd(Reason.CRASH, cause))
        return run

    def short_limits(self) -> Limits:
        """Return limits that are ample for a short game, so that a hang costs little time."""
        seconds = _GRACE_SECONDS + _SLOWDOWN * self.slowest
        return replace(self.limits, seconds=min(seconds, self.limits.seconds))

    def _fill_files(self, method: InputMethod, deal: Position) -> None:
        """Put the deal into the method's files, and the user's own text back into any other."""
        for path in self.replaced.keys() - method.files.keys():
            original = self.replaced.pop(path)
            if original is None:
                self.copy.path_of(path).unlink(missing_ok=True)
            else:
                self.copy.write(self.copy.path_of(path), original)
        for path, layout in method.files.items():
            if path not in self.replaced:
                self.replaced[path] = path.read_bytes() if path.is_file() else None
            self.copy.write(self.copy.path_of(path), layout.write(deal).encode())

    def _pointed_at_the_copy(self, line: str) -> str:
        """Put the copy's root before each absolute path in a line that leads to what is copied."""
        if self.copy.is_in_place:
            return line

        def in_the_copy(found: re.Match[str]) -> str:
            return str(self.copy.path_of(Path(found[0])))

        copied = "|".join(re.escape(str(path)) for path in self.copy.originals)
        return re.sub(rf"(?<![\w/.~-])(?:{copied})(?![\w.-])", in_the_copy, line)

    def _writable(self) -> list[Path]:
        """Return where the solver may write.

        Compilers need the temporary folder, so it is allowed unless the user's files lie in it.
        """
        shared = Path(tempfile.gettempdir()).resolve()
        has_their_files = any(path.is_relative_to(shared) for path in self.copy.originals)
        return self.copy.writable() + ([] if has_their_files else [shared])


def overflowed_its_stack(run: Finished) -> bool:
    """Tell whether a run crashed, and says that its calls went too deep."""
    return _complains(run, _STACK_OVERFLOW)


def was_denied(run: Finished) -> bool:
    """Tell whether a run crashed, and says that it may not open a file."""
    return _complains(run, _DENIED)


def hit_a_limit(run: Finished) -> bool:
    """Tell whether a run might have ended well with more time, memory or room for output."""
    if run.early_end is None:
        return False
    if run.early_end.reason is not Reason.CRASH or run.status in _STOPPED:
        return True
    return _complains(run, _OUT_OF_MEMORY)


def _complains(run: Finished, complaint: re.Pattern[str]) -> bool:
    if run.early_end is None or run.early_end.reason is not Reason.CRASH:
        return False
    ends = run.stderr[:_SEARCHED_AT_AN_END], run.stderr[-_SEARCHED_AT_AN_END:]
    return any(map(complaint.search, ends))
