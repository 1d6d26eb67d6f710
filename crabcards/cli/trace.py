"""``crabcards combat --trace``: every round, in the lines that solvers print."""

from contextlib import suppress

from icontract import ensure, require

from crabcards import EndlessGameError, Round, RoundLimitError, Split
from crabcards.cli.terminal import print_json
from crabcards.combat.reference import Opening, events
from crabcards.combat.words import position


@require(lambda part: 1 <= part <= 2, "Part 1 or part 2", enabled=True)
def print_trace(split: Split, part: int, max_rounds: int, *, as_json: bool) -> None:
    """Print the rounds as the reference plays them. An endless game stops after one cycle."""
    started = 0
    with suppress(EndlessGameError):
        for event in events(split, recursive=part == 2):
            starts = isinstance(event, Opening) or not event.by_sub_game
            started += starts
            if started > max_rounds:
                raise RoundLimitError(max_rounds)
            if starts and not as_json:
                print(_opening(event, part))
            if isinstance(event, Round) and as_json:
                print_json(_record(event, part))
            elif isinstance(event, Round):
                which = f"round {event.round} of game {event.game}" if part == 2 else "the round"
                print(f"Player {event.winner} wins {which}!\n")


@ensure(lambda result: result.count("\n") == 4, "A heading, two decks and two cards")
def _opening(event: Opening | Round, part: int) -> str:
    game = f" (Game {event.game})" if part == 2 else ""
    decks = list(enumerate(position(event.split), start=1))
    return "\n".join(
        [f"-- Round {event.round}{game} --"]
        + [f"Player {player}'s deck: {', '.join(map(str, cards))}" for player, cards in decks]
        + [f"Player {player} plays: {cards[0]}" for player, cards in decks]
    )


@ensure(lambda played, result: set(result) >= set(vars(played)) - {"split"}, "Every field")
def _record(played: Round, part: int) -> dict[str, object]:
    return {
        "part": part,
        "game": played.game,
        "round": played.round,
        "depth": played.depth,
        "deck1": played.split.deck1.cards,
        "deck2": played.split.deck2.cards,
        "cards": played.cards,
        "winner": played.winner,
        "by_sub_game": played.by_sub_game,
    }
