"""A small verifier for a listed subset of Python. It reads the shipped source, and asks Z3.

It interprets a function on unknown arguments, once for each path through it. Read in this order:

1. ``language``: what proofs are written in.
2. ``subset``: all that is accepted. ``source``, ``classes`` and ``purity`` refuse the rest.
3. ``verify``: the way in. It checks one goal, on each of the ``paths``, and ``solvers`` asks Z3.
4. ``values``: what the interpreter handles. ``sorts``, ``terms``, ``logic`` and ``sequences`` put
   that to Z3, through ``caching``, and ``heap`` tracks what is shared and what is changed.
5. The interpreter is the one class ``Frame``, in layers. Each extends the one before:
   ``operations``, ``quantifiers``, ``expressions``, ``statements``, ``loops`` and ``calls``.
   It turns to ``built_ins`` for Python's functions, and to ``ghosts`` for lemmas and definitions.
6. ``counterexamples`` explains a failure, with ``meaning`` and ``concrete``.
7. ``shipped`` sees that the code which is read is the code which runs, with ``bindings``.

``trials`` tests all of this.
"""
