"""``crabcards deal``: one red/black deal, or the distribution of many."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from random import Random

from crabcards import InputError, Stack
from crabcards.cards.names import RED, SUITS, spellings
from crabcards.cards.odds import patterns_by_pile_size
from crabcards.cards.words import Cards, pairs
from crabcards.cli.terminal import (
    DONE,
    bar,
    can_print,
    complain,
    console,
    print_json,
    progress,
    read_stdin,
    table,
)
from crabcards.contracts import ensure
from crabcards.display import counted

_LABEL_WIDTH = 16


def run(options: Namespace) -> int:
    """Deal once, or ``--trials`` times."""
    rng = Random(options.seed)
    if options.trials and options.cards:
        raise InputError("--trials deals full decks, so it takes no cards")
    if options.trials:
        _show_trials(options.trials, rng, as_json=options.json)
    elif options.cards:
        _show_deal(_given_stack(options.cards), as_json=options.json)
        if options.seed is not None:
            complain("--seed had no effect: given cards are dealt in the given order")
    else:
        _show_deal(Stack.full().shuffled(rng), as_json=options.json)
    return DONE


def _given_stack(words: list[str]) -> Stack:
    stack = Stack.parse(read_stdin() if words == ["-"] else " ".join(words))
    if not stack:
        raise InputError("no cards were given")
    if len(stack) % 2:
        raise InputError(f"odd number of cards: {len(stack)} cannot be dealt in pairs")
    return stack


@ensure(
    lambda result: all((first in RED) != (second in RED) for first, second in result),
    "Each discarded pair has a red and a black card",
)
@ensure(
    lambda cards, piled, result: sorted(chain(piled, *result)) == sorted(cards),
    "Each card is on a pile or discarded, and not both",
)
def discarded_pairs(cards: Cards, piled: Cards) -> list[Cards]:
    """Return the pairs of a stack that a deal has put on neither pile."""
    return [pair for pair in pairs(cards) if pair[0] not in piled]


def _show_deal(stack: Stack, *, as_json: bool) -> None:
    cards = tuple(stack)
    red, black = map(tuple, stack.deal())
    discarded = discarded_pairs(cards, red + black)
    if as_json:
        print_json({"stack": cards, "red": red, "black": black, "discarded": discarded})
        return
    _print_row("Stack", [cards])
    _print_row("Red", [red])
    _print_row("Black", [black])
    _print_row("Discarded", discarded)


@ensure(
    lambda card, result: result.lower() in spellings(card), "The text reads back as the same card"
)
def with_symbol(card: str) -> str:
    """Write a card with the symbol of its suit, as in ``10♥``."""
    rank = card[:-1]
    symbol = SUITS[card[-1]][0]
    return rank + symbol


def _print_row(name: str, groups: Sequence[Cards]) -> None:
    """Print groups of cards with commas between them. A terminal gets symbols and colour."""
    label = f"{name} ({sum(map(len, groups))}):".ljust(_LABEL_WIDTH)
    if not sys.stdout.isatty():
        line = label + ", ".join(" ".join(group) for group in groups)
        print(line.rstrip())
        return
    from rich.table import Table
    from rich.text import Text

    has_symbols = can_print("♣♦♥♠")
    group_texts = []
    for group in groups:
        faces = [
            Text(with_symbol(card) if has_symbols else card, style="red" if card in RED else "")
            for card in group
        ]
        group_texts.append(Text(" ").join(faces))
    row = Table.grid()
    row.add_row(label, Text(", ").join(group_texts))
    row.columns[0].width = _LABEL_WIDTH
    console().print(row)


def _count_pile_sizes(trials: int, rng: Random) -> Counter[int]:
    """Deal shuffled full decks, and count how often the red pile has each size."""
    deck = Stack.full()
    seen: Counter[int] = Counter()
    with progress("deals", trials) as report:
        for done in range(1, trials + 1):
            red, _ = deck.shuffled(rng).deal()
            seen[len(red)] += 1
            report(done)
    return seen


def _show_trials(trials: int, rng: Random, *, as_json: bool) -> None:
    seen = _count_pile_sizes(trials, rng)
    patterns = patterns_by_pile_size(len(RED))
    exact = {size: count / sum(patterns.values()) for size, count in patterns.items()}
    mean = sum(seen.elements()) / trials
    exact_mean = sum(size * chance for size, chance in exact.items())
    if as_json:
        sizes = [{"size": size, "count": seen[size], "exact": exact[size]} for size in exact]
        print_json({"trials": trials, "sizes": sizes, "mean": mean, "exact_mean": exact_mean})
        return
    # The two columns without a heading hold the bars.
    chart = table("Pile", "Dealt", "", "Exact", " ", numeric=("Pile", "Dealt", "Exact"))
    longest = max(*exact.values(), max(seen.values()) / trials)
    for size, chance in exact.items():
        share = seen[size] / trials
        chart.add_row(
            str(size), f"{share:.2%}", bar(share / longest), f"{chance:.2%}", bar(chance / longest)
        )
    print(f"Cards in each pile, over {counted(trials, 'shuffled deck')}:")
    console().print(chart)
    print(f"Mean: {mean:.3f} dealt, {exact_mean:.3f} exact")
