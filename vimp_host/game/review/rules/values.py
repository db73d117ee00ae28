"""Rule G10: values that do not suit their place, such as a fraction in a `u8`, or None before a dot."""

import ast
from collections.abc import Iterator

from vimp_host.game.entity import field_names
from vimp_host.game.findings import Findings
from vimp_host.game.player import Player
from vimp_host.game.projectile import Projectile
from vimp_host.game.review.context import Context, PlacedMistakes
from vimp_host.game.review.rules.names import looked_up
from vimp_host.game.review.source import name_of, number_in
from vimp_host.game.room import Room
from vimp_host.wire.fields import FLAG, TEXT, FieldType

_BRANCHES = (ast.If, ast.IfExp, ast.While, ast.BoolOp, ast.Try, ast.With, ast.Match)
_EXITS = (ast.Return, ast.Continue, ast.Break, ast.Raise, ast.Assert)


def check_values(game: Context) -> Findings:
    for rule in _fields, _scores, _killers, _actors, _misses:
        for node, problem, fix in rule(game):
            yield game.source.warn("G10", node, problem, fix)


def _stored(target: ast.AST, game: Context) -> ast.expr | None:
    """What it is given, with `a += b` as `a + b`."""
    change = game.source.parent(target)
    if isinstance(change, ast.AugAssign) and change.target is target:
        return ast.BinOp(change.target, change.op, change.value)
    return game.source.assigned(target)


def _given(game: Context) -> Iterator[tuple[ast.AST, str, FieldType, ast.expr]]:
    """Each value for a sent field, with its place and the field's name and type."""
    source, types = game.source, game.types
    for write in (it for name in source.attributes for it in source.writes(name)):
        wires = {kind._wire.get(write.attr) for kind in types.kinds(write.value)}
        # A later line may round it, before any frame is sent.
        later = (it for it in source.writes(write.attr) if it.lineno >= write.lineno)
        values = (source.assigned(it) for it in later if source.scope(it) is source.scope(write))
        if any(isinstance(it, ast.Call) and name_of(it.func) in ("int", "round") for it in values):
            continue
        if len(wires) == 1 and (wire := wires.pop()) and (value := _stored(write, game)):
            yield write, write.attr, wire, value
    for call in source.all(ast.Call):
        kind = types.kind(call.func)
        if kind and not any(source.method(kind, it) for it in ("__init__", "__post_init__")):
            placed = [] if ast.Starred in map(type, call.args) else call.args
            named = [
                *zip(field_names(kind), placed, strict=False),
                *((str(it.arg), it.value) for it in call.keywords),
            ]
            yield from ((it, name, kind._wire[name], it) for name, it in named if name in kind._wire)


def _fields(game: Context) -> PlacedMistakes:
    for node, name, wire, value in _given(game):
        if wire is TEXT and number_in(value) is not None:
            yield node, f"`{name}` holds text, and is given a number", "Put it in quotes"
        elif wire in (TEXT, FLAG):
            continue
        elif _is_text(value):
            yield (
                node,
                f"`{name}` holds a number, and is given text",
                f"Give it a number, or declare `{name}: text`",
            )
        elif not wire.is_float and _is_fraction(value, name, game):
            problem = f"`{name}` is given a fraction, but {wire.name} holds whole numbers"
            yield node, problem, f"Declare `{name}: f32`, or round the value"


def _is_text(value: ast.expr | None) -> bool:
    match value:
        case ast.Constant(str()) | ast.JoinedStr() | ast.Call(ast.Name("str")):
            return True
        case ast.BinOp(one, ast.Add(), other) | ast.IfExp(_, one, other):
            return _is_text(one) or _is_text(other)
    return False


def _is_fraction(value: ast.expr, field: str, game: Context) -> bool:
    """Half of something may well be whole, unless it is the field itself that is halved again and again."""
    match value:
        case ast.Name("dt"):
            return True
        case ast.Call(ast.Attribute(ast.Attribute(_, "random"), "random" | "uniform" | "gauss")):
            return True
        case ast.Call(ast.Name("min" | "max" | "abs"), parts):
            return any(_is_fraction(it, field, game) for it in parts)
        case ast.BinOp(one, ast.Add() | ast.Sub(), other) | ast.IfExp(_, one, other):
            return _is_fraction(one, field, game) or _is_fraction(other, field, game)
        case ast.BinOp(one, ast.Div(), other):
            return name_of(one) == field and bool(number_in(other))
        case ast.BinOp(one, ast.Mult(), other):
            is_own = field in (name_of(one), name_of(other))
            factors = (it for it in (one, other) if is_own or game.types.number(it) is None)
            return any(_is_fraction(it, field, game) for it in factors)
    return bool((game.types.number(value) or 0) % 1)


def _scores(game: Context) -> PlacedMistakes:
    source, column = game.source, game.setup.config.stat.get("score")
    if column and column.body_method != "+":
        return
    scores: list[ast.AST] = [it for it in source.writes("score") if game.types.is_a(it.value, Player)]
    scores += [it for key, it in looked_up("stats", Player, game) if getattr(key, "value", None) == "score"]
    scores += [it for _, it in looked_up("scores", Room, game)]
    for score in scores:
        if isinstance(getattr(score, "ctx", None), ast.Store) and _is_text(_stored(score, game)):
            problem = f"`{ast.unparse(score)}` is given text, but scores are added and ranked"
            yield score, problem, "Give it a number. Text can go in the panel"


def _is_unguarded(node: ast.AST, game: Context, idle_tests: tuple[str, ...] = ()) -> bool:
    """Whether it is reached whatever the values are. The `idle_tests` let None through."""
    scope = game.source.scope(node)
    for outer in game.source.around(node):
        if outer is scope:
            break
        test = getattr(outer, "test", None)
        is_idle = test and (node in ast.walk(test) or ast.unparse(test) in idle_tests)
        is_first = isinstance(outer, ast.BoolOp) and node in ast.walk(outer.values[0])
        is_filtered = any(it.ifs for it in getattr(outer, "generators", ()))
        if is_filtered or (isinstance(outer, _BRANCHES) and not (is_idle or is_first)):
            return False
    return not any(isinstance(it, _EXITS) and it.lineno < node.lineno for it in ast.walk(scope))  # type: ignore[attr-defined]


def _dotted(game: Context) -> Iterator[ast.expr]:
    """Whatever has an attribute taken of it."""
    return (it.value for it in game.source.all(ast.Attribute))


def _killers(game: Context) -> PlacedMistakes:
    source, plugin = game.source, game.setup.plugin
    kills = (it for it in source.all(ast.Call) if game.types.room_method(it) == "kill")
    if not (blameless := next((it for it in kills if _may_lack_killer(it, game)), None)):
        return
    for hook in (source.method(it, "on_death") for it in (plugin.game, type(plugin.rules))):
        if not hook or len(hook.args.args) != 3:
            continue
        _, victim, killer = (it.arg for it in hook.args.args)
        uses = [it for it in ast.walk(hook) if isinstance(it, ast.Name) and it.id == killer]
        if any(isinstance(it.ctx, ast.Store) for it in uses):
            continue
        pairs = (killer, victim), (victim, killer)
        idle = tuple(f"{one} {test} {other}" for one, other in pairs for test in ("!=", "is not"))
        owners = (it for it in uses if isinstance(source.parent(it), ast.Attribute))
        for use in [it for it in owners if _is_unguarded(it, game, idle)][:1]:
            problem = f"`{killer}` can be None after the room.kill on line {blameless.lineno}"
            yield use, problem, f"Check `if {killer}` first"


def _may_lack_killer(kill: ast.Call, game: Context) -> bool:
    """A projectile may outlast its player's stay."""
    by = next(iter([*kill.args[1:], *(it.value for it in kill.keywords if it.arg in ("by", None))]), None)
    if isinstance(by, ast.Attribute):
        return by.attr == "player" and game.types.is_a(by.value, Projectile)
    return ast.Starred not in map(type, kill.args) and (by is None or isinstance(by, ast.Constant))


def _actors(game: Context) -> PlacedMistakes:
    for node in _dotted(game):
        if not (isinstance(node, ast.Attribute) and node.attr == "actor"):
            continue
        loops = (it for it in game.source.around(node) if isinstance(it, ast.For))
        loop = next((it for it in loops if ast.unparse(it.target) == ast.unparse(node.value)), None)
        if not (loop and isinstance(loop.iter, ast.Attribute) and loop.iter.attr == "players"):
            continue
        spawns = any(game.types.room_method(it) == "spawn" for it in ast.walk(loop))
        if game.types.is_a(loop.iter.value, Room) and not spawns and _is_unguarded(node, game):
            problem = f"`{ast.unparse(node)}` is None for spectators and the dead"
            yield node, problem, f"Check `if {ast.unparse(node)}` first"


def _misses(game: Context) -> PlacedMistakes:
    for node in (it for it in _dotted(game) if isinstance(it, ast.Attribute) and it.attr == "entity"):
        is_of_ray = all(game.types.room_method(it) == "ray" for it in game.types.sources(node.value))
        if is_of_ray and _is_unguarded(node, game):
            yield (
                node,
                f"`{ast.unparse(node)}` is None when the ray misses",
                f"Check `if {ast.unparse(node)}` first",
            )
