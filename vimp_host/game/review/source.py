"""A game's own Python files, parsed."""

import ast
import contextlib
import inspect
import linecache
import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib.util import resolve_name
from itertools import takewhile
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from vimp_host.game.findings import Finding, warning
from vimp_host.game.game import modules_of
from vimp_host.game.plugin import Plugin

N = TypeVar("N", bound=ast.AST)
Scope = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda | ast.Module


class Source:
    """The files of the plugin and of its game class, and those in their folders that they import."""

    def __init__(self, plugin: Plugin) -> None:
        self._modules: dict[ast.AST, ModuleType] = {}
        self._parents: dict[ast.AST, ast.AST] = {}
        self._by_type: defaultdict[type, list[Any]] = defaultdict(list)
        self.ignored: set[str] = set()
        """The lines that are marked `# vimp: ignore`."""
        loaded = (it for it in list(sys.modules.values()) if type(it) is ModuleType)
        waiting = [*(it for it in loaded if vars(it).get("plugin") is plugin), *modules_of(plugin.game)]
        folders = {Path(file).parent for it in waiting if (file := _file_of(it))}
        for module in waiting:
            if module not in self._modules.values():
                waiting += (it for it in self._read(module) if _is_in(it, folders))
        self.attributes: dict[str, list[ast.Attribute]] = {}
        for attribute in self.all(ast.Attribute):
            self.attributes.setdefault(attribute.attr, []).append(attribute)
        self.texts = {it.value for it in self.all(ast.Constant) if isinstance(it.value, str)}
        self.names = {it.id for it in self.all(ast.Name) if isinstance(it.ctx, ast.Load)}

    def all(self, kind: type[N]) -> list[N]:
        return self._by_type[kind]

    def parent(self, node: ast.AST) -> ast.AST | None:
        return self._parents.get(node)

    def around(self, node: ast.AST) -> Iterator[ast.AST]:
        """What holds it, from the inside out."""
        while node in self._parents:
            yield (node := self._parents[node])

    def scope(self, node: ast.AST) -> Scope:
        return next(it for it in self.around(node) if isinstance(it, Scope))

    def reads(self, name: str) -> list[ast.Attribute]:
        """`a.b += 1` is one too."""
        uses = self.attributes.get(name, [])
        return [it for it in uses if isinstance(it.ctx, ast.Load) or type(self.parent(it)) is ast.AugAssign]

    def writes(self, name: str) -> list[ast.Attribute]:
        return [it for it in self.attributes.get(name, []) if isinstance(it.ctx, ast.Store)]

    def uses(self, name: str) -> bool:
        """Whether an attribute of that name may be read."""
        return bool(self.reads(name)) or self.looks_up(name)

    def looks_up(self, name: str) -> bool:
        """Whether an attribute may be reached by its name as text."""
        tools = "getattr", "setattr", "hasattr", "vars", "attrgetter", "__dict__"
        return name in self.texts and any(it in self.names or it in self.attributes for it in tools)

    def assigned(self, target: ast.AST) -> ast.expr | None:
        """What a plain assignment gives it."""
        match parent := self.parent(target):
            case ast.Assign() | ast.AnnAssign() | ast.NamedExpr():
                return parent.value
            case ast.Tuple(targets) if isinstance(values := self.assigned(parent), ast.Tuple):
                return values.elts[targets.index(target)] if len(targets) == len(values.elts) else None  # type: ignore[arg-type]
        return None

    def global_value(self, node: ast.AST | None) -> Any:
        """What a name such as `Coin` or `vh.Box` is in its module, or None."""
        match node:
            case ast.Name(name) | ast.ClassDef(name) | ast.FunctionDef(name):
                return vars(self._module_of(node)).get(name)
            case ast.Attribute(owner, name) if isinstance(module := self.global_value(owner), ModuleType):
                return vars(module).get(name)
        return None

    def globals_at(self, node: ast.AST) -> Iterable[str]:
        return vars(self._module_of(node))

    def definition(self, kind: type) -> ast.ClassDef | None:
        named = (it for it in self.all(ast.ClassDef) if it.name == kind.__name__)
        return next((it for it in named if self._module_of(it).__name__ == kind.__module__), None)

    def body(self, kind: type) -> list[ast.stmt]:
        return written.body if (written := self.definition(kind)) else []

    def results(self, function: ast.FunctionDef | None) -> list[ast.expr]:
        """What it returns."""
        return [it.value for it in self.all(ast.Return) if it.value and self.scope(it) is function]

    def method(self, kind: type, name: str) -> ast.FunctionDef | None:
        """As the class has it, if the game wrote it."""
        owner = next((base for base in kind.__mro__ if name in vars(base)), None)
        body = self.body(owner) if owner else []
        return next((it for it in body[::-1] if isinstance(it, ast.FunctionDef) and it.name == name), None)

    def line(self, node: Any) -> str:
        return f"{Path(_file_of(self._module_of(node))).name}:{node.lineno}"

    def warn(self, rule: str, node: ast.AST, problem: str, fix: str) -> Finding:
        return warning(rule, "", problem, fix, self.line(node))

    def _module_of(self, node: ast.AST) -> ModuleType:
        return self._modules[[*self.around(node)][-1]]

    def _read(self, module: ModuleType) -> list[ModuleType]:
        """Returns what it imports."""
        lines, file = linecache.getlines(_file_of(module)), Path(_file_of(module)).name
        self.ignored |= {f"{file}:{number}" for number, it in enumerate(lines, 1) if "# vimp: ignore" in it}
        try:
            tree = ast.parse("".join(lines))
        except SyntaxError:  # It has been edited since it was loaded.
            return []
        self._modules[tree], names, nodes = module, [], list[ast.AST]([tree])
        for node in nodes:
            self._by_type[type(node)].append(node)
            for child in ast.iter_child_nodes(node):
                self._parents[child] = node
                nodes.append(child)
            if isinstance(node, ast.Import):
                names += [it.name for it in node.names]
            elif isinstance(node, ast.ImportFrom):
                with contextlib.suppress(ImportError):
                    base = resolve_name("." * node.level + (node.module or ""), module.__package__)
                    names += [base, *(f"{base}.{it.name}" for it in node.names)]
        return [sys.modules[name] for name in names if inspect.ismodule(sys.modules.get(name))]


def _file_of(module: ModuleType) -> str:
    file = vars(module).get("__file__") or ""
    return file if file.endswith(".py") else ""


def _is_in(module: ModuleType, folders: set[Path]) -> bool:
    """The host, or any library, may be installed in a folder under the game's."""
    file = _file_of(module)
    inside = (os.path.relpath(file, it) for it in folders if file and Path(file).is_relative_to(it))
    return any({"site-packages", "vimp_host"}.isdisjoint(Path(path).parts) for path in inside)


def name_of(node: ast.AST) -> str:
    """The last word of `a` or `a.b`."""
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def placed(call: ast.Call) -> list[ast.expr]:
    """The arguments whose position is known, which are those before any `*`."""
    return [*takewhile(lambda it: not isinstance(it, ast.Starred), call.args)]


def number_in(node: ast.AST | None) -> float | None:
    """The number that is written there."""
    match node:
        case ast.Constant(int(number) | float(number)):
            return number
        case ast.UnaryOp(ast.USub(), ast.Constant(int(number) | float(number))):
            return -number
    return None


def texts_in(node: ast.AST | None) -> list[str]:
    """The text that it may be, or that it lists."""
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.IfExp(_, one, other):
            return texts_in(one) + texts_in(other)
        case ast.Tuple(items) | ast.List(items) | ast.Set(items) | ast.MatchOr(items):
            return [text for item in items for text in texts_in(item)]
        case ast.MatchValue(value):
            return texts_in(value)
    return []
