"""Words a diagnosis: the mistake, its rule, and the first round in which the two differ."""

import re

from crabcards.combat.words import Cards, Position
from crabcards.contracts import ensure
from crabcards.solver.diagnosis import Suspect
from crabcards.solver.mistakes import WITH_SHORTCUT
from crabcards.solver.simulation import Action, Step, play_as, steps_of

#: The one mistake that is no variant of the rules. It has a gap for the part.
OVERFLOW = (
    "Part {} behaves like this mistake: The call stack overflows in a long game."
    " A single game can take 200,000 rounds, so a round must not cost a call."
)


@ensure(
    lambda cards, result: cards == () or tuple(map(int, result.split(" "))) == cards,
    "The cards can be read back",
)
@ensure(lambda result: result != "", "Even an empty deck leaves no gap in a sentence")
def _listed(cards: Cards) -> str:
    return " ".join(map(str, cards)) or "no cards"


@ensure(lambda result: "{" not in result and "(" not in result, "It has only words and numbers")
@ensure(
    lambda step, result: all(words in result for words in step.action.value.split("{}")),
    "It has the words of the action",
)
@ensure(
    lambda step, result: all(
        _listed(detail) in result for detail in step.details if isinstance(detail, tuple)
    ),
    "It lists the cards of the step",
)
@ensure(
    lambda step, result: all(
        str(detail) in result.split() for detail in step.details if isinstance(detail, int)
    ),
    "It gives the player, the score or the rounds",
)
def _described(step: Step) -> str:
    details = [detail if isinstance(detail, int) else _listed(detail) for detail in step.details]
    return step.action.value.format(*details)


@ensure(
    lambda step, result: result.count("sub-game") == len(step.rounds[1:]),
    "It names each sub-game that the step lies in",
)
@ensure(
    lambda step, last_round, result: (
        tuple(map(int, re.findall("-?[0-9]+", result))) == (step.rounds[::-1] or (last_round,))
    ),
    "It gives the rounds from the innermost game outwards, or else the last round",
)
def _moment(step: Step, last_round: int) -> str:
    if step.action is Action.SCORE:
        return f"after the last round, round {last_round}"
    return "in " + " of the sub-game of ".join(f"round {number}" for number in step.rounds[::-1])


@ensure(
    lambda suspect, deal, result: (
        "first goes wrong" in result
        or play_as(suspect.variant, deal, suspect.part).score
        == play_as(suspect.variant & WITH_SHORTCUT, deal, suspect.part).score
    ),
    "If the mistake changes the score, it shows where",
)
@ensure(lambda suspect, result: f"Part {suspect.part}" in result, "It names the part")
@ensure(
    lambda suspect, result: suspect.mistake.title in result and suspect.mistake.rule in result,
    "It names the mistake and states its rule",
)
def explanation(suspect: Suspect, deal: Position) -> str:
    """Name the mistake, state the rule, and show where the mistake first breaks it on the deal."""
    mistake, part = suspect.mistake, suspect.part
    text = f"Part {part} behaves like this mistake: {mistake.title}. {mistake.rule}"
    # A solver that takes the shortcut is compared with rules that take it too.
    right_steps = steps_of(suspect.variant & WITH_SHORTCUT, deal, part)
    wrong_steps = steps_of(suspect.variant, deal, part)
    last_round = 0
    for right, wrong in zip(right_steps, wrong_steps, strict=False):
        if right != wrong:
            one, two = right.decks
            return (
                f"{text} On the deal shown, it first goes wrong {_moment(right, last_round)},"
                f" where player 1 has {_listed(one)} and player 2 has {_listed(two)}:"
                f" by the rules {_described(right)}, but with this mistake {_described(wrong)}."
            )
        if right.rounds:
            last_round = right.rounds[0]
    return text
