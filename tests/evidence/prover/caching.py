"""Z3's Python interface is slow, and each path builds most terms of the one before again."""

import z3


def _key_of(argument):
    # Z3 holds one copy of each term, so an address stands for it for as long as it is kept.
    if isinstance(argument, z3.AstRef):
        return z3.AstRef, argument.ast.value
    return type(argument), argument


def cached_by_terms(function):
    """Like ``functools.cache``, which cannot take terms: their ``==`` builds a formula."""
    results = {}

    def cached(*arguments):
        key = tuple(map(_key_of, arguments))
        if key not in results:
            # The arguments are kept, or else Z3 could give their addresses to other terms.
            results[key] = function(*arguments), arguments
        return results[key][0]

    return cached


@cached_by_terms
def symbol(name, *sorts):
    """Give a function of which Z3 knows nothing. The last sort is that of its result."""
    return cached_by_terms(z3.Function(name, *sorts))
