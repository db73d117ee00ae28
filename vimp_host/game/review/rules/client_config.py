"""Rule G5: keys of the client config and the join form that the page does not read, and their colours."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from vimp_host.game.contract.colors import color_fix, is_color
from vimp_host.game.findings import Findings, meant_by, use_one_of, warning
from vimp_host.game.review.context import Context
from vimp_host.problems import Key, dotted
from vimp_host.settings.derived import client_defaults
from vimp_host.settings.layers import deep_merge, table_at

_ANY = "*"
_KINDS = {
    bool: "True or False",
    int: "a number",
    float: "a number",
    str: "text",
    list: "a list",
    dict: "a dict",
}


def _free(names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split())


# An example of each value that has no default. None allows anything.
_CLIENT = {
    "initIdList": [],
    "teamLooks": {_ANY: {"color": "", "label": ""}},
    "divergence": _free("thresholds defaultThreshold angles capacity"),
    "gameInform": {"list": []},
    "parts": {
        "sounds": {
            "codecList": [],
            "spatial": None,
            "sounds": {_ANY: {"file": "", "priority": 0, "volume": 0, "loop": False, "spatial": False}},
        }
    },
    "modules": {
        "canvasManager": {
            "canvases": {_ANY: _free("baseScale aspectRatio fixSize dynamicCamera shakeCamera fitMap")},
        },
        "controls": {
            **_free("keySetList stick trainsAim pointerCanvas"),
            "pointer": _free("keySets doubleTapMs doubleTapPx sendIntervalMs hover"),
            "touch": {"buttons": {_ANY: ""}, **_free("stick aimStick trigger sideOn steer")},
            "modes": {_ANY: None},
            "cmds": {_ANY: None},
        },
        "chat": {"params": {"messages": {_ANY: None}, "defaultMessages": {_ANY: None}}},
        "panel": {"keys": None, "scoreLabel": "", "fields": [_free("name elem type label max blocks")]},
        "stat": {"params": _free("columns heads headLabels bodies sortList mode period limit")},
        "vote": {"params": {"menu": [], "templates": {_ANY: None}}},
    },
}
_OPTIONS = "control label hidden options numeric unit min max step required maxlength regExp"
_AUTH = {
    "elems": _free("authId errorId enterId fieldsId titleId informsId"),
    "params": [{"name": "", "value": None, "options": _free(f"{_OPTIONS} validator storage source")}],
    "texts": {"title": "", "sections": [{"heading": "", "lines": [_free("keys text last separator")]}]},
}
_SET_BY_THE_HOST = {
    **{name: f"Plugin({name}=...)" for name in ("teams", "view", "gravity", "info")},
    **{name: f"Plugin(config={{{name!r}: ...}})" for name in ("chatMaxLength", "spectatorTeam", "snapshot")},
    "looks": "`look = ...` in each class",
}
_DONE_ELSEWHERE = {
    "team": 'Write client={"teamLooks": {"red": {"color": "tomato"}}}',
    "background|^bg|backdrop|colou?r": 'Paint the map, as in text_map(..., colors={".": "skyblue"})',
    "zoom|scale|camera": "Set `player.camera.zoom` in `spawn`",
    "width|height|size|screen": "The page fills the window. To show less, use Plugin(view=...)",
    "title|name": "Write Plugin(title=...)",
    "music|sound|volume": "Give a class a Sound as its look",
}


def check_client_config(game: Context) -> Findings:
    setup = game.setup
    for root, given, known in (
        ("client", setup.plugin.client, deep_merge(client_defaults(), _CLIENT)),
        ("auth", setup.plugin.auth, _AUTH),
    ):
        yield from _keys(given, known, [root], [*_paths(known, [root])], game)
    for path, names in (
        (["teamLooks"], setup.config.teams),
        (["modules", "controls", "touch", "buttons"], setup.config.player_keys),
    ):
        for name in (it for it in table_at(setup.plugin.client, *path) if it not in names):
            yield warning(
                "G5", dotted(["client", *path, name]), "is not one of the game's", use_one_of(name, names)
            )
    colors = {
        f"client.teamLooks.{team}.color": table_at(it).get("color")
        for team, it in table_at(setup.client, "teamLooks").items()
    }
    for name, entry in setup.maps.items():
        for level in entry.terrain.data, *table_at(entry.terrain.data, "levels").values():
            colors |= {f"map {name!r} colors.{tile}": it for tile, it in table_at(level, "colors").items()}
    for place, color in colors.items():
        if isinstance(color, str) and not is_color(color):
            yield warning("G5", place, f"{color!r} is not a CSS colour", color_fix(color))


def _paths(known: Any, path: list[Key]) -> Iterator[list[Key]]:
    for key, inner in known.items() if isinstance(known, dict) else ():
        yield [*path, key]
        yield from _paths(inner, [*path, key])


def _keys(given: Any, known: Any, path: list[Key], everywhere: list[list[Key]], game: Context) -> Findings:
    sort = dict if isinstance(given, Mapping) else list if isinstance(given, tuple) else type(given)
    is_switched_off = given is None or (given is False and isinstance(known, dict))
    if known is None or is_switched_off:
        return
    if _KINDS.get(sort, _KINDS[type(known)]) != _KINDS[type(known)]:
        yield warning("G5", dotted(path), f"cannot be {given!r:.40}", f"Write {_KINDS[type(known)]}")
    elif sort is list and known and isinstance(known[0], dict):
        for index, item in enumerate(given):
            yield from _keys(item, known[0], [*path, index], everywhere, game)
    elif sort is dict:
        for key, value in ((str(key), value) for key, value in given.items()):
            if key in known or _ANY in known:
                yield from _keys(value, known.get(key, known.get(_ANY)), [*path, key], everywhere, game)
            elif len(path) == 1 and key in _SET_BY_THE_HOST:
                yield warning(
                    "G5", dotted([*path, key]), "is the host's to set", f"Write {_SET_BY_THE_HOST[key]}"
                )
            elif key not in game.script_words:  # A game's script may read keys of its own.
                elsewhere = (dotted(it) for it in everywhere if it[-1] == key)
                meant = meant_by(key, known, 0.8) or next(elsewhere, None)
                fix = f"The nearest is {meant!r}" if meant else _instead(key, known, path)
                yield warning("G5", dotted([*path, key]), "is not a known key", fix)


def _instead(key: str, known: Mapping[str, Any], path: list[Key]) -> str:
    wishes = (
        fix for words, fix in _DONE_ELSEWHERE.items() if path == ["client"] and re.search(words, key.lower())
    )
    return next(wishes, f"Use one of: {', '.join(known)}")
