"""Compiled twins of the loops that run for each player, row or tick. They are optional.

The Python is the reference: change it first, and then its twin in one of the `.pxi` files here.
"""

import contextlib
import importlib
import os
from collections.abc import Callable
from types import ModuleType
from typing import TypeVar

_Definition = TypeVar("_Definition", bound=Callable[..., object])

compiled: ModuleType | None = None
if not os.environ.get("VIMP_PURE_PYTHON"):
    with contextlib.suppress(ModuleNotFoundError):
        compiled = importlib.import_module("vimp_host.native.loops")


def twin(reference: _Definition) -> _Definition:
    """Gives the compiled function or class of the same name, if the module was built."""
    return getattr(compiled, reference.__name__) if compiled else reference
