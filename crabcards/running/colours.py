"""Takes a terminal's colours out of what a program printed."""

import re

_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")


def without_colours(text: str, replacement: str = "") -> str:
    """Replace each sequence that sets a colour or moves the cursor. None holds a line break."""
    return _ESCAPE_SEQUENCE.sub(replacement, text)
