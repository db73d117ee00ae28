import re
import subprocess

import pytest

from tests.conftest import ROOT, lack

# Vite's own minimum.
OLDEST_NODE = (20, 19)


@pytest.fixture(scope="session")
def node_program(need):
    version = subprocess.check_output([program := need("node"), "--version"], text=True).strip()
    if tuple(map(int, re.findall(r"\d+", version))) < OLDEST_NODE:
        lack("Node is {}, and {}.{} or later is needed".format(version, *OLDEST_NODE))
    return program


@pytest.fixture(scope="session")
def node_modules():
    if not (ROOT / "node_modules/phaser").is_dir():
        lack("`npm ci` has not been run")
    return ROOT / "node_modules"
