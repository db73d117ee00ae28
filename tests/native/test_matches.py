import json
import os
import subprocess
import sys

from tests.conftest import ROOT
from tests.native import matches
from tests.native.twins import needs_module

pytestmark = needs_module


def test_whole_matches_give_the_same_bytes_and_hashes_in_plain_python():
    command, plain = [sys.executable, "-m", matches.__name__], os.environ | {"VIMP_PURE_PYTHON": "1"}
    assert matches.digests() == json.loads(subprocess.check_output(command, cwd=ROOT, env=plain))
