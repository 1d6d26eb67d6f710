def suit_of(number):
    for last, suit in (14, "clubs"), (26, "diamonds"), (39, "hearts"), (52, "spades"):
        if number <= last:
            return suit
