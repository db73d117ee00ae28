"""Rule G6: names in `client.js` that the page does not know."""

import ast
import posixpath
import re
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from vimp_host.game.entity import field_names, key_of, looks_of
from vimp_host.game.findings import Finding, Findings, meant_by, use_one_of, warning
from vimp_host.game.interaction.actions import actions_of
from vimp_host.game.looks import Sound
from vimp_host.game.review.context import Context

_BY_KEY = ("entities", "events", "sight")
_MISNAMED = {
    "client.js": ("client.js", "client.mjs", "client.ts", "game.js", "main.js", "index.js", "script.js"),
    "style.css": ("style.css", "styles.css", "client.css", "game.css", "main.css", "index.css"),
}
_API = Path(__file__).parents[3] / "web" / "game-api.js"
_NAME = r"[A-Za-z_$][\w$]*"
# Comments, strings, templates and regular expressions: brackets in them do not count.
_OPAQUE = re.compile(
    r"""(?P<comment>//.*|/\*[\s\S]*?\*/)|'(\\.|[^\\'\n])*'|"(\\.|[^\\"\n])*"|`(\\.|[^\\`])*`"""
    r"|(?:(?<=[(=,])|(?<=[=,:] ))/(\\.|[^\\/\n])+/"
)


@cache
def _properties(typedef: str) -> list[str]:
    """Those that the page's interface gives that type."""
    comment = _API.read_text("utf-8").partition(f"@typedef {{object}} {typedef}\n")[2].partition("*/")[0]
    return re.findall(r"@property \{.*?\} \[?(\w+)", comment)


class _Entry(NamedTuple):
    """A property of an object literal. `rest` is where what follows its name starts."""

    name: str
    start: int
    rest: int
    end: int


class _Script:
    """`code` has blanks for comments, and `skeleton` for brackets and commas in strings too."""

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.code = _OPAQUE.sub(lambda it: re.sub(".", " ", it[0]) if it["comment"] else it[0], text)
        self.skeleton = _OPAQUE.sub(lambda it: re.sub(r"[][(){},]", " ", it[0]), self.code)

    def warn(self, at: int, problem: str, fix: str) -> Finding:
        line = self.code.count("\n", 0, at) + 1
        return warning("G6", "", problem, fix, f"assets/{self.name}:{line}")

    def top_level(self, start: int) -> Iterator[int]:
        """The offsets that are directly within the bracket at `start`, up to the one that closes it."""
        depth = 0
        for at in range(start + 1, len(self.skeleton)):
            if depth == 0:
                yield at
            depth += (self.skeleton[at] in "([{") - (self.skeleton[at] in ")]}")
            if depth < 0:
                return

    def after(self, pattern: str, start: int = 0) -> re.Match[str] | None:
        return re.compile(pattern).match(self.skeleton, start)

    def literal(self, start: int) -> int | None:
        """The brace of the object that is written at `start`, or that the name there was given."""
        if named := self.after(rf"\s*({_NAME})\s*[;,}}\n]", start):
            found = re.search(rf"\b(const|let|var)\s+{re.escape(named[1])}\s*=\s*\{{", self.skeleton)
        else:
            found = self.after(r"[\s(]*\{", start)
        return found.end() - 1 if found else None

    def entries(self, brace: int | None) -> Iterator[_Entry]:
        start = (brace or 0) + 1
        for end in (at for at in self.top_level(brace) if self.skeleton[at] in ",}") if brace else ():
            if key := self.after(rf"""\s*(?:async\s+|get\s+)?['"]?({_NAME})['"]?\s*(:|(?=[(,}}]))""", start):
                yield _Entry(
                    key[1],
                    key.start(1),
                    key.end() if key[2] or self.skeleton[key.end()] == "(" else key.start(1),
                    end,
                )
            start = end + 1

    def added(self, start: int) -> Iterator[_Entry]:
        """The properties that are assigned to the name at `start`."""
        if named := self.after(rf"\s*({_NAME})\s*[;}}\n]", start):
            for it in re.finditer(rf"(?<![\w.]){re.escape(named[1])}\.({_NAME})\s*=(?!=)", self.skeleton):
                yield _Entry(it[1], it.start(1), it.end(), it.end())

    def hooks(self) -> Iterator[_Entry]:
        """What its default export returns, where that is written out."""
        export = re.search(r"export\s+default\s+", self.skeleton)
        if export and (named := self.after(rf"({_NAME})\s*(;|\n|$)", export.end())):
            export = re.search(
                rf"(?=function\s+{re.escape(named[1])}\b)|\b{re.escape(named[1])}\s*=", self.skeleton
            )
        head = export and self.after(r"[^({]*?(\([^)]*\)\s*(=>)?|=>)\s*", export.end())
        if head and self.after(r"\{", head.end()):
            for at in (it for it in self.top_level(head.end()) if self.skeleton.startswith("return", it)):
                yield from self.members(at + len("return"))
        elif head:
            yield from self.members(head.end())

    def members(self, start: int) -> Iterator[_Entry]:
        """The properties of an object, or the methods of an instance of a class."""
        made = self.after(rf"\s*new\s+({_NAME})", start)
        if not (made and (body := re.search(rf"\bclass\s+{re.escape(made[1])}\s*\{{", self.skeleton))):
            yield from self.entries(self.literal(start))
            yield from self.added(start)
            return
        for at in self.top_level(body.end() - 1):
            if (method := self.after(rf"\n\s*({_NAME})(?=\()", at)) and method[1] != "constructor":
                yield _Entry(method[1], method.start(1), method.end(), method.end())


def check_script(game: Context) -> Findings:
    setup = game.setup
    for name in ("client.js", "style.css"):
        if name not in setup.asset_names and (setup.assets.parent / name).is_file():
            yield warning(
                "G6", "", "is not loaded from here", "Move it into the folder `assets`", f"{name}:1"
            )
    for name, others in _MISNAMED.items():
        for other in (
            it for it in setup.asset_names if it.lower() in others and name not in setup.asset_names
        ):
            if not (_is_mentioned(other, game) or "index.html" in setup.asset_names):
                yield warning(
                    "G6", "", "is not loaded under this name", f"Name it `{name}`", f"assets/{other}:1"
                )
    for name, text in game.scripts.items() if "client.js" in game.scripts else ():
        script = _Script(name, text)
        yield from _arguments(script, game)
        yield from _imports(script, game)
        yield from _unreturned(script) if name == "client.js" else ()
        yield from _exported_object(script) if name == "client.js" else ()
        for hook in script.hooks() if name == "client.js" else ():
            # The object may hold helpers and state, which its hooks reach through `this`.
            if hook.name not in _properties("Hooks") and not re.search(
                rf"\b(this|hooks)\.{re.escape(hook.name)}\b(?!\s*=[^=])", script.code
            ):
                yield script.warn(hook.start, f"{hook.name!r} is not a hook", _hook_fix(hook.name, game))
            for entry in script.entries(script.literal(hook.rest)) if hook.name in _BY_KEY else ():
                yield from _of_class(script, hook.name, entry, game)
            yield from _keys(script, hook, game) if hook.name == "onKey" else ()


def _is_mentioned(file: str, game: Context) -> bool:
    return any(file in text for text in (*game.scripts.values(), *game.source.texts))


def _exported_object(script: _Script) -> Findings:
    export = re.search(r"export\s+default\b", script.skeleton)
    # A function's parameter can be in braces too.
    if export and not script.after(r"\s*\(", export.end()) and script.literal(export.end()):
        fix = "Write `export default function setup(game)`, which returns the object"
        yield script.warn(
            export.start(), "the default export is an object, so its hooks are never called", fix
        )


def _imports(script: _Script, game: Context) -> Findings:
    for found in re.finditer(r"""^\s*import\s(?:[^'"`;]*\sfrom\s*)?['"]([^'":?]+)['"]""", script.code, re.M):
        path, at = (
            posixpath.normpath(posixpath.join(posixpath.dirname(script.name), found[1])),
            found.start(1),
        )
        if not found[1].startswith((".", "/")):
            fix = "Put the file in `assets`, and import it as './name.js'"
            yield script.warn(at, f"a browser cannot import {found[1]!r}", fix)
        elif not path.startswith(("..", "/")) and path not in game.setup.asset_names:
            fix = f"Write '{found[1]}.js'" if f"{path}.js" in game.scripts else "Put it in `assets`"
            yield script.warn(at, f"there is no file {path!r}", fix)


def _unreturned(script: _Script) -> Findings:
    for function in re.finditer(rf"\bfunction\s+({_NAME})", script.code):
        if function[1] in _properties("Hooks") and len(re.findall(rf"\b{function[1]}\b", script.code)) == 1:
            fix = f"End `setup` with `return {{ {function[1]} }}`"
            yield script.warn(function.start(), f"{function[1]!r} is never called", fix)


def _keys(script: _Script, hook: _Entry, game: Context) -> Findings:
    config = game.setup.config
    known = config.key_names
    if key := script.after(rf"\s*(?:function\s*)?\(\s*({_NAME})", hook.rest):
        tests = re.compile(rf"""(?<![\w.]){re.escape(key[1])}\s*[=!]==?\s*['"]([^'"]+)['"]""")
        for test in (it for it in tests.finditer(script.code, key.end(), hook.end) if it[1] not in known):
            yield script.warn(test.start(), f"there is no key {test[1]!r}", _fix(test[1], config.player_keys))


def _fix(word: str, known: Collection[str]) -> str:
    meant = meant_by(word.replace("_", ""), known) or meant_by(word.lower(), known, 0.7)
    return f"Write {meant!r}" if meant else use_one_of(word, known)


def _hook_fix(name: str, game: Context) -> str:
    if name.lower() in game.setup.schema.blocks:
        return "Put it in `entities` or `events`"
    hooks = _properties("Hooks")
    meant = meant_by(name, hooks, 0.7)
    return f"Write {meant!r}" if meant else f"Use one of: {', '.join(hooks)}"


def _of_class(script: _Script, table: str, entry: _Entry, game: Context) -> Findings:
    blocks = game.setup.schema.blocks
    if not (block := blocks.get(entry.name)):
        if not re.search(rf"\bthis\.{re.escape(entry.name)}\b", script.code):
            problem = f"`{table}` has {entry.name!r}, which is no class's key"
            yield script.warn(entry.start, problem, _fix(entry.name, blocks))
        return
    if table != "events" and block.kind == "list16":
        yield script.warn(
            entry.start, f"`{table}` has {entry.name!r}, which is an event", "Put it in `events`"
        )
    first = table == "entities" and script.after(rf"\s*(?:function\s*)?\(\s*({_NAME})", entry.rest)
    if first and re.search(rf"(?<![\w.]){re.escape(first[1])}\.[xy]\b", script.code[first.end() : entry.end]):
        fix = f"Write `{entry.name}(ctx, {first[1]})`"
        yield script.warn(entry.start, f"`{first[1]}` is the canvas's context, not the entity", fix)
        return
    kind = next((it for it in game.setup.kinds if key_of(it) == entry.name), None)
    before = rf"{_NAME}\s*,\s*" if table == "entities" else ""
    if (
        kind
        and kind not in game.setup.projectiles
        and (row := script.after(rf"\s*(?:function\s*)?\(\s*{before}({_NAME})", entry.rest))
    ):
        sent = [*game.sent(kind), "z", "level"]
        reads = re.compile(rf"(?<![\w.]){re.escape(row[1])}\.({_NAME})\b(?!\s*(\?\?|=[^=]))")
        for read in (it for it in reads.finditer(script.code, row.end(), entry.end) if it[1] not in sent):
            if read[1] in field_names(kind):
                yield script.warn(
                    read.start(), f"`{read[0]}` is not sent", f"Give it a wire type in {kind.__name__}"
                )
            elif kind not in game.setup.motions and not re.search(
                rf"\.{re.escape(read[1])}\s*(\?\?)?=[^=]", script.code
            ):
                yield script.warn(
                    read.start(), f"`{read[0]}` is no field of {kind.__name__}", _fix(read[1], sent)
                )


def _arguments(script: _Script, game: Context) -> Findings:
    setup = game.setup
    looks = (look for kind in setup.kinds for look in looks_of(kind))
    sounds = [*setup.sound_names, *(look.file for look in looks if isinstance(look, Sound))]
    actions = actions_of(setup.plugin.game) | actions_of(type(setup.plugin.rules))
    for pattern, sort, known in (
        (r"""send\(\s*['"](\w+)['"]\s*[,)]""", "action", actions),
        (r"""playSound\(\s*['"]([^'"]+)['"]\s*[,)]""", "sound", sounds),
        (r"""image\(\s*['"]([^'"]+)['"]\s*\)""", "image", setup.image_names),
        (r"entities\.(\w+)", "class with the key", setup.schema.blocks),
        (r"panel\.(\w+)", "panel value", [*setup.config.panel.fields, "time", "activeWeapon"]),
    ):
        for use in (it for it in re.finditer(rf"\bgame\.{pattern}", script.code) if it[1] not in known):
            yield script.warn(use.start(), f"there is no {sort} {use[1]!r}", _fix(use[1], known))
    for call in re.finditer(r"""\bgame\.send\(\s*['"](\w+)['"]\s*,""", script.code):
        for entry in script.entries(script.literal(call.end())) if call[1] in actions else ():
            if entry.name not in (known := actions[call[1]].names):
                fix = _fix(entry.name, known) if known else "Remove it"
                yield script.warn(entry.start, f"{call[1]} has no argument {entry.name!r}", fix)
    yield from _reads(script, game)


def _reads(script: _Script, game: Context) -> Findings:
    members = _properties("Game")
    code = _OPAQUE.sub(lambda it: re.sub(".", " ", it[0]), script.code)
    for read in re.finditer(rf"(?<![\w.])game\.({_NAME})", code):
        if read[1] not in members and not re.search(rf"\.{re.escape(read[1])}\s*(\?\?)?=[^=]", code):
            yield script.warn(read.start(), f"`{read[0]}` does not exist", _fix(read[1], members))
    # Data is the game's own, and may be built in any way, so only a slip is a mistake.
    words = game.source.texts | {str(it.arg) for it in game.source.all(ast.keyword)}
    for read in re.finditer(r"\bgame\.(?:data|roomData)\??\.(\w+)", code):
        if read[1] not in words and (meant := meant_by(read[1], sorted(words), 0.8)):
            yield script.warn(read.start(), f"the game never sets {read[1]!r}", f"Write {meant!r}")
