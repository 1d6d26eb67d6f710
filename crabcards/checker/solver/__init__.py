"""Checks a solver of the puzzle, in any language, by what it prints.

``check`` is the way in. It connects to the solver, examines it, and reports:

- Games: ``parts``, ``mistakes``, ``simulation``, ``long_deals``, ``scores``, ``deals``.
- Handing over a deal: ``command``, ``layouts``, ``feeds``, ``inputs``, ``probing``.
- Reading answers: ``output``, ``places``, ``sightings``, ``locating``, ``missing_parts``.
- Finding fault: ``standing``, ``exhaustion``, ``pacing``, ``diagnosis``, ``observations``,
  ``results``.
- Wording: ``explanations``, ``reproducing``, ``reporting``.

Those are pure. Only ``folders``, ``copying``, ``mirror`` and ``runner`` touch files or processes.
``connecting`` and ``examination`` go back and forth between them and the decisions.
"""
