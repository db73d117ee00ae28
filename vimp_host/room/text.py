"""The rules for what players type: names and chat lines."""

import itertools
import re
import unicodedata
from collections.abc import Container

NAME_LENGTH = 15
NAME_RULE = (
    f"a name has 1 to {NAME_LENGTH} visible characters, not all of them punctuation, "
    "with no < or > and no space at either end"
)
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
# Over Unicode's classes: L letter, M combining mark, N number, P punctuation, S symbol, Z space or joiner.
_NAME_SHAPE = re.compile("(?=.*[LNS])[LNPS](?:[LMNPSZ]*[LMNPS])?")
_JOINERS = "\u200c\u200d"
# Blank letters and symbols, and the brackets that would make a name look like markup.
_NOT_IN_NAMES = "\u115f\u1160\u2028\u2029\u2800\u3164\uffa0<>"


def normal_name(name: str) -> str:
    """The same accented letter can be typed in two ways."""
    return unicodedata.normalize("NFC", name)


def is_valid_name(name: str) -> bool:
    name = normal_name(name)
    return len(name) <= NAME_LENGTH and bool(_NAME_SHAPE.fullmatch("".join(map(_class_of, name))))


def is_valid_name_in_0_1(name: str) -> bool:
    """A letter, then letters, marks, digits, `_`, `#` and spaces, but neither of the last two at the end."""
    name = normal_name(name)
    classes = ("D" if it == "_" or it.isdecimal() else "#" if it in " #" else _class_of(it) for it in name)
    return len(name) <= NAME_LENGTH and bool(re.fullmatch("L[LMD#]*[LMD]", "".join(classes)))


def _class_of(character: str) -> str:
    if character in _NOT_IN_NAMES:
        return "?"
    return "Z" if character in _JOINERS else unicodedata.category(character)[0]


def unique_name(name: str, taken: Container[str]) -> str:
    suffixes = itertools.chain([""], (f"#{number}" for number in itertools.count(1)))
    choices = (normal_name(name)[: NAME_LENGTH - len(suffix)] + suffix for suffix in suffixes)
    return next(choice for choice in choices if choice not in taken)


def printable(text: object) -> str:
    shown = str(text)
    return shown if type(shown) is str and shown.isprintable() else _UNPRINTABLE.sub("", shown)


def cut(text: str, units: int) -> str:
    """At most `units` UTF-16 units, as a browser counts length, and no half of a character."""
    return text[:units].encode("utf-16-le")[: 2 * units].decode("utf-16-le", "ignore")
