"""Runs the generated tests on one mutant, in the folder that holds it, and prints its fate.

The examples were generated once, from the real code, so that each mutant meets the same ones and
a mutated constructor cannot spoil the strategies.
"""

import pickle
import resource
import sys
from pathlib import Path


def fate(files):
    try:
        from tests.contracts.calling import call, resolve

        for file in files:
            module, name, examples = pickle.loads(Path(file).read_bytes())
            for arguments in examples:
                call(resolve(module, name), pickle.loads(arguments))
    except AssertionError:  # The library has no assert statement, so this is a contract.
        return "contract"
    except BaseException:
        return "crash"
    return "survived"


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))  # A mutant may grow without end.
    print(fate(sys.argv[1:]))
