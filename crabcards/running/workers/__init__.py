"""A worker is a child interpreter that does one job on somebody's files.

``starting`` hands it one of the ``jobs``, and ``main`` runs that. A hang or a crash raises nothing,
so the worker notes each step in a ``journal`` before it takes it, beside its results. Afterwards,
``work`` lays an early end on the step that was in progress. A step with a call of theirs lasts
until we have judged that call, so a hang in our own clauses would be laid on them too.
"""
