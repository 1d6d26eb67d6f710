from itertools import accumulate

from icontract import ensure

from crabcards import Deck


@ensure(lambda deck, result: result == sum(accumulate(deck)), "The sum of the prefix sums")
def compute_score(deck: Deck) -> int:
    return sum(place * card for place, card in enumerate(deck, start=1))  # From the wrong end.
