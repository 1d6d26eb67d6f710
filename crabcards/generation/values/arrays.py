"""NumPy's arrays. The shape is drawn one axis at a time, and Hypothesis fills in the elements.

Import this only once the user has imported NumPy.
"""

import re
from collections.abc import Sequence
from typing import Any, Literal, get_args

import numpy
from hypothesis.extra.numpy import arrays, from_dtype

from crabcards.generation.calls.code import Code
from crabcards.generation.preconditions import expressions, forms
from crabcards.generation.preconditions.bounds import Bound, Interval, interval_of
from crabcards.generation.preconditions.constraints import (
    VALUE,
    Constraint,
    about,
    for_one_item,
    renamed,
)
from crabcards.generation.targets.type_hints import Hint, class_of, is_union
from crabcards.generation.values.choices import choices_for
from crabcards.generation.values.containers import about_item, has_any_length
from crabcards.generation.values.example import Example
from crabcards.generation.values.lengths import about_length, note_length
from crabcards.generation.values.numbers import finite_bounds, integer_in
from crabcards.generation.values.sizes import EXTRA_ITEMS, HARMLESS_NUMBER, MAX_DISTANCE, Size
from crabcards.generation.values.type_variables import resolved

# What an array holds if its annotation leaves that open: the first of these that fit.
_ORDINARY = numpy.float64, numpy.int64
_OTHERS = numpy.uint64, numpy.complex128
_USUAL_DIMENSIONS = 1, 2, 3


def draw_array(example: Example, hint: Hint, constraints: Sequence[Constraint]) -> Any:
    """Draw an array that fits its annotation, its shape and the bounds on its elements."""
    shape_hint, dtype_hint, *_ = *get_args(hint), Any, Any
    shape = _draw_shape(example, shape_hint, renamed(constraints, forms.SHAPES))
    element_hint = resolved(example, (*get_args(dtype_hint), Any)[0])
    if is_union(element_hint):
        element_hint = example.one_of(get_args(element_hint))
    scalar = class_of(element_hint)
    dtype = numpy.dtype(example.one_of(_scalar_types(example, scalar, constraints)))
    is_large = dtype.type is scalar and example.size() is Size.LARGE
    elements = from_dtype(dtype, **_limits(example, dtype, constraints, is_large))
    array = example.draw(arrays(dtype, shape, elements=elements))
    items = example.writer.code_of(array.tolist()).expression
    if dtype.kind not in "biuf":
        items = repr(array.tolist())
    code = f"numpy.array({items}, dtype={str(dtype)!r})"
    if array.size == 0:
        code = f"numpy.empty({shape}, dtype={str(dtype)!r})"
    example.writer.remember(array, Code(code))
    if dtype.kind in "iuf" and not numpy.all(numpy.abs(array) <= HARMLESS_NUMBER):
        example.note_size(example.size())
        example.limit.run_in_child_first()
    return array


def _scalar_types(example: Example, scalar: Any, constraints: Sequence[Constraint]) -> list[Any]:
    """Return the types of element to choose from."""
    if scalar in numpy.sctypeDict.values():
        return [scalar]
    is_abstract = isinstance(scalar, type) and issubclass(scalar, numpy.generic)
    base = scalar if is_abstract else numpy.generic
    fitting: list[Any] = [kind for kind in _ORDINARY if issubclass(kind, base)]
    fitting = fitting or [kind for kind in _OTHERS if issubclass(kind, base)] or [numpy.str_]
    about_dtype = about(f"{VALUE}.dtype", constraints, {})
    named = example.operands(about_dtype, *forms.EQUAL)
    dtypes = list(map(numpy.dtype, fitting))
    return named or example.allowed(about_dtype, dtypes) or dtypes


def _draw_shape(example: Example, hint: Hint, constraints: Sequence[Constraint]) -> tuple[int, ...]:
    constraints = [*constraints, *_literal_sides(hint)]
    about_shape = about(f"{VALUE}.shape", constraints, {})
    if shapes := choices_for(example, tuple, about_shape):
        return tuple(example.one_of(shapes))
    if class_of(hint) is tuple and not has_any_length(hint):
        dimensions = len(get_args(hint))
    else:
        dimensions = _draw_dimensions(example, about_shape)
    if dimensions == 1:
        sized = renamed(constraints, {f"{VALUE}.size": f"{VALUE}.shape[0]"})
        about_shape = about(f"{VALUE}.shape", sized, {})
    sides: list[int] = []
    for _ in range(dimensions):
        about_side = about_item(about_shape, sides, dimensions)
        allowed = interval_of([Bound(">=", 0), *finite_bounds(example, about_side)])
        if allowed.low > allowed.high:  # None will do, and the precondition will say which.
            allowed = Interval(0, 0)
        extra = min(EXTRA_ITEMS[example.size()], 30 // dimensions**2 + 1)
        sides.append(integer_in(example, allowed.within(extra), about_side))
        note_length(example, sides[-1], allowed)
    return tuple(sides)


def _literal_sides(hint: Hint) -> list[Constraint]:
    """Return what a shape such as ``tuple[int, Literal[3]]`` says of the sides."""
    return [
        Constraint(f"{VALUE}.shape[{axis}] in operand", {"operand": get_args(side)})
        for axis, side in enumerate(get_args(hint))
        if class_of(side) is Literal
    ]


def _draw_dimensions(example: Example, about_shape: Sequence[Constraint]) -> int:
    """Draw a number of dimensions that is allowed, and has each axis that a constraint names."""
    sources = " ".join(constraint.source for constraint in about_shape)
    axes = map(int, re.findall(rf"{VALUE}\[(-?\d+)\]", sources))
    fewest = max((axis + 1 if axis >= 0 else -axis for axis in axes), default=0)
    allowed = example.allowed(about_length(about_shape), range(fewest, 9))
    usual = [count for count in allowed if count in _USUAL_DIMENSIONS]
    return example.one_of(usual or allowed or _USUAL_DIMENSIONS)


def _about_elements(constraints: Sequence[Constraint]) -> list[Constraint]:
    """Return what the constraints say of every element."""
    found = for_one_item(constraints, {VALUE: VALUE, f"{VALUE}.flat": VALUE})
    for constraint in constraints:
        for form in forms.ALL_ELEMENTS:
            for source in (expressions.operands(form, constraint.source) or ())[-1:]:
                parts = expressions.elementwise_conjuncts(source)
                found += [Constraint(part, constraint.scope) for part in parts]
        for form in forms.NO_ELEMENT:
            for source in (expressions.operands(form, constraint.source) or ())[-1:]:
                found.append(Constraint(expressions.negated(source), constraint.scope))
    absolute = {f"{module}.abs({VALUE})": f"abs({VALUE})" for module in ("np", "numpy")}
    return renamed(found, absolute)


def _limits(
    example: Example, dtype: Any, constraints: Sequence[Constraint], is_large: bool
) -> dict[str, Any]:
    """Return the arguments of ``from_dtype``. Only a large example has infinities and NaN."""
    if dtype.kind == "c":
        return {} if is_large else {"max_magnitude": MAX_DISTANCE[Size.SMALL]}
    if dtype.kind not in "iuf":
        return {}
    about_each = _about_elements(constraints)
    bounds = finite_bounds(example, about_each)
    for spellings, side in (forms.LEAST, ">"), (forms.GREATEST, "<"):
        about_end = renamed(constraints, {VALUE: "_array"} | dict.fromkeys(spellings, VALUE))
        bounds += [end for end in finite_bounds(example, about_end) if side in end.operator]
    if is_large and not about_each and not bounds:
        return {}
    if not is_large:
        radius = MAX_DISTANCE[min(example.size(), Size.MEDIUM)]
        simplest = interval_of(bounds).simplest
        bounds += [Bound(">=", simplest - radius), Bound("<=", simplest + radius)]
    info: Any = numpy.finfo(dtype) if dtype.kind == "f" else numpy.iinfo(dtype)
    bounds += [Bound(">=", int(info.min)), Bound("<=", int(info.max))]
    if dtype.kind == "f":
        low = max(_nearest_float(dtype, bound) for bound in bounds if ">" in bound.operator)
        high = min(_nearest_float(dtype, bound) for bound in bounds if "<" in bound.operator)
    else:
        interval = interval_of(bounds)
        low, high = interval.low, interval.high
    return {"min_value": low, "max_value": high} if low <= high else {}


def _nearest_float(dtype: Any, bound: Bound) -> float:
    """Return the outermost float of this width that meets a bound."""
    end = dtype.type(bound.operand)
    if bound.operator in ("<", ">"):
        end = numpy.nextafter(end, dtype.type("-inf" if bound.operator == "<" else "inf"))
    return float(end)
