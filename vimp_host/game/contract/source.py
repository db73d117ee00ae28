"""Rules that are read off the game's source, because they would otherwise show only in play."""

import ast
import inspect
import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from types import ModuleType

from vimp_host.game.entity import field_names, looks_of
from vimp_host.game.findings import Findings, error, use_one_of, warning
from vimp_host.game.game import modules_of
from vimp_host.game.looks import Sprite
from vimp_host.game.room import SOUND_CUES
from vimp_host.game.setup import Setup
from vimp_host.settings.layers import table_at
from vimp_host.wire.codes import ChatCode

_UNREPEATABLE = re.compile(r"(random\.(?!Random$)\w+|time\.(time|monotonic|perf_counter|sleep)\w*)")


def check_source(setup: Setup) -> Findings:
    yield from _unknown_animations(setup)
    texts = table_at(setup.client, "modules", "chat", "params", "messages")
    sounds = [*SOUND_CUES, *setup.config.sound_cues, *setup.sound_names]
    for module in _modules(setup):
        late = {call for _, it in _nodes(module) if isinstance(it, ast.FunctionDef) for call in _late(it)}
        for place, call in _calls(module):
            name = ast.unparse(call.func)
            first = call.args[0].value if call.args and isinstance(call.args[0], ast.Constant) else None
            if call in late or _is_unrepeatable(name, module):
                fix = "Use self.room.random, self.room.time or self.room.after"
                yield warning("R1", place, f"{name}() makes a match that cannot be replayed", fix)
            if name.endswith("room.sound") and isinstance(first, str) and first not in sounds:
                fix = "Emit an event whose look is a Sound, or add it to client.parts.sounds.sounds"
                yield error("E1", place, f"there is no sound {first!r}", fix)
            if not (name.endswith("room.announce") and isinstance(first, str)) or first in set(ChatCode):
                continue
            code = re.fullmatch("([a-z]):([0-9]+)", first)
            group = texts.get(code[1]) if code else None
            if not code:
                fix = "Write a letter and an index, like 'g:0', or use room.say for plain text"
                yield error("B8", place, f"{first!r} is not a chat code", fix)
            elif not (isinstance(group, list | tuple) and any(group[int(code[2]) :][:1])):
                fix = f"Add it to client.modules.chat.params.messages.{code[1]}"
                yield error("C9", place, f"the chat code {first!r} has no text", fix)


def _is_unrepeatable(name: str, module: ModuleType) -> bool:
    """Under whatever name it was imported."""
    first, _, member = name.partition(".")
    value = vars(module).get(first)
    libraries = (it for it in ("random", "time") if value is not None and it in sys.modules)
    for library in libraries:
        word = member or getattr(value, "__name__", "")
        is_from_it = (
            value is sys.modules[library] if member else value is vars(sys.modules[library]).get(word)
        )
        if is_from_it and _UNREPEATABLE.fullmatch(f"{library}.{word}"):
            return True
    return False


def _late(function: ast.FunctionDef) -> Iterator[ast.Call]:
    """Its unrepeatable calls to what it imports itself."""
    origins: dict[str, str] = {}
    for node in (it for it in ast.walk(function) if isinstance(it, ast.Import | ast.ImportFrom)):
        prefix = f"{'.' * node.level}{node.module}." if isinstance(node, ast.ImportFrom) else ""
        origins |= {it.asname or it.name: prefix + it.name for it in node.names}
    for call in (it for it in ast.walk(function) if isinstance(it, ast.Call)):
        first, dot, rest = ast.unparse(call.func).partition(".")
        if first in origins and _UNREPEATABLE.fullmatch(origins[first] + dot + rest):
            yield call


def _modules(setup: Setup) -> list[ModuleType]:
    """The game's module, and those of its package that it uses."""
    main = next(iter(modules_of(setup.plugin.game)), None)
    if not main:
        return []
    used = (inspect.getmodule(value) for value in [*vars(main).values(), setup.plugin.rules])
    siblings = (
        module for module in used if module and main.__package__ and module.__package__ == main.__package__
    )
    return list(dict.fromkeys([main, *siblings]))


def _calls(module: ModuleType) -> Iterator[tuple[str, ast.Call]]:
    for place, node in _nodes(module):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute | ast.Name):
            yield place, node


def _nodes(module: ModuleType) -> Iterator[tuple[str, ast.AST]]:
    try:
        source = inspect.getsource(module)
    except (OSError, TypeError):
        return
    file = Path(str(module.__file__)).name
    for node in _parse(source):
        yield f"{file}:{node.lineno}", node


@lru_cache(maxsize=16)
def _parse(source: str) -> list[ast.expr | ast.stmt | ast.keyword]:
    """Remembered, since a game's tests check it again for every match."""
    return [
        node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call | ast.Assign | ast.AnnAssign | ast.keyword)
        or (isinstance(node, ast.FunctionDef) and {ast.Import, ast.ImportFrom} & {*map(type, ast.walk(node))})
    ]


def _unknown_animations(setup: Setup) -> Findings:
    choices = _animation_choices(setup)
    for module in _modules(setup) if choices else ():
        for place, node in _nodes(module):
            for field, value in _constants_given(node):
                names = choices.get(field)
                if names and isinstance(value, str) and value and value not in names:
                    yield error("C3", place, f"there is no animation {value!r}", use_one_of(value, names))
                elif names and type(value) is int and value >= len(names):
                    fix = f"Count from 0 to {len(names) - 1}"
                    yield error("C3", place, f"there is no animation number {value}", fix)


def _animation_choices(setup: Setup) -> dict[str, dict[str, object]]:
    """By field. Source does not show whose field is set, so one that has another use too is left out."""
    choices: dict[str, dict[str, object]] = {}
    other_uses: set[str] = set()
    for kind in setup.kinds:
        sprites = [look for look in looks_of(kind) if isinstance(look, Sprite) and look.animation]
        for sprite in sprites:
            choices.setdefault(str(sprite.animation), {}).update(sprite.animations)
        if kind.look:
            other_uses |= {*field_names(kind)} - {sprite.animation for sprite in sprites}
    return {field: names for field, names in choices.items() if field not in other_uses}


def _constants_given(node: ast.AST) -> Iterator[tuple[str, object]]:
    """Each name, and a constant that this assignment, default or keyword may give it."""
    match node:
        case ast.keyword(arg=str(name), value=value) | ast.AnnAssign(target=ast.Name(name), value=value):
            yield from ((name, it) for it in _constants(value))
        case ast.Assign(targets=[ast.Tuple(targets)], value=ast.Tuple(values)):
            for target, value in zip(targets, values, strict=False):
                yield from _constants_given(ast.Assign([target], value))
        case ast.Assign(targets=[ast.Attribute(attr=name)], value=value):
            yield from ((name, it) for it in _constants(value))


def _constants(node: ast.expr | None) -> list[object]:
    if isinstance(node, ast.IfExp):
        return [*_constants(node.body), *_constants(node.orelse)]
    return [node.value] if isinstance(node, ast.Constant) else []
