"""Starts a child, has it watched, and kills all that it started."""

import os
import signal
import subprocess
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import BinaryIO

from crabcards.errors import InputError
from crabcards.reports.early_ends import EarlyEnd, Reason
from crabcards.running.limits import Limits
from crabcards.running.processes.confinement import confined
from crabcards.running.processes.crashes import cause_of_crash
from crabcards.running.processes.family import Family
from crabcards.running.processes.watching import watch

# It leads the child's process group, and kills that group if we vanish, even by SIGKILL.
_WATCHDOG = ["/bin/sh", "-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"]
# Nobody reads an answer out of a flood, and searching it all would take long.
_BYTES_KEPT_OF_FLOOD = 2**16


@dataclass(frozen=True)
class Finished:
    """How a child ended, and what it wrote since its last step."""

    #: None if it ended by itself, with status 0.
    early_end: EarlyEnd | None
    status: int
    stdout: str
    stderr: str
    #: Its processor time, roughly.
    seconds: float
    read_stdin: bool


def run(
    command: Sequence[str],
    stdin: Path,
    limits: Limits,
    environment: Mapping[str, str],
    folder: Path | None = None,
    writable: Collection[Path] = (Path("/"),),
) -> Finished:
    """Run ``command`` to its end or to a limit, and then kill all that it started.

    :param writable: the only folders in which it can change files, if the system can see to that.
    """
    if os.name != "posix":
        raise InputError("checking needs Linux, macOS or WSL")
    family = Family()

    def start(source: BinaryIO, group: int) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            command,
            stdin=source,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env={**environment, family.marker: "1"},
            cwd=folder,
            process_group=group,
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
        confined(partial(start, source, watchdog.pid), writable) as child,
    ):
        try:
            output = watch(child, family, limits)
        finally:
            with suppress(OSError):
                os.killpg(watchdog.pid, signal.SIGKILL)
            child.kill()
            family.kill()
        # The child shares our position in the file.
        read_stdin = source.tell() > 0
    early_end = output.early_end
    is_flood = early_end is not None and early_end.reason is Reason.FLOOD
    kept = slice(-_BYTES_KEPT_OF_FLOOD if is_flood else 0, None)
    stdout = output.stdout[kept].decode(errors="replace")
    stderr = output.stderr[kept].decode(errors="replace")
    if early_end is None and child.returncode != 0:
        early_end = EarlyEnd(Reason.CRASH, cause_of_crash(child.returncode, stderr))
    return Finished(early_end, child.returncode, stdout, stderr, output.seconds, read_stdin)
