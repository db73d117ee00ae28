"""What every part of the review reads."""

import ast
import inspect
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from vimp_host.game.entity import Record, key_of, looks_of
from vimp_host.game.info import GameInfo
from vimp_host.game.movement import Movement
from vimp_host.game.review.inference import Inference
from vimp_host.game.review.source import Source, name_of
from vimp_host.game.rules import Rules
from vimp_host.game.setup import Setup
from vimp_host.game.view import View
from vimp_host.world.maps.text import text_map

Mistakes = Iterator[tuple[str, str]]
"""Problems, each with its fix."""
PlacedMistakes = Iterator[tuple[ast.AST, str, str]]
"""Each node with its problem and its fix."""


class Context:
    def __init__(self, setup: Setup, source: Source) -> None:
        self.setup, self.source, self.types = setup, source, Inference(source, setup)

    @cached_property
    def scripts(self) -> dict[str, str]:
        """The text of its JavaScript files, by name."""
        names = sorted(name for name in self.setup.asset_names if name.endswith((".js", ".mjs")))
        return {name: (self.setup.assets / name).read_text("utf-8", "replace") for name in names}

    @cached_property
    def script_words(self) -> set[str]:
        return {word for text in self.scripts.values() for word in re.findall(r"\w+", text)}

    @cached_property
    def moves(self) -> dict[Movement, ast.FunctionDef]:
        named = ((self.source.global_value(it), it) for it in self.source.all(ast.FunctionDef))
        return {move: written for move, written in named if isinstance(move, Movement)}

    @cached_property
    def unpassed(self) -> dict[ast.Name, str]:
        """Each global that was made for an argument which the plugin lacks, with that argument."""
        source, plugin, found = self.source, self.setup.plugin, {}
        has_own_rules = any(it.arg == "rules" for it in source.all(ast.keyword))
        for target in (it for it in source.all(ast.Name) if it.id not in source.names):
            if not isinstance(source.scope(target), ast.Module) or source.uses(target.id):
                continue
            value, maker = source.global_value(target), getattr(source.assigned(target), "func", None)
            if isinstance(value, View) and not plugin.view:
                found[target] = "view"
            elif isinstance(value, GameInfo) and not plugin.info:
                found[target] = "info"
            elif isinstance(value, Rules) and value is not plugin.rules and not has_own_rules:
                found[target] = "rules"
            elif source.global_value(maker) is text_map and not plugin.maps:
                found[target] = "maps"
        return found

    def own_method(self, node: ast.AST) -> Callable[..., Any] | None:
        """The game's method that `self.name` is."""
        own = self.setup.plugin.game
        is_of_game = isinstance(node, ast.Attribute) and self.types.is_a(node.value, own)
        method = inspect.getattr_static(own, name_of(node), None) if is_of_game else None
        return method if inspect.isfunction(method) else None

    def sent(self, kind: type[Record]) -> list[str]:
        block = self.setup.schema.blocks.get(key_of(kind))
        return [field.name for field in block.fields] if block else []

    def is_read(self, name: str, kinds: list[type]) -> bool:
        """Whether the game may read that attribute of one of those classes."""
        reads = (it for it in self.source.reads(name) if self.types.may_be(it.value, kinds))
        return any(reads) or self.source.looks_up(name)

    def is_written(self, name: str, kinds: list[type]) -> bool:
        plain = (it for it in self.source.writes(name) if type(self.source.parent(it)) is not ast.AugAssign)
        return any(self.types.may_be(it.value, kinds) for it in plain) or self.source.looks_up(name)

    def colors_from(self, kind: type[Record]) -> set[str]:
        """The fields that its looks take a colour from."""
        colors = {getattr(look, name, None) for look in looks_of(kind) for name in ("color", "tint")}
        return {name for name in self.sent(kind) if name in colors} - {"team", "player"}
