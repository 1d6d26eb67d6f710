"""``make mutate``: wrong versions of the code, and which check notices each."""
