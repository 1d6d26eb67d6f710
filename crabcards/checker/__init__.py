"""Holds other people's code to the contracts. Nothing in here is public."""
