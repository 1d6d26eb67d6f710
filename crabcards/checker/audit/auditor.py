"""Tells whether the clauses of a function accept the right result, and no other."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from types import SimpleNamespace
from typing import Any

from icontract import ensure, invariant, require

from crabcards import contracts
from crabcards.checker.audit.suit_forms import best_form, forms_among
from crabcards.checker.audit.their_clauses import (
    Postconditions,
    Values,
    first_refusal,
    refusing_precondition,
)
from crabcards.checker.audit.their_values import TheirValues
from crabcards.checker.audit.trials import AuditPlan, AuditTrial
from crabcards.checker.boundary import TheirError, result_of
from crabcards.checker.interface.kinds import SUIT, Conventions, Pair
from crabcards.checker.interface.operations import Definition, Operation
from crabcards.checker.interface.submission import OURS, Submission
from crabcards.checker.outcomes import NotJudged, or_not_judged
from crabcards.checker.reports import Finding, Verdict
from crabcards.contracts import WHEN_BUILT, Clause, Function

_MAY_BE_AN_OPERAND = "the result may be an operand itself, where both hold the same cards"


@invariant(lambda self: "OLD" in self.before, "The snapshots are taken", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class _Accepted:
    """A trial whose call and right ending the clauses accept, with the values before the call."""

    trial: AuditTrial
    before: Values


@invariant(
    lambda self: self.values.operation.audit is self.plan,
    "It follows the plan of its own operation",
    check_on=WHEN_BUILT,
)
class _Auditor:
    """Offers the trials of a plan to the clauses of one function."""

    def __init__(
        self, plan: AuditPlan, function: Function, values: TheirValues, clauses: Sequence[Clause]
    ) -> None:
        self.name = values.operation.function.__qualname__
        self.plan = plan
        self.values = values
        self.preconditions = contracts.precondition_groups(function)
        self.snapshots = contracts.snapshots(function)
        self.postconditions = Postconditions(clauses)

    @ensure(
        lambda self, result: result.verdict != Verdict.COMPLETE or self.postconditions.clauses,
        "Nothing is complete without a postcondition",
    )
    def audit(self) -> Finding:
        """Try the right endings first, and then the wrong ones and the forbidden calls."""
        offers = [self._offer_right_ending(trial) for trial in self.plan.trials()]
        accepted = [offer for offer in offers if isinstance(offer, _Accepted)]
        too_strong = next((offer for offer in offers if isinstance(offer, Finding)), None)
        # A function without postconditions is too weak, whatever else is wrong with it.
        if too_strong and self.postconditions.clauses:
            return too_strong
        finding = self._wrong_ending(accepted) or self._forbidden_call() or too_strong
        if finding:
            return finding
        note = _MAY_BE_AN_OPERAND if self._accepts_an_operand_as_result(accepted) else ""
        redundant = tuple(
            contracts.name_of(clause)
            for clause in self.postconditions.clauses
            if clause not in self.postconditions.needed
        )
        return Finding(
            self.name, Verdict.COMPLETE, bound=self.plan.bound, redundant=redundant, note=note
        )

    @ensure(
        lambda result: isinstance(result, _Accepted) or result.verdict == Verdict.TOO_STRONG,
        "To refuse what is right is to be too strong",
    )
    def _offer_right_ending(self, trial: AuditTrial) -> _Accepted | Finding:
        """See that nothing refuses a valid call or its right ending. Otherwise it is too strong."""
        try:
            before = self.values.before(trial.arguments)
            if refusal := refusing_precondition(self.preconditions, before):
                reason = f"a precondition {refusal.how} on a valid input"
                return self._too_strong(trial, reason, refusal.clause)
            before["OLD"] = self._take_snapshots(before)
        except TheirError as error:
            reason = f"a constructor, an invariant or a snapshot {error.raised} on a valid input"
            return self._too_strong(trial, reason, result_of(error.raised.error.__str__))
        after = self.values.after(before, trial.right)
        if after is None:
            return self._too_strong(trial, "a constructor or an invariant refuses the right result")
        if refusal := self.postconditions.refusal_of_right(after):
            reason = f"a postcondition {refusal.how} on the right result"
            return self._too_strong(trial, reason, refusal.clause)
        return _Accepted(trial, before)

    def _take_snapshots(self, before: Values) -> SimpleNamespace:
        old = SimpleNamespace()
        for snapshot in self.snapshots:
            named = {name: before[name] for name in snapshot.parameters if name in before}
            setattr(old, snapshot.label, result_of(partial(snapshot.condition, **named)))
        return old

    @ensure(lambda result: result.input and result.right, "Shows the call and its right ending")
    def _too_strong(self, trial: AuditTrial, reason: str, clause: str = "") -> Finding:
        call = self.values.call_as_code(trial.arguments)
        right = self.values.ending_as_code(trial.right)
        return Finding(self.name, Verdict.TOO_STRONG, reason, call, right=right, clause=clause)

    @ensure(
        lambda result: result is None or result.wrong != result.right,
        "What it calls wrong is not the right ending",
    )
    def _wrong_ending(self, accepted: Sequence[_Accepted]) -> Finding | None:
        """Find the first wrong ending that every postcondition accepts."""
        for offer in accepted:
            trial = offer.trial
            tried = {trial.right}
            for wrong in trial.wrong:
                if wrong in tried:
                    continue
                tried.add(wrong)
                after = self.values.after(offer.before, wrong)
                if after is not None and self.postconditions.all_accept(after):
                    has_clauses = bool(self.postconditions.clauses)
                    return Finding(
                        self.name,
                        Verdict.TOO_WEAK,
                        "every clause accepts a wrong result"
                        if has_clauses
                        else "it has no postcondition",
                        input=self.values.call_as_code(trial.arguments),
                        wrong=self.values.ending_as_code(wrong),
                        right=self.values.ending_as_code(trial.right),
                    )
        return None

    @ensure(
        lambda self, result: result is None or self.plan.forbidden, "Only if some call is forbidden"
    )
    def _forbidden_call(self) -> Finding | None:
        """Find the first forbidden call that no precondition refuses."""
        for arguments in self.plan.forbidden:
            try:
                before = self.values.before(arguments)
            except TheirError:
                continue  # A constructor has refused it.
            if refusing_precondition(self.preconditions, before) is None:
                reason = "no precondition refuses a forbidden call"
                return Finding(
                    self.name, Verdict.TOO_WEAK, reason, self.values.call_as_code(arguments)
                )
        return None

    @ensure(lambda self, result: not result or self.values.operands, "Only for a method of a stack")
    def _accepts_an_operand_as_result(self, accepted: Sequence[_Accepted]) -> bool:
        """Offer an operand itself as the (first) result, where both hold the same cards."""
        gives_a_pair = isinstance(self.values.operation.returns, Pair)
        answers = []
        for offer in accepted:
            result, left = self.values.parts_of(offer.trial.right)
            after: Any = self.values.after(offer.before, offer.trial.right)
            for name, cards in zip(self.values.operands, left, strict=False):
                if cards == (result[0] if gives_a_pair else result):
                    aliased = (after[name], after["result"][1]) if gives_a_pair else after[name]
                    # All are offered, since a clause may be needed for just one of them.
                    answers.append(self.postconditions.all_accept(after | {"result": aliased}))
        return any(answers)


def function_in(submission: Submission, operation: Operation) -> Function | None:
    """Give the submission's function or method for an operation, if it has one."""
    found = submission.names.get(operation.name)
    if operation.function.__name__ != operation.name:
        found = getattr(found, operation.function.__name__, None)
    return found if callable(found) else None


@ensure(
    lambda operation, result: result.name == operation.function.__qualname__,
    "Under the specified name, whatever theirs is called",
)
@require(lambda operation: operation.audit is not None, "It can be audited", enabled=True)
def audit_function(
    operation: Operation,
    function: Function,
    submission: Submission,
    clauses: Sequence[Clause] | None = None,
) -> Finding:
    """Audit a function's postconditions, or else just ``clauses``, in the submission's classes."""
    with contracts.without_messages():
        finding = or_not_judged(lambda: _audit(operation, function, submission, clauses))
    if isinstance(finding, NotJudged):
        return Finding(operation.function.__qualname__, Verdict.NOT_JUDGED, finding.cause)
    return finding


def _audit(
    operation: Operation,
    function: Function,
    submission: Submission,
    clauses: Sequence[Clause] | None,
) -> Finding:
    plan = operation.audit
    assert plan is not None
    if clauses is None:
        clauses = contracts.postconditions(function)
    conventions = Conventions({**OURS, **submission.namespace(Definition([operation]))})
    values = TheirValues(operation, function, conventions)
    if operation.returns is SUIT:
        suits = best_form(
            forms_among(getattr(inspect.unwrap(function), "__globals__", {}).values()),
            plan.trials(),
            lambda trial, suit: (
                not first_refusal(clauses, values.before(trial.arguments) | {"result": suit})
            ),
        )
        values = TheirValues(operation, function, replace(conventions, suits=suits))
    return _Auditor(plan, function, values, clauses).audit()
