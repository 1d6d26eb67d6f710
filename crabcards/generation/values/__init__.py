"""Draws a value of any type, guided by claims. ``dispatch`` picks the module for each type."""
