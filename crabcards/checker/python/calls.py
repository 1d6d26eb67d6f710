"""Calls to the specified interface, held as data so that they can be run, shown and shrunk."""

import inspect
import re
import shlex
import shutil
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Any

from icontract import ensure, invariant, require

from crabcards import (
    Deck,
    Split,
    Stack,
    Suit,
    compute_score,
    contracts,
    parse_lines,
    play,
    play_a_round,
    suit_of,
)
from crabcards.contracts import WHEN_BUILT, Clause, Function

# A clause of our own, to which a specified function is not held.
_EXTRA = "Leaves other types to Python"
# The engine is proved to end as the reference does, and it takes long games in its stride.
_BY_ENGINE = Clause(
    "Ends as the reference does", lambda split, result: result == play(split), ("split", "result")
)


class Operation(Enum):
    """One part of the interface: our function, the call as source, its type, and its items."""

    NEW_DECK = Deck.__init__, "Deck({})", Deck, "Deck"
    DECK_CARDS = Deck.__iter__, "list({}.cards)", list, "Deck"
    DECK_ITER = Deck.__iter__, "list({})", list, "Deck"
    DECK_LEN = Deck.__len__, "len({})", int, "Deck"
    DECK_ITEM = Deck.__getitem__, "{}[{}]", int, "Deck"
    DECK_SLICE = Deck.__getitem__, "{}[{}]", Deck, "Deck"
    DECK_ADD = Deck.__add__, "{} + {}", Deck, "Deck"
    DECK_EQUALS = Deck.__eq__, "{} == {}", bool, "Deck"
    NEW_SPLIT = Split.__init__, "Split({}, {})", Split, "Split"
    PLAY_A_ROUND = play_a_round, "play_a_round({})", Split, "play_a_round"
    PLAY = play, "play({})", Split, "play"
    COMPUTE_SCORE = compute_score, "compute_score({})", int, "compute_score"
    PARSE_LINES = parse_lines, "parse_lines({})", (list, list), "parse_lines"
    NEW_STACK = Stack.__init__, "Stack({})", Stack, "constructor", "constructor_refusals"
    STACK_LEN = Stack.__len__, "len({})", int, "len"
    STACK_STR = Stack.__str__, "str({})", str, "str"
    STACK_REPR = Stack.__repr__, "repr({})", str, "repr"
    DRAW = Stack.draw, "{}.draw({})", Stack, "draw", "draw_refusal"
    DEAL = Stack.deal, "{}.deal()", (Stack, Stack), "deal", "deal_refusal"
    STACK_ADD = Stack.__add__, "{} + {}", Stack, "add"
    SUIT_OF = suit_of, "suit_of({})", Suit, "suits"

    @ensure(lambda self: self.preconditions or self.postconditions, "There are clauses to judge by")
    def __init__(
        self, ours: Function, source: str, returns: Any, item: str, refusal: str = ""
    ) -> None:
        self.ours, self.source, self.returns = ours, source, returns
        self.item, self.refusal = item, refusal or item
        self.builds = ours.__name__ == "__init__"
        parameters = list(inspect.signature(ours).parameters.values())[self.builds :]
        self.defaults = {each.name: each.default for each in parameters}
        self.preconditions, self.snapshots = (
            contracts.preconditions(ours),
            contracts.snapshots(ours),
        )
        held = [
            each
            for each in contracts.postconditions(ours)
            if each.label not in (_EXTRA, _BY_ENGINE.label)
        ]
        self.postconditions = held + [_BY_ENGINE] * (ours is play)

    @ensure(lambda self, result: result[1][1] == self.name, "By its name")
    def __reduce_ex__(self, protocol: object) -> Any:
        return getattr, (Operation, self.name)

    @ensure(lambda self, result: list(result) == list(self.defaults), "Every parameter")
    def named(self, arguments: Iterable[object]) -> dict[str, Any]:
        """Give ``arguments`` their parameters' names."""
        return self.defaults | dict(zip(self.defaults, arguments, strict=False))


LOOKS = Operation.STACK_LEN, Operation.STACK_STR, Operation.STACK_REPR


@ensure(lambda clauses, result: result is None or result in clauses, "One of them")
def first_broken(clauses: list[Clause], values: Mapping[str, Any]) -> Clause | None:
    """Give the first clause that does not hold, if there is one."""
    return next((clause for clause in clauses if not clause.evaluate(values)), None)


@invariant(lambda self: self.source != "", "Some source", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class Written:
    """An argument as source: a variable that holds a stack, or a value written in a certain way."""

    source: str
    value: object = None


@invariant(
    lambda self: not (self.refused and self.results), "A refusal gives nothing", check_on=WHEN_BUILT
)
@dataclass(frozen=True)
class Call:
    """An operation, its arguments, and the variables that take its result."""

    operation: Operation
    arguments: tuple[object, ...]
    results: tuple[str, ...] = ()
    #: Whether a precondition forbids it.
    refused: bool = False
    # These two are worked out once, for a whole class of students.
    #: The item of an assignment that this call tests.
    item: str = field(init=False, compare=False)
    #: The arguments as Python source.
    sources: tuple[str, ...] = field(init=False, compare=False)

    @ensure(lambda self: self.refused or self.item == self.operation.item, "The operation's own")
    @ensure(lambda self: len(self.sources) == len(self.arguments), "One for each argument")
    def __post_init__(self) -> None:
        item = self.operation.refusal if self.refused else self.operation.item
        sources = (a.source if isinstance(a, Written) else repr(a) for a in self.arguments)
        vars(self).update(item=item, sources=tuple(sources))

    @property
    @ensure(lambda result: "slice(" not in result, "A slice is written with colons")
    def expression(self) -> str:
        """The call as Python source."""
        sources = list(self.sources)
        if isinstance(part := self.arguments[-1], slice):
            ends = ("" if end is None else str(end) for end in (part.start, part.stop, part.step))
            sources[-1] = ":".join(ends).removesuffix(":")
        return self.operation.source.format(*sources)

    @ensure(lambda self, result: result.endswith(self.expression), "Ends with the call")
    def __str__(self) -> str:
        return f"{', '.join(self.results)} = {self.expression}" if self.results else self.expression


Case = tuple[Call, ...]


@ensure(lambda case, result: result >= len(case), "At least a character for each call")
def length(case: Case) -> int:
    """Measure a case by its source."""
    return sum(len(str(call)) for call in case)


@ensure(lambda operation, result: [call.operation for call in result] == [operation], "That call")
def single(operation: Operation, *arguments: object) -> Case:
    """Give a case of one call."""
    values = operation.named(
        each.value if isinstance(each, Written) else each for each in arguments
    )
    return (
        Call(operation, arguments, refused=bool(first_broken(operation.preconditions, values))),
    )


@require(lambda prelude: "import" in prelude, "Source that loads the file", enabled=True)
def reproduction(prelude: str, case: Case) -> str:
    """Give a shell line that loads the file, runs ``case`` and prints what it gives."""
    raising = "__import__('unittest').TestCase().assertRaises(Exception, lambda: {})"
    code = [prelude, *(raising.format(call) if call.refused else str(call) for call in case[:-1])]
    variables = list(dict.fromkeys(name for call in case[:-1] for name in call.results))
    for last in case[-1:]:
        shown = f"list({last.expression})" if last.operation.returns is Deck else last.expression
        if last.operation.returns is Split:
            code += [f"r = {shown}", "print(list(r.deck1), list(r.deck2))"]
        else:
            code += [
                f"print({', '.join([shown, *variables])}, sep=' | ')"
                if variables
                else f"print({shown})"
            ]
    line = "; ".join(code)
    on_path = Path(shutil.which("python") or "").parent == Path(sys.executable).parent
    python = "python" if on_path else shlex.quote(sys.executable)
    # Double quotes read better, where the shell leaves everything between them alone.
    quoted = shlex.quote(line) if re.search(r'["$`\\!]', line) else f'"{line}"'
    return f"{python} -c {quoted}"
