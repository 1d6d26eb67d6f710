"""Which lines a check runs. One that never comes to the changed statement cannot notice it."""

import sys
from collections import defaultdict
from contextlib import contextmanager

from tests.support import ROOT


class Reach:
    """For each line in the files of some mutants, the checks that run it."""

    def __init__(self, mutants):
        self._functions = {(str(ROOT / mutant.file), mutant.function) for mutant in mutants}
        self._checks = defaultdict(set)

    @contextmanager
    def noting(self, check):
        """Note the lines that are run meanwhile."""
        lines = set()

        def on_line(frame, *_):
            lines.add((frame.f_code.co_filename, frame.f_lineno))
            return on_line

        def on_call(frame, *_):
            code = frame.f_code
            outermost = code.co_qualname.partition(".<locals>")[0]
            return on_line if (code.co_filename, outermost) in self._functions else None

        sys.settrace(on_call)
        try:
            yield
        finally:
            sys.settrace(None)
        for line in lines:
            self._checks[line].add(check)

    def checks_of(self, mutant):
        """Give the checks that run the statement which a mutant changes."""
        file = str(ROOT / mutant.file)
        return {check for line in mutant.statement for check in self._checks.get((file, line), ())}
