"""Deals, stacks and texts to test with."""
