"""Words for the commands that we print, which their reader pastes into a terminal."""

import re
import shlex
import sys


def quote(word: object) -> str:
    """As one argument: for cmd.exe on Windows, and for a POSIX shell elsewhere."""
    text = str(word)
    if sys.platform != "win32":
        return shlex.quote(text)
    if re.fullmatch(r"[\w.:\\/-]+", text):
        return text
    # Backslashes before a quote are escapes. To cmd.exe `\"` would end the quoting, so a quote is doubled.
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", text).replace('"', '""')
    return f'"{escaped}"'


def pip_install(*requirements: str) -> str:
    """It names this Python, since a `pip` on the path may belong to another."""
    return " ".join(map(quote, [sys.executable, "-m", "pip", "install", *requirements]))
