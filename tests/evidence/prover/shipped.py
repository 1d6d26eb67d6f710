"""That the code which the prover reads is the code which runs, in every configuration.

The prover sees one process, with the slow clauses on. So the modules that it reads may depend on a
flag only to turn a clause on, and no module of ours may rebind or change what they define.
"""

import ast
import inspect
import json
from contextvars import Context
from functools import cache
from importlib import import_module
from pathlib import Path

import crabcards
from tests.evidence.prover import bindings
from tests.evidence.prover.source import MODULES
from tests.support import python

PACKAGE = Path(crabcards.__file__).parent
CONFIGURATIONS = {
    "by default": ([], ""),
    "with ICONTRACT_SLOW": ([], "1"),
    "under -O": (["-O"], ""),
    "under -OO": (["-OO"], ""),
}

# None of these tells a module anything about the process that it runs in.
_LIBRARIES = """
    __future__ ast collections collections.abc contextlib contextvars copy dataclasses enum
    itertools numbers random re types typing unicodedata
"""
_OTHER_IMPORTS = {
    "icontract": {"SLOW", "snapshot"},
    "crabcards.combat": {"engine"},
    "crabcards.contracts": {"WHEN_BUILT", "ensure", "invariant", "require"},
    "crabcards.display": {"clipped"},
    "crabcards.errors": {"InputError"},
}
_REFLECTION = {"__debug__", "__import__", "eval", "exec", "globals", "locals", "open", "vars"}
_HARMLESS_TARGETS = {
    # It only shares its name with Stack.draw.
    ("crabcards.generation.values.example", "example.draw"),
    # From Python 3.14 on, a repair puts back the class's own.
    ("crabcards.contracts.decorators", "cls.__annotate_func__"),
}
_CHANGERS = {"setattr", "delattr"}
_CHANGING_METHODS = """
    add append clear discard extend insert pop popitem remove reverse setdefault sort update
    __delitem__ __setattr__ __setitem__
"""


def differences_from_what_ships():
    for file in sorted(PACKAGE.rglob("*.py")):
        module = ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts)
        for line, fault in faults_in(module, ast.parse(file.read_bytes())):
            yield f"{module} {fault}, at line {line}"
    yield from _differences_between_configurations()


def faults_in(module, tree):
    """Yield the line and the words for each thing that this module may not do."""
    if module in MODULES:
        yield from _dependencies_on_the_process(tree)
        yield from _irregular_statements(tree)
    yield from _rebindings(module, tree)


def _may_import(module, name):
    is_listed = module in MODULES or module in _LIBRARIES.split()
    return (is_listed and name not in ("*", "SLOW")) or name in _OTHER_IMPORTS.get(module, ())


def _dependencies_on_the_process(tree):
    keywords = [node for node in ast.walk(tree) if isinstance(node, ast.keyword)]
    switches = [keyword.value for keyword in keywords if keyword.arg == "enabled"]
    for switch in switches:
        if ast.unparse(switch) not in ("SLOW", "True"):
            yield switch.lineno, f"has a clause with enabled={ast.unparse(switch)}"
    for node in ast.walk(tree):
        match node:
            case ast.Name("SLOW") if node not in switches:
                yield node.lineno, "reads SLOW other than in enabled=SLOW"
            case ast.Name(name) if name in _REFLECTION:
                yield node.lineno, f"uses {name}"
            case ast.Assert() | ast.Global():
                yield node.lineno, f"has the statement {type(node).__name__.lower()}"
            case ast.Import(names) | ast.ImportFrom(names=names):
                for alias in names:
                    source = getattr(node, "module", alias.name)
                    if alias.asname or not _may_import(source, alias.name):
                        yield node.lineno, f"imports {ast.unparse(alias)} from {source}"


def _irregular_statements(tree):
    """A module or a class only defines names, and does so whatever the circumstances."""
    for node in tree.body:
        match node:
            case ast.ClassDef():
                yield from _irregular_statements(node)
            case ast.Import() | ast.ImportFrom() | ast.FunctionDef() | ast.Expr(ast.Constant()):
                pass
            case ast.Assign() | ast.AnnAssign():
                pass
            case _:
                yield node.lineno, f"has {type(node).__name__} outside a function"


def _proved_names(module, tree):
    """Give the names under which a module can reach something that a proof reads."""
    sources = ["builtins", "crabcards", "crabcards.cards", "crabcards.combat", *MODULES]
    names = set()
    for node in ast.walk(tree):
        match node:
            case ast.Import(aliases):
                ours = [alias for alias in aliases if alias.name in sources]
                names |= {alias.asname or alias.name.partition(".")[0] for alias in ours}
            case ast.ImportFrom(source, aliases, level) if source in sources or level > 0:
                names |= {alias.asname or alias.name for alias in aliases}
    if module in MODULES:
        names |= set(vars(import_module(module)))
    return names


def _root(node):
    """Give the name that ``a.b[c]`` or ``vars(a)`` starts from."""
    match node:
        case ast.Attribute(inner) | ast.Subscript(inner) | ast.Call(ast.Name("vars"), [inner]):
            return _root(inner)
        case ast.Name(name):
            return name
    return None


def _changed_by(node):
    """Give the expression whose object this node changes, if any."""
    match node:
        case (
            ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del())
        ):
            return node
        case ast.Call(ast.Name(name), [target, *_]) if name in _CHANGERS:
            return target
        case ast.Call(ast.Attribute(attr="__setattr__" | "setattr" | "object"), [target, *_]):
            return target
        case ast.Call(ast.Attribute(target, method)) if method in _CHANGING_METHODS.split():
            return target
    return None


@cache
def _defined_names():
    """Give the names of the constants, functions, classes and methods of the proved modules."""
    names = set()
    for module in map(import_module, MODULES):
        names |= {name for name in vars(module) if not name.startswith("__")}
        for value in vars(module).values():
            if inspect.isclass(value) and value.__module__ == module.__name__:
                names |= {name for name, member in vars(value).items() if callable(member)}
    return names


def _attribute_set_by(node):
    """Name the attribute that this node sets, unless on the object's own ``self``."""
    match node:
        case ast.Attribute(owner, name, ast.Store() | ast.Del()) if _root(owner) != "self":
            return name
        case ast.Call(ast.Name(changer), [_, ast.Constant(name), *_]) if changer in _CHANGERS:
            return name
    return None


def _rebindings(module, tree):
    proved = _proved_names(module, tree)
    for node in ast.walk(tree):
        changed = _changed_by(node)
        if changed is not None and _root(changed) in proved:
            yield node.lineno, f"changes {ast.unparse(changed)}"
        elif (
            _attribute_set_by(node) in _defined_names()
            and (module, ast.unparse(node)) not in _HARMLESS_TARGETS
        ):
            # The owner may be another name for a proved module or class.
            yield node.lineno, f"may change {ast.unparse(node)}"


def _differences_between_configurations():
    """Compare what the prover sees with what a user has, once every module of ours is imported."""
    proved = Context().run(bindings.described, MODULES)
    for configuration, (options, slow) in CONFIGURATIONS.items():
        environment = {"ICONTRACT_SLOW": slow, "PYTHONPATH": str(PACKAGE.parent)}
        done = python("-P", *options, bindings.__file__, *MODULES, env=environment)
        if done.returncode != 0:
            yield f"the package cannot be imported {configuration}: {done.stderr}"
            continue
        shipped = json.loads(done.stdout)
        # Fewer clauses are on there. One that reads OLD must still have all its snapshots.
        names = {name for name in proved if not name.startswith(bindings.SNAPSHOTS)}
        for name in sorted(names | shipped.keys()):
            if proved.get(name) != shipped.get(name):
                yield f"{name} is {shipped.get(name)} {configuration}, not {proved.get(name)}"
