"""Audit the functions whose full names match a pattern, and print each report that is not due."""

import re
import sys

from tests.library_audit.expected import verdict_due
from tests.library_audit.ourselves import FUNCTIONS, report_on

pattern = sys.argv[1] if len(sys.argv) > 1 else ""
names = [name for name in FUNCTIONS if re.search(pattern, name)]
surprises = 0
for name in names:
    report = report_on(name)
    if report.verdict != verdict_due(name) or report.violation:
        surprises += 1
        print(f"{name}\n{report}\n", flush=True)
print(f"{len(names) - surprises} of {len(names)} functions are as listed")
sys.exit(1 if surprises or not names else 0)
