"""The plain Python beside its compiled twin, in one process."""

import os
import runpy
import warnings
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from vimp_host import native

needs_module = pytest.mark.skipif(
    not (native.compiled or os.environ.get("CI")), reason="the compiled module is not in use"
)


def plain(module):
    """The module as it is where nothing was compiled."""
    with patch.object(native, "compiled", None), warnings.catch_warnings(action="ignore"):
        return SimpleNamespace(**runpy.run_path(module.__file__, run_name=module.__name__))
