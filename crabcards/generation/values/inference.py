"""Asks icontract-hypothesis for the strategy of a number, a date or a text with a pattern.

It reads a precondition only from the source of a decorator, and only if that is one comparison or
one match on one argument. So each constraint is restated in that form, on a function made for it. It is
never shown a precondition of several arguments, which it cannot handle on Python 3.11 and newer.
"""

import linecache
from operator import itemgetter
from typing import Any

import icontract_hypothesis
from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument

from crabcards.contracts import require
from crabcards.generation.cache import cached


@cached
@require(lambda forms, _ARGS: len(forms) == len(_ARGS) - 2, "An operand for each", enabled=True)
def inferred(kind: type, forms: tuple[str, ...], *operands: Any) -> st.SearchStrategy[Any] | None:
    """Return a strategy for the values that meet some conditions, or None if they contradict.

    :param forms: conditions such as ``"value >= {}"`` and ``"{}.match(value)"``.
    """
    names: dict[str, Any] = {"require": require, "__name__": __name__}
    lines = []
    for place, form in enumerate(forms):
        names[f"operand{place}"] = operands[place]
        lines.append(f"@require(lambda value: {form.format(f'operand{place}')}, enabled=True)\n")
    lines.append("def restated(value): ...\n")
    file = f"<restated {forms}>"
    linecache.cache[file] = 0, None, lines, file
    exec(compile("".join(lines), file, "exec"), names)
    # Last, since from Python 3.14 a wrapper would lose them.
    names["restated"].__annotations__ = {"value": kind}
    try:
        arguments = icontract_hypothesis.infer_strategy(names["restated"])
        arguments.validate()
    except (ValueError, TypeError, ArithmeticError, InvalidArgument):
        return None
    strategy: st.SearchStrategy[Any] = arguments.map(itemgetter("value"))
    return strategy
