"""Generates tests from the contracts of any module. Start at ``generated_tests``.

1. ``targets/`` finds the functions, constructors, methods and properties to test.
2. ``preconditions/`` reads their preconditions as constraints on single values.
3. ``values/`` draws arguments that are likely to meet those.
4. ``calls/`` checks the real preconditions, and makes the call under a time limit.
5. ``trial`` is steps 3 and 4 for one example. ``exhaustive`` tries all examples, and ``sampling``
   has Hypothesis try some. ``runner`` chooses between them, and ``suite`` reports to pytest.

``options`` holds what the user passes. ``requirements``, ``registration``, ``hypothesis_internals``
and ``plugin/`` connect all this to Hypothesis and pytest.
"""
