"""Runs each ``console`` block of the manual and the README. pytest runs their ``>>>`` examples."""

import doctest
import re
import runpy
import shlex
import subprocess
import sys
import textwrap

import pytest

from tests.support import ROOT, USER_ENVIRONMENT

_BLOCK = re.compile(r"^\.\. code-block:: console\n((?:\n|   .*\n)+)", re.MULTILINE)
EXAMPLES = [
    pytest.param(*example.split("\n", 1), id=f"{page.stem}: {example[:40]}")
    for page in [ROOT / "README.rst", *sorted(ROOT.glob("docs/*.rst"))]
    for block in _BLOCK.findall(page.read_text(encoding="utf-8"))
    for example in re.split(r"(?m)^\$ ", textwrap.dedent(block))[1:]
]
_PYTHON = shlex.quote(sys.executable)
_PROGRAMS = {"python": _PYTHON, "crabcards": f"{_PYTHON} -m crabcards"}


def test_the_examples_are_found():
    assert len(EXAMPLES) >= 10


@pytest.mark.slow
@pytest.mark.parametrize(("command", "shown"), EXAMPLES)
def test_console_example(command, shown, tmp_path):
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    for name, line in _PROGRAMS.items():
        (tmp_path / name).write_text(f'#!/bin/sh\nexec {line} "$@"\n')
        (tmp_path / name).chmod(0o755)
    environment = USER_ENVIRONMENT | {"PATH": f"{tmp_path}:{USER_ENVIRONMENT['PATH']}"}
    done = subprocess.run(
        command, shell=True, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8"
    )
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.OutputChecker().check_output(shown, done.stdout, flags), done.stdout
    assert done.stderr == ""


def test_the_readme_shows_the_example_files_as_they_are():
    readme = (ROOT / "README.rst").read_text(encoding="utf-8")
    blocks = re.findall(r"(?m)^\.\. code-block:: python\n((?:\n|   .*\n)+)", readme)
    for block, name in zip(blocks, ["score.py", "score_tests.py"], strict=True):
        assert textwrap.dedent(block).strip() in (ROOT / "docs/examples" / name).read_text()


def test_a_broken_link_is_noticed(tmp_path):
    links = '<a href="a.html#top"> <a href="#end"> <a href="b.html"> <a href="https://example.org">'
    (tmp_path / "a.html").write_text(f'<p id="top">{links}')
    broken_links = runpy.run_path(str(ROOT / "docs/_ext/link_check.py"))["broken_links"]
    assert list(broken_links(tmp_path)) == ["a.html: #end", "a.html: b.html"]
