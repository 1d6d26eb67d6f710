"""The audit of any function, for which its own body gives the right results."""

import inspect
import json
import sys
from functools import cache
from itertools import count, cycle
from types import ModuleType

import pytest
from hypothesis import strategies as st
from icontract import ensure

from crabcards import InputError
from crabcards.audit.general import offers, search
from crabcards.audit.general.auditor import audit_any_function
from crabcards.audit.selection import contracted_in, is_the_exercise
from crabcards.audit.specified.plans import PLANS
from crabcards.generation.options import Options
from crabcards.generation.targets.target import Target
from crabcards.testing import audit
from tests.generation.samples import audited
from tests.support import ROOT, python

TARGETS = contracted_in(audited)


@cache
def report_on(name):
    return audit_any_function(TARGETS[name], Options(audited), several=())


@pytest.mark.slow
@pytest.mark.parametrize("name", TARGETS)
def test_verdict(name):
    assert report_on(name).verdict == inspect.getdoc(TARGETS[name].function), report_on(name)


def test_a_weakness_is_shown_on_the_smallest_input():
    found = report_on("distance")
    assert (found.input, found.right, found.wrong) == ("distance(0, 0)", "0", "1")


def test_a_missing_postcondition_is_named():
    assert report_on("successor").reason == "it has no postcondition"


def test_a_snapshot_that_is_no_copy_is_named():
    assert "OLD.items is no copy" in report_on("drop_last").note


def test_no_weakness_comes_with_its_count_and_is_not_called_complete():
    text = str(report_on("exact_distance"))
    assert "near misses refused: " in text
    assert "complete" not in text


def test_a_search_that_has_seen_enough_reports_no_obstacle(monkeypatch):
    monkeypatch.setattr(search, "_ENOUGH_TRIED", 1)
    evidence = search.search(TARGETS["exact_distance"], Options(audited))
    assert (evidence.calls, evidence.obstacle) == (search._ENOUGH_CALLS, "")


@pytest.mark.slow
def test_a_search_that_has_seen_enough_still_tells_of_smaller_inputs(monkeypatch):
    @ensure(lambda count, result: result == count)
    def slow(count: int) -> int:
        while abs(count) > 1000:
            pass
        return count

    monkeypatch.setattr(search, "_ENOUGH_TRIED", 1)
    evidence = search.search(Target(slow, "slow"), Options(audited, time_limit=0.2))
    assert "it was tested only on" in evidence.notes[0]


def test_a_body_that_breaks_its_contract_fails():
    with pytest.raises(AssertionError, match=r"broken\(-1\)"):
        audit(audited.broken, all_functions=True)


def test_several_results_can_be_allowed_but_the_body_is_still_tested():
    assert audit(audited.distance, all_functions=True, several=[audited.distance]) == {}
    with pytest.raises(AssertionError, match="violates"):
        audit(audited.broken, all_functions=True, several=["broken"])


def test_allowing_several_results_does_not_pass_a_body_that_never_returns():
    with pytest.raises(AssertionError, match="each call of it raised"):
        audit(audited.unfinished, all_functions=True, several=["unfinished"])


def test_a_body_that_does_nothing_is_offered():
    found = report_on("Pool.give_back")
    assert "used=0" in found.wrong and "used=-1" in found.right


def test_clauses_that_answer_differently_the_second_time_are_named_as_the_cause():
    answers = cycle([True, False])

    @ensure(lambda result: next(answers))
    def by_turns() -> int:
        return 1

    with pytest.raises(AssertionError, match="when they are asked again"):
        audit(by_turns, all_functions=True)


@pytest.mark.parametrize(
    ("source", "is_ours"),
    [
        ("def compute_score(deck): ...", True),
        ("def compute_score(cards: list[int]): ...", True),
        ("def compute_score(cards: 'typing.Sequence[int] | None'): ...", True),
        ("class Deck: ...\ndef compute_score(cards): ...", True),
        ("def compute_score(answers): ...", False),
        ("from typing import Any\ndef compute_score(answers: dict[str, Any]): ...", False),
        ("class SlideDeck: ...\ndef compute_score(deck: SlideDeck): ...", False),
    ],
)
def test_a_name_alone_does_not_make_a_function_the_exercise(source, is_ours):
    names = {}
    exec(source, names)
    assert is_the_exercise(PLANS["compute_score"].operation, names["compute_score"]) == is_ours


def test_a_method_is_not_taken_for_the_function_of_that_name():
    class Player:
        @ensure(lambda result: result > 0)
        def play(self) -> int:
            return 1

    with pytest.raises(InputError, match="all_functions=True"):
        audit(Player.play)


def test_a_postcondition_that_raises_on_a_real_call_fails():
    assert report_on("head").violation.startswith("head([])\n")


def test_it_is_told_if_only_one_result_was_seen():
    assert "every call gave False" in report_on("is_python").note
    assert "every call gave" not in report_on("exact_distance").note


def test_the_cause_names_what_has_no_near_miss():
    assert report_on("countdown").reason == "no near miss of a range_iterator can be made"


@pytest.mark.slow
def test_a_clause_that_hangs_on_a_near_miss_is_not_laid_on_the_body():
    @ensure(lambda result: any(result == number for number in count()) and result == 0)
    def nought() -> int:
        return 0

    evidence = search.search(Target(nought, "nought"), Options(audited, time_limit=0.2))
    assert evidence.obstacle == "its clauses took too long on a near miss of nought()"


@pytest.mark.parametrize(
    "mistake", [{"raises": {"distance": "KeyError"}}, {"strategies": {"distance": {"a": [1]}}}]
)
def test_an_option_of_the_wrong_kind_is_refused(mistake):
    with pytest.raises(ValueError, match="takes"):
        audit(audited.distance, all_functions=True, **mistake)


def test_a_misspelt_name_is_refused():
    with pytest.raises(ValueError, match="distanse"):
        audit(audited.distance, all_functions=True, several=["distanse"])


def test_strategies_are_used():
    strategies = {"unannotated": {"thing": st.none()}}
    assert list(audit(audited.unannotated, all_functions=True, strategies=strategies)) == [
        "unannotated"
    ]


def test_a_strategy_that_raises_is_not_our_fault():
    strategies = {"distance": {"a": st.just(0).map(lambda zero: 1 // zero)}}
    with pytest.raises(AssertionError, match="a strategy raised ZeroDivisionError"):
        audit(audited.distance, all_functions=True, strategies=strategies)


def test_a_function_that_is_not_judged_fails_unless_the_total_decides():
    skip = TARGETS.keys() - {"exact_distance", "log"}
    with pytest.raises(AssertionError, match="log is not judged"):
        audit(audited, all_functions=True, skip=skip)
    with pytest.warns(UserWarning, match="log is not judged"):
        bounds = audit(audited, all_functions=True, skip=skip, fail_under=100)
    assert list(bounds) == ["exact_distance"]


@pytest.mark.parametrize(
    ("name", "least", "most"),
    [
        ("exact_distance", 1, 1),
        ("distance", 0.1, 0.4),
        ("successor", 0, 0),
        ("Pool.take", 0, 0),
        ("any_step", 0, 0),
    ],
)
def test_the_share_follows_the_strength_of_the_contract(name, least, most):
    assert least <= report_on(name).share <= most


def test_the_share_is_the_same_on_each_run():
    assert report_on.__wrapped__("distance") == report_on("distance")


def test_a_private_cache_is_no_weakness():
    for name in "Cubes.cube", "Cubes.cube_in_turn":
        assert report_on(name).share == 1
        assert "taken for a cache" in report_on(name).note


def test_a_fault_of_ours_is_called_ours(monkeypatch):
    monkeypatch.setattr(offers, "near_misses", None)
    found = audit_any_function(TARGETS["distance"], Options(audited), several=())
    assert found.verdict == "not judged"
    assert "crabcards" in found.reason and found.is_our_fault


def test_no_body_runs_unless_that_is_asked_for():
    @ensure(lambda result: result is None)
    def leave() -> None:
        sys.exit("it ran")

    with pytest.raises(InputError, match="all_functions=True"):
        audit(leave)


_UNRULY = """
import os
from icontract import DBC, ensure, require

class Word(DBC):
    @require(lambda left, right: all(len(part) < 99 for part in (left, right)))
    def __init__(self, left: str, right: str) -> None: pass

@ensure(lambda result: result == 1)
def hangs() -> int:
    while True: pass

@ensure(lambda result: result == 1)
def leaves() -> int:
    os._exit(0)

@ensure(lambda result: result == 1)
def writes() -> int:
    return open("written.txt", "w").write("a")

@ensure(lambda result: result > 0)
def weak() -> int:
    return 1
"""


@pytest.mark.slow
def test_an_unruly_body_costs_only_its_own_verdict(tmp_path):
    (tmp_path / "mine.py").write_text(_UNRULY)
    done = python("-m", "crabcards", "audit", "--all", "--json", "mine.py", cwd=tmp_path)
    (report,) = json.loads(done.stdout)["reports"]
    assert {found["name"]: found["verdict"] for found in report["functions"]} == {
        "Word.__init__": "not judged",
        "hangs": "not judged",
        "leaves": "not judged",
        "writes": "not judged",
        "weak": "too weak",
    }
    assert done.returncode == 1
    assert not (tmp_path / "written.txt").exists()


@pytest.mark.slow
def test_without_all_the_other_functions_are_listed(tmp_path):
    complete = (ROOT / "docs/examples/tutorial/round4.py").read_text()
    (tmp_path / "mine.py").write_text(complete + _UNRULY)
    done = python("-m", "crabcards", "audit", "mine.py", cwd=tmp_path)
    assert "Not audited without --all: hangs, leaves, writes, weak, Word.__init__" in done.stdout
    assert done.returncode == 0


def test_a_notebook_is_named_as_the_cause(tmp_path):
    (tmp_path / "mine.ipynb").write_text('{"cells": []}')
    with pytest.raises(AssertionError, match="it is a notebook"):
        audit(tmp_path / "mine.ipynb")


def test_a_module_gets_the_audits_that_its_file_would_get():
    module = ModuleType("mine")
    exec("def compute_score(deck): ...", vars(module))
    with pytest.raises(AssertionError, match="compute_score is too weak: it has no postcondition"):
        audit(module, all_functions=True)
    with pytest.raises(AssertionError, match="nothing to check"):
        audit(module, all_functions=True, skip=["compute_score"])
