"""Reads the name of a layer, class, object or property as its author meant it."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

Role = Literal["wall", "spawn", "crate", "ramp", "ledge"]

_MAX_LENGTH = 200
# What each kind of word looks like, less a final s.
_KINDS = {
    "blocks": r"\w*?[ck]oll?i(?:[cstz]+i?[oóãõ]|d)\w*?|coll|s[oó]lid[oe]?|block(?:ed|ing|er)"
    r"|коллизи.|碰撞\w*",
    "passes": r"pass[ai]ble|walk(?:able|through)|traversable|passthrough",
    "walks": r"walk(?:ing)?|pass|go|entry",
    "wall": r"\w*?wall|obst[aá]c(?:le|ulo)|railing|barrier|block|mur[oi]?|parede?|w[aä]nde|стен[аы]|墙壁?|壁",
    "spawn": r"(?:re|player)?spawn",
    "start": r"(?:player)?(?:start(?:ing)?|spawner|spawning)",
    "crate": r"crate",
    "ramp": r"ramp",
}
_WORD = re.compile(
    "(?P<no>non|not|no|un|im)??(?:"
    + "|".join(f"(?P<{kind}>{stems})" for kind, stems in _KINDS.items())
    + ")s?(?:(?P<less>less)|(?:layer|map|tile|mask|point|pos|position|area|zone|object)s?)?"
)
_GLUED_DENIAL = re.compile(r"(?:no[nt]?|un|\w*[无無非不])(?=[ck]oll?i|walls?$|solids?$|碰撞)")
_ROLES: dict[str, Role] = {"blocks": "wall", "wall": "wall", "start": "spawn"}
_ROLES |= {"spawn": "spawn", "crate": "crate", "ramp": "ramp"}
_FIRM = re.compile(r"(?:wall|collision|solid|obstacle|railing|spawn|spawnpoint|respawn|crate|ramp)s?")
_NO = re.compile(
    r"no|non|not|un|without|never|dont|doesnt|cant|cannot|ignored?|disabled?"
    r"|sans|pas|sin|sem|n[aã]o|senza|ohne|keine?|nicht|без|не|нет"
)
_NO_AFTER = re.compile(r"off|false|disabled|none|free|less")
_MOCK = re.compile(r"fake|false|deco|decor|decorative|background|bg|behind|under|below|above|over")
_TRIMMING = re.compile(
    r"(?:shadow|shade|shading|deco|decor|decoration|decal|detail|overlay|ornament|trim|paper|painting|poster"
    r"|light|lighting|lamp|torch|torche|background|bg)s?"
)
_NOT_BODIES = re.compile(r"light|shadow|camera|sight|vision|sound|trigger|sensor")
_NOT_MATTER = re.compile(r"colou?rs?|black|white")
_PICKUPS = r"coin|gem|pickup|powerup|collect[ai]ble|loot|health|ammo"
_CREATURES = r"enemy|enemie|monster|mob|npc|boss|zombie"
_NOT_PLAYERS = re.compile(
    rf"(?:{_CREATURES}|{_PICKUPS}|item|weapon|particle|camera"
    r"|path|patrol|button|menu|screen|dialog|dialogue|music|trigger|cutscene)s?"
)
_TOUCHED = re.compile(rf"(?:{_CREATURES}|{_PICKUPS}|ladder|trigger|sensor|checkpoint)s?")
_PLAYER = re.compile(r"player|hero")
_STAND_IN = re.compile(r"platforms|boundaries")
_PROPERTY_FILLER = re.compile(r"is|has|can|ge|tile|player|movement")


class Reading(NamedTuple):
    role: Role | None
    """None if the name says that the thing does not block."""
    is_firm: bool = False
    """Whether the word can mean little else, as "spawn" and unlike "start"."""


class _Word(NamedTuple):
    place: int
    kind: str
    is_denied: bool


@lru_cache(4096)
def read_name(name: str) -> Reading | None:
    """The last telling word decides, so that "Wall crates" are crates. A denial outweighs any wall."""
    words = _split(name)
    readings = [reading for word in _telling(words) if (reading := _read(word, words))]
    chosen = max(reversed(readings), key=lambda it: (it.role is not None, it.is_firm), default=None)
    if chosen and chosen.role in ("wall", "crate") and Reading(None) in readings:
        return Reading(None)
    return chosen


@lru_cache(4096)
def blocks_if_true(name: str) -> bool | None:
    """For a property: True for `isSolid`, False for `walkable`, and None for `wallColor`."""
    words = [word for word in _split(name) if not _PROPERTY_FILLER.fullmatch(word)]
    reading = read_name(" ".join(words)) if sum(not _NO.fullmatch(word) for word in words) == 1 else None
    return reading.role == "wall" if reading and reading.role in ("wall", None) else None


def is_only_touched(name: str) -> bool:
    """True for "Gold coins" and "Ladders", whose shapes are for noticing a player, not for stopping one."""
    words = _nouns(name)
    return bool(words and _TOUCHED.fullmatch(words[-1]) and "and" not in words)


def is_player(name: str) -> bool:
    return bool(_PLAYER.fullmatch(" ".join(_nouns(name))))


def stands_in_for_walls(name: str) -> bool:
    """True for "Platforms", which are the walls of a map seen from the side, but a floor seen from above."""
    return bool(_STAND_IN.fullmatch(" ".join(_nouns(name))))


@lru_cache(4096)
def _nouns(name: str) -> tuple[str, ...]:
    return tuple(word for word in _split(name) if not word.isdigit() and word != "layer")


def _split(name: str) -> list[str]:
    text = re.sub(r"['’]", "", unicodedata.normalize("NFKC", name[:_MAX_LENGTH]))
    text = re.sub(r"[&+]", " and ", text)
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", text).lower()
    words = re.findall(r"[^\W\d_]+|\d+", text)
    return [part for word in words for part in _unglue(word)]


def _unglue(word: str) -> list[str]:
    if word == "noclip":
        return ["no", "collision"]
    if glued := _GLUED_DENIAL.match(word):
        return ["no", word[glued.end() :]]
    # Chinese is written with no spaces.
    return re.split(r"(?<=.)(?=碰撞)", word)


def _telling(words: list[str]) -> Iterator[_Word]:
    denial_ends = -1
    for place, word in enumerate(words):
        if _NO.fullmatch(word):
            # One word may stand between, as in "no player collision".
            denial_ends = place + 2
        elif match := _WORD.fullmatch(word):
            after = "".join(words[place + 1 : place + 2])
            is_denied = place <= denial_ends or match["no"] or match["less"] or _NO_AFTER.fullmatch(after)
            yield _Word(place, next(kind for kind in _KINDS if match[kind]), bool(is_denied))
            denial_ends = -1
        elif word.isdigit() or _TRIMMING.fullmatch(word):
            denial_ends = -1


def _read(word: _Word, words: list[str]) -> Reading | None:
    place, kind, is_denied = word
    before, after = "".join(words[:place][-1:]), "".join(words[place + 1 : place + 2])
    if kind in ("passes", "walks"):
        return Reading("wall") if is_denied else Reading(None) if kind == "passes" else None
    if is_denied:
        return Reading(None) if kind in ("blocks", "wall") else None
    is_shadow = re.fullmatch(r"shadows?(?: (?:of|on|for|from|the))*", " ".join(words[:place]))
    if kind == "wall" and (is_shadow or _MOCK.fullmatch(before) or _TRIMMING.fullmatch(after)):
        # "Wall shadows" are no walls, but "Solid wall lamps" are.
        return None if any(it.kind == "blocks" for it in _telling(words)) else Reading(None)
    if kind == "blocks" and (_NOT_BODIES.fullmatch(before) or _NOT_MATTER.fullmatch(after)):
        return None
    if kind == "start" and any(map(_NOT_PLAYERS.fullmatch, words)):
        return None
    return Reading(_ROLES[kind], bool(_FIRM.fullmatch(words[place])))
