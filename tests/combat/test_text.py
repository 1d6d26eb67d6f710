import io
import re
import sys
import tracemalloc
from contextlib import suppress
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crabcards import InputError, format_split, parse_lines, parse_split, read_split
from crabcards.reading import MAX_BYTES, read_text
from crabcards.samples.texts import text_of
from crabcards.testing import splits
from tests.support import python, split

CLEAN = "Player 1:\n9\n0\n\nPlayer 2:\n5\n10\n"


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(encoding) for encoding in ["utf-8", "utf-8-sig", "utf-16", "utf-32"]),
        ("\ufeff" + CLEAN.replace("\n", "\r\n")).encode("utf-16-be"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", " \t\n\n\xa0 ").encode(),
        CLEAN.encode() + b"\x1a",
        ("Día 22\n" + CLEAN).encode("cp1252"),
        b"--- Day 22: 50 cards ---\n2020-12-22\n" + CLEAN.encode(),
        b"Player 1 vs Player 2\n" + CLEAN.encode(),
        b"Player 1, Player 2\n" + CLEAN.encode(),
        b"Advent 2020, day 22 12\n" + CLEAN.encode(),
        b"PLAYER 2\n5 10\nplayer1 9,0,",
        b"Player 1's deck: 9, 0\nPlayer 2's deck: 5, 10",
    ],
)
def test_files_as_people_save_them(tmp_path, data):
    (tmp_path / "deal").write_bytes(data)
    assert read_split(tmp_path / "deal") == split([9, 0], [5, 10])


FORMS = [
    "9,0\n5,10",
    "9\n0\n\n5\n10\n",
    "player1 = [9,0];\nplayer2 = [5,10];\n",
    "let mut deck_two: Vec<u32> = vec![5, 10];\nlet p1 = VecDeque::from(vec![9, 0]);",
    "me = deque([9, 0])\ncrab = deque([5, 10])",
    "[[9, 0], [5, 10]]",
    "decks = [\n  [\n    9,\n    0\n  ],\n  [5, 10],\n]",
    '{"player2": [5, 10], "player1": [9, 0]}',
    "Split(Deck([9, 0]), Deck([5, 10]))",
    "Player 1,Player 2\n9,5\n0,10\n,\n",
    '"Player 2"\t\t"Player 1"\n5\t\t9\n10\t\t0',
    '"Player 1", "Player 2"\n"9", "5"\n"0", "10"',
    "Deck,Player 1,Player 2\n,9,5\n,0,10",
    "Player 1;9;0;\nPlayer 2;5;10;\n",
    '"Player 1:"\n"9"\n"0"\n""\n"Player 2:"\n"5"\n"10"\n',
    "Player 1\u2019s deck: 09, 00\nPlayer 2\u2019s deck: 05, 10\n",
    "Player 1: 009,000\nPlayer 2: 005,010",
    "Player 1: [9, 0]\nPlayer 2: 5 10",
    "Deal: Player 1: 9 0, Player 2: 5 10",
    "```text\nPlayer 1: 9 0\nPlayer 2: 5 10\n```",
    "int p1[] = {9, 0};\np2 := []int{5, 10}",
    "List<Integer> hand1 = Arrays.asList(9, 0);\nval hand2 = mutableListOf(5, 10)",
    "const game = {deal: {player2: [5, 10], player1: [9, 0]}};",
    "Split(deck1=Deck([9, 0]), deck2=Deck([5, 10]))",
    '{"round": 7, "deck1": [9, 0], "deck2": [5, 10]}',
    "{2: [5, 10], 1: (9, 0)}",
    ">>> a = [9, 0]\n>>> b = [5, 10]",
    "p2 <- c(5, 10)\np1 <- c(9, 0)",
    "p1, p2 = [9, 0], [5, 10]",
    '{"deck1": "9\\r\\n0", "deck2": "5 10", "by": "a\\u00a0b"}',
    "top,middle,bottom\n9,0\n5,10",
    "deck1,deck2\n9,5\n0,10",
    "player,card1,card2\n2,5,10\n1,9,0",
    "card1,card2\n9,0\n5,10",
    '"","Player 1","Player 2"\n"1",9,5\n"2",0,10',
    "deck1 deck2\n9 5\n0 10",
    "player card1 card2\n1 9 0\n2 5 10",
    "| Player 1 | Player 2 |\n| 9 | 5 |\n| 0 | 10 |",
]
TITLES = [
    "",
    "--- Day 22: 50 cards ---\n",
    "2020-12-22\n\n",
    "Player 1 vs Player 2\n",
    "Día 22,,\n",
]


@pytest.mark.parametrize("form", FORMS)
def test_each_form_in_each_encoding_and_under_each_title(tmp_path, form):
    cases = product(TITLES, ["\n", "\r\n", "\r"], ["utf-8-sig", "utf-16", "cp1252"])
    saved = [(title + form).replace("\n", end).encode(encoding) for title, end, encoding in cases]
    # Files that decode to the same text would repeat one another.
    by_text = {read_text(io.BytesIO(data)): data for data in saved}
    for number, data in enumerate(by_text.values()):
        file = tmp_path / f"deal{number}"  # Overwriting one file would wait for the disk each time.
        file.write_bytes(data)
        assert read_split(file) == split([9, 0], [5, 10]), data


@pytest.mark.parametrize(
    "text", ["Player 1,Player 2\n4,2\n1,5\n6,\n", "Player 2;Player 1\n2;4\n5;1\n;6", "4,1,6\n2,5,"]
)
def test_a_spreadsheet_has_empty_cells_after_the_shorter_deck(text):
    assert parse_split(text) == split([4, 1, 6], [2, 5])


@pytest.mark.parametrize(
    "text",
    [
        ",Player 1,Player 2\n0,4,2.0\n1,1,5.0\n2,6,\n",
        ",0,1,2\ndeck1,4.0,1.0,6.0\ndeck2,2.0,5.0,\n",
        ",0,1,2\n0,4,1,6.0\n1,2,5,\n",
        ",0,1\n0,4.0,2.0\n1,1.0,5.0\n2,6.0,\n",
        "deck1,deck2\n4,2\n1,5\n6,NA\n",
        '{"deck1":{"0":4,"1":1,"2":6},"deck2":{"0":2.0,"1":5.0,"2":null}}',
        '[{"p1":4,"p2":2.0},{"p1":1,"p2":5.0},{"p1":6,"p2":null}]',
        '{"0":{"p1":4,"p2":2.0},"1":{"p1":1,"p2":5.0},"2":{"p1":6,"p2":null}}',
        '{"columns":["p1","p2"],"index":[0,1,2],"data":[[4,2.0],[1,5.0],[6,null]]}',
        '{"schema":{},"data":[{"index":0,"p1":4,"p2":2},{"index":1,"p1":1,"p2":5},'
        '{"index":2,"p1":6,"p2":null}]}',
    ],
)
def test_what_pandas_writes(text):
    assert parse_split(text) == split([4, 1, 6], [2, 5])


@pytest.mark.raising
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("19 # top\n12\n\n15\n18", "line 1: '19 # top' may or may not be cards"),
        ("Day 22\ntop: 19\n12\n\n15\n18", "line 2: 'top: 19' may or may not be cards"),
        ("19 (top)\n\n15\n18", "line 1: '19 (top)' may or may not be cards"),
        ("2020\n\n19 12\n15 18", "line 1: '2020' may or may not be cards"),
        ("19 12\n15 18\n\n306", "line 4: '306' may or may not be cards"),
        ("2020\n19 12\n\n15 18", "line 1: '2020' may or may not be cards"),
        ("Ann's deck,Bob's deck\n19,15\n12,18", "line 1: this header does not tell whose"),
        ("id,top,next\n1,19,12\n2,15,18", "line 1: this header does not tell whose"),
        ("top,next,player\n19,12,2\n15,18,1", "line 1: this header does not tell whose"),
        (",0,1\n0,19,15\n1,12,18", "line 1: the decks may be the rows or the columns"),
        ("player,size,card1\n1,1,19\n2,1,15", "line 1: not every column after the players"),
        ("player,card\n1,19\n1,12\n2,15", "line 3: repeated heading"),
        ("Player 1,Player 2\n19,15,1", "line 2: '1' is not one card of one player"),
        ("p1 = list(range(1, 6))\np2 = list(range(7, 12))", "line 1: the cards come from 'range'"),
        ("p1 = [2, 1]\np2 = sorted([4, 3])", "line 2: the cards come from 'sorted'"),
        ("p1 = [2, 1]\np2 = [4, 3][::-1]", "line 2: '::-1]' is no part of a list"),
        ("p1 = [2, 1]\np2 = [4, 3]\np1.pop()", "line 3: 'p1.pop()' is no part of a list"),
        ("p1 = [2, 1]\ncrab = [4, 3]", "line 1: only one list is named"),
        ("me = [2, 1]", "line 1: the cards of only one player"),
        ('{"p1": [1], "p2": [2], "p1": [3]}', "line 1: several deals"),
        ('{"p1": [1], "p2": [2],\n"pile": [3]}', "line 2: the numbers under 'pile' are no"),
        ('{"p1": {"1": 1, "0": 3}, "p2": [2]}', "line 1: the keys of a deck must count"),
        ('{"p1": [1, null, 3], "p2": [2]}', "line 1: a missing value stands among the cards"),
        ('{"p1": [\n7,\n8],\n"p2": [\n8]}', "line 5: duplicate card 8, first on line 3"),
        ('{"p1": ["4\\r1"], "p2": [2]}', "line 1: '4\\r1' is not one card"),
        ("{'p1': [0xA], 'p2': [2]}", "line 1: no cards are found"),
        ('{"columns": ["p1", "p1", "p2"], "data": [[4, 9, 2]]}', "line 1: "),
        ('Player 1:\n"1"2\nPlayer 2:\n3', "line 2: a quote stands inside a number"),
        ("me,crab\n4,2\n\n1,5\n3,6", "line 1: this header does not tell whose"),
        ("me, crab\n4,2\n1,5", "line 1: this header does not tell whose"),
        ("id,top,next\n10,4,7\n11,3,5", "line 1: this header does not tell whose"),
        ("c1,c2,total\n9,2,11\n5,8,13", "line 1: this header does not tell whose"),
        ("who,c1,score\nPlayer 1,9,78\nPlayer 2,5,93", "line 1: not every column after"),
        ("player,card2,card1\n1,3,9\n2,8,5", "line 1: not every column after"),
        (",0,1,2\n0,1,2,3\n1,4,5,6\n2,7,8,9", "line 1: the decks may be the rows or"),
        ("  me  crab\n0  19  15\n1  12  18", "line 1: this header does not tell whose"),
        ("Alice 9\n# more\n2\n\n5\n8", "line 1: 'Alice 9' may or may not be cards"),
        ("4x 1\n2 5\n3 6", "line 1: '4x 1' may or may not be cards"),
        ("p1 = [x, 9, 8]\n[4, 1]\n[2, 5]", "line 1: 'p1 = [x, 9, 8]' may or may not be cards"),
        ("Deck 2:\n5 8\n\n9 2", "line 1: 'Deck 2:' may put player 2 first"),
        ('{"d2": [5, 8], "d1": [9, 2]}', "line 1: '\"d2\":' may put player 2 first"),
        ("deck_b = [5, 8]\ndeck_a = [9, 2]", "line 1: 'deck_b =' may put player 2 first"),
        ("p1 = tail([4, 1])\np2 = [2]", "line 1: the cards come from 'tail'"),
        ("[[4, 1], [], [2, 5]]", "line 1: several deals"),
        ("p1 = [2, 5]\np2 = []", "line 2: the deck of player 2 is empty"),
        ("p1 = [2]\np2 = [5]\np3 =", "line 3: no list follows 'p3 ='"),
        ("Player 0: 1\nPlayer 1: 3", "line 1: a heading for neither player"),
        (',0,1\n""', "line 2: the input ends with 'Player 1:' missing"),
        ("Player 1: 1.000\nPlayer 2: 3", "line 1: '1.000' is a fraction"),
    ],
    ids=repr,
)
def test_nothing_is_guessed(text, message):
    with pytest.raises(InputError, match=f"^{re.escape(message)}"):
        parse_split(text)


def test_a_spreadsheet_may_be_long_or_wide():
    rows = "".join(f"{card},{card + 300}\n" for card in range(300))
    assert parse_split("Player 1,Player 2\n" + rows) == split(range(300), range(300, 600))
    assert parse_split("Player 2: 2\nPlayer 1: 1" + ";" * 49_999) == split([1], [2])


@pytest.mark.parametrize("text", ["[[3], [2]]", "[3]\n[2]", "3\n2", "([3],[2])"])
def test_one_card_each_is_no_title(text):
    assert parse_split(text) == split([3], [2])


_PEAK = """
import sys
from crabcards import InputError, parse_split
for filling in sys.argv[1:]:
    room = filling * ((2**20 - 30) // len(filling))
    tables = "p1,p2\\n%s", "p1 p2\\n%s", "p1  p2  %s"
    for frame in "Player 1: 1\\nPlayer 2: %s", "%s\\n1\\n2", '{"p1": [%s1]}', *tables:
        try:
            parse_split(frame % room)
        except InputError:
            pass
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it reads the peak from /proc")
def test_the_whole_process_stays_under_60_mb():
    done = python("-c", _PEAK, "\n", "ab;", "12,", "[1],", "[[[[[[]]]]]],", "a1\n", "12 ")
    assert 0 < int(done.stdout) < 60 * 1024


@pytest.mark.long
@pytest.mark.parametrize(
    "filling",
    ["\n", " \r\n", ",\n", '""\n', ";", "\u0100;", "Player 1,", "a1\n", "12,", "[1],", "[[[]]],"],
)
def test_memory_stays_in_proportion(filling):
    room = filling * ((MAX_BYTES - 30) // len(filling.encode()))
    for text in (
        "Player 1: 1\nPlayer 2: 2\n" + room,
        room + "\n1\n2",
        '{"p1": [' + room + '1], "p2": [2]}',
    ):
        tracemalloc.start()
        with suppress(InputError):
            parse_split(text)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < 25 * MAX_BYTES


@pytest.mark.raising
@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"Player 1:\n1\n2\nPlayer 2:\n3\n2", "line 6: duplicate card 2, first on line 3"),
        (b"Player 1:\r\n1\r\nfour\r\nPlayer 2: 3", "line 3: 'four' is not a number"),
        (b"Player 1: 1 four\nPlayer 2: 3", "line 1: 'four' is not a number"),
        (b"Player 1: 1\nPlayer 2: 3\nThe end", "line 3: 'The' is not a number"),
        (b"Player 1: -1\nPlayer 2: 3", "line 1: '-1' is negative"),
        (b"Player 1: 1.5\nPlayer 2: 3", "line 1: '1.5' is a fraction"),
        (b"Player 1: 1/2\nPlayer 2: 3", "line 1: '1/2' is a fraction"),
        (b"Player 1: 1,000\nPlayer 2: 3", "line 1: '1,000' may be one number or several"),
        (b"Player 2: 3\n\nPlayer 1:\n5\n1,000", "line 5: '1,000' may be one number or several"),
        (b"Player 1:\n1", "line 2: the input ends with 'Player 2:' missing"),
        (b"Player 1;1,5;4\nPlayer 2;3", "line 1: '1,5' may be one number or several"),
        (b'Player 1,"1,234"\nPlayer 2,3', "line 1: '1,234' may be one number or several"),
        (b"Player 1: 1'234\nPlayer 2: 3", 'line 1: "1\'234" is not a number'),
        (b"Player 1: 9, 2, 6, x\nPlayer 1: 3, 1\nPlayer 2: 5 8", "line 1: 'x' is not a number"),
        (b"Player 2 four\nPlayer 1: 3\nPlayer 2: 5", "line 1: 'four' is not a number"),
        (b"Player 1: 1\nPlayer 2: 2\n\nGame 2\nPlayer 1: 2\nPlayer 2: 1", "line 5: several deals"),
        (b"Player 1,Player 2\n1,2\nPlayer 1,Player 2\n2,1", "line 3: several deals"),
        (b"4 1\n2 3\n\n1 2\n3 4", "line 4: duplicate card 1"),
        (b"Title\n4\n\n1\n\n2\n\n3", "line 6: several deals"),
        (b"4 1\n6 2\n5 3\n", "line 3: more than two lines of cards: rows or columns?"),
        (b"\n4 1 6", "line 2: the cards of only one player"),
        (b"4x\n1\n\n2", "line 1: '4x' is not a number"),
        (b"4, 1, six\n7\n\n2", "line 1: 'six' is not a number"),
        (b"Me: 4 1\n6\n\n2", "line 1: 'Me:' is not a number"),
        (b"\n4 1\n2 3\nThe end", "line 4: 'The' is not a number"),
        (b"[[4, 1],\n[2, ", "line 2: the list of player 2 is not closed"),
        (b"p1 = [\n4,\nx]\np2 = [1]", "line 3: 'x' is not a number"),
        (b"Player 1 (25)\n4\nPlayer 2\n5", "line 1: '(25)' is not a number"),
        (b",Player 1,Player 2\n7,4,5", "line 2: '7' is not one card of one player"),
        (b"Player 1,Player 2\n4 1,5", "line 2: '4 1' is not one card of one player"),
        (b"Player 1,Player 2\n4,\n5,6", "line 2: an empty cell stands among the cards"),
        (b"\nPlayer 1,Player 2\n\n4,1\n5,4", "line 5: duplicate card 4, first on line 4"),
        (b"Player 1,Player 2\n4,5\n6,Player 1", "line 3: 'Player 1' is not one card"),
        (b"Player 1:\n[4,\nx]\nPlayer 2: [1]", "line 3: 'x' is not a number"),
        (b"Player 1: 3 = [4]\nPlayer 2: 5", "line 1: '=' is not a number"),
        (b"[4 1\n2 3", "line 1: the list of player 1 is not closed"),
        (b"[1],[2],[3]", "line 1: several deals"),
        (b"4 1 x", "line 1: 'x' is not a number"),
        (b"4 1\n1 4", "line 2: duplicate card 1"),
        (b"1\n2\n3\n\n3\n2\n1", "line 5: duplicate card 3"),
        (b"1 2\n3\n\n1\n2", "line 4: duplicate card 1"),
        (b"1\n2\n\n1 2\n3", "line 4: duplicate card 1"),
        (b"Player 1: 1" + b";" * 50_000, "line 1: more than 50,000 cells"),
        (b"Player 1: 1" + b";" * 50_001, "line 1: more than 50,000 cells"),
        (b'Player 1: "' + b"1" * 200_000, "line 1: field larger than"),
        (b"Player 1: 1_0\nPlayer 2: 3", "line 1: '1_0' is not a number"),
        (b"Player 1: 1\xff\nPlayer 2: 3", "line 1: '1\ufffd' is not a number"),
        (b"Player 1: \x1b[2J\nPlayer 2: 3", r"line 1: '\x1b[2J' is not a number"),
        (b"Title\n7, 8\nPlayer 1: 1\nPlayer 2: 3", "line 2: cards above the first heading"),
        (b"Player 1: 1\nPlayer 2: 3\nplayer 1: 4", "line 3: repeated heading, first on line 1"),
        (b"Player 1: 1\nPlayer 2: 3\nPlayer 3: 4", "line 3: a third heading, 'Player 3'"),
        (b"Player 1:\n1\n2\n\n", "line 3: the input ends with 'Player 2:' missing"),
        (b"Only a title", "line 1: no cards are found"),
        (b"Player 1: 1\n\nPlayer 2:\n", "line 3: the deck of player 2 is empty"),
        (b"", "line 1: the input is empty"),
        (b"\xef\xbb\xbf \n", "line 1: the input is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "line 3: binary data"),
        (
            b"Player 2: 1\nPlayer 1: " + b"9" * 101,
            f"line 2: '{'9' * 40}...' has more than 100 digits",
        ),
    ],
    ids=lambda value: repr(value)[:50],
)
def test_bad_files_name_the_line_and_the_cause(tmp_path, data, message):
    (tmp_path / "deal").write_bytes(data)
    with pytest.raises(InputError) as caught:
        read_split(tmp_path / "deal")
    assert str(caught.value).startswith(message)
    assert isinstance(caught.value, ValueError)


@pytest.mark.raising
def test_limits_are_exact():
    largest = format_split(split([10**100 - 1], range(10**99, 10**99 + 9_999)))
    assert len(parse_split(largest.ljust(MAX_BYTES)).deck2) == 9_999
    with pytest.raises(InputError, match="line 10004: more than 10,000 cards"):
        parse_split(largest + "0")
    with pytest.raises(InputError, match="line 1: more than 10,000 cards"):
        parse_split(f"Player 1: {list(range(10_001))}")
    with pytest.raises(InputError, match="larger than 1 MB"):
        parse_split(largest.ljust(MAX_BYTES + 1))


def test_a_large_input_is_not_read_to_its_end():
    stream = io.BytesIO(b"1\n" * MAX_BYTES)
    with pytest.raises(InputError, match="larger than 1 MB"):
        read_text(stream)
    assert stream.tell() == MAX_BYTES + 1


@given(st.data(), splits())
def test_every_layout_reads_back(data, deal):
    assert parse_split(text_of(data.draw, deal)) == parse_split(format_split(deal)) == deal


@settings(max_examples=500)
@given(
    st.lists(
        st.sampled_from(
            [
                "Player 1",
                "player 2:",
                "Player",
                "'s deck",
                "p1 = [",
                *'0129 ,.-x\n\r\x85\ufeff;\t"[]',
            ]
        )
    )
)
def test_any_text_is_read_under_contract_or_refused(pieces):
    for text in "".join(pieces), "".join(pieces) + "\nPlayer 1: 77\nPlayer 2: 88":
        with suppress(InputError):
            assert len(parse_split(text).deck1) > 0


def test_parse_lines_does_not_judge_the_cards():
    assert parse_lines(["Player 1:", "Player 2:", "7", "7"]) == ([], [7, 7])
