"""Runs `vimp-host` as a user would."""

import subprocess
import sys


def vimp_host(*arguments, **options):
    command = [sys.executable, "-m", "vimp_host", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
