"""A part of ``make bench``: how generated tests do on somebody else's package, as it is.

CRABCARDS_PACKAGE names the package, which must be importable. CRABCARDS_BUGS may name a second
one, each of whose modules is a copy of a module of the first with one bug. Such a copy has the name
of its original, or lies in a folder of that name. This runs the code of both.
"""

import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import crabcards.testing  # noqa: F401 (before the package, whose classes could crash Hypothesis)
from crabcards.generation.targets.discovery import targets_of
from crabcards.generation.targets.untestable import untestable_in

TOOLS = "crabcards", "icontract-hypothesis"
ENDS = "passes", "fails", "no verdict", "crashes", "hangs"
_SECONDS = 90
_WORKER = Path(__file__).with_name("one_function.py")


class Function(NamedTuple):
    module: str
    name: str


class End(NamedTuple):
    #: One of ``ENDS``.
    kind: str
    #: For a failure, the name of its exception.
    error: str


def modules_in(package):
    """Give the names of the modules below a package, whose folders need no ``__init__.py``."""
    for folder in map(Path, import_module(package).__path__):
        for file in sorted(folder.rglob("[!_]*.py")):
            yield ".".join([package, *file.relative_to(folder).with_suffix("").parts])


def functions_in(package):
    found = []
    for name in modules_in(package):
        module = import_module(name)
        targets = targets_of(module)
        for function in [*targets, *untestable_in(module, targets.values())]:
            found.append(Function(name, function))
    return found


def end_of(tool, function):
    """Test one function, and print how it ended unless it passes."""
    command = [sys.executable, "-P", _WORKER, tool, *function]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    with TemporaryDirectory() as folder:
        try:
            done = subprocess.run(
                command,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_SECONDS,
            )
            last_line = done.stdout.decode(errors="replace").rstrip().rpartition("\n")[2]
        except subprocess.TimeoutExpired:
            last_line = "hangs"
    end, _, detail = last_line.partition("\t")
    end = end if end in ENDS else "crashes"
    if end != "passes":
        print(f"  {tool}: {function.module}.{function.name} {end} {detail[:400]}", file=sys.stderr)
    return End(end, detail.partition(" ")[0])


def ends_of(tool, functions):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        ends = pool.map(lambda function: end_of(tool, function), functions)
        return dict(zip(functions, ends, strict=True))


def bugs_found(right, wrong):
    """Give the modules with a failure that the original lacks. Being too slow does not count."""
    known = {
        (function.module.rpartition(".")[2], function.name, end) for function, end in right.items()
    }
    found = set()
    for function, end in wrong.items():
        is_new = all((stem, function.name, end) not in known for stem in function.module.split("."))
        if end.kind == "fails" and end.error != "Timeout" and is_new:
            found.add(function.module)
    return found


def report(package, bugs):
    functions = functions_in(package)
    lines = [f"Generated tests on the {len(functions)} contracted functions of {package}"]
    for tool in TOOLS:
        ends = ends_of(tool, functions)
        counts = Counter(end.kind for end in ends.values())
        verdicts = counts["passes"] + counts["fails"]
        details = ", ".join(f"{end} {counts[end]}" for end in ENDS)
        lines.append(f"{tool}: {verdicts} verdicts, or {verdicts / len(ends):.0%} ({details})")
        if bugs:
            found = bugs_found(ends, ends_of(tool, functions_in(bugs)))
            lines.append(f"{tool}: {len(found)} of {len(list(modules_in(bugs)))} bugs found")
    return "\n".join(lines)


if __name__ == "__main__":
    if os.environ.get("CRABCARDS_PACKAGE"):
        print(report(os.environ["CRABCARDS_PACKAGE"], os.environ.get("CRABCARDS_BUGS")))
    else:
        print("To measure generated tests too, name a package in CRABCARDS_PACKAGE.")
