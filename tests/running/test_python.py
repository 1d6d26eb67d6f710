"""Reading somebody's Python without running it, and saying what stopped it."""

import ast
import shlex
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crabcards.running.boundary import Raised
from crabcards.running.python.commands import python_command
from crabcards.running.python.errors import early_end_from
from crabcards.running.python.keyboard import WantsInput
from crabcards.running.python.statements import statements_of_cells
from crabcards.running.python.syntax import defined_names, imported_modules, is_stub, package_depth

TREE = ast.parse("""
from ..a.b import c as d
from random import *
e, f = g = 1, 2
if e:
    class H: ...
def i():
    import j
    k = 1
""")


def test_the_names_that_a_module_defines():
    assert defined_names(TREE) == {"e", "f", "g", "H", "i"}
    assert defined_names(TREE, imported=True) - defined_names(TREE) == {"d"}


def test_the_modules_that_a_file_may_import():
    assert imported_modules(TREE) == {"a", "b", "c", "random", "*", "j"}
    assert (package_depth(TREE), package_depth(ast.parse("import a"))) == (2, 0)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("pass", True),
        ("'To do'; return []", True),
        ("raise NotImplementedError", True),
        ("return f()", False),
        ("a = 1", False),
    ],
)
def test_a_stub_works_nothing_out(body, expected):
    assert is_stub(ast.parse(f"def f(): {body}").body[0]) is expected


def test_a_cell_shows_only_its_last_expression():
    statements = statements_of_cells(Path("a.ipynb.cells"), ["1; 2", "3;", "a = 4"])
    assert [one.place() for one in statements if one.is_shown] == ["a.ipynb, cell 1, line 1"]
    assert statements[1].is_shown


@pytest.mark.parametrize(
    ("error", "reason", "cause"),
    [
        (WantsInput(), "input", "waits for standard input"),
        (SystemExit(3), "exit", "calls sys.exit(3)"),
        (SyntaxError("bad", (__file__, 3, None, None)), "syntax error", "line 3: bad"),
        (SyntaxError("raised by hand"), "crash", "raises SyntaxError: raised by hand"),
        (KeyError(4), "crash", "raises KeyError: 4"),
    ],
)
def test_what_stopped_their_code(error, reason, cause):
    early_end = early_end_from(Raised(error), Path(__file__))
    assert (early_end.reason, early_end.cause) == (reason, cause)


@given(st.text("a '\"$`\\!\n"))
def test_the_shell_expands_nothing_in_a_command(program):
    *_, quoted = python_command(program).partition(" -c ")
    assert shlex.split(quoted) == [program]
    assert not quoted.startswith('"') or set(program).isdisjoint("$`!")
