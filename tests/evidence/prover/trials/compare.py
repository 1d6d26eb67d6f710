"""Runs generated programs in CPython and through the prover, and compares what happens."""

import importlib.util
from collections import Counter, deque
from contextlib import contextmanager
from contextvars import copy_context
from copy import deepcopy
from enum import Enum
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from crabcards import contracts
from tests.evidence.prover import language
from tests.evidence.prover.concrete import Instance
from tests.evidence.prover.language import Proof, raises, variant
from tests.evidence.prover.source import SAMPLES
from tests.evidence.prover.subset import Unsupported
from tests.evidence.prover.trials import programs
from tests.evidence.prover.trials.fixtures import WATCHER, Refusal
from tests.evidence.prover.trials.replay import Unproved, replay
from tests.evidence.prover.values import Foreign

CALLS = 3
_numbers = count()
_ERRORS = IndexError, KeyError, ValueError, Refusal
_MUTABLE = ["one", "two", "queue", "other_queue"]
_MUTABLE += [f"{box}.{field}" for box in ("box", "other_box") for field in ("count", "items")]


class Fate(Enum):
    RETURNS = "return alike"
    RAISES = "raise alike"
    #: Inside a condition or a clause, the prover only tells that something is raised.
    FAILS = "raise, and are not proved"
    #: It asks more than Python does: of every item in all(), of sizes on any machine, and that a
    #: loop leaves alone a local object which holds a caller's list.
    CAUTIOUS = "return, but are not proved"
    REFUSED = "are refused"


class Disagreement(AssertionError):
    pass


@contextmanager
def loaded(source):
    """Import source as a module that the prover may read. Its proofs are forgotten afterwards."""
    registries = [(registry, dict(registry)) for registry in (language.PROOFS, language.GHOSTS)]
    with TemporaryDirectory() as folder:
        file = Path(folder, f"sample{next(_numbers)}.py")
        file.write_text(source, encoding="utf-8")
        spec = importlib.util.spec_from_file_location(SAMPLES + file.stem, file)
        module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        try:
            yield module
        finally:
            for registry, before in registries:
                registry.clear()
                registry.update(before)


def picture(value, seen):
    """Give plain data that shows a value with its types, and which of its objects are shared."""
    if isinstance(value, float | Foreign):
        return "something else"
    if isinstance(value, tuple):
        return tuple(picture(part, seen) for part in value)
    if isinstance(value, Instance):
        cls, fields = value.cls, value.fields
    elif hasattr(value, "__dict__"):
        cls, fields = type(value), vars(value)
    else:
        cls, fields = type(value), None
    if cls in (list, deque, dict) or cls.__name__ == "Box":
        if id(value) in seen:
            return f"object {seen[id(value)]} again"
        seen[id(value)] = len(seen)
    if fields is None:
        return cls.__name__, value
    return cls.__name__, {name: picture(fields[name], seen) for name in sorted(fields)}


def _in_cpython(function, arguments, is_watched):
    arguments = deepcopy(arguments)

    def call():
        WATCHER.set((lambda number: None) if is_watched else None)
        with contracts.without_messages():
            return function(**arguments)

    try:
        cls, outcome = None, copy_context().run(call)
    except Exception as error:
        cls, outcome = type(error), error if isinstance(error, Refusal) else None
    return cls, outcome, tuple(arguments.values())


def _fate(proof, arguments, is_watched):
    cls, *state = _in_cpython(proof.function, arguments, is_watched)
    try:
        proved_cls, *proved_state = replay(proof, arguments, is_watched=is_watched)
    except Unsupported:
        return Fate.REFUSED
    except Unproved as unproved:
        label, is_cautious = unproved.args
        if cls is not None:
            return Fate.FAILS
        if is_cautious:
            return Fate.CAUTIOUS
        raise Disagreement(f"CPython returns, and the prover fails at: {label}") from None
    proved = proved_cls, picture(tuple(proved_state), {})
    unchecked_cls, *unchecked_state = _in_cpython(
        contracts.bare(proof.function), arguments, is_watched
    )
    for real in (cls, state), (unchecked_cls, unchecked_state):
        real = real[0], picture(tuple(real[1]), {})
        if real != proved:
            raise Disagreement(f"CPython: {real}\nThe prover: {proved}")
    return Fate.RETURNS if cls is None else Fate.RAISES


def fates(seeds, planted=None):
    """Count the fates of some calls of each seed's program, or raise ``Disagreement``."""
    counts = Counter()
    for seed in seeds:
        rng = Random(seed)
        source = programs.Writer(rng).program(seed, planted)
        with loaded(source) as module:
            allowed = [raises(cls, lambda: True, "") for cls in _ERRORS]
            proof = Proof(module.program, *allowed, variant(lambda fuel: fuel), changes=_MUTABLE)
            for _ in range(CALLS):
                arguments = programs.arguments(rng)
                try:
                    counts[_fate(proof, arguments, is_watched=rng.random() < 0.5)] += 1
                except AssertionError as error:
                    call = picture(tuple(arguments.items()), {})
                    raise Disagreement(f"seed {seed}\n{source}\n{call}\n{error}") from None
    return counts
