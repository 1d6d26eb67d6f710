"""Runs other people's code. It prevents accidents, is no sandbox, and knows nothing of cards.

- ``boundary`` is the one place that calls their Python, and so decides whose fault an exception is.
- ``folders`` and ``copies`` make the copy of their files in which it runs.
- ``processes/`` runs a program in any language under ``limits``.
- ``workers/`` runs a job in a child interpreter, where ``python/`` loads their file.
- ``effects/`` stops Python code before it changes a file, starts a process or uses the network.
- ``watchdog`` ends our own process if a call in it cannot be interrupted.
"""
