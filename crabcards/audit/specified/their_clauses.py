"""Asks somebody's clauses about a call, as icontract would."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from crabcards import contracts
from crabcards.contracts import Clause
from crabcards.contracts.rehearsal import Rehearsal
from crabcards.running.boundary import Raised, call_theirs


@dataclass(frozen=True)
class Refusal:
    """A clause that refuses some values, and how."""

    clause: str
    #: "is false", or a text such as "raises IndexError".
    how: str


def _ask(clause: Clause, call: Rehearsal) -> bool | Raised:
    """Evaluate one of their conditions."""
    return call_theirs(partial(call.holds, clause))


def first_refusal(clauses: Sequence[Clause], call: Rehearsal) -> Refusal | None:
    """Return the first clause that is false. One that raises refuses the call too."""
    for clause in clauses:
        answer = _ask(clause, call)
        if answer is not True:
            how = str(answer) if isinstance(answer, Raised) else "is false"
            return Refusal(contracts.name_of(clause), how)
    return None


def refusing_precondition(groups: Sequence[Sequence[Clause]], call: Rehearsal) -> Refusal | None:
    """Return a precondition that refuses a call. It is enough if one group accepts it."""
    refusals = [first_refusal(group, call) for group in groups]
    return refusals[0] if refusals and all(refusals) else None


class Postconditions:
    """The postconditions of one function, and which of them have been seen to matter."""

    def __init__(self, clauses: Sequence[Clause]) -> None:
        self.clauses = list(clauses)
        #: The clauses that were the only one to refuse some wrong result.
        self.needed: set[Clause] = set()
        self._seconds = dict.fromkeys(clauses, 0.0)
        self._quickest_first = list(clauses)

    def refusal_of_right(self, call: Rehearsal) -> Refusal | None:
        """Offer a right result, and return the first refusal, if any. Time the clauses on it."""
        for clause in self.clauses:
            started = time.perf_counter()
            refusal = first_refusal([clause], call)
            self._seconds[clause] += time.perf_counter() - started
            if refusal:
                return refusal
        # So that a slow clause sees few of the wrong results.
        self._quickest_first.sort(key=self._seconds.__getitem__)
        return None

    def all_accept(self, call: Rehearsal) -> bool:
        """Tell whether all accept a wrong result. Note a clause that is alone in refusing it."""
        refusing = None
        for clause in self._quickest_first:
            if _ask(clause, call) is True:
                continue
            if clause in self.needed or refusing:
                return False
            refusing = clause
        if refusing:
            self.needed.add(refusing)
        return refusing is None
