"""``crabcards combat --trace``: every round, in the lines that solvers print."""

from contextlib import suppress

from crabcards import EndlessGameError, Round, RoundLimitError, Split
from crabcards.cli.terminal import print_json
from crabcards.combat.reference import Opening, events
from crabcards.combat.words import position


def print_trace(split: Split, part: int, max_rounds: int, *, as_json: bool) -> None:
    """Print the rounds as the reference plays them. An endless game stops after one cycle."""
    rounds_started = 0
    with suppress(EndlessGameError):
        for event in events(split, recursive=part == 2):
            # A round that needs a sub-game comes twice: before that game, and with its winner.
            if isinstance(event, Opening) or not event.by_sub_game:
                rounds_started += 1
                if rounds_started > max_rounds:
                    raise RoundLimitError(max_rounds)
                if not as_json:
                    print(opening_lines(event, part))
            if isinstance(event, Opening):
                continue
            if as_json:
                print_json(round_as_json(event, part))
            else:
                which = f"round {event.round} of game {event.game}" if part == 2 else "the round"
                print(f"Player {event.winner} wins {which}!\n")


def opening_lines(event: Opening | Round, part: int) -> str:
    """Return the heading of a round, both decks, and the cards that are played."""
    game = f" (Game {event.game})" if part == 2 else ""
    deck1, deck2 = position(event.split)
    return (
        f"-- Round {event.round}{game} --\n"
        f"Player 1's deck: {', '.join(map(str, deck1))}\n"
        f"Player 2's deck: {', '.join(map(str, deck2))}\n"
        f"Player 1 plays: {deck1[0]}\n"
        f"Player 2 plays: {deck2[0]}"
    )


def round_as_json(played: Round, part: int) -> dict[str, object]:
    """Return the JSON object of one round."""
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
