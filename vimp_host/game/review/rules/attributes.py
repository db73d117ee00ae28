"""Rule G2: attributes that are set to no effect, or that do not exist."""

import ast
import dataclasses
from collections.abc import Collection
from types import ModuleType
from typing import Any

from vimp_host.game.entity import BUILT_IN, Entity, field_names, looks_of
from vimp_host.game.findings import Findings, meant_by
from vimp_host.game.game import Game
from vimp_host.game.looks import Sprite
from vimp_host.game.movement import Movement
from vimp_host.game.player import Keys, Player
from vimp_host.game.projectile import OF_THE_CLASS, Projectile
from vimp_host.game.review.context import Context, Mistakes
from vimp_host.game.review.source import name_of, placed
from vimp_host.game.room import Hit, Room
from vimp_host.game.view import Camera
from vimp_host.world.physics import Crate
from vimp_host.world.shapes import Box
from vimp_host.world.terrain import Spawn, Terrain

_FOLLOW_A_FIELD = 'Let the look follow a field, as in Circle("size", color="tint"), and set that'
_OF_THE_ROOM = {
    "alive": "Call room.kill or room.spawn",
    "team": "Call room.set_team",
    "name": "Call room.rename",
    "color": 'Give their actor a field for it, as in `tint: text` with Box(20, 20, color="tint")',
    "actor": "Return it from `spawn`, and call room.spawn to replace it",
    "panel": 'Set its values, as in player.panel["ammo"] = 5',
    "stats": 'Set its values, as in player.stats["kills"] = 5',
}
_IN_OTHER_ENGINES = {
    **dict.fromkeys(("position", "pos", "location"), "`x` and `y`"),
    **dict.fromkeys(("velocity", "vel"), "`vx` and `vy`"),
    **dict.fromkeys(("rotation", "heading"), "`angle`"),
}
_TABLES = ("panel", "stats", "data", "settings", "form", "options", "scores", "keep", "params")
_PRIVATE_TO_THE_HOST = {"number", "channel", "account", "held", "muted", "place", "watching"}


def check_attributes(game: Context) -> Findings:
    for node in game.source.all(ast.Attribute):
        for problem, fix in [*_mistakes(node, game)][:1]:
            yield game.source.warn("G2", node, f"`{ast.unparse(node)}` {problem}", fix)
    for kind in game.setup.kinds:
        if issubclass(kind, Entity) and not issubclass(kind, Projectile):
            yield from _speed(kind, game)
    yield from _locals(game)


def _locals(game: Context) -> Findings:
    """A local that nothing reads, with the name of a field, has lost its owner."""
    source = game.source
    fields = {name for kind in game.setup.kinds for name in (*field_names(kind), "vx", "vy")}
    for node in source.all(ast.Assign):
        target, scope = node.targets[0], source.scope(node)
        if not (isinstance(target, ast.Name) and isinstance(scope, ast.FunctionDef) and scope.args.args):
            continue
        name, first = target.id, scope.args.args[0].arg
        is_of_game = any(game.types.is_a(it.value, Game) for it in source.reads(name))
        if (name in fields or is_of_game) and not isinstance(source.parent(node), ast.ClassDef):
            uses = [it for it in ast.walk(scope) if name_of(it) == name and isinstance(it, ast.Name)]
            is_shared = any(isinstance(it, ast.Global | ast.Nonlocal) for it in ast.walk(scope))
            if not is_shared and all(isinstance(it.ctx, ast.Store) for it in uses):
                owner = first if is_of_game or not game.types.is_a(scope.args.args[0], Game) else "entity"
                yield source.warn(
                    "G2", node, f"`{name}` is a local that nothing reads", f"Write `{owner}.{name}`"
                )


def _mistakes(node: ast.Attribute, game: Context) -> Mistakes:
    owner, name, types = node.value, node.attr, game.types
    is_write = isinstance(node.ctx, ast.Store)
    if name.startswith("_"):
        return
    if kinds := types.kinds(owner):
        yield from _written(node, kinds, game) if is_write else ()
        yield from _of_entity(node, kinds, game)
    elif kind := types.kind(owner):
        yield from _of_class(node, kind, game)
    elif is_write and isinstance(owner, ast.Attribute) and owner.attr == "look" and types.kinds(owner.value):
        yield "cannot be set, because a look never changes", _FOLLOW_A_FIELD
    elif isinstance(owner, ast.Attribute) and owner.attr == "body" and _is_real_body(owner, game):
        if name in BUILT_IN:
            yield "does not exist in Body", f"Write `{ast.unparse(owner.value)}.{name}`"
        elif is_write:
            yield "cannot be set, because a body never changes", "Set it in the class's Body(...)"
    elif isinstance(owner, ast.Attribute) and owner.attr in _TABLES and not hasattr(dict, name):
        if types.is_a(owner.value, Player) or types.is_a(owner.value, Room):
            yield "does not exist in a dict", f"Write `{ast.unparse(owner)}[{name!r}]`"
    elif is_write and types.is_unknown(owner) and not game.source.uses(name):
        kinds = game.setup.kinds
        if name in ("look", "body"):
            yield from _written(node, kinds, game)
        elif meant := _slip(name, {it for kind in kinds for it in field_names(kind)}):
            yield "is set, but nothing reads it", f"Perhaps you meant {meant!r}"
        elif not _may_be_used(node, game):
            yield "is set, but it is nobody's field, and nothing reads it", f"Declare `{name}` in its class"
    else:
        yield from _of_host(node, game)


def _may_be_used(node: ast.Attribute, game: Context) -> bool:
    """By the host or by a library, where nothing shows whose attribute it is."""
    source = game.source
    in_class = [source.global_value(it) for it in source.around(node) if isinstance(it, ast.ClassDef)]
    if game.setup.plugin.game not in in_class:
        return True
    origins = (it for origin in game.types.sources(node.value) for it in ast.walk(origin))
    if any(isinstance(game.types.value(it), ModuleType) or _is_foreign_call(it, game) for it in origins):
        return True
    own = (source.global_value(it) for it in source.all(ast.ClassDef))
    classes = Player, Camera, Crate, *game.setup.kinds, *(it for it in own if isinstance(it, type))
    return any(node.attr in _members(it) for it in classes) or node.attr in game.script_words


def _is_foreign_call(node: ast.AST, game: Context) -> bool:
    return isinstance(node, ast.Call) and game.types.value(node.func) is not None


def _is_real_body(node: ast.Attribute, game: Context) -> bool:
    kinds = game.types.kinds(node.value)
    return bool(kinds) and not any("body" in field_names(it) for it in kinds)


def _members(kind: type) -> set[str]:
    fields = [it.name for it in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    names = {*dir(kind), *fields, *vars(kind).get("__annotations__", ())}
    return {name for name in names | {*(BUILT_IN if Entity in kind.__mro__ else ())} if name[0] != "_"}


def _slip(name: str, known: Collection[str]) -> str | None:
    """`vx2` and `old_speed` are other names, and no slips for `vx` and `speed`."""
    meant = None if name in known else meant_by(name, sorted(known), 0.8)
    is_sibling = meant and (name[:-1] in (meant, meant[:-1]) or name.count("_") > meant.count("_"))
    return None if is_sibling else meant


def _written(node: ast.Attribute, kinds: list[Any], game: Context) -> Mistakes:
    name = node.attr
    if name in ("look", "body") and not any(name in field_names(kind) for kind in kinds):
        other = "Remove the entity and add one of another class"
        fix = f"{_FOLLOW_A_FIELD}. Or {other.lower()}" if name == "look" else other
        yield f"is set, but a {name} belongs to the class, and the host does not follow a change", fix
    elif name in OF_THE_CLASS and all(issubclass(kind, Projectile) for kind in kinds):
        yield "is set, but it belongs to the class", f"Make a subclass with its own `{name}`"
    elif (
        name == "angle"
        and not _is_consulted(name, kinds, game)
        and all(_hides_angle(it, game) for it in kinds)
    ):
        yield "is set, but it is not sent, so nobody sees it turn", "Declare `angle: radians`"


def _is_consulted(name: str, kinds: list[Any], game: Context) -> bool:
    """Whether it is read, other than to be added to."""
    reads = (it for it in game.source.reads(name) if isinstance(it.ctx, ast.Load))
    return any(game.types.may_be(it.value, kinds) for it in reads) or game.source.looks_up(name)


def _hides_angle(kind: Any, game: Context) -> bool:
    turns = any(isinstance(it, Box) or (isinstance(it, Sprite) and it.turns) for it in looks_of(kind))
    return turns and "angle" not in game.sent(kind) and not issubclass(kind, Projectile)


def _of_entity(node: ast.Attribute, kinds: list[Any], game: Context) -> Mistakes:
    name, members = node.attr, {it for kind in kinds for it in _members(kind)}
    if name in members or any(name in game.sent(it) or hasattr(it, "__getattr__") for it in kinds):
        return
    whose = " or ".join(kind.__name__ for kind in kinds[:3])
    if name in ("color", "colour", "image", "visible", "size", "radius", "opacity"):
        fix = _FOLLOW_A_FIELD
    elif meant := meant_by(name, sorted(members)):
        fix = f"Write {meant!r}, or declare `{name}` in the class"
    elif name == "room":
        fix = "Only the game has `self.room`. Do this in one of its methods, or pass the room in"
    elif name in ("touching", "overlap", "teleport", "push"):
        fix = f"It is the room's: write `self.room.{name}(...)`"
    elif name in _IN_OTHER_ENGINES:
        fix = f"Use {_IN_OTHER_ENGINES[name]}"
    elif name in ("alive", "dead", "active") and not _may_be_actor(kinds, game):
        fix = "To take it away, call room.remove"
    elif name in _members(Player) and _may_be_actor(kinds, game):
        fix = f"For its player's, write `{ast.unparse(node.value)}.player.{name}`"
    elif name in ("remove", "destroy", "delete", "kill", "die"):
        fix = "Call room.remove, or room.kill for a player"
    else:
        fix = f"Declare `{name}` in the class"
    if not game.is_written(name, kinds):
        yield f"does not exist in {whose}", fix
    elif isinstance(node.ctx, ast.Store) and not game.is_read(name, kinds):
        yield f"is set, but it is no field of {whose}, and nothing reads it", fix
    elif isinstance(node.ctx, ast.Store) and _slip(name, members):
        yield f"is set, but it is no field of {whose}", fix


def _may_be_actor(kinds: list[Any], game: Context) -> bool:
    return any(issubclass(kind, (Projectile, *game.types.actors)) for kind in kinds)


def _of_class(node: ast.Attribute, kind: Any, game: Context) -> Mistakes:
    is_write, is_late = isinstance(node.ctx, ast.Store), not isinstance(game.source.scope(node), ast.Module)
    if node.attr in field_names(kind) and (is_write or not hasattr(kind, node.attr)):
        yield "is a field, which only an instance has", "Use an instance, or change the default in the class"
    elif is_write and is_late and node.attr in ("look", "body"):
        yield "is set after the game has loaded, when browsers have the old one", "Set it in the class"


def _of_host(node: ast.Attribute, game: Context) -> Mistakes:
    name, is_write = node.attr, isinstance(node.ctx, ast.Store)
    hosts = Room, Player, Keys, Camera, Hit, Spawn, Terrain, Game
    base: Any = next((it for it in hosts if game.types.is_a(node.value, it)), None)
    if base is Game:
        yield from _of_game(node, game) if game.types.may_be(node.value, [game.setup.plugin.game]) else ()
        return
    # Rule B3 sees to the keys that `move` reads.
    if base is Keys and isinstance(game.source.global_value(game.source.scope(node)), Movement):
        return
    if base is None or (base is Player and name in _PRIVATE_TO_THE_HOST):
        return
    members = {*vars(Keys(game.setup.config.player_keys))} if base is Keys else _members(base)
    if base is Terrain:
        members |= {it for map in game.setup.maps.values() for it in dir(map.terrain) if it[0] != "_"}
    if base is Player and is_write and name in _OF_THE_ROOM:
        yield "is set, but only the room may change it", _OF_THE_ROOM[name]
    elif base is Room and is_write and name != "data" and (name in members or not game.source.uses(name)):
        yield (
            "is set, but a room has no such setting",
            "Settings go in Plugin(...), and your own data on the game",
        )
    elif name not in members and not (base in (Room, Keys, Terrain) and game.source.writes(name)):
        yield f"does not exist in {base.__name__}", _host_fix(node, base, members, game)


def _of_game(node: ast.Attribute, game: Context) -> Mistakes:
    name, own, source = node.attr, game.setup.plugin.game, game.source
    if isinstance(node.ctx, ast.Store) and _hides_method(node, game):
        yield f"hides the method `{name}`, which then cannot be called", "Give the attribute another name"
    elif isinstance(node.ctx, ast.Store) and not source.uses(name):
        reads = (it for word in source.attributes for it in source.reads(word))
        if meant := _slip(name, {it.attr for it in reads if game.types.is_a(it.value, Game)}):
            yield "is set, but nothing reads it", f"Perhaps you meant {meant!r}"
    elif not (
        hasattr(own, name) or name == "room" or hasattr(own, "__getattr__") or game.is_written(name, [own])
    ):
        members = (it for it in _members(own) if not (source.writes(name) and source.method(own, it)))
        meant = meant_by(
            name, [*members, *(it for it in source.attributes if it != name and source.writes(it))]
        )
        fix = f"Write {meant!r}" if meant else "Set it in `start`"
        if name in _members(Room):
            fix = f"Write `{ast.unparse(node.value)}.room.{name}`"
        yield f"does not exist in {own.__name__}", fix


def _hides_method(write: ast.Attribute, game: Context) -> bool:
    """`start` has been called by then."""
    if write.attr == "start" or not game.own_method(write):
        return False
    value = game.source.assigned(write)
    is_made = isinstance(value, ast.Call) and bool(game.types.room_method(value) or game.types.kinds(value))
    return is_made or not isinstance(value, ast.Lambda | ast.Name | ast.Attribute | ast.Call | ast.IfExp)


def _host_fix(node: ast.Attribute, base: type, members: set[str], game: Context) -> str:
    name, owner = node.attr, ast.unparse(node.value)
    if base is Player and any(name in _members(it) for it in game.setup.kinds if issubclass(it, Entity)):
        return f"For their actor's, write `{owner}.actor.{name}`"
    if base is Player and name in game.setup.plugin.panel:
        return f"For their panel's, write `{owner}.panel[{name!r}]`"
    if meant := meant_by(name, sorted(members), 0.85):
        return f"Write {meant!r}"
    if base is Player:
        return f"Keep it on their actor, or in `{owner}.data[{name!r}]`"
    if base is Keys:
        return f'Declare it: keys={{"{name}": Key("Space")}}'
    if base is Room and (name in ("entities", "objects") or name[:-1] in game.setup.schema.blocks):
        return f"Write `{owner}.all(TheClass)`"
    if base is Room and name in (*_members(Terrain), "width", "height"):
        return f"Write `{owner}.map.{name}`"
    if base is Room and name in _members(Player):
        return f"Write `player.{name}`"
    return f"Use one of: {', '.join(sorted(members - {*dir(tuple)}))}"


def _speed(kind: Any, game: Context) -> Findings:
    """Physics moves only a body by its speed, and turns only one that declares `spin`."""
    is_moved = kind.body and kind.body.kind != "static"
    family: list[Any] = [it for it in game.setup.kinds if issubclass(it, kind)]
    for name, moved in ("vx", "x"), ("vy", "y"), ("spin", "angle"):
        works = is_moved and (name != "spin" or game.setup.turns(kind))
        if works or any(it.body for it in family[1:]) or not (given := _given(kind, name, game)):
            continue
        steps = [it for it in game.source.writes(moved) if game.types.may_be(it.value, family)]
        reads = [it for it in game.source.reads(name) if game.types.may_be(it.value, family)]
        is_used = any(not _feeds(it, game) for it in reads) or name in game.source.texts
        if (
            is_used and (steps or name == "spin" or "teleport" in game.source.attributes)
        ) or name in game.script_words:
            continue
        by_hand = f"add `{name} * dt` to `{moved}` yourself"
        if is_moved:
            lack, fix = "does not declare `spin`", f"Declare `spin: f32`, or {by_hand}"
        elif kind.body:
            lack, fix = "has a static body", 'Write Body(kind="kinematic")'
        else:
            lack, fix = "has no body", f"Give it `body = Body()`, or {by_hand}"
        yield game.source.warn("G2", given, f"`{name}` moves nothing, because {kind.__name__} {lack}", fix)
        return


def _feeds(read: ast.AST, game: Context) -> bool:
    """Whether it is read only to make a new speed, as in a bounce."""
    statement = next(it for it in game.source.around(read) if isinstance(it, ast.stmt))
    stored = [it for it in ast.walk(statement) if isinstance(getattr(it, "ctx", None), ast.Store)]
    return bool(stored) and all(
        isinstance(it, ast.Attribute) and it.attr in ("vx", "vy", "spin") for it in stored
    )


def _given(kind: Any, name: str, game: Context) -> ast.AST | None:
    """Where an entity of the class gets a speed: by assignment, in its constructor, or by default."""
    source, fields = game.source, field_names(kind)
    found: list[ast.AST | None] = []
    for write in source.writes(name):
        kinds = game.types.kinds(write.value)
        if not kinds and game.types.is_unknown(write.value):
            kinds = [it for it in game.setup.kinds if issubclass(it, Entity)]
        if kind in kinds and (
            len(kinds) == 1 or not any(it.body or issubclass(it, Projectile) for it in kinds)
        ):
            found.append((source.assigned(write) or write) if kinds[0] is kind else None)
    for call in (it for it in source.all(ast.Call) if name in fields and game.types.value(it.func) is kind):
        found += [
            *placed(call)[fields.index(name) :][:1],
            *(it.value for it in call.keywords if it.arg == name),
        ]
    for statement in source.body(kind):
        match statement:
            case ast.AnnAssign(target, value=value) | ast.Assign([target], value) if name_of(target) == name:
                found.append(value)
    return next((it for it in found if it and not (isinstance(it, ast.Constant) and not it.value)), None)
