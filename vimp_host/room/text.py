"""The rules for what players type: names and chat lines."""

import itertools
import re
import unicodedata
from collections.abc import Container

NAME_LENGTH = 15
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
# Over a name's character classes: L letter, M combining mark, D digit or underscore, S space or #.
_NAME_SHAPE = re.compile("L[LMDS]*[LMD]")
# Unicode counts these as letters, but they draw nothing.
_BLANK_LETTERS = "\u115f\u1160\u3164\uffa0"


def normal_name(name: str) -> str:
    """The same accented letter can be typed in two ways."""
    return unicodedata.normalize("NFC", name)


def is_valid_name(name: str) -> bool:
    name = normal_name(name)
    return len(name) <= NAME_LENGTH and bool(_NAME_SHAPE.fullmatch("".join(map(_class_of, name))))


def _class_of(character: str) -> str:
    if character in " #":
        return "S"
    if character == "_" or character.isdecimal():
        return "D"
    return "?" if character in _BLANK_LETTERS else unicodedata.category(character)[0].replace("S", "?")


def unique_name(name: str, taken: Container[str]) -> str:
    suffixes = itertools.chain([""], (f"#{number}" for number in itertools.count(1)))
    choices = (normal_name(name)[: NAME_LENGTH - len(suffix)] + suffix for suffix in suffixes)
    return next(choice for choice in choices if choice not in taken)


def printable(text: object) -> str:
    return _UNPRINTABLE.sub("", str(text))


def cut(text: str, units: int) -> str:
    """At most `units` UTF-16 units, as a browser counts length, and no half of a character."""
    return text[:units].encode("utf-16-le")[: 2 * units].decode("utf-16-le", "ignore")
