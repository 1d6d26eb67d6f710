"""The code of the tutorial."""

from icontract import ensure

from crabcards import Split


def lower_card_wins(split):
    a, b = split.deck1[:1], split.deck2[:1]
    if a[0] < b[0]:
        return Split(split.deck1[1:] + a + b, split.deck2[1:])
    return Split(split.deck1[1:], split.deck2[1:] + b + a)


def losers_card_first(split):
    a, b = split.deck1[:1], split.deck2[:1]
    if a[0] > b[0]:
        return Split(split.deck1[1:] + b + a, split.deck2[1:])
    return Split(split.deck1[1:], split.deck2[1:] + a + b)


def specified(play):
    @ensure(
        lambda split, result: pool(result) == pool(split),
        "No new cards",
    )
    @ensure(
        lambda split, result: split.deck1[1:] == result.deck1[: len(split.deck1) - 1],
        "Only the prefix and the suffix of the deck 1 change",
    )
    @ensure(
        lambda split, result: split.deck2[1:] == result.deck2[: len(split.deck2) - 1],
        "Only the prefix and the suffix of the deck 2 change",
    )
    @ensure(
        lambda split, result: gains(split, result) in [(1, -1), (-1, 1)],
        "Either lost or won two cards",
    )
    def checked(split):
        return play(split)

    return checked


def pool(split):
    return set(split.deck1) | set(split.deck2)


def gains(old, new):
    return len(new.deck1) - len(old.deck1), len(new.deck2) - len(old.deck2)


def with_winner(play):
    @ensure(
        lambda split, result: (
            (gains(split, result) == (1, -1)) == (split.deck1[0] > split.deck2[0])
        ),
        "The higher card wins",
    )
    def checked(split):
        return specified(play)(split)

    return checked


def with_order(play):
    @ensure(
        lambda split, result: (
            winners_deck(split, result)[-2:]
            == sorted([split.deck1[0], split.deck2[0]], reverse=True)
        ),
        "The winner's card goes under first",
    )
    def checked(split):
        return with_winner(play)(split)

    return checked


def winners_deck(old, new):
    return new.deck1 if gains(old, new) == (1, -1) else new.deck2
