"""Tells whether somebody's contracts are strong enough to refuse wrong results.

There are two audits. ``specified`` is for the seven functions of the exercises, whose right results
we know. ``general`` is for any other, and takes what its body does as right.

``api`` is the way in from Python, and ``files`` audits a file in a worker. Both have ``selection``
decide which function gets which audit, and ``dispatch`` run them. ``verdicts`` sums the ``reports``
on the functions up for a file, and ``summary`` for the whole audit. ``modules`` finds what a folder
or a package holds.
"""
