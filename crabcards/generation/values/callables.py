"""Functions and random generators as arguments, in forms that can be written as code."""

from random import Random
from typing import Any, get_args

from crabcards.generation.calls.code import Code, comma_separated
from crabcards.generation.targets.type_hints import Hint
from crabcards.generation.values.example import Example

# The text of any other argument may hold an address, which differs from run to run.
_WRITTEN_THE_SAME = int, float, bool, str, bytes


def draw_callable(example: Example, hint: Hint) -> Any:
    """Draw a function that picks a result by its arguments, since a clause may call it again."""
    parameters, returned = get_args(hint) or (..., Any)
    can_vary = isinstance(parameters, list) and all(
        kind in _WRITTEN_THE_SAME for kind in parameters
    )
    count = example.one_of([1, 3]) if can_vary else 1
    with example.inside():
        results = [example.value(returned) for _ in range(count)]
    parts = [example.writer.code_of(result) for result in results]
    if count == 1:
        code = comma_separated("lambda *_, **__: ", parts, "")
    else:
        code = comma_separated("lambda *args: [", parts, f"][sum(repr(args).encode()) % {count}]")

    function = lambda *args, **_: results[sum(repr(args).encode()) % count if count > 1 else 0]  # noqa: E731
    example.writer.remember(function, code)
    return function


def draw_random(example: Example) -> Random:
    """Draw a generator by its seed."""
    seed = example.integer(0, 2**32)
    generator = Random(seed)
    example.writer.remember(generator, Code(f"Random({seed})"))
    return generator
