"""Reads preconditions, so that values can be drawn to meet them.

``expressions`` takes a condition's source apart, and ``constraints`` turns the parts to the value
that is being drawn. ``forms`` lists those that are understood. ``bounds`` is for numbers.
"""
