"""Our regular expressions mean the same on every Python that we support."""

import re

import pytest

from tests.contracts.package import modules

_ONE_STEP = {"LITERAL", "NOT_LITERAL", "ANY", "IN", "ATOMIC_GROUP"}


def patterns():
    """Give each pattern that a module of the package holds, by its name."""
    return {
        f"{module.__name__}.{name}": value
        for module in modules()
        for name, value in vars(module).items()
        if isinstance(value, re.Pattern)
    }


def repeats_a_plain_group_possessively(part):
    match part:
        case (kind, (_, _, body)) if str(kind) == "POSSESSIVE_REPEAT":
            steps = [str(step) for step, _ in body]
            if len(steps) > 1 or steps[0] not in _ONE_STEP:
                return True
    is_nested = isinstance(part, tuple | list | re._parser.SubPattern)
    return is_nested and any(map(repeats_a_plain_group_possessively, part))


def is_unsafe(pattern):
    return repeats_a_plain_group_possessively(re._parser.parse(pattern.pattern, pattern.flags))


def test_only_atomic_groups_are_repeated_possessively():
    # Before Python 3.11.5, (?:ab)++ may go on from the middle of a repetition that failed.
    # Debian 12 has such a Python. (?>ab)++ means the same, and is right there too.
    found = patterns()
    assert "crabcards.combat.formats.passage.LINE_OF_NUMBERS" in found
    assert [name for name, pattern in found.items() if is_unsafe(pattern)] == []


@pytest.mark.parametrize("pattern", ["(?:ab)++", "x|(y(?:a|bc)*+)", "(?>(?:ab){1,9}+)*+"])
def test_a_plain_group_is_found_at_any_depth(pattern):
    assert is_unsafe(re.compile(pattern))
