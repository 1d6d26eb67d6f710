"""Raises an audit event for a change through an SQLite connection that is open already."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any


@contextmanager
def changes_raised(values: Iterable[Any]) -> Iterator[None]:
    """Have each connection among the values ask before it changes its file, within this block."""
    sqlite3: Any = sys.modules.get("sqlite3")
    connections = [value for value in values if sqlite3 and type(value) is sqlite3.Connection]
    with ExitStack() as restoring:
        for connection in connections:
            with suppress(sqlite3.ProgrammingError):  # It is closed, or is another thread's.
                _, _, file = tuple(_plain_cursor(connection).execute("PRAGMA database_list"))[0]
                if file:
                    connection.set_authorizer(partial(_ask, sqlite3, file))
                    restoring.callback(_release, sqlite3, connection)
        yield


def _release(sqlite3: Any, connection: Any) -> None:
    with suppress(sqlite3.ProgrammingError):  # It has been closed since.
        connection.set_authorizer(None)


def _plain_cursor(connection: Any) -> Any:
    cursor = connection.cursor()
    cursor.row_factory = None
    return cursor


def _ask(sqlite3: Any, file: str, action: int, *details: object) -> int:
    """Allow a statement, unless the guard raises. SQLite takes an exception for a refusal."""
    if action in (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE):
        sys.audit("sqlite3.change", file)
    return int(sqlite3.SQLITE_OK)
