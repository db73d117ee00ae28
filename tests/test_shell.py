import logging
import shlex
import sys

import pytest

from vimp_host.server.process.logs import LogFormat
from vimp_host.shell import pip_install, quote


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"games\mygame", r"games\mygame"),
        (r"C:\Users\Ann Lee\mygame", r'"C:\Users\Ann Lee\mygame"'),
        ("my games\\", r'"my games\\"'),
        ("pyb2d3>=0.11.1,<0.12", '"pyb2d3>=0.11.1,<0.12"'),
        ('solidLayers={"R&D": true}', '"solidLayers={""R&D"": true}"'),
    ],
)
def test_a_word_is_quoted_for_the_systems_own_shell(word, quoted, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert shlex.split(quote(word)) == [word]
    monkeypatch.setattr(sys, "platform", "win32")
    assert quote(word) == quoted


def test_a_package_is_installed_for_the_python_that_lacks_it(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(sys, "executable", r"C:\my games\python.exe")
    assert pip_install("psycopg[binary]") == r'"C:\my games\python.exe" -m pip install "psycopg[binary]"'


def test_the_log_gives_a_crashs_command_with_no_escapes():
    command = r'vimp-host replay "C:\Users\Ann Lee\a.crash.replay"'
    record = logging.makeLogRecord({"levelname": "ERROR", "msg": "room crashed", "replay": command})
    assert LogFormat(as_json=False).format(record).endswith(f"\n    To repeat it: {command}")
