"""The parameters and the clauses that the specifications give. An unlabelled one has our label."""

_NOT_OVER = ["Not game over for player 2", "Not game over for player 1"]
SPECIFIED = {
    "Deck.__init__": (["cards"], ["Unique cards", "No negative cards"]),
    "Deck.__add__": (["other"], ["Unique cards after the addition"]),
    "Split.__init__": (["deck1", "deck2"], ["No overlapping cards"]),
    "play_a_round": (
        ["split"],
        [
            *_NOT_OVER,
            "Either lost or won two cards",
            "Only the prefix and the suffix of the deck 2 change",
            "Only the prefix and the suffix of the deck 1 change",
            "No new cards",
        ],
    ),
    "parse_lines": (
        ["lines"],
        [
            "More than three lines",
            "Player 1 comes first",
            "Player 2 follows",
            "Each line is a heading, a card or blank",
        ],
    ),
    "compute_score": (["deck"], ["No negative score"]),
    "play": (["split"], [*_NOT_OVER, "No new cards", "One player has all the cards"]),
    "Stack.__init__": (["cards"], ["A list or a tuple", "Only the 52 cards", "Unique cards"]),
    "Stack.draw": (["n"], ["No more cards than the stack has"]),
    "Stack.deal": ([], ["An even number of cards", "No card is left"]),
    "Stack.__add__": (["other"], ["No shared cards", "The operands are unchanged"]),
}


def is_specified(name, label):
    return label in SPECIFIED.get(name, ((), ()))[1]
