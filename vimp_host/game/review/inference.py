"""Works out from the source what an expression holds, where that is plain."""

import ast
import inspect
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from vimp_host.game.entity import Entity, Record
from vimp_host.game.game import Game
from vimp_host.game.player import Keys, Player
from vimp_host.game.projectile import Projectile
from vimp_host.game.review.source import Source, name_of, number_in
from vimp_host.game.room import Hit, Room
from vimp_host.game.rules import Rules
from vimp_host.game.setup import Setup
from vimp_host.game.view import Camera
from vimp_host.world.terrain import Spawn, Terrain

Types = frozenset[type]
_UNKNOWN: Types = frozenset([object])
_OF_HOOKS: dict[str, type] = {
    **dict.fromkeys(("player", "bot", "victim", "killer"), Player),
    "at": Spawn,
    "hit": Hit,
    "projectile": Projectile,
    "a": Entity,
    "b": Entity,
}
_MEMBERS: dict[tuple[type, str], type] = {
    (Game, "room"): Room,
    (Rules, "room"): Room,
    (Room, "host"): Player,
    (Room, "map"): Terrain,
    (Player, "keys"): Keys,
    (Player, "camera"): Camera,
    (Entity, "player"): Player,
    (Hit, "entity"): Entity,
}
_KIND_ARGUMENT = {"all": 0, "touching": 1, "overlap": 3}


def reordered(hook: ast.FunctionDef, due: list[str]) -> list[str] | None:
    """Its parameters as they were meant, if one has the name that is `due` in another place."""
    given = [it.arg for it in hook.args.args]
    if len(given) != len(due) or hook.name == "on_contact":
        return None
    own = iter(it for it in given if it not in due)
    meant = [it if it in given else next(own) for it in due]
    return None if meant == given else meant


class Inference:
    """An answer lists every class that the expression may be an instance of. `object` is anything."""

    def __init__(self, source: Source, setup: Setup) -> None:
        self._source, self._setup = source, setup
        self._known: dict[tuple[ast.AST, bool], Types] = {}
        self._bindings: defaultdict[tuple[ast.AST, str], list[ast.AST]] = defaultdict(list)
        for name in (it for it in source.all(ast.Name) if isinstance(it.ctx, ast.Store)):
            self._bindings[source.scope(name), name.id].append(name)
        for parameter in source.all(ast.arg):
            self._bindings[source.scope(parameter), parameter.arg].append(parameter)

    def is_a(self, node: ast.AST, base: type) -> bool:
        types = self._infer(node)
        return bool(types) and all(base in it.__mro__ for it in types)

    def may_be(self, node: ast.AST, kinds: Iterable[type]) -> bool:
        bases = self._infer(node) or _UNKNOWN
        return any(base in kind.__mro__ for base in bases for kind in kinds)

    def is_unknown(self, node: ast.AST) -> bool:
        return object in (self._infer(node) or _UNKNOWN)

    def kinds(self, node: ast.AST) -> list[Any]:
        """The game's classes that it may be, if it is surely an entity or an event."""
        return [it for it in self._setup.kinds if self.may_be(node, [it])] if self.is_a(node, Record) else []

    def value(self, node: ast.AST | None) -> Any:
        """The global that it names, unless a local hides that."""
        is_local = isinstance(node, ast.Name) and self._local_bindings(node)
        return None if is_local else self._source.global_value(node)

    def kind(self, node: ast.AST | None) -> Any:
        """The game's class that it names, if any. A global such as an array cannot be compared with `==`."""
        value = self.value(node)
        return next((it for it in self._setup.kinds if it is value), None)

    def sources(self, node: ast.expr) -> list[ast.expr]:
        """What a local is assigned, or else the expression itself."""
        bindings = self._local_bindings(node) if isinstance(node, ast.Name) else []
        return [self._source.assigned(it) or node for it in bindings] or [node]

    @property
    def actors(self) -> Iterable[type]:
        spawned = self._returned(self._source.method(self._setup.plugin.game, "spawn"))
        return spawned if spawned and all(Entity in it.__mro__ for it in spawned) else [self._setup.actor]

    def number(self, node: ast.expr) -> float | None:
        """The one that is written there, or that a constant holds."""
        value = self.value(node)
        return value if isinstance(value, int | float) else number_in(node)

    def is_query(self, node: ast.AST) -> bool:
        """Whether it asks the room for a list of entities."""
        return self.room_method(node) in ("all", "touching", "overlap")

    def room_method(self, call: ast.AST) -> str:
        match call:
            case ast.Call(ast.Attribute(owner, name)) if self.is_a(owner, Room):
                return name
        return ""

    def _infer(self, node: ast.AST | None, items: bool = False) -> Types:
        """With `items`, what a loop over it gives."""
        if node is None:
            return _UNKNOWN
        if (node, items) not in self._known:
            self._known[node, items] = frozenset()  # What depends on itself adds nothing.
            self._known[node, items] = frozenset(self._work_out(node, items))
        return self._known[node, items]

    def _any_of(self, nodes: Iterable[ast.AST | None], items: bool = False) -> Types:
        found = [self._infer(node, items) for node in nodes]
        return frozenset().union(*found) if found else _UNKNOWN

    def _work_out(self, node: ast.AST, items: bool) -> Iterable[type]:
        match node:
            case ast.Constant(None):
                return ()
            case ast.Name(ctx=ast.Load() | ast.Del()):
                return self._any_of(self._local_bindings(node), items)
            case ast.Name() | ast.Attribute(ctx=ast.Store()):
                loop = self._source.parent(node)
                if isinstance(loop, ast.For | ast.comprehension) and not items:
                    return self._infer(loop.iter, True)
                return self._infer(self._source.assigned(node), items)
            case ast.arg() if not items:
                return self._parameter(node)
            case ast.Attribute(owner, name):
                return self._member(owner, name, items)
            case ast.Call():
                return self._result(node, items)
            case ast.IfExp(_, one, other):
                return self._any_of([one, other], items)
            case ast.NamedExpr(_, value):
                return self._infer(value, items)
            case ast.ListComp(item) | ast.GeneratorExp(item) if items:
                return self._infer(item)
            case ast.List(listed_items) | ast.Tuple(listed_items) if items:
                return self._any_of(listed_items) if listed_items else ()
            case ast.Subscript(listed, index) if isinstance(index, ast.Slice) == items:
                return self._infer(listed, True)
        return _UNKNOWN

    def _local_bindings(self, name: ast.Name) -> list[ast.AST]:
        """A loop's variable is taken to hold only that loop's items."""
        for outer in self._source.around(name):
            for loop in [outer] if isinstance(outer, ast.For) else getattr(outer, "generators", ()):
                if name_of(loop.target) == name.id:
                    return [loop.target]
            if not isinstance(outer, ast.Module) and (found := self._bindings.get((outer, name.id))):
                return found
        return []

    def _parameter(self, parameter: ast.arg) -> Iterable[type]:
        source = self._source
        function = source.scope(parameter)
        if isinstance(annotated := source.global_value(parameter.annotation), type) and annotated is not Any:
            return [annotated]
        if not isinstance(function, ast.FunctionDef) or parameter not in function.args.args:
            return _UNKNOWN
        index, holder = function.args.args.index(parameter), source.parent(function)
        owner = source.global_value(holder) if isinstance(holder, ast.ClassDef) else None
        decorators = {name_of(it) for it in function.decorator_list}
        if isinstance(owner, type) and decorators.isdisjoint(("staticmethod", "classmethod")):
            hook = next((vars(it).get(function.name) for it in (Game, Rules) if it in owner.__mro__), None)
            if index == 0 or (index == 1 and "action" in decorators):
                return [Player if index else owner]
            if inspect.isfunction(hook):
                due = [*inspect.signature(hook).parameters]
                meant = reordered(function, due) or [it.arg for it in function.args.args]
                return [_OF_HOOKS.get(it, object) for it in due[meant.index(parameter.arg) :][:1]]
            return self._passed(source.reads(function.name), index - 1)
        if isinstance(holder, ast.ClassDef):
            return _UNKNOWN
        if source.global_value(function) in self._setup.plugin.commands.values():
            return [self._setup.plugin.game, Player, object][index : index + 1]
        return self._passed([it for it in source.all(ast.Name) if it.id == function.name], index)

    def _passed(self, mentions: Iterable[ast.AST], index: int) -> Types:
        """What a function is given, by its callers and by timers."""
        given: list[ast.AST | None] = []
        for mention in mentions:
            call, arguments = self._source.parent(mention), []
            if isinstance(call, ast.Call) and call.func is mention:
                arguments = call.args
            elif isinstance(call, ast.Call) and self.room_method(call) in ("after", "every"):
                arguments = call.args[2:]
            is_plain = index < len(arguments) and ast.Starred not in map(type, arguments)
            given.append(arguments[index] if is_plain else None)
        return self._any_of(given)

    def _member(self, owner: ast.expr, name: str, items: bool) -> Iterable[type]:
        if items and name == "players" and self.is_a(owner, Room):
            return [Player]
        for (base, member), result in _MEMBERS.items():
            if member == name and not items and self.is_a(owner, base):
                return [result]
        if name == "actor" and not items and (self.is_unknown(owner) or self.is_a(owner, Player)):
            return self.actors
        if name == "game" and not items and self.is_a(owner, Rules):
            return [self._setup.plugin.game]
        if not self.is_a(owner, Game):
            return _UNKNOWN
        return self._any_of(self._source.writes(name), items) | (self._appended(name) if items else set())

    def _appended(self, name: str) -> set[type]:
        found: set[type] = set()
        for method in filter(None, map(self._source.parent, self._source.reads(name))):
            if name_of(method) in ("append", "extend") and isinstance(
                call := self._source.parent(method), ast.Call
            ):
                found |= self._any_of(call.args, name_of(method) == "extend")
        return found

    def _result(self, call: ast.Call, items: bool) -> Iterable[type]:
        method, name, first = self.room_method(call), name_of(call.func), next(iter(call.args), None)
        if items and method in _KIND_ARGUMENT and len(call.args) > _KIND_ARGUMENT[method]:
            kind = self.value(call.args[_KIND_ARGUMENT[method]])
            return [kind] if isinstance(kind, type) else [Entity]
        if name in (("list", "sorted", "reversed") if items else ("min", "max", "choice")):
            return self._infer(first, True)
        if items:
            return _UNKNOWN
        if method in ("add", "ray"):
            return self._infer(first) if method == "add" else [Hit]
        if isinstance(made := self.value(call.func), type):
            return [made]
        if isinstance(call.func, ast.Attribute) and self.is_a(call.func.value, Game):
            return self._returned(self._source.method(self._setup.plugin.game, name))
        return _UNKNOWN

    def _returned(self, function: ast.FunctionDef | None) -> Types:
        return self._any_of(self._source.results(function))
