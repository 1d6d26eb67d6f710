"""The guards hold in threads, in callbacks and under subclasses, or else we fail loudly."""

import asyncio
import threading
from contextvars import copy_context
from pathlib import Path
from random import Random

import icontract
import pytest
from icontract import DBC, ViolationError, invariant

from crabcards import (
    Deck,
    Fairness,
    InputError,
    Outcome,
    Round,
    Split,
    Stack,
    contracts,
    count_suits,
    play,
    play_recursive,
    rounds,
    suit_fairness,
)
from crabcards.combat.meter import Meter, watched
from crabcards.contracts import ensure, require
from tests.contracts.package import recorded
from tests.support import ROOT, copy_of_folder, python, split

DEAL = split([1, 4], [2, 3])


def test_a_thread_with_a_copied_context_has_its_own_calls_in_progress():
    refusals = []

    def other():
        for call in lambda: positive(-1), lambda: play(split([], [1])), lambda: len(tampered):
            with pytest.raises(ViolationError):
                call()
            refusals.append(call)

    @require(lambda number: number > 0)
    def positive(number):
        if number > 0:  # As asyncio.to_thread does.
            thread = threading.Thread(target=copy_context().run, args=[other])
            thread.start()
            thread.join()

    class Waits(Random):
        def shuffle(self, cards):
            tampered._cards = ("AS", "AS")
            with watched(lambda rounds: positive(1)):
                play(DEAL)
            tampered._cards = ("AS",)

    tampered = Stack(["AS"])
    tampered.shuffled(Waits())
    assert len(refusals) == 3


@require(lambda amount: amount > 0)
async def withdraw(amount):
    await asyncio.sleep(0)
    return amount


@ensure(lambda result: len(result) == 2)
async def withdraw_twice():
    return await asyncio.gather(withdraw(5), withdraw(-5), return_exceptions=True)


def test_tasks_have_their_own_calls_in_progress():
    paid, refused = asyncio.run(withdraw_twice())
    assert paid == 5
    assert isinstance(refused, ViolationError)


def test_so_do_the_tasks_of_any_other_event_loop():
    started = withdraw(5)
    first_context = copy_context()
    first_context.run(started.send, None)
    with pytest.raises(ViolationError):
        copy_context().run(withdraw(-5).send, None)
    first_context.run(started.close)


async def never(number):
    return False


CONDITIONS = {
    "true": (lambda number, step: number < step, None),
    "false": (lambda number, step: number > step, ViolationError),
    "a default": (lambda number, most=0: number <= most, ViolationError),
    "a default that the call overrides": (lambda step=0: step == 2, None),
    "an unknown name": (lambda nmber: True, TypeError),
    "a KeyError of its own": (lambda number: {}[number], KeyError),
    "async": (never, ValueError),
}


@pytest.mark.filterwarnings("ignore:coroutine 'never' was never awaited")
@pytest.mark.parametrize("name", CONDITIONS)
@pytest.mark.parametrize("decorator", [require, ensure, icontract.require, icontract.ensure])
def test_our_shortcuts_end_as_icontract_does(decorator, name):
    condition, error = CONDITIONS[name]

    @decorator(condition, error=ViolationError("false"))
    def add(number, step=2):
        return number + step

    if error is None:
        assert add(1) == 3
    else:
        with pytest.raises(error):
            add(1)


_STATE = """
import sys, icontract
def state():
    modules = [module for name, module in sys.modules.items() if name.startswith("icontract")]
    classes = [each for module in modules for each in vars(module).values() if type(each) is type]
    return [dict(vars(each)) for each in modules + classes], icontract._checkers._IN_PROGRESS.get()
before = state()
from crabcards import *
play(Split(Deck([1]), Deck([2]))), repr(Stack.full().draw(2))
print(state() == before)
"""


def test_importing_and_using_the_library_leaves_icontract_as_it_was():
    assert python("-c", _STATE).stdout == "True\n"


def test_somebody_elses_method_may_await_its_own_helper():
    @invariant(lambda self: self.debit == self.credit)
    class Book:
        def __init__(self):
            self.debit = self.credit = 0

        async def add_credit(self):
            self.credit += 1

        async def transfer(self):
            self.debit += 1
            await asyncio.gather(self.add_credit())

    book = Book()
    asyncio.run(book.transfer())
    assert book.credit == 1


def test_a_subclass_may_call_our_methods_while_its_invariant_is_broken():
    @invariant(lambda self: self.drawn + len(self) == 52)
    class Counting(Stack):
        def __init__(self):
            self.drawn = 0
            super().__init__(list(Stack.full()))

        def burn(self, counted):
            self.draw(1)
            self.drawn += counted

    stack = Counting()
    stack.burn(1)
    with pytest.raises(ViolationError):
        stack.burn(0)


def test_a_guard_holds_while_its_own_function_is_running():
    def watcher(rounds):
        with watched(bool), pytest.raises(ViolationError, match="Not game over"):
            play(split([], [1]))
        refusals.append(rounds)

    refusals = []
    with watched(watcher):
        play(DEAL)
    assert refusals


def test_a_broken_repr_is_reported_once():
    code = (
        "import crabcards.combat.deck as d; d.literal_eval = lambda text: None; repr(d.Deck([1]))"
    )
    assert python("-c", code).stderr.count("Evaluates to an equal deck") == 1


@pytest.mark.parametrize(
    ("cls", "arguments"),
    [
        (Deck, [[1]]),
        (Split, [DEAL.deck1, DEAL.deck2]),
        (Stack, [["AS"]]),
        (Round, vars(next(rounds(DEAL))).values()),
        (Outcome, vars(play_recursive(DEAL)).values()),
        (Fairness, vars(suit_fairness(count_suits(20))).values()),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
@pytest.mark.parametrize("more", [(), (DBC,)])
def test_the_invariant_of_a_subclass_binds_it_alone(cls, arguments, more):
    before = len(contracts.invariants(cls))

    @invariant(lambda self: False, "Never")
    class Mine(cls, *more):
        pass

    with pytest.raises(ViolationError, match="Never"):
        Mine(*arguments)
    assert cls(*arguments) == cls(*arguments)
    assert len(contracts.invariants(cls)) == before == len(contracts.invariants(Mine)) - 1


@pytest.mark.parametrize(
    ("name", "result"),
    [
        ("__str__", "#"),
        ("__repr__", "#"),
        ("__len__", 0),
        ("__iter__", iter(())),
        ("__eq__", False),
        ("__contains__", False),
        ("__getitem__", 0),
    ],
)
def test_a_subclass_may_override_any_method(name, result):
    def overriding(cls):
        return type("Mine", (cls,), {name: lambda self, *_: result, "__hash__": cls.__hash__})

    stack = overriding(Stack)(["2D", "3D", "AS", "KS"])
    assert Stack.__eq__(stack, Stack(["2D", "3D", "AS", "KS"])) is True
    assert (Stack.__len__(stack), Stack.__str__(stack)) == (4, "2D 3D AS KS")
    assert Stack.__contains__(stack, "AS") and Stack.__repr__(stack).startswith("Stack(['2D'")
    assert len(stack.shuffled(Random(1)) + Stack(["4C"])) == len(Stack(["4C"]) + stack) == 5
    assert (stack.draw(2), stack.deal()) == (Stack(["2D", "3D"]), (Stack([]), Stack(["AS", "KS"])))

    deck = overriding(Deck)([2, 1])
    assert Deck.__eq__(Deck([2, 1]), deck) is True
    assert play(Split(deck, Deck([0]))).deck1 + Deck([]) == [1, 2, 0]
    assert overriding(InputError)("bad").args == ("bad",)


@pytest.mark.parametrize(
    "part",
    [
        "__preconditions__",
        "__postconditions__",
        "__postcondition_snapshots__",
        "__invariants__",
        "condition_args",
        "_IN_PROGRESS",
        "find_checker",
        "select_condition_kwargs",
    ],
)
def test_a_renamed_part_of_icontract_is_loud(part, tmp_path):
    copy = copy_of_folder(Path(icontract.__file__).parent, tmp_path / "icontract")
    for file in copy.glob("*.py"):
        file.write_text(file.read_text().replace(part, f"{part}x"))
    (tmp_path / "wrong.py").write_text("def suit_of(number): return 'C'")
    environment = {"PYTHONPATH": f"{tmp_path}:{ROOT}"}
    done = python("-m", "crabcards", "check", tmp_path / "wrong.py", env=environment)
    assert done.returncode != 0 and "conforms" not in done.stdout
    assert "pip install --force-reinstall icontract" in done.stderr.splitlines()[-1]


def test_the_hooks_run_under_their_clauses(monkeypatch):
    monkeypatch.setattr(icontract._metaclass, "_register_for_hypothesis", None)
    seen = []
    with recorded("watch_classes", "verify_reading") as calls:
        contracts.watch_classes(seen.append)
        contracts.verify_reading()

    class Mine(DBC):
        pass

    assert seen == [Mine]
    assert all(calls.values())


def test_the_annotations_of_a_class_with_invariants_can_be_read():
    assert Meter.__annotations__["rounds"] is int
