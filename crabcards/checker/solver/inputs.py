"""Guesses which files a solver reads its deal from, and how they are laid out."""

import os
import re
from contextlib import suppress
from itertools import islice, permutations
from pathlib import Path

from icontract import ensure, require

from crabcards import InputError, parse_split
from crabcards.checker.solver.feeds import Layout
from crabcards.checker.solver.mirror import entries_below, folders_of, named_paths
from crabcards.combat.words import Position, pool, position

# The puzzle's example, which some solvers test themselves on first.
EXAMPLE = (9, 2, 6, 3, 1), (5, 8, 4, 7, 10)
EXAMPLE_NAME = re.compile(r"(?i)test|ex(ample|_|\b|[0-9])|sample|demo|small|loop|infinite")

_MAX_ENTRIES, _MAX_DEAL_BYTES, _MAX_SOURCE_BYTES = 3_000, 2_000, 100_000
_SOURCES = re.compile(r"\.(py|js|mjs|ts|rb|pl|c|cc|cpp|rs|go|java|kt|cs|hs|lua|php|sh|tcl|jl|r)$")
_LITERAL = re.compile(r"""["']([\w./-]*(?:input[\w./-]*|\.(?:txt|in|dat)))["']""", re.IGNORECASE)
_MISSING = re.compile(
    r"(?i)no ?such ?file|not ?found|ENOENT|can(not|'t) open|could(n't| not)|unable"
)
_ONE_DECK = re.compile(r"(?i)(?:player|deck|\bp)_?([12])(?![0-9])")


@ensure(lambda result: len(result) <= _MAX_SOURCE_BYTES, "Only of a small file")
def _text_of(path: Path, most: int) -> str:
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= most:
            return path.read_bytes().decode(errors="replace")
    return ""


@ensure(
    lambda text, decks, result: result is None or result.write(decks) == text, "Writes that text"
)
def _layout_in(text: str, decks: Position, players: tuple[int, ...]) -> Layout | None:
    """Give the layout that turns these decks into this very text, if there is one."""
    first = decks[players[0] - 1]
    gaps = re.findall(rf"(?=\b{first[0]}(\D+){first[1:2] and first[1]}\b)", text)
    for between in gaps:
        written = [re.escape(between.join(map(str, decks[player - 1]))) for player in players]
        if found := re.fullmatch(r"(?s)(.*)\b" + r"\b(.*)\b".join(written) + r"\b(.*)", text):
            return Layout(players, found.groups(), between)
    return None


@ensure(lambda result: result is None or all(result), "Both players have a card")
def _deal_in(text: str) -> Position | None:
    """Give the deal, if the text is one of the puzzle's kind."""
    with suppress(InputError):
        split = parse_split(text)
        if "layer" in text or (
            pool(split) == set(range(1, len(pool(split)) + 1)) and len(pool(split)) >= 10
        ):
            return position(split)
    return None


@require(lambda path: path.is_absolute(), "An absolute path", enabled=True)
def layout_for(path: Path) -> Layout:
    """Give the layout that the file has, since people edit their input to suit their solver."""
    text = _text_of(path, _MAX_DEAL_BYTES)
    if deal := _deal_in(text):
        return _layout_in(text, deal, (1, 2)) or Layout()
    if not (named := _ONE_DECK.search(path.name) or re.match(r"Player ([12]):", text)):
        return Layout()
    player, cards = int(named[1]), _cards_in(text)
    own = len(cards) > 1 and _layout_in(text, (cards, cards), (player,))
    return own or Layout((player,), ("", "\n"))


@ensure(lambda text, result: all(str(card) in text for card in result), "Numbers of the text")
def _cards_in(text: str) -> tuple[int, ...]:
    """Give the cards, if the text is one deck."""
    found = re.fullmatch(r"(?:Player [12]:)?([0-9,\s]+)", text)
    return tuple(map(int, re.findall("[0-9]+", found[1]))) if found else ()


@ensure(lambda result: len(set(result)) == len(result), "Each once")
def _nearby(command: str) -> list[Path]:
    """Give the files in the solver's folders, and then those up to two folders above."""
    folders = folders_of(command)
    above = [each for folder in folders for each in folder.parents[:2] if len(each.parts) > 2]
    entries = (
        entry
        for folder in [*folders, *above]
        for entry in islice(entries_below(folder), _MAX_ENTRIES)
    )
    return list(dict.fromkeys(Path(entry.path) for entry in entries if entry.is_file()))


@ensure(lambda result: all(path.is_absolute() for path in result), "Absolute paths")
def _from_each_folder(command: str, names: list[str]) -> list[Path]:
    # A name that starts with "/" may be the end of a path that the solver joins itself.
    paths = (
        folder / each
        for name in names
        for each in {name, name.lstrip("/")}
        for folder in folders_of(command)
    )
    found = dict.fromkeys(Path(os.path.abspath(path)) for path in paths)
    return [path for path in found if not os.path.isdir(path)]


@ensure(lambda result: not any(map(os.path.exists, result)), "They are missing")
def named_in_error(command: str, message: str) -> list[Path]:
    """Give the files that an error message says are missing."""
    lines = [line for line in message.splitlines()[-200:] if _MISSING.search(line)]
    quoted = [name for line in lines for name in re.findall(r"""['"]([\w./ ~@-]+)['"]""", line)]
    words = [word.rstrip(".") for line in lines for word in re.findall(r"[\w./~@-]+", line)]
    named = [
        word
        for word in words
        if re.search(r"/|input|\.\w{1,5}$", word) and not word.startswith("java.")
    ]
    paths = _from_each_folder(command, list(dict.fromkeys(quoted + named))[:6])
    return [path for path in paths if not os.path.exists(path)]


@ensure(lambda result: all(len(group) > 0 for group in result), "No empty group")
def candidates(command: str) -> list[list[Path]]:
    """Give groups of files that may hold the deal between them, the likeliest first."""
    nearby, folders = _nearby(command), folders_of(command)
    own = [path for path in nearby if any(map(path.is_relative_to, folders))]
    sources = [
        *named_paths(command).values(),
        *(path for path in own if _SOURCES.search(path.name)),
    ]
    literals = [
        name
        for path in sources[:30]
        for name in _LITERAL.findall(_text_of(path, _MAX_SOURCE_BYTES))
    ]
    named = _from_each_folder(command, list(dict.fromkeys([*literals, "input.txt"]))[:12])
    texts = {path: _text_of(path, _MAX_DEAL_BYTES) for path in dict.fromkeys([*named, *nearby])}
    texts = {
        path: text for path, text in texts.items() if re.fullmatch(r"(?:[\W\d]|Player)+", text)
    }
    deals = {path: deal for path, text in islice(texts.items(), 200) if (deal := _deal_in(text))}
    empty = [path for path in named if not (os.path.exists(path) and path.stat().st_size)]
    real = [
        path
        for path in [*deals, *empty]
        if deals.get(path) != EXAMPLE and not EXAMPLE_NAME.search(path.name)
    ]
    halves = {
        path: _cards_in(text) for path, text in texts.items() if layout_for(path).players != (1, 2)
    }
    pairs = [
        [one, two]
        for one, two in permutations(list(halves)[:20], 2)
        if one.parent == two.parent
        and one < two
        and sorted(halves[one] + halves[two]) == list(range(1, 51))
    ]
    # The example may stand where the real input belongs, or even another day's input.
    others = [
        [path]
        for path in dict.fromkeys([*named, *deals])
        if path not in real and path in own + named
    ]
    return [group for group in [real[:40], *pairs[:2], *others[:4]] if group]
