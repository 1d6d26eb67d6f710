"""The directive ``generated``: the parts of the manual that are computed from the code."""

import ast
import inspect
import re
import typing
from collections import Counter
from collections.abc import Mapping

import clause_source
from sphinx.util.docutils import SphinxDirective

from crabcards.generation.errors import CannotBuild
from crabcards.generation.targets.target import parameters_of
from crabcards.generation.targets.type_hints import filled_in, hint_of
from crabcards.solver.mistakes import CATALOGUE
from tests.contracts import formats, generation, package
from tests.evidence import strongest
from tests.evidence.exhaustive import completeness
from tests.evidence.mutation import figures
from tests.library_audit import ourselves
from tests.library_audit.expected import LISTED, Kind


def table(header, rows):
    lines = [".. list-table::", "   :header-rows: 1", "   :class: generated", ""]
    for first, *rest in [header, *rows]:
        lines += [f"   * - {first}", *(f"     - {cell}" for cell in rest)]
    return "\n".join(lines) + "\n\n"


def folded(summary, text):
    raw = ".. raw:: html\n\n   {}\n\n".format
    return raw(f"<details><summary>{summary}</summary>") + text + raw("</details>")


def mistakes():
    rows = [[each.title, " and ".join(map(str, each.parts)), each.rule] for each in CATALOGUE]
    return table(["Mistake", "Part", "The rule"], rows)


def contract_count():
    library = [each for each in package.DEFINED if each.in_library]
    functions = [each for each in library if each in package.FUNCTIONS]
    classes = [each for each in library if each not in functions and each.has_contract]
    return (
        f"Each of the library's {len(functions)} functions carries a contract, and {len(classes)}"
        " of its classes have invariants. The other classes are enums or exceptions.\n\n"
    )


def own_audit():
    names = ourselves.FUNCTIONS
    kinds = Counter(LISTED[name][0] if name in LISTED else None for name in names)
    header = ["Functions", "No weakness found", "Several results", "Partial", "Not judged"]
    text = table(header, [[len(names), kinds[None], *(kinds[kind] for kind in Kind)]])
    for kind, title, heading in [
        (Kind.SEVERAL, "that allow several results", "Why"),
        (Kind.PARTIAL, "whose contracts are partial", "What is left unsaid"),
        (Kind.NOT_JUDGED, "that are not judged", "Why"),
    ]:
        listed = [[f"``{name}``", why] for name, (own, why) in LISTED.items() if own is kind]
        text += folded(f"The {len(listed)} functions {title}", table(["Function", heading], listed))
    return text


def audits():
    found = {name: completeness.finding(name) for name in completeness.PLANS}
    rows = [
        [f"``{name}``", completeness.finding_as_specified(name).verdict, each.verdict, each.bound]
        for name, each in found.items()
    ]
    return table(["Function", "The exercise's clauses", "All of ours", "Bound"], rows)


def mutants():
    stored = figures.stored()
    rows = [
        [group, *(f"{row[fate]:,}" for fate in figures.FATES)]
        for group, row in stored["counts"].items()
    ]
    total = sum(sum(row.values()) for row in stored["counts"].values())
    stale = "The code has changed since these were counted.\n\n" * (
        stored["code"] != figures.digest()
    )
    return stale + table([f"Of {total:,} mutants", *map(str.capitalize, figures.FATES)], rows)


def _written_strategies():
    written = {}
    for module in generation, formats:
        body = ast.parse(inspect.getsource(module)).body
        (given,) = [
            n.value
            for n in body
            if isinstance(n, ast.Assign) and ast.unparse(n.targets[0]) == "STRATEGIES"
        ]
        written |= {k.value: v for k, v in zip(given.keys, given.values, strict=True) if k}
    return written


def _inferred(name, parameter):
    """Give the type from which one parameter is inferred."""
    target = generation.TARGETS[name]
    try:
        hint = filled_in(hint_of(target, parameter), {typing.Self: target.owner})
    except CannotBuild:
        return "its default"
    return re.sub(r"\b[a-z_.]+\.", "", inspect.formatannotation(hint))


def _strategy(name, node):
    given = generation.STRATEGIES.get(name, {})
    if not isinstance(given, Mapping) or not isinstance(node, ast.Dict | None):
        return "written", f"``{ast.unparse(node)}``"
    written = (
        {k.value: ast.unparse(v) for k, v in zip(node.keys, node.values, strict=True)}
        if node
        else {}
    )
    shown = [
        f"``{each}={written[each]}``" if each in written else f"``{each}: {_inferred(name, each)}``"
        for each in parameters_of(generation.TARGETS[name])
    ]
    origin = (
        "inferred" if not given else "written" if len(given) == len(shown) else "partly written"
    )
    return origin, ", ".join(shown) or "no arguments"


def strategies():
    nodes = _written_strategies()
    rows = {
        name: [f"``{name}``", *_strategy(name, nodes.get(name))] for name in generation.GENERATED
    }
    origins = Counter(origin for _, origin, _ in rows.values())
    public = [rows.pop(name) for _, name in clause_source.public_definitions() if name in rows]
    header = ["Function", "Origin", "Strategy"]
    return (
        f"Of {origins.total()} strategies, {origins['inferred']} are inferred,"
        f" {origins['partly written']} are partly written and {origins['written']} are written.\n\n"
        + table(header, public)
        + folded(f"The {len(rows)} private functions", table(header, rows.values()))
    )


PARTS = {
    each.__name__: each
    for each in (
        mistakes,
        contract_count,
        own_audit,
        audits,
        mutants,
        strategies,
        strongest.headline,
    )
}


class Generated(SphinxDirective):
    required_arguments = 1

    def run(self):
        return self.parse_text_to_nodes(PARTS[self.arguments[0]]())


def setup(app):
    app.add_directive("generated", Generated)
