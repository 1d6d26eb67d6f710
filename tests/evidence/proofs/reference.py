"""The reference plays by the rules, in both games and at any depth."""

from icontract import ensure, require

from crabcards import Round
from crabcards.combat.reference import Opening, Referee, Table, replayed
from crabcards.combat.steps import award_round, deal_sub_game, play_a_round
from tests.evidence.proofs.facts import the_highest_card_always_stays
from tests.evidence.proofs.laws import (
    a_sub_game_is_valid,
    conserves,
    earlier,
    leads,
    same_cards,
    shows_its_winner,
    unfold,
)
from tests.evidence.proofs.rules import (
    CLASSIC,
    RECURSIVE,
    Position,
    at,
    first_takes,
    is_over,
    is_valid,
    lasts,
    recurses,
    repeats,
    step,
    stops,
    sub_game,
)
from tests.evidence.proofs.theorem import decks
from tests.evidence.proofs.words import A_SPLIT
from tests.evidence.prover.language import (
    Proof,
    assumes,
    at_end,
    at_start,
    before,
    before_loop,
    before_turn,
    definition,
    gives,
    invariant,
    lemma,
    progress,
)


def now(table, r):
    return at(decks(table.deal), r, len(table.seen))


@definition
def is_kept(table: Table, r: bool) -> bool:
    """The table shows its deal after so many rounds, none too many, and remembers just those."""
    deal, seen = decks(table.deal), table.seen
    return (
        (is_valid(deal) and len(seen) >= 0 and decks(table.split) == now(table, r))
        and not any(stops(deal, r, k) for k in range(len(seen)))
        and all(at(deal, r, k) in seen and seen[at(deal, r, k)] == k for k in range(len(seen)))
        and all(0 <= seen[p] < len(seen) and at(deal, r, seen[p]) == p for p in seen)
    )


def has_stopped(table, r):
    return is_over(decks(table.split)) or decks(table.split) in table.seen


@lemma
@require(lambda table, r: is_kept(table, r))
@ensure(lambda table, r: has_stopped(table, r) == stops(decks(table.deal), r, len(table.seen)))
def stops_when_the_rules_do(table: Table, r: bool):
    deal, rounds = decks(table.deal), len(table.seen)
    unfold(stops(deal, r, rounds))
    unfold(repeats(deal, r, rounds))
    earlier(deal, r, rounds)


@definition
def is_opening(table: Table) -> bool:
    return (
        is_kept(table, RECURSIVE)
        and not has_stopped(table, RECURSIVE)
        and recurses(decks(table.split), RECURSIVE)
    )


@definition(measure=lambda waiting: len(waiting))
def are_waiting(waiting: list[Table], deal: Position, number: int, outermost: Position) -> bool:
    """Each game waits for the sub-game above it, and the last for the one with this deal."""
    last = waiting[-1]
    return (
        (deal == outermost and number == 1)
        if len(waiting) == 0
        else number > last.number >= len(waiting)
        and deal == sub_game(decks(last.split))
        and is_opening(last)
        and are_waiting(waiting[:-1], decks(last.deal), last.number, outermost)
    )


def outermost(referee):
    return decks(referee.waiting[0].deal) if referee.waiting else decks(referee.table.deal)


@definition
def referees(referee: Referee) -> bool:
    table, waiting = referee.table, referee.waiting
    return (
        is_kept(table, referee.recursive)
        and len(waiting) < table.number <= referee.games
        and (referee.recursive or len(waiting) == 0)
        and are_waiting(waiting, decks(table.deal), table.number, outermost(referee))
    )


def is_done(referee):
    return len(referee.waiting) == 0 and has_stopped(referee.table, referee.recursive)


def moved_on(old, new):
    """A sub-game has started, or a round is played in the innermost game or in its parent."""
    depth, rounds = len(new.waiting) - len(old.waiting), len(new.table.seen)
    return (
        (depth, rounds) == (1, 0)
        or (depth, rounds) == (0, len(old.table.seen) + 1)
        or (depth, rounds) == (-1, len(old.waiting[-1].seen) + 1)
    )


def recall(referee):
    """Unfold what is known of the innermost game."""
    table, r = referee.table, referee.recursive
    unfold(referees(referee))
    unfold(is_kept(table, r))
    stops_when_the_rules_do(table, r)
    unfold(are_waiting(referee.waiting, decks(table.deal), table.number, outermost(referee)))
    conserves(decks(table.deal), r, len(table.seen))
    unfold(is_valid(now(table, r)))


def _before_a_round(self):
    table, r = self.table, self.recursive
    deal, next_round = decks(table.deal), len(table.seen) + 1
    recall(self)
    conserves(deal, r, next_round)
    unfold(step(decks(table.split), r))
    unfold(first_takes(decks(table.split), r))
    unfold(step(decks(table.split), CLASSIC))
    unfold(first_takes(decks(table.split), CLASSIC))
    the_highest_card_always_stays(deal, r, next_round)
    unfold(same_cards(deal, at(deal, r, next_round)))
    unfold(leads(deal))
    unfold(leads(at(deal, r, next_round)))


def _at_a_sub_games_end(self):
    table = self.table
    shows_its_winner(decks(table.deal), table.seen[decks(table.split)], len(table.seen))
    unfold(is_opening(self.waiting[-1]))


def _after_a_step(self, OLD):
    if len(self.waiting) > len(OLD.self.waiting):
        assert self.waiting[:-1] == OLD.self.waiting and self.waiting[-1] == OLD.self.table
        unfold(is_opening(self.waiting[-1]))
    assert outermost(self) == outermost(OLD.self)
    unfold(now(self.table, self.recursive))
    assert is_kept(self.table, self.recursive)
    assert are_waiting(self.waiting, decks(self.table.deal), self.table.number, outermost(self))


IN_ORDER = assumes(lambda self: referees(self), "The games are in order")

Proof(Referee.is_done, IN_ORDER, at_start(lambda self: recall(self)), covers=(Table.is_over,))
Proof(
    Referee.step,
    IN_ORDER,
    assumes(lambda self: not is_done(self), "The game goes on"),
    at_start(lambda self: recall(self)),
    at_start(_at_a_sub_games_end),
    before(award_round, _before_a_round),
    before(play_a_round, _before_a_round),
    before(deal_sub_game, lambda before: a_sub_game_is_valid(decks(before))),
    at_end(_after_a_step),
    gives(lambda self: referees(self), "The games are in order"),
    gives(lambda self, OLD: outermost(self) == outermost(OLD.self), "The deal is the same"),
    gives(lambda self, OLD: moved_on(OLD.self, self), "One step is taken"),
    changes=("self.table", "self.waiting", "self.games"),
    covers=(Referee, Table, Table.__init__, Table.move_to, Opening, Round),
)

PLAYS_THE_DEAL = (
    before_loop(lambda referee: recall(referee)),
    before_turn(lambda referee: recall(referee)),
    invariant(lambda referee: referees(referee), "The games are in order"),
    invariant(
        lambda split, recursive, referee: (
            outermost(referee) == decks(split) and referee.recursive == recursive
        ),
        "The outermost game is that of the deal",
    ),
    progress(lambda referee, LAST: moved_on(LAST.referee, referee), "One step is taken"),
)


def _at_the_end(referee):
    recall(referee)
    end, r = referee.table, referee.recursive
    assert lasts(decks(end.deal), r, len(end.seen))
    unfold(same_cards(decks(end.deal), decks(end.split)))


Proof(
    replayed,
    A_SPLIT,
    *PLAYS_THE_DEAL,
    at_end(_at_the_end),
    gives(
        lambda split, recursive, result: (
            lasts(decks(split), recursive, len(result.seen))
            and decks(result.split) == at(decks(split), recursive, len(result.seen))
        ),
        "Ends as the rules do",
    ),
    covers=(Referee.__init__,),
)
