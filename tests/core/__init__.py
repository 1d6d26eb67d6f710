"""The tools' pure core: the functions that decide, and how their arguments are generated."""
