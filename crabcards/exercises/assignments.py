"""An assignment: the items for which a student gets points, and what is run to judge them."""

from collections.abc import Sequence

from crabcards.contracts import WHEN_BUILT, invariant
from crabcards.exercises.interface.operations import Definition, Item, Operation
from crabcards.exercises.scripts.items import ScriptItem


@invariant(
    lambda self: len(set(self.item_names)) == len(self.items),
    "No two items share a name",
    check_on=WHEN_BUILT,
)
class Assignment:
    """What one part of the table asks of a student."""

    def __init__(self, rows: Sequence[Operation | ScriptItem]) -> None:
        self.items: list[Item] = []
        self.script_items: list[ScriptItem] = []
        operations: dict[str, list[Operation]] = {}
        for row in rows:
            if isinstance(row, Operation):
                operations.setdefault(row.name, []).append(row)
                self.items += [row.item, row.refusal_item]
            else:
                self.script_items.append(row)
                self.items.append(row.item)
        self.items = list(dict.fromkeys(self.items))
        self.item_names = [item.name for item in self.items]
        self.definitions = [Definition(group) for group in operations.values()]
