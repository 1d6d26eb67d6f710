from pathlib import Path

from hypothesis import given

from crabcards import format_split, parse_split
from crabcards.testing import all_splits, check, splits


def test_my_file_conforms():
    assert check(Path(__file__).parent / "class/right.py") == ("compute_score",)


@given(splits(max_size=20))
def test_a_deal_reads_back(split):
    assert parse_split(format_split(split)) == split


def test_every_small_deal_reads_back():
    for split in all_splits(4):
        assert parse_split(format_split(split)) == split
