"""``crabcards combat``: the answers to both parts."""

import sys
from argparse import Namespace
from typing import NamedTuple

from icontract import ensure, invariant

from crabcards import (
    EndlessGameError,
    InputError,
    RoundLimitError,
    Split,
    compute_score,
    game_length,
    parse_split,
    play,
    play_recursive,
    read_split,
)
from crabcards.cli.terminal import (
    DONE,
    NO_ANSWER,
    complain,
    print_json,
    progress,
    read_stdin,
)
from crabcards.combat.games import MAX_ROUNDS
from crabcards.combat.meter import watched
from crabcards.combat.words import position
from crabcards.contracts import WHEN_BUILT
from crabcards.display import counted


@invariant(
    lambda self: (
        (self.score is None) == (self.winner is None) == (self.ending in ("endless", "round limit"))
    ),
    "A winner and a score, unless the game did not end",
    check_on=WHEN_BUILT,
)
class Answer(NamedTuple):
    """How one part ended. The fields are its JSON keys."""

    ending: str
    winner: int | None = None
    score: int | None = None
    deck1: tuple[int, ...] | None = None
    deck2: tuple[int, ...] | None = None
    rounds: int | None = None
    period: int | None = None


@ensure(lambda result: result in (DONE, NO_ANSWER), "An exit status")
def run(options: Namespace) -> int:
    """Play the parts that were asked for."""
    if options.plot is not None:
        from crabcards.cli import plot

        plot.check_target(options.plot, options.file)
    split = _read(options.file)
    answers, titles, status = {}, {}, DONE
    for part in [options.part] if options.part else [1, 2]:
        try:
            answer, sentence = _answer(split, part, options)
        except RoundLimitError as error:
            answers[part], status = Answer("round limit"), NO_ANSWER
            complain(f"part {part}: {error}; raise it with --max-rounds")
            continue
        answers[part], titles[part] = answer, f"Part {part}: {sentence}."
        if options.part and answer.score is None:
            status = NO_ANSWER
            complain(f"part {part}: {sentence}")
        elif not options.json:
            print(answer.score if options.part else titles[part], flush=True)
    if options.json:
        print_json({f"part{part}": answer._asdict() for part, answer in answers.items()})
    if options.plot is not None and titles:
        plot.draw(split, titles, options.plot)
    return status


def _read(file: str | None) -> Split:
    if file is None and sys.stdin and sys.stdin.isatty():
        raise InputError("give a FILE with the deal, or - to type it")
    piped = file is None or file == "-"
    try:
        return parse_split(read_stdin()) if piped else read_split(str(file))
    except InputError as error:
        raise InputError(f"{'standard input' if piped else file}: {error}") from None


@ensure(lambda part, result: part == 1 or result[0].score is not None, "Part 2 always has a score")
def _answer(split: Split, part: int, options: Namespace) -> tuple[Answer, str]:
    max_rounds = options.max_rounds
    if options.trace:
        from crabcards.cli.trace import print_trace

        print_trace(split, part, max_rounds, as_json=options.json)
        # The trace kept to the limit. The engine may need more rounds to locate a cycle.
        max_rounds = max(max_rounds, MAX_ROUNDS)
    with progress(f"rounds of part {part}") as report, watched(report):
        if part == 2:
            return _recursive(split, max_rounds)
        # Counting the rounds plays the game again, so leave it out where only the score is shown.
        return _classic(
            split, max_rounds, counting=not options.part or options.json or bool(options.plot)
        )


@ensure(
    lambda result: result[0].score is None or str(result[0].score) in result[1], "States the score"
)
def _classic(split: Split, max_rounds: int, *, counting: bool) -> tuple[Answer, str]:
    try:
        final = play(split, max_rounds=max_rounds)
    except EndlessGameError as error:
        cycle = error.rounds, error.period
        return Answer("endless", None, None, *position(error.split), *cycle), str(error)
    winner, score = (
        (1, compute_score(final.deck1)) if final.deck1 else (2, compute_score(final.deck2))
    )
    rounds = game_length(split, max_rounds=max_rounds) if counting else None
    after = f" after {counted(rounds, 'round')}" if rounds else ""
    sentence = f"player {winner} wins{after} with a score of {score}"
    return Answer("empty deck", winner, score, *position(final), rounds), sentence


@ensure(lambda result: str(result[0].score) in result[1], "States the score")
def _recursive(split: Split, max_rounds: int) -> tuple[Answer, str]:
    end = play_recursive(split, max_rounds=max_rounds)
    ending, how = ("repetition", " by repetition") if end.by_repetition else ("empty deck", "")
    sentence = f"player {end.winner} wins{how} with a score of {end.score}"
    return Answer(ending, end.winner, end.score, *position(end.split)), sentence
