"""Canvas, Moodle, Blackboard and Brightspace, which say in each entry's name whose it is.

Each reader takes the entries of one folder, and gives an upload for those that are named its way.
"""

import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from icontract import ensure

from crabcards.checker.grading.platforms.uploads import Upload

# A file's own name. It has more than dots, so that it is no way out of a folder.
_FILE = r"(?P<file>.*[^.].*)"
_CANVAS = re.compile(
    rf"""
    (?P<student>\D[^_]*(?:_\D[^_]*)*?)??      # It is missing if grading is anonymous.
    (?:_?(?:LATE|late))?
    (?:(?:^|_)anon_(?P<alias>\w{{5}})|_(?P<id>\d+))
    _(?:(?P<file_id>\d{{1,20}})_{_FILE}|text\.html|link\.html)
    """,
    re.VERBOSE,
)
_CANVAS_REPEAT = re.compile(r"(?<=\w)-\d{1,2}(?=\.\w+$)")
_MOODLE = re.compile(rf"(?P<student>.+?)_(?P<id>\d+)_assignsubmission_[a-z]*(?:_{_FILE}?)?")
_BLACKBOARD = re.compile(
    rf"(?P<task_and_user>.+?_.+?)_attempt_(?P<time>\d{{4}}(?:-\d\d){{5}})(?:\.txt|_{_FILE})"
)
_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_BRIGHTSPACE = re.compile(
    rf"""
    (?P<id>\d+)-\d+\ -\ (?P<student>.+?)\ -
    \ (?P<day_before>\d\d?\ )?(?P<month>{"|".join(_MONTHS)})[a-z.]*(?P<day_after>\ \d\d?)?,?
    \ (?P<year>\d{{4}})\ (?P<hour>\d\d?)[_:]?(?P<minute>\d\d)\s?(?P<half>[AP]M)?
    (?:\ -\ {_FILE})?
    """,
    re.VERBOSE,
)


@ensure(
    lambda entries, result: {upload.path for upload in result} <= set(entries),
    "Only entries of the folder",
)
@ensure(
    lambda result: len({(one.id, one.own_name, one.attempt) for one in result}) == len(result),
    "No file takes the place of another",
)
@ensure(
    lambda result: all(f"_{upload.id}_" in upload.path.name for upload in result),
    "The id is a whole part of the name",
)
def canvas(entries: Sequence[Path]) -> list[Upload]:
    """Read ``leeann_LATE_101_9001_stack-1.py``: the name, the user's id and the file's id."""
    matches = _matching(_CANVAS, entries)
    file_ids = [match["file_id"] for match in matches.values() if match["file_id"]]
    names_and_ids = {(match["student"], match["id"]) for match in matches.values() if match["id"]}
    ids = {user for _, user in names_and_ids}
    # People also write hw_3_2_ann.py, but not with a number of its own for each file and person.
    is_one_short_id = len(ids) == 1 and len(min(ids)) < 3
    if len(set(file_ids)) < len(file_ids) or len(ids) < len(names_and_ids) or is_one_short_id:
        return []
    uploads: list[Upload] = []
    taken = set()
    for path in sorted(matches, key=lambda path: int(matches[path]["file_id"] or 0), reverse=True):
        match = matches[path]
        user = match["id"] or match["alias"]
        own_name = _CANVAS_REPEAT.sub("", match["file"] or path.name)
        attempt = 0
        if (user, own_name) in taken:
            # stack.py was an earlier try at stack-1.py, but part-1.py is none at part-2.py.
            if match["file"] == own_name:
                attempt = -1
            else:
                own_name = path.name
        taken.add((user, own_name))
        uploads.append(Upload(path, match["student"] or user, user, own_name, attempt, own_name))
    return uploads


@ensure(
    lambda entries, result: (
        [upload.path for upload in result]
        == [path for path in entries if _MOODLE.fullmatch(path.name)]
    ),
    "Just the entries that are named its way",
)
@ensure(
    lambda result: all(upload.path.name.endswith(upload.own_name) for upload in result),
    "A file's own name is the end of its entry's",
)
@ensure(
    lambda result: all(
        upload.path.name.startswith(f"{upload.student}_{upload.id}_") for upload in result
    ),
    "The whole name, and then the id",
)
def moodle(entries: Sequence[Path]) -> list[Upload]:
    """Read ``Ann Lee_11_assignsubmission_file_``, a folder or the start of a file's name."""
    return [
        Upload(path, match["student"], match["id"], match["file"] or path.name)
        for path, match in _matching(_MOODLE, entries).items()
    ]


@ensure(
    lambda entries, result: (
        [upload.path for upload in result]
        == [path for path in entries if _BLACKBOARD.fullmatch(path.name)]
    ),
    "Just the entries that are named its way",
)
@ensure(
    lambda result: all(upload.path.name.endswith(upload.own_name) for upload in result),
    "A file's own name is the end of its entry's",
)
@ensure(
    lambda result: all(f"{upload.id}_attempt_" in upload.path.name for upload in result),
    "The user's name is all of what stands before the attempt",
)
def blackboard(entries: Sequence[Path]) -> list[Upload]:
    """Read ``Task_alee_attempt_2026-10-01-12-00-00_stack.py``, and each attempt's receipt."""
    matches = _matching(_BLACKBOARD, entries)
    # Both may have underscores, so the task is what all have in common.
    words = [match["task_and_user"].split("_")[:-1] for match in matches.values()]
    shared = takewhile(lambda column: len(set(column)) == 1, zip(*words, strict=False))
    task = "".join(f"{column[0]}_" for column in shared)
    uploads = []
    for path, match in matches.items():
        user = match["task_and_user"].removeprefix(task)
        attempt = int(match["time"].replace("-", ""))
        uploads.append(Upload(path, user, user, match["file"] or path.name, attempt))
    return uploads


@ensure(
    lambda entries, result: (
        [upload.path for upload in result]
        == [path for path in entries if _BRIGHTSPACE.fullmatch(path.name)]
    ),
    "Just the entries that are named its way",
)
@ensure(
    lambda result: all(
        upload.path.name.startswith(f"{upload.id}-")
        and f" - {upload.student} - " in upload.path.name
        for upload in result
    ),
    "The id comes first, and then the whole name",
)
@ensure(
    lambda result: all(
        (upload.attempt % 10_000 >= 1200) == (half == "PM")
        for upload in result
        for half in ("AM", "PM")
        if upload.path.name.endswith(f" {half}") and upload.own_name == upload.path.name
    ),
    "The afternoon comes after the morning",
)
def brightspace(entries: Sequence[Path]) -> list[Upload]:
    """Read ``101-555 - Ann Lee - Oct 1, 2026 1159 PM``, a folder or the start of a file's name."""
    uploads = []
    for path, match in _matching(_BRIGHTSPACE, entries).items():
        month = _MONTHS.index(match["month"]) + 1
        day = int(match["day_before"] or match["day_after"] or 0)
        hour = int(match["hour"]) % 24
        if match["half"]:
            hour = hour % 12 + (12 if match["half"] == "PM" else 0)
        attempt = int(f"{match['year']}{month:02}{day:02}{hour:02}{match['minute']}")
        own_name = match["file"] or path.name
        uploads.append(Upload(path, match["student"], match["id"], own_name, attempt))
    return uploads


@ensure(
    lambda result: all(match[0] == path.name for path, match in result.items()),
    "The pattern accounts for the whole name",
)
def _matching(pattern: re.Pattern[str], entries: Sequence[Path]) -> dict[Path, re.Match[str]]:
    matches = {path: pattern.fullmatch(path.name) for path in entries}
    return {path: match for path, match in matches.items() if match}
