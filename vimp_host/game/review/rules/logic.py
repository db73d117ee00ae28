"""Rule G7: statements that change nothing."""

import ast
from typing import Any

from vimp_host.game.entity import Entity
from vimp_host.game.findings import Findings
from vimp_host.game.game import Game
from vimp_host.game.review.context import Context, PlacedMistakes
from vimp_host.game.review.source import name_of, number_in
from vimp_host.game.room import Room

_REMOVE = "Call room.remove"


def check_logic(game: Context) -> Findings:
    for rule in _idle, _assignments, _unread_lists, _overwritten, _results:
        for node, problem, fix in rule(game):
            yield game.source.warn("G7", node, f"`{ast.unparse(node)}` {problem}", fix)


def _idle(game: Context) -> PlacedMistakes:
    source, types = game.source, game.types
    for statement in source.all(ast.Expr):
        match node := statement.value:
            case ast.Compare(_, [ast.Eq()]):
                yield node, "compares, and changes nothing", "To set it, write one `=`"
            case ast.BinOp(ast.Attribute() as left, operator, right):
                change = ast.unparse(ast.AugAssign(left, operator, right))
                yield node, "changes nothing", f"Write `{change}`"
            case ast.Attribute(owner, name) if types.is_a(owner, Game) or types.is_a(owner, Entity):
                if any(source.method(it, name) for it in types.kinds(owner) or [game.setup.plugin.game]):
                    yield node, "is not called", "Add brackets"
            case ast.Call(ast.Attribute(listed, name)) if types.room_method(listed) == "all":
                fix = "Call room.add" if name in ("append", "extend") else _REMOVE
                yield node, "changes only a copy of the room's list", fix
            case ast.Call(ast.Attribute(ast.Attribute(owner, "players"))) if types.is_a(owner, Room):
                yield (
                    node,
                    "changes only a copy of the room's list",
                    "Call room.kill, room.bench or room.set_bots",
                )
    for line in (it for it in source.all(ast.AnnAssign) if not it.value):
        if isinstance(line.target, ast.Attribute | ast.Subscript) and _is_value(line.annotation):
            yield line, "changes nothing", "Write `=` in place of the colon"
    for deletion in source.all(ast.Delete):
        if any(isinstance(it, ast.Name) and types.is_a(it, Entity) for it in deletion.targets):
            yield deletion, "forgets only the name, and the entity stays", _REMOVE


def _is_value(annotation: ast.expr) -> bool:
    is_sum = isinstance(annotation, ast.BinOp) and not isinstance(annotation.op, ast.BitOr)
    return is_sum or number_in(annotation) is not None


def _assignments(game: Context) -> PlacedMistakes:
    source, types = game.source, game.types
    for node in source.all(ast.Assign):
        match node.targets[0], node.value:
            case ast.Attribute() | ast.Subscript() as target, ast.UnaryOp(ast.UAdd(), amount) as value:
                if value.col_offset <= (target.end_col_offset or 0) + len(" ="):
                    fix = f"Write `{ast.unparse(target)} += {ast.unparse(amount)}`"
                    yield node, "sets it, and adds nothing", fix
            case ast.Name(name), ast.Constant(None):
                loops = (it for it in source.around(node) if isinstance(it, ast.For))
                loop = next((it for it in loops if name_of(it.target) == name), None)
                if loop and types.is_a(loop.target, Entity) and not _is_read_after(name, node, game):
                    yield node, "forgets only the name, and the entity stays", _REMOVE


def _is_read_after(name: str, node: ast.stmt, game: Context) -> bool:
    uses = (it for it in ast.walk(game.source.scope(node)) if isinstance(it, ast.Name) and it.id == name)
    return any(it.lineno > node.lineno for it in uses)


def _unread_lists(game: Context) -> PlacedMistakes:
    """A list in `think` that is only ever added to."""
    source = game.source
    think = source.method(game.setup.plugin.game, "think")
    for line in source.all(ast.Assign):
        target, scope = line.targets[0], source.scope(line)
        if scope is not think or not isinstance(line.value, ast.List | ast.Set | ast.ListComp):
            continue
        reads = (it for it in ast.walk(scope) if isinstance(it, ast.Name) and type(it.ctx) is ast.Load)
        uses = (source.parent(it) or it for it in reads if it.id == name_of(target))
        if isinstance(target, ast.Name) and all(name_of(it) in ("append", "extend", "add") for it in uses):
            yield target, "is never returned, so the bot holds none of it", f"End with `return {target.id}`"


def _overwritten(game: Context) -> PlacedMistakes:
    """`move` runs just before physics, so a speed that it always sets is the only one that counts."""
    source, types = game.source, game.types
    if any(it.arg == "remains" for it in source.all(ast.keyword)):
        return  # `move` leaves the dead alone.
    fix = "Keep it in a field of its own, and add that to the speed in `move`"
    lost = {name: _always_set(name, game) for name in ("vx", "vy")}
    for name, actors in lost.items():
        for write in source.writes(name):
            kinds, value = types.kinds(write.value), source.assigned(write)
            is_stop = isinstance(value, ast.Constant) and not value.value
            in_move = any(source.scope(write) is it for it in game.moves.values())
            if kinds and {*kinds} <= actors and not is_stop and not in_move:
                yield write, "is lost, because `move` sets it afresh at every tick", fix
    for kind in lost["vy"] if game.setup.plugin.gravity else ():
        move = game.moves[game.setup.motions[kind].move]
        for write in (it for it in source.writes("vy") if source.scope(it) is move and _falls(kind)):
            yield write, "is set at every tick, which undoes gravity", "Set it only at a jump"
    for call in (it for it in source.all(ast.Call) if types.room_method(it) == "push" and it.args):
        if (kinds := types.kinds(call.args[0])) and {*kinds} <= lost["vx"] & lost["vy"]:
            yield call.func, "is lost, because `move` sets the speed afresh at every tick", fix


def _results(game: Context) -> PlacedMistakes:
    for result in game.source.all(ast.Return):
        is_value = isinstance(result.value, ast.Tuple | ast.BinOp)
        if is_value and game.source.scope(result) in game.moves.values():
            yield result, "gives a result, which is ignored", "Set fields, as in `me.vx = 200`"


def _falls(kind: Any) -> bool:
    return bool(kind.body) and kind.body.kind == "dynamic"


def _always_set(name: str, game: Context) -> set[type]:
    """The classes that are only ever actors, and whose `move` sets that field whatever it was."""
    source, found = game.source, set()
    for kind, motion in game.setup.motions.items():
        written = game.moves.get(motion.move)
        if (
            not written
            or name in motion.move.reads
            or any(type(it) is ast.Return for it in ast.walk(written))
        ):
            continue
        added = (it for it in source.all(ast.Call) if game.types.room_method(it) == "add" and it.args)
        targets = (it for line in written.body if isinstance(line, ast.Assign) for it in ast.walk(line))
        is_set = any(it in source.writes(name) for it in targets)
        if is_set and not any(kind in game.types.kinds(it.args[0]) for it in added):
            found.add(kind)
    return found
