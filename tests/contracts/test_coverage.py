"""Everything carries a contract, and the specified names and clauses are all there."""

import ast
import inspect
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

import crabcards
from tests.contracts.package import CONTRACTED, DEFINED, clauses_of
from tests.support import python

EXEMPT = {
    "Command-line glue": ["cli.*"],
    "Words that contracts are written in": ["words.*", "*.words.*", "combat.reference.replayed"],
    "Inner loops, inside the contracts of the function that runs them": [
        "combat.engine.*",
        "combat.games.start_engine",
        "combat.text._*",
        "cards.names.read_card",
        "cards.stack.deal_pair",
    ],
    "A condition would drain the generator, so the contracts are on its steps and records": [
        "combat.reference.events",
        "combat.reference._Game*",
        "combat.reference.Opening",
    ],
    "Four constants": ["cards.suits.Suit"],
    "Parts of strategies, whose values pass the contracts of the constructors": [
        "generation.strategies._*",
        "generation.strategies.card_names",
        "generation.strategies.texts_of",
    ],
    "Glue between the clauses and other people's code and processes, tested by the gallery": [
        "checker.*",
        "contracts.*",
    ],
}
PATTERNS = [f"crabcards.{pattern}" for patterns in EXEMPT.values() for pattern in patterns]

NOT_OVER = ["Not game over for player 2", "Not game over for player 1"]
# The specification leaves some clauses without a label. For those, the label is ours.
SPECIFIED = {
    "Deck.__init__": (["cards"], ["Unique cards", "No negative cards"]),
    "Deck.__add__": (["other"], ["Unique cards after the addition"]),
    "Split.__init__": (["deck1", "deck2"], ["No overlapping cards"]),
    "play_a_round": (
        ["split"],
        [
            *NOT_OVER,
            "Either lost or won two cards",
            "Only the prefix and the suffix of the deck 2 change",
            "Only the prefix and the suffix of the deck 1 change",
            "No new cards",
        ],
    ),
    "parse_lines": (
        ["lines"],
        [
            "More than three lines",
            "Player 1 comes first",
            "Player 2 follows",
            "Each line is a heading, a card or blank",
        ],
    ),
    "compute_score": (["deck"], ["No negative score"]),
    "play": (["split"], [*NOT_OVER, "No new cards", "One player has all the cards"]),
    "Stack.__init__": (["cards"], ["A list or a tuple", "Only the 52 cards", "Unique cards"]),
    "Stack.draw": (["n"], ["No more cards than the stack has"]),
    "Stack.deal": ([], ["An even number of cards", "No card is left"]),
    "Stack.__add__": (["other"], ["No shared cards", "The operands are unchanged"]),
}


def has_contract(thing):
    # An exception cannot have invariants, so its constructor's contracts stand in.
    if inspect.isclass(thing) and issubclass(thing, Exception):
        thing = thing.__init__
    return bool(clauses_of(thing))


BARE = [name for name, thing in DEFINED.items() if not has_contract(thing)]


def test_everything_has_a_contract_or_a_reason():
    assert [name for name in BARE if not any(fnmatchcase(name, each) for each in PATTERNS)] == []


def test_each_exemption_is_in_use():
    assert [each for each in PATTERNS if not any(fnmatchcase(name, each) for name in BARE)] == []


@pytest.mark.parametrize("name", CONTRACTED)
def test_each_clause_has_a_label_of_its_own(name):
    labels = [clause.description for _, clause in clauses_of(CONTRACTED[name])]
    assert all(labels)
    assert len(set(labels)) == len(labels)


@pytest.mark.parametrize("name", SPECIFIED)
def test_specified_parameters_and_clauses_are_present(name):
    parameters, labels = SPECIFIED[name]
    signature = inspect.signature(CONTRACTED[name]).parameters.values()
    assert [
        p.name for p in signature if p.kind != p.KEYWORD_ONLY and p.name != "self"
    ] == parameters
    assert set(labels) <= {clause.description for _, clause in clauses_of(CONTRACTED[name])}


def test_only_replays_wait_for_the_slow_switch():
    code = "from tests.contracts.package import *\n" + (
        "for name, thing in CONTRACTED.items():\n"
        "    for _, clause in clauses_of(thing): print(name, clause.description)"
    )
    default = set(python("-c", code).stdout.splitlines())
    slow = set(python("-c", code, env={"ICONTRACT_SLOW": "1"}).stdout.splitlines())
    assert slow - default == {
        "play Ends as the reference does",
        "play_recursive Ends as the reference does",
        "count_suits Counts the generator's next draws",
    }


def test_importing_loads_only_icontract_and_the_standard_library():
    code = (
        "import sys, icontract; before = set(sys.modules); from crabcards import *;"
        "new = {name.split('.')[0] for name in set(sys.modules) - before};"
        "print(*new - sys.stdlib_module_names)"
    )
    assert python("-c", code).stdout == "crabcards\n"


def test_the_halves_and_the_engine_import_one_way():
    def imports(path):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        names = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
        return {name.split(".")[1] for name in names if name.startswith("crabcards.")}

    root = Path(crabcards.__file__).parent
    assert imports(root / "combat/engine.py") == set()
    for half in "combat", "cards":
        used = set().union(*map(imports, (root / half).glob("*.py")))
        assert used <= {half, "errors", "words", "reading"}
