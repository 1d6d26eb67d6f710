"""The marks as a gradebook for a spreadsheet, and as Gradescope's results."""

import csv
import io
import json
import re

from icontract import ensure, require

from crabcards.checker.grading.marks import Grade
from crabcards.display import plain


@ensure(lambda result: not result.lstrip().startswith(tuple("=+-@")), "No formula")
def _as_text(cell: str) -> str:
    text = plain(cell)
    # Where the delimiter is a semicolon, a spreadsheet starts a new cell after each.
    text = re.sub(r';(?=[\s"]*[=+@-])', ";'", text)
    return "'" + text if text.lstrip().startswith(tuple("=+-@")) else text


@ensure(lambda grades, result: result.count(b"\r\n") == len(grades) + 1, "A line for each student")
@require(lambda grades: len(grades) > 0, "Somebody was graded", enabled=True)
def gradebook(grades: list[Grade]) -> bytes:
    """Give a CSV file. Its byte order mark tells a spreadsheet how to read the accents."""
    text = io.StringIO()
    rows = [
        [_as_text(each.student), *each.items.values(), each.total, each.out_of] for each in grades
    ]
    csv.writer(text).writerows([["student", *grades[0].items, "total", "out_of"], *rows])
    return text.getvalue().encode("utf-8-sig")


@ensure(lambda grade, result: json.loads(result)["score"] == grade.total, "The same total")
def gradescope(grade: Grade) -> bytes:
    """Give ``results.json``, with a test for each item."""
    told = {each.name: str(each) for each in grade.failures}
    tests = [
        {"name": item, "output": "Not judged.", "output_format": "text"}
        if mark is None
        else {
            "name": item,
            "score": mark,
            "max_score": 1,
            "status": "passed" if mark else "failed",
            "output": told.get(item, plain(grade.error or "")),
            "output_format": "text",
        }
        for item, mark in grade.items.items()
    ]
    output = "\n".join(map(plain, filter(None, [grade.error, *grade.notes])))
    results = {"score": grade.total, "output": output, "output_format": "text", "tests": tests}
    return json.dumps(results, indent=2).encode() + b"\n"
