"""The specified names that somebody's files hold."""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any, get_origin

import crabcards
from crabcards.contracts import ensure
from crabcards.exercises.interface.operations import Definition

#: The library's public names. A file may import any of them.
OURS: Mapping[str, Any] = {name: getattr(crabcards, name) for name in crabcards.__all__}


def _is_alias(value: object) -> bool:
    """Tell whether a value only names one of Python's types, as ``list[int]`` does."""
    named = get_origin(value) or value
    return any(named is sequence for sequence in (list, tuple, deque))


class Submission:
    """The functions and classes of some modules. The first module to define a name wins."""

    def __init__(self, namespaces: Sequence[Mapping[str, Any]]) -> None:
        self.names: dict[str, Any] = {}
        #: The type that stands for a deck, after a line such as ``Deck = list[int]``.
        self.deck_alias: type | None = None
        for name, ours in OURS.items():
            found = [space[name] for space in namespaces if callable(space.get(name))]
            aliases = [value for value in found if _is_alias(value)]
            found = [value for value in found if not _is_alias(value)]
            if aliases and name == "Deck":
                self.deck_alias = get_origin(aliases[0]) or aliases[0]
            their_own = [value for value in found if value is not ours]
            if found:
                self.names[name] = their_own[0] if their_own else ours

    def defines(self, name: str) -> bool:
        """Tell whether it has a function or a class of its own under ``name``."""
        return self.names.get(name, OURS[name]) is not OURS[name]

    def borrowed(self, definition: Definition) -> list[str]:
        """Return the classes that we supply for the cases of a definition."""
        if "Split" in definition.needs and not self.defines("Split"):
            return ["Deck", "Split"]  # Our splits take only our decks.
        return [name for name in definition.needs if not self.defines(name)]

    @ensure(
        lambda self, definition, result: (
            result.get(definition.name) is self.names.get(definition.name)
        ),
        "The name under check is never replaced by the library's",
    )
    def namespace(self, definition: Definition) -> dict[str, Any]:
        """Return the global variables for the cases of a definition: theirs, and those we lend."""
        borrowed = {name: OURS[name] for name in self.borrowed(definition)}
        if self.deck_alias and list(borrowed) == ["Deck"]:
            borrowed["Deck"] = self.deck_alias
        return self.names | borrowed
