"""Looks for the smallest call on which a function's contracts accept a near miss."""

import time
import traceback
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from hypothesis import Phase, Verbosity, settings
from hypothesis.errors import Flaky
from icontract import ViolationError, ensure, invariant, require

from crabcards.contracts import WHEN_BUILT
from crabcards.contracts.calls import is_from_postcondition_or_invariant
from crabcards.generation.auditing.offers import WatchedCall, Witness
from crabcards.generation.calls import Call
from crabcards.generation.errors import NotTested, SmallCallOverLimit
from crabcards.generation.example import Example
from crabcards.generation.internals import mark_as_given
from crabcards.generation.options import Options
from crabcards.generation.runner import ON_TIME_LIMITS, run
from crabcards.generation.script import Code
from crabcards.generation.targets import Target
from crabcards.generation.trial import FAILURES, End, Trial, try_once

# Seeded, so that an audit can stand in CI.
_SETTINGS = settings(
    settings.get_profile("default"),
    max_examples=100,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate, Phase.shrink],
    report_multiple_bugs=False,
    print_blob=False,
    verbosity=Verbosity.quiet,
)
# The search goes by the examples that get a call, however few they are.
_MAX_REJECTED = 0.99
#: After so much processor time, the search ends with what it has.
_SECONDS = 10
#: It also ends when so many near misses were refused, on at least so many calls.
_ENOUGH_REFUSED = 1000
_ENOUGH_CALLS = 30


class _Found(Exception):
    """The search has what it looks for. It is raised so that Hypothesis shrinks the call."""


class _Over(BaseException):
    """Ends a search at once. Hypothesis would shrink an ``Exception`` instead."""


@invariant(lambda self: self.call != "", "Names its call", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Raising:
    """A call that its preconditions allow, and what it raised."""

    call: str
    error: BaseException


@invariant(
    lambda self: self.witness is None or self.witness_call != "",
    "A witness comes with its call",
    check_on=WHEN_BUILT,
)
@dataclass(eq=False)
class Evidence:
    """All that a search has seen of one function."""

    #: How many calls returned, and how many of their near misses were refused.
    calls: int = 0
    refused: int = 0
    witness_call: str = ""
    witness: Witness | None = None
    #: The shortest call that violated a contract, and the shortest that raised anything else.
    violation: Raising | None = None
    crash: Raising | None = None
    #: Why it got too few calls, or why they came to an early end.
    obstacle: str = ""
    notes: list[str] = field(default_factory=list)


@ensure(
    lambda known, new, result: (
        len(result.call) == min(len(one.call) for one in (known or new, new))
    ),
    "The shorter call",
)
def _shorter(known: Raising | None, new: Raising) -> Raising:
    # Hypothesis ends on its simplest example, so a later one wins a tie.
    return known if known and len(known.call) < len(new.call) else new


@ensure(lambda trial, result: trial.end is End.FAILED or not result, "Only after the call began")
def _is_violation(trial: Trial) -> bool:
    if trial.error is None or trial.end is not End.FAILED:
        return False
    return isinstance(trial.error, ViolationError) or is_from_postcondition_or_invariant(
        trial.error
    )


@ensure(
    lambda evidence, result: evidence.witness is None or not result,
    "A witness is shrunk to the end",
)
def _has_seen_enough(evidence: Evidence) -> bool:
    is_enough = evidence.refused >= _ENOUGH_REFUSED and evidence.calls >= _ENOUGH_CALLS
    return is_enough and evidence.witness is None


@invariant(
    lambda self: self.evidence.calls > 0 or self.evidence.refused == 0,
    "Only a call that returned has near misses",
)
class _Search:
    """Tries the examples of one function, and keeps the evidence."""

    @ensure(lambda self: self.deadline > time.process_time(), "There is time for a first call")
    def __init__(self, *, offers_misses: bool) -> None:
        self.evidence = Evidence()
        self.offers_misses = offers_misses
        self.deadline = time.process_time() + _SECONDS
        self.is_over = False

    @ensure(
        lambda result: result.end not in FAILURES or isinstance(result.error, _Found),
        "An error of theirs does not end the search",
    )
    def attempt(self, example: Example, target: Target) -> Trial:
        """Make one call, and offer its near misses."""
        self.evidence.notes = example.plan.all_notes()  # A run that we cut short gives none.
        if time.process_time() > self.deadline:
            self.evidence.obstacle = f"the search was ended after {_SECONDS} seconds"
        if self.evidence.obstacle or _has_seen_enough(self.evidence):
            self.is_over = True
            raise _Over
        watched: list[WatchedCall] = []

        def watch(call: Call, code: Code) -> None:
            watched.append(_under_time_limit(example, code, partial(WatchedCall, call)))

        trial = try_once(example, target, watch if self.offers_misses else None)
        if trial.error is not None and trial.end in FAILURES:
            self._note_failure(Raising(str(trial.code), trial.error), _is_violation(trial))
            if not self.offers_misses and _is_violation(trial):
                return Trial(trial.code, End.FAILED, _Found())
            return Trial(trial.code, End.RAISED_AS_ALLOWED, trial.error)
        if trial.end is not End.RETURNED:
            return trial
        self.evidence.calls += 1
        if not watched or example.limit.is_in_child:
            return trial
        offer = partial(watched[0].offer_near_misses, trial.value)
        witness: Witness | None = _under_time_limit(example, trial.code, offer)
        self.evidence.refused += watched[0].refused
        if witness is None:
            return trial
        self._note_witness(str(trial.code), witness)
        return Trial(trial.code, End.FAILED, _Found())

    @ensure(lambda self: self.evidence.violation or self.evidence.crash, "It is not lost")
    def _note_failure(self, raising: Raising, is_violation: bool) -> None:
        if is_violation:
            self.evidence.violation = _shorter(self.evidence.violation, raising)
        else:
            self.evidence.crash = _shorter(self.evidence.crash, raising)

    @ensure(lambda self, call: len(self.evidence.witness_call) <= len(call), "The shortest stays")
    def _note_witness(self, call: str, witness: Witness) -> None:
        if self.evidence.witness is None or len(call) <= len(self.evidence.witness_call):
            self.evidence.witness_call = call
            self.evidence.witness = witness


@require(lambda error: error.__traceback__ is not None, "It was raised", enabled=True)
def _is_raised_by_us(error: Exception) -> bool:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    return str(frames[-1].f_globals.get("__name__")).startswith(("crabcards.", "icontract."))


def _under_time_limit(example: Example, code: Code, work: partial[Any]) -> Any:
    """Do some of our work under the time limit, since it runs the user's clauses."""
    outcome = example.call(code, work)
    if outcome.error is not None:
        raise outcome.error
    return outcome.value


@ensure(
    lambda result: result.calls > 0 or result.witness is None, "Only a call that ran is a witness"
)
@ensure(
    lambda offers_misses, result: offers_misses or (result.refused, result.witness) == (0, None),
    "Nothing is offered unasked",
)
def search(target: Target, options: Options, *, offers_misses: bool = True) -> Evidence:
    """Run a function on generated inputs, and offer its clauses the near misses of what it did."""

    def test() -> None:
        """Stands where ``generated_tests`` has the function that pytest runs."""

    mark_as_given(test)
    searching = _Search(offers_misses=offers_misses)
    evidence = searching.evidence
    try:
        evidence.notes = run(
            _SETTINGS(test), target, options, None, _MAX_REJECTED, searching.attempt
        )
    except (_Found, _Over):
        pass
    except (NotTested, SmallCallOverLimit) as obstacle:
        evidence.obstacle = str(obstacle).removesuffix(f"\n{ON_TIME_LIMITS}")
    except Flaky:  # A witness is one even if Hypothesis cannot repeat it.
        # Hypothesis also says this of the example that we cut short.
        if not searching.is_over:
            evidence.obstacle = "the search was ended, since the same calls went differently twice"
    except Exception as error:
        if not options.strategies or _is_raised_by_us(error):
            raise
        evidence.obstacle = f"a strategy raised {error!r}"
    if offers_misses and evidence.violation:
        # Hypothesis shrinks one kind of failure at a time, so a violation needs its own search.
        shrunk = search(target, options, offers_misses=False).violation
        evidence.violation = _shorter(evidence.violation, shrunk or evidence.violation)
    return evidence
