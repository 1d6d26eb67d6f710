from icontract import ensure, require

from crabcards import Stack


def is_tie(one: Stack, two: Stack, place: int) -> bool:
    return place < min(len(one), len(two)) and one[place].rank == two[place].rank


@ensure(lambda one, two, result: not is_tie(one, two, result - 1), "The last cards decide")
@ensure(
    lambda one, two, result: all(is_tie(one, two, place) for place in range(0, result - 1, 2)),
    "Each earlier comparison is a tie",
)
@ensure(lambda result: result > 0 and result % 2 == 1, "One card, and then two at a time")
def stake(one: Stack, two: Stack) -> int:
    """Count the cards that each player lays down: one, and two more after each tie."""
    count = 1
    while is_tie(one, two, count - 1):
        count += 2
    return count


@ensure(lambda one, two, result: set(result[0] + result[1]) == set(one + two), "No card is lost")
@require(lambda one, two: len(one) > 0 and len(two) > 0, "Both players have a card")
@require(lambda one, two: set(one).isdisjoint(two), "No shared card")
def battle(one: Stack, two: Stack) -> tuple[Stack, Stack]:
    """Give both stacks after a battle. Whoever runs out of cards first loses, or else player 2."""
    count = stake(one, two)
    if count > min(len(one), len(two)):
        first_wins = len(one) >= len(two)
    else:
        first_wins = one[count - 1].rank > two[count - 1].rank
    if first_wins:
        return one[count:] + one[:count] + two[:count], two[count:]
    return one[count:], two[count:] + two[:count] + one[:count]


def winner(one: Stack, two: Stack) -> int | None:
    """Give the player who takes all cards, or None if that takes 2,000 battles or more."""
    for _ in range(2000):
        if len(one) == 0 or len(two) == 0:
            return 1 if len(one) > 0 else 2
        one, two = battle(one, two)
    return None
