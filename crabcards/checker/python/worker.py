"""The child interpreter that checks one file. It writes down each case before it runs it.

The journal has one JSON object a line, so the parent knows how far it got whatever happens.
"""

import io
import json
import os
import sys
from pathlib import Path
from typing import Any, NoReturn, TextIO

from icontract import SLOW

from crabcards.checker.python.calls import Case
from crabcards.checker.python.cases import PLANS
from crabcards.checker.python.judge import Breach, judge, raised
from crabcards.checker.python.search import smallest_breach
from crabcards.checker.python.submission import Subject


class _WantsInput(BaseException):
    """Not an ``Exception``, so that a loop which asks again cannot swallow it."""


class _NoInput(io.RawIOBase):
    def readable(self) -> bool:
        return True

    def readinto(self, buffer: object) -> NoReturn:
        raise _WantsInput


class _Worker:
    def __init__(self, job: dict[str, Any], journal: TextIO) -> None:
        self.job, self.journal = job, journal
        self.subject = Subject(Path(job["path"]))

    def write(self, **entry: object) -> None:
        self.journal.write(json.dumps(entry) + "\n")
        self.journal.flush()

    def locate(self, name: str = "", case: Case = ()) -> dict[str, str]:
        source = "; ".join(map(str, case))
        return {"name": name, "input": source, "reproduce": self.subject.command(name, case)}

    def describe(self, name: str, breach: Breach) -> dict[str, str]:
        found = {"clause": breach.label, "got": breach.got, "expected": breach.expected}
        return self.locate(name, breach.case) | found

    def check(self, name: str) -> None:
        def judge_case(case: Case) -> Breach | None:
            self.write(running=self.locate(name, case))
            breach = judge(self.subject, name, case)
            if breach and breach.unguarded and not self.job["strict"]:
                self.write(unguarded=f"{name}: {breach.label}")
                return None
            if breach:  # Written at once, in case the time runs out while shrinking.
                self.write(failure=self.describe(name, breach))
            return breach

        breach = smallest_breach(
            PLANS[name], judge_case, self.job["seed"], self.job["timeout"] / 10
        )
        if breach:
            self.write(failure=self.describe(name, breach))
        else:
            self.write(passed=name)

    def run(self) -> None:
        self.write(running=self.locate())
        try:
            self.subject.load()
            names = [name for name in PLANS if self.subject.defines(name)]
            self.write(names=names)
            for name in names:
                self.check(name)
            self.write(done=True)
        except _WantsInput:
            self.write(stopped=["input", "waits for standard input"])
        except SystemExit as error:
            self.write(stopped=["exit", f"calls sys.exit({error.code!r})"])
        except SyntaxError as error:
            self.write(stopped=["syntax error", f"line {error.lineno}: {error.msg}"])
        except BaseException as error:
            self.write(stopped=["crash", raised(error)])


def main() -> None:
    """Do the job that the first argument describes in JSON."""
    if not SLOW:
        sys.exit("the checker needs ICONTRACT_SLOW, and no -O")
    job = json.loads(sys.argv.pop())
    sys.stdin = io.TextIOWrapper(io.BufferedReader(_NoInput()))
    sys.dont_write_bytecode = True  # Leave nothing in the submission's folder.
    with open(job["journal"], "a", encoding="ascii") as journal:
        _Worker(job, journal).run()
    os._exit(0)  # Do not wait for threads or exit hooks that the file left behind.


if __name__ == "__main__":
    main()
