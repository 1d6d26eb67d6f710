"""What the tools find, as data and as plain text.

``outcomes`` has the three ways in which one judgement ends. ``early_ends`` says why code did not
run to its end, and ``verdicts`` sums up a whole file or solver.
"""

from crabcards import contracts

# No verdict may rest on clauses that were read wrongly.
contracts.verify_reading()
