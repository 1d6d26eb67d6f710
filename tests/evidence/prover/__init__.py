"""A small verifier for a listed subset of Python. It reads the shipped source, and asks Z3.

``language`` is what proofs are written in, and ``verify`` is the way in.
"""
