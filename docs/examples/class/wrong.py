from crabcards import Deck, Split


def play_a_round(split):
    (a, *one), (b, *two) = split.deck1, split.deck2
    if str(a) > str(b):
        return Split(Deck([*one, a, b]), Deck(two))
    return Split(Deck(one), Deck([*two, b, a]))
