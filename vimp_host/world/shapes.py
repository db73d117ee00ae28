"""Shapes, which serve as looks and as bodies."""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from operator import attrgetter
from typing import Any, ClassVar, Literal, Self, get_args

from vimp_host.errors import UserError

Pose = tuple[float, float, float]
Size = float | Any
"""A number, or the name of a field that holds one."""
BarSource = str | tuple[str, float | str] | None
"""A field from 0 to 100, or a field and its full value."""

MIN_SIZE = 0.01
MAX_SIZE = 100_000


class PhysicsError(UserError):
    """A shape, a body or a mover holds a value that cannot be simulated."""


def checked(value: object, name: str, low: float, high: float) -> float:
    """`value` as a float, or an error that calls it `name`."""
    if isinstance(value, (float, Real)) and not (value < low or high < value) and value == value:  # type: ignore[operator]
        return float(value)
    shown = "a huge integer" if isinstance(value, int) and value.bit_length() > 128 else repr(value)[:60]
    raise PhysicsError(f"{name} must be a number from {low:.10g} to {high:.10g}, not {shown}")


def check_number(owner: object, field: str, low: float, high: float) -> None:
    value = checked(getattr(owner, field), f"{type(owner).__name__}.{field}", low, high)
    object.__setattr__(owner, field, value)


def check_number_or_field(owner: object, field: str, low: float, high: float) -> None:
    if not (isinstance(value := getattr(owner, field), str) and value.isidentifier()):
        check_number(owner, field, low, high)


def check_pair(owner: object, field: str, meaning: str, limit: float) -> None:
    pair, name = getattr(owner, field), f"{type(owner).__name__}.{field}"
    if not (isinstance(pair, tuple | list) and len(pair) == 2):
        raise PhysicsError(f"{name} must be {meaning}, not {pair!r}")
    object.__setattr__(owner, field, tuple(checked(part, name, -limit, limit) for part in pair))


def check_text(owner: object, field: str, *, optional: bool = False) -> None:
    value = getattr(owner, field)
    if not (isinstance(value, str) or (optional and value is None)):
        example = (
            '. Write it like "gold", "#ffd700" or "rgb(255, 215, 0)"' if field in ("color", "tint") else ""
        )
        raise PhysicsError(f"{type(owner).__name__}.{field} must be a string, not {value!r}{example}")


def check_bar(owner: Any) -> None:
    name = f"{type(owner).__name__}.bar"
    match owner.bar:
        case None | str() | (str(), str()):
            pass
        case (str(field), full):
            object.__setattr__(owner, "bar", (field, checked(full, f"{name}[1]", MIN_SIZE, 2**32)))
        case other:
            raise PhysicsError(f"{name} must be a string, or a pair like ('health', 30), not {other!r}")


@dataclass(frozen=True, kw_only=True)
class Drawn:
    """What every look that is seen has. Each is a number, or the name of a field."""

    opacity: float | str = 1
    layer: float | str | None = None
    """A higher one covers a lower. With None it is that of the look before it in a list, or 0."""

    def __post_init__(self) -> None:
        check_number_or_field(self, "opacity", 0, 1)
        if self.layer is not None:
            check_number_or_field(self, "layer", -1e9, 1e9)

    def _json(self, shape: str) -> dict[str, Any]:
        """Most looks have no use for some keys, and leave them out."""
        usual = ("offset", (0, 0)), ("opacity", 1), ("layer", None)
        return {"shape": shape} | dict(item for item in vars(self).items() if item not in usual)


class _Sized(Drawn):
    SIDES: ClassVar[tuple[str, ...]]

    def __post_init__(self) -> None:
        super().__post_init__()
        for side in self.SIDES:
            check_number_or_field(self, side, MIN_SIZE, MAX_SIZE)
        check_pair(self, "offset", "(ahead, to the right)", MAX_SIZE)
        check_text(self, "color")
        check_text(self, "image", optional=True)
        check_bar(self)

    @property
    def size_fields(self) -> list[str]:
        return [size for side in self.SIDES if isinstance(size := getattr(self, side), str)]

    def of(self, entity: object) -> Self:
        """Its geometry alone, with the sizes that an entity's fields give it now."""
        sized = object.__new__(type(self))
        for side in self.SIDES:
            size = getattr(self, side)
            vars(sized)[side] = getattr(entity, size) if isinstance(size, str) else size
        return sized

    def reach_reader(self: Any) -> Callable[[Any], float]:
        """Gives an entity's reach, as its fields make it now."""
        if isinstance(getattr(self, "radius", None), str):
            return attrgetter(self.radius)
        return lambda entity: self.of(entity).reach


@dataclass(frozen=True)
class Box(_Sized):
    """A rectangle centred on its entity, with `width` along the entity's angle.

    A size is a number, or the name of a field. `color` is a CSS colour, "team", "player" or a field's name.
    `image` is a file in the game's `assets/img/`. `bar` names a field to draw as a bar.
    `offset` draws it that far ahead of the entity and to its right, and moves no hit shape.
    """

    SIDES = ("width", "height")
    width: Size
    height: Size
    color: str = "team"
    image: str | None = None
    bar: BarSource = None
    offset: tuple[float, float] = (0, 0)

    @property
    def reach(self) -> float:
        """The distance from the centre to the farthest point."""
        return math.hypot(self.width, self.height) / 2

    def to_json(self) -> dict[str, Any]:
        return self._json("box")


@dataclass(frozen=True)
class Circle(_Sized):
    """A disc centred on its entity. The rest is as for `Box`."""

    SIDES = ("radius",)
    radius: Size
    color: str = "team"
    image: str | None = None
    bar: BarSource = None
    offset: tuple[float, float] = (0, 0)

    @property
    def reach(self) -> float:
        """The distance from the centre to the farthest point."""
        return self.radius

    def to_json(self) -> dict[str, Any]:
        return self._json("circle")


@dataclass(frozen=True)
class Line(Drawn):
    """The look of something with the fields `x`, `y`, `x2` and `y2`, such as a tracer."""

    width: Size = 1.0
    color: str = "white"

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number_or_field(self, "width", MIN_SIZE, MAX_SIZE)
        check_text(self, "color")

    def to_json(self) -> dict[str, Any]:
        return self._json("line")


Shape = Box | Circle
Kind = Literal["dynamic", "static", "kinematic", "sensor"]
WALLS, CRATES = "walls", "crates"
"""The groups of what a map is made of."""


@dataclass(frozen=True)
class Body:
    """Makes an entity solid. Its `shape` defaults to the entity's look.

    `damping` and `spin_damping` are rates of decay. After a second, about `exp(-damping)` of the speed is
    left: 37% at 1, and 14% at 2. `bounce` is the share of speed that is kept in a hit.

    Nothing moves a "static" body. A "kinematic" one goes by its `vx` and `vy`, whatever is in its way.
    So does a "sensor", which blocks nothing.
    Two bodies pass through each other if either `ignores` the other's `group`.
    """

    shape: Shape | None = None
    _: KW_ONLY
    density: float = 1.0
    damping: float = 0.0
    spin_damping: float = 0.0
    bounce: float = 0.0
    friction: float = 0.0
    kind: Kind = "dynamic"
    one_way: bool = False
    """Whether it holds only what comes from above."""
    group: str = ""
    ignores: Sequence[str] = ()
    predicted: bool = False
    """Whether browsers move it along with their player's actor."""

    def __post_init__(self) -> None:
        if not isinstance(self.shape, Box | Circle | None):
            raise PhysicsError(f"Body.shape must be a Box or a Circle, not {self.shape!r}")
        check_number(self, "density", 0.0001, 1_000_000)
        check_number(self, "damping", 0, 1_000_000)
        check_number(self, "spin_damping", 0, 1_000_000)
        check_number(self, "bounce", 0, 1)
        check_number(self, "friction", 0, 100)
        self._check_kind()
        self._check_groups()

    def _check_kind(self) -> None:
        if self.kind not in get_args(Kind):
            raise PhysicsError(f"Body.kind must be one of {', '.join(get_args(Kind))}, not {self.kind!r}")
        for name in ("one_way", "predicted"):
            if not isinstance(getattr(self, name), bool):
                raise PhysicsError(f"Body.{name} must be True or False, not {getattr(self, name)!r}")
        if self.one_way and self.kind not in ("static", "kinematic"):
            raise PhysicsError('A one-way body needs kind="static" or kind="kinematic"')
        if self.predicted and self.kind == "sensor":
            raise PhysicsError("A sensor cannot be predicted, as it acts only through the game's on_contact")

    def _check_groups(self) -> None:
        check_text(self, "group")
        if self.group in (WALLS, CRATES):
            raise PhysicsError(
                f"Body.group cannot be {self.group!r}, which is the map's; choose another name"
            )
        names = [self.ignores] if isinstance(self.ignores, str) else self.ignores
        if not (isinstance(names, list | tuple | set) and all(isinstance(name, str) for name in names)):
            raise PhysicsError(f"Body.ignores must be a list of groups' names, not {self.ignores!r}")
        object.__setattr__(self, "ignores", tuple(sorted({*names})))

    @property
    def is_foreseen(self) -> bool:
        """Whether browsers draw it where it is about to be, and so need its speed."""
        return self.predicted or self.kind == "kinematic"

    def meets(self, other: "Body") -> bool:
        return self.group not in other.ignores and other.group not in self.ignores

    def to_json(self) -> dict[str, Any]:
        """What most bodies have no use for is left out."""
        rare = {"kind": "kind", "one_way": "oneWay", "group": "group", "ignores": "ignores"}
        rare["predicted"] = "predicted"
        given = {
            key: getattr(self, name)
            for name, key in rare.items()
            if getattr(self, name) != getattr(Body, name)
        }
        return given | {
            "shape": self.shape and self.shape.to_json(),
            "density": self.density,
            "damping": self.damping,
            "spinDamping": self.spin_damping,
            "bounce": self.bounce,
            "friction": self.friction,
        }
