"""Runs `vimp-host` as a user would."""

import subprocess
import sys

VIMP_HOST = [sys.executable, "-m", "vimp_host"]


def vimp_host(*arguments, **options):
    command = [*VIMP_HOST, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
