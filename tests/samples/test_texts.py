"""Each format that a deal is written in reads back."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crabcards import parse_split
from crabcards.samples import texts
from crabcards.testing import splits
from tests.support import split

WRITERS = [
    texts.write_puzzle,
    texts.write_bare,
    texts.write_table,
    texts.write_lists,
    texts.write_mapping,
]
STYLES = st.tuples(*[st.integers(0, 59)] * texts.STYLE_LENGTH)


@pytest.mark.parametrize("write", WRITERS)
@settings(max_examples=30)
@given(deal=splits(max_size=8), style=STYLES)
def test_a_written_deal_reads_back(write, deal, style):
    assert parse_split(write(deal, style)) == deal


@pytest.mark.parametrize("write", WRITERS)
def test_a_game_that_is_over_is_not_written(write):
    with pytest.raises(AssertionError, match="Both players have a card"):
        write(split([1], []), (0,) * texts.STYLE_LENGTH)
