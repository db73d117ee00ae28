"""Rule G2: names that Python will not find, and methods that lack `self`."""

import ast
import builtins
from collections.abc import Iterator

from vimp_host.game.findings import Findings
from vimp_host.game.review.advice import name_fix
from vimp_host.game.review.context import Context
from vimp_host.game.review.source import Source, name_of


def check_scopes(game: Context) -> Findings:
    source = game.source
    shared = {name for it in source.all(ast.Global) for name in it.names} | {*vars(builtins), "__class__"}
    of_modules: dict[ast.AST, set[str]] = {}
    for function in (it for it in source.all(ast.FunctionDef) if isinstance(source.scope(it), ast.Module)):
        holder = source.parent(function)
        owner = source.global_value(holder) if isinstance(holder, ast.ClassDef) else None
        own, module = {*_bound(ast.walk(function))}, [*source.around(function)][-1]
        if module not in of_modules:
            # An import that failed may be guarded wherever it is used.
            of_modules[module] = {*source.globals_at(function), *_bound(_top_level(module))}
        known = shared | own | of_modules[module]
        unknown = {it.id: it for it in reversed([*_reads(function)]) if it.id not in known}
        if owner and not function.decorator_list and _lacks_self(function, unknown, source):
            parameters = ", ".join(["self", *filter(None, [ast.unparse(function.args)])])
            fix = f"Write `def {function.name}({parameters})`"
            yield source.warn("G2", function, f"the method `{function.name}` has no `self`", fix)
            continue
        for name, node in reversed(unknown.items()):
            is_member = "self" in own and (hasattr(owner, name) or name == "room" or source.writes(name))
            fix = name_fix(name, [*sorted(own), *sorted(known)], is_member=bool(is_member))
            yield source.warn("G2", node, f"`{name}` is not defined", fix)


def _lacks_self(method: ast.FunctionDef, unknown: dict[str, ast.Name], source: Source) -> bool:
    """One with no parameters can still be called on its class."""
    takes_nothing = not (method.args.posonlyargs or method.args.args or method.args.vararg)
    on_self = any(name_of(it.value) == "self" for it in source.reads(method.name))
    return "self" in unknown or (takes_nothing and on_self)


def _reads(function: ast.FunctionDef) -> Iterator[ast.Name]:
    """In its body. Annotations are left out, as they need never be evaluated."""
    waiting = list[ast.AST](function.body)
    for node in waiting:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            yield node
        hints = getattr(node, "annotation", None), getattr(node, "returns", None)
        waiting += (it for it in ast.iter_child_nodes(node) if it not in hints)


def _top_level(module: ast.AST) -> Iterator[ast.AST]:
    waiting = [module]
    for node in waiting:
        yield node
        if not isinstance(node, ast.ClassDef | ast.FunctionDef):
            waiting += ast.iter_child_nodes(node)


def _bound(nodes: Iterator[ast.AST]) -> Iterator[str]:
    for node in nodes:
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.MatchMapping(rest=str(name)):
                yield name
            case ast.alias(name, alias):
                yield alias or name.partition(".")[0]
            case ast.AST(name=str(name)):  # type: ignore[misc]
                yield name
