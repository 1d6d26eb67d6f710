"""Mutants that give the same results as the real code: the reason, the function, the new line."""

# ruff: noqa: E501

_REASONS = {
    "No two cards are equal.": {
        "crabcards/combat/cycles.py:turn_over": ["if card1 >= card2:"],
        "crabcards/combat/engine.py:Game.sweep": ["if card1 >= card2:"],
        "crabcards/combat/engine.py:is_decided": ["return max(game.one) >= max(game.two)"],
        "crabcards/combat/engine.py:is_locked": [
            "return least1 > best_loser and least2 >= best_loser",
            "return least1 >= best_loser and least2 > best_loser",
        ],
        "crabcards/combat/steps.py:play_a_round": ["if card1 >= card2:"],
        "crabcards/combat/words.py:higher": [
            "return 1 if split.deck1.cards[0] >= split.deck2.cards[0] else 2"
        ],
        "tests/gallery/right/plain.py:play_a_round": ["if a >= b:"],
    },
    (
        "Each card is one object, which only moves; and a checkpoint keeps the very object that "
        "counts the rounds."
    ): {
        "crabcards/combat/engine.py:Game.has_ended": [
            "and self.rounds is not self.kept_round",
            "self.one[0] is self.kept[0][0]",
        ],
        "crabcards/combat/engine.py:Game.sweep": [
            "if card1 == kept1 and card2 is kept2:",
            "if card1 is kept1 and card2 == kept2:",
        ],
    },
    (
        "It only moves the checkpoints. Their gaps still grow without bound, so the same cycle is"
        " found, after another number of executed rounds."
    ): {
        "crabcards/combat/engine.py:Game.__init__": [
            "self.due = 1 * (len(self.one) + len(self.two))",
            "self.due = 2 * (len(self.one) * len(self.two))",
            "self.due = 2 * (len(self.one) | len(self.two))",
            "self.due = 2 + (len(self.one) + len(self.two))",
            "self.due = 2 | (len(self.one) + len(self.two))",
            "self.due = 3 * (len(self.one) + len(self.two))",
        ],
        "crabcards/combat/engine.py:Game._drop": [
            "self.due = 2 * (self.rounds + len(self.one) * len(self.two))",
            "self.due = 2 * (self.rounds + len(self.one) ^ len(self.two))",
            "self.due = 2 * (self.rounds + len(self.one) | len(self.two))",
            "self.due = 2 * (self.rounds ^ len(self.one) + len(self.two))",
            "self.due = 2 * (self.rounds | len(self.one) + len(self.two))",
            "self.due = 3 * (self.rounds + len(self.one) + len(self.two))",
        ],
    },
    (
        "It only changes when a proved shortcut is tried. Without one, the sub-game is played to "
        "the same end."
    ): {
        "crabcards/combat/engine.py:is_decided": [
            "if game.rounds >= 0:",
            "is_locked(game.one, game.two) and is_locked(game.two, game.one)",
            "return game.rounds != game.kept_round and (",
            "return game.rounds < game.kept_round and (",
            "return game.rounds <= game.kept_round and (",
            "return game.rounds > game.kept_round and (",
            "return game.rounds >= game.kept_round and (",
            "return game.rounds is game.kept_round and (",
            "return game.rounds is not game.kept_round and (",
        ],
    },
    (
        "It lets more positions through to an exact test, in the same batch or at the start of "
        "the next."
    ): {
        "crabcards/combat/engine.py:Game.has_ended": [
            "self.one[0] <= self.kept[0][0]",
            "self.one[0] >= self.kept[0][0]",
        ],
        "crabcards/combat/engine.py:Game.sweep": [
            "if card1 & card2 <= room:",
            "if card1 <= kept1 and card2 == kept2:",
            "if card1 == kept1 and card2 <= kept2:",
            "if card1 == kept1 and card2 >= kept2:",
            "if card1 == kept1 or card2 == kept2:",
            "if card1 >= kept1 and card2 == kept2:",
            "if card1 >> card2 <= room:",
            "if card1 ^ card2 <= room:",
            "if card1 | card2 <= room:",
            "if played + card1 < len(one) and played ^ card2 < len(two):",
            "if played + card1 < len(one) and played | card2 < len(two):",
            "if played ^ card1 < len(one) and played + card2 < len(two):",
            "if played and (tuple(one[played:]), tuple(two[played:])) <= self.kept:",
            "if played and (tuple(one[played:]), tuple(two[played:])) >= self.kept:",
            "if played and (tuple(one[played:]), tuple(two[played:])) is not self.kept:",
            "if played | card1 < len(one) and played + card2 < len(two):",
            "played = (len(one) + len(two) - size) % 2",
            "played = (len(one) + len(two) - size) / 2",
            "played = (len(one) + len(two) - size) // 3",
            "played = (len(one) + len(two) - size) >> 2",
            "played = (len(one) + len(two) >> size) // 2",
            "room = size * 2 if self.recursive else -1",
            "room = size ** 2 if self.recursive else -1",
            "room = size + 2 if self.recursive else -1",
            "room = size - 1 if self.recursive else -1",
            "room = size - 2 if self.recursive else - 0",
            "room = size - 2 if self.recursive else - 2",
            "room = size - 2 if self.recursive else not 1",
            "room = size - 2 if self.recursive else ~1",
            "room = size << 2 if self.recursive else -1",
            "room = size ^ 2 if self.recursive else -1",
            "room = size | 2 if self.recursive else -1",
        ],
    },
    "The bisection cuts elsewhere inside its range, and finds the same round.": {
        "crabcards/combat/engine.py:first_to_return": [
            "stride = (high - low) // 3",
            "stride = (high - low) >> 2",
            "stride = (high >> low) // 2",
        ],
    },
    "The tail differs by less than a float can show.": {
        "crabcards/cards/fairness.py:chi_square_tail": [
            "half = min(statistic, 101) / 2",
            "half = min(statistic, 99) / 2",
            "return 1 - sum(exp((k + 1.5) * log(half) - half - lgamma(k + 2.5)) for k in range( 149))",
            "return 1 - sum(exp((k + 1.5) * log(half) - half - lgamma(k + 2.5)) for k in range( 151))",
        ],
    },
    "The sets have no member in common.": {
        "crabcards/cards/names.py:spellings": [
            '^ {f"{rank} of {suit}" for rank in ranks for suit in suits}',
            '^ {unicodedata.lookup(f"playing card {RANKS[card[:-1]][0]} of {suits[-1]}")}',
        ],
        "crabcards/combat/words.py:pool": [
            "return set(split.deck1.cards) ^ set(split.deck2.cards)"
        ],
    },
    "The lengths are always equal.": {
        "crabcards/cards/words.py:pairs": [
            "return tuple(zip(cards[::2], cards[1::2], strict=False))"
        ],
    },
    "`left` is even.": {
        "crabcards/cards/words.py:pile": [
            "if cards[left] in colour and cards[left ^ 1] in colour:",
            "if cards[left] in colour and cards[left | 1] in colour:",
            "while left != 0:",
            "while left > 1:",
        ],
    },
    "A cycle has at least two rounds, since each round changes the sizes.": {
        "crabcards/combat/games.py:play_recursive": [
            "return Outcome(winner, final, compute_score(deck), by_repetition=period != 0)",
            "return Outcome(winner, final, compute_score(deck), by_repetition=period > 1)",
        ],
    },
    "Equal values are one object here, or else never occur.": {
        "crabcards/cards/words.py:twin": ["return copy(rng) if type(rng) == Random else None"],
    },
    "The two agree on all values that can occur there.": {
        "crabcards/cards/fairness.py:chi_square_tail": ["if half <= 0:"],
        "crabcards/cards/names.py:spellings": [
            "short = [(rank, suit) for rank in ranks for suit in suits if len(suit) <= 1]"
        ],
        "crabcards/combat/engine.py:Game._drop": ["if self.rounds >= self.due:"],
        "crabcards/combat/engine.py:Game.has_ended": ["and self.rounds != self.kept_round"],
        "crabcards/combat/engine.py:Game.sweep": ["if most >= self.due - self.rounds:"],
        "crabcards/combat/engine.py:first_to_return": ["while low != high:"],
        "crabcards/combat/engine.py:first_wins": ["first_won = len(game.one) != 0"],
        "crabcards/combat/engine.py:is_decided": ["if game.rounds <= 0:"],
        "crabcards/combat/engine.py:is_locked": [
            "if least1 < len(even) or least2 < len(odd) ^ 1:",
            "if len(even) % 2 == 1 or len(odd) % 2 <= 0 or len(even) < 2 or len(odd) < 2:",
            "if len(even) % 2 == 1 or len(odd) % 2 == 0 or len(even) < 1 or len(odd) < 2:",
            "if len(even) % 2 == 1 or len(odd) % 2 == 0 or len(even) < 2 or len(odd) < 3:",
            "if len(even) % 2 == 1 or len(odd) % 2 == 0 or len(even) < 2 or len(odd) <= 2:",
            "if len(even) % 2 >= 1 or len(odd) % 2 == 0 or len(even) < 2 or len(odd) < 2:",
        ],
        "crabcards/combat/engine.py:skip": [
            "while game.rounds != rounds and game.one and game.two:"
        ],
        "crabcards/combat/steps.py:award_round": ["if winner <= 1:"],
        "crabcards/combat/words.py:hand": [
            "return split.deck1.cards if player <= 1 else split.deck2.cards"
        ],
        "crabcards/combat/words.py:opponent": ["return 3 ^ player"],
        "crabcards/combat/words.py:top": [
            "return split.deck1.cards[0] if player <= 1 else split.deck2.cards[0]"
        ],
        "crabcards/combat/words.py:trick": [
            "return (card1, card2) if winner <= 1 else (card2, card1)"
        ],
        "tests/gallery/right/plain.py:Stack.__init__": [
            'assert len(set(cards)) >= len(cards), "invalid stack"',
            'assert len(set(cards)) is len(cards), "invalid stack"',
        ],
        "tests/gallery/right/plain.py:Stack.deal": [
            'assert len(self.pile) % 2 <= 0, "odd number of cards"',
            "elif reds <= 0:",
            "if reds >= 2:",
        ],
        "tests/gallery/right/plain.py:play": [
            "while len(split.deck1) != 0 and len(split.deck2) > 0:",
            "while len(split.deck1) > 0 and len(split.deck2) != 0:",
        ],
    },
}

EQUIVALENT = {
    (*place.split(":"), line)
    for places in _REASONS.values()
    for place, lines in places.items()
    for line in lines
}
