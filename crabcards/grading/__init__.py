"""Grades a class.

``classes`` is the way in, and takes these steps:

1. ``students`` finds whose ``uploads`` the given paths hold. It reads each folder as one of the
   ``rosters``: a student for each entry, or the export of one of the ``platforms``.
2. ``attempts`` puts a student's uploads together, the latest first, and ``submissions`` lists their
   files, with those in ``archives``.
3. ``workspace`` copies the files, and turns ``notebooks`` into Python. ``choices`` lists the ways
   to take them for the work, from the ``candidates`` among them.
4. A worker runs the ``job`` on each choice, and ``marks`` adds up what it finds.
5. ``exports`` writes the marks for a spreadsheet or for Gradescope.
"""
