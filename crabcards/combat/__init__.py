"""Crab Combat and Recursive Combat."""
