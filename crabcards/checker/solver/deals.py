"""The deals that a solver of the puzzle is tried on, from the smallest size up."""

from collections.abc import Iterator
from itertools import islice, permutations
from math import factorial
from random import Random

from crabcards import Deck, RoundLimitError, Split, compute_score, play, play_recursive, rounds
from crabcards.checker.python.cases import ends
from crabcards.combat.words import hand, higher, opponent, position, sizes

# Deals of each size. Ten is the least even size with cycles, which many mistakes need.
SAMPLES = {2: 2, 4: 24, 6: 20, 8: 30, 10: 100, 12: 25, 14: 10, 16: 10, 20: 10, 30: 4, 40: 2, 50: 2}
# Up to this size, part 2 picks its deals from many more, for the rare events that trip solvers.
PICKED_UP_TO, DRAWN_PER_PICK = 12, 25
# A solver without any shortcut plays this many rounds in a moment.
MAX_ROUNDS = 10_000


class Deals:
    """A source of deals for one part: like the puzzle's own, or of any shape."""

    def __init__(self, part: int, any_deal: bool, seed: int) -> None:
        self.part, self.any_deal, self.rng = part, any_deal, Random(seed)
        self.samples = dict(SAMPLES)
        if any_deal:
            self.samples = dict(sorted((SAMPLES | {3: 10, 5: 30, 7: 30, 9: 30}).items()))

    def __iter__(self) -> Iterator[Split]:
        for size, count in self.samples.items():
            if count == factorial(size) and not self.any_deal:
                yield from (_cut(cards, size // 2) for cards in permutations(range(1, size + 1)))
            elif self.part == 2 and size <= PICKED_UP_TO:
                yield from _eventful(
                    [self._draw(size) for _ in range(count * DRAWN_PER_PICK)], count
                )
            else:
                yield from (self._draw(size) for _ in range(count))

    def answer(self, split: Split) -> int:
        """Give the score that a solver should print."""
        if self.part == 2:
            return play_recursive(split).score
        final = play(split)
        return compute_score(final.deck1 + final.deck2)

    def smaller(self, split: Split) -> Iterator[Split]:
        """Yield the fair deals that are left when a card, or one of each deck, is taken out."""
        one, two = position(split)
        ones, twos = (
            [cards[:at] + cards[at + 1 :] for at in range(len(cards))] for cards in (one, two)
        )
        pairs = [(first, second) for first in ones for second in twos]
        if self.any_deal:
            pairs += [(first, two) for first in ones] + [(one, second) for second in twos]
        self.rng.shuffle(pairs)
        for first, second in pairs:
            cards = first + second
            if not self.any_deal:
                cards = tuple(sorted(cards).index(card) + 1 for card in cards)
            if first and second and self._is_fair(deal := _cut(cards, len(first))):
                yield deal

    def _draw(self, size: int) -> Split:
        while True:
            cards, cut = range(1, size + 1), size // 2
            if self.any_deal:
                cards = self.rng.choice([cards, range(size), range(2 * size + 10)])
                cut = self.rng.choice([cut, self.rng.randint(1, size - 1)])
            if self._is_fair(deal := _cut(tuple(self.rng.sample(cards, size)), cut)):
                return deal

    def _is_fair(self, split: Split) -> bool:
        # A real deal ends in part 1 too, and many solvers play that part whichever is asked.
        if not (ends(split) or (self.any_deal and self.part == 2)):
            return False
        if self.part == 1:
            return True
        try:
            outcome = play_recursive(split, max_rounds=MAX_ROUNDS // 2)
        except RoundLimitError:
            return False
        short = sum(sizes(split)) <= PICKED_UP_TO or _length(split) < MAX_ROUNDS
        return short and (self.any_deal or not outcome.by_repetition)


def _cut(cards: tuple[int, ...], at: int) -> Split:
    return Split(Deck(cards[:at]), Deck(cards[at:]))


def _length(split: Split) -> int:
    return sum(1 for _ in islice(rounds(split, recursive=True), MAX_ROUNDS))


def _events(split: Split) -> tuple[int, ...]:
    """Count the rounds, the depth, the upsets by sub-games, and the decks that come back alone."""
    played = list(rounds(split, recursive=True))
    upsets = sum(each.winner != higher(each.split) for each in played)
    # In a cycle every deck comes back, so look only at the games that end with an empty deck.
    finite = {each.game for each in played if len(hand(each.split, opponent(each.winner))) == 1}
    decks = [
        (each.game, player, hand(each.split, player))
        for each in played
        for player in (1, 2)
        if each.game in finite
    ]
    return len(played), max(each.depth for each in played), upsets, len(decks) - len(set(decks))


def _eventful(deals: list[Split], count: int) -> Iterator[Split]:
    """Take turns between the deal with the most of each kind of event, and any deal at all."""
    left = [(*_events(deal), 0) for deal in deals]
    for turn in range(count):
        scores = [events[turn % len(events)] for events in left]
        best = scores.index(max(scores))
        del left[best]
        yield deals.pop(best)
