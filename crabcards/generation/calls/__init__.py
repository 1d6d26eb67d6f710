"""Calls the user's code.

``call`` is a target with its arguments, and ``code`` writes it so that it can be pasted. ``caller``
makes it under ``limits``, which ``supervision`` sets up. ``endings`` has the ways in which it can
end.
"""
