"""Takes conditions apart. An expression is its source text, and nothing here evaluates one."""

import ast
from itertools import combinations
from typing import cast

from crabcards.contracts import ensure
from crabcards.generation.cache import cached

#: In a template, this name stands for any expression.
HOLE = "_"
_RISING = ast.Lt, ast.LtE
_FALLING = ast.Gt, ast.GtE
_OPPOSITES: dict[type, ast.cmpop] = {
    ast.Lt: ast.GtE(),
    ast.LtE: ast.Gt(),
    ast.Gt: ast.LtE(),
    ast.GtE: ast.Lt(),
}
_LOOPS = ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp


@cached
def names_in(source: str) -> frozenset[str]:
    """Return the variables that an expression names. Attributes are not among them."""
    nodes = ast.walk(ast.parse(source, mode="eval"))
    return frozenset(node.id for node in nodes if isinstance(node, ast.Name))


@cached
@ensure(
    lambda source, result: all(names_in(part) <= names_in(source) | {"all"} for part in result),
    "No part has a new name",
)
def conjuncts(source: str) -> tuple[str, ...]:
    """Split a condition into simple parts that must all hold.

    >>> conjuncts("0 < n < 5 and all(x for x in (a, b))")
    ('0 < n', '0 < 5', 'n < 5', 'a', 'b')
    """
    tree = ast.parse(source, mode="eval").body
    match tree:
        case ast.BoolOp(op=ast.And(), values=values):
            parts = [ast.unparse(value) for value in values]
        case ast.Compare(left=left, ops=ops, comparators=comparators) if len(ops) > 1:
            parts = _links(left, ops, comparators)
        case ast.Compare(
            left=ast.Attribute(attr="shape") as left,
            ops=[ast.Eq()],
            comparators=[ast.Tuple(elts=sides)],
        ) if not any(isinstance(side, ast.Starred) for side in sides):
            shape = ast.unparse(left)
            parts = [f"{ast.unparse(left.value)}.ndim == {len(sides)}"]
            parts += [f"{shape}[{axis}] == {ast.unparse(side)}" for axis, side in enumerate(sides)]
        case ast.Call(func=ast.Name(id="bool"), args=[inner]):
            parts = [ast.unparse(inner)]
        case ast.Compare(
            left=ast.Call(func=ast.Attribute(attr="match" | "fullmatch" | "search")) as search,
            ops=[ast.IsNot()],
            comparators=[ast.Constant(value=None)],
        ):
            parts = [ast.unparse(search)]
        case ast.Call(
            args=[
                ast.GeneratorExp(generators=[ast.comprehension(iter=ast.Tuple() as items), *_])
                | ast.ListComp(generators=[ast.comprehension(iter=ast.Tuple() as items), *_])
            ]
        ) if iterable_of(source) and not any(isinstance(item, ast.Starred) for item in items.elts):
            parts = [for_one_item(source, ast.unparse(item)) for item in items.elts]
        case _:
            return (ast.unparse(tree),)
    return tuple(simple for part in parts for simple in conjuncts(part))


def _links(left: ast.expr, ops: list[ast.cmpop], comparators: list[ast.expr]) -> list[str]:
    """Return the comparisons in a chain. ``0 <= low < high <= 9`` also gives ``low < 9``."""
    terms = [left, *comparators]
    is_ordered = any(all(isinstance(op, kinds) for op in ops) for kinds in (_RISING, _FALLING))
    links = []
    for first, last in combinations(range(len(terms)), 2):
        if last == first + 1 or is_ordered:
            strict = [op for op in ops[first:last] if isinstance(op, ast.Lt | ast.Gt)]
            op = strict[0] if strict else ops[first]
            links.append(ast.unparse(ast.Compare(terms[first], [op], [terms[last]])))
    return links


@cached
def is_quick(source: str) -> bool:
    """Tell whether an expression only compares, adds and counts, which is quick at any size."""
    for node in ast.walk(ast.parse(source, mode="eval")):
        if isinstance(node, ast.Attribute | ast.Mult | ast.Pow | ast.LShift | ast.FormattedValue):
            return False
        if isinstance(node, ast.Call) and ast.unparse(node.func) not in ("len", "abs"):
            return False
    return True


def negated(source: str) -> str:
    """Return ``x >= 0`` for ``x < 0``, which is right for numbers, and else ``not`` the source."""
    match ast.parse(source, mode="eval").body:
        case ast.Compare(left=left, ops=[op], comparators=others) if type(op) in _OPPOSITES:
            return ast.unparse(ast.Compare(left, [_OPPOSITES[type(op)]], others))
    return f"not ({source})"


def elementwise_conjuncts(source: str) -> list[str]:
    """Split ``(a > 0) & (a < 1)``, as NumPy has it, into the parts that must all hold."""
    match ast.parse(source, mode="eval").body:
        case ast.BinOp(left=left, op=ast.BitAnd(), right=right):
            parts = ast.unparse(left), ast.unparse(right)
            return [simple for part in parts for simple in elementwise_conjuncts(part)]
    return [source]


@cached
def alternatives(source: str) -> tuple[str, ...]:
    """Split a condition into the parts of which one must hold."""
    match ast.parse(source, mode="eval").body:
        case ast.BoolOp(op=ast.Or(), values=values):
            return tuple(ast.unparse(value) for value in values)
    return (source,)


def _loop_over_all(source: str) -> ast.GeneratorExp | ast.ListComp | None:
    """Return the comprehension in ``all(... for ...)``, or None for any other condition."""
    match ast.parse(source, mode="eval").body:
        case ast.Call(func=ast.Name(id="all"), args=[ast.GeneratorExp() | ast.ListComp() as loop]):
            return loop
    return None


@cached
def iterable_of(source: str) -> str | None:
    """Return ``items`` for a condition such as ``all(... for item in items)``."""
    loop = _loop_over_all(source)
    return None if loop is None else ast.unparse(loop.generators[0].iter)


@cached
@ensure(
    lambda source, item, result: names_in(result) <= names_in(source) | names_in(item),
    "No new name but the item's",
)
def for_one_item(source: str, item: str) -> str:
    """Return what ``all(... for ...)`` says of one item, or ``"True"`` for another condition.

    >>> for_one_item("all(x > i for i, x in enumerate(xs) if i)", "(2, xs[2])")
    'not 2 or xs[2] > 2'
    """
    loop = _loop_over_all(source)
    if loop is None:
        return "True"
    outer, *inner = loop.generators
    if any(isinstance(node, ast.Starred) for node in ast.walk(outer.target)):
        return "True"
    constraint = loop.elt
    if inner:
        constraint = ast.Call(ast.Name("all"), [ast.GeneratorExp(constraint, inner)], [])
    for condition in reversed(outer.ifs):
        constraint = ast.BoolOp(ast.Or(), [ast.UnaryOp(ast.Not(), condition), constraint])
    bound = _unpacked(outer.target, ast.parse(item, mode="eval").body)
    return replaced(ast.unparse(constraint), tuple(bound.items()))


def _unpacked(target: ast.expr, item: ast.expr) -> dict[str, str]:
    """Return the expression that each name of a loop's target stands for."""
    if isinstance(target, ast.Name):
        return {target.id: ast.unparse(item)}
    names = getattr(target, "elts", [])
    bound: dict[str, str] = {}
    for place, name in enumerate(names):
        if isinstance(item, ast.Tuple) and len(item.elts) == len(names):
            bound |= _unpacked(name, item.elts[place])
        else:
            bound |= _unpacked(name, ast.Subscript(item, ast.Constant(place)))
    return bound


@cached
@ensure(
    lambda source, changes, result: (
        names_in(result) <= names_in(source).union(*(names_in(new) for _, new in changes))
    ),
    "No new name but those put in",
)
def replaced(source: str, changes: tuple[tuple[str, str], ...]) -> str:
    """Return ``source`` with each (old, new) pair replaced. The outermost old part wins.

    >>> replaced("len(xs) > xs[0]", (("xs", "ys"), ("len(xs)", "n + 1")))
    'n + 1 > ys[0]'
    """
    return ast.unparse(_with_changes(ast.parse(source, mode="eval").body, dict(changes)))


def _with_changes(node: ast.AST, changes: dict[str, str]) -> ast.AST:
    is_read = isinstance(node, ast.expr) and not isinstance(getattr(node, "ctx", None), ast.Store)
    if is_read and ast.unparse(node) in changes:
        return ast.parse(changes[ast.unparse(node)], mode="eval").body
    if isinstance(node, _LOOPS):
        # Only the first iterable is outside the reach of the loop's own names.
        outermost = node.generators[0]
        iterable = _with_changes(outermost.iter, changes)
        outermost.iter = ast.Constant(None)
        own = [names_in(ast.unparse(generator.target)) for generator in node.generators]
        _change_children(node, changes, hidden=frozenset().union(*own))
        outermost.iter = cast(ast.expr, iterable)
    elif isinstance(node, ast.Lambda):
        _change_children(node, changes, hidden=frozenset(arg.arg for arg in node.args.args))
    else:
        _change_children(node, changes, hidden=frozenset())
    return node


def _change_children(node: ast.AST, changes: dict[str, str], hidden: frozenset[str]) -> None:
    """Make the changes below a node, but none that involves a name which the node hides."""
    changes = {old: new for old, new in changes.items() if not names_in(old) & hidden}
    for field, child in ast.iter_fields(node):
        if isinstance(child, ast.AST):
            setattr(node, field, _with_changes(child, changes))
        elif isinstance(child, list):
            for place, part in enumerate(child):
                if isinstance(part, ast.AST):
                    child[place] = _with_changes(part, changes)


@cached
def operands(template: str, source: str) -> tuple[str, ...] | None:
    """Return what stands in the template's holes, or None if ``source`` has another form.

    >>> operands("len(hand) <= _", "len(hand) <= 2 * size")
    ('2 * size',)
    """
    holes: list[str] = []
    trees = ast.parse(template, mode="eval"), ast.parse(source, mode="eval")
    return tuple(holes) if _fits(*trees, holes) else None


@cached
def operands_of_any(templates: tuple[str, ...], source: str) -> list[str]:
    """Return what stands in the holes of each template that fits ``source``."""
    return [operand for template in templates for operand in operands(template, source) or ()]


def _fits(template: object, part: object, holes: list[str]) -> bool:
    """Tell whether a tree fits a template's, and append what stands in each hole to ``holes``."""
    if isinstance(template, ast.Name) and template.id == HOLE and isinstance(part, ast.expr):
        holes.append(ast.unparse(part))
        return not isinstance(part, ast.Starred)
    if isinstance(template, list) and isinstance(part, list):
        pairs = zip(template, part, strict=False)
        return len(template) == len(part) and all(_fits(a, b, holes) for a, b in pairs)
    if isinstance(template, ast.AST) and type(template) is type(part):
        fields = ast.iter_fields(template)
        return all(_fits(value, getattr(part, field), holes) for field, value in fields)
    return template == part
