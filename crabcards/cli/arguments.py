"""The grammar of the command line."""

import argparse
from collections.abc import Callable
from functools import partial
from typing import NoReturn

from crabcards import __version__
from crabcards.combat.games import MAX_ROUNDS
from crabcards.errors import InputError, clipped


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: object) -> None:
        # A fixed width spares argparse the import of shutil at every start.
        layout = partial(argparse.HelpFormatter, width=80)
        # An abbreviation that works today would break when a similar flag is added.
        super().__init__(allow_abbrev=False, formatter_class=layout, **settings)  # type: ignore[arg-type]

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see '{self.prog} --help')")


def _at_least(least: int, kind: type[int] | type[float] = int) -> Callable[[str], float]:
    def convert(text: str) -> float:
        try:
            if least <= (number := kind(text)) < 10**18:
                return number
        except ValueError:
            pass
        what = "a whole number" if kind is int else "a number"
        raise argparse.ArgumentTypeError(f"{clipped(text)!r} is not {what} from {least} up")

    return convert


def build_parser() -> argparse.ArgumentParser:
    """Describe all four commands."""
    parser = _Parser(prog="crabcards", description="Card games under contract.")
    parser.add_argument("--version", action="version", version=f"crabcards {__version__}")
    commands = parser.add_subparsers(dest="name", metavar="COMMAND", required=True)

    def command(name: str, summary: str, *, seeded: bool = True) -> Callable[..., object]:
        sub = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        sub.add_argument("--json", action="store_true", help="print JSON")
        if seeded:
            sub.add_argument("--seed", type=int, metavar="N", help="make the run repeatable")
        return sub.add_argument

    add = command("combat", "play both parts of the puzzle on a deal", seeded=False)
    add("file", nargs="?", metavar="FILE", help="the deal; standard input if - or left out")
    add("--part", type=int, choices=[1, 2], help="print this part's score alone")
    add(
        "--max-rounds",
        type=_at_least(0),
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
    add("--trials", type=_at_least(1), metavar="N", help="chart the piles of N shuffled decks")

    add = command("suits", "draw random cards and count their suits")
    add("--deals", type=_at_least(0), default=1000, metavar="N", help="(default: 1000)")
    add("--test", action="store_true", help="add a chi-square test of fairness")

    add = command("check", "hold other people's code to the contracts; it runs with your rights")
    add("files", nargs="*", metavar="FILE", help="Python files that define specified names")
    add("--strict", action="store_true", help="files must refuse what a precondition forbids")
    add("--command", metavar="CMD", help="a solver; it gets the deal on stdin, or as a path at {}")
    add("--part", type=int, choices=[1, 2], help="the part that the solver answers")
    add("--any-deal", action="store_true", help="give the solver deals unlike the puzzle's too")
    add(
        "--timeout",
        type=_at_least(1, float),
        default=30.0,
        metavar="SECONDS",
        help="for each file, or for each run of the solver (default: 30)",
    )
    return parser
