"""Runs the shipped bytecode with stand-ins in place of its global names."""

import dis
import inspect
from types import FunctionType

from tests.verification.symbolic import Unsupported

# No stand-in can intercept these, so they could give an answer that real values would not.
_OPAQUE = ("IS_OP", "MATCH_", "IMPORT_", "STORE_GLOBAL", "CHECK_EXC_MATCH")


def _instructions(code):
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if inspect.iscode(constant):
            yield from _instructions(constant)


def rebind(function, stand_ins, faults=()):
    """Give ``function`` without its contracts, seeing only ``stand_ins`` and our own functions.

    ``faults`` maps a function's code to the code that a planted fault puts in its place.
    """
    function = inspect.unwrap(function)
    code = dict(faults).get(function.__code__, function.__code__)
    # "A new stack" compares whole objects by identity, which holds for stand-ins as it stands.
    identity_only = code.co_name == "<lambda>" and not code.co_names
    names = {"__builtins__": {}}
    for instruction in _instructions(code):
        name = instruction.argval
        if instruction.opname.startswith(_OPAQUE) and not identity_only:
            raise Unsupported(f"{instruction.opname} in {code.co_qualname}")
        if instruction.opname != "LOAD_GLOBAL":
            continue
        real = function.__globals__.get(name)
        if name in stand_ins:
            names[name] = stand_ins[name]
        elif inspect.isfunction(real) and real.__module__.startswith("crabcards."):
            names[name] = rebind(real, stand_ins, faults)
        else:
            raise Unsupported(f"the name {name!r} in {code.co_qualname}")
    if function.__closure__:
        raise Unsupported(f"the closure of {code.co_qualname}")
    return FunctionType(code, names, argdefs=function.__defaults__)
