"""The readable reference: both games, round by round, under contract and with no shortcut."""

from collections import deque
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from icontract import require

from crabcards.combat.deck import Split
from crabcards.combat.errors import EndlessGameError
from crabcards.combat.records import Round
from crabcards.combat.steps import award_round, deal_sub_game, play_a_round
from crabcards.combat.words import Cards, can_recurse, higher, position


class Opening(NamedTuple):
    """A round whose winner is not known yet, because its sub-game is about to start."""

    game: int
    round: int
    split: Split


class _Game:
    """A game in progress."""

    def __init__(self, number: int, split: Split) -> None:
        self.number = number
        self.split = split
        # For each position so far, the number of rounds before it.
        self.seen: dict[tuple[Cards, Cards], int] = {}


def events(split: Split, recursive: bool) -> Iterator[Opening | Round]:
    """Yield each round once it is decided, and before that an opening if it needs a sub-game.

    The games in progress stand in a list. Recursive calls could overflow the call stack, and
    icontract would skip their contracts.
    """
    numbers = count(1)
    game = _Game(next(numbers), split)
    parents: list[_Game] = []
    while True:
        before, decks = game.split, position(game.split)
        if all(decks) and decks not in game.seen:
            game.seen[decks] = len(game.seen)
            if recursive and can_recurse(before):
                yield Opening(game.number, len(game.seen), before)
                parents.append(game)
                game = _Game(next(numbers), deal_sub_game(before))
                continue
            winner, by_sub_game = higher(before), False
            game.split = play_a_round(before)
        elif parents:
            # The sub-game is over. After a repetition player 1 has cards too, and wins.
            winner, by_sub_game = 1 if before.deck1.cards else 2, True
            game = parents.pop()
            before, game.split = game.split, award_round(game.split, winner)
        elif decks in game.seen and not recursive:
            lead_in = game.seen[decks]
            raise EndlessGameError(split, before, lead_in, len(game.seen) - lead_in)
        else:
            return
        yield Round(game.number, len(game.seen), len(parents), before, winner, by_sub_game)


@require(lambda split: len(split.deck1.cards) > 0, "Not game over for player 1", enabled=True)
@require(lambda split: len(split.deck2.cards) > 0, "Not game over for player 2", enabled=True)
@require(lambda split: isinstance(split, Split), "A split", enabled=True)
def rounds(split: Split, *, recursive: bool = False) -> Iterator[Round]:
    """Generate the rounds of Crab Combat, or of Recursive Combat, lazily and with no shortcut.

    A round comes once it is decided, so after the rounds of its sub-game. Each is checked as it
    is played, and every position of the games in progress is remembered.

    >>> [played.cards for played in rounds(Split(Deck([0, 2]), Deck([1, 3])))]
    [(0, 1), (2, 3)]

    :raises EndlessGameError: after the last new round of an endless deal, unless ``recursive``.
    """
    return (event for event in events(split, recursive) if isinstance(event, Round))


def replayed(split: Split, *, recursive: bool) -> Split:
    """Give the split in which the reference ends the game."""
    (last,) = deque(rounds(split, recursive=recursive), maxlen=1)
    return award_round(last.split, last.winner)
