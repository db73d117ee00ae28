"""Finds the line for a place such as `Coin.look`, `keys['fire']` or `config.timers.mapTime`."""

import ast
import re
from collections.abc import Iterator

from vimp_host.game.findings import Finding
from vimp_host.game.review.source import Source, name_of

_ARGUMENTS = {"map": "maps", "View": "view"}


def with_line(finding: Finding, source: Source) -> Finding:
    if re.fullmatch(r".+\.(py|js):\d+", finding.place):
        return finding._replace(place="", line=finding.place)
    return finding if finding.line else finding._replace(line=line_of(finding.place, source, finding.problem))


def line_of(place: str, source: Source, problem: str = "") -> str:
    """As near as the source shows it."""
    words = ["".join(parts) for parts in re.findall(r"'([^']*)'|(\w+)", place)]
    if not words or place.startswith("assets/"):
        return ""
    plugins = [it for it in source.all(ast.Call) if name_of(it.func) == "Plugin"]
    arguments = [it.arg for plugin in plugins for it in plugin.keywords if it.arg != "move"]
    definitions = *source.all(ast.ClassDef), *source.all(ast.FunctionDef)
    defined = (it for it in definitions if _declared(it) == words[0])
    found: ast.AST | None = None if words[0] in arguments else next(defined, None)
    if isinstance(found, ast.ClassDef):
        found = next((it for it in found.body if words[1:2] == [_declared(it)]), found)
    elif found:
        named = (it for it in ast.walk(found) if isinstance(it, ast.Attribute) and repr(it.attr) in problem)
        found = next(named, found)
    elif plugins:
        found = plugins[-1]
        for word in [_ARGUMENTS.get(words[0], words[0]), *words[1:]]:
            found = _find(word, found, source) or found
    return source.line(found) if found else ""


def _declared(statement: ast.stmt) -> str:
    match statement:
        case ast.Assign([target, *_]) | ast.AnnAssign(target):
            return name_of(target)
    return getattr(statement, "name", "")


def _find(key: str, within: ast.AST, source: Source) -> ast.AST | None:
    """The nearest value with that key, looking through names to what they were given."""
    nodes = [within]
    for node in nodes:
        for name, value in _entries(node):
            if name == key:
                return value
        nodes += ast.iter_child_nodes(node)
        if isinstance(node, ast.Name | ast.Attribute):
            targets = (it for it in source.all(ast.Name) if it.id == name_of(node))
            given = (source.assigned(it) for it in targets if isinstance(it.ctx, ast.Store))
            nodes += [it for it in given if it and it not in nodes]
    return None


def _entries(node: ast.AST) -> Iterator[tuple[str | None, ast.AST]]:
    if isinstance(node, ast.Call):
        yield from ((it.arg, it) for it in node.keywords)
    elif isinstance(node, ast.Dict):
        pairs = zip(node.keys, node.values, strict=True)
        yield from ((str(key.value), value) for key, value in pairs if isinstance(key, ast.Constant))
