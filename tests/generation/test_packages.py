"""``generated_tests`` on a whole package."""

import sys
import traceback
from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import strategies as st

from crabcards.testing import audit, generated_tests
from tests.generation.verdicts import error_of, ids_of, verdict_on
from tests.support import python

HALF = """
from icontract import ensure

@ensure(lambda chips, result: 2 * result == chips)
def half(chips: int) -> int:
    return chips // 2
"""
VAULT = """
from icontract import require

class Vault:
    def __init__(self, code) -> None: ...

@require(lambda chips: chips > 0)
def put(vault: Vault, chips: int) -> None: ...

@require(lambda chips: chips > 0)
def take(vault: Vault, chips: int) -> None: ...
"""
DAYS = """
from datetime import date
from icontract import ensure
from . import money

@ensure(lambda result: result)
def is_due(day: date, debt: money.Money) -> bool:
    return False
"""
FILES = {
    "__init__.py": "",
    "__main__.py": "raise SystemExit",
    "bets.py": HALF,
    "days.py": DAYS,
    "money.py": "class Money:\n    def __init__(self, cents: int): ...",
    "rooms/pots.py": HALF,
    "rooms/vault.py": VAULT,
    "broken/__init__.py": "import no_such_module",
    "broken/inner.py": HALF,
    "setup.py": HALF,
    "script.py": "open(__file__ + '.log', 'w')",
    "tests/test_bets.py": "raise SystemExit",
}


@pytest.fixture
def casino(tmp_path, monkeypatch):
    for name, text in FILES.items():
        file = tmp_path / "casino" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    yield import_module("casino")
    for name in [name for name in sys.modules if name.startswith("casino")]:
        del sys.modules[name]


def test_each_module_but_the_tests_has_its_tests(casino):
    assert sorted(ids_of(casino)) == [
        "bets.half",
        "casino.broken",
        "casino.script",
        "days.is_due",
        "rooms.pots.half",
        "rooms.vault.put",
        "rooms.vault.take",
        "setup.half",
    ]


def test_a_module_that_cannot_be_imported_fails_and_can_be_skipped(casino):
    assert isinstance(error_of(casino, "casino.broken").__cause__, ModuleNotFoundError)
    modules = ["casino.broken", "casino.script", "casino.rooms", "casino.setup"]
    assert ids_of(casino, skip=[*modules, "is_due", "broken.inner.half"]) == ["bets.half"]


def test_a_function_and_a_module_may_have_one_name(casino, tmp_path):
    (tmp_path / "casino/take.py").write_text("import no_such_module")
    ids = ids_of(casino, skip=["take"])
    assert "casino.take" in ids and "rooms.vault.take" not in ids


def test_a_script_has_no_effect(casino, tmp_path):
    assert verdict_on(casino, "casino.script").end == "skipped"
    assert not list(tmp_path.rglob("*.log"))


@pytest.mark.parametrize("key", ["bets.half", "casino.bets.half", "the function"])
def test_an_option_counts_only_for_the_function_that_it_names(casino, key):
    key = import_module("casino.bets").half if key == "the function" else key
    strategies = {key: {"chips": st.just(2)}}
    assert verdict_on(casino, "bets.half", strategies=strategies).end == "passed"
    assert verdict_on(casino, "rooms.pots.half", strategies=strategies).end == "ViolationError"


@pytest.mark.parametrize(("key", "words"), [("half", "rooms.pots.half"), ("typo", "not among")])
def test_a_name_must_mean_one_function(casino, key, words):
    with pytest.raises(ValueError, match=words):
        generated_tests(casino, allow_effects=[key])


def test_an_option_of_the_audit_counts_only_for_the_function_that_it_names(casino):
    modules = ["casino.broken", "casino.setup", "casino.days", "casino.rooms.vault"]
    with pytest.raises(AssertionError) as failed:
        audit(casino, all_functions=True, skip=[import_module("casino.bets").half, *modules])
    assert str(failed.value).count("half(1)") == 1  # The one in ``rooms.pots``.
    assert "casino.script" in str(failed.value) and "casino.broken" not in str(failed.value)


def test_a_class_that_cannot_be_built_fails_once(casino):
    test = generated_tests(casino, time_limit=None, budget=None)
    for _ in range(2):  # As when a plugin runs a failed test again.
        with pytest.raises(pytest.fail.Exception, match=r"Vault\.__init__ needs a type"):
            test("rooms.vault.take")
    with pytest.raises(pytest.skip.Exception, match=r"see rooms\.vault\.take"):
        test("rooms.vault.put")


def test_a_failure_points_at_the_users_line(casino):
    *others, frame = traceback.extract_tb(error_of(casino, "bets.half").__traceback__)
    assert not any("hypothesis" in Path(other.filename).name for other in others)
    assert frame.filename.endswith("bets.py")
    assert frame.line.startswith("def half(")


def test_a_failure_can_be_repeated_in_a_new_interpreter(casino, tmp_path):
    notes = "\n".join(error_of(casino, "days.is_due").__notes__)
    call = notes.partition("Failing call:")[2].split("\n")[1].strip()
    imports = notes.partition("run it after: ")[2].partition("\n")[0]
    assert "ViolationError" in python("-c", f"{imports}; {call}", cwd=tmp_path).stderr
