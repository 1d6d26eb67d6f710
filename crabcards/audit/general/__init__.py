"""Tells whether the contracts of any function accept more than what its body does.

``anatomy`` looks into a value. ``near_misses`` makes values that are almost right, from ``slips``,
``annotations`` and ``objects``, and ``in_place`` puts one where an argument was. ``offers`` tries
them on one call, and ``search`` looks for the smallest call on which one is accepted.
"""
