"""Lists, tuples, sets and dictionaries. The length is drawn first, and then each item in turn."""

from collections import OrderedDict, abc, deque
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import GenericAlias
from typing import Any, NotRequired, Required, get_args, get_type_hints

from hypothesis import strategies as st

from crabcards.generation.calls.code import comma_separated
from crabcards.generation.errors import CannotBuild, Rejected
from crabcards.generation.preconditions import forms
from crabcards.generation.preconditions.constraints import (
    VALUE,
    Constraint,
    about,
    for_one_item,
    renamed,
)
from crabcards.generation.targets.type_hints import Hint, class_of, filled_in, variables_of
from crabcards.generation.values.example import Example
from crabcards.generation.values.lengths import draw_length, lengths_for
from crabcards.running.boundary import Raised

#: For each kind of container, the types that are drawn for it. A sequence is never text or bytes.
SEQUENCES: dict[Any, tuple[type, ...]] = {
    list: (list,),
    tuple: (tuple,),
    deque: (deque,),
    abc.MutableSequence: (list,),
    abc.Sequence: (list, tuple),
    abc.Collection: (list, tuple),
    abc.Container: (list, tuple),
    abc.Iterable: (list, tuple),
    abc.Reversible: (list, tuple),
}
SETS: dict[Any, type] = {set: set, abc.MutableSet: set, abc.Set: set, frozenset: frozenset}
MAPPINGS: dict[Any, type] = {
    dict: dict,
    abc.Mapping: dict,
    abc.MutableMapping: dict,
    OrderedDict: OrderedDict,
}


def _about_every_item(example: Example, constraints: Sequence[Constraint]) -> list[Constraint]:
    """Return what constraints on the whole, such as ``0 not in items``, say of every item."""
    return [
        Constraint(f"{VALUE} {operator} operand", {"operand": operand})
        for template, operator in forms.EVERY_ITEM.items()
        for operand in example.operands(constraints, template)
    ]


def _wants_unique(constraints: Sequence[Constraint]) -> bool:
    return any(constraint.source in forms.UNIQUE for constraint in constraints)


def about_item(
    constraints: Sequence[Constraint], items: Sequence[Any], length: int
) -> list[Constraint]:
    """Return the constraints about the item that comes after ``items``."""
    if not constraints:
        return []
    place = len(items)
    item = f"{VALUE}[{place}]"
    loops = {
        VALUE: item,
        f"{VALUE}.keys()": item,
        f"enumerate({VALUE})": f"({place}, {item})",
        f"range(len({VALUE}))": str(place),
    }
    loops |= {f"{VALUE}[{start}:]": item for start in range(min(place, 3) + 1)}
    constraints = [*constraints, *for_one_item(constraints, loops)]
    if place == length - 1:
        constraints = renamed(constraints, {f"{VALUE}[-1]": item})
    known: dict[str, Any] = {f"len({VALUE})": length}
    if items:
        known[f"{VALUE}[0]"] = items[0]
    return about(item, constraints, known)


def restricts_items(example: Example, constraints: Sequence[Constraint]) -> bool:
    """Tell whether the constraints say something of single items, such as characters."""
    if _wants_unique(constraints) or _about_every_item(example, constraints):
        return True
    about_first = about_item(constraints, items=[], length=4)
    about_last = about_item(constraints, items=[None] * 3, length=4)
    return bool(about_first or about_last)


def draw_items(
    example: Example,
    hints: Sequence[Hint],
    constraints: Sequence[Constraint],
    fixed: Mapping[int, Any],
) -> list[Any]:
    """Draw one item for each hint, but for those that ``fixed`` gives by their places."""
    items: list[Any] = []
    for_each = _about_every_item(example, constraints)
    if _wants_unique(constraints):
        for_each.append(Constraint(f"{VALUE} not in earlier", {"earlier": items}))
    with example.inside():
        for place, hint in enumerate(hints):
            if place in fixed:
                items.append(fixed[place])
            else:
                about_it = about_item(constraints, items, len(hints))
                items.append(example.value(hint, [*for_each, *about_it]))
    return items


def has_any_length(hint: Hint) -> bool:
    """Tell whether a container's type leaves its length open, as ``tuple[int, int]`` does not."""
    # A bare ``tuple`` has no arguments, and neither has ``tuple[()]``.
    is_bare = not hasattr(hint, "__args__")
    return class_of(hint) is not tuple or is_bare or ... in get_args(hint)


def _draw_contents(example: Example, hint: Hint, constraints: Sequence[Constraint]) -> list[Any]:
    """Draw a length and the items. Those that it must hold go to random places."""
    hints = _item_hints(example, hint, constraints)
    free = list(range(len(hints)))
    fixed = {}
    for member in example.operands(constraints, *forms.HAS_ITEM)[: len(hints)]:
        place = example.one_of(free)
        free.remove(place)
        fixed[place] = member
    return draw_items(example, hints, constraints, fixed)


def _item_hints(example: Example, hint: Hint, constraints: Sequence[Constraint]) -> list[Hint]:
    """Return the type of each item. The length is drawn, unless the hint fixes it."""
    if not has_any_length(hint):
        return list(get_args(hint))
    members = example.operands(constraints, *forms.HAS_ITEM)
    lengths = lengths_for(example, constraints, at_least=len(members))
    length = draw_length(example, lengths, constraints)
    return [(*get_args(hint), Any)[0]] * length


def draw_sequence(example: Example, hint: Hint, constraints: Sequence[Constraint]) -> Any:
    """Draw a list, a tuple or a deque."""
    kind = example.one_of(SEQUENCES[class_of(hint)])
    items = _draw_contents(example, hint, constraints)
    if has_any_length(hint) and example.refuses(constraints, kind(items)):
        # Order is asked for in too many ways to read them, so try whether sorting helps.
        for descending in False, True:
            ordered = example.peek(partial(sorted, items, reverse=descending))
            if ordered and not example.refuses(constraints, kind(ordered)):
                return kind(ordered)
    return kind(items)


def draw_iterator(example: Example, hint: Hint, constraints: Sequence[Constraint]) -> Any:
    """Draw an iterator over a list."""
    items = _draw_contents(example, hint, constraints)
    iterator = iter(items)
    example.iterators[iterator] = items
    example.writer.remember(
        iterator, comma_separated("iter(", [example.writer.code_of(items)], ")")
    )
    return iterator


def _hashed(example: Example, build: Callable[[], Any]) -> Any:
    """Build a set or a dictionary, which calls the ``__hash__`` of the user's classes."""
    ending = example.caller.peek(build)
    if isinstance(ending, Raised):
        raise Rejected(
            f"a set or a dictionary could not be built ({ending.error!r})",
            "Pass a strategy for the parameter that holds it",
        )
    return ending.value


def draw_set(example: Example, hint: Hint, constraints: Sequence[Constraint]) -> Any:
    """Draw a set. If the items' type has few values, it may come out shorter than was drawn."""
    constraints = _with_distinct_items(constraints)
    for operand in example.operands(constraints, *forms.SUBSET):
        constraints.append(Constraint(f"set({VALUE}) <= operand", {"operand": operand}))
    items = _draw_contents(example, hint, constraints)
    return _hashed(example, partial(SETS[class_of(hint)], items))


def _with_distinct_items(constraints: Sequence[Constraint]) -> list[Constraint]:
    """Ask for distinct items where the length matters. Elsewhere, equal ones may merge."""
    if any(f"len({VALUE})" in constraint.source for constraint in constraints):
        return [*constraints, Constraint(forms.UNIQUE[0], {})]
    return list(constraints)


def draw_mapping(example: Example, hint: Hint, constraints: Sequence[Constraint]) -> Any:
    """Draw a dictionary: first its keys, as for a set, and then an item for each."""
    key_hint, item_hint = get_args(hint) or (Any, Any)
    pair = "(_key, _item)"
    by_pair = for_one_item(constraints, {f"{VALUE}.items()": pair})
    by_item = for_one_item(constraints, {f"{VALUE}.values()": "_item", VALUE: "_key"})
    for_each_key = [
        Constraint(
            f"all({constraint.source} for _key in {VALUE})", {**constraint.scope, "all": all}
        )
        for constraint in by_pair
    ]
    about_keys = _with_distinct_items([*constraints, *for_each_key])
    keys = _draw_contents(example, GenericAlias(list, key_hint), about_keys)
    mapping = _hashed(example, partial(dict.fromkeys, keys))
    with example.inside():
        for key in mapping:
            about_it = renamed([*by_pair, *by_item], {f"{VALUE}[_key]": "_item"})
            known = {"_key": key, VALUE: keys}  # An item may have to be a key, as in a graph.
            mapping[key] = example.value(item_hint, about("_item", about_it, known))
    return MAPPINGS[class_of(hint)](mapping)


def draw_typed_dict(
    example: Example, hint: Hint, constraints: Sequence[Constraint]
) -> dict[str, Any]:
    """Draw a ``TypedDict``, key by key."""
    cls = class_of(hint)
    try:
        hints = get_type_hints(cls, include_extras=True)
    except NameError as error:
        raise CannotBuild(f"an annotation in {cls.__qualname__} is unknown ({error})") from None
    found: dict[str, Any] = {}
    with example.inside():
        for key, item_hint in hints.items():
            is_required = key in cls.__required_keys__
            # The class itself cannot tell, if its annotations are quoted.
            if class_of(item_hint) in (Required, NotRequired):
                is_required = class_of(item_hint) is Required
            if is_required or example.draw(st.booleans()):
                known = {f"{VALUE}[{earlier!r}]": item for earlier, item in found.items()}
                about_it = about(f"{VALUE}[{key!r}]", constraints, known)
                found[key] = example.value(filled_in(item_hint, variables_of(hint)), about_it)
    return found
