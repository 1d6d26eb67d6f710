"""The names that Jupyter gives to each notebook."""

import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any


def jupyter_names() -> dict[str, Any]:
    """Return ``display``, and the shell that IPython's transformer has turned each magic into."""
    shell = SimpleNamespace(
        run_line_magic=_run_line_magic,
        # What is left of these is no Python, or would start another program.
        run_cell_magic=lambda name, line, cell: None,
        system=lambda command: None,
        getoutput=lambda command: [],
    )
    return {"display": lambda *values, **options: print(*values), "get_ipython": lambda: shell}


def _run_line_magic(name: str, line: str) -> Any:
    """Run the two magics that run the student's Python. The others change no result."""
    caller = sys._getframe(1)
    file = caller.f_code.co_filename
    if name == "time":
        try:
            code = compile(line.strip(), file, "eval")
        except SyntaxError:
            code = compile(line.strip(), file, "exec")
        return eval(code, caller.f_globals, caller.f_locals)
    if name == "run" and line.strip().endswith(".py"):
        script = Path(line.split()[-1]).resolve()
        exec(compile(script.read_bytes(), script, "exec"), caller.f_globals)
    return None
