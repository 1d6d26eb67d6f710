"""Holds a Python file to the library's contracts, for ``check`` and ``grade``.

Start with ``table``, which lists all that is checked. Its rows are made of ``interface/`` and
``examples/``. ``check`` starts a worker on a ``job``. There, ``conformance/`` judges functions and
classes, and ``scripts/`` judges a suit count. Their outcomes come back as ``messages``.
"""
