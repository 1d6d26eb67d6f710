import war
from hypothesis import strategies as st

from crabcards.testing import generated_tests, stacks


@st.composite
def two_stacks(draw):
    cards = draw(stacks(min_size=2, max_size=20))
    cut = draw(st.integers(1, len(cards) - 1))
    return {"one": cards[:cut], "two": cards[cut:]}


test_war = generated_tests(war, strategies={"stake": two_stacks(), "battle": two_stacks()})
