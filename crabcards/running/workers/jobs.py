"""What the parent asks of a worker. Each tool has a subclass, which the worker gets as a pickle."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from crabcards.running.effects import Effect
from crabcards.running.workers.journal import Journal

#: Where else the user's files may import from, after their own folder.
ImportPath: TypeAlias = tuple[str, ...]


@dataclass(frozen=True)
class Job(ABC):
    """Some work on the user's files. The first of them is the main one."""

    files: tuple[Path, ...]
    import_path: ImportPath

    def prepare(self) -> None:  # noqa: B027
        """Import what ``run`` needs, before the user's own modules can stand in for any of it."""

    @abstractmethod
    def run(self, journal: Journal) -> None:
        """Do the work, and write what is found into the journal."""

    @abstractmethod
    def explain(self, effect: Effect) -> str:
        """Return what the user is told if their code is stopped before an effect."""

    @property
    def needs_our_slow_clauses(self) -> bool:
        """Whether crabcards is imported with ``ICONTRACT_SLOW``."""
        return False

    @property
    def may_write_anywhere(self) -> bool:
        """Whether the operating system lets the worker write outside its copy."""
        return False

    @property
    def may_use_processes_and_network(self) -> bool:
        """Whether the user's code may. A student's script may well call ``clear``."""
        return True
