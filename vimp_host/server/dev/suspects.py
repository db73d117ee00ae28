"""Finds the lines behind a mistake that the engine meets only after the game's code has returned."""

import ast
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .sources import Place, tree_of

# How a message speaks of a table that a game writes to, and that table's attributes.
_TABLES = {
    r"\bpanel\b": {"panel"},
    r"\bscoreboard\b|\.stats\b": {"stats", "score", "record"},
    r"\bteam's score\b": {"scores"},
    r"\bdata\b(?<!plain data)(?<!JSON data)": {"data"},
    r"\.keep\b": {"keep"},
    r"\.state\b": {"state"},
    r"\bwindows\b": {"show"},
    r"\brestarts the round\b": {"restart_round"},
}
_READERS = {"get", "items", "keys", "values", "pop", "clear"}


class _Site(NamedTuple):
    place: Place
    node: ast.AST
    path: tuple[str, ...]
    """The names of what it is inside, and its own if it has one."""
    is_named: bool


class Suspects:
    """It goes by the names in a message, so it may find several lines or none."""

    def __init__(self, files: Iterable[str]) -> None:
        self._sites = [site for file in files for site in _sites(file, tree_of(file), (), "")]

    def of_declaration(self, name: str, problem: str = "") -> list[Place]:
        """For a name like `Coin.look`, `Plugin(keys=)` or `timers.mapTime`."""
        words = re.findall(r"\w+", name.lower())
        named = [site for site in self._sites if site.is_named and site.path[-1] in words]

        def fit(site: _Site) -> tuple[int, int, int]:
            strangers = len({*site.path} - {*words})
            return len({*site.path} & {*words}), words.index(site.path[-1]), -strangers

        best, quoted = max(map(fit, named), default=None), _quoted(problem)
        found = [site for site in named if fit(site) == best]
        inside = [it for it in self._statements() if any(it.path[: len(at.path)] == at.path for at in found)]
        return _places([it for it in inside if quoted & (_attributes(it.node) | _texts(it.node))] or found)

    def of_play(self, message: str) -> list[Place]:
        problem = message.partition(";")[0]
        quoted = _quoted(problem)
        sites = self._in_function(problem) or self._of_field(problem) or self._of_table(problem)
        naming = [site for site in sites or self._statements() if quoted & _texts(site.node)]
        return _places(naming or sites)

    def _statements(self) -> list[_Site]:
        return [it for it in self._sites if isinstance(it.node, ast.stmt) and not hasattr(it.node, "body")]

    def _in_function(self, problem: str) -> list[_Site]:
        """As in "spawn must return" or "Coins.boom() missing 1 argument"."""
        if "<lambda>()" in problem:
            return [it for it in self._statements() if ast.Lambda in map(type, ast.walk(it.node))]
        if not (found := re.match(r"(?:[\w<>]+\.)*(\w+)(\(\))? ", problem)):
            return []
        name, inside = found[1], [it for it in self._statements() if it.place.function == found[1]]
        heads = [it for it in self._sites if isinstance(it.node, ast.FunctionDef) and it.node.name == name]
        if found[2]:
            return heads + [it for it in self._statements() if name in _attributes(it.node)]
        if " return " in problem:
            return [it for it in inside if isinstance(it.node, ast.Return)] or heads
        return heads and ([it for it in inside if _quoted(problem) & _texts(it.node)] or heads)

    def _of_field(self, problem: str) -> list[_Site]:
        """As in "coin.value is 300". Where it is assigned, or else where one is made."""
        if not (found := re.match(r"(?!room\.|player\.)(\w+)\.(\w+)(?: and \.(\w+))?", problem)):
            return []
        kind, fields = found[1].replace("_", "").lower(), {*found.groups()[1:]}
        declared = [it.path for it in self._sites if isinstance(it.node, ast.AnnAssign)]
        order = [path[-1] for path in declared if path[-2:-1] == (kind,)]
        position = order.index(found[2]) if found[2] in order else 0

        def sets(node: ast.AST) -> bool:
            match node:
                case ast.Attribute(attr=name, ctx=ast.Store()):
                    return name in fields
                case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name.lower() == kind:
                    is_given = any(isinstance(it, ast.Starred) for it in node.args) and position < 2
                    return (
                        is_given or len(node.args) > position or any(k.arg in fields for k in node.keywords)
                    )
            return False

        statements = self._statements()
        setters = [it for it in statements if any(map(sets, ast.walk(it.node)))]
        setters.sort(key=lambda it: not fields & _written(it.node))
        return setters or [it for it in statements if it.path[-2:] == (kind, found[2])]

    def _of_table(self, problem: str) -> list[_Site]:
        tables = {name for words, names in _TABLES.items() if re.search(words, problem) for name in names}
        return [it for it in self._statements() if tables & _written(it.node)]


def _sites(file: str, parent: ast.AST, path: tuple[str, ...], function: str) -> Iterator[_Site]:
    keys = dict(zip(parent.values, parent.keys, strict=True)) if isinstance(parent, ast.Dict) else {}
    for node in ast.iter_child_nodes(parent):
        name = _name(keys.get(node) or node, is_key=node in keys)  # type: ignore[call-overload]
        own = (*path, name.lower()) if name else path
        if name or isinstance(node, ast.stmt):
            yield _Site(Place(file, getattr(node, "lineno", 0), function), node, own, bool(name))
        yield from _sites(file, node, own, node.name if isinstance(node, ast.FunctionDef) else function)


def _name(node: ast.AST, is_key: bool) -> str | None:
    match node:
        case ast.ClassDef(name) | ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.keyword(str(name)):
            return name
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name
        case ast.Constant(str(name)) if is_key:
            return name
    return None


def _written(statement: ast.AST) -> set[str]:
    """The attributes that it assigns through, or calls a method through."""
    found: set[str] = set()
    for node in ast.walk(statement):
        match node:
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                found |= _attributes(node)
            case ast.Call(ast.Attribute(attr=name) as method) if name not in _READERS:
                found |= _attributes(method)
    return found


def _attributes(node: ast.AST) -> set[str]:
    return {it.attr for it in ast.walk(node) if isinstance(it, ast.Attribute)}


def _texts(statement: ast.AST) -> set[object]:
    """Whatever in it could be a key."""
    nodes = [*ast.walk(statement)]
    keywords = {it.arg for it in nodes if isinstance(it, ast.keyword)}
    return {*keywords, *(it.value for it in nodes if isinstance(it, ast.Constant) and type(it.value) is str)}


def _quoted(message: str) -> set[str]:
    return {*re.findall(r"(?<!\w)'([^']+)'", message)}


def _places(sites: Iterable[_Site]) -> list[Place]:
    return list(dict.fromkeys(site.place for site in sites))
