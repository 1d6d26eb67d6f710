"""Shows the clauses under each entry of the API reference, with their evidence and links."""

import html
import re
import sys
from functools import cache
from pathlib import Path

import clause_source
from docutils import nodes
from pygments.lexers import PythonLexer
from pygments.token import STANDARD_TYPES
from sphinx import addnodes
from sphinx.errors import ExtensionError
from sphinx.util.docutils import SphinxDirective

from tests.contracts.specified import is_specified
from tests.evidence import strongest

_HEADINGS = {"requires": "Requires", "ensures": "Ensures", "invariant": "Invariants"}
_PLUMBING = (
    "__len__ __iter__ __reversed__ __contains__ __eq__ __hash__ __str__ __repr__ __getitem__"
)


@cache
def _evidence():
    return {(row.name, row.kind, row.label): row for row in strongest.rows()}


def _code(text, words):
    """Highlight code, and link the words in it."""
    # Sphinx would highlight it anew, and drop the links, if its raw source were its text.
    block, previous = nodes.literal_block("linked", ""), ""
    for kind, token in PythonLexer(ensurenl=False).get_tokens(text):
        part = nodes.inline("", token, classes=[STANDARD_TYPES.get(kind) or "n"])
        target = token in words and clause_source.target_of(words[token], token)
        if target and previous not in (".", "def"):
            link = {"refdomain": "py", "reftype": "obj", "reftarget": target, "refwarn": True}
            part = addnodes.pending_xref("", part, **link)
        block += part
        previous = token.strip() or previous
    return nodes.container("", block, classes=["highlight"])


def _badge(text, meaning):
    return [nodes.Text(" "), nodes.abbreviation("", text, explanation=meaning, classes=[text])]


def _clause(module, name, clause):
    heading = nodes.paragraph("", "", nodes.strong(text=clause.label))
    row = _evidence().get((name, clause.kind, clause.label))
    heading += _badge(*((row.evidence, row.detail) if row else ("tested", "on examples")))
    if is_specified(name, clause.label):
        heading += _badge("specified", "The exercise itself states this")
    if clause.is_slow:
        heading += _badge("slow", "Checked only if ICONTRACT_SLOW is set")
    if clause.error:
        heading += [nodes.Text(" or else "), nodes.literal(text=clause.error)]
    code = _code(clause.condition, clause_source.words_of(module, name))
    return nodes.container("", heading, code, classes=["clause"])


def _folded(summary, parts):
    opening = f"<details><summary>{html.escape(summary)}</summary>"
    raw = [nodes.raw("", each, format="html") for each in (opening, "</details>")]
    return [raw[0], *parts, raw[1]] if parts else []


def _contract(module, name):
    clauses, parts = clause_source.clauses(module, name), []
    for kind, heading in _HEADINGS.items():
        own = [each for each in clauses if each.kind == kind]
        guards = [each for each in own if each.is_type_guard]
        parts += [nodes.paragraph(text=heading, classes=["kind"])] * bool(own)
        if kind == "ensures" and (old := [each for each in clauses if each.kind == "OLD"]):
            text = "\n".join(f"OLD.{each.label} = {each.condition}" for each in old)
            words = clause_source.words_of(module, name)
            parts.append(_code(text + "  # Before the call.", words))
        summary = "Types: " + "; ".join(each.label for each in guards)
        parts += _folded(summary, [_clause(module, name, each) for each in guards])
        parts += [_clause(module, name, each) for each in own if each not in guards]
    is_word = (module, name) in clause_source.all_words()
    if is_word or name.rpartition(".")[2] in _PLUMBING.split():
        parts = _folded("Its contract", parts)
    if is_word:
        code = clause_source.code_of(module, name)
        parts.insert(0, _code(code, clause_source.words_in(module, code)))
    return parts


def add_contract(app, domain, kind, content):
    signature = content.parent[0]
    if domain != "py" or kind == "attribute":
        return
    module, name = signature["module"], signature["fullname"]
    if module in ("crabcards", "crabcards.testing"):
        module = getattr(sys.modules[module], name.partition(".")[0]).__module__
    else:  # A source page links back to one module only, which may be the public one.
        signature["ids"].append(f"crabcards.{name}")
    # A class's own clauses stand above its members.
    members = (at for at, each in enumerate(content) if isinstance(each, addnodes.index))
    at = next(members, len(content))
    content[at:at] = [nodes.container("", *_contract(module, name), classes=["contract"])]


def require_every_entry(app, environment):
    listed = environment.domains["py"].objects
    wanted = [
        clause_source.PUBLIC[module, owner] + name.removeprefix(owner)
        for module, name in clause_source.public_definitions()
        for owner in [name.partition(".")[0]]
        if name == owner or clause_source.clauses(module, name)
    ]
    if missing := [name for name in wanted if name not in listed]:
        raise ExtensionError(f"the API reference lacks {missing}")


def require_every_word_linked(app, error):
    if not error and app.builder.format == "html":
        pages = " ".join(page.read_text("utf-8") for page in Path(app.outdir).rglob("*.html"))
        code = " ".join(re.findall(r'(?s)<pre class="literal-block">.*?</pre>', pages))
        words = [clause_source.target_of(*each) for each in clause_source.all_words()]
        if unlinked := [each for each in words if f'#{each}"' not in code]:
            raise ExtensionError(f"no clause links to {unlinked}")


class Words(SphinxDirective):
    """An entry for each word of an area: ``combat``, ``cards``, or with no argument the rest."""

    optional_arguments = 1

    def run(self):
        area = "".join(self.arguments)
        words = sorted(
            (name.lower(), module, name)
            for module, name in clause_source.all_words()
            if module.removeprefix("crabcards").rpartition(".")[0].strip(".").split(".")[0] == area
        )
        lines = [".. currentmodule:: None", "", ".. autosummary::", "   :signatures: none", ""]
        lines += [f"   ~{module}.{name}" for _, module, name in words if name.islower()]
        for _, module, name in words:
            entry = "autofunction" if name.islower() else "py:data"
            lines += ["", f".. currentmodule:: {module}", "", f".. {entry}:: {name}"]
        return self.parse_text_to_nodes("\n".join(lines))


def setup(app):
    app.connect("object-description-transform", add_contract)
    app.connect("env-updated", require_every_entry)
    app.connect("build-finished", require_every_word_linked)
    app.add_directive("words", Words)
