"""Rule G8: numbers that are plainly in the wrong unit, or have the wrong sign."""

import ast
import math

from vimp_host.game.entity import Record, field_names, looks_of
from vimp_host.game.findings import Findings, warning
from vimp_host.game.projectile import Projectile
from vimp_host.game.review.context import Context
from vimp_host.game.review.source import name_of
from vimp_host.game.rules import Respawn

_FULL_BAR = 100
_GRAVITY_IN_METRES = 20
_SPEED_FOR_A_FRAME = 10
_DELAY_IN_MILLISECONDS = 500


def check_units(game: Context) -> Findings:
    for rule in _degrees, _distances, _bars, _speeds, _crawls, _races, _upside_down, _delay, _deadlines:
        yield from rule(game)


def _degrees(game: Context) -> Findings:
    source, types = game.source, game.types
    angles = [source.assigned(it) for it in source.writes("angle") if types.kinds(it.value)]
    for call in source.all(ast.Call):
        kind = types.value(call.func)
        order = field_names(kind) if isinstance(kind, type) and issubclass(kind, Record) else []
        order = ["x", "y", "angle"] if types.room_method(call) == "ray" else order
        if "angle" in order:
            angles += [it.value for it in call.keywords if it.arg == "angle"]
            angles += [] if ast.Starred in map(type, call.args) else call.args[order.index("angle") :][:1]
    for node in filter(None, angles):
        shown = ast.unparse(node)
        number = getattr(node.operand if isinstance(node, ast.UnaryOp) else node, "value", None)
        if isinstance(node, ast.Call) and name_of(node.func) == "degrees":
            yield source.warn("G8", node, "angles are in radians", "Leave out `degrees`")
        elif isinstance(number, int | float) and number > math.tau and number % 15 == 0:
            yield source.warn("G8", node, "angles are in radians", f"Write `math.radians({shown})`")


def _distances(game: Context) -> Findings:
    plugin = game.setup.plugin
    tile = min(it.terrain.step for it in game.setup.maps.values())
    if plugin.view and max(plugin.view.width, plugin.view.height) <= tile:
        fix = f"Count in world units, of which a tile has {tile:g}"
        yield warning("G8", "Plugin(view=)", "is no larger than one tile", fix)
    if 0 < plugin.gravity <= min(_GRAVITY_IN_METRES, tile):
        problem = f"is in world units, of which a tile has {tile:g}, so things barely fall"
        yield warning("G8", "Plugin(gravity=)", problem, f"Try {round(tile * 44, -2) or 40:g}")


def _bars(game: Context) -> Findings:
    for kind in game.setup.kinds:
        fields = kind.__dataclass_fields__  # type: ignore[attr-defined]
        for name in (getattr(look, "bar", None) for look in looks_of(kind)):
            start = fields[name].default if isinstance(name, str) and name in fields else None
            if isinstance(start, int | float) and start > _FULL_BAR:
                problem = f"has a bar that is full at {_FULL_BAR}, but {name!r} starts at {start:g}"
                yield warning("G8", f"{kind.__name__}.look", problem, f'Write bar=("{name}", {start:g})')


def _speeds(game: Context) -> Findings:
    source = game.source
    for write in (it for name in ("vx", "vy") for it in source.writes(name)):
        kinds, value = game.types.kinds(write.value), source.assigned(write)
        shown = f"`{ast.unparse(write)}`"
        if kinds and all(issubclass(it, Projectile) for it in kinds):
            yield source.warn("G8", write, f"{shown} only follows the flight", "Set its `angle` and `speed`")
        elif kinds and all(getattr(it, "body", None) for it in kinds) and _is_step(value, write.attr):
            problem = f"{shown} is in units a second, and physics multiplies it by `dt`"
            yield source.warn("G8", write, problem, "Leave out `* dt`")


def _crawls(game: Context) -> Findings:
    """A speed such as `5 * (keys.right - keys.left)` was meant for each frame."""
    source, tile = game.source, min(it.terrain.step for it in game.setup.maps.values())
    for write in (it for name in ("vx", "vy") for it in source.writes(name)):
        value = source.assigned(write)
        if not value or source.scope(write) not in game.moves.values() or len(source.writes(write.attr)) > 2:
            continue
        factors = (it for it in _factors(value) if not _is_of_keys(it))
        numbers = [game.types.number(it) for it in factors]
        speed = numbers[0] if len(numbers) == 1 else None
        if speed and 1 < speed <= min(_SPEED_FOR_A_FRAME, tile / 3):
            problem = (
                f"`{ast.unparse(write)}` is in units a second, of which a tile has {tile:g}, so it crawls"
            )
            yield source.warn("G8", write, problem, f"For {speed:g} a frame, write {speed * 60:g}")


def _races(game: Context) -> Findings:
    """Half a tile at every tick was meant for each second."""
    source, tile = game.source, min(it.terrain.step for it in game.setup.maps.values())
    tick = source.method(game.setup.plugin.game, "tick")
    if not tick or any(isinstance(it, ast.Return | ast.Continue) for it in ast.walk(tick)):
        return
    for loop in (
        it for it in tick.body if isinstance(it, ast.For) and game.types.room_method(it.iter) == "all"
    ):
        for step in loop.body:
            match step:
                case ast.AugAssign(ast.Attribute(owner, "x" | "y"), ast.Add() | ast.Sub(), value):
                    size = game.types.number(value)
                    if game.types.kinds(owner) and size and abs(size) >= tile / 2:
                        problem = f"`{ast.unparse(step)}` runs at every tick, so it races"
                        yield source.warn(
                            "G8", step, problem, f"For a speed a second, write `{ast.unparse(value)} * dt`"
                        )


def _upside_down(game: Context) -> Findings:
    source = game.source
    for write in (it for it in source.writes("vy") if source.scope(it) in game.moves.values()):
        if not (value := source.assigned(write)):
            continue
        factors = _factors(value)
        numbers = [game.types.number(it) for it in factors if not _is_of_keys(it)]
        if not (numbers and all(it and it > 0 for it in numbers)):
            continue
        keys = [ast.unparse(it) for it in factors if _is_of_keys(it)]
        if keys == ["keys.up - keys.down"]:
            yield source.warn(
                "G8", write, "y grows downwards, so `up` goes down", "Write `keys.down - keys.up`"
            )
        elif not keys and game.setup.plugin.gravity and _is_at_jump(write, game):
            fix = f"Write `-{ast.unparse(value)}`"
            yield source.warn("G8", write, "y grows downwards, so this jumps into the ground", fix)


def _is_at_jump(node: ast.AST, game: Context) -> bool:
    branches = (it for it in game.source.around(node) if isinstance(it, ast.If))
    tests = (it.test for it in branches if any(node in ast.walk(line) for line in it.body))
    held = {name_of(it) for test in tests for it in getattr(test, "values", [test])}
    return "on_ground" in held and not held.isdisjoint(("jump", "up"))


def _is_of_keys(node: ast.expr) -> bool:
    parts = [node.left, node.right] if isinstance(node, ast.BinOp) else [node]
    return all(isinstance(it, ast.Attribute) and name_of(it.value) == "keys" for it in parts)


def _delay(game: Context) -> Findings:
    rules = game.setup.plugin.rules
    delay = rules.delay if isinstance(rules, Respawn) and hasattr(rules, "delay") else None
    if isinstance(delay, int | float) and _DELAY_IN_MILLISECONDS <= delay < math.inf:
        fix = f"For milliseconds, write {delay / 1000:g}"
        yield warning("G8", "Plugin(rules=)", f"keeps the dead waiting for {delay:g} seconds", fix)


def _deadlines(game: Context) -> Findings:
    """A field that is compared with the time, but is set from `dt`."""
    source = game.source
    for test in source.all(ast.Compare):
        sides = {name_of(it) for it in (test.left, *test.comparators)}
        for write in (it for name in sorted(sides) if "time" in sides for it in source.writes(name)):
            match source.assigned(write):
                case ast.BinOp(ast.Name("dt"), ast.Add(), wait) | ast.BinOp(wait, ast.Add(), ast.Name("dt")):
                    if game.types.number(wait):
                        now = "time" if source.scope(write) in game.moves.values() else "self.room.time"
                        fix = f"Write `{now} + {ast.unparse(wait)}`"
                        yield source.warn("G8", write, "`dt` is the length of a tick, and not the time", fix)


def _is_step(value: ast.expr | None, speed: str) -> bool:
    """Whether it is a multiple of `dt` that owes nothing to the old speed."""
    return bool(
        value and "dt" in map(name_of, _factors(value)) and speed not in map(name_of, ast.walk(value))
    )


def _factors(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.BinOp(left, ast.Mult(), right):
            return [*_factors(left), *_factors(right)]
    return [node]
