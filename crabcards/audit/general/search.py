"""Counts the near misses that a contract refuses, and finds a small call where it takes one."""

import os
import traceback
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial
from typing import Any

from hypothesis import Phase, Verbosity, settings
from icontract import ViolationError

from crabcards.audit.general.offers import WatchedCall, Weakness
from crabcards.audit.values.state import state_of
from crabcards.contracts.calls import is_from_postcondition_or_invariant
from crabcards.generation.calls.call import Call
from crabcards.generation.calls.code import Code
from crabcards.generation.calls.endings import Failing, Returned
from crabcards.generation.errors import CallOverLimit, NotTested, Stopped
from crabcards.generation.hypothesis_internals import mark_as_given
from crabcards.generation.options import Options
from crabcards.generation.runner import run_for_audit
from crabcards.generation.targets.target import Target
from crabcards.generation.trial import Trial, try_once
from crabcards.generation.values.example import Example
from crabcards.running.boundary import Raised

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
# Even if the preconditions refuse nearly all arguments, the few calls that run are evidence.
_MAX_REJECTED = 0.99
#: After so much processor time, a run of Hypothesis ends with what it has.
_SECONDS = 10
#: It also ends when so many near misses were tried, on at least so many calls.
_ENOUGH_TRIED = 1000
_ENOUGH_CALLS = 30


class _Goal(Enum):
    """What one run of Hypothesis is for. It shrinks one kind of failure at a time."""

    #: No call fails, since the many small calls of shrinking would skew the share.
    COUNT = auto()
    SMALLEST_WEAKNESS = auto()
    SMALLEST_VIOLATION = auto()


class _Found(Exception):
    """The search has what it looks for. It is raised so that Hypothesis shrinks the call."""


class _Over(BaseException):
    """Ends a search at once. Hypothesis would shrink an ``Exception`` instead."""


@dataclass(frozen=True)
class FailedCall:
    """A call that its preconditions allow, and what it raised."""

    call: str
    error: BaseException


@dataclass(eq=False)
class Evidence:
    """All that a search has seen of one function."""

    #: How many calls returned, and how many of their near misses were refused and tried.
    calls: int = 0
    refused: int = 0
    tried: int = 0
    #: How many more near misses their own class refused.
    refused_by_class: int = 0
    #: Whether a change to private fields was taken for a cache.
    has_cache: bool = False
    #: On how many of those calls the clauses refused the body's own result when asked again.
    unrepeatable: int = 0
    #: Up to two different results by their states, and the last result.
    results: dict[object, Any] = field(default_factory=dict)
    last_result: Any = None
    #: The shortest call on which a near miss was accepted, and that near miss.
    weak_call: str = ""
    weakness: Weakness | None = None
    #: The shortest call that violated a contract, and the shortest that raised anything else.
    violation: FailedCall | None = None
    crash: FailedCall | None = None
    #: Why it got too few calls, or why they came to an early end.
    obstacle: str = ""
    #: The effect that ended the search, if one did.
    stopped: Stopped | None = None
    notes: list[str] = field(default_factory=list)

    def add_weakness(self, call: str, weakness: Weakness | None) -> None:
        """Keep a weakness, unless one on a shorter call is known."""
        if weakness and (self.weakness is None or len(call) <= len(self.weak_call)):
            self.weak_call = call
            self.weakness = weakness


def _processor_time() -> float:
    """Return the seconds used so far. Those of child processes count, as in a worker's limit."""
    used = os.times()
    return used.user + used.system + used.children_user + used.children_system


def _shorter(known: FailedCall | None, new: FailedCall) -> FailedCall:
    # Hypothesis ends on its simplest example, so a later one wins a tie.
    return known if known and len(known.call) < len(new.call) else new


def _is_violation(trial: Trial) -> bool:
    if not isinstance(trial.ending, Raised):
        return False
    error = trial.ending.error
    return isinstance(error, ViolationError) or is_from_postcondition_or_invariant(error)


def _has_seen_enough(evidence: Evidence) -> bool:
    return evidence.tried >= _ENOUGH_TRIED and evidence.calls >= _ENOUGH_CALLS


class _Search:
    """Tries the examples of one function, and keeps the evidence."""

    def __init__(self, goal: _Goal, seconds: float) -> None:
        self.evidence = Evidence()
        self.goal = goal
        self.offers_misses = goal is not _Goal.SMALLEST_VIOLATION
        self.deadline = _processor_time() + seconds
        self.is_over = False
        #: The call whose near misses are being offered.
        self.offering = ""

    def attempt(self, example: Example, target: Target) -> Trial:
        """Make one call, and offer its near misses."""
        self.offering = ""
        self.evidence.notes = example.plan.all_notes()  # A run that we cut short gives none.
        if _processor_time() > self.deadline:
            self.evidence.obstacle = f"the search was ended after {_SECONDS} seconds"
        is_counting = self.goal is _Goal.COUNT
        if self.evidence.obstacle or (is_counting and _has_seen_enough(self.evidence)):
            self.is_over = True
            raise _Over
        watched: WatchedCall | None = None

        def watch(call: Call, code: Code) -> None:
            nonlocal watched
            watching = partial(WatchedCall, call, counts_all=is_counting)
            watched = _under_time_limit(example, call.target, code, watching)

        trial = try_once(example, target, watch if self.offers_misses else None)
        if isinstance(trial.ending, Failing):
            return self._after_failure(trial, FailedCall(str(trial.code), trial.ending.error))
        if isinstance(trial.ending, Returned):
            self.evidence.calls += 1
            if watched:
                return self._after_return(example, trial, watched)
        return trial

    def _after_failure(self, trial: Trial, failed: FailedCall) -> Trial:
        """Note a call that raised. Hypothesis hears of it only if we look for violations."""
        if _is_violation(trial):
            self.evidence.violation = _shorter(self.evidence.violation, failed)
            if not self.offers_misses:
                return Trial(trial.code, Raised(_Found()))
        else:
            self.evidence.crash = _shorter(self.evidence.crash, failed)
        return Trial(trial.code, Returned(None))  # So that the search goes on.

    def _after_return(self, example: Example, trial: Trial, watched: WatchedCall) -> Trial:
        """Offer the near misses. To have a call with an accepted one shrunk, fail it."""
        assert isinstance(trial.ending, Returned)
        earlier = self.evidence.results.values()
        offer = partial(watched.offer_near_misses, trial.ending.value, earlier)
        self.offering = str(trial.code)
        weakness: Weakness | None = _under_time_limit(example, watched.target, trial.code, offer)
        self.offering = ""
        self.evidence.last_result = trial.ending.value
        if len(self.evidence.results) < 2:
            self.evidence.results[state_of(trial.ending.value)] = trial.ending.value
        self.evidence.refused += watched.refused
        self.evidence.tried += watched.tried
        self.evidence.refused_by_class += watched.refused_by_class
        self.evidence.has_cache |= watched.has_filled_a_cache
        if not watched.is_repeatable:
            self.evidence.unrepeatable += 1
        self.evidence.add_weakness(str(trial.code), weakness)
        if weakness is None or self.goal is _Goal.COUNT:
            return trial
        return Trial(trial.code, Raised(_Found()))


def _is_raised_by_us(error: Exception) -> bool:
    """Tell an error of ours from one of the user's strategies, by the frame that raised it."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    return str(frames[-1].f_globals.get("__name__")).startswith(("crabcards.", "icontract."))


def _under_time_limit(example: Example, target: Target, code: Code, work: partial[Any]) -> Any:
    """Do some of our work under the time limit, since it runs the user's clauses."""
    outcome = example.caller.run(target, code, work, in_process=True)
    if isinstance(outcome, Raised):
        raise outcome.error
    return outcome.value


def search(target: Target, options: Options, *, offers_misses: bool = True) -> Evidence:
    """Call a function on generated arguments, and return what was seen of its contracts.

    :param offers_misses: if false, only look for a call on which the body violates them.
    """
    if not offers_misses:
        return _search_for(_Goal.SMALLEST_VIOLATION, target, options, _SECONDS)
    evidence = _search_for(_Goal.COUNT, target, options, _SECONDS)
    if evidence.weakness:
        shrunk = _search_for(_Goal.SMALLEST_WEAKNESS, target, options, _SECONDS)
        evidence.add_weakness(shrunk.weak_call, shrunk.weakness)
    if evidence.violation:
        # All three runs must fit in a worker's default time limit.
        shrunk = _search_for(_Goal.SMALLEST_VIOLATION, target, options, _SECONDS / 2)
        evidence.violation = _shorter(evidence.violation, shrunk.violation or evidence.violation)
    return evidence


def _search_for(goal: _Goal, target: Target, options: Options, seconds: float) -> Evidence:
    """Run Hypothesis once."""

    def test() -> None:
        """Stands where ``generated_tests`` has the function that pytest runs."""

    mark_as_given(test)
    searching = _Search(goal, seconds)
    evidence = searching.evidence
    try:
        evidence.notes = run_for_audit(
            _SETTINGS(test), target, options, _MAX_REJECTED, searching.attempt
        )
    except (_Found, _Over):
        pass
    except Stopped as stopped:
        evidence.stopped = stopped
    except CallOverLimit as slow:
        evidence.obstacle = str(slow)
        if searching.offering:
            evidence.obstacle = f"its clauses took too long on a near miss of {searching.offering}"
    except NotTested as obstacle:
        if not searching.is_over:  # Hypothesis takes the example that we cut short for a flaky one.
            evidence.obstacle = str(obstacle)
    except Exception as error:
        if not options.strategies or _is_raised_by_us(error):
            raise
        evidence.obstacle = f"a strategy raised {error!r}"
    return evidence
