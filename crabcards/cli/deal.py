"""``crabcards deal``: one red/black deal, or the distribution of many."""

import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from random import Random

from icontract import ensure, require

from crabcards import InputError, Stack
from crabcards.cards.names import RED, SUITS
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
from crabcards.display import counted


@ensure(lambda result: result == DONE, "An exit status")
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


@ensure(lambda result: len(result) > 0 and len(result) % 2 == 0, "Some pairs to deal")
def _given_stack(words: list[str]) -> Stack:
    stack = Stack.parse(read_stdin() if words == ["-"] else " ".join(words))
    if not stack:
        raise InputError("no cards were given")
    if len(stack) % 2:
        raise InputError(f"odd number of cards: {len(stack)} cannot be dealt in pairs")
    return stack


@require(lambda stack: len(stack) % 2 == 0, "Pairs to deal", enabled=True)
def _show_deal(stack: Stack, *, as_json: bool) -> None:
    cards = tuple(stack)
    red, black = map(tuple, stack.deal())
    discarded = [pair for pair in pairs(cards) if pair[0] not in red + black]
    if as_json:
        print_json({"stack": cards, "red": red, "black": black, "discarded": discarded})
        return
    rows: dict[str, Sequence[Cards]] = {"Stack": [cards], "Red": [red], "Black": [black]}
    for name, groups in (rows | {"Discarded": discarded}).items():
        _print_row(f"{name} ({sum(map(len, groups))}):", groups)


def _print_row(label: str, groups: Sequence[Cards]) -> None:
    if not sys.stdout.isatty():
        print(f"{label:16}{', '.join(map(' '.join, groups))}".rstrip())
        return
    from rich.table import Table
    from rich.text import Text

    @ensure(lambda card, result: result.plain[:-1] == card[:-1], "The same rank")
    def face(card: str) -> Text:
        suit = SUITS[card[-1]][0] if can_print("♣♦♥♠") else card[-1]
        return Text(card[:-1] + suit, style="red" if card in RED else "")

    row = Table.grid()
    row.add_row(f"{label:16}", Text(", ").join(Text(" ").join(map(face, g)) for g in groups))
    row.columns[0].width = 16
    console().print(row)


@require(lambda trials: trials >= 1, "At least one trial", enabled=True)
def _show_trials(trials: int, rng: Random, *, as_json: bool) -> None:
    deck = Stack.full()
    seen: Counter[int] = Counter()
    with progress("deals", trials) as report:
        for done in range(trials):
            red, _ = deck.shuffled(rng).deal()
            seen[len(red)] += 1
            report(done + 1)
    patterns = patterns_by_pile_size(len(RED))
    exact = {size: count / sum(patterns.values()) for size, count in patterns.items()}
    mean = sum(seen.elements()) / trials
    exact_mean = sum(size * chance for size, chance in exact.items())
    if as_json:
        sizes = [{"size": size, "count": seen[size], "exact": exact[size]} for size in exact]
        print_json({"trials": trials, "sizes": sizes, "mean": mean, "exact_mean": exact_mean})
        return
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
