"""A tour of the commands, on which each clause outside the library must be evaluated."""

import ast
import os
import shlex
import shutil
import sys
from importlib import import_module

import pytest

from tests.contracts.package import DEFINED
from tests.gallery.habits import HABITS
from tests.gallery.scripts import RIGHT, SCRIPT, UNSTEERED
from tests.gallery.wrong import MISTAKES, PLAIN, SOLVER, SOLVER_MISTAKES, changed
from tests.submissions import SUIT_OF, lay_out, mistake, notebook, zipped
from tests.support import ENDLESS, EXAMPLE, ROOT, python

# Each interpreter of the tour loads this, and notes where a condition stands as it first runs.
SITECUSTOMIZE = """
import os
from icontract._types import Contract

log = os.open(os.environ["TOUR"], os.O_WRONLY | os.O_APPEND | os.O_CREAT)

def spying(self, condition, *more, build=Contract.__init__, **options):
    build(self, condition, *more, **options)

    def spy(**values):
        self.condition, code = condition, condition.__code__
        os.write(log, f"{code.co_filename}:{code.co_firstlineno}\\n".encode())
        return condition(**values)

    if any(f"crabcards/{part}/" in condition.__code__.co_filename for part in PARTS):
        self.condition = spy

PARTS = "audit cli exercises generation grading reports running samples solver".split()
Contract.__init__ = spying
"""
_FROM_A_PROGRAM = """
from crabcards import suit_of
from crabcards.testing import audit, check
check("docs/examples/class/right.py"), audit(suit_of)

from hypothesis import strategies as st
from tests.generation.samples.audited import distance
try:
    audit(distance, all_functions=True, strategies={"distance": st.builds(next, st.none())})
except AssertionError:
    pass
"""
_WITH_OUR_FAULTS = """
from crabcards.solver import connecting
from crabcards.running.workers import starting
from crabcards.cli import main
connecting._methods_to_try = starting.work_of = None
main()
"""
_ON_A_TERMINAL = "import pty, sys; pty.spawn([sys.executable, '-m', 'crabcards', *sys.argv[1:]])"
_GENERATED_TESTS = """
from hypothesis import Phase, settings, strategies as st
from crabcards.testing import generated_tests
from tests.generation.samples import claims, classes, hard, wrong

settings.register_profile("tour", derandomize=True, phases=[Phase.generate], max_examples=15)
settings.load_profile("tour")
test_claims = generated_tests(claims)
test_classes = generated_tests(classes)
test_wrong = generated_tests(wrong)
test_hard = generated_tests(
    hard,
    strategies={"tell": {"secret": st.builds(hard.Secret, st.just("open sesame"))}},
    skip=["Locked.take"],
    time_limit=0.3,
)
"""


def _conditions():
    for each in (each for each in DEFINED if not each.in_library):
        for call in each.node.decorator_list:
            if getattr(getattr(call, "func", None), "id", "") in ("require", "ensure", "invariant"):
                place = f"{import_module(each.module).__file__}:{call.args[0].lineno}"
                yield place, f"{each.module}.{each.name}: {ast.literal_eval(call.args[1])}"


@pytest.mark.slow
def test_each_clause_of_the_checker_and_the_commands_is_evaluated(tmp_path):
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    script = (ROOT / "docs/examples/off_by_one.py").read_text()
    files = {
        "sitecustomize.py": SITECUSTOMIZE,
        "history.py": next(each for each in MISTAKES.values() if "terms=[]" in each.new).source(),
        "stack.py": MISTAKES["wrong message"].source().replace("({self.pile})", "({self.pile} )"),
        "asks.py": "input()",
        "bare.txt": "4 1\n2",
        "both.py": script + SUIT_OF,
        "shuffles.py": SCRIPT.replace(*UNSTEERED["a shuffle"]),
        "exits.py": "import os; os._exit(0)",
        "texts.py": "def compute_score(deck): return 'one'",
        "miscounts.py": SCRIPT.replace("[0, 0, 0, 0]", "[1, 0, 0, 0]"),
        "strong.py": "import icontract\n@icontract.ensure(lambda: 0)\ndef compute_score(d): ...",
        "class/c.pdf": "",
        "large.py": changed(PLAIN, "sum((len(deck) - place)", "sum(min(9, len(deck) - place)"),
        "slow.py": changed(PLAIN, "    middle = ", "    sum(range(5 * 10**6))\n    middle = "),
        "suits/asks.py": "input()\n" + SCRIPT.replace(*RIGHT["a fraction"]),
        "suits/own/main.py": SCRIPT.replace(*RIGHT["a deck of its own, by ranks"]),
        "suits/twice.py": SCRIPT.replace("names, counts):", "names, counts[:3] + counts[2:]):"),
        "suits/lacks.py": "import no_such_module, random",
        "suits/cells.ipynb": notebook(("code", "%%writefile a.txt\n"), ("code", SCRIPT + "x")),
        "class/d/starter.py": "class Stack:\n    def draw(self, n): pass",
        "class/d/stack.py": "import no_such_module as n\nclass Stack(n.A): ...",
        "class/d/data.txt": "",
        "exports/canvas/al_101_9001_a.txt": "",
        "exports/dodona/a/Ann Lee/1002.txt": "",
        "exports/dodona/info.csv": "filename,id,full_name\na/Ann Lee/1002.txt,1,Ann Lee",
        "exports/attempts/a/Ann Lee/1002.py": "def (",
        "exports/shape/a/Ann Lee.py": "def (",
        "exports/shape/a/Bob Ray.py": "def (",
        "crashes.py": script.replace("    for last", "    1 / (card - 52)\n    for last"),
        "class/a.ipynb": notebook(("code", "%time x = 1\n" + mistake("wrong message"))),
        "class/b.zip": zipped(
            tmp_path / "b.zip", {"b.py": "input()\n" + PLAIN.read_text()}
        ).read_bytes(),
    }
    lay_out(tmp_path, files)
    # Outside its copy, a worker can write only in a toolchain's folder.
    log = lay_out(tmp_path / "home/.cargo", {"log": ""}) / "log"
    environment = {
        "PYTHONPATH": f"{tmp_path}{os.pathsep}{ROOT}",
        "HOME": str(tmp_path / "home"),
        "TOUR": str(log),
    }

    def run(*arguments, cwd=tmp_path):
        done = python(*arguments, cwd=cwd, env=environment, input="")
        assert "Traceback" not in done.stderr and "ViolationError" not in done.stderr, done.stderr

    for line in [
        f"combat {shlex.quote(str(ENDLESS))} --trace --plot game.svg",
        f"combat {shlex.quote(str(EXAMPLE))} --trace --json",
        "combat --part 3",
        "deal AS KS",
        "deal --trials 5",
        "suits --test",
        f"check {shlex.quote(str(PLAIN))} history.py stack.py asks.py large.py crashes.py",
        "check docs/examples/off_by_one.py docs/examples/class/wrong.py",
        "check both.py shuffles.py texts.py miscounts.py",
        "grade suits exits.py suits exports/canvas exports/dodona",
        "grade suits exports/shape exports/attempts",
        "grade combat slow.py --timeout 2",
        "check --command 'exit 1'",
        "check --command 'echo no deck >&2; exit 1'",
        "check --command 'while :; do :; done' --timeout 1",
        "deal AS --json KS",
        "grade stack class --csv marks.csv",
        "grade combat docs/examples/class/right.py --gradescope results.json",
        f"audit {shlex.quote(str(ROOT / 'tests/gallery/contracts/complete.py'))}",
        "audit docs/examples/tutorial/round1.py strong.py",
        f"audit --all {shlex.quote(str(ROOT / 'tests/generation/samples/audited.py'))}",
        "audit --all docs/examples/tutorial/round1.py",
    ]:
        run("-m", "crabcards", *shlex.split(line))
    wrong = changed(SOLVER, *SOLVER_MISTAKES["The sub-game gets the whole remaining deck"])
    for number, habit in enumerate(["a file for each part", "a fixed file"]):
        folder = HABITS[habit].lay_out(tmp_path / str(number) / "a/b", wrong)
        command = f"{shlex.quote(sys.executable)} -IS solver.py"
        run("-m", "crabcards", "check", "--command", command, cwd=folder)
    run("-m", "crabcards", "check", "--command", "echo 1", cwd=folder)
    run("-m", "crabcards", "check", "--command", "cksum", cwd=folder)
    unknown = changed(SOLVER, "sum(i * card", "sum(min(i, 5) * card")
    folder = HABITS["a path as its argument"].lay_out(tmp_path / "path/a/b", unknown)
    run("-m", "crabcards", "check", "--command", f"{command} {{}}", cwd=folder)
    # This one is right until a long game, on which it runs out of memory.
    step = "seen.add(state)"
    greedy = changed(SOLVER, step, f"{step}\n        len(seen) < 10_100 or sys.exit('MemoryError')")
    only_part_2 = HABITS["25 cards each"]._replace(prints="print(solve(*decks, 2))")
    folder = only_part_2.lay_out(tmp_path / "long/a/b", greedy)
    run("-m", "crabcards", "check", "--command", command, cwd=folder)
    run("-c", _WITH_OUR_FAULTS, "check", "--command", "echo 1", cwd=folder)
    run("-c", _WITH_OUR_FAULTS, "audit", "asks.py")
    run("-c", _WITH_OUR_FAULTS, "grade", "suits", "asks.py")
    run("-c", _FROM_A_PROGRAM)
    run("-c", _ON_A_TERMINAL, "deal")
    run("-c", _ON_A_TERMINAL, "combat", "bare.txt")
    (tmp_path / "test_own.py").write_text(_GENERATED_TESTS)
    run("-m", "pytest", "test_own.py")
    evaluated = set(log.read_text().splitlines())
    missed = [name for place, name in _conditions() if place not in evaluated]
    assert not missed, "\n".join(missed)
