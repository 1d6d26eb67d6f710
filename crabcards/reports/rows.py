"""The indented rows below a heading, such as ``input:`` and ``got:``."""

from crabcards.contracts import ensure
from crabcards.display import plain

# The column in which the text of a row starts.
_INDENT = 13


@ensure(
    lambda result: all(row.replace("\n", "").isprintable() for row in result),
    "No control characters",
)
@ensure(
    lambda result: all(line.startswith("  ") for row in result for line in row.split("\n")),
    "Each line is indented, so that none can pass for a verdict",
)
def rows(**texts: str) -> list[str]:
    """Return a row for each text that is not empty: its name, and then the text."""
    new_line = "\n" + " " * _INDENT
    return [
        f"  {name}:".ljust(_INDENT) + new_line.join(map(plain, text.splitlines()))
        for name, text in texts.items()
        if text
    ]
