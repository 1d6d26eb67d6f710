"""Reads and imports somebody's Python file or notebook."""
