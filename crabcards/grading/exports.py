"""The marks as a gradebook for a spreadsheet, and as Gradescope's results."""

import codecs
import csv
import io
import json
import re

from crabcards.contracts import ensure, require
from crabcards.display import plain
from crabcards.grading.marks import Grade

_STARTS_A_FORMULA = "=", "+", "-", "@"
_ENCODING = "utf-8-sig"
_NOT_JUDGED = "NOT JUDGED"


@ensure(
    lambda cell, result: result.replace("'", "") == plain(cell).replace("'", ""),
    "Only apostrophes are added",
)
@ensure(
    lambda cell, result: any(sign in cell for sign in _STARTS_A_FORMULA) or result == plain(cell),
    "Text without a sign of a formula is unchanged",
)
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


@ensure(
    lambda grades, result: (
        [
            (row["student"], row["id"])
            for row in csv.DictReader(result.decode(_ENCODING).splitlines())
        ]
        == [(_as_text(grade.student), _as_text(grade.id or "")) for grade in grades]
    ),
    "Each row says whose it is, as text",
)
@ensure(
    lambda grades, result: (
        [
            (int(row["total"]), int(row["out_of"]))
            for row in csv.DictReader(result.decode(_ENCODING).splitlines())
        ]
        == [(grade.total, grade.out_of) for grade in grades]
    ),
    "Each row has its student's total",
)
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
@ensure(lambda result: result.startswith(codecs.BOM_UTF8), "Starts with a byte order mark")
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
    return text.getvalue().encode(_ENCODING)


@ensure(
    lambda grade, result: (
        {str(failure) for failure in grade.failures}
        <= {test["output"] for test in json.loads(result)["tests"]}
    ),
    "Each lost point shows its example",
)
@ensure(
    lambda grade, result: (
        sum(test.get("max_score", 0) for test in json.loads(result)["tests"]) == grade.out_of
    ),
    "It is out of the items that were judged",
)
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
