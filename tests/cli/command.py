"""Runs `vimp-host` as a user would."""

import contextlib
import io
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

import pytest

from tests.cli import warm
from vimp_host.cli import main

VIMP_HOST = [sys.executable, "-m", "vimp_host"]


def start(arguments, stdout, stderr, env=None, cwd=None, cold=False):
    """Its output goes to those files. Only a `cold` process starts and ends an interpreter of its own."""
    arguments, env = list(map(str, arguments)), os.environ | (env or {})
    if warm.AVAILABLE and not cold:
        return warm.WarmProcess(arguments, env, cwd, stdout, stderr)
    with stdout.open("ab") as output, stderr.open("ab") as errors:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": errors}
        return subprocess.Popen([*VIMP_HOST, *arguments], env=env, cwd=cwd, **streams)


def vimp_host(*arguments, **options):
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "stdout"), Path(folder, "stderr")
        process = start(arguments, *files, **options)
        try:
            code = process.wait(120)
        finally:
            process.kill()
        return subprocess.CompletedProcess(arguments, code, *(file.read_text() for file in files))


def in_process(*arguments, cwd="."):
    """Like `vimp_host`, with no process at all. Not for a command that serves."""
    command, stdout, stderr = ["vimp-host", *map(str, arguments)], io.StringIO(), io.StringIO()
    with (
        mock.patch.multiple(sys, argv=command, stdout=stdout, stderr=stderr, excepthook=sys.excepthook),
        contextlib.chdir(cwd),
        pytest.raises(SystemExit) as ended,
    ):
        main()
    code = ended.value.code
    if isinstance(code, str):
        print(code, file=stderr)
        code = 1
    return subprocess.CompletedProcess(command, code, stdout.getvalue(), stderr.getvalue())
