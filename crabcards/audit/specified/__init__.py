"""The audit of the seven functions of the exercises, whose right results we know. No body runs.

``plans`` lists the calls to try, each with its right ending and its ``wrong_results``. ``auditor``
builds them as ``their_values``, and offers them to ``their_clauses``.
"""
