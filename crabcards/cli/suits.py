"""``crabcards suits``: the suit count, and its test of fairness."""

from argparse import Namespace
from collections import Counter
from random import Random

from crabcards import Fairness, Suit, count_suits, suit_fairness
from crabcards.cards.fairness import MIN_EXPECTED
from crabcards.cli.terminal import DONE, bar, console, print_json, progress, table
from crabcards.contracts import ensure

# Deals between two reports of progress. One generator serves all, so the counts are the same.
DEALS_PER_BATCH = 100_000


def run(options: Namespace) -> int:
    """Count the suits."""
    counts = _count_in_batches(options.deals, Random(options.seed))
    fairness = suit_fairness(counts) if options.test else None
    if options.json:
        named = {suit.value.lower(): count for suit, count in counts.items()}
        result = {"deals": options.deals, "counts": named}
        if fairness is not None:
            result["test"] = vars(fairness)
        print_json(result)
        return DONE
    print("Count of each suit:")
    for suit, count in counts.items():
        print(f"{suit.value}: {count}")
    if fairness is not None:
        _show_test(counts, fairness)
    return DONE


@ensure(lambda deals, result: result.total() == deals, "Each deal is counted once")
def _count_in_batches(deals: int, rng: Random) -> Counter[Suit]:
    counts = Counter(dict.fromkeys(Suit, 0))
    with progress("deals", deals) as report:
        for done in range(0, deals, DEALS_PER_BATCH):
            counts.update(count_suits(min(DEALS_PER_BATCH, deals - done), rng))
            report(counts.total())
    return counts


def _show_test(counts: Counter[Suit], fairness: Fairness) -> None:
    chart = table("Suit", "Expected", "Difference", "Count", numeric=("Expected", "Difference"))
    longest = max(1, *counts.values())
    for suit, count in counts.items():
        difference = count - fairness.expected
        chart.add_row(
            suit.value, f"{fairness.expected:.2f}", f"{difference:+.2f}", bar(count / longest)
        )
    print()
    console().print(chart)
    if fairness.p_value is None:
        print(
            f"Too few deals for the chi-square test: it needs {MIN_EXPECTED * len(Suit)} or more."
        )
        return
    print(f"Chi-square: {fairness.statistic:.3f}, 3 degrees of freedom, p = {fairness.p_value:.3g}")
    print(f"Fair deals are at least this uneven {fairness.p_value:.1%} of the time.")
