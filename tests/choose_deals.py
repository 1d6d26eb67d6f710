"""Searches for the deals in ``crabcards/checker/chosen.txt``, and writes that file (40 minutes).

Run it as ``python -m tests.choose_deals`` after a change to the catalogue of mistakes.
"""

from collections import Counter
from itertools import combinations, count
from random import Random

from crabcards.checker.solver.mistakes import CATALOGUE, RULES, Slip, play_as
from crabcards.combat import engine
from crabcards.combat.meter import Meter
from tests.support import ROOT

VARIANTS = [(m.title, part, v) for part in (1, 2) for m in CATALOGUE for v in m.variants(part)]
# How often each variant must give a wrong answer, and each pair must differ.
SHOWN, TOLD_APART = 4, 2


def shuffled(rng, size, lean=0):
    """Deal 1..size in halves. A lean gives one player the better cards, and so a shorter game."""
    cards = sorted(range(1, size + 1), key=lambda card: rng.random() + lean * card / size)
    halves = [
        tuple(rng.sample(half, len(half))) for half in (cards[: size // 2], cards[size // 2 :])
    ]
    return tuple(rng.sample(halves, 2))


def is_fair(deal):
    games = [play_as(RULES, deal, part) for part in (1, 2)]
    return all(game.score is not None and not all(game.log[-1][1]) for game in games)


def tells(deal):
    """Give the variants that are wrong on the deal, and the pairs that it tells apart."""
    right = {part: play_as(RULES, deal, part).score for part in (1, 2)}
    scores = {}
    for each in VARIANTS:
        game = play_as(each[2], deal, each[1])
        if game.score is not None or Slip.NO_HISTORY in each[2]:
            scores[each] = game.score
    wrong = {each for each, score in scores.items() if score != right[each[1]]}
    pairs = combinations(scores, 2)
    return wrong | {
        (a, b) for a, b in pairs if a[0] != b[0] and a[1] == b[1] and scores[a] != scores[b]
    }


def cover(deals):
    told = {deal: tells(deal) for deal in deals}
    wanted = Counter(
        {goal: SHOWN if len(goal) == 3 else TOLD_APART for goal in set().union(*told.values())}
    )
    print("never wrong:", [each for each in VARIANTS if each not in wanted], flush=True)
    chosen = []
    while (
        gain := wanted.keys()
        & told[best := max(told, key=lambda deal: len(told[deal] & wanted.keys()))]
    ):
        wanted -= Counter(gain)
        chosen.append(best)
        del told[best]
    print("told too seldom:", list(wanted), flush=True)
    return sorted(chosen, key=lambda deal: len(deal[0]))


def sample(rng, sizes, leans, wanted, number):
    deals = (shuffled(rng, rng.choice(sizes), rng.choice(leans)) for _ in count())
    return [next(filter(wanted, deals)) for _ in range(number)]


def probes(rng):
    """Full-size deals that end soon whatever the mistake: two with no sub-game, three with."""

    def probe(winner, differs):
        def wanted(deal):
            one, two = (play_as(RULES, deal, part) for part in (1, 2))
            if not is_fair(deal) or len(two.log) > 200 or two.log[-1][3][0] != winner:
                return False
            if (one.score != two.score, one.log != two.log) != (differs, differs):
                return False
            games = (
                play_as(variant, deal, part)
                for _, part, variant in VARIANTS
                if Slip.AS_TEXT not in variant
            )
            return all(game.score is not None and len(game.log) < 3000 for game in games)

        return sample(rng, [50], [1, 2, 3], wanted, 1)[0]

    return [probe(2, False), probe(1, False), probe(2, True), probe(1, True), probe(2, True)]


def long_games(rng):
    for least, size in (100, 14), (500, 24), (1000, 36), (2000, 50), (5000, 80), (10_000, 100):

        def wanted(deal, least=least):
            _, rounds, period = engine.finish(deal, False, Meter(10**7))
            return least < rounds < 1.1 * least and not period

        yield from sample(rng, [size], [0], wanted, 1)


def returning_decks(rng):
    """Classic games that end, though one deck comes back, or each does at its own time."""
    for slip in Slip.DECK_1_ONLY, Slip.DECK_2_ONLY, Slip.UNORDERED:

        def wanted(deal, slip=slip):
            right = play_as(RULES, deal, 1).score
            return right is not None and play_as(frozenset({slip}), deal, 1).score != right

        yield from sample(rng, [10], [0], wanted, 2)


def main():
    rng = Random(22)
    groups = {
        "probe": probes(rng),
        "small": cover(sample(rng, [6, 8, 10, 10, 10, 12, 12], [0], is_fair, 12_000)),
        "full": cover(sample(rng, [50], [0, 0, 0.3, 0.6, 1, 2], is_fair, 2_500)),
        "returning": list(returning_decks(rng)),
        "long": list(long_games(Random(1))),
    }
    lines = [
        f"{group}: " + " / ".join(" ".join(map(str, cards)) for cards in deal)
        for group, deals in groups.items()
        for deal in deals
    ]
    (ROOT / "crabcards/checker/chosen.txt").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
