"""The engine plays by the rules: its rounds, batches, checkpoints, stack of games and bisection."""

from itertools import count

from icontract import ensure, require

from crabcards import RoundLimitError
from crabcards.combat import engine
from crabcards.combat.engine import Game
from crabcards.combat.meter import Meter
from tests.evidence.proofs.cycles import in_hand, one_card_a_round
from tests.evidence.proofs.facts import (
    a_lock_wins,
    takes_turns,
    the_highest_card_always_stays,
    the_highest_card_wins,
)
from tests.evidence.proofs.laws import (
    a_sub_game_is_valid,
    composes,
    conserves,
    earlier,
    ends_by_an_empty_deck,
    ends_by_repetition,
    fixes_what_follows,
    goes_on_for_ever,
    keeps_its_winner,
    leads,
    same_cards,
    shows_its_winner,
    stays_away,
    stays_over,
    unfold,
)
from tests.evidence.proofs.rules import (
    CLASSIC,
    RECURSIVE,
    Position,
    at,
    cycles,
    first_takes,
    goes_on,
    is_over,
    is_valid,
    lasts,
    recurses,
    repeats,
    size,
    step,
    sub_game,
    survives,
)
from tests.evidence.prover.language import (
    Proof,
    after_turn,
    assumes,
    at_end,
    at_raise,
    at_start,
    before,
    before_loop,
    before_turn,
    definition,
    given,
    gives,
    invariant,
    lemma,
    raises,
    variant,
)


def now(game):
    return in_hand(game.one, game.two)


def then(game, rounds):
    return at(game.deal, game.recursive, rounds)


@definition
def has_checkpoints(game: Game) -> bool:
    return (
        is_valid(game.deal)
        and 0 <= game.kept_round <= game.rounds
        and game.kept == then(game, game.kept_round)
        and game.due == 2 * (game.kept_round + size(game.deal))
        and (game.rounds < game.due or game.rounds == size(game.deal) == 0)
    )


@definition
def is_faithful(game: Game) -> bool:
    """The lists hold the rules' position after so many rounds, and no round was one too many."""
    return (
        has_checkpoints(game)
        and now(game) == then(game, game.rounds)
        and goes_on(game.deal, game.recursive, game.rounds)
    )


def is_back(game):
    return game.rounds > game.kept_round and now(game) == game.kept


def has_ended(game):
    return is_over(now(game)) or is_back(game)


@definition
def is_watchful(game: Game) -> bool:
    """Fact 5: no return of the kept position was passed over, and no cycle outlasts two more."""
    deal, r = game.deal, game.recursive
    return stays_away(deal, r, game.kept_round, game.rounds) and all(
        game.kept_round <= 2 * (k + size(deal)) for k in count() if repeats(deal, r, k)
    )


@lemma
@require(lambda game: is_faithful(game))
@ensure(lambda game: is_valid(now(game)) and same_cards(game.deal, now(game)))
@ensure(lambda game: is_over(now(game)) or not is_over(game.kept))
def is_in_order(game: Game):
    unfold(has_checkpoints(game))
    conserves(game.deal, game.recursive, game.rounds)
    stays_over(game.deal, game.recursive, game.kept_round, game.rounds)


def recall(game):
    unfold(is_faithful(game))
    unfold(has_checkpoints(game))
    is_in_order(game)
    unfold(same_cards(game.deal, now(game)))


def played(old, new, most):
    """From one round up to ``most`` lie between two states of a game, and nothing was missed."""
    return (
        is_faithful(new)
        and 1 <= new.rounds - old.rounds <= most
        and (not is_watchful(old) or is_back(old) or is_watchful(new))
    )


def rounds_left(meter):
    return meter.limit - meter.rounds


def outlasts(game, meter):
    """The game has more rounds to play than the meter has left."""
    return goes_on(game.deal, game.recursive, game.rounds + rounds_left(meter) + 1)


A_GAME = assumes(lambda self: is_faithful(self), "A game"), at_start(lambda self: recall(self))
GOES_ON = given(lambda self: not is_over(now(self)), "Both players have a card")
A_METER = given(lambda meter: meter.rounds >= 0, "A meter")
A_DEAL = given(lambda deal: is_valid(deal), "A deal")
_FIELDS = "one", "two", "rounds", "kept", "kept_round", "due"
PLAYS = "meter.rounds", *(f"self.{name}" for name in _FIELDS)
COUNTS = ("meter.rounds",)
MAY_GIVE_UP = raises(
    RoundLimitError, lambda meter, error: error.max_rounds == meter.limit, "The meter's limit"
)

Proof(Meter.__init__, given(lambda limit: limit >= 0, "A limit"), covers=(Meter,))
Proof(
    Meter.add,
    given(lambda self, rounds: self.rounds >= 0 and rounds >= 1, "Some rounds"),
    raises(
        RoundLimitError, lambda rounds, OLD: OLD.self.rounds + rounds > OLD.self.limit, "Too many"
    ),
    raises(RoundLimitError, lambda self, error: error.max_rounds == self.limit, "The limit"),
    gives(
        lambda self, rounds, OLD: OLD.self.rounds + rounds == self.rounds <= self.limit, "Counted"
    ),
    changes=("self.rounds",),
)

Proof(
    engine.is_deal,
    gives(lambda deal, result: result == is_valid(deal), "Just if it is valid"),
)
Proof(Game.position, *A_GAME)
Proof(
    Game.__init__,
    A_DEAL,
    at_end(lambda self: start(self)),
    covers=(Game,),
)
Proof(
    Game.has_ended,
    *A_GAME,
    gives(lambda self, result: result == has_ended(self), "Just if it has ended"),
)
Proof(Game.sub_deal, *A_GAME, GOES_ON, at_start(lambda self: unfold(is_valid(now(self)))))


def _keeps_watch(self, OLD):
    """A cycle that closed before the last checkpoint would have been noticed before this one."""
    deal, r, old = self.deal, self.recursive, OLD.self
    unfold(has_checkpoints(old))
    unfold(has_checkpoints(self))
    conserves(deal, r, self.rounds)
    assert same_cards(deal, now(self))
    assert is_faithful(self)
    closed = next(k for k in count() if repeats(deal, r, k))
    unfold(repeats(deal, r, closed))
    unfold(stays_away(deal, r, self.kept_round, self.rounds))
    first = earlier(deal, r, closed)
    fixes_what_follows(deal, r, first, closed, old.kept_round - first)
    unfold(stays_away(deal, r, old.kept_round, self.rounds))
    unfold(is_watchful(old))
    unfold(is_watchful(self))


Proof(
    Game._drop,
    A_METER,
    assumes(lambda self: has_checkpoints(self), "A game"),
    given(lambda self, played: 1 <= played <= self.due - self.rounds, "Up to the checkpoint"),
    assumes(
        lambda self, played: (
            played <= min(len(self.one), len(self.two))
            and in_hand(self.one[played:], self.two[played:]) == then(self, self.rounds + played)
            and goes_on(self.deal, self.recursive, self.rounds + played)
        ),
        "The rules' position lies behind the played cards",
    ),
    at_end(_keeps_watch),
    gives(lambda self: is_faithful(self), "A game"),
    gives(lambda self, played, OLD: self.rounds == OLD.self.rounds + played, "Rounds are counted"),
    gives(
        lambda meter, played, OLD: OLD.meter.rounds + played == meter.rounds <= meter.limit,
        "The meter counts them",
    ),
    gives(
        lambda self, OLD: (
            is_watchful(self)
            or not is_watchful(OLD.self)
            or not stays_away(self.deal, self.recursive, OLD.self.kept_round, self.rounds)
        ),
        "No cycle is missed",
    ),
    MAY_GIVE_UP,
    raises(
        RoundLimitError, lambda played, OLD: OLD.meter.rounds + played > OLD.meter.limit, "Too many"
    ),
    changes=PLAYS,
)


def _a_round(self, turn):
    here = then(self, self.rounds + turn)
    unfold(step(here, self.recursive))
    unfold(first_takes(here, self.recursive))
    unfold(is_valid(here))
    conserves(self.deal, self.recursive, self.rounds + turn)
    unfold(same_cards(self.deal, here))


def watch(game):
    unfold(is_watchful(game))
    unfold(stays_away(game.deal, game.recursive, game.kept_round, game.rounds))


COUNTED = (
    gives(
        lambda self, meter, OLD: meter.rounds - OLD.meter.rounds == self.rounds - OLD.self.rounds,
        "The meter counts just these rounds",
    ),
    gives(lambda meter: meter.rounds <= meter.limit, "Within the limit"),
)

Proof(
    Game.sweep,
    *A_GAME,
    GOES_ON,
    A_METER,
    given(lambda self: not recurses(now(self), self.recursive), "No sub-game comes first"),
    given(lambda most: 1 <= most <= engine.BATCH, "At most a batch"),
    at_start(lambda self: watch(self)),
    invariant(
        lambda self, one, two, turn: (
            in_hand(one[turn:], two[turn:]) == then(self, self.rounds + turn)
        ),
        "A round of the engine is a round of the rules",
    ),
    invariant(
        lambda one, two, size, turn: len(one) + len(two) == size + 2 * turn, "Two cards a round"
    ),
    invariant(
        lambda self, turn: goes_on(self.deal, self.recursive, self.rounds + turn),
        "No deck was empty",
    ),
    invariant(
        lambda self, turn, OLD: (
            stays_away(self.deal, self.recursive, self.kept_round, self.rounds + turn)
            or not is_watchful(OLD.self)
            or is_back(OLD.self)
        ),
        "The kept position was not passed",
    ),
    before_turn(_a_round),
    before(Game._drop, lambda self, OLD: (unfold(has_checkpoints(self)), watch(self))),
    at_end(lambda self: recall(self)),
    gives(lambda self, most, OLD: played(OLD.self, self, most), "Plays by the rules"),
    *COUNTED,
    MAY_GIVE_UP,
    raises(RoundLimitError, lambda OLD: outlasts(OLD.self, OLD.meter), "The game is too long"),
    loop_changes=("self.one", "self.two"),
    changes=PLAYS,
)
Proof(
    Game.award,
    *A_GAME,
    GOES_ON,
    A_METER,
    assumes(
        lambda self, first_won: first_won == first_takes(now(self), self.recursive), "The winner"
    ),
    at_start(lambda self: (watch(self), _a_round(self, 0))),
    before(
        Game._drop,
        lambda self: (
            watch(self),
            unfold(goes_on(self.deal, self.recursive, self.rounds)),
            unfold(stays_away(self.deal, self.recursive, self.kept_round, self.rounds + 1)),
        ),
    ),
    at_end(lambda self: (recall(self), unfold(then(self, self.rounds)))),
    gives(lambda self, OLD: played(OLD.self, self, 1), "Plays by the rules"),
    *COUNTED,
    MAY_GIVE_UP,
    changes=PLAYS,
)


def _bar(even, odd):
    return max(tuple(even)[1::2] + tuple(odd)[::2])


Proof(
    engine.is_locked,
    assumes(
        lambda even, odd: is_valid(in_hand(even, odd)) or is_valid(in_hand(odd, even)), "Two decks"
    ),
    gives(
        lambda even, odd, result: (
            not result or takes_turns(tuple(even), tuple(odd), _bar(even, odd))
        ),
        "Only in a locked position",
    ),
    unproved=["Just if the higher half of the cards win in turn, and none can recurse"],
)


def _by_a_fact(game):
    here = now(game)
    shows_its_winner(game.deal, game.kept_round, game.rounds)
    keeps_its_winner(game.deal, game.rounds)
    the_highest_card_wins(here)
    a_lock_wins(here, _bar(game.one, game.two))
    a_lock_wins(here, _bar(game.two, game.one))


ITS_GAME = assumes(lambda game: is_faithful(game), "A game"), at_start(lambda game: recall(game))

Proof(
    engine.is_decided,
    *ITS_GAME,
    given(lambda game: game.recursive, "Recursive Combat"),
    at_end(_by_a_fact),
    gives(
        lambda game, result: not result or survives(game.deal) == (len(game.one) > 0),
        "Only if the winner is known",
    ),
    gives(lambda game, result: result or not has_ended(game), "At the latest when it has ended"),
)


@definition
def is_waiting(game: Game) -> bool:
    return (
        (is_faithful(game) and is_watchful(game) and game.recursive)
        and not has_ended(game)
        and recurses(now(game), RECURSIVE)
    )


@definition(measure=lambda waiting: len(waiting))
def are_stacked(waiting: list[Game], deal: Position, lowest: Position) -> bool:
    """Each game waits for the sub-game above it, and the last for the one with this deal."""
    last = waiting[-1]
    return (
        deal == lowest
        if len(waiting) == 0
        else is_waiting(last)
        and deal == sub_game(now(last))
        and are_stacked(waiting[:-1], last.deal, lowest)
    )


def start(game):
    """A new game meets all that is asked of a game."""
    recall(game)
    watch(game)
    unfold(goes_on(game.deal, game.recursive, game.rounds))
    unfold(then(game, 0))


def _after_a_turn(waiting, game, LAST):
    start(game)
    if len(waiting) > len(LAST.waiting):
        assert waiting[:-1] == LAST.waiting and waiting[-1] == LAST.game
        assert is_waiting(waiting[-1])


def _the_highest_card_decides(deal):
    the_highest_card_wins(deal)
    unfold(at(deal, RECURSIVE, 0))
    unfold(survives(deal))


Proof(
    engine.first_wins,
    A_DEAL,
    A_METER,
    before_loop(lambda game: start(game)),
    invariant(lambda game: is_faithful(game) and game.recursive, "The innermost game is faithful"),
    invariant(lambda game: is_watchful(game), "It has missed no cycle"),
    invariant(lambda waiting, game, deal: are_stacked(waiting, game.deal, deal), "The others wait"),
    invariant(lambda meter, OLD: meter.rounds >= OLD.meter.rounds, "The meter goes forward"),
    variant(lambda meter, game: (max(0, meter.limit + 1 - meter.rounds), size(game.deal))),
    before_turn(lambda waiting, game: (recall(game), unfold(is_waiting(waiting[-1])))),
    before_turn(lambda game: a_sub_game_is_valid(now(game))),
    before(Game.award, lambda game: (recall(game), unfold(first_takes(now(game), RECURSIVE)))),
    after_turn(_after_a_turn),
    at_end(_the_highest_card_decides),
    gives(lambda deal, result: result == survives(deal), "The rules' winner"),
    gives(lambda meter, OLD: meter.rounds >= OLD.meter.rounds, "The meter goes forward"),
    MAY_GIVE_UP,
    changes=COUNTS,
)
Proof(
    engine.advance,
    *ITS_GAME,
    A_METER,
    given(lambda game, most: not is_over(now(game)) and most >= 1, "A round to play"),
    at_start(
        lambda game: (
            a_sub_game_is_valid(now(game)),
            unfold(first_takes(now(game), game.recursive)),
        )
    ),
    gives(lambda game, most, OLD: played(OLD.game, game, most), "Plays by the rules"),
    gives(lambda meter, OLD: OLD.meter.rounds < meter.rounds <= meter.limit, "The meter goes on"),
    gives(
        lambda game, meter, OLD: (
            game.recursive or meter.rounds - OLD.meter.rounds == game.rounds - OLD.game.rounds
        ),
        "In a classic game the meter counts just these rounds",
    ),
    MAY_GIVE_UP,
    raises(
        RoundLimitError,
        lambda OLD: OLD.game.recursive or outlasts(OLD.game, OLD.meter),
        "A classic game is too long",
    ),
    changes=("meter.rounds", *(f"game.{name}" for name in _FIELDS)),
)

PLAYS_THE_DEAL = (
    before_loop(lambda game: start(game)),
    before_turn(lambda game: recall(game)),
    invariant(
        lambda game, deal, recursive: (
            is_faithful(game) and (game.deal, game.recursive) == (deal, recursive)
        ),
        "The game is faithful to the deal",
    ),
    invariant(lambda meter: meter.rounds >= 0, "A meter"),
)
STILL_A_METER = gives(lambda meter: meter.rounds >= 0, "A meter")


def _at_the_last(game, rounds):
    stays_over(game.deal, game.recursive, game.rounds, rounds)
    one_card_a_round(game.deal, game.recursive, game.rounds)


Proof(
    engine.skip,
    A_DEAL,
    A_METER,
    given(lambda rounds: rounds >= 0, "A count"),
    *PLAYS_THE_DEAL,
    invariant(lambda game, rounds: game.rounds <= rounds, "No round too many"),
    variant(lambda game, rounds: rounds - game.rounds),
    at_end(_at_the_last),
    gives(
        lambda deal, recursive, rounds, result: result == at(deal, recursive, rounds),
        "By the rules",
    ),
    gives(lambda result: is_valid(result), "A position"),
    STILL_A_METER,
    MAY_GIVE_UP,
    changes=COUNTS,
)


def period_of(game):
    return game.rounds - game.kept_round


def comes_back(game, rounds):
    return then(game, rounds) == then(game, rounds + period_of(game))


def _halves(cycle, low, high):
    deal, r, period, stride = cycle.deal, cycle.recursive, period_of(cycle), (high - low) // 2
    conserves(deal, r, low)
    conserves(deal, r, low + period)
    composes(deal, r, low, stride)
    composes(deal, r, low + period, stride)
    composes(deal, r, low + stride, 1)
    composes(deal, r, low + period + stride, 1)


Proof(
    engine.first_to_return,
    A_METER,
    assumes(lambda cycle: is_faithful(cycle) and is_watchful(cycle), "A game"),
    assumes(lambda cycle: is_back(cycle) and not is_over(now(cycle)), "The kept position is back"),
    at_start(lambda cycle: (recall(cycle), watch(cycle), unfold(then(cycle, 0)))),
    invariant(lambda cycle, low, high: 0 <= low <= high <= cycle.kept_round, "In range"),
    invariant(
        lambda cycle, low, behind, ahead: (
            (behind, ahead) == (then(cycle, low), then(cycle, low + period_of(cycle)))
        ),
        "The two positions are one period apart",
    ),
    invariant(lambda cycle, high: comes_back(cycle, high), "The high end is on the cycle"),
    invariant(
        lambda cycle, low: low == 0 or not comes_back(cycle, low - 1),
        "Nothing below the low end is",
    ),
    invariant(lambda meter: meter.rounds >= 0, "A meter"),
    variant(lambda low, high: high - low),
    before_turn(_halves),
    at_end(
        lambda cycle, low: ends_by_repetition(
            cycle.deal, cycle.recursive, cycle.kept_round, low, period_of(cycle)
        )
    ),
    gives(
        lambda cycle, result: (
            cycles(cycle.deal, cycle.recursive, result[1], period_of(cycle))
            and result[0] == then(cycle, result[1])
        ),
        "The first position that comes back",
    ),
    MAY_GIVE_UP,
    changes=COUNTS,
)


def ends_at(deal, r, last, lead_in, period):
    """The game ends at ``last``: by an empty deck if ``period`` is 0, or else by repetition."""
    by_empty_deck = period == 0 and is_over(last)
    ends = lasts(deal, r, lead_in + period) and last == at(deal, r, lead_in)
    return ends and (by_empty_deck or cycles(deal, r, lead_in, period))


def _at_the_finish(deal, recursive, game, result):
    ends_by_an_empty_deck(deal, recursive, game.rounds)
    conserves(deal, recursive, result[1])
    the_highest_card_always_stays(deal, recursive, result[1])


Proof(
    engine.finish,
    A_DEAL,
    A_METER,
    *PLAYS_THE_DEAL,
    invariant(lambda game: is_watchful(game), "No cycle was missed"),
    invariant(
        lambda game, meter, OLD: game.recursive or meter.rounds - OLD.meter.rounds == game.rounds,
        "In a classic game the meter counts each round once",
    ),
    variant(lambda meter: meter.limit - meter.rounds),
    at_end(_at_the_finish),
    gives(
        lambda deal, recursive, result: ends_at(deal, recursive, result[0], result[1], result[2]),
        "Ends as the rules do",
    ),
    gives(
        lambda deal, result: (
            is_valid(result[0]) and same_cards(deal, result[0]) and leads(result[0]) == leads(deal)
        ),
        "With the same cards, and the highest in the same hand",
    ),
    at_raise(
        lambda deal, game, OLD: goes_on_for_ever(
            deal, CLASSIC, game.kept_round, game.rounds, rounds_left(OLD.meter) + 1
        )
    ),
    raises(
        RoundLimitError,
        lambda deal, recursive, OLD: (
            recursive or goes_on(deal, CLASSIC, rounds_left(OLD.meter) + 1)
        ),
        "A classic game is too long",
    ),
    MAY_GIVE_UP,
    changes=COUNTS,
)
