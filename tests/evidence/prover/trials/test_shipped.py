"""Each way to make the shipped code differ from the proved code is named."""

import ast

import pytest

from tests.evidence.prover.shipped import faults_in

ENGINE, TOOL = "crabcards.combat.engine", "crabcards.cli.anything"


@pytest.mark.parametrize(
    ("module", "source", "words"),
    [
        (ENGINE, "BATCH = 4096 if SLOW else 0", "reads SLOW"),
        (ENGINE, "def f(n=__debug__): ...", "uses __debug__"),
        (ENGINE, "@ensure(f, enabled=not SLOW)\ndef g(): ...", "enabled=not SLOW"),
        (ENGINE, "from icontract import SLOW as CHECKED", "imports SLOW as CHECKED"),
        (ENGINE, "import os", "imports os"),
        (ENGINE, "from crabcards.display import WIDTH", "imports WIDTH"),
        (ENGINE, "if BATCH:\n    def finish(): ...", "has If outside a function"),
        (ENGINE, "def f():\n    global BATCH", "the statement global"),
        (ENGINE, "def f():\n    Game.sweep = None", "changes Game.sweep"),
        (TOOL, "from crabcards.combat import engine\nengine.BATCH = 0", "changes engine.BATCH"),
        (TOOL, "from crabcards import Deck as D\ndef f(): setattr(D, 'x', 0)", "changes D"),
        (TOOL, "import crabcards.combat.steps as s\nvars(s)['len'] = 0", "changes vars(s)['len']"),
        (TOOL, "def f(tuned): tuned.BATCH = 0", "may change tuned.BATCH"),
        (TOOL, "def f(cls): setattr(cls, 'sweep', None)", "may change setattr"),
        (TOOL, "import builtins\ndel builtins.max", "changes builtins.max"),
        (TOOL, "from crabcards.cards import card\ncard._RANK_OF.clear()", "changes card._RANK_OF"),
    ],
)
def test_the_fault_is_named(module, source, words):
    assert words in " ".join(fault for _, fault in faults_in(module, ast.parse(source)))


def test_a_tool_may_change_its_own_objects():
    source = "from crabcards import Deck\ndef f(self): self.deck = Deck([]); self.seen.clear()"
    assert list(faults_in(TOOL, ast.parse(source))) == []
