"""A small verifier for a listed subset of Python. It reads the shipped source, and asks Z3.

Read ``language``, in which proofs are written, then ``subset``, and then ``verify``, the way in.
"""
