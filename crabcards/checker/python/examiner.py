"""Puts a submission through the cases for one name, and finds the smallest example of each fault.

To check, the first fault settles the name. To grade, each item is judged by its own calls.
"""

import pickle
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from icontract import ensure, invariant, require

from crabcards.checker.python.calls import (
    Call,
    Case,
    Operation,
    Written,
    length,
    reproduction,
    single,
)
from crabcards.checker.python.cases import FIXED
from crabcards.checker.python.journal import Event, Job, Journal, Task
from crabcards.checker.python.judge import Breach, judge
from crabcards.checker.python.submission import (
    DECK_OBSERVERS,
    STACK_OBSERVERS,
    Observer,
    Submission,
    by_vote,
)
from crabcards.checker.reports import Failure, Trouble, Verdict
from crabcards.contracts import WHEN_BUILT

#: Cases that have run, each with its name.
History = list[tuple[str, Case]]

_MOST_EARLIER_CASES = 100
_SAMPLE = ["KD", "2C", "AS"]
_DOUBLED = single(Operation.NEW_STACK, ["2C", "2C"])


@ensure(lambda result: len(result[0]) > 0, "Some fixed cases")
def cases_for(name: str, seed: int) -> tuple[list[Case], list[Case]]:
    """Give the fixed cases of a name, and the generated ones."""
    from crabcards.checker.python.search import generated

    return FIXED[name](), generated(name, seed)


@invariant(lambda self: self.job.task is not Task.AUDIT, "It checks or grades", check_on=WHEN_BUILT)
class Examiner:
    """Runs cases, and writes what comes of them into the journal."""

    @ensure(lambda self: not self.history, "Nothing has run yet")
    def __init__(
        self, job: Job, journal: Journal, load: Callable[[], Submission], prelude: str
    ) -> None:
        self.job, self.journal, self.load, self.prelude = job, journal, load, prelude
        started = time.monotonic()
        self.submission = load()
        self.loads_quickly = time.monotonic() - started < job.timeout / 20
        #: The cases that have run since the file was loaded.
        self.history: History = []
        self.failed, self.stopped = set(job.settled | job.fatal), set(job.fatal)
        self.seconds: dict[str, float] = {}
        self.observers: dict[str, Observer] = {}

    @ensure(
        lambda self, name, result: result == name or self.job.task is Task.GRADE,
        "An item only to grade",
    )
    def _key(self, name: str, case: Case) -> str:
        return case[-1].item if self.job.task is Task.GRADE else name

    @require(lambda name: name in FIXED, "A specified name", enabled=True)
    def examine(self, name: str) -> None:
        """Try the fixed cases and then the generated ones."""
        drawn = self.job.cases and pickle.loads(pickle.loads(self.job.cases.read_bytes())[name])
        fixed, generated = drawn or cases_for(name, self.job.seed)
        kinds = {(call.operation, call.refused): call for case in fixed for call in case}
        keys = dict.fromkeys(self._key(name, (call,)) for call in kinds.values())
        self.observers[name] = (
            self._stack_observer() if name == "Stack" else self._deck_observer(name)
        )
        for place, case in enumerate(fixed + generated):
            if self.failed.issuperset(keys):
                break
            for breach in self._breaches(name, case):
                if (key := self._key(name, breach.case)) not in self.failed:
                    self.failed.add(key)
                    self._report(name, breach)  # At once, in case the time runs out below.
                    self._report(name, self._smallest(name, breach, place >= len(fixed)))
        for key in (key for key in keys if key not in self.failed):
            if key in self.seconds:
                self.journal.write(Event.PASSED, key)
            else:
                got = "no stack could be built to try it on"
                self.journal.write(Event.FAILED, key, Failure(key, "Can be reached", got=got))

    @ensure(
        lambda name, result: name != "Deck" or result is DECK_OBSERVERS[0], "A deck by iteration"
    )
    def _deck_observer(self, name: str) -> Observer:
        """Read a deck by iteration. If that is broken, it is the deck's fault and nobody else's."""
        if (
            name != "Deck"
            and "Deck" in self.failed
            and "Deck" not in self.submission.borrowed(name)
        ):
            self.journal.begin_step("Deck" if self.job.task is Task.GRADE else name)
            with suppress(Exception):
                if DECK_OBSERVERS[1](self.submission.names["Deck"]([1, 2, 0])) == [1, 2, 0]:
                    return DECK_OBSERVERS[1]
        return DECK_OBSERVERS[0]

    @ensure(lambda result: len(result.args[0]) > 0, "At least one way, if only to show the fault")
    def _stack_observer(self) -> partial[list[Any]]:
        """Read a stack in those ways that show the cards of a new one rightly."""
        right, shows_cards = [], []
        for operation, observer in STACK_OBSERVERS:
            if self.stopped.isdisjoint({"constructor", operation.item}):
                with suppress(Exception):
                    self._look(operation, observer, [])  # It must not hang on that either.
                with suppress(Exception):
                    first, again = self._look(operation, observer, _SAMPLE)
                    right += [observer] * (first == again == _SAMPLE)
                    shows_cards += [observer] * bool(first)
        return partial(by_vote, right or shows_cards[:1] or [STACK_OBSERVERS[0][1]])

    @ensure(lambda result: len(result) == 2, "Twice, since a look must change nothing")
    def _look(self, operation: Operation, observer: Observer, cards: list[str]) -> list[list[Any]]:
        case = (Call(Operation.NEW_STACK, (cards,), ("a",)),)
        looks = (Call(operation, (Written("a"), 1)[: 1 + (operation is Operation.DRAW)]),)
        self._begin("Stack", case if operation.builds else case + looks)
        self.journal.begin_step(self._key("Stack", case), 1)
        stack = self.submission.names["Stack"](list(cards))
        self.journal.begin_step(self._key("Stack", looks), 2)
        return [observer(stack), observer(stack)]

    @ensure(lambda self, result: result.startswith(self.prelude), "It loads the file first")
    def _prelude_for(self, name: str) -> str:
        borrowed = ", ".join(self.submission.borrowed(name))
        return self.prelude + f"; from crabcards import {borrowed}" * bool(borrowed)

    @require(lambda case: len(case) > 0, "A case", enabled=True)
    def _begin(self, name: str, case: Case) -> None:
        self.journal.begin_case(self._prelude_for(name), case)

    @require(lambda case, number: 1 <= number <= len(case), "One of the calls", enabled=True)
    def _may_run(self, name: str, case: Case, steps: list[tuple[str, float]], number: int) -> bool:
        key = self._key(name, case[number - 1 : number])
        steps.append((key, time.monotonic()))
        self.journal.begin_step(key, number)
        return key not in self.stopped

    @ensure(
        lambda self, result: self.job.strict or not any(b.unguarded for b in result), "Binding ones"
    )
    def _breaches(self, name: str, case: Case) -> list[Breach]:
        """Run a case, keep the time of each item, and give the breaches that count."""
        steps: list[tuple[str, float]] = []
        self._begin(name, case)
        self.history.append((name, case))
        may_run = partial(self._may_run, name, case, steps)
        breaches = judge(self.submission, name, case, self.observers[name], may_run)
        for (key, started), (_, ended) in pairwise([*steps, ("", time.monotonic())]):
            self.seconds[key] = self.seconds.get(key, 0) + ended - started
            if self.job.task is Task.GRADE and self.seconds[key] > self.job.timeout:
                self._give_up(key, case)
        if breaches and breaches[-1].unguarded and not self.job.strict:
            self.journal.write(Event.UNGUARDED, name, breaches.pop().label)
        if (
            breaches
            and breaches[-1].case[-1].refused
            and self._key(name, breaches[-1].case) == "add"
        ):
            # `+` mostly leaves its refusal to the constructor, and one fault costs one point.
            doubled = (
                [] if "constructor_refusals" in self.stopped else self._breaches(name, _DOUBLED)
            )
            return [each for each in breaches if each.got not in [other.got for other in doubled]]
        return breaches

    @ensure(lambda self, key: key in self.stopped and key in self.failed, "It is not tried again")
    def _give_up(self, key: str, case: Case) -> None:
        if key not in self.failed:
            slow = Trouble(Verdict.TIMEOUT, f"takes more than {self.job.timeout:g} seconds in all")
            self.journal.write(Event.FAILED, key, slow.at(key, "; ".join(map(str, case))))
        self.failed.add(key)
        self.stopped.add(key)

    def _report(self, name: str, breach: Breach) -> None:
        key, source = self._key(name, breach.case), "; ".join(map(str, breach.case))
        again = reproduction(self._prelude_for(name), breach.case)
        self.journal.write(
            Event.FAILED,
            key,
            Failure(key, breach.label, source, breach.got, breach.expected, again),
        )

    @ensure(
        lambda self, name, like, result: (
            result is None or self._key(name, result.case) == self._key(name, like.case)
        ),
        "The same item",
    )
    def _again(
        self, name: str, like: Breach, case: Case, after: History | None = None
    ) -> Breach | None:
        """Look for the same item's breach in ``case``. With ``after``, load the file anew."""
        if after is not None:
            self.submission, self.history = self.load(), []
            for earlier in after:
                self._breaches(*earlier)
        wanted = self._key(name, like.case)
        return next(
            (b for b in self._breaches(name, case) if self._key(name, b.case) == wanted), None
        )

    @ensure(
        lambda self, name, breach, result: (
            self._key(name, result.case) == self._key(name, breach.case)
        ),
        "The same item",
    )
    def _smallest(self, name: str, breach: Breach, was_generated: bool) -> Breach:
        """Shrink a breach, to a case that shows it in a file that has just been loaded."""
        earlier = self.history[:-1]
        afresh: History | None = [] if self.loads_quickly else None
        if not self._again(name, breach, breach.case, afresh):
            return self._with_earlier_calls(name, breach, earlier) if self.loads_quickly else breach
        smaller = self._without_idle_calls(
            name, self._shrunk(name, breach) if was_generated else breach
        )
        return (
            smaller
            if smaller is breach or self._again(name, breach, smaller.case, afresh)
            else breach
        )

    @ensure(lambda breach, result: length(result.case) <= length(breach.case), "No longer")
    def _shrunk(self, name: str, breach: Breach) -> Breach:
        found = [breach]

        @ensure(lambda result: not result or len(found) > 1, "A breach is kept")
        def breaks(case: Case) -> bool:
            if again := self._again(name, breach, case):
                found.append(again)
            return bool(again)

        # Hypothesis may be imported only now, and the submission's modules may be in its way.
        with suppress(Exception):
            from crabcards.checker.python.search import shrink

            shrink(name, self.job.seed, breaks, self.job.timeout / 10)
        return min(reversed(found), key=lambda each: length(each.case))

    @ensure(
        lambda breach, result: (
            len(result.case) <= len(breach.case) and result.label == breach.label
        ),
        "No longer",
    )
    def _without_idle_calls(self, name: str, breach: Breach) -> Breach:
        for index in reversed(range(len(breach.case) - 1)):
            case = breach.case
            used = {source for call in case[index + 1 :] for source in call.sources}
            if index < len(case) - 1 and used.isdisjoint(case[index].results):
                shorter = self._again(name, breach, case[:index] + case[index + 1 :])
                breach = shorter if shorter and shorter.label == breach.label else breach
        return breach

    @ensure(lambda breach, result: result.case[-1] == breach.case[-1], "It ends with the same call")
    def _with_earlier_calls(self, name: str, breach: Breach, earlier: History) -> Breach:
        """Find the earlier cases that a fault needs, by leaving out ever smaller runs of them."""
        deadline, stride = time.monotonic() + self.job.timeout / 4, len(earlier)
        found = self._again(name, breach, breach.case, earlier)
        while found and (stride := (stride + 1) // 2) and time.monotonic() < deadline:
            for start in reversed(range(0, len(earlier), stride)):
                fewer = earlier[:start] + earlier[start + stride :]
                if time.monotonic() < deadline and (
                    still := self._again(name, breach, breach.case, fewer)
                ):
                    earlier, found = fewer, still
            stride *= stride > 1
        if not found or found.case != breach.case or len(earlier) > _MOST_EARLIER_CASES:
            return replace(
                breach, got=f"{breach.got}, but only after many other calls, or by chance"
            )
        return replace(found, case=(*(call for _, case in earlier for call in case), *found.case))
