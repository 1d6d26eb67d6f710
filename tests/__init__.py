"""Importing the tests turns the slow clauses on, unless the variable is already set."""

import os

# icontract reads this once, as it is imported.
os.environ.setdefault("ICONTRACT_SLOW", "1")
