"""Finds the recorded answers of the original systems, which are not part of this repository."""

import json
import os
from pathlib import Path

import pytest

FOLDER = Path(os.environ.get("VIMP_CONFORMANCE") or Path(__file__).parents[3] / "shared" / "conformance")


def recording(name):
    """One file's content. Call it at the top of a test module, which skips if the file is absent."""
    path = FOLDER / name
    if not path.is_file():
        pytest.skip(f"{name} is not in {FOLDER}; set VIMP_CONFORMANCE", allow_module_level=True)
    return json.loads(path.read_text(encoding="utf-8"))
