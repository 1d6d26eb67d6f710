"""The rules of the three exercises, as mathematics. This is what "the rules give" means.

Nothing here comes from the code under proof. ``theorem`` says how the two are related. In Combat,
a position ``p`` is a pair of tuples, each with the top card first. A game that is over stays where
it is.

None of this is run. To read it, pass over the decorators: they show that the recursion ends.
"""

from itertools import count

from icontract import ensure

from tests.evidence.prover.language import definition

Cards = tuple[int, ...]
Position = tuple[Cards, Cards]
#: The two values of ``recursive``.
CLASSIC, RECURSIVE = False, True


def size(p):
    return len(p[0]) + len(p[1])


def is_over(p):
    return len(p[0]) == 0 or len(p[1]) == 0


def recurses(p, recursive):
    one, two = p
    return recursive and one[0] < len(one) and two[0] < len(two)


def sub_game(p):
    one, two = p
    return one[1 : one[0] + 1], two[1 : two[0] + 1]


def awarded(p, to_first):
    one, two = p
    if_first = one[1:] + (one[0], two[0]), two[1:]
    if_second = one[1:], two[1:] + (two[0], one[0])
    return if_first if to_first else if_second


@definition(measure=lambda p: (size(p), 0, 0))
def first_takes(p: Position, recursive: bool) -> bool:
    """Player 1 takes the next round."""
    return not is_over(p) and (
        survives(sub_game(p)) if recurses(p, recursive) else p[0][0] > p[1][0]
    )


@definition(measure=lambda p: (size(p), 1, 0))
@ensure(lambda p, result: size(result) == size(p))
def step(p: Position, recursive: bool) -> Position:
    """The position after the next round."""
    return p if is_over(p) else awarded(p, first_takes(p, recursive))


@definition(measure=lambda p, k: (size(p), 2, k))
@ensure(lambda p, result: size(result) == size(p))
def at(p: Position, recursive: bool, k: int) -> Position:
    """The position after k rounds."""
    return p if k <= 0 else step(at(p, recursive, k - 1), recursive)


@definition(measure=lambda p: (size(p), 3, 0))
def survives(p: Position) -> bool:
    """Player 1 never runs out of cards in Recursive Combat, and so wins it.

    The puzzle gives a game to player 1 if player 2 runs out, or if a position comes back. Played
    on, the latter would cycle for ever. So these are just the games in which player 1 never runs
    out, which ``laws.shows_its_winner`` proves.
    """
    return all(len(at(p, RECURSIVE, k)[0]) > 0 for k in count())


@definition
def repeats(p: Position, recursive: bool, k: int) -> bool:
    """The position after k rounds has been there before."""
    return any(at(p, recursive, j) == at(p, recursive, k) for j in range(k))


@definition
def stops(p: Position, recursive: bool, k: int) -> bool:
    return is_over(at(p, recursive, k)) or repeats(p, recursive, k)


@definition
def lasts(p: Position, recursive: bool, n: int) -> bool:
    """After exactly n rounds, a deck is empty or a position is back, for the first time."""
    return n >= 0 and stops(p, recursive, n) and not any(stops(p, recursive, k) for k in range(n))


@definition
def cycles(p: Position, recursive: bool, lead_in: int, period: int) -> bool:
    """The game ends where the position after ``lead_in`` rounds is back, one period later."""
    end = lead_in + period
    last = at(p, recursive, end)
    is_back = at(p, recursive, lead_in) == last and not is_over(last)
    return lead_in >= 0 and period > 0 and is_back and lasts(p, recursive, end)


def ends_in(p, recursive, final):
    return any(lasts(p, recursive, n) and at(p, recursive, n) == final for n in count())


@definition
def goes_on(p: Position, recursive: bool, n: int) -> bool:
    """Both players have cards before each of the first n rounds."""
    return not any(is_over(at(p, recursive, k)) for k in range(n))


def is_deck(cards):
    return all(cards.count(card) == 1 and card >= 0 for card in cards)


@definition
def is_valid(p: Position) -> bool:
    """The cards are distinct, and none is negative: what ``Deck`` and ``Split`` accept."""
    return is_deck(p[0] + p[1])


def winner(p):
    """The player who wins Recursive Combat from this deal."""
    return 1 if survives(p) else 2


@definition(measure=lambda end: end)
def score_above(cards: Cards, end: int) -> int:
    """What the cards above ``end`` add to the score: each times its place from the bottom."""
    place_from_the_bottom = len(cards) - (end - 1)
    return 0 if end < 1 else score_above(cards, end - 1) + place_from_the_bottom * cards[end - 1]


def score(cards):
    return score_above(cards, len(cards))


# The playing cards, by their names.

Names = tuple[str, ...]
RANKS = {
    "2": "Two",
    "3": "Three",
    "4": "Four",
    "5": "Five",
    "6": "Six",
    "7": "Seven",
    "8": "Eight",
    "9": "Nine",
    "10": "Ten",
    "J": "Jack",
    "Q": "Queen",
    "K": "King",
    "A": "Ace",
}
SUITS = {"C": "Clubs", "D": "Diamonds", "H": "Hearts", "S": "Spades"}
RED = frozenset(rank + suit for rank in RANKS for suit in "DH")
BLACK = frozenset(rank + suit for rank in RANKS for suit in "CS")
NAMES = RED | BLACK


def is_stack(cards):
    return all(cards.count(card) == 1 and card in NAMES for card in cards)


@definition(measure=lambda end: end)
def piled(cards: Names, colour: frozenset[str], end: int) -> Names:
    """The pile of one colour, once the cards above ``end`` are dealt in pairs."""
    pair = cards[end - 2], cards[end - 1]
    on_top = cards[end - 2 : end] if pair[0] in colour and pair[1] in colour else cards[:0]
    return cards[:0] if end < 2 else on_top + piled(cards, colour, end - 2)


def pile(cards, colour):
    return piled(cards, colour, len(cards))


def suit_name(number):
    """The suit of a card that is a number from 1 to 52."""
    if number <= 13:
        return "Clubs"
    if number <= 26:
        return "Diamonds"
    if number <= 39:
        return "Hearts"
    return "Spades"
