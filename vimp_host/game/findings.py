"""What a check reports."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import partial
from typing import NamedTuple

from vimp_host.errors import UserError
from vimp_host.spelling import close_match, nearest


class Severity(IntEnum):
    WARNING = 0
    ERROR = 1
    """Fails `check`, but the game can be played."""
    FATAL = 2
    """It would break the room."""


class Finding(NamedTuple):
    severity: Severity
    rule: str
    place: str
    problem: str
    fix: str = ""
    line: str = ""
    """As in "game.py:12"."""

    def __str__(self) -> str:
        fix = f". {self.fix}." if self.fix else ""
        line = f" ({self.line})" if self.place and self.line else ""
        return f"[{self.rule}] {self.place or self.line}: {self.problem}{fix}{line}"


Findings = Iterator[Finding]
fatal = partial(Finding, Severity.FATAL)
error = partial(Finding, Severity.ERROR)
warning = partial(Finding, Severity.WARNING)


class ContractError(UserError):
    def __init__(self, game: object, findings: Iterable[Finding]) -> None:
        self.findings = sorted(findings, key=lambda finding: -finding.severity)
        super().__init__("\n  ".join([f"The game {game!r} cannot run:", *map(str, self.findings)]))


def use_one_of(word: object, choices: Iterable[str]) -> str:
    names = list(choices)
    if len(names) > 8:
        return f"The nearest is {nearest(str(word), names)!r}"
    return f"Use one of: {', '.join(names)}" if names else "Declare it"


def meant_by(word: str, known: Iterable[str], likeness: float = 0.75) -> str | None:
    """The name that it is a slip for: in other case, with its letters shuffled, or nearly alike."""
    names = list(known)
    shuffled = (name for name in names if sorted(name.lower()) == sorted(word.lower()))
    return next(shuffled, None) or close_match(word, names, likeness)


def mend_or_declare(word: str, known: Iterable[str], declaration: str) -> str:
    """The fix for a name that is either misspelt or missing."""
    meant = meant_by(word, known)
    return f"Write {meant!r}, or declare {declaration}" if meant else f"Declare {declaration}"
