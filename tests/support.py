"""Small helpers that several groups of tests share."""

import csv
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from random import Random

from crabcards import Deck, Split, game_length, play, play_recursive
from crabcards.contracts import listed

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "docs/inputs/example.txt"
ENDLESS = ROOT / "docs/inputs/endless.txt"
# What a user has: default contracts only.
USER_ENVIRONMENT = os.environ | {"ICONTRACT_SLOW": "", "PYTHONPATH": str(ROOT)}


def split(one, two):
    return Split(Deck(one), Deck(two))


def seeded_deal(size, seed):
    cards = Random(seed).sample(range(1, size + 1), size)
    return split(cards[: size // 2], cards[size // 2 :])


def corpus():
    """Give the path and both answers of each real input in CRABCARDS_CORPUS, if that is set."""
    folder = os.environ.get("CRABCARDS_CORPUS")
    if not folder:
        return []
    with open(Path(folder, "answers.tsv"), newline="") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    return [(Path(folder, row["file"]), int(row["part1"]), int(row["part2"])) for row in rows]


@contextmanager
def no_replay():
    """Take off the one clause that replays a game, for games that are too long for it."""
    lists = [listed(game, "postconditions") for game in (play, play_recursive, game_length)]
    saved = [list(clauses) for clauses in lists]
    for clauses in lists:
        clauses[:] = [each for each in clauses if "the reference" not in each.description]
    try:
        yield
    finally:
        for clauses, original in zip(lists, saved, strict=True):
            clauses[:] = original


def python(*arguments, env=(), timeout=900, **options):
    """Run a fresh interpreter as a user would."""
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=USER_ENVIRONMENT | dict(env),
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
        **options,
    )


def pytest_in(folder, *arguments):
    """Run pytest in somebody else's project, and give what it prints."""
    options = "-p", "no:cacheprovider", "-rA", "--tb=short"
    return python("-m", "pytest", *options, *arguments, cwd=folder).stdout


def copy_of_folder(folder, target):
    """Copy a folder of Python, though another process may be writing bytecode in there."""
    return shutil.copytree(folder, target, ignore=shutil.ignore_patterns("*.pyc.*"))


def contents_of(folder):
    """Give all that lies below a folder, with the mode and the bytes of each file."""
    return {
        path: (path.stat().st_mode, path.read_bytes()) if path.is_file() else None
        for path in folder.rglob("*")
    }
