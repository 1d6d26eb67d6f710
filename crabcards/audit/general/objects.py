"""Builds an object that differs from another in one field, unless its class refuses that."""

from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass
from typing import Any

from crabcards import contracts
from crabcards.audit.general.anatomy import fields_of, state_of
from crabcards.contracts import WHEN_BUILT, ensure, invariant, require
from crabcards.generation.calls.call import Call
from crabcards.generation.targets.classes import constructor_of
from crabcards.generation.targets.target import VARIADIC, parameters_of

#: Stands for a near miss that its own constructor or an invariant refuses.
REFUSED: Any = object()


@ensure(lambda cls, result: result is REFUSED or isinstance(result, cls), "Of that class")
def built(cls: type, build: Callable[[], Any]) -> Any:
    """Call the user's code to make a value, and give ``REFUSED`` if it raises or is not valid."""
    try:
        value = build()
        clauses = contracts.invariants(type(value))
        is_valid = isinstance(value, cls) and all(
            clause.evaluate({"self": value}) for clause in clauses
        )
    except (Exception, SystemExit):
        return REFUSED
    return value if is_valid else REFUSED


@ensure(
    lambda fields, result: result is None or fields.keys() >= set(result.values()), "Only fields"
)
def _fields_by_parameter(cls: type, fields: Mapping[str, Any]) -> dict[str, str] | None:
    """Tell which field holds each argument of the constructor, or None if some is not kept."""
    parameters = parameters_of(constructor_of(cls))
    if len(parameters) == 1 and len(fields) == 1:
        (parameter,) = parameters.values()
        return None if parameter.kind in VARIADIC else dict(zip(parameters, fields, strict=True))
    found = {}
    for name, parameter in parameters.items():
        holders = [field for field in (name, f"_{name}") if field in fields]
        if holders and parameter.kind not in VARIADIC:
            found[name] = holders[0]
        elif parameter.default is parameter.empty:
            return None
    return found


@invariant(
    lambda self: self.field_by_parameter or not self.can_be_rebuilt,
    "Only a constructor with arguments can build another value",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True, eq=False, repr=False)
class Original:
    """An object, and how others like it are made."""

    value: object
    fields: dict[str, Any]
    #: The field for each parameter, if the constructor accepts the fields as its arguments.
    field_by_parameter: dict[str, str]
    #: Whether the constructor then makes the same object, so that any other field is derived.
    can_be_rebuilt: bool

    @ensure(lambda self, result: self.fields.keys() >= set(result), "Some of its fields")
    def free_fields(self) -> list[str]:
        """Give the fields that could have another value while the rest stay."""
        names = self.field_by_parameter.values() if self.can_be_rebuilt else self.fields
        # If we cannot even make the object as it is, then our failure would pass for a refusal.
        return [name for name in names if self.with_field(name, self.fields[name]) is not REFUSED]

    @ensure(lambda self, result: result is not self.value, "The original is left alone")
    def with_field(self, name: str, field: object) -> Any:
        """Give a copy with one field changed, or ``REFUSED``."""
        if name in self.field_by_parameter.values():
            fields = self.fields | {name: field}
            rebuilt = _constructed(type(self.value), self.field_by_parameter, fields)
            if rebuilt is REFUSED or self.can_be_rebuilt:
                return rebuilt
        return built(type(self.value), lambda: _copy_with(self.value, name, field))


@ensure(
    lambda value, result: result.fields.keys() == fields_of(value).keys(),
    "It knows each field, and building another object has added none",
)
def original(value: object) -> Original:
    """Find out whether the constructor can make an object again from its fields."""
    fields = fields_of(value)
    by_parameter = _fields_by_parameter(type(value), fields)
    again = _constructed(type(value), by_parameter, fields) if by_parameter else REFUSED
    if not by_parameter or again is REFUSED:
        return Original(value, fields, {}, can_be_rebuilt=False)
    return Original(value, fields, by_parameter, state_of(again) == state_of(value))


@require(
    lambda field_by_parameter, fields: fields.keys() >= set(field_by_parameter.values()),
    "Known fields",
    enabled=True,
)
def _constructed(
    cls: type, field_by_parameter: Mapping[str, str], fields: Mapping[str, Any]
) -> Any:
    values = {parameter: fields[field] for parameter, field in field_by_parameter.items()}
    call = Call(constructor_of(cls), values).arguments
    return built(cls, lambda: cls(*call.positional, **call.named))


@ensure(lambda name, field, result: fields_of(result)[name] is field, "It has the new field")
def _copy_with(value: object, name: str, field: object) -> object:
    other = copy(value)
    if other is value:
        raise TypeError("its class allows no copy")
    object.__setattr__(other, name, field)
    return other
