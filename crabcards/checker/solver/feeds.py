"""The ways to hand a deal to a solver, and one run of a solver."""

import os
import re
import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from icontract import ensure, invariant, require

from crabcards import InputError
from crabcards.checker import process
from crabcards.checker.solver.mirror import Mirror
from crabcards.combat.words import Position
from crabcards.contracts import WHEN_BUILT

# Where a line has this, the deal's path goes. No shell line can hold it.
PATH = "\0"
_NOT_RUNNABLE = (126, 127)  # The shell's statuses.


@invariant(
    lambda self: len(self.around) == len(self.players) + 1,
    "Text around each deck",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Layout:
    """How a file is written: which decks, the text around them, and that between two cards."""

    players: tuple[int, ...] = (1, 2)
    around: tuple[str, ...] = ("Player 1:\n", "\n\nPlayer 2:\n", "\n")
    between: str = "\n"

    @ensure(lambda self, deal, result: str(deal[self.players[0] - 1][0]) in result, "Has the cards")
    def write(self, deal: Position) -> str:
        """Give the text of the file."""
        decks = [self.between.join(map(str, deal[player - 1])) for player in self.players]
        return "".join(text + deck for text, deck in zip(self.around, [*decks, ""], strict=True))

    @ensure(lambda result: not result.around[-1].endswith("\n"), "No final newline")
    def trimmed(self) -> "Layout":
        """Give this layout without its final newline."""
        return replace(self, around=(*self.around[:-1], self.around[-1].rstrip("\r\n")))


@invariant(
    lambda self: not self.files or PATH not in self.line, "One way at a time", check_on=WHEN_BUILT
)
@dataclass(frozen=True)
class Feed:
    """One way to hand over a deal: at ``PATH`` in the line, in files, or on standard input."""

    line: str
    layout: Layout = Layout()
    #: The files that hold the deal in a temporary copy, and those that hold a fixed text there.
    files: tuple[tuple[Path, Layout], ...] = ()
    fixed: tuple[tuple[Path, str], ...] = ()

    @ensure(
        lambda self, result: (result.line, len(result.files)) == (self.line, len(self.files)),
        "The same way",
    )
    def trimmed(self) -> "Feed":
        """Give this way without a final newline."""
        files = tuple((path, layout.trimmed()) for path, layout in self.files)
        return replace(self, layout=self.layout.trimmed(), files=files)

    @ensure(lambda self, result: ("copy" in result) >= bool(self.files), "Says that it is a copy")
    def __str__(self) -> str:
        if self.files:
            names = " and ".join(os.path.relpath(path) for path, _ in self.files)
            return f"reads {names} (replaced in a temporary copy)"
        return (
            "takes the deal's path as an argument" if PATH in self.line else "reads standard input"
        )

    @ensure(lambda result: PATH not in result and "printf '" in result, "A shell line")
    def reproduce(self, deal: Position) -> str:
        """Give a shell line that runs the solver on this deal, and overwrites none of its files."""
        writes = [
            "printf '" + layout.write(deal).translate(_FOR_PRINTF) + "'"
            for layout in [layout for _, layout in self.files] or [self.layout]
        ]
        if PATH in self.line:
            return (
                f"{writes[0]} > crabcards-deal.txt; {self.line.replace(PATH, 'crabcards-deal.txt')}"
            )
        if not self.files:
            return f"{writes[0]} | " + (
                f"({self.line})" if re.search("[;&|]", self.line) else self.line
            )
        names = [os.path.relpath(path) for path, _ in self.files]
        # A script outside the copy would read the original. An interpreter there does no harm.
        outside = re.search(r"(?<![\w.])(/|\.\./|~)\S*\.\w+", re.sub(r"\S*/bin/\S+", "", self.line))
        if outside or any(name.startswith("..") for name in names):
            return f"{'; '.join(writes)}  # goes into a copy of {' and '.join(names)!a}"
        folders = sorted(
            {shlex.quote(os.path.dirname(name)) for name in names if os.path.dirname(name)}
        )
        steps = [
            'copy="$(mktemp -d)"',
            'cp -RL . "$copy"',
            'cd "$copy"',
            *(f"mkdir -p -- {each}" for each in folders),
        ]
        steps += [
            f"{write} > {shlex.quote(name)}" for write, name in zip(writes, names, strict=True)
        ]
        return f"({' && '.join(steps)} && ({self.line}))"


_FOR_PRINTF = str.maketrans({"\n": r"\n", "\r": r"\r", "\\": "\\\\", "%": "%%", "'": r"\047"})


@ensure(
    lambda command, result: {each.replace(PATH, "{}") for each in result} == {command},
    "The same line",
)
def readings(command: str) -> list[str]:
    """Give the line with ``PATH`` where its ``{}`` may stand for the path, the likeliest first."""
    quoted = [each.span() for each in re.finditer(r"""'[^']*'|"(?:\\.|[^"\\])*"|\\.""", command)]
    likely, surely = list(command), list(command)
    for start in (each.start() for each in re.finditer(r"\{\}", command)):
        before, after = command[:start], command[start + 2 :]
        in_code = any(low < start < high for low, high in quoted)
        is_format = re.match(r"""\\?["']\.format""", after)
        alone = before[-1:] in "'\"" and re.match(r"""\\?["']""", after) and not is_format
        is_value = re.search(r"(?:[=:(,\[)]|return)\s*$", before) and not re.search(
            r"\s-[\w-]+=$", before
        )
        if alone or not in_code:
            surely[start : start + 2] = PATH, ""
        if alone or not (in_code and (is_value or is_format)):
            likely[start : start + 2] = PATH, ""
    return list(dict.fromkeys(["".join(likely), command.replace("{}", PATH), "".join(surely)]))


@invariant(lambda self: self.folder.is_absolute(), "A folder of its own", check_on=WHEN_BUILT)
class Runner:
    """Runs a solver, and writes only into a temporary folder."""

    @require(lambda command: command.strip() != "", "A command", enabled=True)
    def __init__(self, command: str, limits: process.Limits, folder: Path) -> None:
        self.folder = folder
        self.limits, self.mirror = limits, Mirror(command, folder / "copy")

    @require(lambda deal: all(deal), "Both players have a card", enabled=True)
    def run(self, feed: Feed, deal: Position, seconds: float | None = None) -> process.Finished:
        """Run the solver on one deal, for ``seconds`` at most if that is less than its limit."""
        file, line, folder = self.folder / "input.txt", feed.line, None
        file.unlink(missing_ok=True)
        file.write_bytes(feed.layout.write(deal).encode())
        if feed.files:
            for path, text in [
                *feed.fixed,
                *((path, each.write(deal)) for path, each in feed.files),
            ]:
                self.mirror.write(path, text)
            line, folder = self.mirror.relocated(line), self.mirror.of(Path.cwd())
        return process.run(
            ["/bin/sh", "-c", line.replace(PATH, shlex.quote(str(file)))],
            Path(os.devnull) if PATH in line or feed.files else file,
            replace(self.limits, seconds=min(seconds or self.limits.seconds, self.limits.seconds)),
            os.environ | ({"PWD": str(folder)} if folder else {}),
            folder,
        )


@ensure(lambda finished: finished.status not in _NOT_RUNNABLE, "It could be started")
def require_runnable(finished: process.Finished) -> None:
    """Raise if the shell could not find or start the solver."""
    if finished.trouble and finished.status in _NOT_RUNNABLE:
        raise InputError(f"--command cannot be run: it {finished.trouble.cause}")
