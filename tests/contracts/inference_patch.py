"""Mends icontract-hypothesis 1.1.7 on Python 3.11 and newer.

To filter by a precondition of several arguments, it rewrites the lambda's bytecode, whose layout
has since changed, and raises IndexError. A closure does the same job. A test in
``test_generated.py`` fails once this file is no longer needed.
"""

import icontract_hypothesis

ORIGINAL = icontract_hypothesis._rewrite_condition_as_filter_on_kwargs


def as_filter(contract):
    return lambda kwargs: contract.condition(
        **{arg: kwargs[arg] for arg in contract.condition_args}
    )


icontract_hypothesis._rewrite_condition_as_filter_on_kwargs = as_filter
