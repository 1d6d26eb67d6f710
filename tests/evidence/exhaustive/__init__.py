"""Checks of every case within a bound. They do not depend on the prover."""
