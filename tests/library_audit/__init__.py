"""The contracts of the library under ``audit --all``."""
