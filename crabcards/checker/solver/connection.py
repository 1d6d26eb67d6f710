"""Finds out, on full-size deals, how a solver takes its input and where its answers stand."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from icontract import ensure, invariant, require

from crabcards.checker.chosen import chosen
from crabcards.checker.process import Finished
from crabcards.checker.reports import Verdict
from crabcards.checker.solver import inputs
from crabcards.checker.solver.deals import answer
from crabcards.checker.solver.diagnosis import known_answers
from crabcards.checker.solver.feeds import PATH, Feed, Layout, Runner, readings, require_runnable
from crabcards.checker.solver.places import LAST_INTEGER, Output, Place, locate, numbers_in
from crabcards.combat.words import Position
from crabcards.contracts import WHEN_BUILT

_MAX_MISSING_FILES = 3


@invariant(
    lambda self: self.connected or not self.places, "Answers only if connected", check_on=WHEN_BUILT
)
@dataclass(frozen=True)
class Connection:
    """How to talk to a solver, and how its first run went."""

    feed: Feed
    first: Finished
    #: Whether its output depends on the deal.
    connected: bool
    places: dict[int, Place]
    needs_trimming: bool = False


@ensure(lambda finished, result: result[0] == finished.stdout, "Stdout first")
def output_of(finished: Finished) -> Output:
    """Give what a run printed."""
    return finished.stdout, finished.stderr


@ensure(
    lambda finished, result: result <= len(numbers_in(output_of(finished))) * 2, "Of its numbers"
)
def _hits(finished: Finished, deal: Position) -> int:
    """Count the parts for which the solver printed the right answer or a known mistake's."""
    numbers = numbers_in(output_of(finished))
    return sum(
        answer(deal, part) in numbers or not numbers.isdisjoint(known_answers(deal, part))
        for part in (1, 2)
    )


@invariant(lambda self: len(self.tried) < 200, "A bounded search")
class Search:
    """Tries one way after another to hand a deal to the solver."""

    @require(lambda command: PATH not in command, "A shell line", enabled=True)
    def __init__(self, command: str, runner: Runner, input_file: Path | None) -> None:
        self.command, self.runner, self.input_file = command, runner, input_file
        self.probes = chosen("probe")
        self.tried: dict[tuple[Feed, Position], Finished] = {}

    @ensure(
        lambda self, feed, probe, result: self.tried[feed, self.probes[probe]] is result, "Kept"
    )
    def _run(self, feed: Feed, probe: int = 0) -> Finished:
        key = feed, self.probes[probe]
        if key not in self.tried:
            self.tried[key] = self.runner.run(*key)
        return self.tried[key]

    @ensure(lambda result: result.feed.line != "", "Some way, even if none works")
    def connect(self) -> Connection:
        """Give the first way on which the output depends on the deal, or else the first of all."""
        feeds = []
        for feed in self._feeds():
            feeds.append(feed)
            require_runnable(self._run(feeds[0]))
            if working := self._working(feed):
                return self._connected(self._narrowed(working), working != feed)
        # A solver may read its standard input in a way that does not show.
        if self._varies(feeds[0]):
            return self._connected(feeds[0], False)
        return Connection(feeds[0], self._run(feeds[0]), False, {})

    @ensure(lambda feed, result: result in (None, feed, feed.trimmed()), "That way, or none")
    def _working(self, feed: Feed) -> Feed | None:
        """Give this way, without the final newline if that helps, if the deal gets through."""
        first = self._run(feed)
        hits = _hits(first, self.probes[0])
        if hits and not first.trouble:
            return feed
        (usual, _), usually = next(iter(self.tried.items()))
        unread = not (first.read_stdin or feed.files or PATH in feed.line or "stdin" in feed.line)
        unmoved = feed != usual and self._gist(first) == self._gist(usually) and not first.trouble
        hangs = first.trouble and first.trouble.verdict != Verdict.CRASH
        if (unread and not first.trouble) or unmoved or hangs:
            return feed if hits else None
        trimmed = self._run(feed.trimmed())
        if _hits(trimmed, self.probes[0]) and not trimmed.trouble:
            return feed.trimmed()
        return feed if hits or self._varies(feed) else None

    @ensure(lambda finished, result: result == set() or any(output_of(finished)), "From its output")
    def _gist(self, finished: Finished) -> set[int]:
        return numbers_in((finished.stdout, "" if finished.trouble else finished.stderr))

    @ensure(
        lambda self, feed, result: not (result and self._run(feed).trouble), "Only if it ran well"
    )
    def _varies(self, feed: Feed) -> bool:
        """Tell whether it prints other numbers for another deal, and not just other timings."""
        if self._run(feed).trouble:
            return False
        one, other = (set(self._run(feed, probe).stdout.split()) for probe in (0, 1))
        if one == other:
            return False
        again = set(self.runner.run(feed, self.probes[0]).stdout.split())
        return any(
            word.strip(".,").isdigit() or numbers_in((word, ""))
            for word in (one & again) - other
            if not word.endswith("s")
        )

    @require(lambda self: not self.tried, "At the start", enabled=True)
    def _feeds(self) -> Iterator[Feed]:
        lines = readings(self.command)
        if self.input_file:
            yield self._in_files([self.input_file])
            return
        yield from map(Feed, lines)
        if PATH not in lines[0]:
            yield Feed(f"{self.command.rstrip()} {PATH}")
        named: list[Path] = []
        for group in inputs.candidates(self.command):
            for _ in range(_MAX_MISSING_FILES):
                # What the runs so far have missed is missing in the copy too.
                runs = list(self.tried.values())
                said = "\n".join(each.stdout[-2000:] + "\n" + each.stderr for each in runs)
                missing = inputs.named_in_error(
                    self.command, said.replace(str(self.runner.mirror.root), "")
                )
                named += [
                    path
                    for path in missing
                    if path not in named and not path.is_relative_to(self.runner.folder)
                ]
                feed = self._in_files(group, named)
                if (feed, self.probes[0]) not in self.tried:
                    yield feed

    @ensure(lambda paths, result: set(paths) <= set(dict(result.files)), "Each holds the deal")
    def _in_files(self, paths: list[Path], missing: list[Path] | None = None) -> Feed:
        examples = [
            p for p in missing or [] if inputs.EXAMPLE_NAME.search(p.name) and p not in paths
        ]
        paths = list(dict.fromkeys([*(p for p in missing or [] if p not in examples), *paths]))
        # Earlier tries have changed the copy, so put back what is not part of this one.
        changed = {path for feed, _ in self.tried for path, _ in feed.files} - set(paths)
        fixed = {
            path: path.read_bytes().decode(errors="replace")
            for path in changed
            if os.path.isfile(path)
        }
        fixed |= dict.fromkeys(examples, Layout().write(inputs.EXAMPLE))
        files = tuple((path, inputs.layout_for(path)) for path in paths)
        return Feed(self.command, files=files, fixed=tuple(sorted(fixed.items())))

    @ensure(lambda feed, result: set(result.files) <= set(feed.files), "No new file")
    def _narrowed(self, feed: Feed) -> Feed:
        """Find the files that matter, by putting another deal into the rest."""
        # Decks of two deals make no deal.
        if len(feed.files) < 2 or any(len(layout.players) < 2 for _, layout in feed.files):
            return feed
        probe = 2 if self._gist(self._run(feed, 2)) else 3
        deal, printed = self.probes[probe], self._gist(self._run(feed, probe))
        # Every number that the deal decides, so that no part is left behind on the other deal.
        wanted = (printed & self._gist(self.runner.run(feed, deal))) - self._gist(
            self._run(feed, 1)
        )
        stride = len(feed.files)
        while len(feed.files) > 1 and wanted and (stride := stride // 2):
            for start in reversed(range(0, len(feed.files), stride)):
                spare = feed.files[start : start + stride]
                decoys = tuple((path, layout.write(self.probes[1])) for path, layout in spare)
                fewer = replace(
                    feed,
                    files=feed.files[:start] + feed.files[start + stride :],
                    fixed=feed.fixed + decoys,
                )
                if fewer.files and wanted <= self._gist(self.runner.run(fewer, deal)):
                    feed = fewer
        return feed

    @ensure(lambda feed, result: result.connected and result.feed == feed, "Connected that way")
    def _connected(self, feed: Feed, trimmed: bool) -> Connection:
        runs = [self._run(feed)]
        for probe in range(1, len(self.probes)):
            # One hang has shown what there is to see, so wait less for the others.
            hung = any(each.trouble and each.trouble.verdict == Verdict.TIMEOUT for each in runs)
            runs.append(
                self.runner.run(feed, self.probes[probe], leash(runs))
                if hung
                else self._run(feed, probe)
            )
        again = self.runner.run(feed, self.probes[-1], leash(runs))
        right = {part: [answer(deal, part) or 0 for deal in self.probes] for part in (1, 2)}
        known = {part: [known_answers(deal, part) for deal in self.probes] for part in (1, 2)}
        places = locate(list(map(output_of, runs)), output_of(again), right, known)
        # Trouble after the answer to part 1 is that of a part 2 that never got to print.
        if set(places) == {1} and any(
            run.trouble and score in places[1].read(output_of(run))
            for run, score in zip(runs, right[1], strict=True)
        ):
            places[2] = Place((LAST_INTEGER,))
        return Connection(feed, runs[0], True, places, trimmed)


@ensure(lambda result: result >= 3, "Some seconds")
def leash(runs: list[Finished]) -> float:
    """Give a time that is ample for a short game, once a hang has cost the whole limit."""
    return 3 + 20 * max((each.seconds for each in runs if not each.trouble), default=0)
