"""The error for bad input, and how other people's text is shown in a message."""

from icontract import ensure


@ensure(lambda text, result: not text.isprintable() or result == text, "Plain text is unchanged")
@ensure(lambda result: result.isprintable(), "One line without control characters")
def plain(text: str) -> str:
    """Spell out the line breaks and control characters that a terminal would obey."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


@ensure(lambda text, limit, result: len(text) > limit or result == text, "Short text is unchanged")
@ensure(lambda text, limit, result: result[:limit] == text[:limit], "Starts as the text does")
@ensure(lambda limit, result: len(result[limit:]) <= 3, "Only an ellipsis passes the limit")
def clipped(text: str, limit: int = 40) -> str:
    """Cut ``text`` to ``limit`` characters, and mark the cut."""
    return text if len(text) <= limit else text[:limit] + "..."


class InputError(ValueError):
    """Text or a file cannot be read as cards. The message names the place and the cause."""

    @ensure(lambda self, message: str(self) == plain(message), "The message is one plain line")
    def __init__(self, message: str) -> None:
        """Make ``message`` safe to print."""
        super().__init__(plain(message))
