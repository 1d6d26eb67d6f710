"""Draws a value of any type, guided by constraints. ``dispatch`` picks the module for each type."""
