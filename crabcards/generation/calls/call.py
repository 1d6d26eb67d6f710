"""A target with its arguments, and that call written as code."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from crabcards.generation.calls.code import Code, CodeWriter, comma_separated, composed
from crabcards.generation.targets.target import (
    Body,
    Target,
    TargetKind,
    body_of,
    parameters_of,
    receiver_of,
)

_FINISHING = {
    Body.PLAIN: "CALL",
    Body.COROUTINE: "asyncio.run(CALL)",
    Body.GENERATOR: "list(CALL)",
    Body.CONTEXT: "with CALL:\n    pass",
    Body.ASYNC_GENERATOR: "async def main():\n    async for _ in CALL: pass\nasyncio.run(main())",
    Body.ASYNC_CONTEXT: "async def main():\n    async with CALL: pass\nasyncio.run(main())",
}


@dataclass(frozen=True, eq=False, repr=False)
class _Arguments:
    """Arguments as a caller writes them."""

    positional: list[Any]
    named: dict[str, Any]


@dataclass(frozen=True, eq=False, repr=False)
class Call:
    """A target and its arguments by name. ``*args`` is one tuple, ``**kwargs`` one dictionary."""

    target: Target
    values: Mapping[str, Any]

    @cached_property
    def arguments(self) -> _Arguments:
        """The arguments by position, and by keyword after one that is left to its default."""
        parameters = parameters_of(self.target).values()
        has_star_args = any(
            parameter.kind is parameter.VAR_POSITIONAL and self.values.get(parameter.name)
            for parameter in parameters
        )
        positional: list[Any] = []
        named: dict[str, Any] = {}
        skipped: list[Any] = []  # The defaults since the last argument that went by position.
        for parameter in parameters:
            if parameter.name not in self.values:
                skipped.append(parameter.default)
                continue
            value = self.values[parameter.name]
            needs_position = has_star_args or parameter.kind is parameter.POSITIONAL_ONLY
            if parameter.kind is parameter.VAR_KEYWORD:
                named |= {key: value[key] for key in value if key not in parameters_of(self.target)}
            elif parameter.kind is parameter.VAR_POSITIONAL:
                positional += [*skipped, *value] if value else []
            elif parameter.kind is parameter.KEYWORD_ONLY or (skipped and not needs_position):
                named[parameter.name] = value
            else:
                positional += [*skipped, value]
                skipped = []
        return _Arguments(positional, named)


def code_of(call: Call, writer: CodeWriter) -> Code:
    """Return a call as code. Ask before making the call, since it may change its arguments."""
    target = call.target
    arguments = call.arguments
    parts = [writer.code_of(value) for value in arguments.positional]
    for name, value in arguments.named.items():
        part = writer.code_of(value)
        if name.isidentifier():
            parts.append(Code(f"{name}={part.expression}", part.setup))
        else:
            parts.append(Code(f"**{{{name!r}: {part.expression}}}", part.setup))
    owner = target.owner.__qualname__ if target.owner else ""
    if target.kind is TargetKind.CONSTRUCTOR:
        return comma_separated(f"{owner}(", parts, ")")
    if not _is_reached_through_its_instance(call):
        code = comma_separated(f"{owner}.{target.attribute}(".removeprefix("."), parts, ")")
        return _finished(code, target)
    instance, *rest = parts
    attribute = f"{instance.expression}.{target.attribute}"
    if target.kind is TargetKind.GETTER:
        return _finished(composed(attribute, parts), target)
    if target.kind is TargetKind.SETTER:
        return composed(f"{attribute} = {rest[0].expression}", parts)
    if target.kind is TargetKind.DELETER:
        return composed(f"del {attribute}", parts)
    return _finished(
        composed(comma_separated(f"{attribute}(", rest, ")").expression, parts), target
    )


def _is_reached_through_its_instance(call: Call) -> bool:
    """Tell whether ``instance.method()`` would call this, and no override of it."""
    receiver = receiver_of(call.target)
    if receiver is None or receiver not in call.values:
        return False
    if call.target.kind is not TargetKind.METHOD:
        return True
    found = inspect.getattr_static(type(call.values[receiver]), call.target.attribute, None)
    return callable(found) and inspect.unwrap(found) is inspect.unwrap(call.target.function)


def _finished(code: Code, target: Target) -> Code:
    """Return the code with what runs the body of a coroutine, generator or context manager."""
    return composed(_FINISHING[body_of(target)].replace("CALL", code.expression), [code])
