"""Rule G9: places that their author cannot have meant, and gaps in a map's outer wall."""

import ast
from itertools import pairwise
from typing import Any

from vimp_host.game.entity import Entity, Record, field_names, looks_of
from vimp_host.game.findings import Findings
from vimp_host.game.projectile import Projectile
from vimp_host.game.review.context import Context, Mistakes
from vimp_host.game.review.source import name_of, number_in
from vimp_host.world.maps.text import text_map
from vimp_host.world.terrain import Terrain


def check_places(game: Context) -> Findings:
    for call in game.source.all(ast.Call):
        for problem, fix in [*_mistakes(call, game)][:1]:
            yield game.source.warn("G9", call, f"`{ast.unparse(call)}` {problem}", fix)
        if game.types.value(call.func) is text_map and call.args:
            yield from (game.source.warn("G9", call, *it) for it in [*_gaps(call, game)][:1])


def _mistakes(call: ast.Call, game: Context) -> Mistakes:
    kind = game.types.kind(call.func)
    if game.types.room_method(call) == "add" and call.args and _has_fixed_maps(game):
        yield from _in_tiles(call.args[0], game)
    if game.types.room_method(call) == "teleport" and len(call.args) == 3:
        x, y = map(number_in, call.args[1:])
        if x is not None and y is not None and not _terrains_holding(x, y, game) and _has_fixed_maps(game):
            yield _off_the_map(game)
    elif kind and not game.source.method(kind, "__init__"):
        yield from _misordered(call, kind)
        if issubclass(kind, Entity) and not issubclass(kind, Projectile) and _has_fixed_maps(game):
            yield from _misplaced(call, kind, game)


def _in_tiles(made: ast.expr, game: Context) -> Mistakes:
    """A random place that cannot leave the map's first tile, which is a wall."""
    if not (isinstance(made, ast.Call) and _takes_a_place(made.func, game)):
        return
    if len(place := made.args[:2]) < 2 or ast.Call not in map(type, place):
        return
    limits = [_upper_limit(it, game) for it in place]
    terrains = [it.terrain for it in game.setup.maps.values()]
    if all(limit and limit < it.step and not it.is_open(1, 1) for limit in limits for it in terrains):
        yield _in_the_corner(terrains[0])


def _takes_a_place(maker: ast.expr, game: Context) -> bool:
    """It is one of the game's classes, or is chosen among them, and their fields start with `x` and `y`."""
    named = (it for origin in game.types.sources(maker) for it in ast.walk(origin))
    kinds = [*filter(None, map(game.types.kind, named))]
    return bool(kinds) and all(field_names(it)[:2] == ["x", "y"] for it in kinds)


def _upper_limit(node: ast.expr, game: Context) -> float | None:
    match node:
        case ast.Call(ast.Attribute(_, "uniform" | "randint" | "randrange"), [most] | [_, most, *_]):
            return game.types.number(most)
    return game.types.number(node)


def _in_the_corner(terrain: Terrain) -> tuple[str, str]:
    return "is in the wall at the map's corner", f"Count in world units, of which a tile has {terrain.step:g}"


def _misordered(call: ast.Call, kind: type[Record]) -> Mistakes:
    """Arguments fill the fields in their order, which starts with those of the base."""
    order, given = field_names(kind), [name_of(it) for it in call.args[:2]]
    is_point = given == ["x", "y"] or any(map(_is_random_point, call.args[:1]))
    is_named = any(it.arg in ("x", "y") for it in call.keywords)
    if is_point and {"x", "y"} <= {*order} and order[:2] != ["x", "y"] and not is_named:
        yield f"fills `{order[0]}` and `{order[1]}`", "Declare `x` and then `y` first, or pass them by name"


def _is_random_point(node: ast.expr) -> bool:
    return isinstance(node, ast.Starred) and name_of(getattr(node.value, "func", node)) == "random_point"


def _misplaced(call: ast.Call, kind: Any, game: Context) -> Mistakes:
    """Only where the place is written out, and the entity goes straight into the room."""
    source, parent = game.source, game.source.parent(call)
    if ast.Starred in map(type, call.args) or not all(it.arg for it in call.keywords):
        return
    given = dict(zip(field_names(kind), call.args, strict=False)) | {it.arg: it.value for it in call.keywords}
    fields = kind.__dataclass_fields__
    x, y = (number_in(given[it]) if it in given else getattr(fields.get(it), "default", None) for it in "xy")
    if not (isinstance(x, int | float) and isinstance(y, int | float) and looks_of(kind)):
        return
    if any(game.types.may_be(it.value, [kind]) for name in "xy" for it in source.writes(name)):
        return
    terrains = _terrains_holding(x, y, game)
    is_open = any(it.is_open(x, y, level) for it in terrains for level in range(it.level_count))
    if isinstance(parent, ast.Return) and source.scope(call) is source.method(
        game.setup.plugin.game, "spawn"
    ):
        if kind.body and not is_open and "teleport" not in source.attributes:
            where = "in a wall" if terrains else "off the map"
            yield f"starts the player {where}", f"Use the spawn point: `{kind.__name__}(at.x, at.y)`"
    elif parent and game.types.room_method(parent) == "add" and not is_open and not kind.body:
        if not terrains:
            yield _off_the_map(game)
        elif 0 < min(x, y) <= max(x, y) < terrains[0].step / 2:
            yield _in_the_corner(terrains[0])


def _has_fixed_maps(game: Context) -> bool:
    return game.source.attributes.keys().isdisjoint(("replace_map", "set_wall"))


def _terrains_holding(x: float, y: float, game: Context) -> list[Terrain]:
    terrains = (it.terrain for it in game.setup.maps.values())
    return [it for it in terrains if 0 <= x <= it.width and 0 <= y <= it.height]


def _off_the_map(game: Context) -> tuple[str, str]:
    terrain = next(iter(game.setup.maps.values())).terrain
    return "is off the map", f"Keep x from 0 to {terrain.width:g}, and y from 0 to {terrain.height:g}"


def _gaps(call: ast.Call, game: Context) -> Mistakes:
    """A short row is filled out with ground, which opens a map that has a wall all round."""
    picture = game.types.value(call.args[0]) or getattr(call.args[0], "value", None)
    rows = [it.rstrip() for it in picture.splitlines() if it.strip()] if isinstance(picture, str) else []
    if not all(row.lstrip()[0] == row[-1] == "#" for row in rows):
        return
    for number, pair in enumerate(pairwise(rows)):
        short, long = sorted(pair, key=len)
        if long[len(short) :].strip("# "):
            problem = f"the map has a gap in its wall, as rows {number} and {number + 1} differ in length"
            yield problem, "Make them equally long. Rows count from 0"
