"""Suit-count scripts, in the ways that students write them. Each is one change to ``SCRIPT``."""

from textwrap import indent

SCRIPT = """import random
names, counts = ["Clubs", "Diamonds", "Hearts", "Spades"], [0, 0, 0, 0]
for deal in range(1000):
    n = random.randint(1, 52)
    counts[(n - 1) // 13] += 1
for name, count in zip(names, counts):
    print(f"{name}: {count}")
"""
_DRAW, _SUIT, _LINE = "random.randint(1, 52)", "(n - 1) // 13", 'f"{name}: {count}"'
_REPORT = SCRIPT[SCRIPT.index("for name") :]

RIGHT = {
    "the number first, and a total": (
        _REPORT,
        _REPORT.replace(_LINE, "count, name.lower()[:-1]") + "print('Total', 1000)",
    ),
    "ranges and shares": (_LINE, 'f"{name} (1-13): {count} of 1,000 ({count / 10}%)"'),
    "a table": (_REPORT, "print(*names); print(*counts)"),
    "sorted, in a dictionary": (
        _REPORT,
        "print(dict(sorted(zip('♣♦♥♠', counts), key=lambda p: -p[1])))",
    ),
    "bare numbers": (_REPORT, "print(counts)"),
    "another language": (
        '"Clubs", "Diamonds", "Hearts", "Spades"',
        '"Kreuz", "Karo", "Herz", "Pik"',
    ),
    "each deal, and a question": (
        "    counts[",
        "    print(deal, names[(n - 1) // 13], n); deal or input()\n    counts[",
    ),
    "an exit": (_REPORT, _REPORT + "input('Press Enter'); raise SystemExit"),
    "other questions first": (
        "import random",
        "[int(input('Mark? ')) for _ in 'abcd']\nimport random",
    ),
    "asks whether to start": (
        "import random",
        "import random\nif input('Deal? (y/n) ') != 'y': exit()",
    ),
    "again and again": (
        SCRIPT,
        "while True:\n" + indent(SCRIPT, "    ") + "    if input() == 'n': break",
    ),
    "an error after the counts": (_REPORT, _REPORT + "print(next_question)"),
    "a chart by a library that we lack": (
        _REPORT,
        "import no_charts\n" + _REPORT + "no_charts.bar(counts)",
    ),
    "a stream of its own": (
        "import random",
        "import io, random, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer, 'utf-8')",
    ),
    "a deck of its own, by ranks": (
        f"{_DRAW}\n    counts[{_SUIT}]",
        "random.choice([(r, suit) for r in range(13) for suit in range(4)])\n    counts[n[1]]",
    ),
    "shuffles before it chooses": (
        _DRAW,
        "random.choice((deck := list(range(1, 53)), random.shuffle(deck))[0])",
    ),
    "another exercise afterwards": (_REPORT, _REPORT + "print('A die:', random.randint(1, 6))"),
    "logged, and uniform": (
        SCRIPT,
        "import logging\n"
        + SCRIPT.replace("print", "logging.warning").replace(_DRAW, "int(random.uniform(1, 53))"),
    ),
    "from 0": (_DRAW, "random.randrange(52) + 1"),
    "a fraction": (_DRAW, "int(random.random() * 52) + 1"),
    "a generator of its own": (_DRAW, "random.Random(deal).choice(range(1, 53))"),
    "all at once": (
        f"deal in range(1000):\n    n = {_DRAW}",
        "n in random.choices(range(1, 53), k=1000):",
    ),
}
WRONG = {
    "14 is counted as a club; it is a diamond": (_SUIT, f"{_SUIT} - (n == 14)", "suits"),
    "52 is not counted; it is a spade": ("+= 1", "+= n < 52", "suits"),
    "27 is counted as a spade; it is a heart (also": (
        '"Hearts", "Spades"',
        '"Spades", "Hearts"',
        "suits",
    ),
    "13 is counted as a club and as a diamond": ("+= 1", "+= 1; counts[1] += n == 13", "suits"),
    "52 raises IndexError": (_SUIT, f"{_SUIT} + (n == 52)", "suits"),
    "draws from 0 to 52": (_DRAW, "max(1, random.randint(0, 52))", "range"),
    "draws from 1 to 51": (_DRAW, "random.randrange(1, 52)", "range"),
    "rounds its fractions": (_DRAW, "round(random.random() * 51) + 1", "range"),
    "its deck counts as Clubs: 14": (
        f"{_DRAW}\n    counts[{_SUIT}]",
        "random.choice([0] * 14 + [1] * 12 + [2, 3] * 13)\n    counts[n]",
        "suits",
    ),
    "999 deals": ("range(1000)", "range(1, 1000)", "deals"),
    "Clubs: 2": ("[0, 0, 0, 0]", "[1, 0, 0, 0]", "counts"),
}
UNSTEERED = {
    "a shuffle": (_DRAW, "random.sample(range(1, 53), 1)[0]"),
    "a rank and a suit": (_DRAW, "random.randint(1, 13) + 13 * random.randint(0, 3)"),
    "the system's own": (_DRAW, "__import__('os').urandom(1)[0] % 52 + 1"),
}
