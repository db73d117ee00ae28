"""Rule G7: tests that are never true, or always."""

import ast
from collections.abc import Iterator
from typing import Any

from vimp_host.game.entity import Entity
from vimp_host.game.findings import Findings
from vimp_host.game.player import Keys, Player
from vimp_host.game.review.context import Context, PlacedMistakes
from vimp_host.game.review.source import name_of, number_in
from vimp_host.game.room import Hit, Room


def check_conditions(game: Context) -> Findings:
    for rule in (
        _mismatched,
        _never_equal,
        _stepped_over,
        _past_zero,
        _exact_types,
        _always_true,
        _contacts,
        _hits,
    ):
        for node, problem, fix in rule(game):
            yield game.source.warn("G7", node, f"`{ast.unparse(node)}` {problem}", fix)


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


def _past_zero(game: Context) -> PlacedMistakes:
    """A field that only falls, by a step that does not divide its default, and is tested for 0."""
    source, types = game.source, game.types
    for test in source.all(ast.Compare):
        match test:
            case ast.Compare(ast.Attribute(owner, name), [ast.Eq()], [ast.Constant(0)]):
                changes = [source.parent(it) for it in source.writes(name)]
                # Setting it to the default again, as a medkit may, leaves the steps as they were.
                fields = (kind.__dataclass_fields__.get(name) for kind in types.kinds(owner))
                starts = {it.default for it in fields if it}
                steps = [it for it in changes if not _sets_one_of(it, starts, game)]
                match steps, [*starts]:
                    case [ast.AugAssign(target, ast.Sub(), value)], [int(start)]:
                        if start % (types.number(value) or 1):
                            field, step = ast.unparse(target), ast.unparse(value)
                            fix = f"Write `{field} = max(0, {field} - {step})`"
                            yield test, f"is never true, as steps of {step} from {start} miss 0", fix


def _sets_one_of(change: ast.AST | None, values: set[Any], game: Context) -> bool:
    number = game.types.number(change.value) if isinstance(change, ast.Assign) else None
    return number is not None and number in values


def _exact_types(game: Context) -> PlacedMistakes:
    """`is` shows that the author means one class alone, and so does a mention of the subclass."""
    for test in game.source.all(ast.Compare):
        match test:
            case ast.Compare(ast.Call(ast.Name("type"), [tested]), [ast.Eq()], [named]):
                if not (kind := game.types.kind(named)):
                    continue
                mentioned = {name_of(it) for it in ast.walk(game.source.scope(test))}
                for left_out in [it for it in _family(kind, game) if it.__name__ not in mentioned][:1]:
                    fix = f"Write `isinstance({ast.unparse(tested)}, {ast.unparse(named)})`"
                    yield test, f"is false for a {left_out.__name__}", fix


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
    """A hook's parameters, and its tests for classes of entity. Nothing if it may swap them first."""
    written = game.source.method(game.setup.plugin.game, hook)
    if not written or game.source.uses(hook):
        return [], []
    names, nodes = [it.arg for it in written.args.args[1:]], [*ast.walk(written)]
    swaps = [it for it in nodes if isinstance(it, ast.Name) and type(it.ctx) is ast.Store and it.id in names]
    tests = [*_tests([it for it in nodes if isinstance(it, ast.Call)], game)]
    if any(swap.lineno <= call.lineno for swap in swaps for call, *_ in tests):
        return [], []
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
