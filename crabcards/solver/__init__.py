"""Checks a solver of the puzzle, in any language, by what it prints.

``check`` is the way in, and takes these steps:

1. ``runner`` runs the solver in a copy of its folder, and ``connecting`` finds which of the
   ``input_methods`` hands it a deal.
2. ``answers`` finds where it prints each part's score, among the numbers in its ``output``.
3. ``examination`` tries it on ``deals``, and compares its answers with the right ``scores``.
4. ``simulation`` plays each of the known ``mistakes``, and ``diagnosis`` names the one that gives
   the same wrong answers.
5. ``reporting`` and ``explanations`` put that into words.
"""
