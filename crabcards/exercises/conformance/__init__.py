"""Holds functions and classes to the library's clauses: cases, running them, and shrinking."""
