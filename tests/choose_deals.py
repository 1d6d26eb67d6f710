"""Searches for the deals in ``crabcards/samples/chosen.txt``, and writes that file.

Run it as ``python -m tests.choose_deals`` after a change to the catalogue of mistakes. With the
names of groups as arguments, it keeps the others. ``small`` and ``full`` only ever gain deals.
"""

import sys
from collections import Counter
from functools import partial
from itertools import combinations
from random import Random

from crabcards.combat import engine
from crabcards.combat.meter import Meter
from crabcards.samples.chosen import chosen
from crabcards.solver.diagnosis import Suspect, no_evidence
from crabcards.solver.mistakes import GIVES_UP, RULES, Deviation, Part
from crabcards.solver.scores import has_sub_game
from crabcards.solver.simulation import play_as
from tests.solver import choose_long_deals
from tests.support import ROOT

# A cap on rounds shows only in long games, which ``choose_long_deals`` looks for.
SUSPECTS = [
    suspect
    for part in Part
    for suspect in no_evidence(part).suspects
    if suspect.mistake != GIVES_UP
]
# How often each suspect must give a wrong answer, and how often each pair must differ.
SHOWN = 4
TOLD_APART = 2
# The rounds that each long game must exceed, and its number of cards.
LONG_GAMES = {100: 14, 500: 24, 1000: 36, 2000: 50, 5000: 80, 10_000: 100}


def shuffled(rng, size, lean):
    """Deal 1..size in halves. A lean gives one player the better cards, and so a shorter game."""
    cards = sorted(range(1, size + 1), key=lambda card: rng.random() + lean * card / size)
    low, high = cards[: size // 2], cards[size // 2 :]
    decks = [tuple(rng.sample(half, len(half))) for half in (low, high)]
    return tuple(rng.sample(decks, 2))


def sample(rng, sizes, leans, is_wanted, number):
    """Return so many random deals that are wanted."""
    deals = []
    while len(deals) < number:
        deal = shuffled(rng, rng.choice(sizes), rng.choice(leans))
        if is_wanted(deal):
            deals.append(deal)
    return deals


def ends_like_a_real_deal(deal):
    """Tell whether both parts end soon, with one player holding all the cards."""
    games = [play_as(RULES, deal, part) for part in Part]
    return all(game.score is not None and not all(game.last_decks) for game in games)


def goals_met_by(deal, suspects):
    """Return the suspects that are wrong on the deal, and the pairs of them that it tells apart."""
    scores = {}
    for suspect in suspects:
        score = play_as(suspect.variant, deal, suspect.part).score
        if score is not None or Deviation.NO_HISTORY in suspect.variant:
            scores[suspect] = score
    goals = set()
    for suspect, score in scores.items():
        if score != play_as(RULES, deal, suspect.part).score:
            goals.add(suspect)
    for first, second in combinations(scores, 2):
        if can_be_confused(first, second) and scores[first] != scores[second]:
            goals.add((first, second))
    return goals


def can_be_confused(first, second):
    return first.part is second.part and first.mistake != second.mistake


def cover(kept, deals):
    """Add few deals until each goal is met often enough, always the one that meets the most."""
    pairs = [pair for pair in combinations(SUSPECTS, 2) if can_be_confused(*pair)]
    wanted = Counter(dict.fromkeys(SUSPECTS, SHOWN) | dict.fromkeys(pairs, TOLD_APART))
    for deal in kept:
        wanted -= Counter(goals_met_by(deal, SUSPECTS))
    involved = set()
    for goal in wanted:
        involved.update([goal] if isinstance(goal, Suspect) else goal)
    suspects = [suspect for suspect in SUSPECTS if suspect in involved]
    goals_of = {deal: goals_met_by(deal, suspects) for deal in deals if deal not in kept}
    picked = list(kept)
    while goals_of:
        best = max(goals_of, key=lambda deal: len(goals_of[deal] & wanted.keys()))
        met = goals_of.pop(best) & wanted.keys()
        if not met:
            break
        wanted -= Counter(met)
        picked.append(best)
    print("told too seldom:", list(wanted), flush=True)
    return sorted(picked, key=lambda deal: len(deal[0]))


def is_trial_deal(deal, winner, parts_differ):
    """Tell whether the deal ends soon whatever the mistake, and ends in the way that is given."""
    classic, recursive = (play_as(RULES, deal, part) for part in Part)
    if not ends_like_a_real_deal(deal) or recursive.step_count > 200 or recursive.winner != winner:
        return False
    scores_differ = classic.score != recursive.score
    if scores_differ != parts_differ or has_sub_game(deal) != parts_differ:
        return False
    games = (
        play_as(suspect.variant, deal, suspect.part)
        for suspect in SUSPECTS
        if Deviation.AS_TEXT not in suspect.variant
    )
    return all(game.score is not None and game.step_count < 3000 for game in games)


def trials(rng):
    """Return full-size deals to connect to a solver: two with no sub-game, and three with."""
    deals = []
    for winner, parts_differ in (2, False), (1, False), (2, True), (1, True), (2, True):
        is_wanted = partial(is_trial_deal, winner=winner, parts_differ=parts_differ)
        deals += sample(rng, [50], [1, 2, 3], is_wanted, 1)
    return deals


def ends_just_after(least, deal):
    _, rounds, period = engine.finish(deal, False, Meter(10**7))
    return least < rounds < 1.1 * least and not period


def long_games(rng):
    """Return classic games that end after about the rounds in ``LONG_GAMES``."""
    deals = []
    for least, size in LONG_GAMES.items():
        deals += sample(rng, [size], [0], partial(ends_just_after, least), 1)
    return deals


def spoils_part_1(deviation, deal):
    right = play_as(RULES, deal, Part.ONE).score
    return right is not None and play_as(frozenset({deviation}), deal, Part.ONE).score != right


def returning_decks(rng):
    """Return classic games that end, though one deck comes back, or each does at its own time."""
    deals = []
    for deviation in Deviation.DECK_1_ONLY, Deviation.DECK_2_ONLY, Deviation.UNORDERED:
        deals += sample(rng, [10], [0], partial(spoils_part_1, deviation), 2)
    return deals


def small_deals(rng):
    drawn = sample(rng, [6, 8, 10, 10, 10, 12, 12], [0], ends_like_a_real_deal, 12_000)
    return cover(chosen("small"), drawn)


def full_deals(rng):
    drawn = sample(rng, [50], [0, 0, 0.3, 0.6, 1, 2], ends_like_a_real_deal, 500)
    return cover(chosen("full"), drawn)


SEARCHES = {
    "trial": trials,
    "small": small_deals,
    "full": full_deals,
    "returning": returning_decks,
    "long": long_games,
    "realistic": choose_long_deals.realistic,
    "capped": choose_long_deals.capped,
}


def line_of(group, deal):
    line = f"{group}: " + " / ".join(" ".join(map(str, cards)) for cards in deal)
    if group in ("realistic", "capped"):
        line += " = " + " ".join(map(str, choose_long_deals.scores_and_rounds(deal)))
    return line


def main(groups):
    file = ROOT / "crabcards/samples/chosen.txt"
    old_lines = file.read_text().splitlines()
    lines = []
    for group, search in SEARCHES.items():
        if group in groups:
            lines += [line_of(group, deal) for deal in search(Random(22))]
        else:
            lines += [line for line in old_lines if line.startswith(f"{group}:")]
    file.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(sys.argv[1:] or SEARCHES)
