"""From a running function to its syntax tree, or else a refusal."""

import ast
import inspect
import sys
from functools import cache
from pathlib import Path

from crabcards.contracts import bare, postconditions, preconditions
from tests.evidence.prover.subset import Unsupported, require_syntax

#: The shipped modules that proofs may read. ``shipped`` holds them to its rules.
MODULES = [
    "crabcards.words",
    *(f"crabcards.cards.{name}" for name in ("card", "names", "stack", "suits", "words")),
    *(f"crabcards.combat.{name}" for name in ("deck", "words", "steps", "cycles", "errors")),
    *(f"crabcards.combat.{name}" for name in ("records", "reference", "meter", "engine", "games")),
]
#: Where the prover's own tests put the code that they try it on.
SAMPLES = "tests.evidence.prover.trials."
_PROOFS = "tests.evidence.proofs."
_FUNCTIONS = ast.FunctionDef, ast.Lambda


def is_shipped(thing):
    return thing.__module__ in MODULES or thing.__module__.startswith(SAMPLES)


def is_ghost(function):
    return function.__module__.startswith((_PROOFS, SAMPLES))


def _codes(code):
    yield code
    for constant in filter(inspect.iscode, code.co_consts):
        yield from _codes(constant)


@cache
def _parsed(file):
    """Give the functions and lambdas of a file, as syntax and as compiled code."""
    text = Path(file).read_bytes()
    nodes = [node for node in ast.walk(ast.parse(text)) if isinstance(node, _FUNCTIONS)]
    return nodes, set(_codes(compile(text, file, "exec", dont_inherit=True)))


def read_ahead():
    """Parse the files that proofs read, so that processes forked from this one need not."""
    for name, module in list(sys.modules.items()):
        if name in MODULES or name.startswith(_PROOFS):
            _parsed(module.__file__)


def _lies_within(code, node):
    start = node.lineno, node.col_offset
    end = node.end_lineno, node.end_col_offset
    places = [(line, left) for line, _, left, right in code.co_positions() if left or right]
    return all(start <= place <= end for place in places)


def _is_source_of(node, code):
    if isinstance(node, ast.Lambda):
        starts_there = (code.co_name, code.co_firstlineno) == ("<lambda>", node.lineno)
        return starts_there and _lies_within(code, node)
    if isinstance(node, ast.FunctionDef):
        first_line = min(part.lineno for part in [node, *node.decorator_list])
        return (code.co_name, code.co_firstlineno) == (node.name, first_line)
    return False


@cache
def definition_of(function):
    """Give the ``def`` or ``lambda`` that is sure to be the source of this very function."""
    if not inspect.isfunction(function) or hasattr(function, "__wrapped__"):
        name = getattr(function, "__qualname__", function)
        raise Unsupported(f"{name}, which is no plain function under icontract's decorators")
    code = function.__code__
    if set(code.co_freevars) - {"__class__"} or not Path(code.co_filename).is_file():
        raise Unsupported(f"{code.co_qualname}, which is a closure or has no source")
    nodes, codes = _parsed(code.co_filename)
    found = [node for node in nodes if _is_source_of(node, code)]
    if code not in codes or len(found) != 1:
        raise Unsupported(f"{code.co_qualname}, whose source cannot be told for sure")
    return found[0]


@cache
def body_of(function, *, ghost):
    """Give the statements of a function, if they keep to the subset."""
    node = definition_of(function)
    name = function.__qualname__
    if ghost and not is_ghost(function):
        raise Unsupported(f"a call of {name} from ghost code")
    if not ghost and not is_shipped(function):
        raise Unsupported(f"a call of {name}, whose module is not listed")
    if node.args.vararg or node.args.kwarg or node.args.posonlyargs:
        raise Unsupported(f"*args, **kwargs or / among the parameters of {name}")
    if any(parameter.startswith("__") for parameter in inspect.signature(function).parameters):
        raise Unsupported(f"a parameter of {name} that Python renames")
    is_lambda = isinstance(node, ast.Lambda)
    body = [ast.Return(node.body, lineno=node.lineno)] if is_lambda else node.body
    require_syntax(body, name, ghost=ghost)
    return body


def labels_of(function):
    return [clause.label for clause in preconditions(function) + postconditions(function)]


def waits_for_slow(function, label):
    """Tell from the source whether just one clause has that label, and it has ``enabled=SLOW``."""
    if inspect.isclass(function) or labels_of(function).count(label) != 1:
        return False
    for decorator in definition_of(bare(function)).decorator_list:
        match decorator:
            case ast.Call(args=[_, ast.Constant(found)], keywords=keywords) if found == label:
                return list(map(ast.unparse, keywords)) == ["enabled=SLOW"]
    return False
