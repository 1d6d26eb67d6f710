"""Turns a Jupyter notebook into the Python file that running its cells amounts to."""

import ast
import json
import re
import warnings

from icontract import ensure

from crabcards import InputError

# The cell magics under which a cell is still Python.
_STILL_PYTHON = re.compile(r"\s*%%(time|timeit|capture|writefile|file)\b")


@ensure(lambda result: result is None or result != "", "A message, if there is an error")
def syntax_error_in(source: str) -> str | None:
    """Give the line and the cause of the first syntax error, if there is one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line = getattr(error, "lineno", None)
        return f"line {line}: " * bool(line) + (getattr(error, "msg", None) or type(error).__name__)
    return None


@ensure(
    lambda result: not re.search(r"(?m)^%%", result[0]) or '"""' in result[0] or "'''" in result[0],
    "No magics",
)
def notebook_source(text: str) -> tuple[str, list[str]]:
    """Give the code of the cells in order, and a note on each cell that had to be left out."""
    try:
        cells = [(each["cell_type"], "".join(each["source"])) for each in json.loads(text)["cells"]]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError("it is not a notebook that can be read") from None
    code, notes = [], []
    for number, (kind, source) in enumerate(cells, start=1):
        if kind != "code" or (source.lstrip().startswith("%%") and not _STILL_PYTHON.match(source)):
            continue
        if syntax_error_in(source):  # A line that starts with % may also continue an expression.
            source = re.sub(
                r"(?m)^([ \t]*)(?:[%!?].*|[\w.]+\?+|pip install .*)$", r"\1pass", source
            )
        if error := syntax_error_in(source):
            notes.append(f"cell {number} was skipped: {error}")
        else:
            code.append(source)
    return "\n".join(code) + "\n", notes
