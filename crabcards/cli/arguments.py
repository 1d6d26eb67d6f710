"""The grammar of the command line."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NoReturn

from crabcards import __version__
from crabcards.combat.games import MAX_ROUNDS
from crabcards.display import clipped
from crabcards.errors import InputError

_TOO_LARGE = 10**18
# The arguments that take any number of words. No command has more than one of them.
_LISTS = "files", "paths", "cards"


class _Parser(argparse.ArgumentParser):
    """A parser that leaves it to ``main`` to report an error."""

    def __init__(self, **settings: Any) -> None:
        # A fixed width spares argparse the import of shutil at every start.
        layout = partial(argparse.HelpFormatter, width=80)
        # Without abbreviations, a new flag breaks nobody's script.
        super().__init__(allow_abbrev=False, formatter_class=layout, **settings)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see '{self.prog} --help')")


def parse_number(text: str, kind: type[int] | type[float], least: int) -> float:
    """Read the value of a flag as a number of that kind, from ``least`` up."""
    with suppress(ValueError):
        number = kind(text)
        if least <= number < _TOO_LARGE:
            return number
    wanted = "a whole number" if kind is int else "a number"
    raise argparse.ArgumentTypeError(f"{clipped(text)!r} is not {wanted} from {least} up")


def _parse_percentage(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 100:
            return float(text)
    raise argparse.ArgumentTypeError(f"{clipped(text)!r} is not a number from 0 to 100")


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    """Read the command line. Flags may stand between the files."""
    argv = sys.argv[1:] if argv is None else argv
    parser = _build_parser(argv)
    options, leftovers = parser.parse_known_args(argv)
    if not leftovers:
        return options
    # argparse fills a list only up to the next flag, so the rest of the list is left over.
    words = positional_words(leftovers)
    for name in _LISTS:
        if name in options and words is not None:
            getattr(options, name).extend(words)
            return options
    parser.error(f"unrecognized arguments: {' '.join(leftovers)}")


def positional_words(words: list[str]) -> list[str] | None:
    """Return the words without the first ``--``, or None if a flag stands before that."""
    end_of_flags = words.index("--") if "--" in words else len(words)
    before = words[:end_of_flags]
    if any(word.startswith("-") for word in before):
        return None
    return before + words[end_of_flags + 1 :]


def _add_seed(command: _Parser) -> None:
    command.add_argument("--seed", type=int, metavar="N", help="make the run repeatable")


def _add_limits(command: _Parser, seconds: int, scope: str) -> None:
    from crabcards.running.limits import MEMORY_MB

    command.add_argument(
        "--timeout",
        type=partial(parse_number, kind=float, least=1),
        default=float(seconds),
        metavar="SECONDS",
        help=f"{scope} (default: {seconds})",
    )
    command.add_argument(
        "--memory",
        type=partial(parse_number, kind=int, least=1),
        default=MEMORY_MB,
        metavar="MB",
        help=f"for each run of the code (default: {MEMORY_MB})",
    )


def _add_in_place(command: _Parser) -> None:
    command.add_argument(
        "--in-place",
        action="store_true",
        help="run the code in your own folder, where it can change your files, and not in a copy",
    )


def _add_combat(command: _Parser) -> None:
    command.add_argument(
        "file", nargs="?", metavar="FILE", help="the deal; standard input if - or left out"
    )
    command.add_argument("--part", type=int, choices=[1, 2], help="print this part's score alone")
    command.add_argument(
        "--max-rounds",
        type=partial(parse_number, kind=int, least=0),
        default=MAX_ROUNDS,
        metavar="N",
        help=f"give up on a part after N rounds (default: {MAX_ROUNDS:,})",
    )
    command.add_argument("--trace", action="store_true", help="print every round")
    command.add_argument(
        "--plot", metavar="FILE", help="draw the decks' sizes into a .png, .svg or .pdf file"
    )


def _add_deal(command: _Parser) -> None:
    _add_seed(command)
    command.add_argument(
        "cards",
        nargs="*",
        metavar="CARD",
        help="AS, 10h, 'Ace of Spades', or - for standard input (default: a shuffled full deck)",
    )
    command.add_argument(
        "--trials",
        type=partial(parse_number, kind=int, least=1),
        metavar="N",
        help="chart the piles of N shuffled decks",
    )


def _add_suits(command: _Parser) -> None:
    _add_seed(command)
    command.add_argument(
        "--deals",
        type=partial(parse_number, kind=int, least=0),
        default=1000,
        metavar="N",
        help="(default: 1000)",
    )
    command.add_argument("--test", action="store_true", help="add a chi-square test of fairness")


def _add_check(command: _Parser) -> None:
    _add_seed(command)
    _add_limits(command, 30, "processor time for each file, or each run of the solver")
    _add_in_place(command)
    command.add_argument(
        "files", nargs="*", metavar="FILE", help="Python files with specified names, or scripts"
    )
    command.add_argument(
        "--strict", action="store_true", help="files must refuse what a precondition forbids"
    )
    command.add_argument(
        "--command", metavar="CMD", help="a shell line that runs a solver of the puzzle"
    )
    command.add_argument(
        "--part", type=int, choices=[1, 2], help="check this part only (default: each it prints)"
    )
    command.add_argument(
        "--input-file", metavar="PATH", help="the file that the solver reads, if that is not found"
    )
    command.add_argument(
        "--answer",
        action="append",
        default=[],
        metavar="PATTERN",
        help="a regular expression whose group is the solver's answer; twice for both parts",
    )
    command.add_argument(
        "--any-deal", action="store_true", help="give the solver deals unlike the puzzle's too"
    )


def _add_grade(command: _Parser) -> None:
    _add_seed(command)
    _add_limits(command, 10, "processor time for each item")
    command.add_argument("assignment", choices=["stack", "combat", "suits"])
    command.add_argument(
        "paths", nargs="+", metavar="PATH", help="a student's file, or a folder or zip of students"
    )
    command.add_argument(
        "--platform",
        choices=["canvas", "moodle", "blackboard", "brightspace", "dodona", "none"],
        metavar="NAME",
        help="whose export it is: %(choices)s. With none, each entry of a folder is one student",
    )
    command.add_argument("--csv", metavar="FILE", help="write a gradebook")
    command.add_argument(
        "--gradescope",
        metavar="FILE",
        help="take the paths as one submission, and write results.json",
    )


def _add_audit(command: _Parser) -> None:
    command.add_argument(
        "--all",
        action="store_true",
        help="audit every contracted function. This runs their bodies on made-up arguments",
    )
    command.add_argument(
        "--fail-under",
        type=_parse_percentage,
        metavar="N",
        help="with --all, pass if the contracts refuse at least N percent of the wrong results",
    )
    command.add_argument(
        "--several",
        action="append",
        default=[],
        metavar="NAME",
        help="with --all, a function that rightly allows several results; may be repeated",
    )
    command.add_argument(
        "--allow-effects",
        action="append",
        default=[],
        metavar="NAME",
        help="a function that may write files, start processes or connect; may be repeated",
    )
    _add_in_place(command)
    _add_limits(command, 30, "processor time for each function")
    command.add_argument(
        "files",
        nargs="+",
        metavar="PATH",
        help="Python files with icontract's decorators; with --all, also folders and packages",
    )


#: For each sub-command, the function that adds its arguments, and its line in the help.
_COMMANDS = {
    "combat": (_add_combat, "play both parts of the puzzle on a deal"),
    "deal": (_add_deal, "deal a stack in pairs onto a red and a black pile"),
    "suits": (_add_suits, "draw random cards and count their suits"),
    "check": (_add_check, "run other people's code in a copy, and hold it to the contracts"),
    "grade": (_add_grade, "run a class's submissions in copies, and mark them"),
    "audit": (_add_audit, "tell whether a file's own contracts leave exactly one result"),
}


def _build_parser(argv: Sequence[str]) -> _Parser:
    parser = _Parser(prog="crabcards", description="Card games under contract.")
    parser.add_argument("--version", action="version", version=f"crabcards {__version__}")
    commands = parser.add_subparsers(dest="name", metavar="COMMAND", required=True)
    for name, (add_arguments, summary) in _COMMANDS.items():
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, description=description)
        command.add_argument("--json", action="store_true", help="print JSON")
        # Some arguments need an import, which would slow the start of the other commands.
        if name in argv:
            add_arguments(command)
    return parser
