"""Stacks with faults, and the items of the assignment that each must lose."""

from tests.gallery.wrong import PLAIN, changed
from tests.submissions import mistake

RIGHT = PLAIN.read_text()
_STR, _REPR = 'return " ".join(self.pile)', 'return f"Stack({self.pile})"'
_NAMED = "card in NAMES for card in cards"
_NO_TEXT = changed(PLAIN, "def __str__", "def other").replace("def __repr__", "def another")


#: A stack, and the items that it must lose.
STACKS = {
    "right": (RIGHT, ""),
    "a stray full stop": (
        RIGHT.replace('"invalid stack"', '"invalid stack."'),
        "constructor_refusals",
    ),
    "another full stop": (
        RIGHT.replace("odd number of cards", "odd number of cards."),
        "deal_refusal",
    ),
    "plus lets a card twice": (
        changed(
            PLAIN,
            "return Stack(self.pile + other.pile)",
            "s = Stack([]); s.pile = self.pile + other.pile; return s",
        ),
        "add",
    ),
    "str is upside down": (changed(PLAIN, _STR, 'return " ".join(self.pile[::-1])'), "str"),
    "str is stale": (
        changed(PLAIN, _STR, "return self.text").replace(
            "self.pile = list(cards)", "self.pile, self.text = list(cards), ' '.join(cards)"
        ),
        "str",
    ),
    "no str and no repr": (_NO_TEXT, "str repr"),
    "no text, and bottom first": (
        (PLAIN.parent / "bottom_first.py")
        .read_text()
        .replace("def __str__", "def other")
        .replace("def __repr__", "def another")
        .replace(
            "    rank: str\n", "    rank: str\n    __repr__ = lambda self: self.rank + self.suit\n"
        ),
        "str repr",
    ),
    "no deal": (changed(PLAIN, "def deal", "def dael"), "deal deal_refusal"),
    "wrong colour": (mistake("colour from the second character"), "deal"),
    "old length": (mistake("length is remembered"), "len"),
    "repr hangs, len exits": (
        changed(PLAIN, _REPR, "while True: pass").replace(
            "return len(self.pile)", "__import__('os')._exit(0)"
        ),
        "len repr",
    ),
    "checks only five cards": (
        changed(PLAIN, _NAMED, _NAMED.replace("in cards", "in cards[:5]")),
        "constructor_refusals",
    ),
    "takes a suit in lower case": (
        changed(PLAIN, _NAMED, _NAMED.replace("card in", "(card == 'As') or card in", 1)),
        "constructor_refusals",
    ),
    "cannot draw 37": (
        changed(PLAIN, "def draw(self, n):", "def draw(self, n):\n        n -= n == 37"),
        "draw",
    ),
    "refuses every deal": (
        changed(
            PLAIN, "def deal(self):", "def deal(self):\n        assert False, 'odd number of cards'"
        ),
        "deal deal_refusal",
    ),
    "builds only the empty stack": (
        changed(PLAIN, "self.pile = list(cards)", "self.pile = [misspelt for _ in cards]"),
        "constructor len str repr draw draw_refusal deal deal_refusal add",
    ),
    "only a constructor": (
        "class Stack:\n    def __init__(self, cards):\n        self.cards = cards\n",
        "constructor_refusals len str repr draw draw_refusal deal deal_refusal add",
    ),
}
