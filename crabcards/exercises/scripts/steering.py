"""Chooses the numbers that ``random`` gives to a script, and describes one run on those."""

import random
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import product
from typing import Any, TypeAlias

from crabcards.contracts import WHEN_BUILT, invariant
from crabcards.running.boundary import Raised, called_back, result_of

#: For the number of a draw, from 0, the place of the value that the script gets.
Choose: TypeAlias = Callable[[int], int]

#: What ``random()`` draws from: the middles of 52 equal parts of its range, then values at the
#: start of each part, and then values at its end.
FRACTIONS = tuple((part + within) / 52 for within in (0.5, 0.001, 0.999) for part in range(52))
STARTS, ENDS = 52, 2 * 52
# A script that draws again until it likes the number would never stop.
_MAX_DRAWS = 200_000
# To notice that a script draws from several rows of values, a few of them are enough.
_MAX_DOMAINS = 5
_STEERED = "randint", "randrange", "choice", "choices", "random", "uniform", "shuffle"


class TooManyDraws(BaseException):
    """Ends a run of the script. No ``except Exception`` of theirs swallows this."""


@dataclass(frozen=True)
class Skipped:
    """A statement that raised, and that the script may do without."""

    place: str
    raised: Raised


def needs_what_is_missing(raised: Raised) -> bool:
    """Tell whether an error is due to a missing library, or to a missing screen."""
    error = raised.error
    return isinstance(error, ModuleNotFoundError) or type(error).__name__ == "TclError"


@invariant(
    lambda self: (self.draws == 0) == (len(self.domains) == 0),
    "There are domains exactly if there are draws",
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
    #: What it raised before it had printed any counts.
    raised: Raised | None = None
    #: Its other errors: missing libraries, bad cells, and what went wrong after the counts.
    skipped: tuple[Skipped, ...] = ()
    has_asked: bool = False


class Steering:
    """Stands in for the functions of ``random``, for calls from the script's own folder.

    :param folder: its path, with a slash at the end.
    """

    def __init__(self, folder: str, choose: Choose, before_draw: Callable[[], None]) -> None:
        self.folder = folder
        self.choose = choose
        self.before_draw = before_draw
        self.domains: list[Sequence[object]] = []
        self.draws = 0

    def _choose_place(self, domain: Sequence[object]) -> int:
        draw = self.draws
        if draw >= _MAX_DRAWS:
            raise TooManyDraws
        self.before_draw()
        if len(self.domains) < _MAX_DOMAINS and domain not in self.domains:
            self.domains.append(domain)
        self.draws += 1
        # Python cannot tell the length of a huge range.
        return self.choose(draw) % len(domain[:_MAX_DRAWS])

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        numbers = range(int(start)) if stop is None else range(int(start), int(stop), int(step))
        return numbers[self._choose_place(numbers)]

    def choice(self, seq: Sequence[Any]) -> Any:
        return self.choices(seq)[0]

    def choices(self, population: Sequence[Any], *, k: int = 1) -> list[Any]:
        if isinstance(population, range):
            return [population[self._choose_place(population)] for _ in range(k)]
        values = result_of(lambda: [population[place] for place in range(len(population))])
        numbers = _as_numbers(values)
        return [values[self._choose_place(numbers)] for _ in range(k)]

    def random(self) -> float:
        return FRACTIONS[self._choose_place(FRACTIONS)]

    def uniform(self, a: float, b: float) -> float:
        return a + (b - a) * self.random()

    @contextmanager
    def in_place_of_random(self) -> Iterator[None]:
        """Steer the draws for a while. The script does not sleep either."""
        steered = product([random, random.Random, random.SystemRandom], _STEERED)
        replacements = {(owner, name): self._stand_in(owner, name) for owner, name in steered}
        replacements[time, "sleep"] = lambda seconds: None
        with ExitStack() as restore:
            for (owner, name), replacement in replacements.items():
                restore.callback(setattr, owner, name, getattr(owner, name))
                setattr(owner, name, replacement)
            yield

    def _stand_in(self, owner: Any, name: str) -> Callable[..., Any]:
        """Return the replacement for a function of the module ``random``, or of a class in it."""
        real = getattr(owner, name)
        steered = called_back(getattr(self, name, real))

        def replacement(*args: Any, **kwargs: Any) -> Any:
            caller = sys._getframe(1).f_code.co_filename
            # Python itself may be installed below the script's folder.
            if not caller.startswith(self.folder) or caller == random.__file__:
                return real(*args, **kwargs)
            if name == "shuffle":
                return None  # So that a place means the same card in each run.
            # First, so that bad arguments raise what Python raises, and that is the script's fault.
            unsteered = real(*args, **kwargs)
            arguments = args if owner is random else args[1:]
            has_weights = name == "choices" and (len(arguments) > 1 or kwargs.keys() - {"k"})
            return unsteered if has_weights else steered(*arguments, **kwargs)

        return replacement


def _as_numbers(values: Sequence[Any]) -> list[int | None]:
    """Return each value as a plain integer, or None if it is no kind of integer."""
    return result_of(
        lambda: [int(value) if hasattr(value, "__index__") else None for value in values]
    )
