"""Constraints: the simple parts of a precondition, rewritten to speak of the value being drawn.

``all(card > 0 for card in hand)`` constrains the parameter ``hand``. When the third card of that
list is drawn, it becomes ``_value > 0``. Constraints only guide the drawing. Whether a call is
allowed is decided afterwards, by the preconditions themselves. Only ``values/finite.py`` relies on
them to miss no value, and so it reads none about the parts of a parameter.
"""

import builtins
import inspect
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from crabcards import contracts
from crabcards.contracts import Clause
from crabcards.generation.cache import cached
from crabcards.generation.preconditions import expressions
from crabcards.generation.preconditions.expressions import names_in, replaced

#: The name of the value that is being drawn.
VALUE = "_value"
#: The name of something that is not drawn yet. No scope has it, so evaluating it raises.
UNKNOWN = "_unknown"


@dataclass(frozen=True, eq=False)
class Constraint:
    """An expression that must be true, and the values of those names in it that are known."""

    source: str
    scope: Mapping[str, Any]


_compiled = cached(partial(compile, filename="<constraint>", mode="eval"))


def evaluate(source: str, scope: Mapping[str, Any]) -> Any:
    """Evaluate an expression. A name that the scope lacks raises, even that of a built-in."""
    return eval(_compiled(source), {**scope, "__builtins__": {}})


def split_up(constraints: Collection[Constraint]) -> list[Constraint]:
    """Return the constraints with each ``a and b`` split into ``a`` and ``b``."""
    return [
        Constraint(part, constraint.scope)
        for constraint in constraints
        for part in expressions.conjuncts(constraint.source)
    ]


def constraints_of(clause: Clause, parameters: Collection[str]) -> list[Constraint]:
    """Return the constraints that a clause puts on a function's parameters."""
    source = contracts.expression_of(clause)
    if source is None:
        # It cannot guide the drawing, but it can still tell a wrong value.
        arguments = ", ".join(f"{name}={name}" for name in clause.parameters if name in parameters)
        if inspect.iscoroutinefunction(clause.condition):
            return []
        return [Constraint(f"_condition({arguments})", {"_condition": clause.condition})]
    known = _surroundings(clause)
    scope = {name: known[name] for name in names_in(source) - set(parameters) if name in known}
    if VALUE in scope or UNKNOWN in scope:  # The user has a global of that name.
        return []
    return split_up([Constraint(source, scope)])


def _surroundings(clause: Clause) -> dict[str, Any]:
    """Return the value of each global, closure variable and default that a condition can name."""
    condition: Any = clause.condition
    known: dict[str, Any] = vars(builtins) | condition.__globals__
    for name, cell in zip(condition.__code__.co_freevars, condition.__closure__ or (), strict=True):
        try:
            known[name] = cell.cell_contents
        except ValueError:  # It has not been assigned yet.
            known.pop(name, None)
    for name, parameter in inspect.signature(condition).parameters.items():
        known.pop(name, None)
        if parameter.default is not parameter.empty:
            known[name] = parameter.default
    return known


def about(
    subject: str, constraints: Iterable[Constraint], known: Mapping[str, Any]
) -> list[Constraint]:
    """Return the constraints that mention ``subject``, with ``VALUE`` in its place.

    With the subject ``n`` and ``size`` known to be 3, ``n < size`` comes to mean ``_value < 3``.

    :param subject: a parameter, or a part of the value so far, such as ``_value[0]``.
    :param known: the values of other expressions, such as the parameters drawn so far.
    """
    found = []
    for constraint in constraints:
        # A scope only grows, so its size makes these names new.
        names = [f"_known{len(constraint.scope) + place}" for place in range(len(known))]
        changes = {VALUE: UNKNOWN, **dict(zip(known, names, strict=True)), subject: VALUE}
        source = replaced(constraint.source, tuple(changes.items()))
        if VALUE in names_in(source):
            values = dict(zip(names, known.values(), strict=True))
            found.append(Constraint(source, {**constraint.scope, **values}))
    return found


def renamed(constraints: Iterable[Constraint], changes: Mapping[str, str]) -> list[Constraint]:
    """Return the constraints with expressions replaced, such as ``_value.low`` by ``low``."""
    found = []
    for constraint in constraints:
        scope = {
            name: value for name, value in constraint.scope.items() if name not in changes.values()
        }
        found.append(Constraint(replaced(constraint.source, tuple(changes.items())), scope))
    return found


def for_one_item(constraints: Collection[Constraint], items: Mapping[str, str]) -> list[Constraint]:
    """Return what each ``all(... for ...)`` among the constraints says of one item.

    :param items: for each iterable that holds the item, such as ``enumerate(_value)``, the
        expression that it yields then, such as ``(2, _value[2])``.
    """
    found = []
    for constraint in constraints:
        iterable = expressions.iterable_of(constraint.source)
        if iterable is not None and iterable in items:
            found.append(
                Constraint(
                    expressions.for_one_item(constraint.source, items[iterable]), constraint.scope
                )
            )
    return split_up(found)


def not_refused(constraints: Collection[Constraint], values: Collection[Any]) -> list[Any]:
    """Return the values that make no constraint false. One that raises is not false."""
    return [
        value
        for value in values
        if not any(_is_false(constraint, value) for constraint in constraints)
    ]


def _is_false(constraint: Constraint, value: Any) -> bool:
    try:
        return not evaluate(constraint.source, {**constraint.scope, VALUE: value})
    except Exception:  # It names what is not drawn yet, or else the real check will report it.
        return False
