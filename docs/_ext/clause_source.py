"""Reads the clauses of a function or a class as they are written, and the words that they use."""

import ast
import inspect
import sys
import textwrap
from functools import cache
from typing import NamedTuple

import crabcards
from crabcards import testing
from tests.contracts.calling import resolve
from tests.contracts.package import CONTRACTED, DEFINED, clauses_of

_KINDS = {"require": "requires", "ensure": "ensures", "invariant": "invariant", "snapshot": "OLD"}
_TYPE_TESTS = "isinstance(", "is_integer(", "is_sequence(", "inspect.isfunction("
_DEFINITIONS = {(each.module, each.name): each.node for each in DEFINED}
#: The full names under which the reference lists the public functions and classes.
PUBLIC = {
    (thing.__module__, thing.__qualname__): f"{module.__name__}.{name}"
    for module in (crabcards, testing)
    for name in module.__all__
    for thing in [getattr(module, name)]
}


class Written(NamedTuple):
    kind: str
    label: str
    condition: str
    is_slow: bool
    #: What it raises in place of icontract's error.
    error: str

    @property
    def is_type_guard(self):
        rest = self.condition.replace("type(card) is int", "")
        claims = any(sign in rest for sign in ("<", ">", "==", " in KNOWN"))
        return self.kind == "requires" and not claims and any(t in rest for t in _TYPE_TESTS)


@cache
def _text_of(module):
    return inspect.getsource(sys.modules[module])


def _segment(module, node):
    line = _text_of(module).splitlines()[node.lineno - 1]
    indent = line.removesuffix(line.lstrip())
    return textwrap.dedent(indent + ast.get_source_segment(_text_of(module), node))


def clauses(module, name):
    """Give the clauses in the order in which they are checked."""
    found = []
    for call in reversed(getattr(_DEFINITIONS.get((module, name)), "decorator_list", [])):
        if kind := _KINDS.get(getattr(getattr(call, "func", None), "id", None)):
            options = {each.arg: each.value for each in call.keywords}
            label = ast.literal_eval(options["name"] if kind == "OLD" else call.args[1])
            is_slow = getattr(options.get("enabled"), "id", None) == "SLOW"
            error = ast.unparse(options["error"].body) if "error" in options else ""
            error = "TypeError" if error.startswith("TypeError") else error
            found.append(Written(kind, label, _segment(module, call.args[0].body), is_slow, error))
    attached = [each.label for _, each in clauses_of(resolve(module, name))] if found else []
    assert sorted(attached) == sorted(each.label for each in found if each.kind != "OLD"), name
    return found


def code_of(module, name):
    """Give the definition of a word, without its decorators and its docstring."""
    if node := _DEFINITIONS.get((module, name)):
        lines = _text_of(module).splitlines()
        heading, body = lines[node.lineno - 1 : node.body[0].lineno - 1], node.body[0].end_lineno
        return "\n".join(heading + lines[body : node.end_lineno])
    return _segment(module, _assignments(module)[name])


@cache
def _assignments(module):
    body = ast.parse(_text_of(module)).body
    return {
        target.id: node
        for node in body
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    }


@cache
def _origin(module, name):
    """Give the module of ours that defines a name which ``module`` uses, if there is one."""
    if (module, name) in _DEFINITIONS or name in _assignments(module):
        return module
    for node in ast.walk(ast.parse(_text_of(module))):
        ours = isinstance(node, ast.ImportFrom) and node.module.startswith("crabcards")
        if ours and name in [each.name for each in node.names]:
            return _origin(node.module, name)
    return None


def words_in(module, code):
    """Map each name in the code that the package defines to its module."""
    names = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name | ast.arg)]
    bound = {getattr(n, "arg", None) or n.id for n in names if not _is_read(n)}
    found = {node.id: _origin(module, node.id) for node in filter(_is_read, names)}
    return {name: home for name, home in found.items() if home and name not in bound}


def _is_read(node):
    return isinstance(getattr(node, "ctx", None), ast.Load)


def words_of(module, name):
    """Give the words in the clauses of a function. Its parameters hide those of the same name."""
    node = _DEFINITIONS.get((module, name))
    hidden = {
        each.arg for each in ast.walk(getattr(node, "args", ast.Pass())) if hasattr(each, "arg")
    }
    found = {}
    for clause in clauses(module, name):
        found |= words_in(module, f"({clause.condition})")
    return {word: home for word, home in found.items() if word not in hidden}


def public_definitions():
    """Give the module and the name of each public function, class and method."""
    return [
        (module, name)
        for module, name in _DEFINITIONS
        for owner, _, member in [name.partition(".")]
        if (module, owner) in PUBLIC
        and (not member or (owner in CONTRACTED or owner.endswith("Error")) and owner[0].isupper())
    ]


@cache
def all_words():
    """Give the private names that the public clauses use, and those in the clauses of these."""
    found, waiting = [], public_definitions()
    for key in waiting:
        for word, home in words_of(*key).items():
            if (home, word) not in [*PUBLIC, *found]:
                found.append((home, word))
                waiting.append((home, word))
    return found


def target_of(module, name):
    """Give the name under which the reference lists something, if it does."""
    return PUBLIC.get((module, name), f"{module}.{name}" if (module, name) in all_words() else None)
