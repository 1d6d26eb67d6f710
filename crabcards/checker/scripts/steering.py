"""Runs a script as a program, and chooses the numbers that ``random`` gives it."""

import io
import random
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, TypeAlias

from icontract import ensure, invariant, snapshot

from crabcards.checker.boundary import Raised, TheyStopped, call_theirs, called_back, result_of
from crabcards.checker.worker.keyboard import WantsInput, type_in
from crabcards.checker.worker.loading import Source, forget_modules
from crabcards.checker.worker.syntax import parse_file
from crabcards.contracts import WHEN_BUILT

#: For the number of a draw, from 0, the place of the value that the script gets.
Choose: TypeAlias = Callable[[int], int]

#: What ``random()`` draws from: 52 equal parts of its range.
FRACTIONS = tuple((part + 0.5) / 52 for part in range(52))
# A script that draws again until it likes the number would never stop.
_MAX_DRAWS = 200_000
# To notice that a script draws from several rows of values, a few of them are enough.
_MAX_DOMAINS = 5
_STEERED = "randint", "randrange", "choice", "choices", "random"


class _TooManyDraws(BaseException):
    """Ends a run of the script. No ``except Exception`` of theirs swallows this."""


@invariant(
    lambda self: (self.draws == 0) == (len(self.domains) == 0),
    "What draws has values to draw from",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Run:
    """One run of a script."""

    #: The rows of values that it drew from, and how often it drew.
    domains: list[Sequence[object]]
    draws: int
    #: What it printed after its last draw.
    output: str
    #: What it raised. To exit, or to wait for input, is an ordinary end.
    raised: Raised | None = None


@invariant(
    lambda self: self.folder.endswith("/"),
    "A whole folder, and not the start of another's name",
    check_on=WHEN_BUILT,
)
class _Steering:
    """Stands in for the functions of ``random``, for calls from the script's own folder."""

    def __init__(self, folder: str, choose: Choose) -> None:
        self.folder = folder
        self.choose = choose
        self.output = io.StringIO()
        self.domains: list[Sequence[object]] = []
        #: For each draw so far, how much had been printed before it.
        self.printed_before: list[int] = []

    @ensure(lambda domain, result: domain[result:][:1], "A place among the values")
    def _choose_place(self, domain: Sequence[object]) -> int:
        draw = len(self.printed_before)
        if draw >= _MAX_DRAWS:
            raise _TooManyDraws
        if len(self.domains) < _MAX_DOMAINS and domain not in self.domains:
            self.domains.append(domain)
        self.printed_before.append(self.output.tell())
        # Python cannot tell the length of a huge range.
        return self.choose(draw) % len(domain[:_MAX_DRAWS])

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        numbers = range(int(start)) if stop is None else range(int(start), int(stop), int(step))
        return numbers[self._choose_place(numbers)]

    def choice(self, seq: Sequence[Any]) -> Any:
        if isinstance(seq, range):
            return seq[self._choose_place(seq)]
        values = result_of(lambda: list(seq))
        # Only numbers are kept, since comparing other values would run their code.
        numbers = [value if type(value) is int else None for value in values]
        return values[self._choose_place(numbers)]

    def choices(self, population: Sequence[Any], *, k: int = 1) -> list[Any]:
        return [self.choice(population) for _ in range(k)]

    def random(self) -> float:
        return FRACTIONS[self._choose_place(FRACTIONS)]

    def stand_in(self, owner: Any, name: str) -> Callable[..., Any]:
        """Give the replacement for a function of the module ``random``, or of a class in it."""
        real = getattr(owner, name)
        steered = called_back(getattr(self, name))

        def replacement(*args: Any, **kwargs: Any) -> Any:
            # First, so that bad arguments raise what Python raises, and that is the script's fault.
            unsteered = real(*args, **kwargs)
            caller = sys._getframe(1).f_code.co_filename
            # Python itself may be installed below the script's folder.
            if not caller.startswith(self.folder) or caller == random.__file__:
                return unsteered
            arguments = args if owner is random else args[1:]
            has_weights = name == "choices" and (len(arguments) > 1 or kwargs.keys() - {"k"})
            return unsteered if has_weights else steered(*arguments, **kwargs)

        return replacement


@snapshot(lambda: (random.randint, time.sleep), name="functions")
@ensure(lambda OLD: (random.randint, time.sleep) == OLD.functions, "Python is as it was")
def steered_run(source: Source, choose: Choose) -> Run:
    """Run the script once. For its draw number n, it gets the value at place ``choose(n)``."""
    code = call_theirs(
        lambda: compile(parse_file(source.path), str(source.path), "exec", dont_inherit=True)
    )
    if isinstance(code, Raised):
        raise TheyStopped(code)
    forget_modules()
    source.enter()
    type_in(*[b"1000\n"] * 3)  # It may ask how many deals, or wait for Enter.
    steering = _Steering(f"{source.root}/", choose)
    steered = product([random, random.Random, random.SystemRandom], _STEERED)
    replacements = {(owner, name): steering.stand_in(owner, name) for owner, name in steered}
    replacements[time, "sleep"] = lambda seconds: None
    program = partial(exec, code, {"__name__": "__main__", "__file__": str(source.path)})
    with ExitStack() as restore, redirect_stdout(steering.output):
        for (owner, name), replacement in replacements.items():
            restore.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, replacement)
        ended = call_theirs(program, also=(SystemExit, WantsInput, _TooManyDraws))
    is_crash = isinstance(ended, Raised) and isinstance(ended.error, Exception)
    output = steering.output.getvalue()[max(steering.printed_before, default=0) :]
    return Run(steering.domains, len(steering.printed_before), output, ended if is_crash else None)
