"""Searches for the long deals in ``chosen.txt``. ``tests/choose_deals.py`` writes them there."""

from functools import cache
from itertools import count
from random import Random

from crabcards import RoundLimitError
from crabcards.combat import engine
from crabcards.combat.meter import Meter
from crabcards.solver.mistakes import GIVES_UP, WITH_SHORTCUT, Part
from crabcards.solver.simulation import MAX_STEPS, play_as

# No deal is much longer than the longest real input.
MOST_ROUNDS = 3_000_000
# How often each cap must give a wrong answer.
SHOWN = 3


class PlainGame:
    """Plays part 2 as a plain solver does, and measures it. It raises beyond ``limit`` rounds."""

    def __init__(self, deal, limit=MOST_ROUNDS, shortcut=False):
        self.limit = limit
        self.shortcut = shortcut
        #: In all games together, in the outermost, and in the longest single one.
        self.rounds = self.outermost = self.longest = 0
        #: The most rounds that player 2 needs to win a sub-game of the outermost game.
        self.longest_win = 0
        self.decks = [list(deck) for deck in deal]
        self._first_wins(*self.decks, depth=0)

    def _first_wins(self, one, two, depth):
        if self.shortcut and depth > 0 and max(one) > max(two):
            return True
        seen = set()
        while one and two and (position := (bytes(one), bytes(two))) not in seen:
            seen.add(position)
            card1, card2 = one.pop(0), two.pop(0)
            if len(one) >= card1 and len(two) >= card2:
                first_wins = self._first_wins(one[:card1], two[:card2], depth + 1)
            else:
                first_wins = card1 > card2
            if first_wins:
                one += card1, card2
            else:
                two += card2, card1
        self.rounds += len(seen)
        if self.rounds > self.limit:
            raise RoundLimitError(self.limit)
        self.longest = max(self.longest, len(seen))
        if depth == 0:
            self.outermost = len(seen)
        if depth == 1 and not one:
            self.longest_win = max(self.longest_win, len(seen))
        return len(one) > 0


@cache
def played(deal, limit=MOST_ROUNDS, shortcut=False):
    """Return the game, or None if it is too long or ends by repetition, as no real input does."""
    try:
        game = PlainGame(deal, limit, shortcut)
    except RoundLimitError:
        return None
    return None if all(game.decks) else game


def score_of(decks):
    return sum(weight * card for weight, card in enumerate(max(decks, key=len)[::-1], start=1))


def scores_and_rounds(deal):
    """Return the scores of both parts, and then their rounds."""
    classic_decks, classic_rounds, _ = engine.finish(deal, False, Meter(MOST_ROUNDS))
    game = played(deal)
    return score_of(classic_decks), score_of(game.decks), classic_rounds, game.rounds


def real_deals(rng):
    """Yield deals of 50 cards that end in part 1, each with its rounds there."""
    while True:
        cards = tuple(rng.sample(range(1, 51), 50))
        deal = cards[:25], cards[25:]
        _, rounds, period = engine.finish(deal, False, Meter(10**9))
        if not period:
            yield deal, rounds


def is_quick_for_us(deal):
    """Tell whether the simulation gets to the end, so that it can foretell a solver with a cap."""
    game = played(deal, MAX_STEPS, shortcut=True)
    return game is not None and play_as(WITH_SHORTCUT, deal, Part.TWO).score is not None


@cache
def quick_deals():
    """Return many deals that the shortcut makes short, each with its game under the shortcut."""
    deals = real_deals(Random(1))
    drawn = [next(deals)[0] for _ in range(8_000)]
    games = {deal: played(deal, MAX_STEPS, shortcut=True) for deal in drawn}
    return {deal: game for deal, game in games.items() if game is not None}


def first_within(deals, least, most):
    for deal in deals:
        game = played(deal, most)
        if game is not None and game.rounds >= least and is_quick_for_us(deal):
            return deal
    raise LookupError(f"no deal takes from {least} to {most} rounds")


def first_from(seed, is_hard):
    """Return the first hard deal from a seed on. Such deals are rare, so start at a known one."""
    for number in count(seed):
        deal, _ = next(real_deals(Random(number)))
        if played(deal) and is_hard(deal):
            return deal


def realistic(rng):
    """Return ever longer deals, each of them hard in some way for its length."""
    games = quick_deals()
    long_in_part_1 = (deal for deal, rounds in real_deals(rng) if rounds > 2_000)
    by_longest_win = sorted(games, key=lambda deal: -games[deal].longest_win)
    return [
        # The usual caps show on these two, where we can foretell them.
        first_within(long_in_part_1, 20_000, 35_000),
        first_within(by_longest_win, 100_000, 160_000),
        # These two are long for a solver with the shortcut too.
        first_from(7_213, lambda deal: played(deal, shortcut=True).longest > 10_000),
        first_from(2_885, lambda deal: played(deal, shortcut=True).rounds > 900_000),
        first_from(12_412, lambda deal: played(deal).outermost > 2_000),
        first_from(7_489, lambda deal: played(deal).longest > 190_000),
    ]


def capped(rng):
    """Return deals on which each cap of the catalogue is wrong often enough to be named."""
    games = quick_deals()
    picked = []
    for variant in reversed(GIVES_UP.variants(Part.TWO)):
        (cap,) = variant - WITH_SHORTCUT
        for deal in [*picked, *games]:
            if sum(goes_wrong(variant, other) for other in picked) >= SHOWN:
                break
            rounds = games[deal].longest_win if cap.spares_outermost else games[deal].outermost
            shows = rounds > cap.rounds and goes_wrong(variant, deal)
            if shows and deal not in picked and played(deal, 1_000_000):
                picked.append(deal)
        else:
            print("shown too seldom:", cap, flush=True)
    return sorted(picked, key=lambda deal: played(deal).rounds)


@cache
def goes_wrong(variant, deal):
    right, wrong = (play_as(way, deal, Part.TWO).score for way in (WITH_SHORTCUT, variant))
    return None not in (right, wrong) and right != wrong
