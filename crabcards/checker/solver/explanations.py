"""Words a diagnosis: the mistake, its rule, and the first round in which the two differ."""

from icontract import ensure

from crabcards.checker.solver.diagnosis import Suspect
from crabcards.checker.solver.mistakes import WITH_SHORTCUT
from crabcards.checker.solver.simulation import Action, Step, play_as, steps_of
from crabcards.combat.words import Cards, Position

#: The one mistake that is no variant of the rules. It has a gap for the part.
OVERFLOW = (
    "Part {} behaves like this mistake: The call stack overflows in a long game."
    " A single game can take 200,000 rounds, so a round must not cost a call."
)


@ensure(
    lambda cards, result: cards == () or tuple(map(int, result.split(" "))) == cards,
    "The cards can be read back",
)
def _listed(cards: Cards) -> str:
    return " ".join(map(str, cards)) or "no cards"


@ensure(lambda result: "{" not in result and "(" not in result, "It has only words and numbers")
def _described(step: Step) -> str:
    details = [detail if isinstance(detail, int) else _listed(detail) for detail in step.details]
    return step.action.value.format(*details)


@ensure(
    lambda step, result: result.count("sub-game") == len(step.rounds[1:]),
    "It names each sub-game that the step lies in",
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
