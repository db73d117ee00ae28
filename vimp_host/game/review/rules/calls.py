"""Rule G2: calls that would fail when they are reached, or do nothing."""

import ast
import inspect
import re
from collections.abc import Callable
from typing import Any

from vimp_host.game.entity import Entity, Event, Record, field_names
from vimp_host.game.findings import Findings
from vimp_host.game.interaction.windows import Button, Menu
from vimp_host.game.looks import Look
from vimp_host.game.player import Keys, Player
from vimp_host.game.review.advice import misfit
from vimp_host.game.review.context import Context, Mistakes
from vimp_host.game.review.source import name_of, texts_in
from vimp_host.game.room import Room
from vimp_host.world.terrain import Spawn, Terrain

_PLAYERS = ("player", "victim", "by", "other", "who", "to", "seen_by")
_USES: dict[Any, str] = {
    Entity: "Pass it to room.add",
    Event: "Pass it to room.emit",
    Button | Menu: "Pass it to player.show",
    Look: "Make it the `look` of a class. For a sound or a burst, emit an event that has that look",
}
_BRACES = re.compile(r"\{(\w+)([^{}]*)\}")
_TIMERS = ("after", "every", "countdown")


def check_calls(game: Context) -> Findings:
    for call in game.source.all(ast.Call):
        for problem, fix in [*_mistakes(call, game)][:1]:
            yield game.source.warn("G2", call, f"`{ast.unparse(call.func)}` {problem}", fix)
    for statement in game.source.all(ast.Expr):
        node = statement.value
        if isinstance(node, ast.Attribute) and game.types.is_a(node.value, Room) and _is_method(Room, node):
            yield game.source.warn("G2", node, f"`{ast.unparse(node)}` is not called", "Add brackets")
    yield from _keys_as_a_table(game)
    yield from _lists(game)
    yield from _plain_braces(game)


def _lists(game: Context) -> Findings:
    """A list of entities that is taken for one, and a class that is taken for a list."""
    source, types = game.source, game.types
    for node in (it for it in source.all(ast.Attribute) if not hasattr(list, it.attr)):
        if _is_list(node.value, game):
            yield source.warn("G2", node, f"`{ast.unparse(node.value)}` is a list", "Loop over it with `for`")
    for loop in (it for it in source.all(ast.For) if types.kind(it.iter)):
        kind = ast.unparse(loop.iter)
        yield source.warn(
            "G2", loop, f"`{kind}` is a class, and not a list", f"Write `self.room.all({kind})`"
        )


def _is_list(node: ast.expr, game: Context) -> bool:
    return all(map(game.types.is_query, game.types.sources(node)))


def _is_method(owner: type, node: ast.Attribute) -> bool:
    return inspect.isfunction(getattr(owner, node.attr, None))


def _keys_as_a_table(game: Context) -> Findings:
    for keys in (it for it in game.source.reads("keys") if game.types.is_a(it, Keys)):
        match game.source.parent(keys):
            case ast.Subscript(_, key) | ast.Compare(key, [ast.In() | ast.NotIn()]) if key is not keys:
                shown = ast.unparse(keys)
                fix = next((f"{shown}.{it}" for it in texts_in(key)), f"getattr({shown}, {ast.unparse(key)})")
                yield game.source.warn("G2", keys, f"`{shown}` is not a list or a dict", f"Write `{fix}`")


def _uncallable(called: ast.Attribute, game: Context) -> Mistakes:
    for owner in (it for it in (Room, Player, Terrain) if game.types.is_a(called.value, it)):
        is_member = hasattr(owner, called.attr) or called.attr in inspect.get_annotations(owner)
        if owner is Room and called.attr == "random":
            yield (
                "is a random.Random",
                f"Call one of its methods, as in `{ast.unparse(called)}.randint(1, 6)`",
            )
        elif is_member and not callable(getattr(owner, called.attr, None)):
            yield "is a value, and not a method", "Remove the brackets"


def _measures(call: ast.Call, game: Context) -> Mistakes:
    """`distance_to` and `angle_to`."""
    match call.args:
        case [x, y]:
            yield (
                "takes an entity or one point",
                f"Write `({ast.unparse(x)}, {ast.unparse(y)})` in brackets of its own",
            )
        case [other] if game.types.is_a(other, Player):
            yield f"takes an entity, and `{ast.unparse(other)}` is a player", "Pass their `.actor`"
        case [other] if game.types.kind(other):
            yield f"takes an entity, and `{ast.unparse(other)}` is a class", _one_of(other)


def _one_of(kind: ast.expr) -> str:
    return f"Pass one of those in room.all({ast.unparse(kind)})"


def _mistakes(call: ast.Call, game: Context) -> Mistakes:
    made, method = game.types.value(call.func), game.types.room_method(call)
    is_ours = isinstance(made, type) and (issubclass(made, Record) or made.__module__.startswith("vimp_host"))
    if is_ours and _is_dropped(call, game):
        yield from (("is made, but never used", fix) for base, fix in _USES.items() if issubclass(made, base))
    if is_ours and issubclass(made, Record) and call.args and field_names(made)[:2] == ["x", "y"]:
        yield from _place(call.args[0], game)
    owner: Any = made if is_ours else Room if method else None
    if isinstance(call.func, ast.Attribute):
        yield from _uncallable(call.func, game)
        if call.func.attr in ("distance_to", "angle_to") and (kinds := game.types.kinds(call.func.value)):
            is_own = any(game.source.method(it, call.func.attr) for it in kinds)
            yield from () if is_own else _measures(call, game)
        owner = next((it for it in (Player, Terrain) if game.types.is_a(call.func.value, it)), owner)
    function = getattr(owner, "__init__" if is_ours else name_of(call.func), None) if owner else None
    function = function or _checkable_method(call.func, game)
    if not inspect.isfunction(function) or _is_spread(call):
        return
    keywords = {str(it.arg): it.value for it in call.keywords}
    if wrong := misfit(function, name_of(call.func), 1 + len(call.args), keywords):
        yield wrong
    elif method:
        given = inspect.signature(function).bind(None, *call.args, **keywords).arguments
        yield from _of_room(method, given, game)
        yield from _timer(call, method, given, game) if method in _TIMERS else ()


def _checkable_method(node: ast.expr, game: Context) -> Callable[..., Any] | None:
    """Of the game's own. A decorator may change what it takes, and a missing `self` has its own warning."""
    own = None if game.source.writes(name_of(node)) else game.own_method(node)
    is_plain = own and own.__code__.co_varnames[:1] == ("self",) and not hasattr(own, "__wrapped__")
    return own if is_plain else None


def _place(first: ast.expr, game: Context) -> Mistakes:
    shown = ast.unparse(first)
    values = game.types.sources(first)
    if any(game.types.is_a(first, it) for it in (Spawn, Entity)):
        yield "takes `x` and `y` apart", f"Write `{shown}.x, {shown}.y`"
    elif values and all(
        isinstance(it, ast.Tuple) or name_of(getattr(it, "func", it)) == "random_point" for it in values
    ):
        yield (
            "takes `x` and `y` apart",
            "Remove the inner brackets" if isinstance(first, ast.Tuple) else f"Write `*{shown}`",
        )


def _is_spread(call: ast.Call) -> bool:
    return any(isinstance(it, ast.Starred) for it in call.args) or any(not it.arg for it in call.keywords)


def _is_dropped(call: ast.Call, game: Context) -> bool:
    """It is a statement of its own, or goes into a local of which only attributes are used."""
    source, scope = game.source, game.source.scope(call)
    match source.parent(call):
        case ast.Expr():
            return True
        case ast.Assign([ast.Name(name)]) as it if not isinstance(scope, ast.Module):
            uses = (use for use in ast.walk(scope) if isinstance(use, ast.Name) and use.id == name)
            holders = [source.parent(use) for use in uses if isinstance(use.ctx, ast.Load)]
            is_local = not any(isinstance(node, ast.Global | ast.Nonlocal) for node in ast.walk(scope))
            only_set = all(
                isinstance(node, ast.Attribute) and type(node.ctx) is ast.Store for node in holders
            )
            return is_local and only_set and not isinstance(source.parent(it), ast.ClassDef)
    return False


def _of_room(method: str, given: dict[str, Any], game: Context) -> Mistakes:
    for name, node in given.items():
        if isinstance(node, ast.expr):
            yield from _of_kind(node, game) if name == "kind" else _of_argument(method, name, node, game)


def _of_argument(method: str, name: str, node: ast.expr, game: Context) -> Mistakes:
    types = game.types
    shown, value = f"`{ast.unparse(node)}`", types.value(node)
    if method == "spawn" and name == "player" and isinstance(node, ast.Call) and types.kinds(node):
        yield f"takes a player, and {shown} is an entity", _USES[Entity]
    elif method == "add" and isinstance(node, ast.List | ast.ListComp | ast.Tuple | ast.GeneratorExp):
        yield "takes one entity", "Call it for each, in a loop"
    elif name in ("entity", "target", "victim") and _is_list(node, game):
        yield f"takes only one, and {shown} is a list", "Loop over it with `for`"
    elif name in _PLAYERS and types.is_a(node, Entity):
        fix = "To take an entity away, call room.remove. For an actor, pass" if name == "victim" else "Pass"
        yield f"takes a player, and {shown} is an entity", f"{fix} its `.player`"
    elif name in ("entity", "target") and types.is_a(node, Player):
        yield f"takes an entity, and {shown} is a player", "Pass their `.actor`"
    elif name in ("entity", "event") and isinstance(value, type):
        fix = f"Write `{ast.unparse(node)}(x, y)`" if method in ("add", "emit") else _one_of(node)
        yield f"takes an instance, and {shown} is a class", fix
    elif name == "entity" and types.is_a(node, Event):
        yield f"takes an entity, and {shown} is an event", _USES[Event]
    elif name == "event" and types.is_a(node, Entity):
        yield f"takes an event, and {shown} is an entity", _USES[Entity]
    elif (
        method == "push" and (kinds := types.kinds(node)) and not any(getattr(it, "body", 0) for it in kinds)
    ):
        yield f"does nothing, because {kinds[0].__name__} has no body", "Give it `body = Body()`"


def _of_kind(node: ast.expr, game: Context) -> Mistakes:
    shown, value = f"`{ast.unparse(node)}`", game.types.value(node)
    if isinstance(value, type) and not any(_is_kind(it, value) for it in game.setup.kinds):
        fix = (
            "Use room.players, or the class of their actors"
            if value is Player
            else "Pass a subclass of Entity"
        )
        yield f"finds nothing, because no entity is a {shown}", fix
    elif kinds := game.types.kinds(node):
        fix = f"Pass {kinds[0].__name__}, and test whether {shown} is `in` the result"
        yield f"takes a class, and {shown} is an entity", fix
    elif isinstance(node, ast.Tuple | ast.List) or isinstance(getattr(node, "value", 0), str):
        yield f"takes one class, not {shown}", "Pass the class itself, or a base of several"


def _plain_braces(game: Context) -> Findings:
    """Where the game fills in templates itself, only text that goes straight to the room is judged."""
    source = game.source
    has_templates = any(map(source.reads, ("format", "format_map", "replace")))
    for node in (it for it in source.all(ast.Constant) if isinstance(it.value, str) and "{" in it.value):
        holder, scope = source.parent(node), source.scope(node)
        method = game.types.room_method(holder or node)
        if isinstance(holder, ast.Expr | ast.JoinedStr) or (has_templates and not method):
            continue
        names = set() if isinstance(scope, ast.Module) else {name_of(it) for it in ast.walk(scope)}
        # A lone word in a caption is a key's name, which rule G3 sees to.
        keys = names if method == "caption" else game.setup.config.player_keys
        meant = (it for it in _BRACES.finditer(str(node.value)) if it[2] or it[1] not in keys)
        if braces := next((it[0] for it in meant if it[1] in names), None):
            yield source.warn("G2", node, f"`{braces}` is shown as it is", "Put an f before the text")


def _is_kind(kind: type, base: type) -> bool:
    return issubclass(kind, Entity) and base in kind.__mro__


def _timer(call: ast.Call, method: str, given: dict[str, Any], game: Context) -> Mistakes:
    source, callback = game.source, given["call"]
    if game.own_method(given["seconds"]) or isinstance(given["seconds"], ast.Lambda):
        parts = ", ".join(map(ast.unparse, [callback, given["seconds"], *given.get("args", ())]))
        yield "takes the seconds first", f"Write `room.{method}({parts})`"
    elif isinstance(callback, ast.Call) and game.own_method(callback.func):
        written = source.method(game.setup.plugin.game, name_of(callback.func))
        if written and not any(isinstance(it, ast.Return) and it.value for it in ast.walk(written)):
            parts = ", ".join(map(ast.unparse, [given["seconds"], callback.func, *callback.args]))
            yield f"is given the result of `{ast.unparse(callback)}`", f"Write `room.{method}({parts})`"
    elif (own := _checkable_method(callback, game)) and misfit(own, "", 1 + len(given.get("args", ())), ()):
        count, parameters = len(given.get("args", ())), ", ".join([*inspect.signature(own).parameters][1:])
        problem = f"passes {count} arguments to `{own.__name__}({parameters})`"
        yield problem, "Its arguments go after it, as in room.after(2, self.revive, player)"
    seconds = getattr(given["seconds"], "value", None)
    if isinstance(seconds, int | float) and seconds >= max(500, game.setup.config.timers.map_time / 1000):
        yield (
            f"waits {seconds:g} seconds, which is longer than a match",
            f"For milliseconds, write {seconds / 1000:g}",
        )
    holders = (it for it in source.around(call) if not isinstance(it, ast.Expr | ast.Assign | ast.For))
    tick = source.method(game.setup.plugin.game, "tick")
    if method == "every" and next(holders) is tick:
        yield "starts another timer at every tick", "Move it to `start`"
    elif tick and source.parent(call) in tick.body and ast.Return not in map(type, ast.walk(tick)):
        yield "starts a new timer at every tick", "Move it to `start`. To repeat it, use room.every there"
