"""The clauses of the library to which other people's code is held."""

import ast
from collections.abc import Mapping, Sequence

from crabcards import Stack, contracts, play
from crabcards.combat.reference import replayed
from crabcards.contracts import Clause, Function

# The engine is proved to end as the reference does, and it is much quicker on long games.
_BY_ENGINE = Clause(
    "Ends as the reference does", lambda split, result: result == play(split), ("split", "result")
)
# A clause that names one of these is left out. No exercise asks for `NotImplemented`.
_LEFT_OUT = {"NotImplemented", replayed.__name__}


class Violation(Exception):
    """What their code did breaks the clause with this label."""

    def __init__(self, label: str, got: str, error: BaseException | None = None) -> None:
        self.label = label
        #: What their code did, in words.
        self.got = got
        #: The exception of theirs that breaks the clause, if it is one that does.
        self.error = error


def cards_in_repr(text: str) -> list[object] | None:
    """Return the list from which an expression builds a stack, or None if it does not."""
    try:
        call = ast.parse(text, mode="eval").body
        if not isinstance(call, ast.Call) or ast.unparse(call.func) != "Stack":
            return None
        (argument,) = [*call.args, *(keyword.value for keyword in call.keywords)]
        cards = ast.literal_eval(argument)
    except (SyntaxError, ValueError, TypeError, RecursionError):
        return None
    return cards if isinstance(cards, list) else None


# Ours fixes the quotes and the spaces too. The exercise asks for any such expression.
_ANY_REPR = Clause(
    "Builds an equal stack from a list",
    lambda self, result: result == f"Stack({list(self)})" or cards_in_repr(result) == list(self),
    ("self", "result"),
)


def postconditions_for_others(function: Function) -> list[Clause]:
    """Return the postconditions that somebody else's version of our function must meet."""
    if function is Stack.__repr__:
        return [_ANY_REPR]
    clauses = [
        clause
        for clause in contracts.postconditions(function)
        if _LEFT_OUT.isdisjoint(clause.condition.__code__.co_names)
    ]
    if function is play:
        clauses.append(_BY_ENGINE)
    return clauses


def first_broken(clauses: Sequence[Clause], values: Mapping[str, object]) -> Clause | None:
    """Evaluate the clauses in turn, and return the first that does not hold."""
    for clause in clauses:
        if not clause.evaluate(values):
            return clause
    return None
