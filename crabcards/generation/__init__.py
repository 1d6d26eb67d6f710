"""Inputs for tests: strategies, small cases, and tests generated from contracts."""
