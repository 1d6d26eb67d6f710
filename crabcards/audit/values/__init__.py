"""What both audits do with the user's values.

``state`` records what a value holds, ``in_place`` changes one as a body would, and ``slips`` lists
the small mistakes that can be made in a sequence.
"""
