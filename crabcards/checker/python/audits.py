"""Tells whether the clauses of a function accept the right result, and no other."""

import inspect
import time
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from enum import EnumType
from functools import cache, partial
from types import SimpleNamespace
from typing import Any

from icontract import ensure, invariant, require

from crabcards import Deck, Split, Stack, Suit, contracts
from crabcards.checker.python.submission import Submission
from crabcards.checker.python.trials import SUBJECTS
from crabcards.checker.reports import Finding, Verdict, raised
from crabcards.contracts import WHEN_BUILT, Clause, Function

# The forms in which `suit_of` may give a suit, besides an enum of the file's own.
_SUIT_FORMS: list[dict[Suit, Any]] = [
    {suit: suit for suit in Suit},
    *(
        {suit: case(suit.value[:end]) for suit in Suit}
        for end in (None, -1, 1)
        for case in (str.lower, str.title, str.upper)
    ),
]


@ensure(lambda result: result is None or callable(result), "A function, or nothing")
def function_in(submission: Submission, name: str, *, ours_too: bool = False) -> Function | None:
    """Give the function of that name, unless it is missing or merely ours."""
    owner, _, method = name.partition(".")
    found = (
        getattr(submission.names.get(owner), method, None)
        if method
        else submission.names.get(owner)
    )
    return found if callable(found) and (ours_too or found is not SUBJECTS[name].ours) else None


@ensure(lambda result: result is None or result != "", "A reason, if it refuses")
def _refusal(clause: Clause, values: dict[str, Any]) -> str | None:
    """Say how a clause refuses these values. A clause that raises refuses them too."""
    try:
        return None if clause.evaluate(values) else "is false"
    except Exception as error:
        return raised(error)


@invariant(
    lambda self: self.needed <= set(self.claims),
    "Only its own clauses are needed",
    check_on=WHEN_BUILT,
)
class _Auditor:
    """Offers calls and results, in the user's own types, to the clauses of one function."""

    claims: list[Clause] = []
    needed: frozenset[Clause] = frozenset()

    @require(lambda name: name in SUBJECTS, "A function that can be audited", enabled=True)
    def __init__(
        self, name: str, function: Function, types: dict[str, Any], claims: list[Clause]
    ) -> None:
        self.name, self.subject, self.types, self.claims = name, SUBJECTS[name], types, claims
        self.guards, self.snapshots = (
            contracts.precondition_groups(function),
            contracts.snapshots(function),
        )
        parameters = inspect.signature(function).parameters
        self.defaults = {key: each.default for key, each in parameters.items()}
        self.suits = _SUIT_FORMS[0]
        self.seconds = dict.fromkeys(claims, 0.0)
        self.built = cache(self._built)

    @ensure(lambda kind, data, result: kind is not int or result == data, "A number stays as it is")
    def _new(self, kind: type, data: Any) -> Any:
        if kind is Split:
            return self.types["Split"](self._new(Deck, data[0]), self._new(Deck, data[1]))
        if kind in (Deck, Stack):
            return self.types[kind.__name__](list(data))
        return self.suits[data] if kind is Suit else data

    @require(lambda role: role >= 0, "A place among the results and operands", enabled=True)
    def _built(self, kind: type, data: Any, role: int = 0) -> Any:
        """Give the user's value, or the exception with which their constructor refuses it."""
        try:
            if kind is Split:
                decks = [self.built(Deck, cards, player) for player, cards in enumerate(data)]
                return next(
                    (each for each in decks if isinstance(each, Exception)), None
                ) or self.types["Split"](*decks)
            return self._new(kind, data)
        except Exception as error:
            return error

    @ensure(lambda self, result: set(result) >= set(self.defaults), "Every parameter")
    def _call(self, arguments: tuple[Any, ...]) -> dict[str, Any]:
        given = tuple(map(self._new, self.subject.takes, arguments))
        return (
            self.defaults
            | dict(zip(self.defaults, given, strict=False))
            | {"_ARGS": given, "_KWARGS": {}}
        )

    @ensure(lambda result: result is None or "result" in result, "The values after the call")
    def _after(self, before: dict[str, Any], ending: Any) -> dict[str, Any] | None:
        """Give the values that the clauses see, or None if a constructor refuses the ending."""
        gives = self.subject.gives
        if Stack not in self.subject.takes:
            result = self.built(gives, ending) if gives is Split else self._new(gives, ending)
            return None if isinstance(result, Exception) else before | {"result": result}
        stacks = [self.built(Stack, cards, role) for role, cards in enumerate(ending)]
        if any(isinstance(each, Exception) for each in stacks):
            return None
        count = 2 if isinstance(gives, tuple) else 1
        operands = dict(zip(self.defaults, stacks[count:], strict=False))
        # A snapshot that is the operand itself changes with it.
        changed = {id(before[name]): stack for name, stack in operands.items()}
        old = SimpleNamespace(
            **{key: changed.get(id(each), each) for key, each in vars(before["OLD"]).items()}
        )
        return (
            before
            | operands
            | {"OLD": old, "result": tuple(stacks[:2]) if count == 2 else stacks[0]}
        )

    @ensure(lambda result: result is None or result[0] != "", "Names the clause")
    def _guard_against(self, values: dict[str, Any]) -> tuple[str, str] | None:
        """Give the precondition that refuses a call, and how."""
        refusals = [
            next(((contracts.name_of(c), how) for c in group if (how := _refusal(c, values))), None)
            for group in self.guards
        ]
        return refusals[0] if all(refusals) else None

    @ensure(lambda self, result: result or self.needed <= set(self.claims), "Notes what was needed")
    def _accepts(self, values: dict[str, Any]) -> bool:
        """Tell whether all clauses accept, and note a clause that stands alone against it."""
        refusing = []
        for clause in self.seconds:
            try:
                if clause.condition(
                    *[values[name] for name in clause.parameters if name in values]
                ):
                    continue
            except Exception:
                pass
            refusing.append(clause)
            if clause in self.needed or refusing[1:]:
                return False
        if refusing:
            self.needed |= set(refusing)
        return not refusing

    @ensure(lambda result: result != "", "Something to read")
    def _shown(self, kind: Any, data: Any) -> str:
        if kind is Split:
            return f"Split({self._shown(Deck, data[0])}, {self._shown(Deck, data[1])})"
        return (
            f"{kind.__name__}({list(data)})"
            if kind in (Deck, Stack)
            else repr(self._new(kind, data))
        )

    @ensure(
        lambda self, result: ("leaving" in result) == (Stack in self.subject.takes),
        "With the operands",
    )
    def _ending(self, ending: Any) -> str:
        if Stack not in self.subject.takes:
            return self._shown(self.subject.gives, ending)
        stacks = [self._shown(Stack, cards) for cards in ending]
        count = 2 if isinstance(self.subject.gives, tuple) else 1
        result = f"({', '.join(stacks[:2])})" if count == 2 else stacks[0]
        return f"{result}, leaving " + " and ".join(
            f"{name} = {each}" for name, each in zip(self.defaults, stacks[count:], strict=False)
        )

    @ensure(
        lambda verdict, result: result.verdict == verdict and result.input != "", "Shows the input"
    )
    def _finding(
        self, verdict: Verdict, reason: str, arguments: tuple[Any, ...], **more: Any
    ) -> Finding:
        call = self.subject.source.format(*map(self._shown, self.subject.takes, arguments))
        return Finding(self.name, verdict, reason, call, **more)

    @ensure(
        lambda result: isinstance(result, dict) or result.verdict == Verdict.TOO_STRONG,
        "Or too strong",
    )
    def _valid(self, arguments: tuple[Any, ...], right: Any) -> dict[str, Any] | Finding:
        """Give the values before a valid call, unless it or its right result is refused."""
        too_strong = partial(
            self._finding, Verdict.TOO_STRONG, arguments=arguments, right=self._ending(right)
        )
        try:
            before = self._call(arguments)
            if guard := self._guard_against(before):
                return too_strong(f"a precondition {guard[1]} on a valid input", clause=guard[0])
            before["OLD"] = SimpleNamespace(
                **{each.label: each.evaluate(before) for each in self.snapshots}
            )
        except Exception as error:
            return too_strong(
                f"a constructor, an invariant or a snapshot {raised(error)} on a valid input",
                clause=str(error),
            )
        if (after := self._after(before, right)) is None:
            return too_strong("a constructor or an invariant refuses the right result")
        for clause in self.claims:
            started = time.perf_counter()
            how = _refusal(clause, after)
            self.seconds[clause] += time.perf_counter() - started
            if how:
                return too_strong(
                    f"a postcondition {how} on the right result", clause=contracts.name_of(clause)
                )
        return before

    @ensure(
        lambda result: result is None or result.verdict == Verdict.TOO_WEAK, "Too weak, or nothing"
    )
    def _weakness(self, trials: Iterable[tuple[Any, Any, Any, Any]]) -> Finding | None:
        for arguments, right, rivals, before in trials:
            tried = {right}
            for wrong in rivals:
                if (
                    wrong not in tried
                    and (after := self._after(before, wrong))
                    and self._accepts(after)
                ):
                    reason = (
                        "every clause accepts a wrong result"
                        if self.claims
                        else "it has no postcondition"
                    )
                    return self._finding(
                        Verdict.TOO_WEAK,
                        reason,
                        arguments,
                        wrong=self._ending(wrong),
                        right=self._ending(right),
                    )
                tried.add(wrong)
        for arguments in self.subject.forbidden:
            with suppress(Exception):  # Then a constructor has refused it.
                if not self._guard_against(self._call(arguments)):
                    return self._finding(
                        Verdict.TOO_WEAK, "no precondition refuses a forbidden call", arguments
                    )
        return None

    @ensure(lambda self, result: result == "" or Stack in self.subject.takes, "Only of a stack")
    def _aliasing(self, trials: Iterable[tuple[Any, Any, Any, Any]]) -> str:
        """Offer one object in two places that hold the same cards. No verdict hangs on this."""
        accepted = False
        for _, right, _, before in trials if Stack in self.subject.takes else []:
            after: Any = self._after(before, right)
            for name in list(self.defaults)[: self.subject.takes.count(Stack)]:
                mine = after[name]
                same = (
                    right[0]
                    == right[
                        len(right)
                        - self.subject.takes.count(Stack)
                        + list(self.defaults).index(name)
                    ]
                )
                result = (mine, after["result"][1]) if isinstance(after["result"], tuple) else mine
                accepted |= same and self._accepts(after | {"result": result})
        return "the result may be an operand itself, where both hold the same cards" * accepted

    @ensure(lambda self, result: result.name == self.name, "Of this function")
    def audit(self) -> Finding:
        """Try the right results first, and then the wrong ones and the forbidden calls."""
        trials = [(*trial, self._valid(*trial[:2])) for trial in self.subject.trials()]
        too_strong = next((each[3] for each in trials if isinstance(each[3], Finding)), None)
        if too_strong and self.claims:
            return too_strong
        # The quickest clauses first, so that a slow one sees few results.
        self.seconds = dict(sorted(self.seconds.items(), key=lambda each: each[1]))
        valid = [each for each in trials if not isinstance(each[3], Finding)]
        if finding := self._weakness(valid) or too_strong:
            return finding
        note = self._aliasing(valid)
        redundant = tuple(
            contracts.name_of(each) for each in self.claims if each not in self.needed
        )
        return Finding(
            self.name, Verdict.COMPLETE, bound=self.subject.bound, redundant=redundant, note=note
        )

    @ensure(lambda self: len(set(self.suits.values())) == 4, "Four distinct suits")
    def choose_suits(self, enums: list[EnumType]) -> None:
        """Find the form of a suit that the clauses are written for: they tell the most apart."""
        own = [
            dict(zip(Suit, _members(each), strict=True))
            for each in enums
            if len(_members(each)) == 4
        ]
        scores = []
        for self.suits in (forms := own + _SUIT_FORMS):
            told = [
                [
                    not any(
                        _refusal(c, self._call(arguments) | {"result": self.suits[suit]})
                        for c in self.claims
                    )
                    for suit in (right, *rivals)
                ]
                for arguments, right, rivals in self.subject.trials()
            ]
            scores.append(
                (sum(each[0] and not all(each) for each in told), sum(each[0] for each in told))
            )
        self.suits = forms[scores.index(max(scores))]


@ensure(lambda result: len(result) <= 4, "At most one for each suit")
def _members(enum: Any) -> list[Any]:
    """Give an enum's members for the four suits, by their names."""
    found = [
        [each for each in enum if each.name.upper() in (suit.name, suit.name[:-1], suit.name[0])]
        for suit in Suit
    ]
    return [members[0] for members in found if members]


@ensure(lambda: Deck([2, 1])[1:] == [1] and len(Deck([2, 1])) == 2, "Decks work as before")
def _quick_decks() -> ExitStack:
    """Have our decks skip their own postconditions, which would take most of an audit's time."""
    quick = {
        name: contracts.bare(getattr(Deck, name)) for name in ("__len__", "__iter__", "__eq__")
    }
    deck_of = cache(Deck)
    quick["__getitem__"] = lambda self, index: (
        deck_of(self.cards[index]) if type(index) is slice else self.cards[index]
    )
    restore = ExitStack()
    for name, method in quick.items():
        restore.callback(setattr, Deck, name, vars(Deck)[name])
        setattr(Deck, name, method)
    return restore


@ensure(lambda name, result: result.name == name, "Of that function")
def audit_function(
    name: str, function: Function, submission: Submission, claims: list[Clause] | None = None
) -> Finding:
    """Audit a function's postconditions, or else just ``claims``, in the submission's own types."""
    types = {"Deck": Deck, "Split": Split, "Stack": Stack} | submission.namespace(name)
    auditor = _Auditor(
        name, function, types, contracts.postconditions(function) if claims is None else claims
    )
    with contracts.without_messages(), _quick_decks():
        if auditor.subject.gives is Suit:
            names = inspect.unwrap(function).__globals__.values()
            auditor.choose_suits([each for each in names if isinstance(each, EnumType)])
        return auditor.audit()
