"""Taking a condition apart keeps its meaning."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crabcards.generation.preconditions import expressions

_TERMS = st.sampled_from(["a", "b", "1", "a + 1", "len(xs)", "-b"])
_COMPARISONS = st.lists(st.tuples(st.sampled_from(["<", "<=", "==", "!="]), _TERMS), min_size=1)
_SIMPLE = st.builds(lambda first, rest: " ".join([first, *sum(rest, ())]), _TERMS, _COMPARISONS)
_FORMS = [
    "({}) and ({})",
    "({}) or ({})",
    "bool({}) and not ({})",
    "all(({}) for a in (b, 1) if ({}))",
    "all([({}) for a in xs for b in xs if ({})])",
]
CONDITIONS = st.recursive(
    _SIMPLE,
    lambda inner: st.builds(str.format, st.sampled_from(_FORMS), inner, inner),
    max_leaves=4,
)
SCOPES = st.fixed_dictionaries(
    {"a": st.integers(0, 2), "b": st.integers(0, 2), "xs": st.lists(st.integers(0, 2), max_size=2)}
)


def holds(source, scope):
    return bool(eval(source, dict(scope)))


@given(CONDITIONS, SCOPES)
def test_a_condition_holds_just_if_all_its_conjuncts_do(condition, scope):
    parts = expressions.conjuncts(condition)
    assert all(holds(part, scope) for part in parts) == holds(condition, scope)


@given(CONDITIONS, SCOPES)
def test_a_condition_holds_just_if_one_alternative_does(condition, scope):
    sides = expressions.alternatives(condition)
    assert any(holds(side, scope) for side in sides) == holds(condition, scope)


@given(CONDITIONS, SCOPES)
def test_a_loop_holds_just_if_it_does_for_each_item(body, scope):
    loop = f"all(({body}) for a, b in enumerate(xs))"
    items = [f"({place}, xs[{place}])" for place in range(len(scope["xs"]))]
    claims = [expressions.for_one_item(loop, item) for item in items]
    assert all(holds(claim, scope) for claim in claims) == holds(loop, scope)


@pytest.mark.parametrize(
    ("template", "source", "found"),
    [
        ("x <= _", "x <= n + 1", ("n + 1",)),
        ("x <= _", "x < 1", None),
        ("x <= _", "y <= 1", None),
        ("_.match(_, x)", "re.match('a', x)", ("re", "'a'")),
        ("_.match(_, x)", "re.match(*args, x)", None),
        ("_.match(x)", "re.match('a', x)", None),
    ],
)
def test_templates(template, source, found):
    assert expressions.operands(template, source) == found
