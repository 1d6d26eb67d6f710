"""Strategies for the arguments of the deciding functions, most of them by the parameter's name."""

import re
from dataclasses import replace
from pathlib import Path
from random import Random

from hypothesis import strategies as st

from crabcards.checker.chosen import chosen
from crabcards.checker.outcomes import our_fault
from crabcards.checker.process import Limits
from crabcards.checker.solver import locating, sightings
from crabcards.checker.solver.deals import Scope, Shape, telling_deals
from crabcards.checker.solver.diagnosis import Evidence, no_evidence, with_answers
from crabcards.checker.solver.feeds import DealFile, Feed, direct_feeds
from crabcards.checker.solver.inputs import NearbyFile
from crabcards.checker.solver.layouts import STANDARD, Layout
from crabcards.checker.solver.long_deals import long_deals
from crabcards.checker.solver.mistakes import CATALOGUE, RULES, Slip
from crabcards.checker.solver.output import ANY_NUMBER, Stream, lines_with_numbers
from crabcards.checker.solver.pacing import Forecast, Shortfall
from crabcards.checker.solver.parts import Part
from crabcards.checker.solver.places import LAST_INTEGER, Address, Place
from crabcards.checker.solver.probing import Connection
from crabcards.checker.solver.reporting import Request
from crabcards.checker.solver.results import Counterexample, Results
from crabcards.checker.solver.simulation import play_as, steps_of
from crabcards.checker.solver.standing import Standing, after_run
from tests.checker.solver.runs import (
    CRASH,
    HANG,
    ONE,
    PLACES,
    PROBES,
    TWO,
    WITH_SUB_GAME,
    WITHOUT_SUB_GAME,
    answered,
    printed,
    probed,
    suspect_with,
)

DAY = Path("/aoc/day22")
SUSPECTS = [suspect for part in Part for suspect in no_evidence(part).suspects]
SMALL_DEALS = [((1,), (2,)), WITH_SUB_GAME, WITHOUT_SUB_GAME, *telling_deals(Shape.REGULAR)[5:]]
#: Its classic game never ends.
ENDLESS = (43, 19), (2, 29, 14)
STORED = long_deals("ladder")[0].deal


def _joined(*pieces, max_size=12):
    return st.lists(st.sampled_from(pieces), max_size=max_size).map("".join)


@st.composite
def _any_deals(draw):
    cards = tuple(draw(st.lists(st.integers(0, 11), min_size=2, max_size=8, unique=True)))
    cut = draw(st.integers(1, len(cards) - 1))
    return cards[:cut], cards[cut:]


parts = st.sampled_from(Part)
deals = st.sampled_from(SMALL_DEALS) | _any_deals()
unusual_deals = st.sampled_from([ENDLESS, PROBES[2], chosen("full")[0]]) | deals
suspects = st.sampled_from(SUSPECTS)
variants = st.sampled_from([RULES, *(suspect.variant for suspect in SUSPECTS)])
scopes = st.builds(Scope, st.frozensets(parts, min_size=1), st.sampled_from(Shape))
troubles = st.sampled_from([None, None, CRASH, HANG])

# No clause may fire on anything that a solver prints, so these have what trips a reader.
outputs = _joined(
    *[
        "32033",
        "32,033",
        "1.303",
        "1234",
        "0",
        "-1",
        "7",
        "Part 1: ",
        "part two ",
        "2) ",
        " ms",
        "x",
    ],
    *[" ", "\n", "\r", "-", ".", ",", "\0", "\x1b[0m", "\x1b[", "\x85", "\u0663", "\\"],
)
runs = st.builds(printed, outputs, outputs, troubles, st.floats(0, 60), st.booleans())
ended_runs = st.builds(
    replace,
    st.builds(printed, trouble=st.sampled_from([CRASH, CRASH, HANG])),
    status=st.sampled_from([1, 1, 137]),
    stderr=st.sampled_from(["", "x", "RecursionError", "stack overflow", "out of memory"]),
)
addresses = st.sampled_from(
    [
        Address(Stream.STDOUT, None, 0, 1),
        Address(Stream.STDERR, None, -2, -1, grouped=True),
        Address(Stream.STDOUT, "Part 1:", -1),
        Address(Stream.STDOUT, ANY_NUMBER, 0),
        *LAST_INTEGER.addresses,
    ]
)
a_place = st.builds(Place, st.lists(addresses, min_size=1, max_size=3).map(tuple))
places = st.sampled_from([PLACES, PLACES, {ONE: PLACES[ONE]}, {TWO: LAST_INTEGER}])

commands = _joined("./solve", " ", "{}", "'", '"', "\\", "=", "--in", ".format", ";", "#", "é")
layouts = st.sampled_from(
    [STANDARD, Layout((1, 2), ("'%s\\ ", " | ", "\r\n\r\n"), ", "), Layout((2,), ("", "\n"))]
)
names = st.sampled_from(["input.txt", "test.txt", "p1", "p2", "data/22", "it's", "../22"])
paths = names.map(lambda name: (DAY / name).resolve())
file_texts = st.one_of(
    st.builds(Layout.write, layouts, deals | st.sampled_from(PROBES)),
    st.sampled_from([gap.join(map(str, deck)) for deck in PROBES[0] for gap in (" ", ",")]),
    _joined("Player 1:", "Player 2:", "1", "2", "03", "\n", " ", ","),
)
messages = _joined("No such file", ": ", "'", '"', "input", "data/22", ".txt", "java.", ".", "\n")
_deal_files = st.lists(
    st.builds(DealFile, paths, layouts), min_size=1, max_size=3, unique_by=lambda file: file.path
)
file_feeds = st.builds(Feed, commands, files=_deal_files.map(tuple))
feeds = file_feeds | commands.map(direct_feeds).flatmap(st.sampled_from)


@st.composite
def _runs_on(draw, deal):
    errors = st.sampled_from([0, 0, 1, None])
    return answered(deal, draw(errors), draw(errors), draw(troubles))


@st.composite
def deal_and_run(draw, deals=deals):
    deal = draw(deals)
    return {"deal": deal, "run": draw(_runs_on(deal))}


@st.composite
def runs_by_deal(draw):
    return {deal: draw(_runs_on(deal)) for deal in draw(st.sets(st.sampled_from(SMALL_DEALS[:5])))}


@st.composite
def runs_with_an_overflow(draw):
    return draw(runs_by_deal()) | {STORED: printed(stderr="RecursionError", trouble=CRASH)}


@st.composite
def braces_in_command(draw):
    before = draw(commands)
    return {"command": before + "{}" + draw(commands), "start": len(before)}


@st.composite
def _standings(draw):
    standing = Standing(draw(places))
    for deal in draw(st.lists(st.sampled_from(SMALL_DEALS), max_size=2)):
        standing = after_run(standing, deal, draw(_runs_on(deal)))
    return replace(standing, may_hang=draw(st.sampled_from([False, False, True])))


@st.composite
def _counterexamples(draw, part, deal=None):
    deal = deal or draw(st.sampled_from(SMALL_DEALS))
    run = answered(deal, 1, draw(st.sampled_from([-6, None])), draw(troubles))
    suspect = draw(st.none() | st.sampled_from([one for one in SUSPECTS if one.part is part]))
    return Counterexample(part, deal, run, suspect)


@st.composite
def _results(draw):
    standing = draw(_standings())
    examples = [draw(_counterexamples(*wrong)) for wrong in sorted(standing.wrong.items())]
    longest = {part: draw(st.integers(0, 10**7)) for part in standing.places}
    shortfall = Shortfall(30_000, "it would print too much", standing.may_hang)
    if not standing.may_hang and draw(st.booleans()):
        shortfall = None
    return Results(standing, draw(st.sampled_from(Shape)), tuple(examples), longest, shortfall)


@st.composite
def _evidence(draw):
    suspect = draw(suspects)
    evidence = no_evidence(suspect.part)
    for deal in SMALL_DEALS[-draw(st.sampled_from([12, 6, 2, 1])) :]:
        score = play_as(suspect.variant, deal, suspect.part).score
        evidence = with_answers(evidence, {deal: None if score is None else (score,)})
    return evidence


@st.composite
def question_on_a_hang(draw):
    suspect = suspect_with(Slip.NO_HISTORY)
    endless = [deal for deal in SMALL_DEALS if play_as(suspect.variant, deal, TWO).is_endless]
    hung = endless[: draw(st.integers(0, 2))]
    return {"evidence": Evidence((suspect,), dict.fromkeys(hung)), "deal": endless[-1]}


@st.composite
def failure_with_a_mistake(draw):
    deal = WITH_SUB_GAME
    example = Counterexample(TWO, deal, answered(deal, two=-6), suspect_with(Slip.WHOLE_DECK))
    run = answered(deal, two=draw(st.sampled_from([-6, 0, 1])))
    return {"places": PLACES, "example": example, "deal": deal, "run": run}


@st.composite
def one_answer_under_both_labels(draw):
    part = draw(parts)
    probes, again = probed(lambda *scores: "Part 1: {0}\nPart 2: {0}".format(scores[part - 1]))
    return {"found": {ONE: [], TWO: []} | {part: locating.steady_columns(probes, again)}}


@st.composite
def spot_in_text(draw):
    text = draw(outputs).replace("\x1b", "") + " 12345"
    lines = lines_with_numbers(text)
    return {"text": text, "lines": lines, "spot": draw(st.sampled_from(sightings._spots(lines)))}


@st.composite
def _probed_solvers(draw):
    pieces = "{one} ", "{two} ", "{wrong}\n", "{known}\n", "{gap}\n", "Part 1: ", "Part 2: ", "\n"
    template = draw(st.sampled_from(pieces[:5])) + draw(_joined(*pieces, "0\n", max_size=3))
    trouble = draw(troubles)

    def run_of(one, two):
        scores = {"one": one, "two": two, "wrong": two + 1, "known": one - 1275}
        return printed(template.format(**scores, gap=two * (two % 2)), trouble=trouble)

    return probed(run_of)


@st.composite
def solver_on_probes(draw):
    """Give the outputs of one solver for the probes, and the columns in them."""
    probes, again = draw(_probed_solvers())
    columns = locating.steady_columns(probes, again)
    column = draw(st.sampled_from(columns))
    return {
        "probes": probes,
        "again": again,
        "columns": columns,
        "column": column,
        "group": [column],
        "found": {ONE: [], TWO: columns},
        "other": Place((column.address,)),
    }


@st.composite
def feed_and_kept(draw):
    feed = draw(file_feeds)
    return {"self": feed, "kept": [file for file in feed.files if draw(st.booleans())]}


@st.composite
def text_of_deal(draw):
    layout, deal = draw(layouts), draw(deals)
    return {"text": layout.write(deal), "deal": deal, "players": layout.players}


_answers = st.none() | st.lists(st.sampled_from([5, 78, 84]), max_size=2).map(tuple)
_connections = st.builds(Connection, feeds, runs, st.just(True), places, st.booleans())
_unconnected = st.builds(Connection, feeds, runs, st.just(False), st.just({}))
_steps = st.builds(steps_of, variants, deals, parts).flatmap(st.sampled_from)

#: The strategy for each parameter of this name. One that is not here is inferred from its type.
BY_NAME = {
    "address": addresses,
    "again": runs,
    "answers": _answers,
    "baseline": st.none() | runs,
    "command": commands,
    "complaint": st.just(re.compile("x")),
    "connection": _connections | _unconnected,
    "deal": deals,
    "deals": st.lists(deals, max_size=6),
    "decks": deals,
    "decoy": deals,
    "evidence": _evidence(),
    "example": parts.flatmap(_counterexamples),
    "feed": feeds,
    "files": st.lists(
        st.builds(NearbyFile, paths, st.none() | file_texts, st.booleans(), st.booleans()),
        max_size=4,
        unique_by=lambda file: file.path,
    ),
    "folder": st.just(DAY),
    "found": places,
    "group": st.lists(paths, min_size=1, max_size=2),
    "limits": st.just(Limits(30)),
    "lines": outputs.map(lines_with_numbers),
    "message": messages,
    "missing": st.lists(paths, max_size=2),
    "name": names,
    "needs": st.builds(Forecast, st.just(10**6), st.floats(0, 99), st.floats(0, 10**8)),
    "originals": st.dictionaries(paths, st.just("as it was"), max_size=2),
    "other": runs,
    "outcome": st.just(our_fault(KeyError(1))),
    "place": a_place,
    "places": places,
    "request": st.builds(
        Request, commands, st.none() | parts, st.just(DAY), st.sampled_from([(), (DAY,)])
    ),
    "results": _results(),
    "rng": st.integers(0, 99).map(Random),
    "run": runs,
    "runs": st.lists(runs, max_size=2),
    "scope": scopes,
    "seen": st.dictionaries(deals, _answers, max_size=2),
    "size": st.sampled_from([2, 4, 6]),
    "slips": variants,
    "sources": st.lists(messages, max_size=2),
    "standing": _standings(),
    "step": _steps,
    "suspect": suspects,
    "text": outputs,
    "texts": st.dictionaries(paths, file_texts, max_size=3),
    "variant": variants,
    "winner": st.sampled_from([1, 2]),
    "words": st.sampled_from(["Part 1:", "x", ANY_NUMBER, f"{ANY_NUMBER} ms"]),
}
#: The strategy for ``self``, by its class.
BY_CLASS = {
    "Address": addresses,
    "Feed": feeds,
    "Layout": layouts,
    "Mistake": st.sampled_from(CATALOGUE),
    "Place": a_place,
}
