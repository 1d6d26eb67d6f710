"""The arguments on which each specified function and method is tried.

``example`` has their types. Hypothesis is imported only inside the functions that return a
strategy, since an audit and most workers do without it.
"""
