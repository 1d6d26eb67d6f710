"""All of the library carries a contract, and the specified names and clauses are all there."""

import ast
import inspect
import re
from pathlib import Path

import pytest

import crabcards
import crabcards.testing
from crabcards import contracts
from tests.contracts.package import (
    CONTRACTED,
    DEFINED,
    FUNCTIONS,
    clauses_of,
    needs_invariant,
)
from tests.contracts.specified import SPECIFIED
from tests.support import python


def test_every_function_of_the_library_has_a_contract():
    functions = [each for each in FUNCTIONS if each.in_library]
    assert len(functions) > 100
    assert [each.name for each in functions if not each.has_contract] == []


def test_every_class_of_the_library_has_an_invariant():
    classes = [each for each in DEFINED if each.in_library and each not in FUNCTIONS]
    classes = list(filter(needs_invariant, classes))
    assert len(classes) > 15
    assert [each.name for each in classes if not each.has_contract] == []


@pytest.mark.parametrize("name", crabcards.testing.__all__)
def test_all_that_testing_exports_guards_its_arguments(name):
    function = getattr(crabcards.testing, name)
    assert contracts.preconditions(function) or not inspect.signature(function).parameters


@pytest.mark.parametrize("name", CONTRACTED)
def test_each_clause_has_a_label_of_its_own(name):
    labels = [clause.label for _, clause in clauses_of(CONTRACTED[name])]
    assert all(labels)
    assert len(set(labels)) == len(labels)


@pytest.mark.parametrize("name", SPECIFIED)
def test_specified_parameters_and_clauses_are_present(name):
    parameters, labels = SPECIFIED[name]
    signature = inspect.signature(CONTRACTED[name]).parameters.values()
    assert [
        p.name for p in signature if p.kind != p.KEYWORD_ONLY and p.name != "self"
    ] == parameters
    assert set(labels) <= {clause.label for _, clause in clauses_of(CONTRACTED[name])}


@pytest.mark.slow
def test_only_replays_words_and_inner_steps_wait_for_the_slow_switch():
    code = "from tests.contracts.package import *\n" + (
        "for name, thing in CONTRACTED.items():\n"
        "    for _, clause in clauses_of(thing): print(thing.__module__, name, clause.label)"
    )
    default = set(python("-c", code).stdout.splitlines())
    slow = set(python("-c", code, env={"ICONTRACT_SLOW": "1"}).stdout.splitlines())
    inner = ("words", "cycles", "engine", "meter")
    words = "filled unpunctuated spellings deal_pair chi_square_tail"
    words += " numbers_in _cards_of Passage.filled_lines Passage.cells"
    words += " _value_of _digits_in _rows_of read_bare read_lists"
    assert {
        line.split(" ", 1)[1]
        for line in slow - default
        if not line.split()[0].endswith(inner) and line.split()[1] not in words.split()
    } == {
        "play Ends as the reference does",
        "play_recursive Ends as the reference does",
        "game_length As long as the reference's game",
        "course As long as the reference's game",
        "course Ends with the sizes of the reference",
        "course The sizes are those of the reference",
        "count_suits Counts the generator's next draws",
    }


def test_importing_loads_only_icontract_and_the_standard_library():
    code = (
        "import sys, icontract; before = set(sys.modules); from crabcards import *;"
        "new = {name.split('.')[0] for name in set(sys.modules) - before};"
        "print(*new - sys.stdlib_module_names)"
    )
    assert python("-c", code).stdout == "crabcards\n"


def imports(path):
    nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    found = [node for node in nodes if isinstance(node, ast.ImportFrom)]
    names = [f"{node.module}.{each.name}" for node in found for each in node.names]
    return {name.removeprefix("crabcards.") for name in names if name.startswith("crabcards.")}


def test_the_engine_shares_no_rule_code():
    used = imports(Path(crabcards.__file__).parent / "combat/engine.py")
    assert {name for name in used if not name.startswith("contracts.")} == {"combat.meter.Meter"}


def test_only_two_places_touch_the_private_parts_of_icontract():
    private = re.compile(r"icontract\._|from icontract import .*\b_|__(pre|post)cond|__invariants")
    package = Path(crabcards.__file__).parent
    touching = [path for path in package.rglob("*.py") if private.search(path.read_text("utf-8"))]
    # The plugin cannot use ``contracts``, since it must not import crabcards.
    assert {path.parent.name for path in touching} == {"contracts", "plugin"}
