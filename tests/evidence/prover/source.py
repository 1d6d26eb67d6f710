"""From a running function or class to its syntax tree, or else a refusal."""

import ast
import inspect
from functools import cache
from pathlib import Path

from crabcards.contracts import bare

# All the syntax that is accepted. What each construct may be applied to is decided as it runs.
SUBSET = {
    getattr(ast, name)
    for name in """
        Assign AnnAssign AugAssign Delete Expr If While For Break Continue Return Raise Assert Pass
        Name Constant Attribute Subscript Slice Tuple List Dict Call keyword NamedExpr Yield
        BoolOp BinOp UnaryOp Compare IfExp GeneratorExp comprehension Load Store Del
        And Or Not USub Add Sub Mult FloorDiv Mod Pow BitOr BitAnd
        Eq NotEq Lt LtE Gt GtE Is IsNot In NotIn
    """.split()  # noqa: SIM905
}
# A class that defines one of these could change what an attribute or a construction means.
_HOOKS = "__new__", "__getattr__", "__getattribute__", "__setattr__", "__delattr__", "__del__"


class Unsupported(Exception):
    """The code does something that the prover does not model, so nothing is proved."""


def _codes(code):
    yield code
    for constant in filter(inspect.iscode, code.co_consts):
        yield from _codes(constant)


@cache
def _parsed(file):
    text = Path(file).read_bytes()
    return ast.parse(text), set(_codes(compile(text, file, "exec", dont_inherit=True)))


def _first_line(node):
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])


def _spans(node, code):
    """Tell whether all of the code's instructions lie within the lambda."""
    start, end = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
    places = [(top, left) for top, _, left, right in code.co_positions() if left or right]
    return all(start <= place <= end for place in places)


@cache
def definition_of(function):
    """Give the ``def`` or ``lambda`` that is sure to be the source of this very function."""
    if not inspect.isfunction(function) or hasattr(function, "__wrapped__"):
        raise Unsupported(f"{function!r}, which is no plain function under icontract's decorators")
    code = function.__code__
    if set(code.co_freevars) - {"__class__"} or not Path(code.co_filename).is_file():
        raise Unsupported(f"{code.co_qualname}, which is a closure or has no source")
    tree, codes = _parsed(code.co_filename)
    found = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and _first_line(node) == code.co_firstlineno
        and getattr(node, "name", "<lambda>") == code.co_name
        and (isinstance(node, ast.FunctionDef) or _spans(node, code))
    ]
    if code not in codes or len(found) != 1:
        raise Unsupported(f"{code.co_qualname}, whose source cannot be told for sure")
    return found[0]


@cache
def body_of(function):
    """Give the statements of a function, if they keep to the subset."""
    node = definition_of(function)
    body = node.body if isinstance(node.body, list) else [ast.Return(node.body, lineno=node.lineno)]
    if node.args.vararg or node.args.kwarg:
        raise Unsupported(f"* or ** among the parameters of {function.__qualname__}")
    for part in (part for statement in body for part in ast.walk(statement)):
        if type(part) not in SUBSET or (isinstance(part, ast.For | ast.While) and part.orelse):
            raise Unsupported(f"{type(part).__name__} in {function.__qualname__}")
    return body


def is_generated(method):
    """Tell whether ``dataclass`` wrote this method."""
    code = getattr(bare(method), "__code__", None)
    return code is not None and code.co_filename == "<string>"


def is_frozen(cls):
    return hasattr(cls, "__dataclass_params__") and cls.__dataclass_params__.frozen


def method_of(cls, name):
    """Give the method that is written in the class, or None for a built-in or generated one."""
    found = getattr(cls, name, None)
    written = inspect.isfunction(bare(found)) and not is_generated(found)
    return found if written else None


@cache
def require_plain(cls):
    """Refuse a class whose instances are more than their fields and methods."""
    inherits = [base for base in cls.__bases__ if base.__module__ != "builtins"]
    simple = cls.__bases__ == (object,) or issubclass(cls, Exception)
    hooked = [name for name in _HOOKS if method_of(cls, name)]
    if type(cls) is not type or inherits or hooked or not simple:
        raise Unsupported(f"the class {cls.__qualname__}, for its bases, its metaclass or {hooked}")
    if not cls.__module__.startswith(("crabcards.", "tests.")):
        raise Unsupported(f"the class {cls.__qualname__}")
