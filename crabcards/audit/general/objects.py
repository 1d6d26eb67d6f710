"""Builds an object that differs from another in one field, unless its class refuses that."""

from collections.abc import Callable, Mapping
from copy import copy
from typing import Any

from crabcards import contracts
from crabcards.audit.values.cached import CachedValues
from crabcards.audit.values.state import fields_of, state_of
from crabcards.generation.calls.call import Call
from crabcards.generation.targets.classes import constructor_of
from crabcards.generation.targets.target import VARIADIC, parameters_of

#: Stands for a near miss that its own constructor or an invariant refuses.
REFUSED: Any = object()


def built(cls: type, build: Callable[[], Any]) -> Any:
    """Return what the user's code builds, or ``REFUSED`` if it raises or breaks an invariant."""
    try:
        value = build()
        clauses = contracts.invariants(type(value))
        is_valid = isinstance(value, cls) and all(
            clause.evaluate({"self": value}) for clause in clauses
        )
    except (Exception, SystemExit):
        return REFUSED
    return value if is_valid else REFUSED


def _fields_by_parameter(cls: type, fields: Mapping[str, Any]) -> dict[str, str]:
    """Return the field that holds each argument of the constructor, or none if one is not kept."""
    parameters = parameters_of(constructor_of(cls))
    if len(parameters) == 1 and len(fields) == 1:
        (parameter,) = parameters.values()
        return {} if parameter.kind in VARIADIC else dict(zip(parameters, fields, strict=True))
    found = {}
    for name, parameter in parameters.items():
        holders = [field for field in (name, f"_{name}") if field in fields]
        if holders and parameter.kind not in VARIADIC:
            found[name] = holders[0]
        elif parameter.default is parameter.empty:
            return {}
    return found


class Original:
    """An object, and how copies of it with one other field are made."""

    def __init__(self, value: object) -> None:
        self.value = value
        self.fields = fields_of(value)
        self._cached = CachedValues(value)
        # The field for each parameter, if the constructor accepts the fields as its arguments.
        self._field_by_parameter = _fields_by_parameter(type(value), self.fields)
        again = self._constructed(self.fields) if self._field_by_parameter else REFUSED
        if again is REFUSED:
            self._field_by_parameter = {}
        # Whether the constructor then makes the same object, so that any other field is derived.
        self._can_be_rebuilt = again is not REFUSED and state_of(again) == state_of(value)

    def free_fields(self) -> list[str]:
        """Return the names of the fields that could have another value while the rest stay."""
        names = self._field_by_parameter.values() if self._can_be_rebuilt else self.fields
        # If we cannot even make the object as it is, then our failure would pass for a refusal.
        return [name for name in names if self.with_field(name, self.fields[name]) is not REFUSED]

    def with_field(self, name: str, field: object) -> Any:
        """Return a copy with one field changed, or ``REFUSED``."""
        if name in self._field_by_parameter.values():
            rebuilt = self._constructed(self.fields | {name: field})
            if rebuilt is REFUSED or self._can_be_rebuilt:
                return rebuilt
        return built(type(self.value), lambda: self._copy_with(name, field))

    def _constructed(self, fields: Mapping[str, Any]) -> Any:
        cls = type(self.value)
        values = {parameter: fields[name] for parameter, name in self._field_by_parameter.items()}
        call = Call(constructor_of(cls), values).arguments
        instance = built(cls, lambda: cls(*call.positional, **call.named))
        if instance is not REFUSED:
            self._cached.pass_on_to(instance)
        return instance

    def _copy_with(self, name: str, field: object) -> object:
        other = copy(self.value)
        if other is self.value:
            raise TypeError("its class allows no copy")
        object.__setattr__(other, name, field)
        self._cached.pass_on_to(other)
        return other
