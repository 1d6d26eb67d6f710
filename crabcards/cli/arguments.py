"""The grammar of the command line."""

import argparse
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NoReturn

from icontract import ensure, invariant, require

from crabcards import __version__
from crabcards.combat.games import MAX_ROUNDS
from crabcards.contracts import WHEN_BUILT
from crabcards.display import clipped
from crabcards.errors import InputError


@invariant(
    lambda self: self.prog.startswith("crabcards"), "One of our commands", check_on=WHEN_BUILT
)
class _Parser(argparse.ArgumentParser):
    @ensure(lambda self: not self.allow_abbrev, "No abbreviations")
    def __init__(self, **settings: Any) -> None:
        # A fixed width spares argparse the import of shutil at every start.
        layout = partial(argparse.HelpFormatter, width=80)
        # An abbreviation that works today would break when a similar flag is added.
        super().__init__(allow_abbrev=False, formatter_class=layout, **settings)

    @require(lambda message: message != "", "A cause", enabled=True)
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see '{self.prog} --help')")


@ensure(lambda least, result: result >= least, "At least that")
def _number(least: int, kind: type[int] | type[float], text: str) -> float:
    with suppress(ValueError):
        if least <= (number := kind(text)) < 10**18:
            return number
    what = "a whole number" if kind is int else "a number"
    raise argparse.ArgumentTypeError(f"{clipped(text)!r} is not {what} from {least} up")


@require(lambda name, commands: name not in commands.choices, "A new command", enabled=True)
def _command(
    commands: Any,
    name: str,
    summary: str,
    *,
    seeded: bool = True,
    timeout: tuple[int, str] | None = None,
) -> Callable[..., object]:
    """Add a command with the flags that it shares with others, and give the way to add more."""
    add: Callable[..., object] = commands.add_parser(
        name, help=summary, description=summary[0].upper() + summary[1:] + "."
    ).add_argument
    add("--json", action="store_true", help="print JSON")
    if seeded:
        add("--seed", type=int, metavar="N", help="make the run repeatable")
    if timeout:
        seconds, scope = timeout
        add(
            "--timeout",
            type=partial(_number, 1, float),
            default=float(seconds),
            metavar="SECONDS",
            help=f"{scope} (default: {seconds})",
        )
        add(
            "--memory",
            type=partial(_number, 1, int),
            default=1024,
            metavar="MB",
            help="for each run of the code (default: 1024)",
        )
    return add


@ensure(lambda result: result.name != "", "A command")
def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    """Read the command line. Flags may stand between the files."""
    parser = _build_parser()
    options, left = parser.parse_known_args(argv)
    files = next(
        (getattr(options, key) for key in ("files", "paths", "cards") if key in options), None
    )
    flags = left[: left.index("--")] if "--" in left else left
    if left and (files is None or any(each.startswith("-") for each in flags)):
        parser.error(f"unrecognized arguments: {' '.join(left)}")
    if files is not None:
        files += flags + left[len(flags) + 1 :]
    return options


@ensure(lambda result: result.prog == "crabcards", "Our command")
def _build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="crabcards", description="Card games under contract.")
    parser.add_argument("--version", action="version", version=f"crabcards {__version__}")
    command = partial(
        _command, parser.add_subparsers(dest="name", metavar="COMMAND", required=True)
    )

    add = command("combat", "play both parts of the puzzle on a deal", seeded=False)
    add("file", nargs="?", metavar="FILE", help="the deal; standard input if - or left out")
    add("--part", type=int, choices=[1, 2], help="print this part's score alone")
    add(
        "--max-rounds",
        type=partial(_number, 0, int),
        default=MAX_ROUNDS,
        metavar="N",
        help=f"give up on a part after N rounds (default: {MAX_ROUNDS:,})",
    )
    add("--trace", action="store_true", help="print every round")
    add("--plot", metavar="FILE", help="draw the decks' sizes into a .png, .svg or .pdf file")

    add = command("deal", "deal a stack in pairs onto a red and a black pile")
    add(
        "cards",
        nargs="*",
        metavar="CARD",
        help="AS, 10h, 'Ace of Spades', or - for standard input (default: a shuffled full deck)",
    )
    add(
        "--trials",
        type=partial(_number, 1, int),
        metavar="N",
        help="chart the piles of N shuffled decks",
    )

    add = command("suits", "draw random cards and count their suits")
    add("--deals", type=partial(_number, 0, int), default=1000, metavar="N", help="(default: 1000)")
    add("--test", action="store_true", help="add a chi-square test of fairness")

    add = command(
        "check",
        "hold other people's code to the contracts; it runs with your rights",
        timeout=(30, "for each file, or for each run of the solver"),
    )
    add("files", nargs="*", metavar="FILE", help="Python files with specified names, or scripts")
    add("--strict", action="store_true", help="files must refuse what a precondition forbids")
    add("--command", metavar="CMD", help="a shell line that runs a solver of the puzzle")
    add("--part", type=int, choices=[1, 2], help="check this part only (default: each it prints)")
    add("--input-file", metavar="PATH", help="the file that the solver reads, if that is not found")
    add("--any-deal", action="store_true", help="give the solver deals unlike the puzzle's too")

    add = command(
        "grade",
        "mark a class's submissions; they run with your rights",
        timeout=(10, "for each item"),
    )
    add("assignment", choices=["stack", "combat", "suits"])
    add("paths", nargs="+", metavar="PATH", help="a student's file, or a folder or zip of students")
    add("--csv", metavar="FILE", help="write a gradebook")
    add(
        "--gradescope",
        metavar="FILE",
        help="take the paths as one submission, and write results.json",
    )

    add = command(
        "audit",
        "tell whether a file's own contracts leave exactly one result",
        seeded=False,
        timeout=(30, "for each file"),
    )
    add("files", nargs="+", metavar="FILE", help="Python files with icontract's decorators")
    return parser
