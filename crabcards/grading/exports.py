"""The marks as a gradebook for a spreadsheet, and as Gradescope's results."""

import csv
import io
import json
import re

from crabcards.contracts import ensure
from crabcards.display import plain
from crabcards.grading.marks import Grade

_STARTS_A_FORMULA = "=", "+", "-", "@"
_ENCODING = "utf-8-sig"


@ensure(
    lambda cell, result: result.replace("'", "") == plain(cell).replace("'", ""),
    "Only apostrophes are added",
)
@ensure(
    lambda result: (
        not any(cell.lstrip().startswith(_STARTS_A_FORMULA) for cell in result.split(";"))
    ),
    "No cell starts a formula, even if semicolons delimit the cells",
)
def _as_text(cell: str) -> str:
    """Return a cell with an apostrophe before all that a spreadsheet would run as a formula."""
    text = plain(cell)
    # Where the delimiter is a semicolon, a spreadsheet starts a new cell after each.
    text = re.sub(r';(?=[\s"]*[=+@-])', ";'", text)
    return "'" + text if text.lstrip().startswith(_STARTS_A_FORMULA) else text


@ensure(
    lambda grades, result: all(
        row[item] == ("" if mark is None else str(mark))
        for grade, row in zip(
            grades, csv.DictReader(result.decode(_ENCODING).splitlines()), strict=True
        )
        for item, mark in grade.items.items()
    ),
    "Each mark stands under its item, and what is not judged is blank",
)
def gradebook(grades: list[Grade]) -> bytes:
    """Return a CSV file. Its byte order mark tells a spreadsheet how to read the accents."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["student", *grades[0].items, "total", "out_of", "id"])
    for grade in grades:
        # Copied into a platform's sheet, a total would make a 0 of each item that is not judged.
        total = None if None in grade.items.values() else grade.total
        marks = [*grade.items.values(), total, grade.out_of]
        writer.writerow([_as_text(grade.student), *marks, _as_text(grade.id or "")])
    return text.getvalue().encode(_ENCODING)


@ensure(
    lambda grade, result: (
        sum(test.get("max_score", 0) for test in json.loads(result)["tests"]) == grade.out_of
    ),
    "The maximum scores add up to the number of judged items",
)
def gradescope(grade: Grade) -> bytes:
    """Return ``results.json``, with a test for each item."""
    examples = {failure.name: str(failure) for failure in grade.failures}
    tests = []
    for item, mark in grade.items.items():
        test: dict[str, object] = {"name": item}
        if mark is None:
            test["output"] = "Not judged, so a person must mark it."
        else:
            test["score"] = mark
            test["max_score"] = 1
            test["status"] = "passed" if mark else "failed"
            test["output"] = examples.get(item, plain(grade.error or ""))
        test["output_format"] = "text"
        tests.append(test)
    remarks = [plain(text) for text in [grade.error, *grade.notes] if text]
    not_judged = [item for item, mark in grade.items.items() if mark is None]
    if not_judged:
        warning = "The score leaves that out, so it is not final. Ask your teacher to mark it."
        remarks.insert(0, f"NOT JUDGED: {', '.join(not_judged)}. {warning}")
    output = "\n".join(remarks)
    results = {"score": grade.total, "output": output, "output_format": "text", "tests": tests}
    return json.dumps(results, indent=2).encode() + b"\n"
