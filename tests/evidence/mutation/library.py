"""The fate of a mutant of the library: which check notices it first?

Each mutant runs in a forked process, in which the code of one function is replaced. The examples
are generated once, from the real code, so that a mutated constructor cannot spoil them.
"""

import gc
import inspect
import time
from functools import partial
from typing import NamedTuple

from crabcards import contracts
from tests.contracts.calling import call, resolve
from tests.contracts.generation import GENERATED, TARGETS, sample
from tests.evidence.mutation import examples
from tests.evidence.mutation.mutants import compiled
from tests.evidence.mutation.processes import HarnessError, allow, forked, pool
from tests.evidence.mutation.reach import Reach
from tests.support import ROOT

EXAMPLES = 400
_HALVES = "combat", "cards"
FILES = sorted(path for half in _HALVES for path in ROOT.glob(f"crabcards/{half}/**/*.py"))
# `prepare` fills these, and each forked process inherits them.
_SUITES = []
_TESTS = {}


def _call(name, arguments):
    target = TARGETS[name]
    if name.endswith(".__new__"):
        arguments = {"cls": target.owner} | arguments
    call(target.function, arguments)


class Suite(NamedTuple):
    """The generated test of one function."""

    name: str
    examples: list[dict]
    seconds: float
    #: Its checks are the places of the examples.
    reach: Reach

    def run_for(self, mutant):
        allow(3 + 2 * self.seconds)
        for place in sorted(self.reach.checks_of(mutant)):
            _call(self.name, self.examples[place])


def _measure(name, arguments, mutants):
    reach = Reach(mutants)
    started = time.process_time()
    for place, example in enumerate(arguments):
        with reach.noting(place):
            _call(name, example)
    return time.process_time() - started, reach


def _suite(mutants, name):
    # With long games, each mutant of the engine that survives would take minutes.
    arguments = sample(name, EXAMPLES, short_games=True)
    return Suite(name, arguments, *forked(lambda: _measure(name, arguments, mutants), 600))


def prepare(mutants):
    """Generate the examples, and see that the code as it is passes every check."""
    # Neither half calls the other.
    halves = tuple({f"crabcards.{mutant.file.split('/')[1]}" for mutant in mutants})
    names = [name for name in GENERATED if TARGETS[name].function.__module__.startswith(halves)]
    with pool() as workers:
        survey = workers.apply_async(examples.tests_for, [mutants])
        suites = workers.imap(partial(_suite, mutants), names)
        _SUITES.extend(sorted(suites, key=lambda suite: suite.seconds))
        _TESTS.update(survey.get())
    gc.freeze()  # Or else each forked process would copy all of this as it collects garbage.


def _code_named(code, name):
    inner = (_code_named(each, name) for each in code.co_consts if inspect.iscode(each))
    # Of an overloaded function, the last definition counts.
    return code if code.co_qualname == name else [None, *filter(None, inner)][-1]


def _body_of(mutant):
    """Give the function under all decorators, which is the one that every caller comes to."""
    function = resolve(mutant.file.removesuffix(".py").replace("/", "."), mutant.function)
    body = inspect.unwrap(getattr(function, "__func__", function))
    place = body.__code__.co_filename, body.__code__.co_qualname
    if place != (str(ROOT / mutant.file), mutant.function):
        raise HarnessError(f"{mutant.function} is hidden by {place}")
    return body


def _fate_in_suites(mutant, mutate):
    mutate()
    with contracts.without_messages():
        try:
            for suite in sorted(_SUITES, key=lambda suite: suite.name != mutant.function):
                suite.run_for(mutant)
        except AssertionError:  # The library has no assert statement, so this is a contract.
            return "contract"
        except Exception:
            return "crash"
    return "survived"


def fate(mutant, source):
    body = _body_of(mutant)
    code = _code_named(compiled(source, body.__code__.co_filename), mutant.function)

    def mutate():
        body.__code__ = code

    found = forked(lambda: _fate_in_suites(mutant, mutate), 3) or "time-out"
    if found != "survived":
        return found
    return examples.fate(_TESTS[mutant], mutate)
