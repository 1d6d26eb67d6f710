"""Runs a child process under limits of time, memory and output, and leaves nothing running.

``process`` starts the child and ends it, and ``watching`` reads its output in between. ``family``
finds what it started, ``crashes`` says why it crashed, and ``confinement`` keeps it in its copy.
"""
