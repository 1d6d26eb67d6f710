"""Somebody's Python file: loading it, and seeing its values through the specified interface."""

import re
import runpy
import shlex
import shutil
import sys
from itertools import islice
from pathlib import Path
from typing import Any

import crabcards
from crabcards import Deck, Split, Stack, Suit
from crabcards import contracts as clauses
from crabcards.checker.python.calls import Case
from crabcards.words import is_integer

WRONG_TYPE = "Returns the specified type"
# Far more than any case has, so that an endless iterator is a wrong result and not a hang.
_MOST_CARDS = 1000
_SUITS = {word.upper(): suit for suit in Suit for word in (suit.name, suit.name[:-1], suit.name[0])}


class Unreadable(Exception):
    """A value has no counterpart among ours. The arguments are a label and what was seen."""


class Subject:
    """A file under check."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.names: dict[str, Any] = {}
        # A module of a package needs the package's name for its relative imports.
        self.root, self.package = path.parent, ""
        while self.root.resolve().name.isidentifier() and (self.root / "__init__.py").is_file():
            self.package = f"{self.root.resolve().name}.{self.package}"
            self.root = self.root.resolve().parent

    def load(self) -> None:
        """Run the file, as an import would."""
        sys.path.append(str(self.root.resolve()))
        self.names = runpy.run_path(str(self.path), run_name=self.package + "checked")

    def defines(self, name: str) -> bool:
        """Tell whether the file has ``name``, and has not merely imported ours."""
        return callable(self.names.get(name)) and self.names[name] is not getattr(crabcards, name)

    def borrowed(self, name: str) -> list[str]:
        """Give the types that we supply for the cases of ``name``."""
        if name in ("play_a_round", "play") and not self.defines("Split"):
            return ["Deck", "Split"]  # Our splits take only our decks.
        takes_decks = name in ("Split", "play_a_round", "play", "compute_score")
        return ["Deck"] if takes_decks and not self.defines("Deck") else []

    def namespace(self, name: str) -> dict[str, Any]:
        """Give the names among which the cases of ``name`` run."""
        theirs = {each: self.names[each] for each in crabcards.__all__ if each in self.names}
        return theirs | {each: getattr(crabcards, each) for each in self.borrowed(name)}

    def observe(self, value: Any, kind: type | tuple[type, type]) -> Any:
        """Translate one of the file's values into ours."""
        if isinstance(kind, tuple):
            if isinstance(value, tuple) and len(value) == len(kind):
                return tuple(map(self.observe, value, kind))
        elif kind is Suit:
            if suit := _SUITS.get(str(getattr(value, "name", value)).upper()):
                return suit
        elif kind is int:
            if is_integer(value):
                return int(value)
        elif self._is_a(value, kind):
            if kind is Split:
                return _build(Split, _deck(value.deck1), _deck(value.deck2))
            if kind is Stack:
                return _build(Stack, cards_in(value))
            return _deck(value) if kind is Deck else value
        raise Unreadable(WRONG_TYPE, f"{value!r} ({type(value).__name__})")

    def _is_a(self, value: object, kind: type) -> bool:
        """Accept our class, the file's, or one of that name which the file does not import."""
        theirs = self.names.get(kind.__name__)
        classes = (kind, theirs) if isinstance(theirs, type) else kind
        return isinstance(value, classes) or type(value).__name__ == kind.__name__

    def command(self, name: str = "", case: Case = ()) -> str:
        """Give a shell line that loads the file, runs ``case`` and prints what it gives."""
        named = f", run_name={self.package + 'checked'!r}" if self.package else ""
        code = ["import runpy, sys", f"sys.path.append({str(self.root)!r})"]
        code.append(f"globals().update(runpy.run_path({str(self.path)!r}{named}))")
        if borrowed := self.borrowed(name):
            code.append(f"from crabcards import {', '.join(borrowed)}")
        line = "; ".join(code + _printing(case))
        on_path = Path(shutil.which("python") or "").parent == Path(sys.executable).parent
        python = "python" if on_path else shlex.quote(sys.executable)
        # Double quotes read better, where the shell leaves everything between them alone.
        quoted = shlex.quote(line) if re.search(r'["$`\\!]', line) else f'"{line}"'
        return f"{python} -c {quoted}"


def cards_in(stack: object) -> list[str]:
    """Read a stack's cards from its ``str``, leniently: the layout has a clause of its own."""
    return re.findall(r"\b\w{1,2}[CDHS]\b", str(stack))


def _printing(case: Case) -> list[str]:
    if not case:
        return []
    *earlier, last = case
    code = [str(call) for call in earlier]
    if last.operation.returns is Split:
        return [*code, f"r = {last.expression}", "print(list(r.deck1), list(r.deck2))"]
    shown = f"list({last.expression})" if last.operation.returns is Deck else last.expression
    variables = [repr(variable) for call in earlier for variable in call.results]
    return [
        *code,
        f"print({', '.join([shown, *variables])}, sep=' | ')" if variables else f"print({shown})",
    ]


def _deck(value: Any) -> Any:
    return _build(Deck, list(islice(value, _MOST_CARDS)))


def _build(kind: Any, *arguments: object) -> Any:
    """Build our value, or name the guard of its constructor that stands in the way."""
    try:
        return kind(*arguments)
    except AssertionError:
        values = clauses.named(kind.__init__, arguments)
        guard = clauses.first_broken(clauses.preconditions(kind.__init__), values)
        seen = f"{kind.__name__}({', '.join(map(repr, arguments))})"
        raise Unreadable(guard and guard.description, seen) from None
