"""Uses the library's values, narrates each round, and has a main part that must not run."""

from collections import deque

from crabcards import Deck, Split, Suit


def play(split):
    queues = [deque(split.deck1), deque(split.deck2)]
    while all(queues):
        played = [queue.popleft() for queue in queues]
        print("Playing", played)
        queues[played.index(max(played))].extend(sorted(played, reverse=True))
    return Split(*(Deck(list(queue)) for queue in queues))


def suit_of(number):
    return next(suit for quarter, suit in enumerate(Suit, start=1) if number <= 13 * quarter)


if __name__ == "__main__":
    raise SystemExit(input("File? "))
