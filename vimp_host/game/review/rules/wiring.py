"""Rule G4: code and declarations that nothing ever reaches, and hooks that leave out what they must do."""

import ast
import dataclasses
import inspect

from vimp_host.game.derived.defaults import keys_of
from vimp_host.game.entity import Entity, Record
from vimp_host.game.findings import Findings, meant_by, use_one_of, warning
from vimp_host.game.game import Game
from vimp_host.game.interaction.actions import actions_of
from vimp_host.game.movement import Movement
from vimp_host.game.plugin import Bar, Plugin, moves_of
from vimp_host.game.review.advice import misfit
from vimp_host.game.review.context import Context
from vimp_host.game.review.inference import reordered
from vimp_host.game.review.source import name_of, texts_in
from vimp_host.game.rules import Elimination, Respawn, Rules
from vimp_host.settings.layers import list_at, table_at

_GAME_HOOKS = [name for name, it in vars(Game).items() if inspect.isfunction(it) and name[0] != "_"]
_OTHER_WORDS = {
    **dict.fromkeys(("setup", "init", "begin", "create", "ready"), "Name it `start`"),
    **dict.fromkeys(("loop", "run", "process"), "Name it `tick`"),
    **dict.fromkeys(("draw", "render"), "Drawing is done by looks, or by assets/client.js"),
    "move": "Make it a @predicted function, and pass it as Plugin(move=move)",
}
_CHANGES = ("append", "add", "extend", "update", "pop", "remove", "setdefault", "insert", "clear")


def check_wiring(game: Context) -> Findings:
    for rule in _arguments, _left_out, _strays, _idle_hooks, _idle_keys, _spawn, _bodies_of_hooks, _shared:
        yield from rule(game)
    yield from _globals(game)
    yield from _swapped(game)
    yield from _taken_buttons(game)


def _swapped(game: Context) -> Findings:
    """A hook gets its arguments by position, whatever they are called."""
    plugin = game.setup.plugin
    for own, base in (plugin.game, Game), (type(plugin.rules), Rules):
        for name, hook in inspect.getmembers(base, inspect.isfunction):
            written = None if name[0] == "_" else game.source.method(own, name)
            if written and (meant := reordered(written, [*inspect.signature(hook).parameters])):
                problem = f"`{name}` has its parameters in the wrong order"
                yield game.source.warn("G4", written, problem, f"Write `def {name}({', '.join(meant)})`")


def _arguments(game: Context) -> Findings:
    plugin, info = game.setup.plugin, game.setup.info
    for it in (it for it in plugin.entities if not (isinstance(it, type) and issubclass(it, Record))):
        fix = "List the classes themselves, and add instances with room.add in `start`"
        yield warning(
            "G4", "Plugin(entities=)", f"has {it!r:.40}, which is not a class of Entity or Event", fix
        )
    for name in (it for it in ("title", "version") if not isinstance(getattr(plugin, it), str | None)):
        yield warning("G4", f"Plugin({name}=)", "is not text", "Write it in quotes")
    if len(set(plugin.teams)) < len(plugin.teams):
        yield warning("G4", "Plugin(teams=)", "names a team twice", "Give each its own name")
    if not (plugin.on_shutdown is None or callable(plugin.on_shutdown)):
        yield warning(
            "G4", "Plugin(on_shutdown=)", "is not a function", "Pass one, with no brackets after it"
        )
    for name, cell in plugin.panel.items():
        if isinstance(cell, Bar) and not (isinstance(cell.full, int | float) and cell.full > 0):
            fix = "Give the value at which it is full, as in Bar(100)"
            yield warning("G4", f"panel[{name!r}]", f"is a bar that is full at {cell.full!r}", fix)
    for table in "options", "settings", "preferences":
        for field in getattr(info, table):
            items = [it.name for it in field.items]
            if items and field.default is not None and field.default not in items:
                problem = f"{field.name!r} has no item {field.default!r}, so the first is its default"
                yield warning("G4", f"info.{table}.default", problem, use_one_of(field.default, items))


def _left_out(game: Context) -> Findings:
    source, plugin = game.source, game.setup.plugin
    definitions: list[ast.FunctionDef | ast.ClassDef] = [
        *source.all(ast.FunctionDef),
        *source.all(ast.ClassDef),
    ]
    for node in (it for it in definitions if isinstance(source.parent(it), ast.Module)):
        value, name = source.global_value(node), node.name
        if name in source.names or source.uses(name):
            continue
        if isinstance(value, Movement) and not moves_of(plugin):
            yield warning(
                "G4", name, "is not passed to the plugin, so nobody moves", f"Write Plugin(..., move={name})"
            )
        elif isinstance(value, type) and issubclass(value, Rules) and type(plugin.rules) is Respawn:
            yield warning("G4", name, "is not passed to the plugin", f"Write Plugin(..., rules={name}())")
        elif inspect.isfunction(value) and (
            name in _GAME_HOOKS or value.__code__.co_varnames[:1] == ("self",)
        ):
            yield warning(
                "G4", name, "is outside the game's class, so it is never called", "Indent it into the class"
            )
    for node in (it for it in source.all(ast.FunctionDef) if isinstance(source.parent(it), ast.FunctionDef)):
        if node.name in _GAME_HOOKS and node.name not in source.names:
            problem = f"`{node.name}` is inside another function, so it is never called"
            yield source.warn("G4", node, problem, "Indent it as far as the other methods")
    for target, argument in game.unpassed.items():
        value = f'{{"{target.id.lower()}": {target.id}}}' if argument == "maps" else target.id
        fix = f"Write Plugin(..., {argument}={value})"
        yield source.warn("G4", target, f"`{target.id}` is not passed to the plugin", fix)
    classes = [it for it in source.all(ast.ClassDef) if isinstance(source.parent(it), ast.Module)]
    for index, written in enumerate(classes):
        earlier = (it for it in classes[:index] if source.parent(it) is source.parent(written))
        if written.name in {it.name for it in earlier} - {*map(name_of, written.bases)}:
            problem = f"`{written.name}` is written twice, and only the last counts"
            yield source.warn("G4", written, problem, "Rename or remove one")
    for written in source.all(ast.ClassDef):
        names = [it.name for it in written.body if isinstance(it, ast.FunctionDef) and not it.decorator_list]
        for name in (it for it in names if names.count(it) > 1):
            yield warning(
                "G4", f"{written.name}.{name}", "is written twice, and only the last counts", "Join them"
            )


def _strays(game: Context) -> Findings:
    source, plugin = game.source, game.setup.plugin
    arguments = {it.name for it in dataclasses.fields(Plugin)} - {"id", "game", "version"}
    for name, value in vars(plugin.game).items():
        place = f"{plugin.game.__name__}.{name}"
        if source.uses(name) or name in source.names or name in actions_of(plugin.game):
            continue
        if name in _OTHER_WORDS and callable(value):
            yield warning("G4", place, "is never called", _OTHER_WORDS[name])
        elif name in arguments:
            yield warning("G4", place, "means nothing to the host here", f"Write Plugin(..., {name}=...)")
    for name, value in vars(type(plugin.rules)).items():
        place, is_ours = f"{type(plugin.rules).__name__}.{name}", source.definition(type(plugin.rules))
        if not is_ours or source.uses(name) or hasattr(Respawn, name):
            continue
        if name in _GAME_HOOKS and not name.startswith("on_"):
            yield warning(
                "G4", place, "is never called, as rules have no such hook", "Move it to the game's class"
            )
        elif "delay" in name and isinstance(plugin.rules, Respawn) and not callable(value):
            yield warning("G4", place, "means nothing to the host", "Name it `delay`")
    for kind in (it for it in game.setup.kinds if it not in game.setup.projectiles):
        for name in (name for name, it in vars(kind).items() if inspect.isfunction(it)):
            is_hook = name.startswith("on_") or name in (*_GAME_HOOKS, "update", "step", "move", "draw")
            if (is_hook or name in actions_of(kind)) and not source.uses(name):
                fix = "Only the game's class has hooks and actions. Move it there, or call it from one"
                yield warning("G4", f"{kind.__name__}.{name}", "is never called", fix)


def _idle_hooks(game: Context) -> Findings:
    setup, plugin = game.setup, game.setup.plugin
    has_bodies = any(getattr(kind, "body", None) for kind in setup.kinds)
    needs = {
        "on_key": (setup.config.player_keys, "keys", 'Declare one: Plugin(keys={"fire": Key("Space")})'),
        "on_contact": (has_bodies, "bodies", "Give a class `body = Body()`, or use room.touching in `tick`"),
        "on_settings": (setup.info.settings, "settings", "Declare them in GameInfo(settings=[...])"),
    }
    if setup.projectiles:
        needs["on_fire"] = any(it.trigger for it in setup.projectiles), "triggers", 'Add `trigger = "shots"`'
    for name, (present, lack, fix) in needs.items():
        if game.source.method(plugin.game, name) and not present and not game.source.uses(name):
            problem = f"is never called, because the game has no {lack}"
            yield warning("G4", f"{plugin.game.__name__}.{name}", problem, fix)
    if setup.config.scripted.count and plugin.move and plugin.game.think is Game.think:
        fix = "Add `def think(self, bot)`, which returns the keys that a bot holds"
        if plugin.bots:
            yield warning("G4", "Plugin(bots=)", "stand still, because the game has no `think`", fix)
        else:
            yield warning("G4", plugin.game.__name__, "has no `think`, so its bots stand still", fix)
    if plugin.gravity and not has_bodies:
        yield warning(
            "G4", "Plugin(gravity=)", "pulls only bodies, and there are none", "Add `body = Body()`"
        )


def _idle_keys(game: Context) -> Findings:
    source, plugin = game.source, game.setup.plugin
    if plugin.game.on_key is not Game.on_key or "getattr" in source.names or game.setup.has_stick:
        return
    for name in (it for it in plugin.keys if not source.reads(it) and it not in game.script_words):
        meant = meant_by(name, {it for move in moves_of(plugin) for it in move.keys})
        fix = f"Name it {meant!r}" if meant else f"Read `keys.{name}` in `move`, or add `on_key`"
        yield warning("G4", f"keys[{name!r}]", "does nothing, because the game never reads it", fix)


def _taken_buttons(game: Context) -> Findings:
    """A button presses only one key. Rule C7 names a key that is left with none."""
    setup, plugin = game.setup, game.setup.plugin
    if "keySetList" in table_at(plugin.client, "modules", "controls"):
        return
    keys = keys_of(plugin)
    for name, key in keys.items():
        stick = "stick_y" if name in ("up", "down") else "stick_x"
        if name not in plugin.keys and not (game.source.reads(name) or game.source.reads(stick)):
            continue
        owners = table_at(list_at(setup.client, "modules", "controls", "keySetList")[key.when != "dead"])
        taken = {it: owners.get(str(code)) for it, code in zip(key._buttons, key.codes, strict=True)}
        kept = ", ".join(repr(it) for it, owner in taken.items() if owner == name)
        for button, owner in taken.items():
            if kept and owner != name and owner in plugin.keys:
                problem = f"takes {button} from {name!r}, as a button presses only one key"
                fix = f"Choose another button, or declare {name!r}: Key({kept})"
                yield warning("G4", f"keys[{owner!r}]", problem, fix)


def _spawn(game: Context) -> Findings:
    source, setup = game.source, game.setup
    if not (spawn := source.method(setup.plugin.game, "spawn")):
        return
    results = source.results(spawn)
    added = [it.args[0] for it in source.all(ast.Call) if game.types.room_method(it) == "add" and it.args]
    names = {it.id for it in added if isinstance(it, ast.Name) and source.scope(it) is spawn}
    for result in results:
        if game.types.room_method(result) == "add" or (isinstance(result, ast.Name) and result.id in names):
            yield source.warn(
                "G4", result, "`spawn` adds the actor that it returns", "Remove room.add; the host adds it"
            )
        elif isinstance(game.types.value(result), type):
            fix = f"Write `{ast.unparse(result)}(at.x, at.y)`"
            yield source.warn("G4", result, "`spawn` returns a class, and not an instance", fix)
    if results:
        return
    # A game without actors may well add something for each player. One that drops it is named by G2.
    makes = any(isinstance(it, ast.Call) and game.types.is_a(it, Entity) for it in ast.walk(spawn))
    adds = any(game.types.room_method(it) == "add" for it in ast.walk(spawn))
    if setup.needs_actor or source.reads("actor") or (makes and not adds):
        fix = "End it with `return` and the entity, which the host then adds"
        yield source.warn("G4", spawn, "`spawn` returns nothing, so players have no actor", fix)


def _bodies_of_hooks(game: Context) -> Findings:
    source, plugin = game.source, game.setup.plugin
    for name in (it for it in _GAME_HOOKS if it not in ("think", "on_chat")):
        if inspect.isgeneratorfunction(getattr(plugin.game, name)):
            fix = "Remove `yield`. To do something later, use room.after"
            yield warning("G4", f"{plugin.game.__name__}.{name}", "is a generator, so it never runs", fix)
    if source.method(plugin.game, "__init__") and misfit(plugin.game.__init__, "", 1, ()):
        fix = "Write `def start(self)`, in which the room is `self.room`"
        yield warning("G4", f"{plugin.game.__name__}.__init__", "is called with no arguments", fix)
    think = source.method(plugin.game, "think")
    for result in (it for it in source.all(ast.Return) if source.scope(it) is think):
        if isinstance(result.value, ast.Constant | ast.IfExp) and any(map(_is_word, ast.walk(result.value))):
            listed = any(isinstance(it, ast.List | ast.Tuple | ast.Set) for it in ast.walk(result.value))
            for key in [] if listed else texts_in(result.value)[:1]:
                yield source.warn("G4", result, "`think` returns a list of keys, not one", f"Write [{key!r}]")
    rules = type(plugin.rules)
    for name, loss in (
        ("start", "nobody spawns"),
        ("on_join", "nobody gets a team"),
        ("on_death", "the dead stay dead"),
    ):
        is_needed = name != "on_death" or issubclass(rules, Respawn | Elimination)
        if is_needed and (written := source.method(rules, name)):
            words = {name_of(it) for it in ast.walk(written)}
            if words.isdisjoint(
                (
                    name,
                    "enter",
                    "spawn",
                    "set_team",
                    "on_team_request",
                    "after",
                    "end_round",
                    "end_match",
                    "restart_round",
                )
            ):
                passed = ", ".join(it.arg for it in written.args.args[1:])
                problem = f"replaces the stock hook, so {loss}"
                yield warning("G4", f"{rules.__name__}.{name}", problem, f"Call `super().{name}({passed})`")


def _is_word(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str) and len(node.value) > 1


def _shared(game: Context) -> Findings:
    """A list in a class's body is one list, for every instance in every room."""
    source = game.source
    for kind in game.setup.plugin.game, *game.setup.kinds:
        for name in (
            name for name, it in vars(kind).items() if type(it) in (list, dict, set) and name[0] != "_"
        ):
            uses = (source.parent(it) for it in source.reads(name) if game.types.may_be(it.value, [kind]))
            is_changed = any(
                name_of(it) in _CHANGES or (isinstance(it, ast.Subscript) and type(it.ctx) is ast.Store)
                for it in uses
                if it
            )
            if is_changed and not game.is_written(name, [kind]):
                hook = "__post_init__" if issubclass(kind, Record) else "start"
                problem = "is changed in play, but every instance in every room and round shares it"
                yield warning("G4", f"{kind.__name__}.{name}", problem, f"Set `self.{name}` in `{hook}`")


def _globals(game: Context) -> Findings:
    """A dict may well be a cache, so only lists, sets and `global` are named."""
    source, written = game.source, game.source.definition(game.setup.plugin.game)
    for node in ast.walk(written) if written else ():
        match node:
            case ast.Global([name, *_]):
                pass
            case ast.Call(ast.Attribute(ast.Name(name) as owner, change)) if change in _CHANGES:
                if type(game.types.value(owner)) not in (list, set):
                    continue
            case _:
                continue
        problem = f"`{name}` is changed in play, but every room and round shares it"
        yield source.warn("G4", node, problem, f"Set `self.{name.lower()}` in `start`, or use room.keep")
