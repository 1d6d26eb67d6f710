"""Generated tests and the audits leave the world alone, and say what they have stopped."""

import gc
import mmap
import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import strategies as st

from crabcards.running.effects import Effect, Guard, guarded, temporary_folder
from crabcards.testing import audit
from tests.generation.samples import effects
from tests.generation.verdicts import Verdict, paste, verdict_on
from tests.support import contents_of, python


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Be in a folder with some files."""
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache/entry").write_text("mine")
    (tmp_path / "notes.txt").write_text("mine")
    monkeypatch.chdir(tmp_path)
    effects.SEEN.clear()
    return tmp_path


@pytest.fixture
def unchanged(project):
    before = contents_of(project)
    yield
    assert contents_of(project) == before


@pytest.mark.parametrize("kind", effects.EFFECTS)
@pytest.mark.usefixtures("unchanged")
@pytest.mark.filterwarnings("error")
def test_an_effect_is_stopped_and_named(kind):
    verdict = verdict_on(effects, "acts", strategies={"acts": {"kind": st.just(kind)}})
    assert verdict.end == "skipped"
    assert f"it would {effects.EFFECTS[kind][1]}" in verdict.text
    assert "allow_effects=['acts']" in verdict.text
    assert "effects.py, line " in verdict.text or kind == "pool"


@pytest.mark.usefixtures("unchanged")
def test_reading_and_temporary_files_are_allowed():
    usual = tempfile.gettempdir()
    assert verdict_on(effects, "round_trip", examples=5) == Verdict("passed")
    assert tempfile.gettempdir() == usual


@pytest.mark.usefixtures("unchanged")
def test_a_method_that_is_stopped_is_left_out_of_histories():
    verdict = verdict_on(effects, "Ledger.add")
    assert verdict.end == "passed"
    assert "no state was reached through Ledger.save, since it would write" in verdict.text
    assert verdict_on(effects, "total_of", examples=100).text.count("ledger.add()") == 2


@pytest.mark.usefixtures("unchanged")
def test_a_constructor_that_is_stopped_is_the_one_to_allow():
    verdict = verdict_on(effects, "uses")
    assert verdict.end == "skipped" and "allow_effects=['Store.__init__']" in verdict.text
    assert verdict_on(effects, "uses", allow_effects=["uses"]).end == "skipped"


def test_what_is_allowed_happens(project):
    assert verdict_on(effects, "uses", allow_effects=[effects.Store]) == Verdict("passed")
    assert (project / "new").exists()


@pytest.mark.usefixtures("unchanged")
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_finaliser_is_stopped():
    assert verdict_on(effects, "Cached.is_there") == Verdict("passed")
    gc.collect()  # On Python 3.11, one that runs during ast.parse breaks that.
    assert verdict_on(effects, "Cached.__del__").end == "skipped"
    gc.collect()


@pytest.mark.usefixtures("unchanged")
def test_a_thread_that_outlives_its_test_is_stopped():
    verdict_on(effects, "leaves_a_thread")
    effects.GO.set()
    for thread in effects.SEEN:
        thread.join()
    assert effects.SEEN


@pytest.mark.usefixtures("unchanged")
def test_a_drawn_path_leads_into_the_temporary_folder():
    assert verdict_on(effects, "writes_to") == Verdict("passed")
    assert {path.name for path in effects.SEEN} == {"new.txt", "empty.txt"}
    assert all(temporary_folder() in path.parents for path in effects.SEEN)


def test_a_failure_on_a_path_can_be_pasted(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(AssertionError, match="path.exists"):
        paste(verdict_on(effects, "exists").text, effects)


def test_no_call_happens_twice_in_a_file_that_is_open(project):
    with open("log", "wb") as log:
        effects.LOG[:] = [log.fileno()]
        assert verdict_on(effects, "logs", examples=5, time_limit=60) == Verdict("passed")
    assert os.path.getsize("log") == len(effects.SEEN) >= 5


@pytest.mark.skipif(not os.path.exists("/proc"), reason="only Linux tells of shared memory")
def test_no_call_happens_twice_in_shared_memory(project):
    with mmap.mmap(-1, 1) as memory:
        effects.LOG[:] = [memory]
        assert verdict_on(effects, "counts", examples=5, time_limit=60) == Verdict("passed")
        assert memory[0] == len(effects.SEEN) >= 5


@pytest.mark.usefixtures("unchanged")
def test_no_call_happens_twice_in_the_temporary_folder():
    assert verdict_on(effects, "takes_a_ticket", examples=5, time_limit=60) == Verdict("passed")


@pytest.mark.usefixtures("unchanged")
def test_the_audit_does_not_judge_what_it_has_stopped():
    with pytest.raises(AssertionError, match="(?s)not judged: it would write.*--allow-effects"):
        audit(effects.Ledger.save, all_functions=True)


LOGGING_CLAUSE = """
from icontract import ensure
from crabcards import Deck

@ensure(lambda deck, result: open("notes.txt", "w").close() is None)
def compute_score(deck: Deck) -> int: ...
"""


@pytest.mark.usefixtures("unchanged")
def test_the_plain_audit_stops_a_clause():
    names = {}
    exec(LOGGING_CLAUSE, names)
    with pytest.raises(AssertionError, match="not judged: it would write 'notes.txt'"):
        audit(names["compute_score"])


@pytest.mark.slow
def test_the_command_allows_what_is_named(project):
    (project / "mine.py").write_text(LOGGING_CLAUSE)
    command = "-m", "crabcards", "audit", "mine.py"
    assert "is not judged" in python(*command).stdout
    assert "is too weak" in python(*command, "--allow-effects", "compute_score").stdout
    assert (project / "notes.txt").read_text() == "mine"  # It ran in a copy.


IN_A_PROJECT = """
import itertools, sys
from icontract import ensure, require
from crabcards.testing import generated_tests

@ensure(lambda result: result == 0)
def debugged() -> int:
    breakpoint()
    return 0

@require(lambda seats: len(seats) > 0)
def comes_round(seats: list[int]) -> bool:
    return None in itertools.cycle(seats)

test_quick = generated_tests(sys.modules[__name__], time_limit=0.1)
test_patient = generated_tests(sys.modules[__name__], time_limit=None, examples=1)
"""


def run_test(name, **options):
    Path("test_it.py").write_text(IN_A_PROJECT)
    return python("-m", "pytest", f"test_it.py::{name}", **options)


LEAVING_THINGS_BEHIND = """
import atexit, os, queue, shutil, sys, threading, weakref
from icontract import ensure
from crabcards.testing import generated_tests

KEPT = []
QUEUE = queue.Queue()
atexit.register(lambda: KEPT and open("dirty", "w"))
writer = threading.Thread(target=lambda: open(QUEUE.get(), "w"))
writer.start()

class Saver:
    def __del__(self, open=open):
        open("saved", "w")

@ensure(lambda result: result is None)
def leaves() -> None:
    KEPT.extend([Saver(), Saver()])
    atexit.register(os.remove, "notes.txt")
    weakref.finalize(KEPT[-1], shutil.rmtree, "cache")

test_leaves = generated_tests(sys.modules[__name__])

def test_later():
    del KEPT[1:]
    QUEUE.put("queued")
    writer.join()
    open("mine", "w").close()
"""


@pytest.mark.slow
def test_what_a_test_leaves_behind_is_stopped_and_a_later_test_is_not(project):
    Path("test_it.py").write_text(LEAVING_THINGS_BEHIND)
    assert "2 passed" in python("-B", "-m", "pytest", "-p", "no:cacheprovider").stdout
    assert set(os.listdir()) - {".hypothesis"} == {"cache", "mine", "notes.txt", "test_it.py"}


@pytest.mark.slow
def test_the_audit_of_a_file_starts_no_process_as_it_loads(project):
    (project / "mine.py").write_text(f"import os; os.system('true'){LOGGING_CLAUSE}")
    shown = python("-m", "crabcards", "audit", "mine.py").stdout
    assert "not judged: it would start a process, at mine.py, line 1" in shown


def test_an_installed_package_may_have_effects_as_it_is_imported(project):
    code = compile("open('new', 'w').close()", "/site-packages/library.py", "exec")
    with guarded(Guard([])):
        exec(code, {"__name__": "library"})
    assert (project / "new").exists()


@pytest.mark.slow
def test_a_debugger_may_write(project):
    done = run_test("test_patient[debugged]", input="!open('new', 'w').close()\ncontinue\n" * 9)
    assert "1 passed" in done.stdout and (project / "new").exists()


@pytest.mark.slow
def test_an_endless_loop_in_a_builtin_ends_the_run_and_is_named(project):
    done = run_test("test_quick[comes_round]")
    assert done.returncode != 0
    assert "this call goes on and on: comes_round([" in done.stderr


@pytest.mark.usefixtures("unchanged")
def test_a_module_is_not_taken_for_a_debugger_by_the_start_of_its_name():
    with guarded(Guard([])), pytest.raises(Effect):
        exec("import os; os.remove('notes.txt')", {"__name__": "bdb_store"})


@pytest.mark.parametrize("statement", ["DELETE FROM notes", "DROP TABLE notes"])
def test_a_database_that_the_module_holds_open_can_only_be_read(project, monkeypatch, statement):
    with closing(sqlite3.connect("mine.db")) as database:
        database.executescript("CREATE TABLE notes (text); INSERT INTO notes VALUES ('mine')")
        monkeypatch.setattr(effects, "DATABASE", database)
        strategies = {"executes": {"statement": st.just(statement)}}
        assert "change the database" in verdict_on(effects, "executes", strategies=strategies).text
        assert verdict_on(effects, "rows") == Verdict("passed")
        effects.executes(statement)


def test_the_guard_is_silent_while_python_empties_its_modules():
    program = """
import os, sys
from crabcards.running.effects import guard

class Last:
    def __del__(self, id=id):
        id(self)  # This raises an audit event.

guard.guard_to_the_end(guard.Guard([]))
os.last = Last()  # Modules that are still held at exit are emptied, the newest first.
sys.held = os, guard
"""
    done = python("-c", program)
    assert (done.returncode, done.stderr) == (0, "")
