"""All that the prover accepts. Anything else is refused by name.

A *form* is an operation together with the kinds of its operands, such as ``len(list)``. A test
fails if a form is listed that no proof uses, or if no generated program tries a form of
``forms.txt`` against CPython.
"""

import ast
from pathlib import Path


class Unsupported(Exception):
    """The code does something that the prover does not model, so nothing is proved."""


_EXPRESSIONS = """
    Name Constant Attribute Subscript Slice Tuple Call keyword Load Store
    BoolOp BinOp UnaryOp Compare IfExp GeneratorExp comprehension
    And Or Not USub Add Sub Mult FloorDiv Mod BitOr Eq NotEq Lt LtE Gt GtE Is IsNot In NotIn
"""
_IN_CODE = """
    Assign AnnAssign AugAssign Delete Del Expr If While For Break Return Raise
    List Dict NamedExpr BitAnd Pow
"""
_IN_GHOST_CODE = "Assign Expr If Return Assert Pass"


def _nodes(names):
    return {getattr(ast, name) for name in names.split()}


SYNTAX = _nodes(_EXPRESSIONS + _IN_CODE)
GHOST_SYNTAX = _nodes(_EXPRESSIONS + _IN_GHOST_CODE)


def _forms(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return {line for line in lines if line and not line.startswith("#")}


FORMS = _forms("forms.txt")
GHOST_FORMS = _forms("ghost_forms.txt")

#: The forms that this process has accepted, each with whether that was in ghost code.
USED = set()


def is_accepted(form, *, ghost):
    USED.add((form, ghost))
    return form in FORMS or (ghost and form in GHOST_FORMS)


def require_syntax(statements, name, *, ghost):
    """Refuse a body with other syntax, even where it would never run."""
    accepted = GHOST_SYNTAX if ghost else SYNTAX
    for statement in statements:
        for node in ast.walk(statement):
            refused = _misuse(node) if type(node) in accepted else type(node).__name__
            if refused:
                line = getattr(node, "lineno", statement.lineno)
                raise Unsupported(f"{refused}, at line {line} of {name}")


def _misuse(node):
    """Name what is wrong with a node of an accepted type, if anything is."""
    match node:
        case ast.Name("SLOW" | "__debug__" as flag):
            return f"the flag {flag}"
        case ast.Name(name) if name.startswith("__"):
            return f"the name {name}"
        case ast.Attribute(attr=name) if name.startswith("__") and not name.endswith("__"):
            return f"the attribute {name}, which Python renames"
        case ast.For(orelse=[_, *_]) | ast.While(orelse=[_, *_]):
            return "else after a loop"
        case ast.GeneratorExp() if any(isinstance(x, ast.NamedExpr) for x in ast.walk(node)):
            return ":= in a generator"
        case ast.keyword(arg=None):
            return "** in a call"
        case ast.BinOp(op=ast.Pow(), left=ast.Constant(), right=ast.Constant()):
            return None  # A way to write a large number.
        case ast.BinOp(op=ast.Pow()):
            return "** on anything but two literals"
    return None
