"""The marks as a gradebook for a spreadsheet, and as Gradescope's results."""

import csv
import io
import json
import re

from icontract import ensure, require

from crabcards.checker.grading.marks import Grade
from crabcards.display import plain

_STARTS_A_FORMULA = "=", "+", "-", "@"
_NOT_JUDGED = "NOT JUDGED"


@ensure(
    lambda result: (
        not any(cell.lstrip().startswith(_STARTS_A_FORMULA) for cell in result.split(";"))
    ),
    "No formula, whichever the delimiter is",
)
def _as_text(cell: str) -> str:
    text = plain(cell)
    # Where the delimiter is a semicolon, a spreadsheet starts a new cell after each.
    text = re.sub(r';(?=[\s"]*[=+@-])', ";'", text)
    return "'" + text if text.lstrip().startswith(_STARTS_A_FORMULA) else text


@ensure(lambda grades, result: result.count(b"\r\n") == len(grades) + 1, "A line for each student")
@require(lambda grades: len(grades) > 0, "Somebody was graded", enabled=True)
def gradebook(grades: list[Grade]) -> bytes:
    """Give a CSV file. Its byte order mark tells a spreadsheet how to read the accents."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["student", *grades[0].items, "total", "out_of", "id"])
    for grade in grades:
        marks = [*grade.items.values(), grade.total, grade.out_of]
        writer.writerow([_as_text(grade.student), *marks, _as_text(grade.id or "")])
    return text.getvalue().encode("utf-8-sig")


@ensure(
    lambda grade, result: (
        [test.get("score") for test in json.loads(result)["tests"]] == list(grade.items.values())
    ),
    "Each item has its mark, and what is not judged has none",
)
@ensure(
    lambda grade, result: (
        json.loads(result)["output"].startswith(_NOT_JUDGED) == (None in grade.items.values())
    ),
    "A score that lacks items says so before all else",
)
def gradescope(grade: Grade) -> bytes:
    """Give ``results.json``, with a test for each item."""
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
    unjudged = [item for item, mark in grade.items.items() if mark is None]
    if unjudged:
        warning = "The score leaves that out, so it is not final. Ask your teacher to mark it."
        remarks.insert(0, f"{_NOT_JUDGED}: {', '.join(unjudged)}. {warning}")
    output = "\n".join(remarks)
    results = {"score": grade.total, "output": output, "output_format": "text", "tests": tests}
    return json.dumps(results, indent=2).encode() + b"\n"
