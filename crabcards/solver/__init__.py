"""Checks a solver of the puzzle, in any language, by what it prints.

``check`` is the way in, and takes these steps:

1. ``runner`` runs the solver in a copy of its folder, and ``connecting`` finds which of the
   ``feeds`` hands it a deal.
2. ``answers`` finds where it prints each part's score, with the patterns of ``output``.
3. ``examination`` tries it on ``deals``, and compares with the right ``scores``.
4. ``diagnosis`` names the one of the known ``mistakes`` whose ``simulation`` gives the same wrong
   answers.
5. ``reporting`` and ``explanations`` put that into words.
"""
