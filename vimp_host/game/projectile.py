"""Projectiles: entities on a fixed course, which are sent once and flown on both sides."""

import dataclasses
from collections.abc import Sequence
from typing import Any, ClassVar, Self

from vimp_host.errors import UserError
from vimp_host.game.entity import Entity, field_names, key_of, looks_of, shape_of
from vimp_host.wire.fields import I16, U8, Audience
from vimp_host.wire.flight import COURSE_FIELDS
from vimp_host.world.shapes import Circle

MAX_SPEED = MAX_GRAVITY = 100_000
MAX_LIFETIME = 60
MAX_SPREAD = 64
HOOKS = ("on_fire", "on_hit")
OF_THE_CLASS = ("gravity", "hits", "trigger", "aim", "spread")
FLOWN = ("x", "y", "angle", "vx", "vy")
_COLOR_FIELDS = {"player": ("owner", I16), "team": ("team", U8)}
"""What a client needs in order to draw each of these colours."""


class Projectile(Entity, still=True):
    """It flies from `x` and `y` along `angle`, from `room.add` until it hits or its `lifetime` is over.

    `player` is who shot it. With a `trigger`, an actor fires one whenever `move` adds 1 to that field.
    """

    x: float
    y: float
    angle: float
    _: dataclasses.KW_ONLY
    player: Any = None
    level: int = 0

    speed: ClassVar[float] = 600
    lifetime: ClassVar[float] = 2
    gravity: ClassVar[float] = 0
    hits: ClassVar[type[Entity] | Sequence[type[Entity]] | None] = None
    """None stands for players' actors."""
    trigger: ClassVar[str | None] = None
    aim: ClassVar[str] = "angle"
    """The actor's field that a triggered shot flies along."""
    spread: ClassVar[Sequence[float]] = (0,)
    """A triggered shot is one projectile for each of these turns from `aim`."""

    _flight = None
    _color_fields: ClassVar[tuple[str, ...]] = ()

    def __new__(cls, *args: Any, **fields: Any) -> Self:
        projectile = object.__new__(cls)
        vars(projectile).update(id=None, vx=0.0, vy=0.0, z=0.0, spin=0.0)
        return projectile

    def __init_subclass__(cls, *, key: str | None = None, always_visible: bool | None = None) -> None:
        super().__init_subclass__(key=key, always_visible=always_visible)
        if "trigger" not in vars(cls):
            cls.trigger = None  # Or one shot would fire both classes.
        declared = {*field_names(cls)} - {*FLOWN, "level"}
        colors = [getattr(look, "color", None) or getattr(look, "tint", None) for look in looks_of(cls)]
        added = dict(it for color, it in _COLOR_FIELDS.items() if color in colors and it[0] not in declared)
        cls._color_fields = tuple(added)
        cls._wire = (
            {name: wire for name, wire in cls._wire.items() if name in declared} | added | COURSE_FIELDS
        )
        cls._audiences = dict.fromkeys(cls._wire, Audience.ALL) | cls._audiences


def _flown(name: str) -> property:
    def read(projectile: Projectile) -> Any:
        return getattr(projectile._flight, name) if projectile._flight else vars(projectile)[name]

    def write(projectile: Projectile, value: Any) -> None:
        if projectile._flight:
            raise UserError(
                f"{type(projectile).__name__}.{name} cannot be set in flight; "
                "remove the projectile, set its x, y or angle, and add it again"
            )
        vars(projectile)[name] = value

    return property(read, write)


for _name in FLOWN:
    setattr(Projectile, _name, _flown(_name))


def projectiles_among(kinds: Sequence[type]) -> list[type[Projectile]]:
    return [kind for kind in kinds if issubclass(kind, Projectile)]


def default_of(kind: type[Projectile], name: str) -> Any:
    """A class's value, which may be the default of a field."""
    field = kind.__dataclass_fields__.get(name)
    return field.default if field and name in field_names(kind) else getattr(kind, name, None)


def targets_of(kind: type[Projectile], kinds: Sequence[Any]) -> list[type[Entity]]:
    """The classes that it may hit. Without `hits`, those of them that turn out to be actors."""
    bases: Any = tuple(kind.hits) if isinstance(kind.hits, list | tuple) else kind.hits or Entity
    found: list[Any] = [it for it in kinds if issubclass(it, bases)]
    return [it for it in found if not issubclass(it, Projectile)]


def radius_of(shape: Any) -> float:
    """A projectile hits as the largest circle that fits in its shape."""
    return float(shape.radius if isinstance(shape, Circle) else min(shape.width, shape.height) / 2)


def projectiles_json(kinds: Sequence[type], frame_seconds: float, spares_allies: bool) -> dict[str, Any]:
    """The client config's `projectiles`."""
    flown = projectiles_among(kinds)
    shaped = [*flown, *(target for kind in flown for target in targets_of(kind, kinds))]
    return {
        "frameSeconds": frame_seconds,
        "sparesAllies": spares_allies,
        "shapes": {key_of(kind): shape_of(kind).to_json() for kind in shaped},
        "kinds": {key_of(kind): _kind_json(kind, kinds) for kind in flown},
    }


def _kind_json(kind: type[Projectile], kinds: Sequence[type]) -> dict[str, Any]:
    defaults = {name: default_of(kind, name) for name in kind._wire if name not in COURSE_FIELDS}
    return {
        **{name: default_of(kind, name) for name in ("speed", "lifetime", "gravity", "trigger", "aim")},
        "spread": [*kind.spread],
        "hits": None if kind.hits is None else [*map(key_of, targets_of(kind, kinds))],
        "defaults": {name: it for name, it in defaults.items() if isinstance(it, int | float | str)},
    }
