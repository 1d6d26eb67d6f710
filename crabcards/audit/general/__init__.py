"""The audit of any function: what its own body does counts as right.

``search`` calls the function on generated arguments. After each call, ``offers`` asks the
postconditions about the ``near_misses`` of what the body did. ``auditor`` turns what was seen into
a report. ``simple_misses``, ``objects`` and ``annotations`` help to make the near misses.
"""
