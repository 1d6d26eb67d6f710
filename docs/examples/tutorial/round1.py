from icontract import ensure

from crabcards import Split


def pool(split):
    return set(split.deck1) | set(split.deck2)


@ensure(lambda split, result: pool(result) == pool(split), "No new cards")
def play_a_round(split: Split) -> Split: ...
