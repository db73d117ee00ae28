"""Puts a mistake into `miners.py`, and gives what its author is told."""

import re
from pathlib import Path

from vimp_host.game.findings import ContractError
from vimp_host.game.loading import load_plugin
from vimp_host.game.preparation import prepare

GAME = Path(__file__).with_name("miners.py").read_text()
FUTURE = "from typing", "from __future__ import annotations\nfrom typing"


def declare(code):
    return "class Dart(", f"{code}\nclass Dart("


def in_gem(code):
    return "    worth: u8 = 1\n", f"    worth: u8 = 1\n    {code}\n"


def in_play(code):
    return "        self.room.remove(gem)", f"        {code}\n        self.room.remove(gem)"


def in_game(code):
    return "    def think(", f"    {code}\n    def think("


def write(folder, edits=()):
    """`edits` are old and new texts, in turn."""
    text = GAME.replace("import Literal", "import ClassVar, Final, Literal, NewType; import dataclasses")
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in text
        text = text.replace(old, new, 1)
    (folder / "game.py").write_text(text)
    return folder / "game.py"


def told(folder, edits=()):
    try:
        return prepare(load_plugin(write(folder, edits))).warnings
    except ContractError as refusal:
        return [*map(str, refusal.findings)]


def assert_named(folder, edits, words, source=""):
    """One message has the words, and its line is the one that holds `source`, or else a new text."""
    _assert_among(told(folder, edits), folder, edits, words, source)


def assert_all_named(folder, mistakes):
    """Puts them all into one game, which is quicker."""
    messages = told(folder, [text for edits, *_ in mistakes for text in edits])
    for mistake in mistakes:
        _assert_among(messages, folder, *mistake)
    assert len(messages) == len(mistakes), messages


def _assert_among(messages, folder, edits, words, source=""):
    matching = [it for it in messages if words in it]
    assert len(matching) == 1, messages
    message = matching[0]
    number = int(re.search(r"game\.py:(\d+)", message)[1])
    line = (folder / "game.py").read_text().splitlines()[number - 1].strip()
    assert source in line if source else any(new.strip() in line or line in new for new in edits[1::2]), (
        message
    )
