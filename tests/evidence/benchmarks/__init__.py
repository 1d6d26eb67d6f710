"""``make bench``: speed and memory, and generated tests on other people's contracts."""
