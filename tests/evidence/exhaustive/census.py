"""The engine against published counts, over all n! deals of 1..n. Run it for n = 9 and 10.

Player 1 holds the larger half. The endless deals are OEIS A400411, by Daniel Okwor, and the
longest games are from his repository OrygnsCode/endless-games-of-war.
"""

import sys
from itertools import permutations
from multiprocessing import Pool

from crabcards import EndlessGameError, game_length
from tests.support import no_replay, split

# For each n, the number of endless deals and the rounds of the longest finite game.
PUBLISHED = {
    2: (0, 1),
    3: (0, 3),
    4: (0, 6),
    5: (30, 8),
    6: (0, 15),
    7: (2_304, 15),
    8: (0, 26),
    9: (218_680, 28),
    10: (395_940, 49),
}


def census_under(n, first):
    endless = longest = 0
    half = (n + 1) // 2
    with no_replay():
        for rest in permutations(set(range(1, n + 1)) - {first}):
            try:
                deal = split((first, *rest[: half - 1]), rest[half - 1 :])
                longest = max(longest, game_length(deal))
            except EndlessGameError:
                endless += 1
    return endless, longest


def census(n, starmap):
    endless, longest = zip(
        *starmap(census_under, [(n, top) for top in range(1, n + 1)]), strict=True
    )
    return sum(endless), max(longest)


if __name__ == "__main__":
    with Pool() as pool:
        for n in 9, 10:
            found = census(n, pool.starmap)
            print(
                f"n = {n}: {found[0]:,} endless deals, and the longest game has {found[1]} rounds"
            )
            if found != PUBLISHED[n]:
                sys.exit(f"published: {PUBLISHED[n]}")
