"""Finds a child and all the processes that it started, to measure them and to kill them.

A process can leave its parent and its process group, but it keeps the environment that it
inherited. So the child gets an environment variable of its own, the marker.
"""

import uuid
from collections.abc import Mapping, Set
from contextlib import suppress

import psutil

from crabcards.running.limits import MEGABYTE, Usage


def with_descendants(ancestors: Set[int], parents: Mapping[int, int]) -> set[int]:
    """Return these process ids and all their descendants. ``parents`` maps child to parent."""
    found = set(ancestors)
    while True:
        children = {pid for pid, parent in parents.items() if parent in found}
        if children <= found:
            return found
        found |= children


class Family:
    """A child and its descendants. It must be made before the child starts."""

    def __init__(self) -> None:
        #: The processes that cannot be members, since they ran before the child did.
        self.older = frozenset(psutil.pids())
        self.marker = f"CRABCARDS_CHILD_{uuid.uuid4().hex}"

    def measure(self, child: int) -> Usage:
        """Add up the memory and the processor time of all members, while ``child`` is running."""
        memory = 0
        seconds = 0.0
        for process in self._members(child):
            with suppress(psutil.Error):  # It may have ended since.
                memory += process.memory_info().rss
                times = process.cpu_times()
                seconds += times.user + times.system + times.children_user + times.children_system
        return Usage(seconds, memory / MEGABYTE, output_bytes=0)

    def kill(self) -> None:
        """Kill the members that have outlived the child."""
        # The child's id may belong to another process by now.
        for process in self._members(child=None):
            with suppress(psutil.Error):
                process.kill()

    def _members(self, child: int | None) -> list[psutil.Process]:
        processes = []
        parents = {}
        marked = set()
        for pid in sorted(set(psutil.pids()) - self.older):
            with suppress(psutil.Error, OSError):  # It may have ended, or be another user's.
                process = psutil.Process(pid)
                parents[pid] = process.ppid()
                processes.append(process)
                if pid == child or self.marker in process.environ():
                    marked.add(pid)
        members = with_descendants(marked, parents)
        return [process for process in processes if process.pid in members]
