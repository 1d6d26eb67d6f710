"""Values from strategies: the user's, registered ones, Hypothesis's and icontract-hypothesis's."""

from functools import partial
from operator import itemgetter
from typing import Any

from hypothesis import strategies as st
from hypothesis.errors import HypothesisException, InvalidArgument

from crabcards.generation.cache import cached
from crabcards.generation.calls.code import Code
from crabcards.generation.errors import CannotBuild, Rejected, TooLarge
from crabcards.generation.hypothesis_internals import as_built
from crabcards.generation.plugin import workaround
from crabcards.generation.targets.type_hints import Hint
from crabcards.generation.values.example import Example
from crabcards.generation.values.sizes import HARMLESS_LENGTH, Size, size_of_text

_icontract_hypothesis = workaround.import_without_hooks()


def adopt(example: Example, value: Any) -> None:
    """Note the code and the size of a value that a strategy or a precondition supplied.

    :raises TooLarge: if the run allows only smaller values.
    """
    code = example.writer.code_of(value)
    if not example.writer.knows(value):
        text = example.peek(partial(repr, value))
        code = Code(text or code.expression)
    size = size_of_text(code.expression)
    if size > example.plan.largest:
        raise TooLarge
    example.note_size(size)
    if " object at 0x" in code.expression:
        code = Code(as_built(value) or code.expression)
    example.writer.remember(value, code)
    if size > Size.SMALL or (type(value) is str and len(value) > HARMLESS_LENGTH):
        example.limit.run_in_child_first()


def draw_from_strategy(example: Example, strategy: st.SearchStrategy[Any]) -> Any:
    """Draw from a strategy as it is."""
    value = example.draw(strategy)
    adopt(example, value)
    return value


def draw_by_hypothesis(example: Example, hint: Hint) -> Any:
    """Draw what Hypothesis knows of a type, such as a ``Deck``, an enum or a ``Callable``."""
    try:
        strategy = st.from_type(hint)
        strategy.validate()
    except (InvalidArgument, NameError, TypeError) as error:
        cause = str(error).partition(";")[0].rstrip(".")
        raise CannotBuild(
            f"Hypothesis cannot build {getattr(hint, '__qualname__', hint)} ({cause})."
            " Pass a strategy for the parameter, or use st.register_type_strategy"
        ) from None
    try:
        value = example.draw(strategy)
    except HypothesisException:
        raise
    except Exception as error:  # The strategy has called a constructor, which refused.
        name = getattr(hint, "__qualname__", hint)
        advice = f"Register a strategy for it: st.register_type_strategy({name}, ...)"
        raise Rejected(f"building a {name} raised {type(error).__name__}", advice) from None
    adopt(example, value)
    return value


@cached
def inferred(
    kind: type, conditions: tuple[str, ...], *operands: Any
) -> st.SearchStrategy[Any] | None:
    """Return icontract-hypothesis's strategy for some conditions, or None if they contradict.

    For example, ``inferred(int, ("value >= {}",), 5)`` draws the integers from 5 up.
    """
    function = workaround.restated(kind, conditions, operands)
    try:
        arguments = _icontract_hypothesis.infer_strategy(function)
        arguments.validate()
    except (ValueError, TypeError, ArithmeticError, InvalidArgument):
        return None
    strategy: st.SearchStrategy[Any] = arguments.map(itemgetter("value"))
    return strategy
