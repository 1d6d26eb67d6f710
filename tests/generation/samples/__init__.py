"""Modules such as users write. Each test of theirs is run by the tests one folder up."""
