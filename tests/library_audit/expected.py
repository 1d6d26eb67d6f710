"""What the audit is known to find. In a function that is not listed, it must find no weakness."""

import tomllib
from enum import StrEnum
from pathlib import Path

from crabcards.audit.reports import AuditVerdict


class Kind(StrEnum):
    """The tables of ``verdicts.toml``. Each entry is a full name, with its reason."""

    #: Another result would be just as right.
    SEVERAL = "several"
    #: One result is right, but the clauses state only a part of what makes it so.
    PARTIAL = "partial"
    NOT_JUDGED = "not_judged"


_TABLES = tomllib.loads(Path(__file__).with_name("verdicts.toml").read_text(encoding="utf-8"))
#: The kind and the reason, by the full name.
LISTED = {
    name: (Kind(kind), reason)
    for kind, reasons in _TABLES.items()
    for name, reason in reasons.items()
}


def verdict_due(full_name):
    if full_name not in LISTED:
        return AuditVerdict.NO_WEAKNESS
    kind, _ = LISTED[full_name]
    return AuditVerdict.NOT_JUDGED if kind is Kind.NOT_JUDGED else AuditVerdict.TOO_WEAK
