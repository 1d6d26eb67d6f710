"""Mutants that give the same results as the real code: the reason, the function, the new line."""

_REASONS = {
    "No two cards are equal.": [
        ("play_a_round", "if card1 >= card2:"),
        ("Game._play", "if card1 >= card2:"),
        ("Game._play", "if not (sub1 and sub2 and max(sub1) >= max(sub2)):"),
    ],
    "The precondition allows only 1 and 2.": [("award_round", "if winner <= 1:")],
    "Each card is one object, and max() gives that object.": [
        ("Game._play", "if card1 is not highest:"),
        ("Game._play", "if card2 is not highest:"),
    ],
    "In place of `continue`, it ends the batch early, and the next batch goes on from there.": [
        ("Game._play", "break")
    ],
    "`low` never passes `high`.": [("finish", "while low != high:")],
    "Two distinct cards add up to more than -1 as well.": [
        ("Game._play", "room = size - 2 if self.recursive else -1")
    ],
    (
        "The value is at most the sum, so more rounds reach the exact test on the next two lines."
        " In a classic game only 0 against 1 can pass that, and 1 wins that sub-game at once."
    ): [
        *(
            ("Game._play", f"card1 {operator} card2 > room")
            for operator in ["&", "|", "^", ">>", "-"]
        ),
        ("Game._play", "room = size - 2 if self.recursive else 1"),
    ],
    (
        "It only moves the rounds at which a position is kept. Their gaps still grow without bound,"
        " so the same cycle is found, though after another number of executed rounds."
    ): [
        ("Game._play", "kept_round = 1"),
        ("Game._play", "kept_round = -1"),
        ("Game._play", "if self.rounds | played >= 3 * kept_round:"),
        ("Game._play", "if self.rounds ^ played >= 3 * kept_round:"),
    ],
}

EQUIVALENT = {mutant for mutants in _REASONS.values() for mutant in mutants}
