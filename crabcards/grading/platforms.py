"""Reads the names that learning platforms give to the files of an export.

Each reader takes a folder, and returns an upload for each entry that is named its way.
"""

import csv
import re
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path

from crabcards import InputError
from crabcards.grading.listing import contents_of, files_below, holds_code
from crabcards.grading.uploads import Upload

# A file's own name. It has more than dots, so that it is no way out of a folder.
_FILE = r"(?P<file>.*[^.].*)"
_CANVAS = re.compile(
    rf"""
    (?P<student>[^_]+(?:_(?!\d+_)[^_]+)*?)??      # It is missing if grading is anonymous.
    (?:_?(?:LATE|late))?
    (?:(?:^|_)anon_(?P<alias>\w{{5}})|_(?P<id>\d+))
    _(?:(?P<file_id>\d{{1,20}})_{_FILE}|text\.html|link\.html)
    """,
    re.VERBOSE,
)
_CANVAS_REPEAT = re.compile(r"(?<=\w)-(\d{1,2})(?=\.\w+$)")
_MOODLE = re.compile(rf"(?P<student>.+?)_(?P<id>\d+)_assignsubmission_[a-z]*(?:_{_FILE}?)?")
_BLACKBOARD = re.compile(
    rf"(?P<task_and_user>.+?_.+?)_attempt_(?P<time>\d{{4}}(?:-\d\d){{5}})(?:\.txt|_{_FILE})"
)
# The first line of a receipt, as in "Name: Ann Lee (alee)".
_BLACKBOARD_USER = re.compile(r".*\((.+)\)")
_BRIGHTSPACE = re.compile(
    rf"(?P<id>\d+)-\d+ - (?P<student>.+?) - (?P<time>(?:(?! - ).)*\d{{4}}.*?)(?: - {_FILE})?"
)
_MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
_ENGLISH_TIME = re.compile(
    rf"""
    (?P<day_before>\d\d?\ )?(?P<month>{"|".join(_MONTHS)})[a-z.]*(?P<day_after>\ \d\d?)?,?
    \ (?P<year>\d{{4}})\ (?P<hour>\d\d?)[_:]?(?P<minute>\d\d)\s?(?P<half>[AP]M)?
    """,
    re.VERBOSE,
)


def _matching(pattern: re.Pattern[str], folder: Path) -> dict[Path, re.Match[str]]:
    matches = {path: pattern.fullmatch(path.name) for path in contents_of(folder)}
    return {path: match for path, match in matches.items() if match}


def canvas(folder: Path) -> list[Upload]:
    """Read ``leeann_LATE_101_9001_stack-1.py``: the name, the user's id and the file's id."""
    matches = _matching(_CANVAS, folder)
    latest_first = sorted(matches, key=lambda path: -int(matches[path]["file_id"] or 0))
    later_repeats: dict[tuple[str, str], list[int]] = {}
    uploads = []
    for path in latest_first:
        match = matches[path]
        user = match["id"] or match["alias"]
        name = match["file"] or path.name
        suffix = _CANVAS_REPEAT.search(name)
        repeat = int(suffix[1]) if suffix else 0
        first_name = _CANVAS_REPEAT.sub("", name)
        later = later_repeats.setdefault((user, first_name), [])
        attempt = -len([number for number in later if number > repeat])
        # Only the latest loses its number, since part-1.py may be no earlier try at part-2.py.
        own_name = name if later else first_name
        uploads.append(Upload(path, match["student"] or user, user, own_name, attempt))
        later.append(repeat)
    return uploads


def not_from_canvas(folder: Path) -> set[Path]:
    """Return the entries whose numbers cannot be Canvas's ids.

    Canvas gives each file and each person an id of their own, which ``hw_3_2_ann.py`` and
    ``hw_3_2_bob.py`` would share.
    """
    matches = _matching(_CANVAS, folder)
    files_per_id = Counter(match["file_id"] for match in matches.values() if match["file_id"])
    people = {(match["student"], match["id"]) for match in matches.values() if match["id"]}
    names_per_id = Counter(user for _, user in people)
    return {
        path
        for path, match in matches.items()
        if files_per_id[match["file_id"]] > 1 or names_per_id[match["id"]] > 1
    }


def moodle(folder: Path) -> list[Upload]:
    """Read ``Ann Lee_11_assignsubmission_file_``, a folder or the start of a file's name."""
    return [
        Upload(path, match["student"], match["id"], match["file"])
        for path, match in _matching(_MOODLE, folder).items()
    ]


def blackboard(folder: Path) -> list[Upload]:
    """Read ``Task_alee_attempt_2026-10-01-12-00-00_stack.py``, and each attempt's receipt.

    The task and the user may both have underscores, so a receipt tells where the task ends.
    Without one, it ends at the first.
    """
    matches = _matching(_BLACKBOARD, folder)
    tasks = set()
    for path, match in matches.items():
        if match["file"] is None and path.is_file():
            named = _BLACKBOARD_USER.match(path.read_text("utf-8", errors="replace"))
            if named and match["task_and_user"].endswith(f"_{named[1]}"):
                tasks.add(match["task_and_user"].removesuffix(named[1]))
    uploads = []
    for path, match in matches.items():
        both = match["task_and_user"]
        first_word = both[: both.index("_") + 1]
        task = max(filter(both.startswith, tasks), key=len, default=first_word)
        user = both.removeprefix(task)
        attempt = int(match["time"].replace("-", ""))
        uploads.append(Upload(path, user, user, match["file"], attempt))
    return uploads


def brightspace(folder: Path) -> list[Upload]:
    """Read ``101-555 - Ann Lee - Oct 1, 2026 1159 PM``, a folder or the start of a file's name."""
    matches = _matching(_BRIGHTSPACE, folder)
    times = {path: _ENGLISH_TIME.fullmatch(match["time"]) for path, match in matches.items()}
    unordered = {matches[path]["id"] for path, time in times.items() if time is None}
    uploads = []
    for path, match in matches.items():
        time = times[path]
        if time is None or match["id"] in unordered:
            # Any attempt may be the latest, so they lie side by side, each under its date.
            own_name = f"{match['time']}/{match['file'] or ''}"
            uploads.append(Upload(path, match["student"], match["id"], own_name))
        else:
            attempt = _as_number(time)
            uploads.append(Upload(path, match["student"], match["id"], match["file"], attempt))
    return uploads


def _as_number(time: re.Match[str]) -> int:
    """Return 202610012359 for ``Oct 1, 2026 1159 PM``."""
    month = _MONTHS.index(time["month"]) + 1
    day = int(time["day_before"] or time["day_after"] or 0)
    hour = int(time["hour"]) % 24
    if time["half"]:
        hour = hour % 12 + (12 if time["half"] == "PM" else 0)
    return int(f"{time['year']}{month:02}{day:02}{hour:02}{time['minute']}")


def dodona(folder: Path) -> list[Upload]:
    """Read the files that ``info.csv`` lists, if there is one with Dodona's columns."""
    info = folder / "info.csv"
    if not info.is_file():
        return []
    try:
        rows = list(csv.DictReader(info.read_text("utf-8-sig", errors="replace").splitlines()))
    except csv.Error:
        return []
    present = set(files_below(folder))
    owners = {
        folder / row["filename"]: (row["full_name"], row["id"])
        for row in rows
        if all(row.get(column) for column in ("filename", "id", "full_name"))
    }
    return _dodona_uploads(folder, {path: owners[path] for path in owners if path in present})


def dodona_without_table(folder: Path) -> list[Upload]:
    """Read ``exercise/Ann Lee.py``, and ``exercise/Ann Lee/1002.py`` for each attempt."""
    owners = {
        path: (path.parent.name if path.stem.isdecimal() else path.stem, None)
        for path in files_below(folder)
        if holds_code(path) and path.parent != folder
    }
    for path in owners:
        if path.stem.isdecimal() and path.parent.parent == folder:
            raise InputError(
                f"{path} may be a student, or an attempt by {path.parent.name}. For students, give"
                f" {path.parent} with --platform none. For attempts, give the folder above {folder}"
            )
    return _dodona_uploads(folder, owners)


def _dodona_uploads(folder: Path, owners: Mapping[Path, tuple[str, str | None]]) -> list[Upload]:
    """Name each file after its exercise. ``owners`` has the name and the id of its student."""
    numbers = {path: int(path.stem) for path in owners if path.stem.isdecimal()}
    later_attempts: Counter[Path] = Counter()
    uploads = []
    for path in sorted(owners, key=lambda path: -numbers.get(path, 0)):
        student, user = owners[path]
        place = path.parent if path in numbers else path.with_suffix("")
        # The student's name comes before or after the exercise, and a namesake's has a number.
        is_student = re.compile(rf"{re.escape(student)}(-\d+)?").fullmatch
        parts = [part for part in place.relative_to(folder).parts if not is_student(part)]
        own_name = (parts[-1] if parts else "exercise") + path.suffix
        uploads.append(Upload(path, student, user, own_name, -later_attempts[place]))
        later_attempts[place] += 1
    return uploads


#: In the order in which they are tried. Canvas comes last, since its names are the least distinct.
READERS: dict[str, Callable[[Path], list[Upload]]] = {
    "Moodle": moodle,
    "Blackboard": blackboard,
    "Brightspace": brightspace,
    "Dodona": dodona,
    "Canvas": canvas,
}
