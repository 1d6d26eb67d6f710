"""Each bug is found, and its smallest call is printed as code that fails when it is pasted."""

import pytest

from tests.generation.samples import wrong
from tests.generation.verdicts import Verdict, ids_of, marked, paste, verdict_on
from tests.support import python

VIOLATIONS = {
    "last_card": "last_card(52)",
    "deck_size": "deck_size(Deck([0, 1]), Suit.SPADES)",
    "magnitude": "magnitude(float('nan'))",
    "total": "total(1)",
    "options": "options(a=0)",
    "bad_default": "bad_default(offset=False)",
    "clears": "clears([0])",
    "kelvin": "kelvin(-274)",
    "accepts": "accepts(lambda *_, **__: False)",
    "Impossible.__init__": "Impossible()",
    "cached": "cached(0)",
    "later": "asyncio.run(later())",
    "Queue.size": "queue = Queue(); queue.put(0); queue.size()",
    "Queue.take": "queue = Queue(); queue.put(0); queue.put(0); queue.take()",
    "Queue.is_fine": "Queue().is_fine",
    "both_empty": (
        "queue = Queue(); queue.put(0); queue2 = Queue(); queue2.put(0); both_empty(queue, queue2)"
    ),
    "Path.is_short": "path = Path(); path = path.longer(); path = path.longer(); path.is_short()",
    "SmallTally.bump": "SmallTally().bump()",
    "Tally.bump": "SmallTally().bump()",
    "Order.refund": "order = Order(); order.pay(); order.ship(); order.refund()",
    "Purse.pay": "Purse().pay()",
    "opens": "key = Key(); opens([key], key)",
    "triple": "triple(1)",
    "Twice.__init__": "Twice(-1)",
    "Twice.__post_init__": "Twice(-1)",
    "Span.__init__": "Span(-1)",
    "Span.__post_init__": "Span(-1)",
}
FAILURES = {name: Verdict("ViolationError", call) for name, call in VIOLATIONS.items()} | {
    "Marks.__init__": Verdict("ZeroDivisionError", "Marks([])"),
    "join": Verdict("IndexError", "join('', '')"),
    "inverses": Verdict("ZeroDivisionError", "list(inverses(3))"),
    "inverses_later": Verdict(
        "ZeroDivisionError",
        "async def main():\n    async for _ in inverses_later(3): pass\nasyncio.run(main())",
    ),
    "nested": Verdict("KeyError", "with nested(0):\n    pass"),
    "nested_later": Verdict(
        "KeyError", "async def main():\n    async with nested_later(0): pass\nasyncio.run(main())"
    ),
    "setting": Verdict("ValueError", "setting('==')"),
    "Dial.__init__": Verdict("ValueError", "Dial(-1)"),
    "Dial.level (setter)": Verdict("ValueError", "Dial(0).level = -1"),
}
SLOW_FAILURES = ["Path.is_short", "Queue.take", "both_empty", "deck_size", "magnitude", "setting"]
RIGHT = sorted(set(ids_of(wrong)) - {"roll", *FAILURES})


@pytest.mark.parametrize("function", marked(FAILURES, slow=SLOW_FAILURES))
def test_the_bug_is_found_and_can_be_pasted(function):
    verdict = verdict_on(wrong, function, examples=1000)
    assert verdict == FAILURES[function]
    with pytest.raises(Exception) as raised:
        paste(verdict.text, wrong)
    assert raised.typename == verdict.end


@pytest.mark.parametrize("function", marked(RIGHT, slow=["Order.pay", "Order.ship"]))
def test_the_bug_of_one_function_is_not_blamed_on_another(function):
    verdict = verdict_on(wrong, function)
    assert verdict.end == "passed"
    assert verdict.text == "" or "proved on all" in verdict.text


@pytest.mark.slow
def test_a_random_generator_is_written_with_its_seed(tmp_path):
    # The library's own tests register a strategy for it, which would be used instead.
    code = "from tests.generation.verdicts import *; from tests.generation.samples import wrong;"
    assert (
        python("-c", code + "print(verdict_on(wrong, 'roll').text)", cwd=tmp_path).stdout
        == "roll(Random(0))\n"
    )
