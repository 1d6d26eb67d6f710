"""Tells whether the clauses of a function accept the right result, and no other."""

import inspect
from collections.abc import Collection, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial

from crabcards import contracts
from crabcards.audit.findings import ACCEPTS_WRONG, NO_COPY, NO_POSTCONDITION, Finding, Verdict
from crabcards.audit.general.anatomy import changed_since, states_of
from crabcards.audit.specified.plans import PLANS
from crabcards.audit.specified.suit_forms import best_form, forms_among
from crabcards.audit.specified.their_clauses import (
    Postconditions,
    first_refusal,
    refusing_precondition,
)
from crabcards.audit.specified.their_values import TheirValues
from crabcards.audit.specified.trials import AuditPlan, AuditTrial, CallEnding
from crabcards.audit.verdicts import stopped_finding, unjudged_finding
from crabcards.contracts import WHEN_BUILT, Clause, Function, ensure, invariant
from crabcards.contracts.rehearsal import Rehearsal
from crabcards.exercises.interface.kinds import SUIT, Conventions, Pair
from crabcards.exercises.interface.operations import Definition, Operation
from crabcards.exercises.interface.submission import OURS, Submission
from crabcards.reports.outcomes import NotJudged, or_not_judged
from crabcards.running.boundary import TheirError, TheyStopped, call_theirs, result_of
from crabcards.running.effects import Effect, Guard, guarded, leftovers_guarded, temporary_folder

_UNKNOWN_SUITS = (
    "its clauses do not accept all four suits in any form that we know: an enum with their English"
    " names, or a text with a name, a letter or a symbol"
)
_MAY_BE_AN_OPERAND = "the result may be an operand itself, where both hold the same cards"


@invariant(lambda self: "result" in self.call.values, "It was offered", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class _Accepted:
    """A trial whose call and right ending the clauses accept."""

    trial: AuditTrial
    call: Rehearsal


class _Auditor:
    """Offers the trials of a plan to the clauses of one function."""

    def __init__(
        self, plan: AuditPlan, function: Function, values: TheirValues, clauses: Sequence[Clause]
    ) -> None:
        self.name = values.operation.function.__qualname__
        self.plan = plan
        self.values = values
        self.preconditions = contracts.precondition_groups(function)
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
            call = self.values.before(trial.arguments)
            with call.running():
                if refusal := refusing_precondition(self.preconditions, call):
                    reason = f"a precondition {refusal.how} on a valid input"
                    return self._too_strong(trial, reason, refusal.clause)
                result_of(call.take_snapshots)
        except TheirError as error:
            reason = f"a constructor, an invariant or a snapshot {error.raised} on a valid input"
            return self._too_strong(trial, reason, result_of(error.raised.error.__str__))
        after = self.values.after(call, trial.right)
        if after is None:
            return self._too_strong(trial, "a constructor or an invariant refuses the right result")
        with call.running(), after:
            refusal = self.postconditions.refusal_of_right(call)
        if refusal:
            reason = f"a postcondition {refusal.how} on the right result"
            finding = self._too_strong(trial, reason, refusal.clause)
            return replace(finding, note=self._aliases(call, trial.right))
        return _Accepted(trial, call)

    @ensure(lambda call, result: not result or call.old, "Only of a snapshot")
    def _aliases(self, call: Rehearsal, ending: CallEnding) -> str:
        """Name the snapshots that change with the operands, if the call ends so."""
        before = states_of(call.old)
        with self.values.after(call, ending) or nullcontext():
            changed = changed_since(before, call.old)
        return "\n".join(map(NO_COPY.format, changed))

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
            wrong = self._first_accepted(offer)
            if wrong is not None:
                return Finding(
                    self.name,
                    Verdict.TOO_WEAK,
                    ACCEPTS_WRONG if self.postconditions.clauses else NO_POSTCONDITION,
                    input=self.values.call_as_code(offer.trial.arguments),
                    wrong=self.values.ending_as_code(wrong),
                    right=self.values.ending_as_code(offer.trial.right),
                    note=self._aliases(offer.call, wrong),
                )
        return None

    @ensure(lambda offer, result: result != offer.trial.right, "Never the right ending")
    def _first_accepted(self, offer: _Accepted) -> CallEnding | None:
        tried = {offer.trial.right}
        with offer.call.running():
            for wrong in offer.trial.wrong:
                after = None if wrong in tried else self.values.after(offer.call, wrong)
                tried.add(wrong)
                if after is None:
                    continue
                with after:
                    if self.postconditions.all_accept(offer.call):
                        return wrong
        return None

    @ensure(
        lambda self, result: result is None or self.plan.forbidden, "Only if some call is forbidden"
    )
    def _forbidden_call(self) -> Finding | None:
        """Find the first forbidden call that no precondition refuses."""
        for arguments in self.plan.forbidden:
            try:
                call = self.values.before(arguments)
            except TheirError:
                continue  # A constructor has refused it.
            with call.running():
                refusal = refusing_precondition(self.preconditions, call)
            if refusal is None:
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
            values = offer.call.values
            for name, cards in zip(self.values.operands, left, strict=False):
                if cards != (result[0] if gives_a_pair else result):
                    continue
                after = self.values.after(offer.call, offer.trial.right)
                with offer.call.running(), after or nullcontext():
                    operand = values[name]
                    values["result"] = (operand, values["result"][1]) if gives_a_pair else operand
                    # All are offered, since a clause may be needed for just one of them.
                    answers.append(self.postconditions.all_accept(offer.call))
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
def audit_function(
    operation: Operation,
    function: Function,
    submission: Submission,
    clauses: Sequence[Clause] | None = None,
    *,
    allow_effects: Collection[str] = (),
) -> Finding:
    """Audit a function's postconditions, or else just ``clauses``, in the submission's classes."""
    name = operation.function.__qualname__
    guard = Guard([temporary_folder()], is_lifted=name in allow_effects)
    leftovers = nullcontext() if allow_effects else leftovers_guarded(function.__module__)
    with contracts.without_messages(), guarded(guard), leftovers:
        try:
            finding = or_not_judged(lambda: _audit(operation, function, submission, clauses))
        except TheyStopped as stop:
            if not isinstance(stop.raised.error, Effect):
                raise
            return stopped_finding(name, str(stop.raised.error), name)
    if effect := guard.take_stopped():  # Their code has swallowed it.
        return stopped_finding(name, str(effect), name)
    if isinstance(finding, NotJudged):
        return unjudged_finding(name, finding)
    return finding


def _audit(
    operation: Operation,
    function: Function,
    submission: Submission,
    clauses: Sequence[Clause] | None,
) -> Finding:
    plan = PLANS[operation.function.__qualname__]
    assert plan is not None
    if clauses is None:
        clauses = contracts.postconditions(function)
    conventions = Conventions({**OURS, **submission.namespace(Definition([operation]))})
    values = TheirValues(operation, function, conventions)
    if operation.returns is SUIT:
        suits = best_form(
            forms_among(getattr(inspect.unwrap(function), "__globals__", {}).values()),
            plan.trials(),
            partial(_accepts_suit, values, clauses),
        )
        if suits is None:
            return Finding(operation.function.__qualname__, Verdict.NOT_JUDGED, _UNKNOWN_SUITS)
        values = TheirValues(operation, function, replace(conventions, suits=suits))
    return _Auditor(plan, function, values, clauses).audit()


def _accepts_suit(
    values: TheirValues, clauses: Sequence[Clause], trial: AuditTrial, suit: object
) -> bool:
    call = values.before(trial.arguments)
    with call.running():
        call_theirs(call.take_snapshots)
        call.values["result"] = suit
        return first_refusal(clauses, call) is None
