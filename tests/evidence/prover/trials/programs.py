"""Generates programs in the prover's subset, with aliasing, mutation, errors and huge integers.

In a template, ``{int}`` stands for any expression of that type, and ``{block}`` for statements.
"""

import re
import textwrap
from collections import deque

from tests.evidence.prover.meaning import SLICES
from tests.evidence.prover.trials.fixtures import Box, Hand

HUGE = 2**63, -(2**64), 10**30

#: For each type: its plain expressions, and after "--" those that have others in them.
_EXPRESSIONS = {
    "int": """
        n; m; 0; 1; 2; -1; box.count; len(one); 2**63
        --
        {int} + {int}; {int} - {int}; {int} * {int}; {int} // 2; {int} % 3; -{int}; abs({int})
        {int} if {test} else {int}; {int} or {int}; {int} and {int}
        len({cards}); len({list}); len({queue}); len(set({cards})); len(table); len({hand})
        len(boxes); len(set({named}))
        {cards}[{index}]; {list}[{index}]; {pair}[{index} % 3 - 1]; table[{pair}]
        {cards}.count({int}); sum({pair}); sum(accumulate({cards})); min({pair})
        min({int}, {int}); max({int}, {int}); min({list}); max({list}); max({cards})
        min({cards}, default={int}); max({cards}, default={int})
    """,
    "index": "0; -1; 1; 0; -1; -2; n % 2; -(m % 3); n",
    "bound": "0; 1; 2; -1; -2; n; m; len(one) - 1; 2**63; -(2**63)",
    "effect": """
        one.pop(); box.items.pop(); queue.popleft(); box.put(n); pushed(two); pushed(one, card=m)
        --
        {effect} + {int}; {int} - {effect}; {list}[{effect} % 2]; pushed({list}, {int})
    """,
    "test": """
        flag; one; n; cards; queue
        --
        {bool}; {bool}; {bool}; {int}; {list}; not {test}; {test} and {test}; {test} or {test}
    """,
    "bool": """
        flag; n < m; n == 1; True; WATCHER.get() is None; NotImplemented is NotImplemented
        --
        {int} < {int}; {int} <= {int} < {int}; {int} > {int}; {int} >= {int}; {int} != {int}
        {bool} == {bool}; not {test}; {bool} and {bool}; {bool} or {bool}
        {cards} == {cards}; {cards} == {pair}; {pair} == {cards}; {pair} != {pair}; {pair} == ()
        ({cards}, {cards}) == ({cards}, {cards}); {list} == {list}; {queue} == {queue}
        {set} == {set}; {set} == set(); set({names}) <= COLOUR; {names} == {names}
        {int} in {cards}; {int} in {list}; {int} not in {set}; {int} in {pair}
        {pair} in [{pair}, {pair}]; {pair} in table; {name} in COLOUR
        halved({int}) is None; None == halved({int}); {position} is None; {position} == None
        None == {position}; {queue} is {queue}; box is {box}; card_named({name}) is box
        card_named({name}) == {name}; tuple(map(card_named, {names})) == {names}
        card_named({name}) in COLOUR; all(card in COLOUR for card in {named})
        {hand} == {hand}; {hand} != {hand}; Seat({hand}, {int}) == Seat({hand}, number={int})
        tuple(Side)[{int} % 2] is Side.LEFT; type({int}) is int; type({list}) in (list, tuple)
        type({cards}) is list; isinstance({int}, int | list); isinstance({list}, int | list)
        isinstance({cards}, int | list); isinstance({name}, str); isinstance({hand}, Hand)
        isinstance(card_named({name}), str); isinstance(part, slice); isinstance(thing, Hand)
        all({bool} for m in {cards}); all(m > {int} for m in {list}); all({bool} for m in {pair})
        all({cards}[m] != n for m in range({int} % 4))
    """,
    "position": "(cards, cards) if flag else None; None if n < m else (n, m)",
    "name": "'2D'; 'AS'; 'joker'; names[0]; names[-1]",
    "named": "tuple(map(card_named, {names})); list(tuple(map(card_named, {names})))",
    "names": """
        names
        --
        tuple(map(str.__str__, {named}))
        {names}[{bound}:]; tuple(map(str.__str__, {names})); tuple(map(str.__str__, list({names})))
    """,
    "pair": """
        (n, m); (0, 1); (1, 1)
        --
        ({int}, {int}); tuple(zip({cards}, {cards}, strict=True))[0]; {pair} if {test} else {pair}
    """,
    "cards": """
        cards; cards; hand.cards; tuple(one)
        --
        {cards} + {cards}; {cards} + {pair}; {pair} + {cards}; {cards} if {test} else {cards}
        {cards}[{bound}:]; {cards}[:{bound}]; {cards}[{bound}:{bound}]; {cards}[part]
        {cards}[::2]; {cards}[1::2]; tuple({list}); tuple({queue}); tuple({cards})
        tuple(map(int, {cards})); tuple(map(int, {list})); tuple(copy(iter({cards})))
        Holder({hand}).hand.cards
    """,
    "list": """
        one; two; box.items
        --
        one; two; {list} + {list}; list({cards}); {list} if {test} else {list}; {list} or {list}
        {list}[{bound}:]; {list}[:{bound}]; {list}[{bound}:{bound}]; {list}[::2]; {list}[1::2]
    """,
    "queue": "queue; other_queue -- deque({cards}); {queue}.copy()",
    "set": "set(cards); set(two) -- set({cards}); set({list}); {set} | {set}; {set} & {set}",
    "hand": "hand -- Hand({cards})",
    "box": "box; other_box -- Box({int}, {list})",
}
_STATEMENTS = """
    n = {int}; m = {int}; n = {effect}; flag = {bool}; flag = {bool}; flag = {bool}; flag = {bool}
    cards = {cards}; names = {names}; hand = {hand}; n, m = {pair}; n += {int}; m -= {effect}
    cards += {cards}; box.count += {effect}; one = {list}; two = one = {list}; one, two = two, one
    box.items = {list}; one = box.items = one[0:]; box = {box}; queue = {queue}
    {list}.append({int}); one += {pair}; box.items += {pair}; del {list}[:{bound}]
    {queue}.extend({pair}); table[{pair}] = {int}; {effect}
    boxes.append(Box({int}, list({cards})))|n = boxes.pop().put({int})
    if {test}:|    {block}; if {test}:|    {block}|else:|    {block}
    if (found := halved({int})) is not None:|    m = found
    if {bool} and {bool}:|    raise Refusal({int}); if {bool} and {bool}:|    return {int}
    watcher = WATCHER.get()|if watcher is not None:|    watcher({int})
"""
_LOOPS = """
    for m in {cards}:|    {turn}; for m in range({int} % 4):|    {turn}
    for n, m in islice(zip(one, two), 4):|    {turn}
    for n, m in islice(zip({list}, {list}), {int} % 5):|    {turn}
    a = box.items|for n, m in islice(zip(a, two), 4):|    {turn}
    for n, m in islice(zip(one, two), {int}):|    break
    while fuel > 0 and {test}:|    fuel -= 1|    {turn}
"""
# The last may leave the loop walking a list that no variable of the next turn has.
_TURNS = """
    {block}; {block}|if {test}:|    break; {block}|box.count += m
    stale = box.items|a = box.items = stale[0:]|stale.append(9)|a.append(n)|two.append(m)
"""
_CLAUSES = """
    @ensure(lambda {parameters}: {bool} or {bool} or {bool})
    @require(lambda {parameters}: {bool} or {bool} or {bool})
    @snapshot(lambda one: tuple(one)[:1], "top")|@ensure(lambda one, OLD: OLD.top == tuple(one)[:1])
"""
#: Near the subset. Each must be refused, or else be right.
OUTSIDE = {
    ":= in a generator": "flag = any((n := m + 1) < 0 for m in (n, 1))",
    "a change inside any()": "flag = any(pushed(one) > 0 for m in (0, 1))",
    "a change inside all()": "flag = all(pushed(one) < 0 for m in (0, 1))",
    "&= on a shared set": "a = b = set(cards)|b &= set(one)|n = 1 if 1 in a else 0",
    "a field that is not compared": "flag = Loose(n, 0) == Loose(n, 1)",
    "a constructor with a result": "n = Chatty(n).number",
    "a generator function": "flag = isinstance(lazy(n), int)",
    "a clause that uses an iterator up": "cards = tuple(watched_iterator(cards))",
    "a callback's result": "f = WATCHER.get()|if f is not None:|    flag = f(n) is None",
    "a copy of a map": "a = map(int, cards)|n = len(tuple(copy(a))) + len(tuple(a))",
    "a keyword for a built-in": "n = len(value=cards)",
    "a list that only the loop has": (
        "a = box.items|for n, m in islice(zip(a, two), 4):|    stale = a|    a = box.items = a[0:]"
        "|    stale.append(9)|    a.append(n)|    two.append(m)"
    ),
}

_HEAD = """\
from collections import deque
from copy import copy
from itertools import accumulate, islice
from icontract import ensure, require, snapshot
from crabcards.cards.card import card_named
from tests.evidence.prover.trials.fixtures import *
"""
_PARAMETERS = {
    "n": "int",
    "m": "int",
    "flag": "bool",
    "cards": "Cards",
    "names": "Names",
    "one": "list[int]",
    "two": "list[int]",
    "queue": "deque[int]",
    "other_queue": "deque[int]",
    "hand": "Hand",
    "box": "Box",
    "other_box": "Box",
    "part": "slice",
    "thing": "Hand | object",
}
_START = [
    "fuel = 3",
    "table: dict[tuple[int, int], int] = {}",
    "table[0, 1] = 5",
    "boxes: list[Box] = []",
]
_END = "return n, m, flag, cards, names, one, two, queue, hand, box, table"


def _split(templates):
    parts = (part.strip() for part in re.split(r"[;\n]", templates))
    return [part for part in parts if part]


# The programs start with each template in turn, so that a short run has them all.
_OPENINGS = [
    f"{variable} = {template}"
    for kind, variable in {"int": "n", "bool": "flag", "cards": "cards", "list": "one"}.items()
    for template in _split(_EXPRESSIONS[kind].replace("--", ""))
]
_OPENINGS += _split(_STATEMENTS) + 8 * _split(_LOOPS)


class Writer:
    """Fills templates at random. Beyond a depth it takes only the plain ones."""

    def __init__(self, rng):
        self.rng = rng
        self.in_clause = False

    def _expression(self, kind, depth):
        plain, _, nested = _EXPRESSIONS[kind].partition("--")
        goes_on = nested and self.rng.random() < 0.9 / (1 + depth**2 / 2)
        templates = _split(nested if goes_on else plain)
        if self.in_clause:
            templates = [text for text in templates if not re.search("table|boxes", text)]
        return f"({self.filled(self.rng.choice(templates), depth + 1)})"

    def _statements(self, templates, depth, most=1):
        templates = _split(templates)
        if depth > 1:
            templates = [text for text in templates if "{block}" not in text] or templates
        chosen = self.rng.choices(templates, k=self.rng.randint(1, most))
        return "\n".join(self.lines(template, depth + 1) for template in chosen)

    def filled(self, template, depth):
        return re.sub(r"\{(\w+)\}", lambda hole: self._expression(hole[1], depth), template)

    def lines(self, template, depth=0):
        """Fill a template for statements, in which a bar without spaces starts a new line."""
        lines = []
        for line in re.split(r"(?<! )\|", template):
            indent = line[: len(line) - len(line.lstrip())]
            if line.strip() == "{block}":
                lines.append(textwrap.indent(self._statements(_STATEMENTS, depth, 2), indent))
            elif line.strip() == "{turn}":
                lines.append(textwrap.indent(self._statements(_TURNS, 0), indent))
            else:
                lines.append(self.filled(line, 0))
        return "\n".join(lines)

    def _clause(self):
        self.in_clause = True
        template = self.rng.choice(_split(_CLAUSES))
        clause = self.lines(template.replace("{parameters}", ", ".join(_PARAMETERS)))
        self.in_clause = False
        return clause

    def program(self, number, planted=None):
        """Give the source of a module with one function, ``program``."""
        body = list(_START)
        if planted:
            body.append(self.lines(planted))
        else:
            body.append(self.lines(_OPENINGS[number % len(_OPENINGS)]))
            body.append(self._statements(_STATEMENTS, 0, 2))
            if not re.search("^(for|while) ", "\n".join(body), re.M) and self.rng.random() < 0.3:
                body.append(self._statements(_LOOPS, 0))
            body.append(self._statements(_STATEMENTS, 0, 2))
        clause = self._clause() if not planted and self.rng.random() < 0.2 else ""
        parameters = ", ".join(f"{name}: {annotation}" for name, annotation in _PARAMETERS.items())
        statements = textwrap.indent("\n".join([*body, _END]), "    ")
        return f"{_HEAD}{clause}\ndef program({parameters}):\n{statements}\n"


def arguments(rng):
    """Give arguments for a program. Some of them may be one and the same object."""

    def number():
        return rng.choice(HUGE) if rng.random() < 0.1 else rng.randint(-1, 3)

    def numbers():
        return [number() for _ in range(rng.choice([0, 1, 2, 2, 3, 3, 4, 5]))]

    def shared(value, otherwise):
        return value if rng.random() < 0.25 else otherwise

    one, queue = numbers(), deque(numbers())
    two = shared(one, numbers())
    box = Box(rng.randint(-2, 2), shared(one, shared(two, numbers())))
    return {
        "n": number(),
        "m": number(),
        "flag": rng.random() < 0.5,
        "cards": tuple(numbers()),
        "names": tuple(rng.choices(["2D", "AH", "AS", "AS", "joker"], k=rng.randint(0, 3))),
        "one": one,
        "two": two,
        "queue": queue,
        "other_queue": shared(queue, deque(numbers())),
        "hand": Hand(tuple(numbers())),
        "box": box,
        "other_box": shared(box, Box(0, shared(box.items, numbers()))),
        "part": rng.choice(SLICES),
        "thing": shared(Hand((1,)), 1.5),
    }
