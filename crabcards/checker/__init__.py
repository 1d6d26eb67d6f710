"""Holds other people's code to the contracts. Nothing in here is public."""

from crabcards import contracts

contracts.verify_reading()
