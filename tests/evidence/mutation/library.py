"""The fate of a mutant of the library: which check notices it first?

Each mutant runs in a forked process, in which the code of one function is replaced. The examples
are generated once, from the real code, so that a mutated constructor cannot spoil them.
"""

import inspect
import os
import pickle
import re
import resource
import signal
import sys
import time
from multiprocessing import get_context
from typing import NamedTuple

import pytest

from crabcards import contracts
from tests.contracts.calling import call, resolve
from tests.contracts.generation import GENERATED, TARGETS, sample
from tests.support import ROOT

EXAMPLES = 400
FILES = sorted(path for half in ("combat", "cards") for path in ROOT.glob(f"crabcards/{half}/*.py"))
# The example tests of the files whose paths have these words.
_EXAMPLE_TESTS = {
    "/cards/": ["tests/cards"],
    "text|layouts|lines": ["tests/combat/test_text.py"],
    "/combat/": ["tests/combat/test_deck.py", "tests/combat/test_games.py"],
}
_SUITES = []


class Suite(NamedTuple):
    """The generated test of one function."""

    name: str
    examples: list[dict]
    seconds: float = 0
    reaches: frozenset[tuple[str, str]] = frozenset()

    def run(self):
        for arguments in self.examples:
            call(TARGETS[self.name].function, arguments)


def _forked(job, seconds):
    """Give what ``job`` returns in a copy of this process, or None if it uses up its CPU time."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))  # It may grow without end.
            signal.setitimer(signal.ITIMER_PROF, seconds)
            for stream in 1, 2:
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
            with open(writer, "wb") as pipe:
                pickle.dump(job(), pipe)
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as pipe:
        answer = pipe.read()
    os.waitpid(child, 0)
    return pickle.loads(answer) if answer else None


def _measure(suite):
    codes, started = set(), time.process_time()
    sys.settrace(lambda frame, *_: codes.add(frame.f_code))
    suite.run()
    sys.settrace(None)
    reaches = {(os.path.relpath(code.co_filename, ROOT), code.co_qualname) for code in codes}
    return time.process_time() - started, frozenset(reaches)


def _suite(name):
    suite = Suite(name, sample(name, EXAMPLES))
    return Suite(*suite[:2], *_forked(lambda: _measure(suite), 600))


def prepare():
    """Generate the examples, and see that the code as it is passes every check."""
    halves = "crabcards.combat", "crabcards.cards"
    names = [name for name in GENERATED if TARGETS[name].function.__module__.startswith(halves)]
    with get_context("fork").Pool() as pool:
        _SUITES.extend(pool.imap(_suite, names))
    _SUITES.sort(key=lambda suite: suite.seconds)
    if not _forked(lambda: _passes("", sum(_EXAMPLE_TESTS.values(), [])), 600):
        sys.exit("the tests fail on the code as it is")


def _passes(marks, tests):
    options = ["-xq", "--tb=no", "-p", "no:cacheprovider", "-m", marks]
    return pytest.main([*options, *tests]) in (0, pytest.ExitCode.NO_TESTS_COLLECTED)


def _code_named(code, name):
    inner = (_code_named(each, name) for each in code.co_consts if inspect.iscode(each))
    # Of an overloaded function, the last definition counts.
    return code if code.co_qualname == name else [None, *filter(None, inner)][-1]


def fate(mutant, source):
    function = resolve(mutant.file.removesuffix(".py").replace("/", "."), mutant.function)
    body = inspect.unwrap(getattr(function, "__func__", function))
    suites = [each for each in _SUITES if (mutant.file, mutant.function) in each.reaches]
    suites.sort(key=lambda suite: suite.name != mutant.function)
    tests = next(each for words, each in _EXAMPLE_TESTS.items() if re.search(words, mutant.file))

    def generated():
        try:
            module = compile(source, body.__code__.co_filename, "exec")
            body.__code__ = _code_named(module, mutant.function)
            with contracts.without_messages():
                for suite in suites:
                    signal.setitimer(signal.ITIMER_PROF, 3 + 2 * suite.seconds)
                    suite.run()
        except AssertionError:  # The library has no assert statement, so this is a contract.
            return "contract"
        except BaseException:
            return "crash"
        signal.setitimer(signal.ITIMER_PROF, 120)
        if not _passes("raising", [*tests, "tests/contracts/test_refusals.py"]):
            return "raising path"
        return "survived" if _passes("not raising", tests) else "example"

    return _forked(generated, 3) or "time-out"
