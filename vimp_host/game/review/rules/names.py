"""Rule G3: text that should name a key, a team, a map's mark, a panel cell, an option or a colour."""

import ast
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from vimp_host.game.contract.colors import color_fix, is_color
from vimp_host.game.entity import field_names
from vimp_host.game.findings import Findings, meant_by, use_one_of
from vimp_host.game.interaction.windows import Button
from vimp_host.game.player import Player
from vimp_host.game.review.context import Context
from vimp_host.game.review.source import name_of, placed, texts_in
from vimp_host.game.room import Room
from vimp_host.settings.layers import table_at
from vimp_host.world.terrain import Terrain

_STOCK_STATS = ("score", "deaths", "status")
_TEAM_ARGUMENT = {"spawn_points": 0, "record": 0, "set_team": 1, "set_bots": 1}


class _Names(NamedTuple):
    sort: str
    known: Collection[str]
    declaration: str
    """How to declare the one called `{}`."""


def check_names(game: Context) -> Findings:
    for node, names in [*_keys(game), *_teams(game), *_entries(game), *_of_maps(game)]:
        for word in (it for it in texts_in(node) if it not in names.known):
            if meant := meant_by(word, names.known, 0.7):
                fix = f"Write {meant!r}"
            elif names.sort == "key" and (pressed := _key_of_button(word, game)):
                fix = f"That is its button. Write the key's name, {pressed!r}"
            else:
                declare = f"eclare it: {names.declaration.replace('{}', word)}"
                fix = f"{use_one_of(word, names.known)}; or d{declare}" if names.known else f"D{declare}"
            yield game.source.warn("G3", node, f"there is no {names.sort} {word!r}", fix)
    for key, _ in looked_up("scores", Room, game):
        if game.types.is_a(key, Player):
            fix = f"Write `{ast.unparse(key)}.team`, or use `{ast.unparse(key)}.score`"
            yield game.source.warn("G3", key, "`room.scores` is by team, and not by player", fix)
    yield from _key_as_keys(game)
    yield from _unfed_panel(game)
    yield from _captions(game)
    yield from _stats(game)
    yield from _colors(game)


def compared(node: ast.AST, game: Context) -> list[ast.AST]:
    match game.source.parent(node):
        case ast.Compare(left, [ast.Eq() | ast.NotEq()], [right]):
            return [left, right]
        case ast.Compare(left, [ast.In() | ast.NotIn()], [ast.Tuple() | ast.List() | ast.Set() as listed]):
            return [listed] if left is node else []
        case ast.Match(_, cases):
            return [case.pattern for case in cases]
        case ast.Assign([ast.Name(name)], value) | ast.NamedExpr(ast.Name(name), value) if value is node:
            uses = (it for it in ast.walk(game.source.scope(node)) if isinstance(it, ast.Name))
            reads = (it for it in uses if it.id == name and isinstance(it.ctx, ast.Load))
            return [other for it in reads if game.types.sources(it) == [node] for other in compared(it, game)]
    return []


def _keys(game: Context) -> Iterator[tuple[ast.AST, _Names]]:
    source, setup = game.source, game.setup
    keys = _Names("key", list(setup.config.player_keys), 'Plugin(keys={"{}": Key("Space")})')
    if (on_key := source.method(setup.plugin.game, "on_key")) and len(on_key.args.args) > 2:
        uses = (
            it for it in ast.walk(on_key) if isinstance(it, ast.Name) and it.id == on_key.args.args[2].arg
        )
        yield from ((other, keys) for use in uses for other in compared(use, game))
    think = source.method(setup.plugin.game, "think")
    results: list[ast.Return | ast.Yield] = [*source.all(ast.Return), *source.all(ast.Yield)]
    for result in results:
        if result.value and source.scope(result) is think:
            yield result.value, keys


def _key_of_button(button: str, game: Context) -> str | None:
    keys = game.setup.keys.items()
    return next((name for name, key in keys if button.upper() in map(str.upper, key._buttons)), None)


def _key_as_keys(game: Context) -> Findings:
    on_key = game.source.method(game.setup.plugin.game, "on_key")
    for name in game.setup.config.player_keys if on_key and len(on_key.args.args) > 2 else ():
        for read in (it for it in game.source.reads(name) if game.source.scope(it) is on_key):
            if (
                on_key
                and (key := ast.unparse(read.value)) == on_key.args.args[2].arg
                and not hasattr(str, name)
            ):
                yield game.source.warn("G3", read, f"`{key}` is the key's name", f"Write `{key} == {name!r}`")


def _unfed_panel(game: Context) -> Findings:
    """A panel value does not follow the score, or a field, that has its name."""
    source, keys = game.source, [key for key, _ in looked_up("panel", Player, game)]
    if len(keys) < len(source.reads("panel")) or not all(map(texts_in, keys)) or source.writes("panel"):
        return
    for name in (it for it in game.setup.plugin.panel if not any(it in texts_in(key) for key in keys)):
        for write in source.writes(name)[:1]:
            shown = ast.unparse(write)
            fix = f"Add `player.panel[{name!r}] = {shown}`"
            yield source.warn(
                "G3", write, f"the panel's {name!r} is never set, and does not follow `{shown}`", fix
            )


def _captions(game: Context) -> Findings:
    keys = game.setup.config.key_names
    for call in (it for it in game.source.all(ast.Call) if it.args):
        text = " ".join(texts_in(call.args[0])) if game.types.room_method(call) == "caption" else ""
        for word in (it for it in re.findall(r"\{(\w+)\}", text) if it not in keys):
            fix = f"{use_one_of(word, keys)}. For a variable's value, put an f before the text"
            yield game.source.warn("G3", call, f"there is no key {word!r}", fix)


def _teams(game: Context) -> Iterator[tuple[ast.AST, _Names]]:
    teams = _Names("team", list(game.setup.config.teams), 'Plugin(teams=["{}", ...])')
    for node in game.source.reads("team"):
        if game.types.is_a(node.value, Player):
            yield from ((other, teams) for other in compared(node, game))
    for call in game.source.all(ast.Call):
        if method := game.types.room_method(call):
            yield from ((it.value, teams) for it in call.keywords if it.arg in ("to", "team", "voters"))
            yield from ((it, teams) for it in call.args[_TEAM_ARGUMENT.get(method, len(call.args)) :][:1])
    yield from ((key, teams) for key, _ in looked_up("scores", Room, game))
    on_chat = game.source.method(game.setup.plugin.game, "on_chat")
    yield from ((it, teams) for it in game.source.results(on_chat))


def _of_maps(game: Context) -> Iterator[tuple[ast.AST, _Names]]:
    source, maps = game.source, game.setup.maps
    if source.reads("replace_map") or "maps" in game.unpassed.values():
        return
    symbols = {it for map in maps.values() for it in table_at(map.terrain.data, "symbols").values()}
    hint = 'text_map(..., colors={"{}": "green"}). For walls, call `is_open`'
    marks = _Names("marked ground", sorted(map(str, symbols)), hint)
    for method in (it for it in source.reads("symbol_at") if game.types.is_a(it.value, Terrain)):
        yield from ((other, marks) for other in compared(source.parent(method) or method, game))
    names = _Names("map", list(maps), 'Plugin(maps={"{}": ...})')
    for node in (it for it in source.reads("map_name") if game.types.is_a(it.value, Room)):
        yield from ((other, names) for other in compared(node, game))


def looked_up(table: str, base: type, game: Context) -> Iterator[tuple[ast.AST, ast.AST]]:
    """Each key that is used in such a table, with the whole look-up."""
    source = game.source
    for node in (it for it in source.reads(table) if game.types.is_a(it.value, base)):
        match parent := source.parent(node):
            case ast.Subscript(_, key) | ast.Compare(key, [ast.In() | ast.NotIn()]):
                yield key, parent
            case ast.Attribute(_, "get") if isinstance(call := source.parent(parent), ast.Call) and call.args:
                yield call.args[0], call


def _entries(game: Context) -> Iterator[tuple[ast.AST, _Names]]:
    setup = game.setup
    panel = _Names("panel value", list(setup.config.panel.fields), 'Plugin(panel={"{}": 0})')
    yield from ((key, panel) for key, _ in looked_up("panel", Player, game))
    for table, base, fields in (
        ("options", Room, setup.info.options),
        ("settings", Player, setup.info.settings),
    ):
        by_name = {field.name: field for field in fields}
        declaration = f'GameInfo({table}=[{{"name": "{{}}", "type": "checkbox"}}])'
        for key, look_up in looked_up(table, base, game):
            yield key, _Names(table[:-1], list(by_name), declaration)
            for field in (by_name[it] for it in texts_in(key) if it in by_name and by_name[it].items):
                items = _Names(
                    f"choice of {field.name}", [it.name for it in field.items], "add it to `items`"
                )
                yield from ((other, items) for other in compared(look_up, game))


def _stats(game: Context) -> Findings:
    """A game may keep numbers that no column shows, so only a slip is a mistake."""
    columns = [*game.setup.config.stat, *_STOCK_STATS]
    keys = [key for key, _ in looked_up("stats", Player, game)]
    keys += [
        it.args[1]
        for it in game.source.all(ast.Call)
        if game.types.room_method(it) == "record" and it.args[1:]
    ]
    for key in keys:
        for word in (it for it in texts_in(key) if it not in columns):
            if meant := meant_by(word, columns, 0.85):
                yield game.source.warn(
                    "G3", key, f"the scoreboard has no column {word!r}", f"Write {meant!r}"
                )


def _colors(game: Context) -> Findings:
    source, types = game.source, game.types
    given: list[ast.AST | None] = []
    for kind in game.setup.kinds:
        for name in game.colors_from(kind):
            given += [source.assigned(it) for it in source.writes(name) if types.kinds(it.value) == [kind]]
            body = source.body(kind)
            given += [it.value for it in body if isinstance(it, ast.AnnAssign) and name_of(it.target) == name]
            for call in (it for it in source.all(ast.Call) if types.value(it.func) is kind):
                given += [it.value for it in call.keywords if it.arg == name]
                given += placed(call)[[*field_names(kind), name].index(name) :][:1]
    for call in (it for it in source.all(ast.Call) if types.value(it.func) is Button):
        given += [it.value for it in call.keywords if it.arg == "tint"]
        for icon in (text for it in call.keywords if it.arg == "icon" for text in texts_in(it.value)):
            if icon not in game.setup.image_names:
                meant = meant_by(icon, game.setup.image_names)
                fix = f"Write {meant!r}" if meant else "Put it in assets/img"
                yield source.warn("G3", call, f"the image {icon!r} is missing", fix)
    for node in filter(None, given):
        for color in (it for it in texts_in(node) if it not in ("", "team", "player") and not is_color(it)):
            yield source.warn("G3", node, f"{color!r} is not a CSS colour", color_fix(color))
