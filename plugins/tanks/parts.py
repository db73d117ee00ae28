"""The numbers in the config's `parts`, which an operator may change. Times are in milliseconds."""

from collections.abc import Mapping
from typing import Any

from vimp_host import UserError

MODELS = {"m1": {"armor": 1}}
WEAPONS = {
    "w1": {"damage": 20, "reload": 500, "range": 150, "impulse": 30_000},
    "w2": {"damage": 90, "reload": 900, "range": 45, "impulse": 220_000, "radius": 26, "fuse": 1300},
}
_LARGEST = 1_000_000


def check_parts(params: Mapping[str, Any]) -> None:
    """The host leaves `parts` to the game, so a slip there would otherwise show only at the first shot."""
    for name, stock in WEAPONS.items():
        _check(f"parts.weapons.{name}", params["weapons"][name], stock, least=0)
    for name, model in params["models"].items():
        _check(f"parts.models.{name}", model, MODELS["m1"], least=0.01)


def _check(path: str, given: object, stock: Mapping[str, int], least: float) -> None:
    if not isinstance(given, Mapping) or given.keys() != stock.keys():
        raise UserError(f"{path} must have exactly the keys {', '.join(stock)}, but is {given!r}")
    for key, value in given.items():
        if type(value) not in (int, float) or not least <= value <= _LARGEST:
            raise UserError(f"{path}.{key} must be a number from {least} to {_LARGEST}, not {value!r}")
