"""Puts a diagnosis into words: the mistake, its rule, and the first round that it changes."""

from crabcards.combat.words import Cards, Position
from crabcards.solver.diagnosis import Suspect
from crabcards.solver.mistakes import WITH_SHORTCUT
from crabcards.solver.simulation import Action, Step, steps_of

#: The one mistake that is no variant of the rules. It has a gap for the part.
OVERFLOW = (
    "Part {} behaves like this mistake: The call stack overflows in a long game."
    " A single game can take 200,000 rounds, so a round must not cost a call."
)


def _listed(cards: Cards) -> str:
    return " ".join(map(str, cards)) or "no cards"


def _described(step: Step) -> str:
    details = [detail if isinstance(detail, int) else _listed(detail) for detail in step.details]
    return step.action.value.format(*details)


def _moment(step: Step, last_round: int) -> str:
    """Return when a step happens, such as "in round 2 of the sub-game of round 9"."""
    if step.action is Action.SCORE:
        return f"after the last round, round {last_round}"
    return "in " + " of the sub-game of ".join(f"round {number}" for number in step.rounds[::-1])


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
