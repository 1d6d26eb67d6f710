"""Runs a child process under limits of time and output, and leaves nothing running.

This is housekeeping and no sandbox: the child has all the rights of the user.
"""

import os
import selectors
import signal
import subprocess
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import NamedTuple

from crabcards import InputError

_KEPT_BYTES = 2**16
_POLL_SECONDS = 0.02


class Limits(NamedTuple):
    """What a child may use."""

    seconds: float
    output_bytes: int
    #: The count of output starts again each time that this gives a new value.
    progress: Callable[[], object] = lambda: None
    #: Ends the child early when it is set.
    cancel: Event | None = None


class Finished(NamedTuple):
    """How a child ended, and the end of what it wrote."""

    #: A verdict and its cause, unless the child exited with status 0.
    trouble: tuple[str, str] | None
    status: int
    stdout: str
    stderr: str


def run(
    command: Sequence[str], stdin: Path, limits: Limits, environment: Mapping[str, str]
) -> Finished:
    """Run ``command`` to its end or to a limit, and then kill all that it started."""
    if os.name != "posix":
        raise InputError("checking needs Linux, macOS or WSL")
    mark = f"CRABCARDS_CHILD_{uuid.uuid4().hex}"
    with (
        stdin.open("rb") as source,
        subprocess.Popen(
            command,
            stdin=source,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**environment, mark: "1"},
            start_new_session=True,
        ) as child,
    ):
        tails = {pipe.fileno(): b"" for pipe in (child.stdout, child.stderr) if pipe}
        try:
            trouble = _drain(child, tails, limits)
        finally:
            _kill_all(child.pid, mark)
    stdout, stderr = (tail.decode(errors="replace") for tail in tails.values())
    if child.returncode and not trouble:
        trouble = "crash", _cause(child.returncode, stderr)
    return Finished(trouble, child.returncode, stdout, stderr)


def _drain(
    child: "subprocess.Popen[bytes]", tails: dict[int, bytes], limits: Limits
) -> tuple[str, str] | None:
    deadline = time.monotonic() + limits.seconds
    written, progress = 0, limits.progress()
    with selectors.DefaultSelector() as pipes:
        for pipe in tails:
            pipes.register(pipe, selectors.EVENT_READ)
        while time.monotonic() < deadline and not (limits.cancel and limits.cancel.is_set()):
            # The pipes may outlive the child, or it may outlive them.
            with suppress(subprocess.TimeoutExpired):
                child.wait(0 if pipes.get_map() else _POLL_SECONDS)
            ready = pipes.select(
                _POLL_SECONDS if child.returncode is None and pipes.get_map() else 0
            )
            if child.returncode is not None and not ready:
                return None
            if (latest := limits.progress()) != progress:
                written, progress = 0, latest
            for key, _ in ready:
                data = os.read(key.fd, _KEPT_BYTES)
                if not data:
                    pipes.unregister(key.fd)
                tails[key.fd] = (tails[key.fd] + data)[-_KEPT_BYTES:]
                written += len(data)
            if written > limits.output_bytes:
                return "flood", f"prints more than {limits.output_bytes // 2**20} MB"
    return "timeout", f"still running after {limits.seconds:g} seconds"


def _kill_all(group: int, mark: str) -> None:
    with suppress(OSError):
        os.killpg(group, signal.SIGKILL)
    # On Linux, a descendant that left the group is found by the mark that it inherited.
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if mark.encode() in (process / "environ").read_bytes():
                os.kill(int(process.name), signal.SIGKILL)


def _cause(status: int, stderr: str) -> str:
    how = f"exit status {status}" if status > 0 else signal.strsignal(-status)
    last_lines = stderr.strip().splitlines()[-1:]
    return ": ".join([f"ends with {how}", *last_lines])
