"""``python -m crabcards``."""

import sys

from crabcards.cli import main

if __name__ == "__main__":
    sys.exit(main())
