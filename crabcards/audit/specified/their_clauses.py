"""Asks somebody's clauses about a call, as icontract would."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from icontract import snapshot

from crabcards import contracts
from crabcards.contracts import WHEN_BUILT, Clause, ensure, invariant
from crabcards.contracts.rehearsal import Rehearsal
from crabcards.running.boundary import Raised, call_theirs


@invariant(
    lambda self: self.how == "is false" or self.how.startswith("raises "),
    "It is false, or it raises",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class FalseClause:
    """A clause that refuses some values, and how."""

    clause: str
    how: str


def ask(clause: Clause, call: Rehearsal) -> bool | Raised:
    """Evaluate one of their conditions."""
    return call_theirs(partial(call.holds, clause))


@ensure(
    lambda clauses, result: result is None or result.clause in map(contracts.name_of, clauses),
    "It names one of the clauses",
)
def first_refusal(clauses: Sequence[Clause], call: Rehearsal) -> FalseClause | None:
    """Give the first clause that is false. One that raises refuses the call too."""
    for clause in clauses:
        answer = ask(clause, call)
        if answer is not True:
            how = str(answer) if isinstance(answer, Raised) else "is false"
            return FalseClause(contracts.name_of(clause), how)
    return None


@ensure(
    lambda groups, result: result is None or all(groups),
    "A group without preconditions accepts every call",
)
def refusing_precondition(
    groups: Sequence[Sequence[Clause]], call: Rehearsal
) -> FalseClause | None:
    """Give a precondition that refuses a call. It is enough if one group accepts it."""
    refusals = [first_refusal(group, call) for group in groups]
    return refusals[0] if refusals and all(refusals) else None


@invariant(
    lambda self: self.needed <= set(self.clauses),
    "Only its own clauses are needed",
    check_on=WHEN_BUILT,
)
class Postconditions:
    """The postconditions of one function, and which of them have been seen to matter."""

    def __init__(self, clauses: Sequence[Clause]) -> None:
        self.clauses = list(clauses)
        #: The clauses that were the only one to refuse some wrong result.
        self.needed: set[Clause] = set()
        self._seconds = dict.fromkeys(clauses, 0.0)
        self._quickest_first = list(clauses)

    @ensure(lambda self: set(self._quickest_first) == set(self.clauses), "Sorting them loses none")
    def refusal_of_right(self, call: Rehearsal) -> FalseClause | None:
        """Offer a right result, and time the clauses on it."""
        for clause in self.clauses:
            started = time.perf_counter()
            refusal = first_refusal([clause], call)
            self._seconds[clause] += time.perf_counter() - started
            if refusal:
                return refusal
        # So that a slow clause sees few of the wrong results.
        self._quickest_first.sort(key=self._seconds.__getitem__)
        return None

    @snapshot(lambda self: len(self.needed), name="needed")
    @ensure(
        lambda self, result, OLD: len(self.needed) - OLD.needed in ((0,) if result else (0, 1)),
        "Only a refusal shows that a clause is needed, and only of one",
    )
    def all_accept(self, call: Rehearsal) -> bool:
        """Offer a wrong result, and note a clause that stands alone against it."""
        refusing = None
        for clause in self._quickest_first:
            if ask(clause, call) is True:
                continue
            if clause in self.needed or refusing:
                return False
            refusing = clause
        if refusing:
            self.needed.add(refusing)
        return refusing is None
