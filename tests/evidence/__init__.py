"""What the manual's claims rest on: proofs, exhaustive checks, mutants and benchmarks."""
