"""The arguments of the functions that read the names in a learning platform's export."""

from pathlib import Path

from hypothesis import strategies as st

from crabcards.checker.grading.platforms import by_name, dodona, uploads
from tests.checker.exports import EXPORTS
from tests.core.subject import Subject

_ENTRIES = [entry for export in EXPORTS.values() for own in export.values() for entry in own]
_PATHS = st.sampled_from(_ENTRIES).map(lambda entry: Path("/export", entry))
_SOME_PATHS = st.lists(_PATHS, max_size=6, unique=True)
#: What lies in the export's own folder, which is all that a reader by name gets.
_TOP_LEVEL = sorted({Path("/export", Path(entry).parts[0]) for entry in _ENTRIES})
_SOME_ENTRIES = st.lists(st.sampled_from(_TOP_LEVEL), max_size=6, unique=True)
_READERS = "canvas", "moodle", "blackboard", "brightspace"
_UPLOADS = st.builds(
    uploads.Upload,
    _PATHS,
    st.just("Ann"),
    st.none(),
    st.just("a.py"),
    st.integers(0, 2),
    st.sampled_from("ab"),
)

SUBJECTS = [
    Subject(
        by_name, {reader: {"entries": _SOME_ENTRIES} for reader in _READERS}, skip=["_matching"]
    ),
    Subject(
        dodona,
        {
            "by_shape": {"folder": st.just(Path("/export")), "files": _SOME_PATHS},
            "_are_exercises": {"files": _SOME_PATHS},
        },
        skip=["listed_in", "_are_attempts", "_student_of", "_upload"],
    ),
    Subject(
        uploads,
        {"latest": {"uploads": st.lists(_UPLOADS, max_size=5), "with_code": st.sets(_PATHS)}},
        skip=["Upload.__init__"],
    ),
]
