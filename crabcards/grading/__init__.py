"""Grades a class: finds the submissions, marks their items, and exports the marks."""
