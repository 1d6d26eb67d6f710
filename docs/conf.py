"""Sphinx settings. ``make docs`` sets ICONTRACT_SLOW, without which the slow clauses are absent."""

import sys
from pathlib import Path

sys.path[:0] = [str(Path(__file__).parent), str(Path(__file__).parent.parent)]

import crabcards  # noqa: E402

project = "crabcards"
release = crabcards.__version__
extensions = ["sphinx.ext.autodoc", "sphinx_icontract", "contract_pages"]
html_theme = "furo"
html_title = "crabcards"
html_show_copyright = False
html_static_path = ["_static"]
html_css_files = ["contracts.css"]
smartquotes = False  # A label must read as it does in an error message.
toc_object_entries_show_parents = "hide"
python_use_unqualified_type_names = True
autodoc_member_order = "bysource"
autodoc_class_signature = "separated"
autodoc_inherit_docstrings = False

# The build is offline, so other projects' types have nothing to link to.
nitpick_ignore_regex = [
    ("py:class", r"(collections\.abc|hypothesis|os|random|types|typing)\..*"),
    ("py:class", r"Iterator|Random|Sequence|BinaryIO|ModuleType"),
]
