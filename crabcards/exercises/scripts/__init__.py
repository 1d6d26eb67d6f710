"""Judges a suit-count script, by choosing its random numbers and reading what it prints."""
