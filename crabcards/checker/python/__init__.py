"""Checks Python files, each in a child interpreter."""
