"""Holds their functions and classes to the library's own clauses.

A *case* is a few calls, such as ``a = Stack(['2D']); b = a.draw(1); len(a)``.

1. ``writing`` turns the table's examples into ``cases``, and ``generated`` draws more.
2. ``examiner`` hands each to the ``runner``, which keeps the journal and the time.
3. ``one_case`` makes each call, reads its result as our value, and evaluates our postconditions.
4. If one is broken, ``shrinking`` makes the case small, and ``counterexamples`` reports it.
"""
