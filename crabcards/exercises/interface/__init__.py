"""The specified functions and classes, in their code and in ours.

``operations`` describes a call, and ``clauses`` gives the contracts that judge it. ``submission``
finds their definitions. ``kinds`` turns their values into ours and back, with ``readers`` for the
cards of a deck or a stack and ``suits`` for the spellings of a suit.
"""
