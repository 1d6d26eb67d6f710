import io
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crabcards import InputError, format_split, parse_lines, parse_split, read_split
from crabcards.generation.strategies import texts_of
from crabcards.reading import MAX_BYTES, read_text
from crabcards.testing import splits
from tests.contracts.package import unevaluated
from tests.support import split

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
        b"PLAYER 2\n5 10\nplayer1 9,0,",
        b"Player 1's deck: 9, 0\nPlayer 2's deck: 5, 10",
    ],
)
def test_files_as_people_save_them(tmp_path, data):
    (tmp_path / "deal").write_bytes(data)
    with unevaluated("read_split", "read_text") as never_run:
        assert read_split(tmp_path / "deal") == split([9, 0], [5, 10])
    assert not never_run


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
        (b"Player 1: 1,000\nPlayer 2: 3", "line 1: '000' has a leading zero"),
        (b"Player 1: 1_0\nPlayer 2: 3", "line 1: '1_0' is not a number"),
        (b"Player 1: 1\xff\nPlayer 2: 3", "line 1: '1\ufffd' is not a number"),
        (b"Player 1: \x1b[2J\nPlayer 2: 3", r"line 1: '\x1b[2J' is not a number"),
        (b"Title\n7, 8\nPlayer 1: 1\nPlayer 2: 3", "line 2: cards above the first heading"),
        (b"Player 1: 1\nPlayer 2: 3\nplayer 1: 4", "line 3: repeated heading, first on line 1"),
        (b"Player 1: 1\nPlayer 2: 3\nPlayer 3: 4", "line 3: a third heading, 'Player 3'"),
        (b"Player 1:\n1\n2\n\n", "line 3: the input ends with 'Player 2:' missing"),
        (b"Only a title", "line 1: the input ends with 'Player 1:' missing"),
        (b"Player 1: 1\n\nPlayer 2:\n", "line 3: the deck of player 2 is empty"),
        (b"", "line 1: the input is empty"),
        (b"\xef\xbb\xbf \n", "line 1: the input is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "line 3: binary data"),
        (
            b"Player 2: 1\nPlayer 1: " + b"9" * 101,
            f"line 2: '{'9' * 40}...' has more than 100 digits",
        ),
    ],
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
    with pytest.raises(InputError, match="larger than 1 MB"):
        parse_split(largest.ljust(MAX_BYTES + 1))


def test_a_large_input_is_not_read_to_its_end():
    stream = io.BytesIO(b"1\n" * MAX_BYTES)
    with pytest.raises(InputError, match="larger than 1 MB"):
        read_text(stream)
    assert stream.tell() == MAX_BYTES + 1


@given(st.data(), splits())
def test_every_layout_reads_back(data, deal):
    assert parse_split(data.draw(texts_of(deal))) == parse_split(format_split(deal)) == deal


@settings(max_examples=500)
@given(
    st.lists(
        st.sampled_from(["Player 1", "player 2:", "Player", "'s deck", *"0129 ,.-x\n\r\x85\ufeff"])
    )
)
def test_any_text_is_read_under_contract_or_refused(pieces):
    for text in "".join(pieces), "".join(pieces) + "\nPlayer 1: 77\nPlayer 2: 88":
        with suppress(InputError):
            assert len(parse_split(text).deck1) > 0


def test_parse_lines_does_not_judge_the_cards():
    assert parse_lines(["Player 1:", "Player 2:", "7", "7"]) == ([], [7, 7])
