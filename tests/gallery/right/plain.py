"""A plain solution to all three specifications. The wrong ones are this file with one slip."""


class Deck:
    def __init__(self, cards):
        self.cards = list(cards)

    def __getitem__(self, index):
        if isinstance(index, slice):
            return Deck(self.cards[index])
        return self.cards[index]

    def __len__(self):
        return len(self.cards)

    def __iter__(self):
        return iter(self.cards)

    def __add__(self, other):
        return Deck(self.cards + other.cards)

    def __eq__(self, other):
        if isinstance(other, Deck):
            return self.cards == other.cards
        return self.cards == other


class Split:
    def __init__(self, deck1, deck2):
        self.deck1, self.deck2 = deck1, deck2


def play_a_round(split):
    mine, theirs = list(split.deck1), list(split.deck2)
    a, b = mine.pop(0), theirs.pop(0)
    if a > b:
        mine += [a, b]
    else:
        theirs += [b, a]
    return Split(Deck(mine), Deck(theirs))


def play(split):
    while len(split.deck1) > 0 and len(split.deck2) > 0:
        split = play_a_round(split)
    return split


def compute_score(deck):
    return sum((len(deck) - place) * card for place, card in enumerate(deck))


def parse_lines(lines):
    middle = lines.index("Player 2:")
    first = [int(line) for line in lines[1:middle] if line]
    second = [int(line) for line in lines[middle + 1 :] if line]
    return first, second


RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"]
NAMES = [rank + suit for rank in RANKS for suit in "CDHS"]


def is_red(card):
    return card[-1] in "DH"


class Stack:
    def __init__(self, cards):
        assert isinstance(cards, (list, tuple)), "invalid stack"
        assert all(card in NAMES for card in cards), "invalid stack"
        assert len(set(cards)) == len(cards), "invalid stack"
        self.pile = list(cards)

    def __len__(self):
        return len(self.pile)

    def __str__(self):
        return " ".join(self.pile)

    def __repr__(self):
        return f"Stack({self.pile})"

    def __add__(self, other):
        return Stack(self.pile + other.pile)

    def draw(self, n):
        assert n <= len(self.pile), "invalid number of cards"
        drawn, self.pile = self.pile[:n], self.pile[n:]
        return Stack(drawn)

    def deal(self):
        assert len(self.pile) % 2 == 0, "odd number of cards"
        red, black = Stack([]), Stack([])
        while self.pile:
            pair = self.draw(2)
            reds = sum(map(is_red, pair.pile))
            if reds == 2:
                red = pair + red
            elif reds == 0:
                black = pair + black
        return red, black


def suit_of(number):
    if number <= 13:
        return "clubs"
    if number <= 26:
        return "diamonds"
    return "hearts" if number <= 39 else "spades"
