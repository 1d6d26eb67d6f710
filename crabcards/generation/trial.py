"""One example of one target: draws a call, makes it, and decides what its ending means."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from icontract import ViolationError

from crabcards import contracts
from crabcards.contracts import ensure
from crabcards.contracts.calls import (
    broken_invariant,
    is_from_postcondition_or_invariant,
    noting_checks,
)
from crabcards.generation.calls.call import Call, code_of
from crabcards.generation.calls.caller import described
from crabcards.generation.calls.code import Code
from crabcards.generation.calls.endings import (
    Ending,
    RaisedAsAllowed,
    Returned,
    Unchecked,
)
from crabcards.generation.errors import CannotBuild, Rejected
from crabcards.generation.hypothesis_internals import is_registered
from crabcards.generation.options import Allowed, entry_for, is_among
from crabcards.generation.targets.classes import concrete_classes, constructor_of, targets_named
from crabcards.generation.targets.origins import is_handwritten
from crabcards.generation.targets.target import (
    VARIADIC,
    Target,
    TargetKind,
    has_clauses,
    parameters_of,
)
from crabcards.generation.values.arguments import draw_call
from crabcards.generation.values.example import Example
from crabcards.generation.values.objects import about_parameters
from crabcards.running.boundary import Raised

__tracebackhide__ = True

# Comparing this raises, and so does nearly every other use of it.
_UNREADABLE = type("Unreadable", (), dict.fromkeys(["__eq__", "__ne__", "__bool__", "__hash__"]))()


@dataclass(frozen=True, eq=False, repr=False)
class Trial:
    """A call of the target, written as code, and how it ended."""

    code: Code
    ending: Ending


@ensure(
    lambda result: (
        not (
            isinstance(result.ending, RaisedAsAllowed)
            and isinstance(result.ending.error, ViolationError)
        )
    ),
    "A violation never passes",
)
def try_once(
    example: Example, target: Target, before: Callable[[Call, Code], None] | None = None
) -> Trial:
    """Draw one call and make it. The contracts are the assertions.

    :param before: is told of the call just before it is made.
    :raises Rejected: if the arguments are not allowed.
    """
    options = example.plan.options
    allowed = entry_for(target, options.raises, ())
    candidates = [found for found in _implementations(target) if not is_among(found, options.skip)]
    if not candidates:
        raise CannotBuild("all that it would call is skipped, so skip it too")
    target = example.one_of(candidates)
    is_guarded = _is_guarded_by_invariants(target)
    is_given = target.name in options.strategies
    if is_guarded and not is_given and is_registered(target.owner, options.module):
        # The user has said how instances are built, and building one checks the invariants.
        return Trial(example.writer.code_of(example.value(target.owner)), Returned(None))
    constraints = about_parameters(target, []) if is_guarded else []
    call = draw_call(example, target, target.owner, {}, constraints)
    code = code_of(call, example.writer)
    raised = example.caller.check_preconditions(call, code)
    if raised is not None:
        return Trial(code, raised)
    if before:
        before(call, code)
    ending = _make(example, call, code)
    if not isinstance(ending, Raised):
        return Trial(code, ending)
    refusal = _invariant_that_refused(example, call, ending.error) if is_guarded else None
    if refusal is not None:
        raise Rejected(
            f"the invariant `{described(refusal)}` was false",
            f"Pass a strategy for valid arguments: strategies={{{target.name!r}: strategy}}",
        )
    if _may_raise(entry_for(target, options.raises, allowed), ending.error, call):
        return Trial(code, RaisedAsAllowed(ending.error))
    return Trial(code, ending)


def _make(example: Example, call: Call, code: Code) -> Returned | Raised | Unchecked:
    """Make the call. If a decorator stands above the contracts, see whether they are reached."""
    function = call.target.function
    if not has_clauses(contracts.bare(function)):
        return example.caller.make(call, code)
    with noting_checks(function) as checks:
        ending = example.caller.make(call, code)
    return Unchecked() if isinstance(ending, Returned) and not checks else ending


def _implementations(target: Target) -> list[Target]:
    """Return what to call for a target. An abstract one is tested through the subclasses."""
    owner = target.owner
    if owner is None:
        return [target]
    # A second call of ``__post_init__`` is none that a dataclass must expect.
    is_construction = target.kind is TargetKind.CONSTRUCTOR and inspect.isabstract(owner)
    if is_construction or target.attribute == "__post_init__":
        found = [constructor_of(cls) for cls in concrete_classes(owner)]
    elif getattr(target.function, "__isabstractmethod__", False):
        overrides = [
            override
            for cls in concrete_classes(owner)
            for override in targets_named(target.attribute, cls)
            if override.kind is target.kind
            and not getattr(override.function, "__isabstractmethod__", False)
        ]
        found = [override for override in overrides if _keeps_clauses(override, target)]
        if overrides and not found:
            raise CannotBuild(
                f"{target.name} is abstract, and no subclass inherits its contracts."
                f" Derive {owner.__qualname__} from icontract.DBC"
            )
    else:
        return [target]
    if not found:
        raise CannotBuild(
            f"{owner.__qualname__} is abstract, and no subclass of it has been imported."
            f" Import one in the test file, or leave this out: skip=[{target.name!r}]"
        )
    return found


def _keeps_clauses(override: Target, abstract: Target) -> bool:
    """Tell whether an override inherits the clauses of an abstract method."""
    return _conditions(abstract) <= _conditions(override)


def _conditions(target: Target) -> set[contracts.Function]:
    clauses = contracts.preconditions(target.function) + contracts.postconditions(target.function)
    return {clause.condition for clause in clauses}


def _is_guarded_by_invariants(target: Target) -> bool:
    """Tell whether this constructor is generated, so that it has nowhere to put a precondition."""
    is_generated = target.kind is TargetKind.CONSTRUCTOR and not is_handwritten(target.function)
    return is_generated and len(parameters_of(target)) > 0


def _invariant_that_refused(
    example: Example, call: Call, error: BaseException
) -> contracts.Clause | None:
    """Return the invariant that a generated constructor's arguments broke, or None.

    If it reads a field that the class's own code made or changed, that code is at fault instead.
    """
    broken = broken_invariant(error)
    if broken is None or type(broken.instance) is not call.target.owner:
        return None
    instance = broken.instance
    parameters = parameters_of(call.target)
    if not hasattr(instance, "__post_init__"):
        return broken.clause
    # Make each computed field raise when it is read, and see whether the invariant is still false.
    for name in [*getattr(instance, "__dict__", ()), *getattr(instance, "__slots__", ())]:
        value = getattr(instance, name, None)
        if name not in parameters or call.values.get(name, value) is not value:
            object.__setattr__(instance, name, _UNREADABLE)
    ending = example.caller.peek(partial(broken.clause.evaluate, {"self": instance}))
    if isinstance(ending, Returned):
        return None if ending.value else broken.clause
    # If it calls a public method, the invariants around that method speak first.
    return broken.clause if broken_invariant(ending.error) else None


def _may_raise(allowed: Allowed, error: BaseException, call: Call) -> bool:
    """Tell whether the user allows this error. A broken contract is never allowed."""
    if isinstance(error, ViolationError) or is_from_postcondition_or_invariant(error):
        return False
    if isinstance(allowed, type | tuple):
        return isinstance(error, allowed)
    parameters = parameters_of(call.target).values()
    defaults = {found.name: found.default for found in parameters if found.kind not in VARIADIC}
    return isinstance(error, Exception) and bool(allowed(error, defaults | dict(call.values)))
