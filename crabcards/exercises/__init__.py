"""Holds a Python file to the library's contracts."""

from crabcards import contracts

contracts.verify_reading()
