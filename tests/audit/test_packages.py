"""The audit of a folder or a package."""

import json
import sys
from importlib import import_module
from pathlib import Path

import pytest

from crabcards import InputError
from crabcards.audit.modules import files_in
from crabcards.cli import main
from crabcards.testing import audit
from tests.support import ROOT, python

_PACKAGE = {
    "__init__.py": "",
    "__main__.py": "raise SystemExit",
    "colorsys.py": "from colorsys import ONE_THIRD",
    "rates.py": "RATE = 2",
    "tests/helpers.py": "raise KeyError",
    "till/__init__.py": """
from icontract import ensure

@ensure(lambda result: True)
def price(is_big: bool) -> int:
    return 1 + is_big
""",
    "till/taxes.py": """
from icontract import ensure
from ..rates import RATE

@ensure(lambda is_big, result: result == RATE * is_big)
def price(is_big: bool) -> int:
    return RATE * is_big
""",
}


def write(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.fixture
def kiosk(tmp_path, monkeypatch):
    write(tmp_path / "kiosk", _PACKAGE)
    monkeypatch.syspath_prepend(tmp_path)
    yield import_module("kiosk")
    for name in [name for name in sys.modules if name.partition(".")[0] == "kiosk"]:
        del sys.modules[name]


def test_a_folder_stands_for_its_own_modules(tmp_path):
    kept = ["a/__init__.py", "a/contest.py", "b.py"]
    others = "setup.py conftest.py a/__main__.py a/test_b.py a/b_test.py tests/b.py .tox/b.py"
    environment = ["env/pyvenv.cfg", "env/bin/b.py"]
    write(tmp_path, dict.fromkeys([*kept, *others.split(), *environment, "b.txt"], ""))
    assert files_in([tmp_path, tmp_path / "b.py"]) == [tmp_path / name for name in kept]
    assert files_in([tmp_path / "tests"]) == [tmp_path / "tests/b.py"]


def test_a_folder_without_modules_is_refused(tmp_path):
    with pytest.raises(InputError, match="no Python file"):
        audit(tmp_path, all_functions=True)


def test_a_package_is_audited_with_all_its_modules(kiosk):
    bounds = audit(kiosk, all_functions=True, fail_under=50)
    assert list(bounds) == ["kiosk.till.taxes:price"]
    with pytest.raises(AssertionError, match="the total is under 51%"):
        audit(kiosk, all_functions=True, fail_under=51)


@pytest.mark.parametrize(
    "source", ["import no_such_module", "raise SystemExit", "import os; os.system('true')"]
)
def test_a_module_that_cannot_be_imported_is_no_success(kiosk, source):
    write(Path(kiosk.__file__).parent, {"broken.py": source})
    with pytest.raises(AssertionError, match=r"Failed: kiosk\.broken was not audited"):
        audit(kiosk, all_functions=True, fail_under=0)


@pytest.mark.parametrize(
    "flags", ["--fail-under 5", "--all --fail-under 101", "--all --fail-under nan"]
)
def test_a_threshold_that_makes_no_sense_is_refused(flags, capsys):
    assert main(["audit", *flags.split(), "mine.py"]) == 2
    assert "--fail-under" in capsys.readouterr().err


@pytest.mark.slow
def test_the_command_gates_a_package(tmp_path):
    write(tmp_path / "src/kiosk", _PACKAGE)
    command = "-m", "crabcards", "audit", "--all", "--fail-under", "50", "src"
    done = python(*command, "--json", cwd=tmp_path)
    found = json.loads(done.stdout)
    shares = [function["share"] for file in found["reports"] for function in file["functions"]]
    assert (shares, found["total"], found["passed"], done.returncode) == ([0, 100], 50, True, 0)

    write(tmp_path, {"src/kiosk/broken.py": "import no_such_module"})
    done = python(*command, cwd=tmp_path)
    assert "Failed: src/kiosk/broken.py was not audited" in done.stdout
    assert "wrong: " in done.stdout and "rates.py" not in done.stdout
    assert done.returncode == 1


@pytest.mark.slow
def test_a_specified_function_that_takes_a_forbidden_call_stays_under_100():
    with pytest.raises(AssertionError, match=r"99\.9% .* play_a_round"):
        audit(ROOT / "docs/examples/tutorial/round3.py", all_functions=True, fail_under=100)
