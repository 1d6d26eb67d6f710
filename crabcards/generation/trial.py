"""One example of one target: draws a call, makes it, and decides what its ending means."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from operator import length_hint
from typing import Any

from icontract import ViolationError

from crabcards import contracts
from crabcards.contracts import ensure
from crabcards.contracts.calls import (
    broken_invariant,
    is_from_postcondition_or_invariant,
    noting_checks,
)
from crabcards.generation.cache import cached
from crabcards.generation.calls.call import Call, code_of
from crabcards.generation.calls.caller import described
from crabcards.generation.calls.code import Code
from crabcards.generation.calls.endings import (
    Ending,
    Failing,
    RaisedAsAllowed,
    Returned,
    Unchecked,
)
from crabcards.generation.errors import CannotBuild, Rejected
from crabcards.generation.hypothesis_internals import is_registered
from crabcards.generation.options import Allowed, entry_for, is_among
from crabcards.generation.targets.implementations import implementations_of, overloads_of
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
from crabcards.generation.values.method_calls import TargetFailed
from crabcards.generation.values.objects import about_parameters
from crabcards.running.boundary import Raised

__tracebackhide__ = True

_REFILLED = "a precondition uses up the iterator {}, so the body was given a new one"
_CONVENTIONS = {
    "__next__": StopIteration,
    "__getattr__": AttributeError,
    "__getitem__": LookupError,
    "__setitem__": IndexError,
    "__delitem__": LookupError,
}
# Comparing this raises, and so does nearly every other use of it.
_UNREADABLE = type("Unreadable", (), dict.fromkeys(["__eq__", "__ne__", "__bool__", "__hash__"]))()


@dataclass(frozen=True, eq=False, repr=False)
class Trial:
    """A call of the target, written as code, and how it ended."""

    code: Code
    ending: Ending
    #: Only for a failure: what was called, what the code does not show, and what it must import.
    target: Target | None = None
    remarks: Sequence[str] = ()
    imports: Sequence[str] = ()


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
    allowed = entry_for(target, options.raises, _raised_by_convention(target))
    candidates = [
        found for found in implementations_of(target) if not is_among(found, options.skip)
    ]
    if not candidates:
        raise CannotBuild("all that it would call is skipped, so skip it too")
    target = example.one_of(candidates)
    if entry_for(target, options.strategies, None) is None:
        target = example.one_of(overloads_of(target))
    is_guarded = _is_guarded_by_invariants(target)
    is_given = target.name in options.strategies
    if is_guarded and not is_given and is_registered(target.owner, options.module):
        # The user has said how instances are built, and building one checks the invariants.
        return Trial(example.writer.code_of(example.value(target.owner)), Returned(None))
    constraints = about_parameters(target, []) if is_guarded else []
    example.target = target
    try:
        call = draw_call(example, target, target.owner, {}, constraints)
    except TargetFailed as failed:
        return _failed(example, failed.call, failed.code, failed.ending)
    code = code_of(call, example.writer)
    raised = example.caller.check_preconditions(call, code)
    if raised is not None:
        return _failed(example, call, code, raised)
    drained = _drained_iterators(example, call)
    if drained:
        call = Call(target, {**call.values, **drained})
        example.plan.notes.update(map(_REFILLED.format, drained))
    if before:
        before(call, code)
    with _without_preconditions(target.function) if drained else nullcontext():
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
    return _failed(example, call, code, ending, drained)


def _failed(
    example: Example, call: Call, code: Code, ending: Failing, drained: Collection[str] = ()
) -> Trial:
    """Return the trial of a call that failed, with all that it takes to repeat it."""
    writer = example.writer
    remarks = [f"Note that {_REFILLED.format(name)}." for name in drained]
    for (first, value), (second, other) in combinations(call.values.items(), 2):
        if value is other and writer.code_of(value).setup:
            remarks.append(f"Note that {first} and {second} are the same object.")
    imports = writer.imports_for(code, example.plan.options.module)
    return Trial(code, ending, call.target, remarks, imports)


def _drained_iterators(example: Example, call: Call) -> dict[str, Iterator[Any]]:
    """Return a new iterator for each one from which the preconditions have taken items."""
    return {
        name: iter(items)
        for name, value in call.values.items()
        for iterator, items in example.iterators.items()
        if value is iterator and length_hint(iterator) < len(items)
    }


@contextmanager
def _without_preconditions(function: contracts.Function) -> Iterator[None]:
    """Keep icontract from checking the preconditions, which have been checked already."""
    groups = contracts.listed(function, "preconditions")
    usual = list(groups)
    groups.clear()
    try:
        yield
    finally:
        groups[:] = usual


def _make(example: Example, call: Call, code: Code) -> Returned | Raised | Unchecked:
    """Make the call. If a decorator stands above the contracts, see whether they are reached."""
    function = call.target.function
    if not _has_decorator_above(call.target):
        return example.caller.make(call, code)
    with noting_checks(function) as events:
        ending = example.caller.make(call, code)
    if isinstance(ending, Raised):
        return ending
    if events.count("asked") > events.count("held"):
        return Raised(ViolationError("a postcondition failed, and a decorator caught the error"))
    return ending if events else Unchecked()


@cached
def _has_decorator_above(target: Target) -> bool:
    return has_clauses(contracts.bare(target.function))


@cached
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


@cached
def _raised_by_convention(target: Target) -> Allowed:
    """Return the exception by which a special method answers, unless a precondition prevents it."""
    is_lookup = target.attribute != "__next__"
    if is_lookup and contracts.preconditions(target.function):
        return ()
    return _CONVENTIONS.get(target.attribute, ())


def _may_raise(allowed: Allowed, error: BaseException, call: Call) -> bool:
    """Tell whether the user allows this error. A broken contract is never allowed."""
    if isinstance(error, ViolationError) or is_from_postcondition_or_invariant(error):
        return False
    if isinstance(allowed, type | tuple):
        return isinstance(error, allowed)
    parameters = parameters_of(call.target).values()
    defaults = {found.name: found.default for found in parameters if found.kind not in VARIADIC}
    return isinstance(error, Exception) and bool(allowed(error, defaults | dict(call.values)))
