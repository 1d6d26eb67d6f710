"""Both audits ask clauses through a rehearsal. It must answer just as icontract does."""

from contextlib import suppress
from copy import deepcopy
from itertools import product

import pytest
from icontract import ensure, snapshot

from crabcards import contracts
from crabcards.audit.values.in_place import overwritten
from crabcards.contracts.rehearsal import Rehearsal

#: Each is a postcondition, and what its snapshot captures.
CLAUSES = {
    "by position": (lambda count, result: result == count, None),
    "keyword only": (lambda *, result, count: result == count, None),
    "a default of the function": (lambda step, result: result == step, None),
    "a default of the clause": (lambda result, most=1: result <= most, None),
    "a default that an argument overrides": (lambda result, count=0: result == count, None),
    "all arguments": (lambda _ARGS, _KWARGS, result: result == len(_ARGS) + len(_KWARGS), None),
    "no truth value": (lambda rows, result: rows[:result], None),
    "raises": (lambda result: 1 / result > 0, None),
    "a deep copy": (lambda rows, OLD: rows == OLD.rows, lambda rows: deepcopy(rows)),
    "a shallow copy": (lambda rows, OLD: rows == OLD.rows, lambda rows: list(rows)),
    "no copy": (lambda rows, OLD, result: rows == OLD.rows and result, lambda rows: rows),
}
RESULTS = 0, 1, 2
STATES = [[1], [2]], [[1], [3]], [[1]], []


def contracted(name, result, state):
    """Give a function whose body leaves ``rows`` in that state, and returns that result."""

    def body(rows, count, step=1):
        del rows[len(state) :]
        for row, new in zip(rows, state, strict=True):
            row[:] = new
        return result

    condition, capture = CLAUSES[name]
    function = ensure(condition)(body)
    return snapshot(capture, name="rows")(function) if capture else function


def real_call_returns(function):
    with suppress(Exception):
        function([[1], [2]], count=2)
        return True
    return False


def rehearsal_accepts(function, result, state):
    rows = [[1], [2]]
    rehearsal = Rehearsal(function, [rows], {"count": 2})
    rehearsal.take_snapshots()
    rehearsal.values["result"] = result
    with suppress(Exception), overwritten([rows], [deepcopy(state)]), rehearsal.running():
        return all(map(rehearsal.holds, contracts.postconditions(function)))
    return False


@pytest.mark.parametrize("name", CLAUSES)
def test_a_rehearsal_refuses_just_if_the_real_call_raises(name):
    answers = set()
    for result, state in product(RESULTS, STATES):
        function = contracted(name, result, state)
        answer = rehearsal_accepts(function, result, state)
        assert answer == real_call_returns(function), (result, state)
        answers.add(answer)
    assert answers == {True, False}


def test_an_overwritten_value_is_put_back():
    inner = [1]
    value = {"a": inner, "b": {2}}
    with overwritten([value], [{"a": [5, 6], "c": set()}]):
        assert value == {"a": [5, 6], "c": set()}
        assert inner == [5, 6]
    assert value == {"a": [1], "b": {2}}
    assert value["a"] is inner
