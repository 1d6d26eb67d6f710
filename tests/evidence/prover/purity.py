"""Tells that a function changes nothing, for the few that run without a proof."""

import ast

from tests.evidence.prover.source import definition_of

_HARMLESS = {"all", "len", "map", "set", "sorted", "sum"}
# A subclass could count how often it is read.
_TABLES = dict, frozenset


def only_reads(function, also=()):
    """Tell from the source alone that a function is one expression, which changes nothing.

    It may read plain tables, and call a few built-ins and the functions in ``also``. No argument
    may be an iterator.
    """
    node = definition_of(function)
    if isinstance(node, ast.FunctionDef):
        statements = node.body[1:] if ast.get_docstring(node) else node.body
        if [type(statement) for statement in statements] != [ast.Return]:
            return False
        node = statements[0]

    def is_harmless(callee):
        match callee:
            case ast.Name(name) if name in function.__globals__:
                return function.__globals__[name] in also
            case ast.Name(name):
                return name in _HARMLESS and name not in function.__code__.co_varnames
            case ast.Attribute(attr="count"):
                return True
        return False

    def is_plain(name):
        value = function.__globals__.get(name)
        return value is None or type(value) in _TABLES or value in also

    for part in ast.walk(node):
        match part:
            case ast.Name(name) if not is_plain(name):
                return False
            case ast.Call(keywords=[_, *_]):
                return False
            case ast.Call(ast.Name("map"), [applied, *_]) if not is_harmless(applied):
                return False
            case ast.Call(callee) if not is_harmless(callee):
                return False
            case ast.NamedExpr() | ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                return False
    return True
