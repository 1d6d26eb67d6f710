"""``make bench``: ratios within one run, with the default contracts on.

It reads the real inputs from the folder CRABCARDS_CORPUS, or else uses seeded deals of 50 cards.
"""

import compileall
import platform
import re
import shlex
import statistics
import subprocess
import sys
import time
from functools import partial
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from icontract import SLOW

from crabcards import compute_score, format_split, play, play_a_round, play_recursive, read_split
from crabcards.combat.meter import watched
from crabcards.combat.words import position
from crabcards.exercises.table import ASSIGNMENTS
from crabcards.samples.small import ends
from tests.gallery.wrong import MISTAKES, PLAIN, SOLVER, changed
from tests.support import ROOT, corpus, python, seeded_deal, split
from tests.textbook import score


def plain_classic(one, two):
    seen = set()
    while one and two:
        state = (tuple(one), tuple(two))
        if state in seen:
            break
        seen.add(state)
        a, b = one.pop(0), two.pop(0)
        if a > b:
            one += a, b
        else:
            two += b, a
    return one, two


def plain_recursive(one, two):
    seen = set()
    while one and two:
        state = (tuple(one), tuple(two))
        if state in seen:
            break
        seen.add(state)
        a, b = one.pop(0), two.pop(0)
        if len(one) >= a and len(two) >= b:
            sub1, sub2 = one[:a], two[:b]
            first_wins = max(sub1) > max(sub2) or plain_recursive(sub1, sub2)[0]
        else:
            first_wins = a > b
        if first_wins:
            one += a, b
        else:
            two += b, a
    return one, two


def baseline(game, one, two):
    one, two = game(list(one), list(two))
    return score(one or two)


def part1(deal):
    final = play(deal)
    return compute_score(final.deck1 if final.deck1.cards else final.deck2)


def part2(deal):
    return play_recursive(deal).score


def best_times(repeats, *jobs):
    """Run the jobs in turn, so that each meets the same noise, and give each one's best time."""
    best = [float("inf")] * len(jobs)
    for _ in range(repeats):
        for index, job in enumerate(jobs):
            started = time.perf_counter()
            job()
            best[index] = min(best[index], time.perf_counter() - started)
    return best


def show(what, figure, target="", met=True):
    print(f"{what:58}{figure:>9}  {target}{'' if met else '  MISSED'}")


def speed_up(title, ours, game, deals, repeats, target=None):
    times = []
    for deal in deals:
        jobs = partial(baseline, game, *position(deal)), partial(ours, deal)
        assert jobs[0]() == jobs[1]()
        times.append(best_times(repeats, *jobs))
    total = sum(theirs for theirs, _ in times) / sum(mine for _, mine in times)
    each = [theirs / mine for theirs, mine in times]
    show(
        f"{title}, speed-up in total",
        f"{total:.1f}x",
        *([f"at least {target}x", total >= target] if target else []),
    )
    show("  median, worst", f"{statistics.median(each):.1f}x", f"{min(each):.1f}x")


def finite_deals(size, count):
    deals = (seeded_deal(size, seed) for seed in range(1000))
    return [next(filter(ends, deals)) for _ in range(count)]


def time_per_round():
    jobs, rounds = [], []
    for deals in finite_deals(500, 20), finite_deals(5000, 3):
        totals = []
        for deal in deals:
            executed = []
            with watched(executed.append):
                play(deal)
            totals.append(executed[-1])
        rounds.append(sum(totals))
        jobs.append(lambda deals=deals: list(map(part1, deals)))
    per_round = [
        seconds / count for seconds, count in zip(best_times(5, *jobs), rounds, strict=True)
    ]
    ratio = max(per_round) / min(per_round)
    show(
        "Part 1, time per round on 500 against 5,000 cards",
        f"{ratio:.2f}x",
        "at most 1.5x",
        ratio <= 1.5,
    )


def whole_process(deal, folder):
    small, large = Path(folder, "small"), Path(folder, "large")
    small.write_text(format_split(deal))
    large.write_text(format_split(finite_deals(5000, 1)[0]))
    # Linux starts a child's ru_maxrss at its parent's size, so read the process's own peak.
    code = "from crabcards.cli import main; main(); print(open('/proc/self/status').read())"
    if Path("/proc/self/status").exists():
        status = python("-c", code, "combat", "--part", 1, large, check=True).stdout
        megabytes = int(status.split("VmHWM:")[1].split()[0]) / 1024
        show(
            "Part 1 on 5,000 cards, whole process",
            f"{megabytes:.0f} MB",
            "under 100 MB",
            megabytes < 100,
        )
    compileall.compile_dir(ROOT / "crabcards", quiet=1)  # As pip does, and did for icontract.
    command, bare = best_times(
        30,
        partial(python, "-m", "crabcards", "combat", "--part", 1, small, check=True),
        partial(python, "-c", "import icontract", check=True),
    )
    ratio = command / bare
    show(
        "crabcards combat --part 1, against import icontract",
        f"{ratio:.2f}x",
        "at most 2x",
        ratio <= 2,
    )


def checked_round(deal):
    def bare():
        (a, *one), (b, *two) = position(deal)
        return ([*one, a, b], two) if a > b else (one, [*two, b, a])

    jobs = (
        lambda job=job: [job() for _ in range(200)] for job in (partial(play_a_round, deal), bare)
    )
    checked, unchecked = best_times(20, *jobs)
    show(
        "A checked play_a_round, against one on bare lists",
        f"{checked / unchecked:.0f}x",
        f"{checked / 200 * 1e6:.0f} microseconds",
    )


def solver_check(folder):
    """Time a check of a right solver, less the time of the same runs with no checker."""
    log, solver = Path(folder, "deals"), shlex.join([sys.executable, "-IS", str(SOLVER), "2"])
    line = f"tee -a {shlex.quote(str(log))} | {solver}"
    shares = []
    for seed in range(5):
        log.unlink(missing_ok=True)  # A file that exists would be written in the checker's copy.
        check = "-m", "crabcards", "check", "--command", line, "--part", 2, "--seed", seed
        (whole,) = best_times(1, partial(python, *check, check=True))
        deals = re.findall(r"Player 1:[^P]*Player 2:[^P]*", log.read_text())
        alone = partial(
            subprocess.run, line, shell=True, text=True, capture_output=True, check=True
        )
        shares.append(whole - sum(best_times(1, *(partial(alone, input=each) for each in deals))))
    share = statistics.median(shares)
    show("Checking a solver on part 2, our share", f"{share:.1f} s", "under 3 s", share < 3)


def class_of_200(folder, assignment):
    """Time the grading of 200 files, of which every second has a mistake of the gallery."""
    names = [definition.name for definition in ASSIGNMENTS[assignment].definitions]
    slips = cycle(each for each in MISTAKES.values() if each.name in names)
    (students := Path(folder, assignment)).mkdir()
    for number in range(200):
        source = changed(PLAIN, *next(slips)[2:]) if number % 2 else PLAIN.read_text()
        (students / f"{number}.py").write_text(f"{source}# {number}\n")
    grade = "-m", "crabcards", "grade", assignment, students, "--seed", 0
    (seconds,) = best_times(1, partial(python, *grade, check=True, timeout=None))
    show(f"Grading 200 students, {assignment}", f"{seconds:.0f} s", "under 180 s", seconds < 180)


def audit_of_ten(folder):
    """Time the audit of ten functions. Five have strong contracts, and so get every call."""
    sources = [(ROOT / f"docs/examples/tutorial/unique{n}.py").read_text() for n in (1, 2)] * 5
    renamed = [text.replace("def unique", f"def unique{n}") for n, text in enumerate(sources)]
    (file := Path(folder, "ten.py")).write_text("\n".join(renamed))
    started = time.perf_counter()
    done = python("-m", "crabcards", "audit", "--all", file)
    seconds = time.perf_counter() - started
    assert done.stdout.count("no weakness found") == done.stdout.count("is too weak") == 5
    show("Auditing ten functions", f"{seconds:.1f} s", "under 10 s", seconds < 10)


def main():
    if SLOW:
        raise SystemExit("run this with ICONTRACT_SLOW set to the empty string")
    deals = [read_split(path) for path, _, _ in corpus()]
    print(
        f"{len(deals)} real inputs" if deals else "14 seeded deals",
        "on Python",
        platform.python_version(),
    )
    deals = deals or finite_deals(50, 14)
    speed_up("Part 2", part2, plain_recursive, deals, repeats=5, target=6.5)
    speed_up("Part 1", part1, plain_classic, deals, repeats=200, target=3)
    speed_up(
        "Part 1, building the split too",
        lambda deal: part1(split(*position(deal))),
        plain_classic,
        deals,
        repeats=200,
    )
    time_per_round()
    with TemporaryDirectory() as folder:
        whole_process(deals[0], folder)
        checked_round(deals[0])
        solver_check(folder)
        audit_of_ten(folder)
        for assignment in "stack", "combat":
            class_of_200(folder, assignment)


if __name__ == "__main__":
    main()
