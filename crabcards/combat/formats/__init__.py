"""The formats that a deal is read from, one in each module.

A format's reader gives None for a text that it does not recognise. Otherwise it takes all of the
text below the title, or raises ``InputError``. They are tried in this order:

- ``mappings``: a JSON object or a Python dictionary.
- ``table``: a spreadsheet with a header.
- ``lists``: lists in brackets, in any programming language.
- ``puzzle``: cards under headings, as the puzzle has them.
- ``bare``: two lines or two blocks of cards, and nothing else.

A reader only finds out which ``passage`` of the text belongs to which of the ``players``. Then
``decks`` makes cards of those and refuses a note below them. ``headers`` and ``titles`` tell what
may be left out above the cards. ``samples/texts.py`` has a writer for each format, whose
contract is that the text reads back.
"""
