"""Decides which known mistake a solver behaves like, by ruling out all the others."""

from dataclasses import dataclass

from crabcards.combat.words import Position
from crabcards.contracts import WHEN_BUILT, ensure, invariant
from crabcards.solver.mistakes import (
    CATALOGUE,
    Deviation,
    Mistake,
    Part,
    RoundCap,
    Variant,
)
from crabcards.solver.scores import right_score
from crabcards.solver.simulation import Playthrough, play_as

#: The numbers that may be a solver's answer, or None if it hung or crashed without one.
#: ``agrees`` takes None for a game that never ended.
Answers = tuple[int, ...] | None
#: It stopped without a number, which no known mistake explains.
NO_NUMBERS: Answers = ()

# A mistake is named only after it has foretold so many wrong answers, or so many hangs.
_WRONG_ANSWERS = 3
_HANGS = 2
# Caps this close are one limit, with a loop that plays a round more or fewer.
_SAME_CAP = 2


@invariant(
    lambda self: self.variant in self.mistake.variants(self.part),
    "The variant is a way to make that mistake in that part",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Suspect:
    """One way of making a known mistake."""

    mistake: Mistake
    variant: Variant
    part: Part

    def play(self, deal: Position) -> Playthrough:
        """Return how a solver with this mistake plays the deal."""
        return play_as(self.variant, deal, self.part)


def agrees(suspect: Suspect, deal: Position, answers: Answers) -> bool:
    """Tell whether a solver with this mistake could have answered the deal like that."""
    game = suspect.play(deal)
    if game.score is not None:
        return answers is not None and game.score in answers
    if game.is_endless:
        return answers is None
    # Its game is too long for us, so it may print anything.
    return True


def _is_known_on(suspect: Suspect, deal: Position) -> bool:
    """Tell whether we can play the deal far enough to say what a solver with this mistake does."""
    game = suspect.play(deal)
    return game.score is not None or game.is_endless


@invariant(
    lambda self: all(
        agrees(suspect, deal, answers)
        for suspect in self.suspects
        for deal, answers in self.answers.items()
    ),
    "Each suspect foretells every answer that was seen",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Evidence:
    """What a solver has answered for one part, and the suspects that this leaves."""

    suspects: tuple[Suspect, ...]
    answers: dict[Position, Answers]


def no_evidence(part: Part) -> Evidence:
    """Return the evidence before any deal is tried: every mistake of the part is a suspect."""
    suspects = [
        Suspect(mistake, variant, part)
        for mistake in CATALOGUE
        for variant in mistake.variants(part)
    ]
    return Evidence(tuple(suspects), {})


def with_answers(evidence: Evidence, seen: dict[Position, Answers]) -> Evidence:
    """Return the evidence with more answers, and without the suspects that those rule out."""
    left = list(evidence.suspects)
    for deal, answers in seen.items():
        left = [suspect for suspect in left if agrees(suspect, deal, answers)]
    return Evidence(tuple(left), evidence.answers | seen)


def is_worth_asking(evidence: Evidence, deal: Position) -> bool:
    """Tell whether to run the solver on this deal. A hang costs time, so few are asked for."""
    if any(suspect.play(deal).score is not None for suspect in evidence.suspects):
        return True
    hangs = list(evidence.answers.values()).count(None)
    return hangs < _HANGS and any(_hangs_on(suspect, deal) for suspect in evidence.suspects)


def _hangs_on(suspect: Suspect, deal: Position) -> bool:
    """Tell whether the mistake is a missing check for repetition, and this deal needs one."""
    return Deviation.NO_HISTORY in suspect.variant and suspect.play(deal).is_endless


def next_question(evidence: Evidence, deals: list[Position]) -> Position | None:
    """Return the deal to run next, or None if no other is worth it.

    A deal on which we can foretell what every suspect does goes first.
    """
    fallback = None
    for deal in deals:
        if deal in evidence.answers or not is_worth_asking(evidence, deal):
            continue
        if all(_is_known_on(suspect, deal) for suspect in evidence.suspects):
            return deal
        fallback = fallback or deal
    return fallback


def shows_on(suspect: Suspect, deal: Position) -> bool:
    """Tell whether the mistake leads to a wrong score on this deal."""
    score = suspect.play(deal).score
    return score is not None and score != right_score(deal, suspect.part)


def _is_confirmed(suspect: Suspect, deals: list[Position]) -> bool:
    """Tell whether the suspect foretells enough wrong answers, or hangs, on these deals."""
    wrong_answers = [deal for deal in deals if shows_on(suspect, deal)]
    hangs = [deal for deal in deals if _hangs_on(suspect, deal)]
    needed = _HANGS if Deviation.NO_HISTORY in suspect.variant else _WRONG_ANSWERS
    return len(wrong_answers) + len(hangs) >= needed


@ensure(
    lambda evidence, result: (
        result is None
        or all(
            result.play(deal).score in (answers or [None])
            for deal, answers in evidence.answers.items()
        )
    ),
    "The named mistake foretells every answer that was seen",
)
def culprit(evidence: Evidence) -> Suspect | None:
    """Return the suspect if just one mistake fits the answers, and enough of them confirm it."""
    if len({suspect.mistake for suspect in evidence.suspects}) != 1:
        return None
    # The diagnosis says in which round a cap strikes, so two different caps are rivals too.
    deviations = {deviation for suspect in evidence.suspects for deviation in suspect.variant}
    caps = [deviation.rounds for deviation in deviations if isinstance(deviation, RoundCap)]
    if caps and max(caps) - min(caps) > _SAME_CAP:
        return None
    answered = [deal for deal, answers in evidence.answers.items() if answers is not None]
    for suspect in evidence.suspects:
        foretells_all = all(_is_known_on(suspect, deal) for deal in answered)
        if foretells_all and _is_confirmed(suspect, list(evidence.answers)):
            return suspect
    return None
