"""cosmic-ray's mutants of the function bodies in a file."""

import ast
import warnings
from typing import NamedTuple

from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator, operator_names

from tests.contracts.package import definitions
from tests.support import ROOT


class Mutant(NamedTuple):
    file: str
    function: str
    operator: str
    occurrence: int
    line: int
    #: The lines of the innermost statement around the change.
    statement: range

    def source(self):
        original = (ROOT / self.file).read_text(encoding="utf-8")
        return mutate_code(original, get_operator(self.operator)(), self.occurrence)

    def new_line(self, source):
        return source.splitlines()[self.line - 1].split("  #")[0].strip()


def compiled(source, file):
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):  # As for `x is ""`.
        return compile(source, file, "exec")


def is_python(source):
    """cosmic-ray takes the ``**rest`` of a pattern for a power, and what it makes is no program."""
    try:
        compiled(source, "mutant")
    except SyntaxError:
        return False
    return True


def _code_spans(tree):
    """Give the span of each body, and those of the annotations, which never run."""
    bodies = {
        name: ((node.body[0].lineno, 0), (node.end_lineno, node.end_col_offset))
        for name, node in definitions(tree)
        if isinstance(node, ast.FunctionDef)
    }
    notes = [node.annotation for node in ast.walk(tree) if isinstance(node, ast.AnnAssign)]
    return bodies, [((n.lineno, n.col_offset), (n.end_lineno, n.end_col_offset)) for n in notes]


def _statement_at(tree, line):
    statements = (node for node in ast.walk(tree) if isinstance(node, ast.stmt))
    spans = (range(node.lineno, node.end_lineno + 1) for node in statements)
    return min((span for span in spans if line in span), key=len)


def mutants_of(path):
    source = path.read_text(encoding="utf-8")
    tree = ast.parse(source)
    bodies, annotations = _code_spans(tree)
    nodes = list(ast_nodes(get_ast(source)))
    file = str(path.relative_to(ROOT))
    for name in sorted(operator_names()):
        operator = get_operator(name)
        if operator.arguments():  # These need to be told which variable to replace.
            continue
        places = [start for node in nodes for start, _ in operator().mutation_positions(node)]
        for occurrence, place in enumerate(places):
            # A nested function is replaced along with the outermost one, which comes first.
            inside = [function for function, (low, high) in bodies.items() if low <= place < high]
            if inside and not any(low <= place < high for low, high in annotations):
                line = place[0]
                yield Mutant(file, inside[0], name, occurrence, line, _statement_at(tree, line))
