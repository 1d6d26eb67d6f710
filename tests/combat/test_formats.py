"""Texts on either side of each rule by which the readers tell a deal from what is around it."""

import json
import re

import pytest

from crabcards import InputError, format_split, parse_split
from crabcards.combat.formats.headers import are_numbered
from crabcards.combat.formats.mappings import _cards_in
from crabcards.combat.formats.passage import Passage
from crabcards.combat.text import read_deal
from tests.support import split


def column(cards):
    return "".join(f"{card}\n" for card in cards)


def row(cells):
    return ",".join(map(str, cells)) + "\n"


def assert_refused(text, message):
    with pytest.raises(InputError, match=f"^{re.escape(message)}"):
        parse_split(text)


def short(value):
    return repr(value)[:60]


LONG_TITLE = "Notes on the game\n" * 300

READ = [
    # A title may hold a number, unless its block runs into a column of cards.
    ("Room 9\n\n2\n\n\n\n5", [2], [5]),
    ("Alice 19\n\n17\n\n8\n1", [17], [8, 1]),
    ("Alice 9\n\n# more\n2\n5", [2], [5]),
    ("Notes\n19 (top)\n" + LONG_TITLE + "2\n5", [2], [5]),
    # A card is no sum unless the other deck has one too, and it ends its deck or comes late.
    ("11\n16\n\n6\n3\n9", [11, 16], [6, 3, 9]),
    ("15\n1\n\n2\n18\n20", [15, 1], [2, 18, 20]),
    ("0 3 2 5\n\n13\n1\n14 28", [0, 3, 2, 5], [13, 1, 14, 28]),
    ("Player 2: 11\nPlayer 1:\n\n13\n\n19\n\n32", [13, 19, 32], [11]),
    ("player,card1,notes\n2,5\n1,9,won", [9], [5]),
    ("p1  p2  notes\n" + "9   5".ljust(998) + "ok", [9], [5]),
    # Bare cards
    ("7\n\n1 2", [7], [1, 2]),
    ("7\n\n1\n2", [7], [1, 2]),
    ("7\n\n1 2\n3 4\n5 6", [7], [1, 2, 3, 4, 5, 6]),
    ("1 2\n\n3 4\n5 6", [1, 2], [3, 4, 5, 6]),
    ("1 2\n3\n\n4 5\n6", [1, 2, 3], [4, 5, 6]),
    # Titles above bare cards
    ("Room 9\n\n2\n\n5", [2], [5]),
    ("Day 22\n\nRoom 9\n\nThe deal\n2\n\n5", [2], [5]),
    ("Room 9\n2 3\n5 6", [2, 3], [5, 6]),
    ("Room 9\n2\n5 6", [2], [5, 6]),
    ("Room 9\n2 3\n5", [2, 3], [5]),
    ("My deal\n1 9 8 7\n2 5 6 4", [1, 9, 8, 7], [2, 5, 6, 4]),
    ("The deal of today\n1 9 8 7 4 3\n2 5 6", [1, 9, 8, 7, 4, 3], [2, 5, 6]),
    ("My deal\n9,1\n5,2", [9, 1], [5, 2]),
    ("My own deal\n9 1\n5 2", [9, 1], [5, 2]),
    ("Combat\n1 9\n2 5", [1, 9], [2, 5]),
    ("Today\n1 9\n2 5", [1, 9], [2, 5]),
    ("Day 22\n1 9\n2 5", [1, 9], [2, 5]),
    ("Deck 1, then deck 2\n\n9\n\n5", [9], [5]),
    ("Deck 1 is mine\nDeck 2 is the crab's\n\n9\n\n5", [9], [5]),
    ("Hand 3\n9 2\n5 8", [9, 2], [5, 8]),
    (LONG_TITLE + "9 2\n5 8", [9, 2], [5, 8]),
    ("3 ways to win\n" + LONG_TITLE + "9 2\n5 8", [9, 2], [5, 8]),
    # The puzzle's text
    ("Player 1: 9,0\nPlayer 2,5,10", [9, 0], [5, 10]),
    # Lists
    ("d1 = [9, 2]\nd2 = [5, 8]", [9, 2], [5, 8]),
    (LONG_TITLE + "p2 = [5, 8]\np1 = [9, 2]", [9, 2], [5, 8]),
    # Mappings
    ('{"$comment": "mine first", "p1": [9], "p2": [5]}', [9], [5]),
    ('{"\\u0070layer1": [9], "player2": [5]}', [9], [5]),
    ('{"p1": [9], "p2": [5], "names": ["me", "crab"]}', [9], [5]),
    ('[{"p1": 9, "p2": 5}]', [9], [5]),
    ('{"columns": ["p1", "p2"], "data": [[9, 5]]}', [9], [5]),
    (json.dumps({"p1": dict(enumerate(range(12))), "p2": [20]}), range(12), [20]),
    # Tables
    (",0,1\n0,4,5", [4], [5]),
    ('"","top"\n0,4\n1,5', [4], [5]),
    (",0,1,2\n0,4,5,6\n1,7,8,9", [4, 5, 6], [7, 8, 9]),
    (",card1,card2\n0,4,5\n1,6,7", [4, 5], [6, 7]),
    ('"player",""\n1,9\n2,5', [9], [5]),
    ('"Combat",""\n4\n2', [4], [2]),
    ("hand_one,hand_two\n9,5", [9], [5]),
    ("who,c1,c2\ndeck2,5,10\ndeck1,9,0", [9, 0], [5, 10]),
    (",p1,p2\n0,4,5\n1", [4], [5]),
    ("Player 1;Player 2\n4;2\n1", [4, 1], [2]),
    ("card,card\n9,0\n5,10", [9, 0], [5, 10]),
    ("a,b,c\n9,3,4\n5,6,7", [9, 3, 4], [5, 6, 7]),
    ("c1,c2,c3\n1,3,4\n2,6,7", [1, 3, 4], [2, 6, 7]),
    ("Crab,Combat\n9,3,4\n5,6,7", [9, 3, 4], [5, 6, 7]),
    ("Crab,Combat\n9\n3\n\n5", [9, 3], [5]),
    ("Crab,Combat\n9,3,4\n7\n\n5,6", [9, 3, 4, 7], [5, 6]),
    ("Crab,Combat\nPlayer 1: 9\nPlayer 2: 5", [9], [5]),
    (",Player 1,Player 2\n1,4,7\n2,5,8\n3,6,9\n4,10,11", [4, 5, 6, 10], [7, 8, 9, 11]),
    ("p1  p2\n9   5\n    8", [9], [5, 8]),
    ("p1  p2\n9   5\n2", [9, 2], [5]),
    ("   p1   p2\n0   9    5\n1        8\n2  NaN   3", [9], [5, 8, 3]),
    ("| p1 | p2 |\n| 9 | 5 |\n| | 8 |", [9], [5, 8]),
    # Last cards that are no answer and no sums
    ("p1,p2\n9,5\n2,8\n24,", [9, 2, 24], [5, 8]),
    ("p1,p2\n9,5\n,8\n,306", [9], [5, 8, 306]),
    ("p1,p2\n9,5\n2,8\n11,14", [9, 2, 11], [5, 8, 14]),
    ("9 2 11\n5 8 13", [9, 2, 11], [5, 8, 13]),
    ("9 2\n5 8 306", [9, 2], [5, 8, 306]),
    ("0\n\n1\n2\n3", [0], [1, 2, 3]),
    ("Player 1:\n\n9\n\nPlayer 2:\n\n5\n\n8", [9], [5, 8]),
    ("9 2\n6 3\n\n5 8\n4", [9, 2, 6, 3], [5, 8, 4]),
]

REFUSED = [
    ("9 2\n6 3\n\n58\n4", "line 4: '58' may be an answer or a sum"),
    ("Alice 19\n\n3\n7", "line 1: 'Alice 19' may or may not be cards"),
    ("Day\n\nAlice 9\n2nd deal\n3\n\n5", "line 3: 'Alice 9' may or may not be cards"),
    ("Alice 9\n" + "a\n" * 300 + "2\n5", "line 1: 'Alice 9' may or may not be cards"),
    ("\n\nPlayer 2: 0\n1\nPlayer 1: 4\n\n9", "line 7: '9' may be an answer or a sum"),
    ("p1  p2\n9   5\n\n2", "line 4: '2' may be an answer or a sum"),
    ("202 214 416\n\n203\n211\n414", "line 5: '414' may be an answer or a sum"),
    ("14 19 33 7 9 10\n\n8 20 0 1 3 32", "line 3: '32' may be an answer or a sum"),
    ("Player 1: 1\nPlayer 2: 2\nPlayer 2: 3", "line 3: repeated heading, first on line 2"),
    ("Player 2: 1\nPlayer 1: 2\nPlayer 1: 3", "line 3: repeated heading, first on line 2"),
    ("Player 1\tPlayer 2\n9\t\tAlice 19\n5\n2\t\t8", "line 2: 'Alice 19' is not one card"),
    ("9 ,Notes\n\t 8", "line 2: the cards of only one player"),
    (",top,next\n,3,4\n0,6,7", "line 3: '0,6,7' starts outside the table"),
    ("p1 p2\n9 5\np1 p2", "line 3: this row is short"),
    ("p1 p2\np1 p2\n9 5", "line 2: several deals"),
    ("   p1   p2\n0   9    5\n1        8\n2  NaN  ---\n 3", "line 4: '---' is not a number"),
    ("p1 p2", "line 1: the deck of player 1 is empty"),
    # Bare cards
    ("1\n\n1", "line 3: duplicate card 1"),
    ("4\n\n1\n\n2", "line 5: several deals"),
    ("2020\n19 12\n16\n\n15 18", "line 1: '2020' may or may not be cards"),
    ("2020\n19 12 16\n\n15 18", "line 1: '2020' may or may not be cards"),
    ("2020\n\n19 12 16\n15", "line 1: '2020' may or may not be cards"),
    # Titles above bare cards
    ("Day 22\nCombat\nAlice 9\n2\n\n5", "line 3: 'Alice 9' may or may not be cards"),
    (LONG_TITLE + "Alice 9\n2\n\n5", "line 301: 'Alice 9' may or may not be cards"),
    ("Day 22\n\nAlice 9\n2\n3\n\n5", "line 3: 'Alice 9' may or may not be cards"),
    ("Alice 9\n# more\n2\n5", "line 1: 'Alice 9' may or may not be cards"),
    ("Day 22\nCombat\nid top next\n1 19 12\n2 15 18", "line 3: this header does not tell"),
    ("top next last\n0 19 12 7\n1 15 18 8", "line 1: this header does not tell"),
    ("player pile\n1 19 12 7\n2 15 18 8", "line 1: this header does not tell"),
    ("Deck 2, then deck 1\n\n9\n\n5", "line 1: 'Deck 2, then deck 1' may put player 2 first"),
    ("Deck 2 is mine\nDeck 1 is not\n\n9\n\n5", "line 1: 'Deck 2 is mine' may put player 2 first"),
    # The puzzle's text
    ("Player 3: 1", "line 1: a heading for neither player"),
    ("Player 1: 1\nPlayer 3: 2", "line 2: a heading for neither player"),
    # Lists
    ("[1]\n[2]\n[3]\n[4]", "line 3: several deals"),
    ("9 # top\n[4]\n[2]", "line 1: '9 # top' may or may not be cards"),
    (LONG_TITLE + "p1 =" + " " * 1000 + "[4]\np2 = [2]", "line 302: the input ends with 'Player 1"),
    ("a = [4]\nb = [2]\n" + "()" * 500, "line 3: '(' is no part of a list"),
    # Mappings
    ('{"p1": [4], "p2": [2], "extra": [0, 1]}', "line 1: the numbers under 'extra' are no"),
    ('{"p1": [4], "p2": [2], "pile": [0, 1]}', "line 1: the numbers under 'pile' are no"),
    ('{"p1": [4], "p2": [2], "index": [0, 0]}', "line 1: the numbers under 'index' are no"),
    ('{"p1": {"1": 4, "2": 3}, "p2": [2]}', "line 1: the keys of a deck must count"),
    (json.dumps({"p1": [1], "p2": [1]}, indent=1), "line 6: duplicate card 1, first on line 3"),
    ('{"p1": [\n1],\n"p2": [\n1]}', "line 4: duplicate card 1, first on line 2"),
    (json.dumps({"p1": [7, 7], "p2": [1]}, indent=1), "line 4: duplicate card 7, first on line 3"),
    ("{'p1': [\n12,\n2,\nNone,\n3], 'p2': [5]}", "line 4: a missing value stands among the cards"),
    ('{"p1": [3], "p2": [2], "p1": [1]}', "line 1: several deals"),
    ('[{"p1": 4, "p2": 2}, {"p1": 1}]', "line 1: no cards are found"),
    ('[{"p1": 4}, {"p1": 1, "p2": 2}]', "line 1: no cards are found"),
    ('[{"p1": 4, "p2": 2}, 7]', "line 1: no cards are found"),
    ('[{"p1": 4, "p2": 4},\n{"p2": "x", "p1": "y"}]', "line 2: 'y' is not a number"),
    ('{"columns": ["p1", "p2"], "data": [[4, 2], [1]]}', "line 1: no cards are found"),
    ('{"columns": ["p1", "p2"], "data": [[4, 2, 1]]}', "line 1: '{' is not a number"),
    ('{"columns": ["p1", "p2"], "data": [4, 2]}', "line 1: '{' is not a number"),
    ('{"columns": ["p1", "p2"], "data": []}', "line 1: no cards are found"),
    ('{"columns": ["p1", "p2"], "data": [[4, 2]], "pile": [7]}', "line 1: no cards are found"),
    # Tables
    ("player,card10,card9\n1,3,9\n2,8,5", "line 1: not every column after"),
    ("top1,next1,last1\n9,3,4\n5,6,7", "line 1: this header does not tell whose"),
    ("who,top,next\n0,3,4\n1,6,7", "line 1: this header does not tell whose"),
    ("who,top,next\n1,3,4\n2,6,7", "line 1: this header does not tell whose"),
    ("who,top,next\n1,3,4\n2,6", "line 1: this header does not tell whose"),
    (",top,next\n1,3,4\n2,6,7", "line 1: this header does not tell whose"),
    (",top,next\n0,3,4\n0,6,7", "line 3: duplicate card 0"),
    (",me,card\n0,4,5\n1,6,7", "line 1: the decks may be the rows or the columns"),
    ("a,b,c\n9,3,4\n5,6,7\n8,1,2", "line 1: this header does not tell whose"),
    ("me,crab\n4,2", "line 1: this header does not tell whose"),
    ("me,crab\n4,2\n1", "line 1: this header does not tell whose"),
    ("Day 22\nme,crab\n4,2\n1,5", "line 2: this header does not tell whose"),
    ("Combat!\nme,crab\n4,2\n1,5", "line 2: this header does not tell whose"),
    (row(f"m{'e' * n}" for n in range(300)) + row(range(300)), "line 1: this header does not"),
    ("p1,p2,p3,p4\n1,2,3,\n4,5,6,7", "line 1: a third heading, 'Player 3'"),
    ("player,card\n1,4\n2,5\n3,6\nsum,15", "line 4: a third heading, 'Player 3'"),
    ("player,card\n1,4\ncrab,5", "line 3: 'crab' is no player"),
    ("player,score\n1,306\n2,291", "line 1: not every column after"),
    ("player,card1,notes\n1,9,306\n2,5,", "line 1: not every column after"),
    ("p1,p2,crab\n9,5,3", "line 2: '3' is not one card of one player"),
    ("Player 1,9,2,6,3,20\nPlayer 2,5,8,4,7,24", "line 2: '24' may be an answer or a sum"),
    ("p1,p2\n9,5\n2,8\n6,4\n3,7\n20,24\n31,32", "line 6: '24' may be an answer or a sum"),
    ("p1,p2\n9,5\n2,8\n25,", "line 4: '25' may be an answer or a sum"),
    ("Player 1 Player 2\n9 5\n  8", "line 3: this row is short"),
    ("p1 p2\n9 5" + " " * 997 + "x", "line 2: this line is too wide"),
    ("Me   Crab\n9    5\n2    8\n", "line 1: this header does not tell whose"),
    ("Day 22\nMe Crab\n-- ----\n9 5\n\n2 8", "line 2: this header does not tell whose"),
    ("My deck  The crab's  Notes\n9 5\n2", "line 1: this header does not tell whose"),
    # The scores under the players' names, below another deal
    ("[9, 2]\n[5, 8]\nPlayer 1: 306\nPlayer 2: 0", "line 1: cards above the first heading"),
    ("| p1 | p2 |\n| 9 | 5 |\nPlayer 1: 23\nPlayer 2: 0", "line 2: cards above the first heading"),
]

#: Each is the deal 9 2 6 against 5 8 4.
ORDINARY = [
    # Columns that are set apart by spaces or tabs
    "Player 1   Player 2\n9          5\n2          8\n6          4\n",
    "Player 1   Player 2\n--------   --------\n       9          5\n   2   8\n6  4",
    "Player 2 Player 1\n5 9\n8 2\n4 6",
    "    deck1 deck2\n    9     5\n    2     8\n    6     4",
    "   p1   p2\n0   9  5.0\n1   2  8.0\n2   6  4.0",
    "Round  Player 1  Player 2\n1 9 5\n2 2 8\n3 6 4",
    "Player 1\tPlayer 2\n9\t\t5\n2\t\t8\n6\t\t4",
    "Player 1   Player 2\n9\t5\n2\t8\n6\t4",
    "player card1 card2 card3\n2 5 8 4\n1 9 2 6",
    # Bars
    "| Player 1 | Player 2 |\n|---|---|\n| 9 | 5 |\n| 2 | 8 |\n| 6 | 4 |\n",
    "# Day 22\n\n| **Player 1** | **Player 2** |\n|:-:|--:|\n|9|5|\n|2|8|\n|6|4|",
    "Player 1 | Player 2\n--- | ---\n9 | 5\n2 | 8\n6 | 4",
    "|p1|p2\n0|9|5\n1|2|8\n2|6|4",
    "|    | p1 | p2 |\n|---:|---:|---:|\n| 0 | 9 | 5 |\n| 1 | 2 | 8 |\n| 2 | 6 | 4 |",
    "+----+----+\n| p1 | p2 |\n+====+====+\n| 9 | 5 |\n+-+-+\n| 2 | 8 |\n+-+-+\n| 6 | 4 |\n+-+",
    "| | c1 | c2 | c3 |\n|-|-|-|-|\n| Player 2 | 5 | 8 | 4 |\n| Player 1 | 9 | 2 | 6 |",
    "| Player | Card 1 | Card 2 | Card 3 |\n|-|-|-|-|\n| 1 | 9 | 2 | 6 |\n| 2 | 5 | 8 | 4 |",
    # Remarks
    "Player 1,Player 2,Notes\n9,5,top\n2,8,\n6,4,\n",
    'Why;Player 1;Player 2\ntop;9;5\n"round 2; close";2;8\n;6;4',
    "Player 1,Notes,Player 2\n9,top,5\n2,,8\n6,,4",
    "Player 1  Player 2  Notes\n9         5         top of 2 decks\n2         8\n6         4",
    "| p1 | p2 | Notes |\n|-|-|-|\n| 9 | 5 | top, first |\n| 2 | 8 | |\n| 6 | 4 | |\n| | | end |",
    "player,card1,card2,card3,notes\n1,9,2,6,mine\n2,5,8,4,",
    # Decimals
    "Player 1;Player 2\n9,00;5,00\n2,00;8,00\n6,00;4,00",
    "Player 1,Player 2\n9.00,5.00\n2.00,8.00\n6.00,4.00\n",
    "Player 1: 9.00 2.0 6.0000\nPlayer 2: 5 8 4",
    # Blank lines and line breaks
    "Player 1:\n\n9\n\n2\n\n6\n\nPlayer 2:\n\n5\n\n8\n\n4\n\n\n",
    "Player 1:\n9\n\n2\n6\n\n\nPlayer 2:\n\n\n5\n8\n4\n\n\n",
    "Player 1: 9, 2,\n6\nPlayer 2: 5, 8,\n4",
    "Player 1: 9, 2, 6\nPlayer 2:\n5\n8\n4",
    "Player 1,Player 2\n\n9,5\n\n2,8\n\n6,4\n,\n,\n",
    "Player 1,Player 2\n,\n9,5\n2,8\n6,4",
    "p1 = [9, 2, 6]\np2 = [5, 8,\n\n4]",
    "Player 1: 9 2 6\nPlayer 2: [5, 8,\n\n4]",
]

PUZZLE = "Player 1:\n9\n2\n6\n\nPlayer 2:\n5\n8\n3\n"
COLUMNS = "Player 1,Player 2\n9,5\n2,8\n6,3\n"
MARKDOWN = "| p1 | p2 |\n|---|---|\n| 9 | 5 |\n| 2 | 8 |\n| 6 | 3 |\n"
#: Texts with an answer or with sums below the deal, and the line of those.
NOTED = [
    (PUZZLE + "\n306\n", 11),
    (PUZZLE + "\n29\n17\n306\n291\n", 11),
    (PUZZLE + "306 291\n", 10),
    (PUZZLE.replace("\n", "\n\n") + "306", 19),
    (PUZZLE.replace("\n", "\n\n") + "\n29", 20),
    ("Player 1:\n9\n\nPlayer 2:\n5\n\n23", 7),
    ("Player 1:\n9\n2\n\n11\n\nPlayer 2:\n5\n8\n\n13", 11),
    ("Player 2: 9 2 6\nPlayer 1: 5 8 3\n29", 3),
    ("Player 1: 9 2 6\nPlayer 2: 5 8 3\n\n17 16", 4),
    ("Player 1: 9 2\n6\nPlayer 2: 5 8\n3\n306", 5),
    (COLUMNS + ",\n17,19\n", 6),
    (COLUMNS + "\n29", 6),
    (COLUMNS + "17,16", 5),
    (COLUMNS + "306", 5),
    (COLUMNS + ",306", 5),
    (COLUMNS + "306,\n291,", 5),
    (COLUMNS + "-----\n17,19", 6),
    ("p1,p2,Notes\n9,5,\n2,8,\n17,19,Total", 4),
    ("Notes,p1,p2\ntop,9,5\n,2,8\nsums,17,19", 4),
    ("p1,p2,Notes\n9,5,\n2,8,306", 3),
    (",0,1\n0,9,5\n1,2,8\n2,6,3\n3,17,16", 5),
    ("player,card1,card2\n1,9,2\n2,5,8\n,14,10", 4),
    ("p1  p2\n9   5\n2   8\n--  --\n17  19", 5),
    (MARKDOWN + "| 17 | 16 |", 6),
    (MARKDOWN + "| | |\n| 17 | 19 |", 7),
    (MARKDOWN + "29", 6),
    ("9\n2\n6\n\n5\n8\n3\n306", 8),
    ("9\n2\n6\n\n5\n8\n3\n\n29", 9),
    ("9 2 6\n5 8 3\n306", 3),
    ("9 2 6\n\n5 8 3\n29", 4),
    ("9 2 6\n5 8 3\n\n306 291", 4),
    ("9 2 6\n5 8 3\n\n306\n291", 4),
    ("9,5\n2,8\n6,3\n\n17,16", 5),
    ("[[9, 2], [5, 8]]\n\n306", 3),
    ('{"p1": [9, 2], "p2": [5, 8]}\n306', 2),
    ('{"round": 7, "p1": [9, 2], "p2": [5, 8]}\n\nAnswer: 306', 3),
    ('[{"p1": 9, "p2": 5}, {"p1": 2, "p2": 8}]\n306\n291', 2),
]


@pytest.mark.parametrize("text", ORDINARY, ids=short)
def test_ordinary_files_are_read(text):
    assert parse_split(text) == split([9, 2, 6], [5, 8, 4])


@pytest.mark.raising
@pytest.mark.parametrize(("text", "line"), NOTED, ids=repr)
def test_a_note_below_the_deal_is_no_card(text, line):
    assert_refused(text, f"line {line}: ")


@pytest.mark.parametrize("deal", [split([9, 2, 11], [5, 8, 13]), split([9, 2], [5, 8, 306])])
def test_the_puzzles_layout_is_read_whatever_its_cards(deal):
    assert parse_split(format_split(deal)) == deal
    assert parse_split("Day 22\n" + format_split(deal).replace("\n", " \r\n")) == deal


@pytest.mark.parametrize(
    "text", ["Player 1:\n3\n1\n6\nPlayer 2:\n2\n4\n5", "p1,p2\n3,2\n1,4\n6,5"], ids=short
)
def test_a_blank_line_may_stand_anywhere_among_the_cards_1_to_n(text):
    for found in re.finditer("\n", text):
        spaced = text[: found.end()] + "\n" + text[found.end() :]
        assert parse_split(spaced) == split([3, 1, 6], [2, 4, 5])


@pytest.mark.parametrize(("text", "deck1", "deck2"), READ, ids=short)
def test_what_is_read(text, deck1, deck2):
    assert parse_split(text) == split(deck1, deck2)


@pytest.mark.raising
@pytest.mark.parametrize(("text", "message"), REFUSED, ids=short)
def test_what_is_refused(text, message):
    assert_refused(text, message)


@pytest.mark.parametrize(("text", "layout"), [("0\n7", "two lines"), ("0\n\n1\n3", "two blocks")])
def test_bare_cards_tell_how_they_were_read(text, layout):
    _, reading = read_deal(text)
    assert reading.layout == layout


def test_no_columns_are_not_numbered():
    assert not are_numbered([])


def test_a_block_may_be_long():
    assert parse_split(column(range(300)) + "\n300") == split(range(300), [300])


@pytest.mark.raising
def test_lines_are_not_gathered_far_beyond_the_limit():
    assert_refused(column(range(11_000)), "line 10003: more than 10,000 cards")


@pytest.mark.raising
def test_a_mapping_may_have_100_keys():
    deal = {"p1": [9], "p2": [5]} | {f"note {number}": "" for number in range(98)}
    assert parse_split(json.dumps(deal)) == split([9], [5])
    assert_refused(json.dumps(deal | {"by": "me"}), "line 1: ")


@pytest.mark.raising
def test_json_may_have_50_000_commas_and_brackets():
    deal = '{"p1": [9], "p2": [5], "note": "%s"}'
    assert parse_split(deal % ("," * 49_995)) == split([9], [5])
    assert_refused(deal % ("," * 49_996), "line 1: ")


@pytest.mark.raising
def test_a_dictionary_may_have_50_000_characters():
    deal = "{'p1': [9], 'p2': [5], 'round': 7}"
    assert parse_split(deal.ljust(50_000)) == split([9], [5])
    assert_refused(deal.ljust(50_001), "line 1: ")


def test_missing_values_in_json_do_not_count_as_cards():
    assert parse_split(json.dumps({"p1": [9] + [None] * 10_000, "p2": [5]})) == split([9], [5])


@pytest.mark.raising
def test_the_first_card_too_many_is_found_in_json():
    deal = {"p1": [*range(10_001), None], "p2": [20_000]}
    assert_refused(json.dumps(deal, indent=1), "line 10003: more than 10,000 cards")


@pytest.mark.raising
def test_a_fault_is_found_far_down_in_json():
    deal = {"p1": [*range(100, 400), "x"], "p2": [5]}
    assert_refused(json.dumps(deal, indent=8), "line 303: 'x' is not a number")


def test_each_item_is_looked_for_after_the_last_one():
    cards = _cards_in([3, 12, 2, 3], Passage("3\n12\n2\n3"))
    assert [card.line for card in cards] == [1, 2, 3, 4]
