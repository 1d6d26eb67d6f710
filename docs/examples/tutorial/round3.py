from icontract import ensure

from crabcards import Split


def pool(split):
    return set(split.deck1) | set(split.deck2)


def winner(split):
    return 1 if split.deck1[0] > split.deck2[0] else 2


def hand(split, player):
    return list(split.deck1 if player == 1 else split.deck2)


@ensure(
    lambda split, result: hand(result, 3 - winner(split)) == hand(split, 3 - winner(split))[1:],
    "The loser gives up the top card",
)
@ensure(
    lambda split, result: (
        hand(result, winner(split))
        == hand(split, winner(split))[1:] + sorted([split.deck1[0], split.deck2[0]], reverse=True)
    ),
    "Both cards go under the winner's deck, the higher first",
)
@ensure(lambda split, result: pool(result) == pool(split), "No new cards")
def play_a_round(split: Split) -> Split: ...
