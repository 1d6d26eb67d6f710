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
    "Stack.draw": (
        ["n"],
        [
            "No more cards than the stack has",
            "Draws n cards",
            "The drawn cards were on top of those that are left",
            "A new stack",
        ],
    ),
    "Stack.deal": (
        [],
        [
            "An even number of cards",
            "No card is left",
            "The red/black law",
            "The red pile is the red pairs, the last on top",
            "The black pile is the black pairs, the last on top",
        ],
    ),
    "Stack.__add__": (
        ["other"],
        [
            "No shared cards",
            "The left stack is on top of the right one",
            "The operands are unchanged",
            "A new stack",
        ],
    ),
    "Stack.__len__": ([], ["Counts each card once"]),
    "Stack.__str__": ([], ["The cards from the top, with one space between them"]),
    "Stack.__repr__": ([], ["Builds an equal stack from a list"]),
    "suit_of": (
        ["number"],
        [
            "From 1 to 52",
            "1 to 13 are clubs",
            "14 to 26 are diamonds",
            "27 to 39 are hearts",
            "40 to 52 are spades",
        ],
    ),
}


def is_specified(name, label):
    return label in SPECIFIED.get(name, ((), ()))[1]
