"""Our own contracts under ``audit --all``: those of the library and of the tools' pure core."""
