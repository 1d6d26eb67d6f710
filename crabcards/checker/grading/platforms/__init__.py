"""Reads what a learning platform exports, by the names that it gives to files and folders.

``uploads`` has what all of them have in common. ``by_name`` reads the four platforms that write
all into one name, ``dodona`` reads Dodona's folders, and ``recognition`` tries them in turn.
"""
