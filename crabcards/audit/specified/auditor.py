"""Tells whether the clauses of a function accept the right result, and no other."""

import inspect
from collections.abc import Collection, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial

from crabcards import contracts
from crabcards.audit.reports import (
    ACCEPTS_WRONG,
    NO_COPY,
    NO_POSTCONDITION,
    AuditVerdict,
    FunctionReport,
    stopped,
    unjudged,
)
from crabcards.audit.specified.plans import AuditPlan, AuditTrial, CallEnding
from crabcards.audit.specified.suit_forms import best_form, forms_among
from crabcards.audit.specified.their_clauses import (
    Postconditions,
    first_refusal,
    refusing_precondition,
)
from crabcards.audit.specified.their_values import TheirValues
from crabcards.audit.values.state import changed_since, states_of
from crabcards.contracts import Clause, Function, ensure
from crabcards.contracts.rehearsal import Rehearsal
from crabcards.exercises.interface.kinds import SUIT, Conventions, Pair
from crabcards.exercises.interface.operations import Definition
from crabcards.exercises.interface.submission import OURS, Submission
from crabcards.reports.outcomes import NotJudged, or_not_judged
from crabcards.running.boundary import TheirError, TheyStopped, call_theirs, result_of
from crabcards.running.effects import Effect, Guard, guarded, leftovers_guarded, temporary_folder

_UNKNOWN_SUITS = (
    "its clauses do not accept all four suits in any form that we know: an enum with their English"
    " names, or a text with a name, a letter or a symbol"
)
_MAY_BE_AN_OPERAND = "the result may be an operand itself, where both hold the same cards"


@dataclass(frozen=True)
class Specified:
    """The user's version of one of the seven functions, with the user's classes."""

    plan: AuditPlan
    theirs: Function
    submission: Submission


@dataclass(frozen=True)
class _Accepted:
    """A trial whose call and right ending the clauses accept."""

    trial: AuditTrial
    call: Rehearsal


class _Auditor:
    """Offers the trials of a plan to the clauses of one function."""

    def __init__(
        self, plan: AuditPlan, values: TheirValues, clauses: Sequence[Clause], counts_all: bool
    ) -> None:
        self.name = plan.name
        self.plan = plan
        self.values = values
        self.preconditions = contracts.precondition_groups(values.function)
        self.postconditions = Postconditions(clauses)
        #: Whether to go on after a wrong result is accepted, so as to find the share.
        self.counts_all = counts_all
        self.refused = 0
        self.tried = 0

    @ensure(
        lambda self, result: result.verdict != AuditVerdict.COMPLETE or self.postconditions.clauses,
        "Nothing is complete without a postcondition",
    )
    def audit(self) -> FunctionReport:
        """Return the report. Try the right endings, then the wrong ones, then forbidden calls."""
        offers = [self._offer_right_ending(trial) for trial in self.plan.trials()]
        accepted = [offer for offer in offers if isinstance(offer, _Accepted)]
        too_strong = next((offer for offer in offers if isinstance(offer, FunctionReport)), None)
        # A function without postconditions is too weak, whatever else is wrong with it.
        if too_strong and self.postconditions.clauses:
            return too_strong
        too_weak = self._accepted_wrong_ending(accepted) or self._accepted_forbidden_call()
        if too_weak:
            return self._with_counts(too_weak)
        if too_strong:
            return too_strong
        note = _MAY_BE_AN_OPERAND if self._accepts_an_operand_as_result(accepted) else ""
        redundant = tuple(
            contracts.name_of(clause)
            for clause in self.postconditions.clauses
            if clause not in self.postconditions.needed
        )
        complete = FunctionReport(
            self.name, AuditVerdict.COMPLETE, bound=self.plan.bound, redundant=redundant, note=note
        )
        return self._with_counts(complete)

    def _with_counts(self, report: FunctionReport) -> FunctionReport:
        if not self.counts_all:
            return report
        return replace(report, refused=self.refused, tried=self.tried)

    def _offer_right_ending(self, trial: AuditTrial) -> _Accepted | FunctionReport:
        """Return the call, or "too strong" if something refuses it or its right ending."""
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
            report = self._too_strong(trial, reason, refusal.clause)
            return replace(report, note=self._note_on_snapshots(call, trial.right))
        return _Accepted(trial, call)

    def _note_on_snapshots(self, call: Rehearsal, ending: CallEnding) -> str:
        """Return a line for each snapshot that changes with the operands, in that ending."""
        before = states_of(call.old)
        with self.values.after(call, ending) or nullcontext():
            changed = changed_since(before, call.old)
        return "\n".join(map(NO_COPY.format, changed))

    def _too_strong(self, trial: AuditTrial, reason: str, clause: str = "") -> FunctionReport:
        call = self.values.call_as_code(trial.arguments)
        right = self.values.ending_as_code(trial.right)
        return FunctionReport(
            self.name, AuditVerdict.TOO_STRONG, reason, call, right=right, clause=clause
        )

    @ensure(
        lambda result: result is None or result.wrong != result.right,
        "The wrong result that is shown differs from the right one",
    )
    def _accepted_wrong_ending(self, accepted: Sequence[_Accepted]) -> FunctionReport | None:
        """Return "too weak" for the first wrong ending that every postcondition accepts."""
        report = None
        for offer in accepted:
            wrong = self._first_accepted(offer)
            if wrong is not None and report is None:
                report = FunctionReport(
                    self.name,
                    AuditVerdict.TOO_WEAK,
                    ACCEPTS_WRONG if self.postconditions.clauses else NO_POSTCONDITION,
                    input=self.values.call_as_code(offer.trial.arguments),
                    wrong=self.values.ending_as_code(wrong),
                    right=self.values.ending_as_code(offer.trial.right),
                    note=self._note_on_snapshots(offer.call, wrong),
                )
            if report and not self.counts_all:
                break
        return report

    def _first_accepted(self, offer: _Accepted) -> CallEnding | None:
        seen = {offer.trial.right}
        accepted = []
        with offer.call.running():
            for wrong in offer.trial.wrong:
                after = None if wrong in seen else self.values.after(offer.call, wrong)
                seen.add(wrong)
                if after is None:
                    continue
                self.tried += 1
                with after:
                    if self.postconditions.all_accept(offer.call):
                        accepted.append(wrong)
                    else:
                        self.refused += 1
                if accepted and not self.counts_all:
                    break
        return accepted[0] if accepted else None

    def _accepted_forbidden_call(self) -> FunctionReport | None:
        """Return "too weak" for the first forbidden call that no precondition refuses."""
        for arguments in self.plan.forbidden:
            try:
                call = self.values.before(arguments)
            except TheirError:
                continue  # A constructor has refused it.
            with call.running():
                refusal = refusing_precondition(self.preconditions, call)
            if refusal is None:
                self.tried += 1  # It counts as a wrong result that was accepted.
                reason = "no precondition refuses a forbidden call"
                return FunctionReport(
                    self.name, AuditVerdict.TOO_WEAK, reason, self.values.call_as_code(arguments)
                )
        return None

    def _accepts_an_operand_as_result(self, accepted: Sequence[_Accepted]) -> bool:
        """Tell whether an operand passes as the (first) result, if both hold the same cards."""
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


def audit_specified(
    specified: Specified,
    clauses: Sequence[Clause] | None = None,
    *,
    allow_effects: Collection[str] = (),
    counts_all: bool = False,
) -> FunctionReport:
    """Return the report on the user's version of a specified function.

    :param clauses: the postconditions to audit. By default, all of the function's.
    :param counts_all: whether to offer all wrong results, and count those that are refused.
    """
    name = specified.plan.name
    if clauses is None:
        clauses = contracts.postconditions(specified.theirs)
    guard = Guard([temporary_folder()], is_lifted=name in allow_effects)
    leftovers = nullcontext() if allow_effects else leftovers_guarded(specified.theirs.__module__)
    with contracts.without_messages(), guarded(guard), leftovers:
        try:
            report = or_not_judged(partial(_audit, specified, clauses, counts_all))
        except TheyStopped as stop:
            if not isinstance(stop.raised.error, Effect):
                raise
            return stopped(name, str(stop.raised.error), name)
    if effect := guard.take_stopped():  # Their code has swallowed it.
        return stopped(name, str(effect), name)
    return unjudged(name, report) if isinstance(report, NotJudged) else report


def _audit(
    specified: Specified, clauses: Sequence[Clause], counts_all: bool
) -> FunctionReport | NotJudged:
    plan, function = specified.plan, specified.theirs
    classes = specified.submission.namespace(Definition([plan.operation]))
    values = TheirValues(plan.operation, function, Conventions({**OURS, **classes}))
    if plan.operation.returns is SUIT:
        names = getattr(inspect.unwrap(function), "__globals__", {})
        accepts = partial(_accepts_suit, values, clauses)
        suits = best_form(forms_among(names.values()), plan.trials(), accepts)
        if suits is None:
            return NotJudged(_UNKNOWN_SUITS)
        values = TheirValues(plan.operation, function, replace(values.conventions, suits=suits))
    return _Auditor(plan, values, clauses, counts_all).audit()


def _accepts_suit(
    values: TheirValues, clauses: Sequence[Clause], trial: AuditTrial, suit: object
) -> bool:
    call = values.before(trial.arguments)
    with call.running():
        call_theirs(call.take_snapshots)
        call.values["result"] = suit
        return first_refusal(clauses, call) is None
