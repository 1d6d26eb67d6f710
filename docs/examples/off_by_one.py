import random

counts = {"Clubs": 0, "Diamonds": 0, "Hearts": 0, "Spades": 0}
for _ in range(1000):
    card = random.randint(1, 52)
    for last, suit in (14, "Clubs"), (26, "Diamonds"), (39, "Hearts"), (52, "Spades"):
        if card <= last:
            counts[suit] += 1
            break
for suit, count in counts.items():
    print(f"{suit} came up {count} times")
