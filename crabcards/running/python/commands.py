"""Writes a line of Python as a shell command that the user can paste."""

import re
import shlex
import shutil
import sys
from pathlib import Path

from crabcards.contracts import ensure

_SPECIAL_IN_DOUBLE_QUOTES = re.compile(r'["$`\\!]')


@ensure(
    lambda program, result: shlex.split(result)[1:] == ["-c", program],
    "The shell hands the program on unchanged",
)
def python_command(program: str) -> str:
    """Return a shell line that runs ``program`` on our own Python, such as ``python -c "f(1)"``."""
    is_on_path = Path(shutil.which("python") or "").parent == Path(sys.executable).parent
    python = "python" if is_on_path else shlex.quote(sys.executable)
    # Double quotes read better, where the shell leaves everything between them alone.
    if _SPECIAL_IN_DOUBLE_QUOTES.search(program):
        return f"{python} -c {shlex.quote(program)}"
    return f'{python} -c "{program}"'
