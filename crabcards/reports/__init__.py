"""Outcomes and verdicts, as data and as text."""
