"""The state that all draws of one example share, and the plan that all examples share."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any, TypeVar

from hypothesis import strategies as st

from crabcards.contracts import WHEN_BUILT, invariant
from crabcards.generation.cache import cached
from crabcards.generation.calls.caller import Caller
from crabcards.generation.calls.code import CodeWriter
from crabcards.generation.calls.endings import Returned
from crabcards.generation.calls.limits import Limit
from crabcards.generation.errors import CannotBuild
from crabcards.generation.hypothesis_internals import draw_choice, one_span
from crabcards.generation.options import Options
from crabcards.generation.preconditions import expressions
from crabcards.generation.preconditions.constraints import Constraint, evaluate, not_refused
from crabcards.generation.targets.target import Target
from crabcards.generation.targets.type_hints import Hint
from crabcards.generation.values.sizes import DESCRIPTIONS, Size

T = TypeVar("T")
_integers = cached(st.integers)

# How often one example may draw again, or call one more method, after a constraint refused.
_RETRIES = 50
# After so many values there is no retry, since one may be of a whole table.
_MANY_VALUES = 250
#: Hypothesis tries each of so few values in turn, and small sizes would only repeat some.
FEW = 128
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
    draw_value: "Callable[[Example, Hint, Sequence[Constraint]], Any]"
    largest: Size = Size.LARGE
    #: The most methods that are called on one object.
    max_steps: int = 0
    #: What the user should know of a test that passes.
    notes: set[str] = field(default_factory=set)
    #: The call that cost too much, if that is why ``largest`` is lower.
    why_smaller: str = ""
    #: For a run on edge values, the constants of the code under test.
    constants: Sequence[Any] | None = None

    def all_notes(self) -> list[str]:
        """Return the notes so far, with the one on smaller inputs."""
        notes = set(self.notes)
        if self.why_smaller:
            inputs = DESCRIPTIONS[self.largest]
            notes.add(f"it was tested only on {inputs}, since {self.why_smaller}")
        return sorted(notes)


class Example:
    """Draws the arguments of one call, and keeps track of their size and their code."""

    def __init__(self, draw: st.DrawFn, plan: Plan, limit: Limit) -> None:
        self.draw = draw
        self.plan = plan
        self.limit = limit
        self.caller = Caller(plan.options, limit)
        self.writer = CodeWriter(getattr(plan.options.module, "__dict__", ()))
        #: What is being tested, once that is chosen.
        self.target: Target | None = None
        #: The size of the largest value so far.
        self.largest_drawn = Size.SMALL
        #: How many containers and objects surround the value that is being drawn.
        self.depth = 0
        self.retries = _RETRIES
        self.values_drawn = 0
        self.is_shrinking = False
        #: The type that was chosen for each free type variable.
        self.variables: dict[Hint, Hint] = {}
        #: The values that a run on edge values may use again, each with its type.
        self.earlier: list[tuple[Hint, Any]] = []
        #: The items of each iterator that was drawn.
        self.iterators: dict[Iterator[Any], list[Any]] = {}
        self._size: Size | None = None
        self._labels = count(1)

    def value(self, hint: Hint, constraints: Sequence[Constraint] = ()) -> Any:
        """Draw a value of that type, which meets the constraints if that can be had."""
        self.values_drawn += 1
        with self.span():
            return self.plan.draw_value(self, hint, constraints)

    def span(self) -> AbstractContextManager[None]:
        """Make the draws of a block one unit, which Hypothesis can delete as it shrinks."""
        # It swaps units of one label. Before a failure, that would only make the examples alike.
        return one_span(0 if self.is_shrinking else next(self._labels))

    def integer(self, low: int | None, high: int | None) -> int:
        """Draw an integer from ``low`` to ``high``. None is no bound."""
        if low is not None and high is not None and high - low < FEW:
            return draw_choice(low, high)
        return self.draw(_integers(low, high))

    def one_time_in(self, times: int) -> bool:
        """Draw True about once in so many times. It shrinks to True."""
        return self.integer(0, times - 1) == 0

    def give_up_proof(self) -> None:
        """Note that some allowed values are never drawn. Only ``exhaustive`` acts on that."""

    def one_of(self, choices: Sequence[T]) -> T:
        """Draw one of the choices. It shrinks to the first."""
        return choices[self.integer(0, len(choices) - 1) if len(choices) > 1 else 0]

    def from_one_of(self, choices: Sequence[T], build: Callable[[T], Any]) -> Any:
        """Build a value from one of the choices, the simplest of which come first.

        One that can never be built is passed over, with a note.
        """
        first = self.one_of(list(range(len(choices)))) if self.depth < DEEP else 0
        causes: list[CannotBuild] = []
        for choice in [*choices[first:], *choices[:first]]:
            try:
                value = build(choice)
            except CannotBuild as error:
                causes.append(error)
            else:
                self.plan.notes.update(f"some values were left out: {cause}" for cause in causes)
                return value
        raise causes[0]

    def size(self) -> Size:
        """Return the size that numbers and containers may have. It is drawn when first needed."""
        if self._size is None:
            self._size = Size(self.integer(Size.SMALL.value, self.plan.largest.value))
        return self._size

    def note_size(self, size: Size) -> None:
        """Note the size of a drawn value. A precondition may force one that the plan forbids."""
        self.largest_drawn = max(self.largest_drawn, min(size, self.plan.largest))
        self.caller.has_large_values = self.largest_drawn > Size.SMALL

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

    def peek(self, action: Callable[[], T]) -> T | None:
        """Return what ``action`` returns, or None if the user's code in it raises or hangs."""
        ending = self.caller.peek(action)
        return ending.value if isinstance(ending, Returned) else None

    def operands(self, constraints: Collection[Constraint], *templates: str) -> list[Any]:
        """Return the value of each ``_`` where a template fits a constraint, if it is known yet.

        For the template ``_value < _`` and the constraint ``_value < 2 * 3``, that is ``[6]``.
        """
        found = []
        for constraint in constraints:
            for operand in expressions.operands_of_any(templates, constraint.source):
                if operand in constraint.scope:
                    found.append(constraint.scope[operand])
                elif operand.isdecimal():
                    found.append(int(operand))
                else:
                    action = partial(evaluate, operand, constraint.scope)
                    ending = self.caller.peek(action, in_process=expressions.is_quick(operand))
                    if isinstance(ending, Returned):
                        found.append(ending.value)
        return found

    def allowed(self, constraints: Collection[Constraint], values: Sequence[T]) -> list[T]:
        """Return the values that make no constraint false. One that raises is not false."""
        if not constraints:
            return list(values)
        is_quick = all(expressions.is_quick(constraint.source) for constraint in constraints)
        ending = self.caller.peek(partial(not_refused, constraints, values), in_process=is_quick)
        return ending.value if isinstance(ending, Returned) else list(values)

    def refuses(self, constraints: Collection[Constraint], value: Any) -> bool:
        """Tell whether a constraint is false of ``value``."""
        if not constraints or isinstance(value, Iterator):  # A constraint would use an iterator up.
            return False
        return len(self.allowed(constraints, [value])) == 0
