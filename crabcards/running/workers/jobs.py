"""What the parent asks of a worker."""

from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import TypeAlias

from crabcards.contracts import WHEN_BUILT, invariant
from crabcards.exercises.table import ASSIGNMENTS

#: Where else a submission may import from, after its own folder.
ImportPath: TypeAlias = tuple[str, ...]


@invariant(lambda self: self.timeout > 0, "Some time to run", check_on=WHEN_BUILT)
@dataclass(frozen=True)
class CheckJob:
    """Check whichever specified names a file defines, or else the script that it is."""

    file: Path
    import_path: ImportPath
    timeout: float
    seed: int
    strict: bool


@invariant(
    lambda self: self.settled <= set(ASSIGNMENTS[self.assignment].item_names),
    "Only the assignment's own items are settled",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class GradeJob:
    """Judge each item of an assignment."""

    #: The files that may define the names. The first to define one wins.
    files: tuple[Path, ...]
    import_path: ImportPath
    timeout: float
    seed: int
    assignment: str
    #: A folder with a pickle of the cases for each name, drawn once for the whole class.
    cases: Path
    #: The copy of the student's folder, and the files in it that may be a script, in turn.
    top: Path = Path()
    scripts: tuple[Path, ...] = ()
    #: The items that an earlier worker has judged, and the steps that it did not survive.
    settled: frozenset[str] = frozenset()
    fatal: frozenset[str] = frozenset()


class Scope(Enum):
    """Which functions an audit is about."""

    #: Those that have one of the specified names.
    SPECIFIED = auto()
    #: Any other that has a contract too. Its body runs.
    ALL = auto()


@invariant(
    lambda self: "" not in self.import_path,
    "No place that moves with the present folder",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class AuditJob:
    """Audit the contracts in a file."""

    file: Path
    import_path: ImportPath
    #: Whether the file is one of the library's own, whose names count although they are ours.
    is_ours: bool
    scope: Scope = Scope.SPECIFIED
    #: The functions that rightly allow several results.
    several: frozenset[str] = frozenset()
    #: Those that may change files, start processes and use the network.
    allow_effects: frozenset[str] = frozenset()
    #: Those that an earlier worker has audited, or did not survive.
    settled: frozenset[str] = frozenset()


Job: TypeAlias = CheckJob | GradeJob | AuditJob
