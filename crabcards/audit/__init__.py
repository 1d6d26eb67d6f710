"""Tells whether somebody's contracts are strong enough."""
