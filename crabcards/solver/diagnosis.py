"""Decides which known mistake a solver behaves like, by ruling out all the others."""

from dataclasses import dataclass

from crabcards.combat.words import Position
from crabcards.contracts import WHEN_BUILT, ensure, invariant
from crabcards.solver.mistakes import (
    CATALOGUE,
    GIVES_UP,
    RULES,
    Mistake,
    Part,
    RoundCap,
    Slip,
    Variant,
)
from crabcards.solver.scores import right_score
from crabcards.solver.simulation import play_as

#: The numbers that may be a solver's answer, or None if it hung or crashed without one.
Answers = tuple[int, ...] | None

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


@ensure(
    lambda suspect, deal, answers, result: (
        play_as(suspect.variant, deal, suspect.part).score is None
        or result == (play_as(suspect.variant, deal, suspect.part).score in (answers or ()))
    ),
    "A suspect that foretells a score agrees exactly if that score was printed",
)
@ensure(
    lambda suspect, deal, answers, result: (
        not play_as(suspect.variant, deal, suspect.part).is_endless or result == (answers is None)
    ),
    "An endless game explains a hang, and nothing else",
)
@ensure(
    lambda suspect, deal, result: (
        result
        or play_as(suspect.variant, deal, suspect.part).score is not None
        or play_as(suspect.variant, deal, suspect.part).is_endless
    ),
    "A game that is too long for us rules nothing out",
)
def agrees(suspect: Suspect, deal: Position, answers: Answers) -> bool:
    """Tell whether a solver with this mistake could have answered the deal like that."""
    game = play_as(suspect.variant, deal, suspect.part)
    if game.score is not None:
        return answers is not None and game.score in answers
    if game.is_endless:
        return answers is None
    # Its game is too long for us, so it may print anything.
    return True


@ensure(
    lambda suspect, deal, result: result == (not agrees(suspect, deal, ())),
    "It is known exactly if some answer could refute it",
)
def _is_known_on(suspect: Suspect, deal: Position) -> bool:
    """Tell whether we can play the deal far enough to say what a solver with this mistake does."""
    game = play_as(suspect.variant, deal, suspect.part)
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


@ensure(
    lambda part, result: (
        {suspect.mistake for suspect in result.suspects}
        == {mistake for mistake in CATALOGUE if part in mistake.parts}
    ),
    "Every mistake of that part is suspected",
)
@ensure(
    lambda part, result: all(suspect.part is part for suspect in result.suspects),
    "Each suspect is one of that part",
)
@ensure(
    lambda part, result: (
        len(set(result.suspects))
        == len(result.suspects)
        == sum(len(mistake.variants(part)) for mistake in CATALOGUE)
    ),
    "Each variant is suspected once",
)
@ensure(lambda result: result.answers == {}, "Nothing has been answered")
def no_evidence(part: Part) -> Evidence:
    """Give the evidence before any deal is tried."""
    suspects = [
        Suspect(mistake, variant, part)
        for mistake in CATALOGUE
        for variant in mistake.variants(part)
    ]
    return Evidence(tuple(suspects), {})


@ensure(
    lambda evidence, seen, result: all(
        suspect in result.suspects
        or not all(agrees(suspect, deal, answers) for deal, answers in seen.items())
        for suspect in evidence.suspects
    ),
    "No suspect that agrees is ruled out",
)
@ensure(
    lambda evidence, result: (
        list(result.suspects)
        == [suspect for suspect in evidence.suspects if suspect in result.suspects]
    ),
    "No suspect is added or moved",
)
@ensure(
    lambda evidence, seen, result: result.answers == evidence.answers | seen,
    "It holds the old answers and the new",
)
def with_answers(evidence: Evidence, seen: dict[Position, Answers]) -> Evidence:
    """Add what the solver answered for some more deals."""
    left = list(evidence.suspects)
    for deal, answers in seen.items():
        left = [suspect for suspect in left if agrees(suspect, deal, answers)]
    return Evidence(tuple(left), evidence.answers | seen)


@ensure(
    lambda evidence, result: not result or len(evidence.suspects) > 0,
    "Nothing is asked once every suspect is ruled out",
)
@ensure(
    lambda evidence, deal, result: (
        result
        or all(
            play_as(suspect.variant, deal, suspect.part).score is None
            for suspect in evidence.suspects
        )
    ),
    "A deal on which a suspect foretells a score is always asked for",
)
@ensure(
    lambda evidence, deal, result: (
        not result
        or list(evidence.answers.values()).count(None) < _HANGS
        or any(
            play_as(suspect.variant, deal, suspect.part).score is not None
            for suspect in evidence.suspects
        )
    ),
    "After enough hangs, no other deal is asked for",
)
def is_worth_asking(evidence: Evidence, deal: Position) -> bool:
    """Tell whether to run the solver on this deal. A hang costs time, so few are asked for."""
    for suspect in evidence.suspects:
        if play_as(suspect.variant, deal, suspect.part).score is not None:
            return True
    hangs = list(evidence.answers.values()).count(None)
    foretells_a_hang = any(
        Slip.NO_HISTORY in suspect.variant and _is_known_on(suspect, deal)
        for suspect in evidence.suspects
    )
    return foretells_a_hang and hangs < _HANGS


@ensure(
    lambda evidence, result: result not in evidence.answers, "No deal is asked for a second time"
)
@ensure(
    lambda evidence, deals, result: (
        result is not None
        or all(deal in evidence.answers or not is_worth_asking(evidence, deal) for deal in deals)
    ),
    "Each deal that could rule out a suspect is asked for",
)
@ensure(
    lambda evidence, deals, result: (
        result is None or (result in deals and is_worth_asking(evidence, result))
    ),
    "It is one of the deals, and worth asking for",
)
@ensure(
    lambda evidence, deals, result: (
        result is None
        or all(_is_known_on(suspect, result) for suspect in evidence.suspects)
        or not any(
            all(_is_known_on(suspect, deal) for suspect in evidence.suspects)
            for deal in deals
            if deal not in evidence.answers and is_worth_asking(evidence, deal)
        )
    ),
    "A deal on which every suspect is known goes before any other",
)
def next_question(evidence: Evidence, deals: list[Position]) -> Position | None:
    """Give the deal to run next: if possible, one on which every suspect is known."""
    fallback = None
    for deal in deals:
        if deal in evidence.answers or not is_worth_asking(evidence, deal):
            continue
        if all(_is_known_on(suspect, deal) for suspect in evidence.suspects):
            return deal
        fallback = fallback or deal
    return fallback


@ensure(
    lambda suspect, deal, result: (
        not result
        or play_as(suspect.variant, deal, suspect.part).score
        not in (None, play_as(RULES, deal, suspect.part).score)
    ),
    "A mistake shows only where its score is not that of the rules",
)
@ensure(
    lambda suspect, deal, result: (
        result
        or play_as(suspect.variant, deal, suspect.part).score
        in (None, right_score(deal, suspect.part))
    ),
    "No wrong score is overlooked",
)
def shows_on(suspect: Suspect, deal: Position) -> bool:
    """Tell whether the mistake leads to a wrong score on this deal."""
    score = play_as(suspect.variant, deal, suspect.part).score
    return score is not None and score != right_score(deal, suspect.part)


@ensure(
    lambda suspect, deals, result: (
        Slip.NO_HISTORY in suspect.variant
        or result == (sum(shows_on(suspect, deal) for deal in deals) >= _WRONG_ANSWERS)
    ),
    "A mistake is confirmed by showing on enough deals",
)
@ensure(
    lambda suspect, deals, result: (
        Slip.NO_HISTORY not in suspect.variant
        or result
        == (
            sum(
                shows_on(suspect, deal) or play_as(suspect.variant, deal, suspect.part).is_endless
                for deal in deals
            )
            >= _HANGS
        )
    ),
    "For a missing history, a hang counts too, and fewer deals will do",
)
def _is_confirmed(suspect: Suspect, deals: list[Position]) -> bool:
    """Tell whether the suspect foretells enough wrong answers, or hangs, on these deals."""
    hangs = Slip.NO_HISTORY in suspect.variant
    foretold = 0
    for deal in deals:
        score = play_as(suspect.variant, deal, suspect.part).score
        is_telling = score is not None or (hangs and _is_known_on(suspect, deal))
        if is_telling and score != right_score(deal, suspect.part):
            foretold += 1
    return foretold >= (_HANGS if hangs else _WRONG_ANSWERS)


@ensure(
    lambda evidence, result: (
        result is None or all(suspect.mistake == result.mistake for suspect in evidence.suspects)
    ),
    "No other mistake fits the answers",
)
@ensure(
    lambda evidence, result: (
        result is None
        or all(
            play_as(result.variant, deal, result.part).score in (answers or [None])
            for deal, answers in evidence.answers.items()
        )
    ),
    "The named mistake foretells every answer that was seen",
)
@ensure(
    lambda evidence, result: (
        result is None
        or (result in evidence.suspects and _is_confirmed(result, list(evidence.answers)))
    ),
    "It is a suspect that the answers confirm",
)
@ensure(
    lambda evidence, result: (
        result is not None
        or len({suspect.mistake for suspect in evidence.suspects}) != 1
        or not any(
            _is_confirmed(suspect, list(evidence.answers))
            for suspect in evidence.suspects
            if suspect.mistake != GIVES_UP
            and all(_is_known_on(suspect, deal) for deal in evidence.answers)
        )
    ),
    "The only mistake left is named once it is confirmed, unless it is a cap",
)
def culprit(evidence: Evidence) -> Suspect | None:
    """Give the one mistake that explains the evidence, if there is one."""
    if len({suspect.mistake for suspect in evidence.suspects}) != 1:
        return None
    # The diagnosis says in which round a cap strikes, so two different caps are rivals too.
    slips = {slip for suspect in evidence.suspects for slip in suspect.variant}
    caps = [slip.rounds for slip in slips if isinstance(slip, RoundCap)]
    if caps and max(caps) - min(caps) > _SAME_CAP:
        return None
    answered = [deal for deal, answers in evidence.answers.items() if answers is not None]
    for suspect in evidence.suspects:
        foretells_all = all(_is_known_on(suspect, deal) for deal in answered)
        if foretells_all and _is_confirmed(suspect, list(evidence.answers)):
            return suspect
    return None
