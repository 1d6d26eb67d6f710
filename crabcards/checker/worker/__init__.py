"""The child interpreter in which a submission runs, and how the parent talks to it."""
