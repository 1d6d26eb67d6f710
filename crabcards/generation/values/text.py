"""Strings and bytes: by a pattern, or by their length, their characters and their ends."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import cycle, islice
from typing import Any, NewType

from hypothesis import strategies as st

from crabcards.contracts import ensure
from crabcards.generation.preconditions import expressions, forms
from crabcards.generation.preconditions.bounds import Interval
from crabcards.generation.preconditions.constraints import Constraint, evaluate
from crabcards.generation.values.containers import draw_items, restricts_items
from crabcards.generation.values.example import Example
from crabcards.generation.values.from_strategies import draw_from_strategy, inferred
from crabcards.generation.values.lengths import about_length, draw_length, lengths_for, note_length
from crabcards.generation.values.sizes import Size

#: The type of one item of a text.
Character = NewType("Character", str)

# Small texts are made of few characters, so that two are often equal or share a part.
_FEW_CHARACTERS = "0a1bA ,-\n"


def _patterns(
    example: Example, constraints: Sequence[Constraint], method: str
) -> list[re.Pattern[str]]:
    """Return the patterns that the constraints pass to one method of ``re``."""
    found = []
    for constraint in constraints:
        for template, compiled in forms.PATTERNS.items():
            parts = expressions.operands(template.replace("METHOD", method), constraint.source)
            if parts is not None:
                source = compiled.format(*parts)
                found.append(example.peek(partial(_compile, source, constraint)))
    return [pattern for pattern in found if pattern and isinstance(pattern.pattern, str)]


def _compile(source: str, constraint: Constraint) -> re.Pattern[Any]:
    pattern = evaluate(source, constraint.scope)
    if isinstance(pattern, re.Pattern):
        return pattern
    # The package ``regex`` has patterns of its own, and most of them mean the same to ``re``.
    return re.compile(pattern.pattern, pattern.flags & (re.IGNORECASE | re.MULTILINE | re.DOTALL))


def _strategies_by_pattern(
    example: Example, constraints: Sequence[Constraint]
) -> list[st.SearchStrategy[str]]:
    found = []
    for method in "fullmatch", "match", "search":
        for pattern in _patterns(example, constraints, method):
            found.append(inferred(str, ("{}.fullmatch(value)",), pattern))
            if method != "fullmatch":  # Other text may follow the match.
                found.append(inferred(str, ("{}.match(value)",), pattern))
    return [strategy for strategy in found if strategy is not None]


def _by_pattern(
    example: Example, strategy: st.SearchStrategy[str], constraints: Sequence[Constraint]
) -> str:
    text: str = draw_from_strategy(example, strategy)
    if text and example.refuses(about_length(constraints), len(text)):
        # A pattern such as ``[01]+`` still matches if the text is cut or repeated.
        length = draw_length(example, lengths_for(example, constraints), constraints)
        return "".join(islice(cycle(text), length))
    return text


def _parts(
    example: Example, constraints: Sequence[Constraint], templates: list[str], kind: type
) -> list[Any]:
    """Return the operands of these forms. Of a tuple, as ``startswith`` takes, one is drawn."""
    found = []
    for operand in example.operands(constraints, *templates):
        if isinstance(operand, tuple) and operand:
            operand = example.one_of(operand)
        if isinstance(operand, kind):
            found.append(operand)
    return found


def _alphabet(example: Example, constraints: Sequence[Constraint]) -> st.SearchStrategy[str] | str:
    for constraint in constraints:
        if constraint.source in forms.ALPHABETS:
            return forms.ALPHABETS[constraint.source]
    return _FEW_CHARACTERS if example.size() is Size.SMALL else st.characters(codec="utf-8")


def draw_character(example: Example, constraints: Sequence[Constraint]) -> str:
    """Draw one item of a text."""
    by_pattern = _strategies_by_pattern(example, constraints)
    if by_pattern:
        return example.draw(by_pattern[0])[:1] or "0"
    return example.draw(st.text(_alphabet(example, constraints), min_size=1, max_size=1))


@ensure(lambda lengths, fixed, result: len(result) + fixed >= lengths.low, "Long enough")
def _free_part(
    example: Example, kind: type, constraints: Sequence[Constraint], lengths: Interval, fixed: int
) -> Any:
    """Draw the part of a text that is left when ``fixed`` characters of it are given."""
    of_sizes: Any = partial(st.text, _alphabet(example, constraints)) if kind is str else st.binary
    # Hypothesis shrinks a text far better if it picks the length itself.
    text = example.draw(of_sizes(min_size=lengths.low - fixed, max_size=lengths.high - fixed))
    if example.refuses(about_length(constraints), len(text) + fixed):
        length = draw_length(example, lengths, constraints) - fixed
        text = example.draw(of_sizes(min_size=length, max_size=length))
    note_length(example, len(text) + fixed, lengths)
    return text


def draw_text(example: Example, kind: type, constraints: Sequence[Constraint]) -> Any:
    """Draw a ``str`` or ``bytes``."""
    by_pattern = _strategies_by_pattern(example, constraints) if kind is str else []
    if by_pattern:
        return _by_pattern(example, example.one_of(by_pattern), constraints)
    start = max(_parts(example, constraints, forms.PREFIX, kind), key=len, default=kind())
    end = max(_parts(example, constraints, forms.SUFFIX, kind), key=len, default=kind())
    inner = _parts(example, constraints, forms.SUBSTRING, kind)
    fixed = sum(map(len, [start, *inner, end]))
    lengths = lengths_for(example, constraints, at_least=fixed)
    if kind is str and restricts_items(example, constraints):
        length = draw_length(example, lengths, constraints)
        tail = "".join([*inner, end])
        given = dict(enumerate(start)) | dict(enumerate(tail, start=length - len(tail)))
        return "".join(draw_items(example, [Character] * length, constraints, given))
    text = _free_part(example, kind, constraints, lengths, fixed)
    cuts = sorted((example.integer(0, len(text)) for _ in inner), reverse=True)
    for part, cut in zip(inner, cuts, strict=True):
        text = text[:cut] + part + text[cut:]
    return start + text + end
