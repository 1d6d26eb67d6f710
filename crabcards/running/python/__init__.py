"""Reads and runs somebody's Python file or notebook.

``syntax`` looks at it without running it, and ``loading`` imports it, if need be as single
``statements``. ``keyboard`` and ``jupyter`` stand in for what its author had. ``errors`` says what
stopped it, and ``commands`` writes a shell line that repeats that.
"""
