"""Playing cards: the stack with its red/black deal, and the suit count."""
