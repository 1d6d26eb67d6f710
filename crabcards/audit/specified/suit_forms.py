"""Finds the form of a suit that somebody's clauses on ``suit_of`` are written for."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum, EnumType
from typing import Any, TypeAlias

from crabcards import Suit
from crabcards.audit.specified.plans import AuditTrial
from crabcards.contracts import ensure
from crabcards.exercises.interface.suits import SPELLINGS, SYMBOLS, suit_named

#: The value that stands for each suit.
Form: TypeAlias = Mapping[Suit, Any]


@ensure(
    lambda result: all(len(set(map(id, form.values()))) == len(Suit) for form in result),
    "Each form tells the four suits apart",
)
def forms_among(values: Iterable[object]) -> list[Form]:
    """Return the enums of suits among a module's values, then ours, and then the spellings."""
    forms: list[Form] = []
    for value in values:
        if isinstance(value, EnumType):
            members: list[Any] = list(value)
            by_suit = {suit_named(member.name): member for member in reversed(members)}
            if by_suit.keys() >= set(Suit):
                forms.append({suit: by_suit[suit] for suit in Suit})
    forms.append({suit: suit for suit in Suit})
    for spelling in SPELLINGS:
        for in_case in str.lower, str.title, str.upper:
            forms.append({suit: in_case(name) for suit, name in spelling.items()})
    for style in range(2):  # Filled, and hollow.
        forms.append({suit: symbols[style] for suit, symbols in SYMBOLS.items()})
    return forms


def best_form(
    forms: Sequence[Form], trials: Sequence[AuditTrial], accepts: Callable[[AuditTrial, Any], bool]
) -> Form | None:
    """Return the form in which the clauses most often tell the right suit from some wrong one.

    Return None if they seem written for a form that we do not know. Clauses on the Dutch letters
    ``K``, ``R``, ``H`` and ``S`` accept our ``H`` and ``S``, but never our ``C`` or ``D``.
    """
    scores = []
    for form in forms:
        accepting = [trial for trial in trials if accepts(trial, form[Suit(trial.right)])]
        telling = [
            trial for trial in accepting if not all(accepts(trial, suit) for suit in form.values())
        ]
        scores.append((len(telling), len(accepting)))
    best = forms[scores.index(max(scores))]
    accepted = [any(accepts(trial, suit) for trial in trials) for suit in best.values()]
    is_an_enum = isinstance(best[Suit.CLUBS], Enum)
    return best if all(accepted) or (is_an_enum and any(accepted)) else None
