"""Rule G7: statements that change nothing, and tests that are never true."""

import ast
from collections.abc import Iterator
from typing import Any

from vimp_host.game.entity import Entity
from vimp_host.game.findings import Findings
from vimp_host.game.game import Game
from vimp_host.game.player import Keys, Player
from vimp_host.game.review.context import Context, PlacedMistakes
from vimp_host.game.review.source import name_of, number_in
from vimp_host.game.room import Hit, Room

_REMOVE = "Call room.remove"


def check_logic(game: Context) -> Findings:
    for rule in (
        _idle,
        _assignments,
        _mismatched,
        _never_equal,
        _stepped_over,
        _always_true,
        _contacts,
        _hits,
        _overwritten,
        _results,
    ):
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


def _never_equal(game: Context) -> PlacedMistakes:
    types = game.types
    for test in (it for it in game.source.all(ast.Compare) if len(it.ops) == 1):
        if not isinstance(test.ops[0], ast.Eq | ast.NotEq | ast.Is | ast.IsNot):
            continue
        one, other = test.left, test.comparators[0]
        shown, value = ast.unparse(one), other.value if isinstance(other, ast.Constant) else None
        is_time = isinstance(one, ast.Attribute) and one.attr == "time" and types.is_a(one.value, Room)
        if type(value) is bool and types.is_query(one):
            yield test, f"compares a list with {value}", f"Write `if {'' if value else 'not '}{shown}`"
        elif isinstance(value, str) and types.is_a(one, Player):
            yield test, "compares a player with text", f"Write `{shown}.name`, or `{shown}.team`"
        elif isinstance(value, str) and types.is_a(one, Keys):
            yield test, "compares all the keys with text", f"Write `{shown}.{value}`"
        elif is_time and isinstance(test.ops[0], ast.Eq) and (seconds := number_in(other)):
            yield (
                test,
                "may never be true, as time goes in steps",
                f"Call room.after({seconds:g}, ...) in `start`",
            )


def _stepped_over(game: Context) -> PlacedMistakes:
    """A field that changes only in steps of `dt`, and is tested for one exact value."""
    source = game.source
    for test in source.all(ast.Compare):
        match test:
            case ast.Compare(ast.Attribute(owner, name), [ast.Eq()], [value]) if number_in(value):
                changes = [source.parent(it) for it in source.writes(name)]
                steps = [
                    it
                    for it in changes
                    if isinstance(it, ast.AugAssign) and isinstance(it.value, ast.BinOp | ast.Name)
                ]
                timed = [
                    it for it in steps if "dt" in map(name_of, [it.value, *ast.iter_child_nodes(it.value)])
                ]
                if game.types.kinds(owner) and changes and timed == changes:
                    yield test, f"may never be true, as `{name}` goes in steps", "Write `>=` or `<=`"


def _always_true(game: Context) -> PlacedMistakes:
    for branch in game.source.all(ast.If):
        match branch.test:
            case ast.BoolOp(ast.Or(), [ast.Compare(left, [ast.Eq()], [first]), *others]):
                if all(
                    isinstance(it, ast.Constant) and type(it.value) in (str, int) and it.value
                    for it in others
                ):
                    meant = ast.Compare(left, [ast.In()], [ast.Tuple([first, *others])])
                    yield branch.test, "is always true", f"Write `{ast.unparse(meant)}`"


def _tests(within: list[ast.Call], game: Context) -> Iterator[tuple[ast.Call, ast.expr, type]]:
    """Each `isinstance` for one class, with what it tests."""
    for call in (it for it in within if name_of(it.func) == "isinstance" and len(it.args) == 2):
        if isinstance(kind := game.types.value(call.args[1]), type):
            yield call, call.args[0], kind


def _mismatched(game: Context) -> PlacedMistakes:
    types = game.types
    for call, tested, kind in _tests(game.source.all(ast.Call), game):
        shown = ast.unparse(tested)
        if kind is Player and types.is_a(tested, Entity):
            yield call, f"is never true, as `{shown}` is an entity", "Test for the class of players' actors"
        for base, member in (Player, "actor"), (Hit, "entity"):
            if issubclass(kind, Entity) and types.is_a(tested, base):
                yield call, f"is never true, as `{shown}` is a {base.__name__}", f"Test `{shown}.{member}`"
    for test in game.source.all(ast.Compare):
        if len(test.ops) > 1 or not isinstance(test.ops[0], ast.Eq | ast.NotEq | ast.Is | ast.IsNot):
            continue
        for one, other in (test.left, test.comparators[0]), (test.comparators[0], test.left):
            shown, kind = ast.unparse(one), types.value(other)
            if not types.is_a(one, Entity):
                continue
            if types.is_a(other, Player):
                yield test, "compares an entity with a player", f"Write `{shown}.player`"
            elif isinstance(kind, type):
                yield test, "compares an entity with a class", f"Write `isinstance({shown}, {kind.__name__})`"
            elif isinstance(other, ast.Constant) and isinstance(other.value, str):
                yield test, "compares an entity with text", f"Write `isinstance({shown}, TheClass)`"


def _tests_in(hook: str, game: Context) -> tuple[list[str], list[tuple[ast.Call, str, Any]]]:
    """A hook's parameters, and its tests for classes of entity. Nothing if it may swap them."""
    written = game.source.method(game.setup.plugin.game, hook)
    if not written or game.source.uses(hook):
        return [], []
    names, nodes = [it.arg for it in written.args.args[1:]], [*ast.walk(written)]
    if any(isinstance(it, ast.Name) and type(it.ctx) is ast.Store and it.id in names for it in nodes):
        return [], []
    tests = _tests([it for it in nodes if isinstance(it, ast.Call)], game)
    return names, [(call, ast.unparse(it), kind) for call, it, kind in tests if issubclass(kind, Entity)]


def _family(base: type, game: Context) -> list[Any]:
    return [it for it in game.setup.kinds if issubclass(it, base)]


def _contacts(game: Context) -> PlacedMistakes:
    names, tests = _tests_in("on_contact", game)
    place, pairs = game.setup.kinds.index, dict[tuple[Any, Any], ast.AST]()
    for call, tested, kind in tests:
        if tested in names and not any(it.body for it in _family(kind, game)):
            fix = "Give it `body = Body()`, or use room.touching in `tick`"
            yield call, f"is never true, as {kind.__name__} has no body", fix
        elif tested == names[0] and isinstance(both := game.source.parent(call), ast.BoolOp):
            others = (it for test, name, it in tests if [name] == names[1:2] and test in both.values)
            pairs |= {(kind, it): both for it in others if isinstance(both.op, ast.And)}
    for (first, second), both in pairs.items():
        is_met = any(place(a) <= place(b) for a in _family(first, game) for b in _family(second, game))
        if not is_met and (second, first) not in pairs:
            problem = f"is never true, as `{names[0]}` is the one whose class is declared first"
            yield both, problem, f"Swap `{names[0]}` and `{names[1]}`"


def _hits(game: Context) -> PlacedMistakes:
    names, tests = _tests_in("on_hit", game)
    targets = [it for kind in game.setup.projectiles for it in _targets(kind, game)]
    for call, _, kind in tests:
        written = game.types.sources(call.args[0])
        is_target = written and all(ast.unparse(it) == f"{names[-1]}.entity" for it in written)
        if is_target and not any(issubclass(it, kind) for it in targets):
            fix = f"List it in the projectile's `hits`, as in `hits = {kind.__name__}`"
            yield call, "is never true, as no projectile hits that class", fix


def _targets(projectile: Any, game: Context) -> list[Any]:
    hits = projectile.hits
    bases = game.types.actors if hits is None else hits if isinstance(hits, list | tuple) else [hits]
    return [it for base in bases for it in _family(base, game)]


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
