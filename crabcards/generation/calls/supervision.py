"""Sets up all that surrounds the calls of one test: the guard against effects, and the limits."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext

from crabcards.generation.calls.limits import Limit, can_interrupt
from crabcards.generation.errors import Stopped
from crabcards.generation.hypothesis_internals import storage_folder
from crabcards.generation.options import Options, is_among
from crabcards.generation.targets.target import Target
from crabcards.running import effects
from crabcards.running.fork import Child

__tracebackhide__ = True


@contextmanager
def supervised(target: Target, options: Options) -> Iterator[Limit]:
    """Stop the effects that are not allowed, and watch for a call that nothing can interrupt."""
    folders = [effects.temporary_folder(), storage_folder()]
    guard = effects.Guard(folders, is_lifted=is_among(target, options.allow_effects))
    seconds = options.time_limit if can_interrupt() else None
    module_values = list(getattr(options.module, "__dict__", {}).values())
    child = Child(seconds, module_values) if seconds else None
    with (
        closing(child) if child else nullcontext(),
        effects.guarded(guard),
        # Where some effects are allowed, we cannot tell whose a later one is.
        nullcontext() if options.allow_effects else effects.leftovers_guarded(options.module_name),
        effects.changes_raised(module_values),
    ):
        yield Limit(seconds, guard, child, options.budget)
    raise_stray_effect(guard, target)  # It came from a thread, after the last call.


def raise_stray_effect(guard: effects.Guard, target: Target) -> None:
    """Count an effect outside any call, as in a strategy, as the target's own."""
    if effect := guard.take_stopped():
        raise Stopped(str(effect), target.name)
