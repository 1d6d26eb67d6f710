"""Values that are one slip from a given one, and that its annotation allows.

Nothing here changes the value. A near miss shares with it each part that has no slip.
"""

import sys
from collections import OrderedDict, deque
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from copy import copy
from datetime import date, timedelta
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any, Literal, get_args, is_typeddict

from crabcards.audit.general.annotations import (
    alternative_for,
    alternatives,
    hints_in,
    simplest_values,
)
from crabcards.audit.general.objects import REFUSED, Original, built
from crabcards.audit.general.simple_misses import (
    TOLERANCE,
    other_floats,
    other_lists,
    other_texts,
    thinned,
    with_any_end,
)
from crabcards.audit.values.state import SEQUENCES, SETS, differs, fields_of, is_numpy, state_of
from crabcards.contracts import ensure
from crabcards.generation.targets.type_hints import Hint, class_of
from crabcards.samples.small import telling_places

# How many near misses are made of a whole value, and of each part of it.
_MOST = 100
_MOST_OF_A_PART = 12
_DEEPEST = 5
# A day, a week, and any month or year.
_DAYS_OFF = 1, -1, 7, -7, 28, 29, 30, 31, 365, 366


def near_misses(value: object, hint: Hint = Any, lookalikes: Iterable[object] = ()) -> list[Any]:
    """Return the near misses of a value, the plainest first: for 3, they are 4, 2, -3, 0 and 6.

    ``REFUSED`` stands for each one that the user's class does not allow.

    :param lookalikes: values that a body could confuse with it, such as the items of an argument.
    """
    misses = _misses(value, hint, depth=0)
    # Another list may hold what the annotation forbids, and another float may differ by rounding.
    is_container_or_float = isinstance(value, (*SEQUENCES, *SETS, dict, float)) or is_numpy(value)
    if not is_container_or_float and class_of(alternative_for(value, hint)) is not Literal:
        misses += [
            other for other in lookalikes if type(other) is type(value) and differs(other, value)
        ]
    distinct = {
        place if miss is REFUSED else state_of(miss): miss for place, miss in enumerate(misses)
    }
    return thinned(list(distinct.values()), _MOST)


def _misses(value: Any, hint: Hint, depth: int) -> list[Any]:
    """Return the near misses of a part that lies ``depth`` levels inside the whole value."""
    if depth > _DEEPEST:
        return []
    own = alternative_for(value, hint)
    misses = [] if class_of(own) is Literal else _of_its_own_type(value, own, depth)
    if depth > 0:
        misses = thinned(misses, _MOST_OF_A_PART)
    for other in alternatives(hint):
        if other is not own or class_of(own) is Literal or other is type(None):
            misses += simplest_values(other)
    return [miss for miss in misses if miss is REFUSED or differs(miss, value)]


@ensure(
    lambda value, result: all(miss is REFUSED or isinstance(miss, type(value)) for miss in result),
    "Each near miss has the value's class",
)
def _of_its_own_type(value: Any, hint: Hint, depth: int) -> list[Any]:
    if isinstance(value, Enum):
        return list(type(value))
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        number = int.__int__(value)
        return _in_class_of(value, [number + 1, number - 1, -number, 0, 2 * number])
    if isinstance(value, float):
        return _in_class_of(value, other_floats(float.__float__(value)))
    if isinstance(value, Fraction | Decimal | complex):
        return [built(type(value), lambda: value + 1), built(type(value), lambda: -value)]
    if isinstance(value, date | timedelta):
        return [built(type(value), partial(value.__add__, timedelta(days))) for days in _DAYS_OFF]
    if isinstance(value, str):
        text = str.__str__(value)
        # A class of its own may allow only a few texts, such as the names of cards.
        is_special = type(value) is not str and depth == 0
        misses = _in_class_of(value, with_any_end(text) if is_special else [])
        allowed = [miss for miss in misses if miss is not REFUSED]
        return _in_class_of(value, other_texts(text)) + thinned(allowed, _MOST_OF_A_PART)
    if isinstance(value, bytes | bytearray):
        texts = other_texts(value.decode("latin-1"))
        return _in_class_of(value, [text.encode("latin-1") for text in texts])
    if is_numpy(value):
        return _of_array(value, depth)
    if isinstance(value, dict):
        return _of_mapping(value, hint, depth)
    if isinstance(value, tuple) and _is_record(value, hint):
        return _of_record(value, hint, depth)
    if isinstance(value, (*SEQUENCES, *SETS)):
        return _of_collection(value, hint, depth)
    return _of_object(value, depth) if fields_of(value) else []


def _is_record(value: tuple[Any, ...], hint: Hint) -> bool:
    """Tell whether a tuple's length is fixed. Without an annotation, it is taken to be."""
    is_any_collection = class_of(hint) in (Sequence, Collection, Iterable)
    return hasattr(value, "_fields") or not (is_any_collection or ... in get_args(hint))


def _in_class_of(value: Any, plain_values: list[Any]) -> list[Any]:
    """Return each plain value in the class of ``value``, whose constructor may refuse it."""
    cls: Any = type(value)
    make = cls
    if cls is deque:
        make = partial(deque, maxlen=value.maxlen)
    elif isinstance(value, tuple) and hasattr(value, "_fields"):
        make = lambda items: cls(*items)  # noqa: E731
    if built(cls, partial(make, value)) is REFUSED:
        return []  # Its constructor takes something else, so raising would be no refusal.
    return [
        plain if plain is REFUSED or type(plain) is cls else built(cls, partial(make, plain))
        for plain in plain_values
    ]


def _places_to_change(size: int, depth: int) -> list[int]:
    """Return the indices to change: deep inside a value only the ends, to keep the misses few."""
    places = telling_places(size)
    return places if depth < 2 or size <= 2 else [places[0], places[-1]]


def _with_item_changed(items: list[Any], place: int, hint: Hint, depth: int) -> list[Any]:
    return [
        REFUSED if miss is REFUSED else [*items[:place], miss, *items[place + 1 :]]
        for miss in _misses(items[place], hint, depth + 1)
    ]


def _of_collection(value: Any, hint: Hint, depth: int) -> list[Any]:
    """Return copies with one item lost, moved, repeated, changed or added."""
    items = sorted(value, key=repr) if isinstance(value, SETS) else list(value)
    item_hint = get_args(hint)[0] if get_args(hint) else Any
    others = other_lists(items)
    for place in _places_to_change(len(items), depth):
        changed = _with_item_changed(items, place, item_hint, depth)
        others += changed
        if place == len(items) - 1:
            others += [[*items, other[-1]] for other in changed[:2] if other is not REFUSED]
    others += [[*items, item] for item in simplest_values(item_hint)]
    return _in_class_of(value, thinned(others, _MOST))


def _of_array(value: Any, depth: int) -> list[Any]:
    """Return copies of a NumPy array or scalar with an element changed, or in another order."""
    numpy = sys.modules["numpy"]
    others = [numpy.flip(value), value.T, value[:-1]] if value.ndim > 0 else []
    for place in _places_to_change(value.size, depth):
        for element in _misses(value.flat[place].item(), Any, depth + 1):
            other = numpy.array(value, subok=True)
            with (
                suppress(OverflowError, ValueError),
                numpy.errstate(all="ignore"),
            ):  # It may not fit.
                other.flat[place] = element
                others.append(other if isinstance(value, numpy.ndarray) else other[()])
    if value.dtype.kind not in "fc":
        return [other.copy() for other in others]
    is_close = partial(numpy.allclose, value, rtol=TOLERANCE, atol=TOLERANCE, equal_nan=True)
    with numpy.errstate(all="ignore"):
        return [
            other.copy() for other in others if other.shape != value.shape or not is_close(other)
        ]


def _of_record(value: tuple[Any, ...], hint: Hint, depth: int) -> list[Any]:
    """Return copies of a tuple of fixed length, with an item changed or two of a type swapped."""
    items = list(value)
    names = getattr(value, "_fields", ())
    hints = [hints_in(type(value)).get(name, Any) for name in names] or list(get_args(hint))
    places: Iterable[int] = range(len(items))
    if len(hints) != len(items):
        hints = [Any] * len(items)
        places = _places_to_change(len(items), depth)
    others = []
    for place in places:
        others += _with_item_changed(items, place, hints[place], depth)
    for left, right in pairwise(range(len(items))):
        if hints[left] == hints[right] and type(items[left]) is type(items[right]):
            others.append([*items[:left], items[right], items[left], *items[right + 1 :]])
    return _in_class_of(value, thinned(others, _MOST))


def _with_values_changed(value: dict[Any, Any], hints: dict[Any, Hint], depth: int) -> list[Any]:
    """Return copies with the value of one key changed, for each key in ``hints``."""
    return [
        REFUSED if miss is REFUSED else _edited(value, new=[(key, miss)])
        for key, hint in hints.items()
        for miss in _misses(value[key], hint, depth + 1)
    ]


def _of_mapping(value: dict[Any, Any], hint: Hint, depth: int) -> list[Any]:
    """Return copies with one value changed, or with one key lost, added or changed."""
    if value and _edited(value, new=list(value.items())[:1]) is REFUSED:
        return []  # Its class allows no change at all, so raising would be no refusal.
    if is_typeddict(hint):
        declared = hints_in(hint)
        return _with_values_changed(value, {key: declared.get(key, Any) for key in value}, depth)
    key_hint, item_hint = get_args(hint) if len(get_args(hint)) == 2 else (Any, Any)
    keys = list(value)
    chosen = [keys[place] for place in _places_to_change(len(keys), depth)]
    misses = _with_values_changed(value, dict.fromkeys(chosen, item_hint), depth)
    misses += [_edited(value, lost=[key]) for key in chosen]
    if type(value) is OrderedDict:  # No other dictionary is compared by its order.
        misses.append(OrderedDict(reversed(value.items())))
    if keys:
        new_keys = _misses(keys[-1], key_hint, depth + 1)[:2]
        items = [value[keys[-1]]]
    else:
        new_keys = simplest_values(key_hint)
        items = simplest_values(item_hint)
    for key in new_keys:
        if key is not REFUSED and items:
            misses.append(_edited(value, new=[(key, items[0])]))
            misses.append(_edited(value, lost=keys[-1:], new=[(key, items[0])]))
    return misses


def _edited(
    mapping: dict[Any, Any], lost: Iterable[object] = (), new: Iterable[tuple[object, object]] = ()
) -> Any:
    """Return a copy without the keys ``lost`` and with the ``new`` items, or ``REFUSED``."""

    def edit() -> dict[Any, Any]:
        other = copy(mapping)
        for key in lost:
            del other[key]
        for key, item in new:
            other[key] = item
        return other

    return built(type(mapping), edit)


def _of_object(value: object, depth: int) -> list[Any]:
    """Return copies with one field changed."""
    source = Original(value)
    hints = hints_in(type(value).__init__) | hints_in(type(value))
    misses = []
    for name in source.free_fields():
        hint = hints.get(name, hints.get(name.lstrip("_"), Any))
        field = source.fields[name]
        if type(field) is tuple and class_of(alternative_for(field, hint)) is not tuple:
            # Unless it is declared as a record, it mostly stands for a list that must not change.
            item_hint = get_args(hint)[0] if len(get_args(hint)) == 1 else Any
            hint = tuple[item_hint, ...]  # type: ignore[valid-type]
        # An object of one field stands for that field, which so gets all of its near misses.
        is_wrapper = depth == 0 and len(source.fields) == 1 and not fields_of(field)
        for miss in _misses(field, hint, depth if is_wrapper else depth + 1):
            misses.append(REFUSED if miss is REFUSED else source.with_field(name, miss))
    return misses
