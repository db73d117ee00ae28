"""Rules for the plugin itself, which need no config."""

import inspect
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import get_args

from vimp_host.errors import UserError
from vimp_host.game.commands import by_host
from vimp_host.game.contract.projectiles import check_projectile
from vimp_host.game.entity import Entity, Event, field_names, key_of, looks_of, shape_of
from vimp_host.game.findings import Findings, Severity, fatal, mend_or_declare, use_one_of, warning
from vimp_host.game.game import Game
from vimp_host.game.info import GameInfo
from vimp_host.game.interaction.actions import actions_of
from vimp_host.game.looks import Look, Sprite
from vimp_host.game.movement import Movement, MovementError
from vimp_host.game.plugin import Bar, Key, Plugin, Pointer, kinds_of, lists_moves, moves_of
from vimp_host.game.projectile import HOOKS, Projectile, projectiles_among
from vimp_host.game.rules import Rules
from vimp_host.game.view import View
from vimp_host.spelling import close_match
from vimp_host.wire.codes import ENGINE_API_VERSION
from vimp_host.world.shapes import Body, Box, Circle

CAPABILITIES = (
    *("accolades", "diagnostics", "host.migration", "stat.leaderboard"),
    *("map.bodyState", "map.gameData", "map.layers", "map.levelHeight", "map.levelsN"),
)

_OTHER_WORDS = {
    "colli|touch|bump": "on_contact",
    "click|mouse|pointer": "on_aim",
    "key|press|input": "on_key",
    "tick|update|step": "tick",
    "start|round_start|create": "start",
    "spawn|respawn": "spawn",
    "(player_)?(die|kill|death)": "on_death",
    "(player_)?(join|connect)": "on_join",
    "(player_)?(leave|left|disconnect|quit)": "on_leave",
}


def check_shape(plugin: Plugin) -> Findings:
    """Nothing else can be checked until these hold."""
    for check in _shape_of_objects, _shape_of_settings, _shape_of_tables, _shape_of_moves, _shape_of_kinds:
        yield from check(plugin)


def _shape_of_objects(plugin: Plugin) -> Findings:
    if not (isinstance(plugin.game, type) and issubclass(plugin.game, Game)):
        name = getattr(plugin.game, "__name__", None)
        fix = f"Write `class {name}(Game)`" if isinstance(plugin.game, type) else "Pass the class itself"
        shown = (
            f"{type(plugin.game).__name__}()" if isinstance(plugin.game, Game) else name or repr(plugin.game)
        )
        yield fatal("B1", "Plugin(game)", f"{shown} is not a subclass of Game", fix)
    if not isinstance(plugin.rules, Rules):
        yield fatal("B1", "Plugin(rules=)", "is not a Rules object", "Pass an instance, such as Respawn()")
    if not isinstance(plugin.view, View | None):
        yield fatal("B1", "Plugin(view=)", "is not a View", "Write View(1600, 900)")
    elif plugin.view and plugin.view.sees and not takes(plugin.view.sees, 2):
        yield fatal("B1", "View(sees=)", "takes the wrong arguments", "Write `lambda player, entity: ...`")


def _shape_of_settings(plugin: Plugin) -> Findings:
    if plugin.pointer not in get_args(Pointer):
        fix = use_one_of(plugin.pointer, get_args(Pointer))
        yield fatal("B1", "Plugin(pointer=)", f"cannot be {plugin.pointer!r}", fix)
    if type(plugin.gravity) not in (int, float) or not 0 <= plugin.gravity <= 1_000_000:
        fix = "Write how hard bodies are pulled down, as in gravity=1400"
        yield fatal("B1", "Plugin(gravity=)", "is not a number from 0 to 1,000,000", fix)
    if not isinstance(plugin.info, GameInfo | None):
        yield fatal("B1", "Plugin(info=)", "is not a GameInfo", "Write GameInfo(...)")
    if not (isinstance(plugin.teams, list | tuple) and all(isinstance(team, str) for team in plugin.teams)):
        yield fatal("B1", "Plugin(teams=)", "is not a list of names", 'Write it like ["red", "blue"]')
    if type(plugin.waiting_room) is not int or not 0 <= plugin.waiting_room <= 255:
        fix = "Write how many players must be ready, as in waiting_room=4"
        yield fatal("B1", "Plugin(waiting_room=)", "is not a number of players", fix)
    if not isinstance(plugin.carries_progress, bool):
        yield fatal(
            "B1", "Plugin(carries_progress=)", "is not True or False", "Put the progress in room.keep"
        )


def _shape_of_tables(plugin: Plugin) -> Findings:
    for name, kind, example in (
        ("keys", Key, 'Key("Space")'),
        ("panel", int | float | str | Bar, "a number, text or Bar()"),
        *((name, object, "data") for name in ("maps", "commands", "config", "client", "auth", "validators")),
    ):
        table = getattr(plugin, name)
        if not (isinstance(table, Mapping) and all(isinstance(value, kind) for value in table.values())):
            fix = f"Pass a dict from names to {example}"
            yield fatal("B1", f"Plugin({name}=)", "has the wrong shape", fix)
    if isinstance(plugin.maps, Mapping) and isinstance(plugin.maps.get("step"), int | float):
        yield fatal("B1", "Plugin(maps=)", "is one map, with no name", 'Write maps={"name": the_map}')
    for name, map in plugin.maps.items() if isinstance(plugin.maps, Mapping) else ():
        if isinstance(map, str) and "\n" in map:
            yield fatal("B1", f"maps[{name!r}]", "is a picture, and not a map", "Pass it to text_map(...)")


def _shape_of_moves(plugin: Plugin) -> Findings:
    listed = plugin.move if isinstance(plugin.move, list | tuple) else filter(None, [plugin.move])
    for move in listed:
        if not isinstance(move, Movement):
            problem = f"{getattr(move, '__name__', repr(move))} is not translated for the browser"
            yield fatal("M1", "Plugin(move=)", problem, "Put @predicted above it")
            continue
        try:
            move.javascript()
        except MovementError as refusal:
            yield fatal("M1", move_place(plugin, move), str(refusal))


def _shape_of_kinds(plugin: Plugin) -> Findings:
    if not isinstance(plugin.entities, Iterable):
        yield fatal("B1", "Plugin(entities=)", "is not a list", "Write it like [Coin, Door]")
        return
    for kind in kinds_of(plugin) if isinstance(plugin.game, type) else ():
        if not all(isinstance(look, Look) for look in looks_of(kind)):
            yield fatal(
                "B1",
                f"{kind.__name__}.look",
                "is not a look",
                "Use Box, Circle, Line, Sprite, Text, Particles or Sound, or a list of them",
            )
        if not isinstance(getattr(kind, "body", None), Body | None):
            yield fatal("B1", f"{kind.__name__}.body", "is not a body", "Write Body(), or Body(Circle(10))")
        if issubclass(kind, Projectile):
            yield from (it for it in check_projectile(kind) if it.severity == Severity.FATAL)


def check_declarations(plugin: Plugin) -> Findings:
    if not (isinstance(plugin.id, str) and re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", plugin.id)):
        yield fatal("B1", "Plugin(id)", f"{plugin.id!r} cannot go in a URL", "Use letters, digits, _ and -")
    if plugin.move and plugin.game.spawn is Game.spawn:
        fix = "Add `def spawn(self, player, at)`, which returns the player's entity"
        yield fatal("B1", plugin.game.__name__, "has no spawn method", fix)
    projectiles = projectiles_among(kinds_of(plugin))
    for kind in projectiles:
        yield from check_projectile(kind)
    # A game without projectiles may have methods of its own with those names.
    yield from _hooks(plugin.game, Game, () if projectiles else HOOKS)
    yield from _hooks(type(plugin.rules), Rules)
    yield from _compatibility(plugin)
    yield from _commands(plugin)
    yield from _actions(plugin)
    yield from _kinds(plugin)
    yield from _moves(plugin)


def _hooks(own: type, base: type, unused: Sequence[str] = ()) -> Findings:
    hooks = {
        name: hook for name, hook in vars(base).items() if inspect.isfunction(hook) and name not in unused
    }
    for name, hook in hooks.items():
        written = inspect.getattr_static(own, name)
        if written is hook or not inspect.isfunction(written):
            continue
        expected = list(inspect.signature(hook).parameters)
        fewest = len(expected) - (name == "on_contact")
        if not (takes(written, len(expected)) or takes(written, fewest)):
            fix = f"Write `def {name}({', '.join(expected)})`"
            yield fatal("B1", f"{own.__name__}.{name}", "takes the wrong arguments, or is async", fix)
    unwritten = [name for name, hook in hooks.items() if getattr(own, name) is hook]
    inherited = {*dir(object), *hooks}
    for name in (name for name in dir(own) if name not in inherited and callable(getattr(own, name, None))):
        if name in unused and getattr(own, name) is getattr(base, name):
            continue
        meant = "tick" if name in ("update", "step") else close_match(name, hooks, 0.8)
        if name.startswith("on_"):
            meant = next((hook for words, hook in _OTHER_WORDS.items() if re.match(words, name[3:])), meant)
        if meant in unwritten or name.startswith("on_"):
            listed = ", ".join(hook for hook in hooks if hook.startswith("on_"))
            fix = f"Perhaps you meant {meant!r}" if meant in hooks else f"Use one of: {listed}"
            if name in unused:
                fix = "It is one only in a game with a subclass of Projectile"
            yield warning("B1", f"{own.__name__}.{name}", "is not a hook of the host's", fix)


def takes(function: object, count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))  # type: ignore[arg-type]
    except TypeError:
        return False
    except ValueError:
        pass
    return not inspect.iscoroutinefunction(function)


def _compatibility(plugin: Plugin) -> Findings:
    if plugin.api != ENGINE_API_VERSION:
        newer = isinstance(plugin.api, int) and plugin.api > ENGINE_API_VERSION
        fix = "Upgrade vimp-host" if newer else f"Write the game for API {ENGINE_API_VERSION}"
        yield fatal(
            "B2",
            "Plugin(api=)",
            f"the game needs API {plugin.api!r}, this host has {ENGINE_API_VERSION}",
            fix,
        )
    if isinstance(plugin.requires, str) or not isinstance(plugin.requires, Sequence):
        yield fatal("B2", "Plugin(requires=)", "is not a list", 'Write it like ["map.layers"]')
        return
    for name in plugin.requires:
        if name not in CAPABILITIES:
            fix = f"Upgrade vimp-host, or ask only for: {', '.join(CAPABILITIES)}"
            yield fatal("B2", "Plugin(requires=)", f"this host has no capability {name!r}", fix)


def _commands(plugin: Plugin) -> Findings:
    for name, handler in plugin.commands.items():
        place = f"commands[{name!r}]"
        if not (isinstance(name, str) and re.fullmatch(r"/\S+", name)):
            yield fatal("B7", place, "a command is a / and one word", "Name it like '/roll'")
        if name == "/changehost":
            yield fatal("B7", place, "the host has a command of that name", "Choose another")
        if handler is by_host and name not in ("/help", "/bot"):
            yield fatal("B7", place, "/help and /bot cannot be renamed", "Keep their names")
        if not (callable(handler) and takes(handler, 3)):
            yield fatal("B7", place, "has no usable handler", "Give it a function of (game, player, words)")


def _actions(plugin: Plugin) -> Findings:
    of_game = actions_of(plugin.game)
    for owner, base in (plugin.game, Game), (type(plugin.rules), Rules):
        for name, signature in actions_of(owner).items():
            place = f"{owner.__name__}.{name}"
            if hasattr(base, name):
                yield fatal(
                    "A1", place, "is a hook, so no client may call it", "Remove @action, or rename it"
                )
            if base is Rules and name in of_game:
                yield fatal("A1", place, "has the name of one of the game's actions", "Rename one of them")
            try:
                _ = signature.readers
            except UserError as mistake:
                yield fatal("A1", place, str(mistake))


def _kinds(plugin: Plugin) -> Findings:
    owners: dict[str, type] = {}
    for kind in kinds_of(plugin):
        name = kind.__name__
        if (owner := owners.setdefault(key_of(kind), kind)) is not kind:
            fix = f'Write `class {name}(..., key="other")`'
            yield fatal("D1", name, f"has the snapshot key {key_of(kind)!r}, as {owner.__name__} does", fix)
        if (
            issubclass(kind, Entity)
            and kind.body
            and not (
                kind.body.shape or any(isinstance(look, Box | Circle | Sprite) for look in looks_of(kind))
            )
        ):
            fix = "Give the class a look, or write Body(Circle(10))"
            yield fatal("M2", f"{name}.body", "has no shape", fix)
        if issubclass(kind, Entity) and kind.body and shape_of(kind).size_fields:
            fix = "Give the body a shape of its own, as in Body(Circle(10))"
            yield fatal(
                "M2", f"{name}.body", "has a size that follows a field, but a body's size is fixed", fix
            )
        if issubclass(kind, Event) and getattr(kind, "body", None):
            yield fatal("M2", f"{name}.body", "an event cannot have a body", "Make it an Entity")


def move_place(plugin: Plugin, move: Movement) -> str:
    return move.function.__name__ if lists_moves(plugin) else "move"


def _moves(plugin: Plugin) -> Findings:
    movers: dict[type, str] = {}
    for move in moves_of(plugin):
        place, actor = move_place(plugin, move), move.actor
        if not (actor and issubclass(actor, Entity) and actor is not Entity):
            fix = "Annotate its first parameter, as in `me: Square`"
            if actor and actor is not Entity:
                fix = f"Write `class {actor.__name__}(Entity)`, or name another class for its first parameter"
            yield fatal("M1", place, "does not say what it moves", fix)
            continue
        if actor in movers:
            fix = f"Give one of them a subclass of {actor.__name__}"
            yield fatal("M1", place, f"moves {actor.__name__}, as {movers[actor]} does", fix)
        movers[actor] = place
        known = ["x", "y", "angle", "vx", "vy", "spin", "z", "level", *field_names(actor)]
        for name in dict.fromkeys([*move.reads, *move.writes]):
            if name not in known:
                kind = {"on_ground": "flag", "on_wall": "i8"}.get(name, "float = 0.0")
                fix = mend_or_declare(name, known, f"`{name}: {kind}` in {actor.__name__}")
                yield fatal("M1", place, f"uses {name!r}, which is not a field of {actor.__name__}", fix)
