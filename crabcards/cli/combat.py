"""``crabcards combat``: the answers to both parts."""

import sys
from argparse import Namespace
from collections.abc import Collection
from dataclasses import asdict, dataclass
from enum import StrEnum
from itertools import accumulate

from crabcards import (
    EndlessGameError,
    InputError,
    RoundLimitError,
    Split,
    compute_score,
    game_length,
    play,
    play_recursive,
)
from crabcards.cli.terminal import (
    DONE,
    NO_ANSWER,
    complain,
    print_json,
    progress,
    read_stdin,
)
from crabcards.combat.formats.players import Reading
from crabcards.combat.games import MAX_ROUNDS
from crabcards.combat.meter import watched
from crabcards.combat.text import read_deal
from crabcards.combat.words import pool, position
from crabcards.contracts import WHEN_BUILT, ensure, invariant
from crabcards.display import clipped, counted
from crabcards.reading import read_text


class Ending(StrEnum):
    """Why a game stopped. The value is its JSON."""

    EMPTY_DECK = "empty deck"
    REPETITION = "repetition"
    ENDLESS = "endless"
    ROUND_LIMIT = "round limit"


@invariant(
    lambda self: (
        self.score is None
        or self.score == sum(accumulate(self.deck1 if self.winner == 1 else self.deck2))
    ),
    "The score is that of the winner's deck",
    check_on=WHEN_BUILT,
)
@invariant(
    lambda self: (self.winner is None) == (self.score is None),
    "There is a score exactly if there is a winner",
    check_on=WHEN_BUILT,
)
@invariant(
    lambda self: (self.winner is None) == (self.ending in (Ending.ENDLESS, Ending.ROUND_LIMIT)),
    "There is a winner, unless the game did not end",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Answer:
    """How one part ended. The fields are its JSON keys, except for the sentence."""

    #: The same for people to read.
    sentence: str
    ending: Ending
    winner: int | None = None
    score: int | None = None
    deck1: tuple[int, ...] | None = None
    deck2: tuple[int, ...] | None = None
    rounds: int | None = None
    period: int | None = None


def run(options: Namespace) -> int:
    """Play the parts that were asked for."""
    if options.plot is not None:
        from crabcards.cli import plot

        plot.check_target(options.plot, options.file)
    split = _read_deal(options.file)
    parts = [1, 2] if options.part is None else [options.part]
    answers = {}
    titles = {}
    for part in parts:
        try:
            answer = _play_part(split, part, options)
        except RoundLimitError as error:
            answer = Answer(f"{error}; raise it with --max-rounds", Ending.ROUND_LIMIT)
        else:
            titles[part] = f"Part {part}: {answer.sentence}."
        answers[part] = answer
        lacks_asked_score = options.part is not None and answer.score is None
        if answer.ending is Ending.ROUND_LIMIT or lacks_asked_score:
            complain(f"part {part}: {answer.sentence}")
        elif not options.json:
            print(titles[part] if options.part is None else answer.score, flush=True)
    if options.json:
        _print_as_json(answers)
    if options.plot is not None and titles:
        plot.save_plot(split, titles, options.plot)
    return exit_status(answers.values())


def exit_status(answers: Collection[Answer]) -> int:
    """Return ``DONE`` if some part has a score and none has reached the round limit."""
    endings = {answer.ending for answer in answers}
    if Ending.ROUND_LIMIT in endings or endings <= {Ending.ENDLESS}:
        return NO_ANSWER
    return DONE


def _read_deal(file: str | None) -> Split:
    if file is None and sys.stdin and sys.stdin.isatty():
        raise InputError("give a FILE with the deal, or - to type it")
    is_piped = file is None or file == "-"
    try:
        if is_piped:
            text = read_stdin()
        else:
            with open(str(file), "rb") as stream:
                text = read_text(stream)
        split, reading = read_deal(text)
    except InputError as error:
        raise InputError(f"{'standard input' if is_piped else file}: {error}") from None
    if reading.layout and sys.stderr.isatty():
        complain(how_it_was_read(split, reading))
    return split


def how_it_was_read(split: Split, reading: Reading) -> str:
    """Say which cards of a text without headings were whose, so that a wrong guess is seen."""
    decks = [
        f"player {hand.player} has {counted(len(cards), 'card')}"
        f" with {clipped(str(cards[0]))} on top"
        for hand, cards in zip(reading.hands, position(split), strict=True)
    ]
    return f"no headings, so read as {reading.layout}: {', and '.join(decks)}"


def _print_as_json(answers: dict[int, Answer]) -> None:
    parts = {}
    for part, answer in answers.items():
        fields = asdict(answer)
        del fields["sentence"]
        parts[f"part{part}"] = fields
    print_json(parts)


def _play_part(split: Split, part: int, options: Namespace) -> Answer:
    max_rounds = options.max_rounds
    if options.trace:
        from crabcards.cli.trace import print_trace

        print_trace(split, part, max_rounds, as_json=options.json)
        # The trace kept to the limit. The engine may need more rounds to locate a cycle.
        max_rounds = max(max_rounds, MAX_ROUNDS)
    with progress(f"rounds of part {part}") as report, watched(report):
        if part == 2:
            return recursive_answer(split, max_rounds)
        # Counting the rounds plays the game again, so leave it out where only the score is shown.
        shows_rounds = options.part is None or options.json or options.plot is not None
        return classic_answer(split, max_rounds, count_rounds=shows_rounds)


@ensure(
    lambda split, result: sorted(result.deck1 + result.deck2) == sorted(pool(split)),
    "The two decks hold the cards of the deal",
)
def classic_answer(split: Split, max_rounds: int, *, count_rounds: bool) -> Answer:
    """Play part 1."""
    try:
        final = play(split, max_rounds=max_rounds)
    except EndlessGameError as error:
        return Answer(
            str(error),
            Ending.ENDLESS,
            deck1=error.split.deck1.cards,
            deck2=error.split.deck2.cards,
            rounds=error.rounds,
            period=error.period,
        )
    winner = 1 if final.deck1 else 2
    score = compute_score(final.deck1 if winner == 1 else final.deck2)
    rounds = game_length(split, max_rounds=max_rounds) if count_rounds else None
    after = f" after {counted(rounds, 'round')}" if rounds else ""
    sentence = f"player {winner} wins{after} with a score of {score}"
    return Answer(
        sentence, Ending.EMPTY_DECK, winner, score, final.deck1.cards, final.deck2.cards, rounds
    )


@ensure(
    lambda split, result: sorted(result.deck1 + result.deck2) == sorted(pool(split)),
    "The two decks hold the cards of the deal",
)
@ensure(
    lambda result: (result.ending is Ending.REPETITION) == all([result.deck1, result.deck2]),
    "Only a repetition leaves both players with cards",
)
def recursive_answer(split: Split, max_rounds: int) -> Answer:
    """Play part 2."""
    outcome = play_recursive(split, max_rounds=max_rounds)
    how = " by repetition" if outcome.by_repetition else ""
    return Answer(
        f"player {outcome.winner} wins{how} with a score of {outcome.score}",
        Ending.REPETITION if outcome.by_repetition else Ending.EMPTY_DECK,
        outcome.winner,
        outcome.score,
        outcome.split.deck1.cards,
        outcome.split.deck2.cards,
    )
