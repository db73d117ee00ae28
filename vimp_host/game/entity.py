"""Entities and events: a class declares the data once, and the wire schema follows from it."""

import dataclasses
import inspect
import math
import re
import sys
from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Self, TypeVar, dataclass_transform, get_args, get_origin

from vimp_host.errors import UserError
from vimp_host.game.looks import Look, Sprite, box_of
from vimp_host.game.player import Player
from vimp_host.wire.fields import (
    F32,
    FLAG,
    FORMAT_5_TYPES,
    I8,
    I16,
    I32,
    RADIANS,
    TEXT,
    U8,
    U16,
    U32,
    Audience,
    FieldType,
)
from vimp_host.world.shapes import Body, Box, Circle

T = TypeVar("T")

f32 = Annotated[float, F32]
radians = Annotated[float, RADIANS]
u8 = Annotated[int, U8]
u16 = Annotated[int, U16]
u32 = Annotated[int, U32]
i8 = Annotated[int, I8]
i16 = Annotated[int, I16]
i32 = Annotated[int, I32]
flag = Annotated[bool, FLAG]
text = Annotated[str, TEXT]
Private = Annotated[T, Audience.OWNER]
TeamOnly = Annotated[T, Audience.TEAM]

BUILT_IN = dict.fromkeys(("x", "y", "angle", "vx", "vy", "spin", "z"), 0.0) | {
    "level": 0,
    "id": None,
    "player": None,
}
_RESERVED = ("id", "player", "look", "body")
# Entities without a shape can still be found by position.
_POINT = Circle(0.01)


class Record:
    """What entities and events share: a snapshot key and typed fields."""

    look: ClassVar[Look | Sequence[Look] | None] = None
    _key: ClassVar[str]
    _wire: ClassVar[dict[str, FieldType]] = {}
    _audiences: ClassVar[dict[str, Audience]] = {}

    @classmethod
    def _declare(cls, key: str | None) -> None:
        cls._key = key or re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", cls.__name__).lower()
        cls._wire, cls._audiences = dict(cls._wire), dict(cls._audiences)
        inherited = getattr(cls, "__dataclass_fields__", {})
        for name, hint in inspect.get_annotations(cls).items():
            wire, audience = _marks_of(_resolved(hint, cls))
            if audience and not (wire and issubclass(cls, Entity)):
                problem = "an event has no owner; use room.emit(event, to=...)"
                if not wire:
                    problem = "a private field needs a wire type, as in Private[text] or Private[i32]"
                raise UserError(f"{cls.__name__}.{name}: {problem}")
            if wire and name in _RESERVED:
                raise UserError(
                    f"{cls.__name__}.{name}: the host uses that name; call the field something else"
                )
            if wire:
                cls._wire[name] = RADIANS if name == "angle" and wire.interp else wire
                cls._audiences[name] = audience
            if name not in vars(cls) and (wire or name in BUILT_IN):
                zero = BUILT_IN.get(name, wire.zero if wire else 0)
                setattr(cls, name, inherited[name].default if name in inherited else zero)
        dataclasses.dataclass(cls, eq=False)
        # CPython takes a slow path for any attribute that the class has too, and these are read every tick.
        for field in dataclasses.fields(cls):  # type: ignore[arg-type]
            if field.name in inspect.get_annotations(cls) and field.name in vars(cls) and field.init:
                delattr(cls, field.name)


def _resolved(hint: Any, kind: type) -> Any:
    """An annotation that is text, as far as it matters here. Other names may not be defined yet."""
    if not isinstance(hint, str):
        return hint
    if (name := hint.rpartition(".")[2]) in (*FORMAT_5_TYPES, "radians"):
        return globals()[name]
    try:
        resolved = eval(hint, {**globals(), **getattr(sys.modules.get(kind.__module__), "__dict__", {})})
    except Exception:
        return None
    # 0.1 did not send a field with an alias of one of its types, and sending it now could give a secret away.
    wire, audience = _marks_of(resolved)
    return resolved if audience or (wire and wire.name not in FORMAT_5_TYPES) else None


def _marks_of(hint: Any) -> tuple[FieldType | None, Audience]:
    marks = get_args(hint) if get_origin(hint) is Annotated else ()
    audience = max((mark for mark in marks if isinstance(mark, Audience)), default=Audience.ALL)
    return next((mark for mark in marks if isinstance(mark, FieldType)), None), audience


@dataclass_transform(eq_default=False, field_specifiers=(dataclasses.field,))
class Entity(Record):
    """Something that lasts. Subclasses are dataclasses. A field with a wire type, such as `f32`, goes to
    clients, and any other stays on the host.

    Clients interpolate it, unless it is `still`: that suits the many things that seldom change, which then
    cost next to nothing. One that is `always_visible` is sent whatever the game's `View` hides. `key` names
    the class's block in a snapshot.
    """

    body: ClassVar[Body | None] = None
    _still: ClassVar[bool] = False
    _always_visible: ClassVar[bool] = False

    # Every entity has these, whether or not it declares and sends them.
    x: float
    y: float
    angle: float
    vx: float
    vy: float
    spin: float
    z: float
    level: int

    id: int | None
    """Its row in a snapshot, or None while it is not in a room."""
    player: "Player | Any"
    """Whose actor it is, or whom the game has given its private fields, or None.

    The loose type spares code that handles only actors a check."""

    def __new__(cls, *args: Any, **fields: Any) -> Self:
        entity = super().__new__(cls)
        for name, value in BUILT_IN.items():
            setattr(entity, name, getattr(cls, name, value))
        return entity

    def distance_to(self, other: "Entity | tuple[float, ...]") -> float:
        """To an entity, or to a point such as `(x, y)`."""
        x, y = other[:2] if type(other) is tuple else (other.x, other.y)  # type: ignore[union-attr]
        return math.hypot(x - self.x, y - self.y)

    def angle_to(self, other: "Entity | tuple[float, ...]") -> float:
        """To an entity, or to a point such as `(x, y)`."""
        x, y = other[:2] if type(other) is tuple else (other.x, other.y)  # type: ignore[union-attr]
        return math.atan2(y - self.y, x - self.x)

    def __init_subclass__(
        cls, *, key: str | None = None, still: bool | None = None, always_visible: bool | None = None
    ) -> None:
        if still is not None:
            cls._still = still
        if always_visible is not None:
            cls._always_visible = always_visible
        cls._declare(key)


@dataclass_transform(eq_default=False, field_specifiers=(dataclasses.field,))
class Event(Record):
    """Something that happens once, such as a shot. A client that can see its place gets it exactly once."""

    def __init_subclass__(cls, *, key: str | None = None) -> None:
        cls._declare(key)


def key_of(kind: type[Record]) -> str:
    return kind._key


def shape_of(kind: type[Entity]) -> Box | Circle:
    """What it collides and is hit with: its body's shape, else its first shape, else a sprite's frame."""
    frames = (box_of(look) for look in looks_of(kind) if isinstance(look, Sprite))
    shapes = kind.body and kind.body.shape, *looks_of(kind), *frames
    return next((shape for shape in shapes if isinstance(shape, Box | Circle)), _POINT)


def looks_of(kind: type[Record]) -> Sequence[Any]:
    """From the bottom up."""
    return kind.look if isinstance(kind.look, list | tuple) else [kind.look] if kind.look is not None else []


def may_be_unseen(kind: type[Record]) -> bool:
    """A goal or a barrier needs no look."""
    body = getattr(kind, "body", None)
    return isinstance(body, Body) and body.kind in ("static", "sensor")


def has_place(kind: type[Record]) -> bool:
    return {"x", "y"} <= {*field_names(kind)}


def is_always_visible(kind: type[Entity]) -> bool:
    return kind._always_visible


def field_names(kind: type[Record]) -> list[str]:
    return [field.name for field in dataclasses.fields(kind)]  # type: ignore[arg-type]


def _needed_by_browsers(kind: type[Record]) -> dict[str, FieldType]:
    """What its body cannot be predicted without. It is sent even if the class does not declare it."""
    body = getattr(kind, "body", None)
    if not (isinstance(body, Body) and (body.is_foreseen or body.kind == "static")):
        return {}
    needed = {"x": F32, "y": F32, "level": U8}
    if not {"angle", "spin"}.isdisjoint(field_names(kind)):
        needed["angle"] = RADIANS
    if body.kind != "static":
        needed |= dict.fromkeys(("vx", "vy", "spin") if "spin" in field_names(kind) else ("vx", "vy"), F32)
    return {name: wire for name, wire in needed.items() if name not in kind._wire}


def block_of(kind: type[Record]) -> dict[str, Any]:
    """Its entry in the snapshot registry, without the id."""
    hot = issubclass(kind, Entity) and not kind._still
    fields = [
        {"name": name, "ty": wire.name}
        | ({"interp": wire.interp} if hot and wire.interp else {})
        | ({"audience": kind._audiences[name].name.lower()} if kind._audiences.get(name) else {})
        for name, wire in (kind._wire | _needed_by_browsers(kind)).items()
    ]
    layout = "indexed8" if hot else "indexed32" if issubclass(kind, Entity) else "list16"
    return {"kind": layout, "class": "hot" if hot else "event", "fields": fields}
