"""Judges a suit-count script, by choosing its random numbers and reading what it prints.

``runs`` runs it once, with ``steering`` in place of ``random`` and a ``console`` for its streams.
``experiment`` makes one such run for each number, ``tallies`` reads the counts, and ``items``
judges them. ``judging`` does all that in a worker.
"""
