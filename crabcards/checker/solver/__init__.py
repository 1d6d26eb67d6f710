"""Checks a solver of the puzzle, in any language, by what it prints."""
