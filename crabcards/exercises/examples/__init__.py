"""The arguments on which each specified function and method is tried."""
