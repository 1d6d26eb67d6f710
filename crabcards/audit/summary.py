"""Ranks the functions of a whole audit by their shares, and decides whether it passes."""

from collections.abc import Sequence
from dataclasses import dataclass
from operator import itemgetter
from statistics import mean

from crabcards.audit.reports import STRONG, AuditVerdict, FileReport, FunctionReport, percent
from crabcards.contracts import ensure
from crabcards.display import plain


@dataclass(frozen=True)
class Summary:
    """The reports on all files of one audit."""

    files: Sequence[FileReport]
    all_functions: bool
    #: The least total that passes. Without it, each function must be judged and strong.
    fail_under: float | None = None

    def functions(self) -> list[tuple[str, FunctionReport]]:
        """Return each function under a name that tells its file too, if there are several."""
        has_several = len(self.files) > 1
        return [
            (f"{file.target}:{function.name}" if has_several else function.name, function)
            for file in self.files
            for function in file.functions
        ]

    @ensure(
        lambda self, result: (
            result != 100 or all(found.refused == found.tried for _, found in self.functions())
        ),
        "The total is 100 only if no wrong result was accepted",
    )
    def total(self) -> float | None:
        """Return the mean share in percent, so that each function weighs the same."""
        shares = [found.share for _, found in self.functions() if found.tried > 0]
        return percent(mean(shares)) if shares else None

    def passes(self) -> bool:
        """Tell whether the audit is a success."""
        if self.fail_under is None:
            return all(file.verdict in STRONG for file in self._files_that_count())
        return not self._failures()

    def _files_that_count(self) -> Sequence[FileReport]:
        """Return the files, without those that have no contract, unless none has one."""
        counting = [file for file in self.files if file.functions or not file.is_finished]
        return counting if counting and self.all_functions else self.files

    def _failures(self) -> list[str]:
        """Return a line for each failure that no total makes up for, and for too low a total."""
        failures = [f"{file.target} was not audited" for file in self.files if not file.is_finished]
        for name, function in self.functions():
            if function.violation:
                failures.append(f"{name} violates a contract")
            elif function.verdict == AuditVerdict.TOO_STRONG:
                failures.append(f"{name} is too strong")
            elif function.is_our_fault:
                failures.append(f"{name} met a fault in crabcards")
        total = self.total()
        if self.fail_under is not None and total is None:
            failures.append("no function has a share")
        elif self.fail_under is not None and total is not None and total < self.fail_under:
            failures.append(f"the total is under {self.fail_under:g}%")
        return failures

    def as_json(self) -> dict[str, object]:
        """Return the object that ``--json`` prints."""
        reports = [file.as_json() for file in self.files]
        return {"reports": reports, "total": self.total(), "passed": self.passes()}

    def __str__(self) -> str:
        parts = [str(file) for file in self._files_that_count()]
        has_several = len(self.functions()) > 1 or len(parts) > 1
        if self.all_functions and (has_several or self.fail_under is not None):
            failures = self._failures()
            if not failures and not self.passes():
                failures = ["not every function is both judged and strong"]
            lines = self._table() + [f"Failed: {failure}" for failure in failures]
            parts.append("\n".join(map(plain, lines)))
        return "\n\n".join(parts)

    def _table(self) -> list[str]:
        """Return the rows: the weakest function first, those without a share, and the total."""
        functions = self.functions()
        shares = [(found.share, name, found) for name, found in functions if found.tried > 0]
        lines = [_row("Share", "Refused", "Tried", "Function")]
        for share, name, found in sorted(shares, key=itemgetter(0)):
            lines.append(_row(f"{percent(share)}%", f"{found.refused:,}", f"{found.tried:,}", name))
        for name, found in functions:
            if found.tried == 0:
                lines.append(_row("-", "-", "-", f"{name} ({found.verdict})"))
        total = f"{self.total()}%" if shares else "-"
        scope = f"Total, over {len(shares)} of {len(functions)} functions"
        return [*lines, _row(total, "", "", scope)]


def _row(share: str, refused: str, tried: str, name: str) -> str:
    return f"{share:>6}  {refused:>7}  {tried:>7}  {name}"
