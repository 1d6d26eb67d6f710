"""Room for deep calls, which contracts within contracts make all the time.

CPython keeps its frames in blocks of 16 kB. A call that crosses into the next block maps it, and
its return unmaps it. In a busy loop that can take more time than the code does.
"""


def call_with_room(function, *arguments):
    """Call a function below a frame so large that the rest of its block holds all deeper ones."""
    return function(*arguments)


# Just over 1 MB, so it gets a block of 2 MB. Memory that is not touched costs nothing.
call_with_room.__code__ = call_with_room.__code__.replace(co_stacksize=2**17)
