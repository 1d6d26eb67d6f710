"""A Sphinx extension: readable contracts in the API reference, and the tables of evidence."""

import html
import re
from collections import Counter
from itertools import groupby
from pathlib import Path

import sphinx_icontract
from docutils import nodes
from sphinx.errors import ExtensionError
from sphinx.util.docutils import SphinxDirective

from tests.verification import completeness, evidence


def add_contracts_of_properties(app, what, name, thing, options, lines):
    """sphinx-icontract knows a property only by the name "attribute"."""
    if what == "property":
        sphinx_icontract.process_docstring(app, "attribute", name, thing, options, lines)


def put_labels_first(app, doctree):
    """Turn each clause from "condition (label)" into its label above a block of code."""
    for field in doctree.findall(nodes.field):
        if not re.fullmatch("(get )?(requires|ensures|establishes)", field[0].astext().lower()):
            continue
        for item in field.findall(nodes.list_item):
            condition, label = item.children
            # Inline code takes a backslash for an escape, and docutils keeps it as a NUL.
            code = "".join(condition.findall(nodes.Text)).replace("\0", "\\")
            text, _, error = label.astext()[1:-1].partition("; raise ")
            heading = nodes.paragraph("", "", nodes.strong(text=text))
            heading += nodes.Text(f" (or else {error})" if error else "")
            block = nodes.literal_block(code, code, language="text" if "⇒" in code else "python")
            item[:] = [heading, block]
            item.parent["classes"] = ["clauses"]


def require_every_label(app, error):
    if error:
        return
    page = html.unescape(Path(app.outdir, "api.html").read_text(encoding="utf-8"))
    wanted = Counter(row.label for row in evidence.rows())
    if missing := [label for label, n in wanted.items() if page.count(f">{label}</strong>") < n]:
        raise ExtensionError(f"the API reference lacks these clauses: {missing}")


def table(header, rows):
    lines = [".. list-table::", "   :header-rows: 1", "   :class: evidence", ""]
    for first, *rest in [header, *rows]:
        lines += [f"   * - {first}", *(f"     - {cell}" for cell in rest)]
    return "\n".join(lines)


class EvidenceTable(SphinxDirective):
    def run(self):
        groups = [list(group) for _, group in groupby(evidence.rows(), key=lambda row: row.name)]
        groups.sort(key=lambda group: min(evidence.STRENGTH.index(row.evidence) for row in group))
        rows = [
            [
                "" if index else f"``{row.name}``",
                f"*{row.kind}* {row.label}",
                f"**{row.evidence}**: {row.detail}" if row.detail else row.evidence,
            ]
            for group in groups
            for index, row in enumerate(group)
        ]
        return self.parse_text_to_nodes(table(["Of", "Clause", "Evidence"], rows))


class CompletenessTable(SphinxDirective):
    def run(self):
        rows = []
        for study in completeness.STUDIES:
            found = completeness.counts(study)
            totals = [f"{sum(column):,}" for column in zip(*found, strict=True)]
            rows.append(
                [f"``{study.function.__qualname__}``", study.bound, f"{len(found):,}", *totals]
            )
        header = [
            "Function",
            "Inputs",
            "Calls",
            "Candidates",
            "Meet the specified clauses",
            "Meet all",
        ]
        return self.parse_text_to_nodes(table(header, rows))


def setup(app):
    app.connect("autodoc-process-docstring", add_contracts_of_properties)
    app.connect("doctree-read", put_labels_first)
    app.connect("build-finished", require_every_label)
    app.add_directive("evidence-table", EvidenceTable)
    app.add_directive("completeness-table", CompletenessTable)
