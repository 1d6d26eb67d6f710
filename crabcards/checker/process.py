"""Runs a child process under limits of time, memory and output, and leaves nothing running.

This is housekeeping and no sandbox: the child has all the rights of the user.
"""

import os
import re
import selectors
import signal
import subprocess
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event

import psutil
from icontract import ensure, invariant, require

from crabcards import InputError
from crabcards.checker.reports import Trouble, Verdict
from crabcards.contracts import WHEN_BUILT
from crabcards.display import clipped

MEMORY_MB = 1024
_POLL_SECONDS = 0.02
_WEIGH_SECONDS = 0.1
# It leads the child's process group, and kills that group if we vanish, even by SIGKILL.
_WATCHDOG = ["/bin/sh", "-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"]
_NOISE = re.compile(r"\s*(at |Node\.js v|note: run with|Traceback|goroutine |[\s^~{}]*$)")
_CAUSE = re.compile(r"(?i)error|exception|panic|fatal|assert|no such|cannot|can't|failed")


@invariant(
    lambda self: min(self.seconds, self.megabytes, self.output_bytes) > 0,
    "Some of each",
    check_on=WHEN_BUILT,
)
@dataclass(frozen=True)
class Limits:
    """What a child may use."""

    seconds: float
    megabytes: int = MEMORY_MB
    output_bytes: int = 64 * 2**20
    #: The count of output starts again each time that this gives a new value.
    progress: Callable[[], object] = int
    #: Whether the clock starts again then too.
    per_step: bool = False
    #: Ends the child early when it is set.
    cancel: Event | None = None


@invariant(
    lambda self: self.trouble or self.status == 0, "A bad status is trouble", check_on=WHEN_BUILT
)
@dataclass(frozen=True)
class Finished:
    """How a child ended, and what it wrote since its last step."""

    trouble: Trouble | None
    status: int
    stdout: str
    stderr: str
    seconds: float
    read_stdin: bool


@require(lambda command: len(command) > 0, "Something to run", enabled=True)
def run(
    command: Sequence[str],
    stdin: Path,
    limits: Limits,
    environment: Mapping[str, str],
    folder: Path | None = None,
) -> Finished:
    """Run ``command`` to its end or to a limit, and then kill all that it started."""
    if os.name != "posix":
        raise InputError("checking needs Linux, macOS or WSL")
    mark, older, started = (
        f"CRABCARDS_CHILD_{uuid.uuid4().hex}",
        set(psutil.pids()),
        time.monotonic(),
    )
    with (
        stdin.open("rb", buffering=0) as source,
        subprocess.Popen(
            _WATCHDOG,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        ) as watchdog,
        subprocess.Popen(
            command,
            stdin=source,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**environment, mark: "1"},
            cwd=folder,
            process_group=watchdog.pid,
        ) as child,
    ):
        written = {pipe.fileno(): bytearray() for pipe in (child.stdout, child.stderr) if pipe}
        try:
            trouble = _drain(child, written, limits, lambda: _family(child.pid, mark, older))
        finally:
            with suppress(OSError):
                os.killpg(watchdog.pid, signal.SIGKILL)
            child.kill()
            for process in _family(None, mark, older):
                with suppress(psutil.Error):
                    process.kill()
        was_read = source.tell() > 0
    # Nobody reads an answer out of a flood, and searching it all would take long.
    kept = 2**16 if trouble and trouble.verdict is Verdict.FLOOD else limits.output_bytes + 2**17
    stdout, stderr = (data[-kept:].decode(errors="replace") for data in written.values())
    if child.returncode and not trouble:
        trouble = Trouble(Verdict.CRASH, _cause(child.returncode, stderr))
    return Finished(trouble, child.returncode, stdout, stderr, time.monotonic() - started, was_read)


@ensure(lambda child, result: result or child.returncode is not None, "Trouble, or it has ended")
def _drain(
    child: "subprocess.Popen[bytes]",
    written: dict[int, bytearray],
    limits: Limits,
    family: Callable[[], list[psutil.Process]],
) -> Trouble | None:
    started = weighed = time.monotonic()
    progress = limits.progress()
    with selectors.DefaultSelector() as pipes:
        for pipe in written:
            pipes.register(pipe, selectors.EVENT_READ)
        while not (limits.cancel and limits.cancel.is_set()):
            # The pipes may outlive the child, or it may outlive them.
            with suppress(subprocess.TimeoutExpired):
                child.wait(0 if pipes.get_map() else _POLL_SECONDS)
            running = child.returncode is None
            ready = pipes.select(_POLL_SECONDS if running and pipes.get_map() else 0)
            if not running and not ready:
                return None
            now = time.monotonic()
            if (latest := limits.progress()) != progress:
                progress, started = latest, now if limits.per_step else started
                for data in written.values():
                    del data[:-4096]
            for key, _ in ready:
                if not (more := os.read(key.fd, 2**16)):
                    pipes.unregister(key.fd)
                written[key.fd] += more
            if sum(map(len, written.values())) > limits.output_bytes:
                return Trouble(Verdict.FLOOD, f"prints more than {limits.output_bytes // 2**20} MB")
            if now > started + limits.seconds:
                break
            if now > weighed + _WEIGH_SECONDS:
                weighed = now
                if _megabytes(family()) > limits.megabytes:
                    return Trouble(Verdict.MEMORY, f"uses more than {limits.megabytes:,} MB")
    return Trouble(Verdict.TIMEOUT, f"still running after {limits.seconds:g} seconds")


@ensure(lambda result: os.getpid() not in [each.pid for each in result], "Never ourselves")
def _family(child: int | None, mark: str, older: set[int]) -> list[psutil.Process]:
    """Give the child's descendants. One that has left its tree still has the mark it inherited."""
    found: dict[int, psutil.Process] = {}
    for pid in sorted(set(psutil.pids()) - older):
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            if pid == child or process.ppid() in found or mark in process.environ():
                found[pid] = process
    return list(found.values())


@ensure(lambda processes, result: processes or result == 0, "Nothing weighs nothing")
def _megabytes(processes: list[psutil.Process]) -> float:
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 2**20


@ensure(lambda result: len(result) < 1500, "Short")
@require(lambda status: status != 0, "A bad status", enabled=True)
def _cause(status: int, stderr: str) -> str:
    how = f"exit status {status}" if status > 0 else signal.strsignal(-status)
    lines = [line.strip() for line in stderr[-(2**16) :].splitlines() if not _NOISE.match(line)]
    # Some languages put the cause first and some last, and debug lines may stand around it.
    causes = [place for place, line in enumerate(lines) if _CAUSE.search(line)]
    wanted = {
        *causes[:1],
        *(place + 1 for place in causes[:1]),
        *causes[-1:],
        *range(len(lines))[-3:],
    }
    useful = [clipped(line, 200) for place, line in enumerate(lines) if place in wanted]
    return f"ends with {how}" + (": " + " | ".join(useful) if useful else "")
