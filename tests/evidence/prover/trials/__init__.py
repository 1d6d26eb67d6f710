"""The tests of the prover itself: its axioms, its refusals, and its agreement with CPython."""
