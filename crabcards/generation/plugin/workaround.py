"""Every workaround for icontract-hypothesis 1.1.7, which has had no release since 2021.

Hypothesis imports that package wherever it is installed, and the import hooks it into both
Hypothesis and icontract. It has three faults:

1. It patches a function that Hypothesis 6.137.3 removed, so ``import hypothesis`` crashes.
2. It infers a strategy for each ``DBC`` class as the class is defined, which crashes on a forward
   reference and on fault 3.
3. From Python 3.11 on, it crashes on many preconditions of several arguments.

It sets no hook if icontract's list of waiting classes, ``_CONTRACT_CLASSES``, is gone. Projects
that only have crabcards installed get ``load_mended`` from our plugin for pytest. crabcards itself
uses the rest.

``tests/release/test_install.py`` fails once fault 1 is mended, and
``tests/generation/test_plugins.py`` once another is. pytest loads this module in every project, so
it imports only inside functions.
"""

import linecache
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

PACKAGE = "icontract_hypothesis"
#: What to tell a user who meets fault 1 outside pytest.
CURE = (
    "icontract-hypothesis breaks every version after 6.137.2, so run:"
    " pip install hypothesis==6.137.2, or: pip uninstall icontract-hypothesis"
)


def is_loaded_by_hypothesis() -> bool:
    """Tell whether ``import hypothesis`` imports icontract-hypothesis too."""
    return "HYPOTHESIS_NO_PLUGINS" not in os.environ and find_spec(PACKAGE) is not None


def divert_classes(receiver: Callable[[type], None]) -> None:
    """Prevent both hooks, and pass each ``DBC`` class, so far and from now on, to ``receiver``."""
    from crabcards.contracts import watch_classes

    watch_classes(receiver)


def import_without_hooks() -> ModuleType:
    """Return the package, and let it set no hook unless it has done so already."""
    if _is_waiting_for_hooks():
        divert_classes(lambda cls: None)
    return import_module(PACKAGE)


def _is_waiting_for_hooks() -> bool:
    return hasattr(import_module("icontract._metaclass"), "_CONTRACT_CLASSES")


def load_mended(exec_module: Callable[[ModuleType], None], module: ModuleType) -> None:
    """Run the package's code as its loader would, with those of its hooks that do not crash."""
    if not _is_waiting_for_hooks():  # The classes are diverted already.
        exec_module(module)
        return
    metaclass = vars(import_module("icontract._metaclass"))
    waiting = list(metaclass["_CONTRACT_CLASSES"])
    metaclass["_CONTRACT_CLASSES"].clear()
    if not hasattr(import_module("hypothesis.internal.reflection"), "extract_lambda_source"):
        del metaclass["_CONTRACT_CLASSES"]
    exec_module(module)
    metaclass["_register_for_hypothesis"] = partial(_register_if_possible, module)
    for cls in waiting:
        _register_if_possible(module, cls)


def _register_if_possible(icontract_hypothesis: ModuleType, cls: type) -> None:
    # No code of ours runs in there. It evaluates the user's annotations, so it can raise anything,
    # and a class without a strategy is better than a failed import.
    with suppress(Exception):
        icontract_hypothesis._register_with_hypothesis(cls)


def restated(kind: type, conditions: Sequence[str], operands: Sequence[Any]) -> Callable[..., None]:
    """Return a function of one parameter, ``value``, whose preconditions are the conditions.

    icontract-hypothesis reads a precondition only from the source of a decorator, and only if that
    is one comparison or one match. Shown nothing but such a function, it never meets fault 3.

    :param conditions: such as ``"value >= {}"``, with one of the ``operands`` for each.
    """
    from crabcards.contracts import require

    names: dict[str, Any] = {"require": require, "__name__": __name__}
    lines = []
    for place, (condition, operand) in enumerate(zip(conditions, operands, strict=True)):
        name = f"operand{place}"
        names[name] = operand
        lines.append(f"@require(lambda value: {condition.format(name)}, enabled=True)\n")
    lines.append("def restated(value): ...\n")
    file = f"<restated {conditions}>"
    linecache.cache[file] = 0, None, lines, file
    exec(compile("".join(lines), file, "exec"), names)
    function: Callable[..., None] = names["restated"]
    # Last, since from Python 3.14 a wrapper would lose them.
    function.__annotations__ = {"value": kind}
    return function
