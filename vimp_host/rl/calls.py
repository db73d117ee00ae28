"""Lists the calls of a game's actions that an agent may choose among."""

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Any

from vimp_host.client.pilot import Call
from vimp_host.errors import UserError
from vimp_host.game.interaction.actions import Signature, actions_of
from vimp_host.game.plugin import Plugin

MAX_CALLS = 1000

Actions = bool | Iterable[str | Call]
"""True for every action that has few calls; or names of those, and single calls of any."""


def calls_of(plugin: Plugin, actions: Actions) -> list[Call]:
    known = actions_of(type(plugin.rules)) | actions_of(plugin.game)
    if isinstance(actions, bool):
        actions = [name for name, action in known.items() if actions and not _endless(action)]
    calls: list[Call] = []
    for entry in [actions] if isinstance(actions, str) else actions:
        if not (isinstance(entry, str) or is_call(entry)):
            raise UserError(f"actions holds names, or pairs of a name and its arguments, not {entry!r}.")
        if (name := entry if isinstance(entry, str) else entry[0]) not in known:
            raise UserError(f"The game has no action {name!r}; its actions are {', '.join(known) or 'none'}.")
        calls += _every_call(name, known[name]) if isinstance(entry, str) else [(name, dict(entry[1]))]
    return calls


def is_call(entry: object) -> bool:
    match entry:
        case (str(), Mapping()):
            return True
    return False


def _endless(action: Signature) -> list[str]:
    """The arguments that it needs, and whose values cannot be listed."""
    return [name for name in action.required if not action.readers[name].values]


def _every_call(name: str, action: Signature) -> list[Call]:
    """An argument whose values cannot be listed keeps its default."""
    values: dict[str, Any] = {name: it.values for name, it in action.readers.items() if it.values}
    advice = f"List the calls that you want, as in actions=[({name!r}, {{...}})]."
    if endless := _endless(action):
        raise UserError(f"{name}: {endless[0]} is no Literal or bool, so it has too many values. {advice}")
    if (count := math.prod(map(len, values.values()))) > MAX_CALLS:
        raise UserError(f"{name} can be called in {count:,} ways, and the most is {MAX_CALLS:,}. {advice}")
    return [(name, dict(zip(values, chosen, strict=True))) for chosen in itertools.product(*values.values())]
