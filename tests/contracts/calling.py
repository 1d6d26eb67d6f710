"""Calls a contracted function on generated arguments. Its own contracts are the assertions."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from importlib import import_module

from crabcards import EndlessGameError, RoundLimitError
from crabcards.combat import engine
from tests import textbook


def _deal_is_endless(error, split, recursive=False, **_):
    return error.start == split and not recursive


def _limit_is_tight(recursive):
    """To notice and locate a cycle, the engine may execute its rounds several times."""

    def permitted(error, split, max_rounds=None):
        log = []
        textbook.game(split.deck1.cards, split.deck2.cards, recursive, log)
        return error.max_rounds == max_rounds and max_rounds < 50 * len(log)

    return permitted


# The only exceptions that a generated call may raise, and when.
PERMITTED = {
    ("play", EndlessGameError): _deal_is_endless,
    ("rounds", EndlessGameError): _deal_is_endless,
    ("play", RoundLimitError): _limit_is_tight(recursive=False),
    ("play_recursive", RoundLimitError): _limit_is_tight(recursive=True),
}


def resolve(module, name):
    found = reduce(getattr, name.split("."), import_module(module))
    return getattr(found, "fget", found)


@contextmanager
def _engine_batch(name, arguments):
    """Play most games in tiny batches, or the short ones here would never reach a second."""
    usual = engine.BATCH
    if name in ("play", "play_recursive"):
        engine.BATCH = [usual, 1, 3, 7][len(arguments["split"].deck1.cards) % 4]
    try:
        yield
    finally:
        engine.BATCH = usual


def call(function, arguments):
    """Give the result, or the exception if it is a permitted one."""
    name = function.__qualname__
    try:
        if function.__name__ == "__init__":
            return resolve(function.__module__, name.removesuffix(".__init__"))(**arguments)
        with _engine_batch(name, arguments):
            result = function(**arguments)
        # The contracts of a generator's items run only as the items are made.
        return list(result) if isinstance(result, Iterator) and "__" not in name else result
    except Exception as error:
        permitted = PERMITTED.get((name, type(error)))
        if permitted and permitted(error, **arguments):
            return error
        raise
