"""Draws arguments, guided by the constraints on them.

``example`` is the state that all draws of one example share. ``arguments`` draws a whole call, and
``dispatch`` picks the module that draws each type. A type without one goes to ``from_strategies``.
"""
