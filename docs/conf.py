"""Sphinx settings."""

import sys
from pathlib import Path

sys.path[:0] = [str(Path(__file__).with_name("_ext")), str(Path(__file__).parent.parent)]

# First, since it turns the slow clauses on.
import tests  # noqa: E402, F401

# isort: split
import crabcards  # noqa: E402

project = "crabcards"
release = crabcards.__version__
extensions = [
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
    "sphinx.ext.viewcode",
    "clause_lists",
    "generated_tables",
    "link_check",
]
html_theme = "furo"
html_title = "crabcards"
html_show_copyright = False
html_static_path = ["_static"]
html_css_files = ["contracts.css"]
smartquotes = False  # A label must read as it does in an error message.
add_module_names = False
toc_object_entries_show_parents = "hide"
python_use_unqualified_type_names = True
maximum_signature_line_length = 110
autosummary_generate = False
autodoc_member_order = "bysource"
autodoc_class_signature = "separated"
autodoc_inherit_docstrings = False
autodoc_default_options = {"exclude-members": "__new__"}

# The build is offline, so other projects' types have nothing to link to.
nitpick_ignore_regex = [
    ("py:class", r"(collections\.abc|hypothesis|os|random|types|typing)\..*"),
    ("py:class", r"Iterator|Random|Sequence|BinaryIO|ModuleType"),
    ("py:class", r".*reference\.Table"),  # No clause names it, so it has no entry.
]
