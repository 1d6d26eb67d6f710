"""Calls the user's code.

``call`` is a target with its arguments, and ``code`` writes it so that it can be pasted. ``caller``
makes it, under ``limits``, which tries a large one in a ``child`` first. ``endings`` has the ways
in which it can end.
"""
