"""Runs a script as a program, and chooses the numbers that ``random`` gives it."""

import io
import random
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, redirect_stdout
from dataclasses import dataclass
from itertools import product
from typing import Any

from icontract import ensure, invariant, require

from crabcards.checker.python.loading import Source, WantsInput, forget_modules, parse, type_in
from crabcards.contracts import WHEN_BUILT

# A script that draws again until it likes the number would never stop.
_MAX_DRAWS = 200_000
#: What ``random()`` draws from: 52 equal parts of its range.
FRACTIONS = tuple((part + 0.5) / 52 for part in range(52))


@invariant(
    lambda self: self.draws >= len(self.domains), "A draw for each domain", check_on=WHEN_BUILT
)
@dataclass(frozen=True)
class Run:
    """One run of a script."""

    #: The rows of values that it drew from, and how often it drew.
    domains: list[Sequence[Any]]
    draws: int
    #: What it printed after its last draw.
    output: str
    error: BaseException | None


@invariant(lambda self: self.root.endswith("/"), "A folder", check_on=WHEN_BUILT)
class _Steering:
    """Stands in for the methods of ``random.Random``, for calls from the script's own folder."""

    @ensure(lambda self: not self.domains, "Nothing is drawn yet")
    def __init__(self, root: str, choose: Callable[[int], int]) -> None:
        self.root, self.choose, self.output = root, choose, io.StringIO()
        self.domains: list[Sequence[Any]] = []
        self.marks: list[int] = []

    @ensure(lambda domain, result: result in domain, "One of the values")
    def pick(self, domain: Sequence[Any]) -> Any:
        if len(self.marks) >= _MAX_DRAWS:
            raise WantsInput
        if domain not in self.domains[:5]:
            self.domains.append(domain[:])
        self.marks.append(self.output.tell())
        return domain[self.choose(len(self.marks) - 1) % len(domain)]

    @ensure(lambda result: set(result) <= set(dir(random)), "Functions of random")
    def functions(self) -> dict[str, Callable[..., Any]]:
        return {
            "randint": lambda a, b: self.pick(range(a, b + 1)),
            "randrange": lambda start, stop=None, step=1: self.pick(
                range(start) if stop is None else range(start, stop, step)
            ),
            "choice": lambda seq: self.pick(seq),
            "choices": lambda population, *, k=1: [self.pick(population) for _ in range(k)],
            "random": lambda: self.pick(FRACTIONS),
        }

    @require(lambda name: name in dir(random.Random), "A method of a generator", enabled=True)
    def replacement(self, name: str, real: Callable[..., Any], skipped: int) -> Callable[..., Any]:
        ours = self.functions()[name]
        return lambda *given, **named: (
            ours(*given[skipped:], **named)
            if sys._getframe(1).f_code.co_filename.startswith(self.root)
            and not (name == "choices" and (given[skipped + 1 :] or set(named) - {"k"}))
            else real(*given, **named)
        )


@ensure(lambda result: not isinstance(result.error, SystemExit), "An exit is an ordinary end")
def steered_run(source: Source, choose: Callable[[int], int]) -> Run:
    """Run the script. For its draw number n, it gets the value at place ``choose(n)``."""
    steering, error = _Steering(f"{source.root}/", choose), None
    code = compile(parse(source.path), str(source.path), "exec", dont_inherit=True)
    forget_modules()
    source.enter()
    type_in(*[b"1000\n"] * 3)  # It may ask how many deals, or wait for Enter.
    with ExitStack() as patches, redirect_stdout(steering.output):
        replaced: list[tuple[Any, str, Any]] = [(time, "sleep", lambda seconds: None)]
        for owner, name in product(
            [random, random.Random, random.SystemRandom], steering.functions()
        ):
            ours = steering.replacement(name, getattr(owner, name), owner is not random)
            replaced.append((owner, name, ours))
        for owner, name, replacement in replaced:
            patches.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, replacement)
        try:
            exec(code, {"__name__": "__main__", "__file__": str(source.path)})
        except (SystemExit, WantsInput):
            pass
        except Exception as raised:
            error = raised
    after_last_draw = steering.output.getvalue()[steering.marks[-1] if steering.marks else 0 :]
    return Run(steering.domains, len(steering.marks), after_last_draw, error)
