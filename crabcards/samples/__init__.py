"""Deals, stacks and texts to test with.

``strategies``, ``texts`` and ``small_splits`` are public through ``crabcards.testing``, and
``our_types`` registers them with Hypothesis. The tools also use ``small`` inputs and ``chosen``
deals, and ``minimise`` one that fails.
"""
