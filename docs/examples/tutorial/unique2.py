from icontract import ensure


@ensure(lambda items, result: set(result) == set(items), "The same items")
@ensure(lambda result: len(set(result)) == len(result), "Each once")
@ensure(lambda items, result: result == sorted(result, key=items.index), "In their first order")
def unique(items: list[int]) -> list[int]:
    """Drop each item that has come before."""
    return list(dict.fromkeys(items))
