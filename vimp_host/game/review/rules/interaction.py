"""Rules G2 and G3 for windows, votes and data."""

import ast
import inspect
from typing import Any

from vimp_host.game.derived.defaults import YES_NO
from vimp_host.game.entity import Entity
from vimp_host.game.findings import Findings, meant_by, use_one_of
from vimp_host.game.game import Game
from vimp_host.game.interaction.actions import Signature, actions_of
from vimp_host.game.interaction.arguments import Refusal
from vimp_host.game.interaction.windows import Button, Choice, Grid, Menu, Prompt
from vimp_host.game.player import Player
from vimp_host.game.review.advice import misfit
from vimp_host.game.review.context import Context, Mistakes
from vimp_host.game.review.rules.names import compared, looked_up
from vimp_host.game.review.source import name_of, texts_in
from vimp_host.game.room import Room

_WINDOWS = Button, Menu, Grid, Choice, Prompt


def check_interaction(game: Context) -> Findings:
    for call in game.source.all(ast.Call):
        made = game.types.value(call.func)
        mistakes: Mistakes = iter(())
        if isinstance(made, type) and made in _WINDOWS:
            mistakes = _window(call, made, game)
        elif game.types.room_method(call) == "vote":
            mistakes = _vote(call, game)
            yield from _winners(call, game)
        elif _is_of_player(call, "show", game) and isinstance(call.args[0], ast.Constant | ast.JoinedStr):
            mistakes = iter([("takes a window, not text", "Write Menu(text), or call room.banner")])
        for problem, fix in [*mistakes][:1]:
            yield game.source.warn("G2", call, f"`{ast.unparse(call.func)}` {problem}", fix)
    yield from _window_names(game)
    yield from _data(game)
    yield from _in_actions(game)


def _is_of_player(call: ast.Call, method: str, game: Context) -> bool:
    match call:
        case ast.Call(ast.Attribute(owner, name), [_]) if name == method:
            return game.types.is_a(owner, Player)
    return False


def _keyword(call: ast.Call, name: str) -> ast.expr | None:
    return next((it.value for it in call.keywords if it.arg == name), None)


def _window(call: ast.Call, made: type, game: Context) -> Mistakes:
    if made in (Menu, Grid):
        rows = (game.types.sources(it) for it in call.args[1:])
        if any(all(isinstance(it, ast.List | ast.ListComp) for it in values) for values in rows):
            yield "takes each row by itself", "Put a * before the list"
        return
    actions = actions_of(game.setup.plugin.game)
    action = call.args[1] if call.args[1:] and not isinstance(call.args[0], ast.Starred) else None
    is_called = isinstance(action, ast.Call) and name_of(action.func) in actions
    if is_called or isinstance(action, ast.Lambda | ast.Constant):
        yield "takes an action itself", "Write `self.buy, item='sword'`, with its arguments after it"
    elif action and game.own_method(action):
        if name_of(action) not in actions:
            yield f"is given `{ast.unparse(action)}`, which is not an action", "Put @action above that method"
        elif made is Button:
            yield from _arguments(call, actions[name_of(action)], game)
    for hotkey in (it.upper() for it in texts_in(_keyword(call, "hotkey")) if len(it) == 1):
        moving = {name for move in game.setup.moves for name in move.keys}
        for name, key in game.setup.keys.items():
            if name in moving and ord(hotkey) in key.codes and key.when != "dead":
                yield f"has the hotkey {hotkey}, which only presses {name!r}", "Choose another"


def _arguments(call: ast.Call, signature: Signature, game: Context) -> Mistakes:
    own = inspect.signature(Button).parameters
    given = {it.arg: it.value for it in call.keywords if it.arg not in own or it.arg in ("label", "action")}
    if None in given or any(it.rule == "A1" for it in game.setup.findings):
        return
    for name in (str(it) for it in given if it not in signature.readers):
        fix = use_one_of(name, signature.readers) if signature.readers else "Remove it"
        yield f"passes {name!r}, which {signature.name} does not take", fix
    for name in (it for it in signature.required if it not in given):
        yield f"does not pass {name!r} to {signature.name}", f"Add `{name}=...`"
    for name, reader in signature.readers.items():
        for text in texts_in(given[name]) if isinstance(given.get(name), ast.Constant) else ():
            try:
                reader.read(text, _Typist())  # type: ignore[arg-type]
            except Refusal:
                yield f"passes {text!r} as {name!r}", f"Pass {reader.expects}"


class _Typist:
    def text(self, typed: str) -> str:
        return typed


def _window_names(game: Context) -> Findings:
    source = game.source
    windows = [it for it in source.all(ast.Call) if game.types.value(it.func) in (Menu, Grid, Choice, Prompt)]
    asked = [it.args[0] for it in source.all(ast.Call) if _is_of_player(it, "hide", game)]
    asked += [key for key, _ in looked_up("windows", Player, game)]  # type: ignore[misc]
    given = [name for it in windows if (name := _keyword(it, "name"))]
    if not all(isinstance(it, ast.Constant) for it in given):
        return
    known = {text for it in given for text in texts_in(it)}
    known |= {game.types.value(it.func).name for it in windows if not _keyword(it, "name")}
    others = {"vote", *actions_of(game.setup.plugin.game), *actions_of(type(game.setup.plugin.rules))}
    for node in asked if known else ():
        for word in (it for it in texts_in(node) if it not in known | others):
            fix = f"{use_one_of(word, sorted(known))}; or give the window `name={word!r}`"
            yield source.warn("G3", node, f"no window is named {word!r}", fix)


def _in_actions(game: Context) -> Findings:
    source, own = game.source, game.setup.plugin.game
    for written in filter(None, (source.method(own, name) for name in actions_of(own))):
        nodes = [it for it in ast.walk(written) if it is written or source.scope(it) is written]
        is_called = any(getattr(source.parent(it), "func", None) is it for it in source.reads(written.name))
        for result in (it.value for it in nodes if isinstance(it, ast.Return) and it.value and not is_called):
            if any(game.types.is_a(result, it) for it in _WINDOWS):
                yield source.warn(
                    "G2", result, "a window that is returned is not shown", "Pass it to player.show"
                )
        for parameter in written.args.args:
            yield from _literals(parameter, nodes, game)


def _literals(parameter: ast.arg, nodes: list[ast.AST], game: Context) -> Findings:
    match parameter.annotation:
        case ast.Subscript(ast.Name("Literal") | ast.Attribute(attr="Literal"), listed):
            choices = texts_in(listed)
        case _:
            return
    uses = [it for it in nodes if isinstance(it, ast.Name) and it.id == parameter.arg]
    if choices and all(isinstance(it.ctx, ast.Load) for it in uses):
        for other in (it for use in uses for it in compared(use, game)):
            for word in (it for it in texts_in(other) if it not in choices):
                fix = use_one_of(word, map(repr, choices))
                yield game.source.warn("G3", other, f"`{parameter.arg}` is never {word!r}", fix)


def _vote(call: ast.Call, game: Context) -> Mistakes:
    then, own = _keyword(call, "then"), game.setup.plugin.game
    if isinstance(_keyword(call, "options"), ast.Constant) and texts_in(_keyword(call, "options")):
        yield "takes a list of options", 'Write options=["Yes", "No"]'
    if any(map(texts_in, compared(call, game))):
        yield "returns at once, and not the winner", "Pass `then=self.decided`, which gets the winner"
    if then and (method := game.own_method(then)) and misfit(method, "", 2, ()):
        yield f"calls `{method.__name__}` with the winner", f"Write `def {method.__name__}(self, winner)`"
    if not then and own.on_vote is Game.on_vote and all(it.arg for it in call.keywords):
        yield "has a winner that nothing hears of", "Pass `then=self.decided`, or add `on_vote`"


def _winners(call: ast.Call, game: Context) -> Findings:
    then, options = _keyword(call, "then"), _keyword(call, "options")
    if not (then and game.own_method(then) and len(game.source.reads(name_of(then))) == 1):
        return
    written = game.source.method(game.setup.plugin.game, name_of(then))
    listed: Any = options.elts if isinstance(options, ast.List | ast.Tuple) else [options] if options else []
    is_template = any(it in game.setup.vote_templates for first in call.args[:1] for it in texts_in(first))
    if (
        is_template
        or not written
        or not all(isinstance(it, ast.Constant) and it is not options for it in listed)
    ):
        return
    choices, winner = [it.value for it in listed] or YES_NO, [it.arg for it in written.args.args[1:2]]
    for use in (it for it in ast.walk(written) if isinstance(it, ast.Name) and it.id in winner):
        for word in (it for other in compared(use, game) for it in texts_in(other) if it not in choices):
            fix = use_one_of(word, map(repr, choices))
            yield game.source.warn("G3", use, f"the vote has no option {word!r}", fix)


def _data(game: Context) -> Findings:
    source = game.source
    mentions = [it.value for it in source.all(ast.Constant)] + [it.arg for it in source.all(ast.keyword)]
    for table, base in ("data", Player), ("data", Room), ("keep", Room):
        keys = [(word, key) for key, _ in looked_up(table, base, game) for word in texts_in(key)]
        for value in (source.assigned(it) for _, it in looked_up(table, base, game)):
            if value and (fix := _plain_form(value, game)):
                yield source.warn("G2", value, f"`{table}` holds only plain data", fix)
        # A key that is written just once, and is nearly another of the same table, is a slip.
        usual = sorted({word for word, _ in keys if mentions.count(word) > 1 or word in game.script_words})
        for word, key in (it for it in keys if it[0] not in usual):
            meant = meant_by(word, usual, 0.85)
            if meant and not word[-1:].isdigit():
                yield source.warn("G3", key, f"nothing else uses {word!r}", f"Perhaps you meant {meant!r}")


def _plain_form(value: ast.expr, game: Context) -> str:
    if game.types.is_a(value, Entity) or game.types.is_a(value, Player):
        return f"Store `{ast.unparse(value)}.id`"
    is_set = isinstance(value, ast.Set | ast.SetComp) or name_of(getattr(value, "func", value)) == "set"
    return "Use a list" if is_set else ""
