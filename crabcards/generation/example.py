"""One example in the making: what has been drawn, what it may cost, and how it is written."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from hypothesis import strategies as st
from icontract import snapshot

from crabcards.contracts import WHEN_BUILT, ensure, invariant, require
from crabcards.generation import expressions
from crabcards.generation.claims import Claim, evaluate, not_refused
from crabcards.generation.errors import CannotBuild, LimitExceeded, Stopped
from crabcards.generation.hints import Hint
from crabcards.generation.limits import OUT_OF_MEMORY, CallResult, Limit, is_out_of_memory
from crabcards.generation.options import Options, is_among
from crabcards.generation.script import Code, Script
from crabcards.generation.sizes import DESCRIPTIONS, Size
from crabcards.generation.targets import Target
from crabcards.running.effects import Effect

T = TypeVar("T")

# How often one example may draw a value again, or call one more method, after a claim refused it.
_RETRIES = 50
# After so many values there is no retry, since one may be of a whole table.
_MANY_VALUES = 250
#: From this depth on, values are kept as flat as their types allow.
DEEP = 4


@invariant(
    lambda self: self.max_steps == 0 or self.options.module is not None,
    "Methods are called only in the tests of a module, where the user can skip them",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True, eq=False)
class Plan:
    """What all examples of one run have in common."""

    options: Options
    #: Draws a value of any type. It is passed in, since it and the code for each type recur.
    draw_value: "Callable[[Example, Hint, Sequence[Claim]], Any]"
    largest: Size = Size.LARGE
    #: The most methods that are called on one object.
    max_steps: int = 0
    #: What the user should know of a test that passes.
    notes: set[str] = field(default_factory=set)
    #: The call that cost too much, if that is why ``largest`` is lower.
    why_smaller: str = ""

    @ensure(
        lambda self, result: self.why_smaller in "".join(result),
        "Smaller inputs are never used in silence",
    )
    def all_notes(self) -> list[str]:
        """Give the notes so far, with the one on smaller inputs."""
        notes = set(self.notes)
        if self.why_smaller:
            inputs = DESCRIPTIONS[self.largest]
            notes.add(f"it was tested only on {inputs}, since {self.why_smaller}")
        return sorted(notes)


class CallOverLimit(Exception):
    """A call cost too much. It carries what the run needs to decide how to go on."""

    @require(lambda cost: cost != "", "Says what was exceeded", enabled=True)
    def __init__(self, code: Code, cost: str, size: Size, step: str | None) -> None:
        super().__init__(f"this call {cost}:\n{code.indented()}")
        self.size = size
        #: The method that was called, if that was only to bring an object into some state.
        self.step = step


@invariant(
    lambda self: self.largest_drawn <= self.plan.largest,
    "No value counts as larger than the run allows, so the next run is smaller",
    check_on=WHEN_BUILT,
)
class Example:
    """The state that the code for each type shares while one call's arguments are drawn."""

    @require(
        lambda plan, limit: limit.seconds in (None, plan.options.time_limit),
        "The user's limit, or none",
        enabled=True,
    )
    def __init__(self, draw: st.DrawFn, plan: Plan, limit: Limit) -> None:
        self.draw = draw
        self.plan = plan
        self.limit = limit
        self.script = Script(getattr(plan.options.module, "__dict__", ()))
        #: The size of the largest value so far.
        self.largest_drawn = Size.SMALL
        #: How many containers and objects surround the value that is being drawn.
        self.depth = 0
        self.retries = _RETRIES
        self.values_drawn = 0
        #: The type that was chosen for each free type variable.
        self.variables: dict[Hint, Hint] = {}
        self._size: Size | None = None
        self._evaluates_claims = True

    def value(self, hint: Hint, claims: Sequence[Claim] = ()) -> Any:
        """Draw a value of that type, which meets the claims if that can be had."""
        self.values_drawn += 1
        return self.as_one_draw(partial(self.plan.draw_value, self, hint, claims))

    def as_one_draw(self, action: Callable[[], T]) -> T:
        """Run ``action``. Its draws become one unit, which Hypothesis can delete as it shrinks."""
        return self.draw(_unit(self, action))

    @ensure(lambda choices, result: any(result is choice for choice in choices), "One of them")
    @require(lambda choices: len(choices) > 0, "Something to choose", enabled=True)
    def one_of(self, choices: Sequence[T]) -> T:
        """Draw one of the choices. It shrinks to the first."""
        return choices[self.draw(st.integers(0, len(choices) - 1)) if len(choices) > 1 else 0]

    @require(lambda choices: len(choices) > 0, "Something to choose", enabled=True)
    def from_one_of(self, choices: Sequence[T], build: Callable[[T], Any]) -> Any:
        """Build a value from one of the choices, the simplest of which come first.

        One that can never be built is passed over, with a note.
        """
        first = self.one_of(list(range(len(choices)))) if self.depth < DEEP else 0
        causes = []
        for choice in [*choices[first:], *choices[:first]]:
            try:
                value = build(choice)
            except CannotBuild as error:
                causes.append(str(error))
            else:
                self.plan.notes.update(f"some values were left out: {cause}" for cause in causes)
                return value
        raise CannotBuild(causes[0])

    @ensure(lambda self, result: result <= self.plan.largest, "No larger than the run allows")
    def size(self) -> Size:
        """Give the size that numbers and containers may have. It is drawn when first needed."""
        if self._size is None:
            self._size = Size(self.draw(st.integers(Size.SMALL.value, self.plan.largest.value)))
        return self._size

    @ensure(
        lambda self, size: min(size, self.plan.largest) <= self.largest_drawn <= self.plan.largest,
        "At least so large, and never larger than the run allows",
    )
    def note_size(self, size: Size) -> None:
        """Note the size of a value that was drawn. One that a claim forced counts as allowed."""
        self.largest_drawn = max(self.largest_drawn, min(size, self.plan.largest))

    @snapshot(lambda self: self.retries, name="retries")
    @ensure(lambda self, result, OLD: not result or self.retries < OLD.retries, "They run out")
    def may_retry(self) -> bool:
        """Use up one retry. A whole argument gets a new size with it, which may suit it better."""
        if self.retries == 0 or self.values_drawn > _MANY_VALUES:
            return False
        self.retries -= 1
        if self.depth == 0:
            self._size = None
        return True

    @contextmanager
    def inside(self) -> Iterator[None]:
        """Draw the parts of a container or an object in this block."""
        self.depth += 1
        try:
            yield
        finally:
            self.depth -= 1

    @ensure(
        lambda self, result: (
            self.largest_drawn is Size.SMALL or not isinstance(result.error, MemoryError)
        ),
        "Running out of memory is the function's fault only on small values",
    )
    def call(
        self, target: Target, code: Code, action: Callable[[], Any], *, is_step: bool = False
    ) -> CallResult:
        """Run the body or the clauses of ``target``, as part of the example.

        :param is_step: whether that is only to bring an object into some state.
        :raises Stopped: if it would have an effect that is not allowed.
        :raises CallOverLimit: if it takes too long, or large values need too much memory.
        """
        step = target.name if is_step else None
        guard = self.limit.guard
        try:
            with guard.lifted(is_among(target, self.plan.options.allow_effects)):
                outcome = self.limit.run(action, str(code))
        except LimitExceeded as cost:
            raise CallOverLimit(code, str(cost), self.largest_drawn, step) from None
        finally:
            # Whatever else became of the call may be due to our stopping it.
            if effect := guard.take_stopped():
                raise Stopped(str(effect), target.name, step)
        if isinstance(outcome.error, Effect):  # The target is a finaliser, or waits for a thread.
            raise Stopped(str(outcome.error), target.name, step)
        if self.largest_drawn > Size.SMALL and outcome.error is not None:
            if isinstance(outcome.error, RecursionError):
                raise CallOverLimit(code, "recursed too deeply", self.largest_drawn, step)
            if is_out_of_memory(outcome.error):
                raise CallOverLimit(code, OUT_OF_MEMORY, self.largest_drawn, step)
        return outcome

    def peek(self, action: Callable[[], Any]) -> CallResult:
        """Run some of the user's code for guidance only. If it fails, there is no guidance."""
        if self._evaluates_claims:
            try:
                return self.limit.run(action, "a precondition, an invariant or a repr")
            except LimitExceeded:
                self._evaluates_claims = False  # The real call will meet it again, and name it.
            finally:
                self.limit.guard.take_stopped()
        return CallResult(error=LimitExceeded())

    @require(
        lambda template: expressions.HOLE in expressions.names_in(template), "A hole", enabled=True
    )
    def operands(self, claims: Collection[Claim], template: str) -> list[Any]:
        """Give what stands in the one hole of ``template`` in the claims, where that is known."""
        found = []
        for claim in claims:
            for operand in expressions.operands(template, claim.source) or ():
                outcome = self.peek(partial(evaluate, operand, claim.scope))
                if outcome.error is None:
                    found.append(outcome.value)
        return found

    @ensure(lambda value, result: not (result and isinstance(value, Iterator)), "No iterator")
    def refuses(self, claims: Collection[Claim], value: Any) -> bool:
        """Tell whether a claim is false of ``value``. One that cannot be evaluated is not."""
        if not claims or isinstance(value, Iterator):  # A claim would use an iterator up.
            return False
        allowed = self.peek(partial(not_refused, claims, [value])).value
        return allowed is not None and len(allowed) == 0


@st.composite
def _unit(draw: st.DrawFn, example: Example, action: Callable[[], T]) -> T:
    example.draw = draw
    return action()
