"""Stops the user's code before it changes a file, starts a process or uses the network.

Python raises an *audit event* just before each such effect. ``events`` tells which events are
effects, ``callers`` whose they are, and ``guard`` raises in their place. ``leftovers`` knows the
code that runs after a test. All this prevents accidents, and stops no hostile code.
"""

from crabcards.running.effects.databases import changes_raised
from crabcards.running.effects.guard import (
    PREFIX,
    Effect,
    Guard,
    guard_to_the_end,
    guarded,
    leftovers_guarded,
    temporary_folder,
)

__all__ = [
    "PREFIX",
    "Effect",
    "Guard",
    "changes_raised",
    "guard_to_the_end",
    "guarded",
    "leftovers_guarded",
    "temporary_folder",
]
