"""Runs other people's code without harm. Nothing in here knows of cards."""
