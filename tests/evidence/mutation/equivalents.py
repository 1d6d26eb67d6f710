"""Mutants that give the same results as the real code: the reason, the function, the new line."""

# ruff: noqa: E501

_REASONS = {
    "No two cards are equal.": {
        "crabcards/combat/formats/decks.py:_note_in": [
            "has_sums = any(card == sum(first[:size]) for size, card in enumerate(first) if size > 1)",
        ],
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
        "crabcards/combat/formats/table.py:_rows_of": [
            "for line, cells in zip(lines, grid, strict=False):",
        ],
        "crabcards/combat/formats/decks.py:_note_in": [
            "if len(last) == 1 or set(line_of) >= set(range(1, len(line_of) + 1)):",
            "if len(last) == 1 or set(line_of) <= set(range(1, len(line_of) + 1)):",
            "for card, step in zip(last[1:], steps, strict=False):",
        ],
        "crabcards/combat/formats/mappings.py:read_mapping": [
            "for key, player, value in zip(keys, players, columns.values(), strict=False):"
        ],
        "crabcards/combat/formats/mappings.py:_columns_of": [
            "records = [dict(zip(map(str, names), row, strict=False)) for row in rows]"
        ],
        "crabcards/combat/formats/puzzle.py:read_puzzle": [
            "for heading, end in zip(headings, ends, strict=False):"
        ],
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
    "A line that is not blank has a word, and a block has a line.": {
        "crabcards/combat/formats/bare.py:read_bare": [
            "if len(lines) <= 1:",
            "elif len(lines) != 2 and not starts:",
            'return in_order([upper, lower], "two lines" if len(lines) <= 2 else "two blocks", is_open=True)',
        ],
        "crabcards/combat/formats/bare.py:_doubt_in_layout": [
            "if could_be_the_deal and (len(lower) <= 1 or len(words_in(lower[0])) == 1):",
            "if could_be_the_deal and (len(lower) == 1 or len(words_in(lower[0])) <= 1):",
            "could_be_the_deal = len(upper) != 1 and all(len(words_in(line)) > 1 for line in upper)",
            "could_be_the_deal = len(upper) > 1 and all(len(words_in(line)) != 1 for line in upper)",
            "is_above_a_longer_line = len(widths) == 2 and widths[0] <= 1 and widths[1] > 1",
            "is_above_a_longer_line = len(widths) == 2 and widths[0] == 1 and widths[1] != 1",
            "could_be_two_decks = len(other) == 2 and any(len(words_in(line)) != 1 for line in other)",
            "if is_above_a_longer_line or (widths <= [1] and could_be_two_decks):",
        ],
        "crabcards/combat/formats/bare.py:_doubt_in_title": [
            'is_header = len(names) != 1 and all(re.match(r"\\"?[^\\W\\d]", name) for name in names)',
            "return doubt_about(title, may_join=len(first) is len(second) == 1)",
            "return doubt_about(title, may_join=len(first) <= len(second) == 1)",
            "return doubt_about(title, may_join=len(first) == len(second) <= 1)",
        ],
    },
    "The count starts at 0 and rises by one, and it never gets past this value.": {
        "crabcards/combat/formats/decks.py:_cards_of": ["if len(line_of_card) >= MAX_CARDS:"],
        "crabcards/combat/formats/decks.py:split_of": [
            'which = "a third heading" if len(decks) >= 2 else "a heading for neither player"'
        ],
        "crabcards/combat/formats/lists.py:_lists_in": [
            'if token["stray"] or count >= _MAX_TOKENS:'
        ],
    },
    "Any item would do, since they agree in what is looked at.": {
        "crabcards/combat/formats/bare.py:read_bare": [
            "cut = starts[ -1] if starts else 1",
            'error = lines[ -1].error(f"the cards of only one player {ADVICE}")',
        ],
        "crabcards/combat/formats/headers.py:are_cards": [
            'return are_numbered(names) and names[ -1].lower().startswith("card")'
        ],
        "crabcards/combat/formats/lists.py:read_lists": [
            "named.append(Hand(players[ -1], cards.line, [cards]))"
        ],
        "crabcards/combat/formats/mappings.py:_columns_of": [
            "if any(record.keys() != records[ -1].keys() for record in records):"
        ],
    },
    "An error names only the line, which all cells of a row share.": {
        "crabcards/combat/formats/table.py:read_table": [
            "raise header.cell( 1).error(headers.WHOSE_CARDS)"
        ],
        "crabcards/combat/formats/table.py:_by_columns": [
            "raise row.cell( 1).error(SEVERAL_DEALS)"
        ],
        "crabcards/combat/formats/table.py:_by_rows": [
            'raise header.cell( 1).error("not every column after the players seems to hold cards")',
            'raise row.cell( 1).error(f"{clipped(name)!r} is no player; {headers.ADVICE}")',
        ],
        "crabcards/combat/formats/table.py:_of_unnamed_frame": [
            'raise header.cell( 1).error(f"the decks may be the rows or the columns; {headers.ADVICE}")',
        ],
    },
    "It differs only with over 256 columns, and a mapping with over 100 keys is not read.": {
        "crabcards/combat/formats/mappings.py:_columns_of": [
            "is_even = all(isinstance(row, list) and len(row) is len(names) for row in rows)",
            "if not is_even or len(set(map(str, names))) is not len(names):",
        ],
    },
    "A search from before the start of a text begins at its start.": {
        "crabcards/combat/formats/lists.py:read_lists": [
            "first = _FIRST_LINE.search(text.text, max( -1, any_list.start() - _MAX_LEAD))"
        ],
    },
    "The group is the whole match.": {
        "crabcards/combat/formats/mappings.py:_digits_in": [
            'return " ".join(found[ 0] for found in _DIGITS_OR_ESCAPE.finditer(text) if found[1])'
        ],
    },
    "CPython has one object for the empty string, and one for each ASCII character.": {
        "crabcards/combat/formats/decks.py:split_of": [
            "earlier = next(other.line for other in hands if other.player is hand.player)",
        ],
        "crabcards/combat/formats/lists.py:_computes_the_cards": [
            'return bracket is "(" and bool(_REORDERS.search(name) or not _HOLDS_CARDS.fullmatch(own_name))'
        ],
        "crabcards/combat/formats/table.py:read_table": [
            'if header.cells[0] is "" and [row.cells[0] for row in rows] == list(map(str, range(len(rows)))):'
        ],
        "crabcards/combat/formats/titles.py:doubt_about": [
            'if naming and players_named_in(naming[0].text)[0] is "2":'
        ],
    },
    "There are one or two lists here, and no more named ones than that.": {
        "crabcards/combat/formats/lists.py:read_lists": [
            "if len(named) >= len(lists):",
            "if len(named) is len(lists):",
            "if len(lists) <= 1:",
        ],
    },
    "Lines come from the top down.": {
        "crabcards/combat/formats/titles.py:doubt_about": [
            "is_in_last_block = lines[-1].line - line.line <= len(lines) - place",
        ],
        "crabcards/combat/formats/decks.py:_note_in": [
            "if step != 0 and card in last[-2:]:",
            "is_likely = (step != 0 and size == len(steps)) or size >= _FEWEST_ABOVE_AN_ANSWER",
        ],
        "crabcards/combat/formats/bare.py:read_bare": [
            "starts = [at for at in range( 0, len(lines)) if lines[at].line > lines[at - 1].line + 1]",
            "starts = [at for at in range(1, len(lines)) if lines[at].line != lines[at - 1].line + 1]",
        ],
    },
    "The match has only spaces before its group.": {
        "crabcards/combat/formats/mappings.py:read_mapping": [
            'raise text.part(note.start(1)).error(f"{clipped(note[ 0].strip())!r} {MAY_BE_A_NOTE}")',
        ],
    },
    "An empty cell at the end of a row is dropped.": {
        "crabcards/combat/formats/table.py:_cut_at_spaces": [
            "columns: list[list[str]] = [[] for _ in range(bisect_left(starts, row[-1].end()) + 2)]",
        ],
    },
    "The two agree on all values that can occur there.": {
        "crabcards/combat/formats/table.py:_of_unnamed_frame": [
            "if has_two_rows is has_two_columns:",
        ],
        "crabcards/combat/formats/table.py:_cut_at_spaces": [
            "for line in lines[ 2:]:",
        ],
        "crabcards/combat/formats/table.py:_rows_of": [
            "end = next((place for place, name in enumerate(grid[0]) if _REMARKS.fullmatch(name)), 1)",
            "end = next((place for place, name in enumerate(grid[0]) if _REMARKS.fullmatch(name)), -1)",
            'is_padded_with_tabs = len(tabs) >= 2 and "\\t\\t" in lines[1].text.strip()',
        ],
        "crabcards/combat/formats/decks.py:_note_in": [
            "if len(last) <= 1 or set(line_of) == set(range(1, len(line_of) + 1)):",
            "has_sums = any(card == sum(first[:size]) for size, card in enumerate(first) if size != 0)",
            "is_likely = (step > 0 and size >= len(steps)) or size >= _FEWEST_ABOVE_AN_ANSWER",
            "is_likely = (step > 0 and size is len(steps)) or size >= _FEWEST_ABOVE_AN_ANSWER",
        ],
        "crabcards/combat/formats/bare.py:_doubt_in_title": [
            'names_two_columns = is_two_columns and (len(names) <= 2 or "  " in above)',
        ],
        "crabcards/combat/formats/bare.py:_doubt_in_layout": [
            "is_above_a_longer_line = len(widths) >= 2 and widths[0] == 1 and widths[1] > 1"
        ],
        "crabcards/combat/formats/lists.py:_computes_the_cards": [
            'return bracket <= "(" and bool(_REORDERS.search(name) or not _HOLDS_CARDS.fullmatch(own_name))'
        ],
        "crabcards/combat/formats/mappings.py:_columns_of": [
            "if not is_even or len(set(map(str, names))) != len(names):"
        ],
        "crabcards/combat/formats/table.py:read_table": [
            'if header.cells[0] <= "" and [row.cells[0] for row in rows] == list(map(str, range(len(rows)))):'
        ],
        "crabcards/combat/formats/table.py:_by_columns": [
            "is_index = place <= 0 and cell in (str(index), str(index + 1))"
        ],
        "crabcards/cards/fairness.py:chi_square_tail": ["if half <= 0:"],
        "crabcards/cards/names.py:spellings": [
            "short = [(rank, suit) for rank in ranks for suit in suits if len(suit) <= 1]"
        ],
        "crabcards/combat/engine.py:Game._drop": ["if self.rounds >= self.due:"],
        "crabcards/combat/engine.py:Game.has_ended": ["and self.rounds != self.kept_round"],
        "crabcards/combat/engine.py:Game.sweep": ["if most >= self.due - self.rounds:"],
        "crabcards/combat/engine.py:first_to_return": ["while low != high:"],
        "crabcards/combat/engine.py:first_wins": ["first_won = len(game.one) != 0"],
        "crabcards/combat/engine.py:is_deal": [
            "return len(set(cards)) == len(cards) and min(cards, default= 1) >= 0",
            "return len(set(cards)) >= len(cards) and min(cards, default=0) >= 0",
        ],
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
