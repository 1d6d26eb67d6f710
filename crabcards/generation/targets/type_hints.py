"""Resolves the annotation of one parameter, with ``Self`` and the type variables filled in."""

import dataclasses
import inspect
import sys
import typing
from collections.abc import Mapping
from types import UnionType
from typing import Any, TypeAlias, TypeVar, get_args, get_origin

from crabcards.generation.cache import cached
from crabcards.generation.errors import CannotBuild
from crabcards.generation.targets.classes import built_from, overridden_by
from crabcards.generation.targets.target import Target, parameters_of, receiver_of

#: An annotation, such as ``list[int]``. Python has no type for these.
Hint: TypeAlias = Any
_EMPTY_BASES = object, typing.Generic, typing.Protocol
_COMPARISONS = "__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__"


def class_of(hint: Hint) -> Any:
    """Return ``list`` for ``list[int]``."""
    return get_origin(hint) or hint


def is_union(hint: Hint) -> bool:
    """Tell whether this is a union, however it is spelt."""
    return class_of(hint) in (typing.Union, UnionType)


def _names_for(target: Target) -> dict[str, Any]:
    """Return the namespace in which a target's annotations are evaluated."""
    body = inspect.unwrap(target.function)
    bases = target.owner.__mro__[::-1] if target.owner else ()
    names: dict[str, Any] = {}
    # The constructor of a dataclass has the annotations of its bases, which may be anywhere.
    for base in bases:
        names |= getattr(sys.modules.get(base.__module__), "__dict__", {})
    names |= body.__globals__
    for base in bases:
        names |= {name: value for name, value in vars(base).items() if inspect.isclass(value)}
    for generic in *bases, body:
        variables = getattr(generic, "__type_params__", ())
        if isinstance(variables, tuple):
            names |= {variable.__name__: variable for variable in variables}
    # A class that is defined inside a function is in no module.
    return {base.__name__: base for base in bases} | names


def _evaluated(annotation: object, target: Target) -> Hint:
    """Return an annotation with all quoted names in it looked up."""
    # A class, since only there may an annotation be ``Final``, as a dataclass's field can.
    holder = type("Holder", (), {"__annotations__": {"field": annotation}})
    return typing.get_type_hints(holder, _names_for(target), {}, include_extras=True)["field"]


@cached
def hint_of(target: Target, name: str) -> Hint:
    """Return the annotation of one parameter. No other annotation is looked at.

    :raises CannotBuild: if it has none, or one that cannot be resolved.
    """
    parameter = parameters_of(target)[name]
    base = built_from(target)
    if base is not None:
        return as_base(target.owner, base)
    if name == receiver_of(target) and parameter.annotation is parameter.empty:
        return typing.Self
    if parameter.annotation is parameter.empty:
        for overridden in overridden_by(target):
            inherited = parameters_of(overridden).get(name)
            if inherited is not None and inherited.annotation is not inherited.empty:
                return hint_of(overridden, name)
        if target.attribute in _COMPARISONS:
            return typing.Self
        raise CannotBuild(f"{target.name} needs a type annotation or a strategy for {[name]}")
    try:
        hint = _evaluated(parameter.annotation, target)
        if isinstance(hint, dataclasses.InitVar):
            hint = _evaluated(hint.type, target)
    except (NameError, AttributeError, TypeError, SyntaxError) as error:
        raise CannotBuild(
            f"the annotation of {name} in {target.name} cannot be resolved ({error})."
            f" Import its names outside `if TYPE_CHECKING`, or pass a strategy for {[name]}"
        ) from None
    return get_args(hint)[0] if class_of(hint) is typing.Final else hint


@cached
def result_hint_of(target: Target) -> Hint:
    """Return the annotation of the result, or ``Any`` if there is none that can be resolved."""
    try:
        return _evaluated(inspect.unwrap(target.function).__annotations__["return"], target)
    except (KeyError, NameError, AttributeError, TypeError, SyntaxError):
        return Any


def filled_in(hint: Hint, meanings: Mapping[Hint, Hint]) -> Hint:
    """Return the hint with its type variables and ``Self`` replaced by their meanings."""
    if isinstance(hint, list):  # The parameters of a ``Callable``.
        return [filled_in(part, meanings) for part in hint]
    if isinstance(hint, TypeVar) or hint is typing.Self:
        return meanings.get(hint, hint)
    if class_of(hint) is typing.Annotated:
        base, *metadata = get_args(hint)
        return typing.Annotated[filled_in(base, meanings), *metadata]
    parts = tuple(filled_in(part, meanings) for part in get_args(hint))
    if parts == get_args(hint):
        return hint
    generic: Any = typing.Union if is_union(hint) else get_origin(hint)
    return generic[parts]


def variables_of(hint: Hint) -> dict[Hint, Hint]:
    """Return ``{T: int}`` for ``Box[int]``, with the type variables of its bases too."""
    cls = class_of(hint)
    variables = getattr(cls, "__parameters__", ()) or getattr(cls, "__type_params__", ())
    if not variables:  # A subclass of ``collections.abc.Sequence[T]`` does not list its own.
        listed = [getattr(base, "__parameters__", ()) for base in _bases_as_written(cls)]
        variables = tuple(dict.fromkeys(variable for some in listed for variable in some))
    pairs = zip(variables, get_args(hint), strict=False)
    own = {variable: meaning for variable, meaning in pairs if isinstance(variable, TypeVar)}
    inherited: dict[Hint, Hint] = {}
    for base in _bases_as_written(cls):
        inherited |= variables_of(filled_in(base, own))
    return inherited | own


def _bases_as_written(cls: Any) -> list[Hint]:
    if not inspect.isclass(cls):
        return []
    bases = vars(cls).get("__orig_bases__", cls.__bases__)
    return [base for base in bases if class_of(base) not in _EMPTY_BASES]


def as_base(hint: Hint, base: type) -> Hint:
    """Return ``list[int]`` for a subclass of ``list[int]`` and the base ``list``."""
    for written in _bases_as_written(class_of(hint)):
        if class_of(written) is base:
            return written
        if inspect.isclass(class_of(written)) and issubclass(class_of(written), base):
            return as_base(written, base)
    return base


def as_subclass(hint: Hint, cls: Any) -> Hint:
    """Return ``ListBox[int]`` for ``Box[int]``, if that subclass has the same type variables."""
    if get_args(hint) and len(getattr(cls, "__parameters__", ())) == len(get_args(hint)):
        return cls[get_args(hint)]
    return cls


def is_compatible(hint: Hint, cls: type) -> bool:
    """Tell whether a subclass fits ``Box[int]``, which one derived from ``Box[str]`` does not."""
    own = variables_of(cls)
    wanted = variables_of(hint) if get_args(hint) else {}
    for variable, meaning in wanted.items():
        has = own.get(variable, variable)
        is_open = any(isinstance(kind, TypeVar) or kind is Any for kind in (has, meaning))
        if not is_open and meaning is not object and has != meaning:
            return False
    return True
