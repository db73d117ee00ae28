"""The looks that are not also shapes. Wherever a number may follow a field, it takes the field's name."""

import math
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from itertools import islice
from numbers import Integral, Real
from string import Formatter
from typing import Any

from vimp_host.errors import UserError
from vimp_host.world.shapes import (
    MAX_SIZE,
    MIN_SIZE,
    BarSource,
    Box,
    Circle,
    Drawn,
    Line,
    Size,
    check_bar,
    check_number,
    check_number_or_field,
    check_pair,
    check_text,
)

_LONGEST_EFFECT = 10
"""In seconds."""
_MOST_FRAMES = 1000
_LARGEST_FRAME = 8192
_SOUND_SUFFIXES = (".wav", ".mp3", ".ogg", ".opus", ".m4a", ".webm", ".flac")


@dataclass(frozen=True)
class Animation:
    """Frames with a speed of their own, or that play once and stay on the last."""

    frames: Iterable[int] | int
    _: KW_ONLY
    fps: float | None = None
    loop: bool = True

    def __post_init__(self) -> None:
        given = self.frames if isinstance(self.frames, Iterable) else [self.frames]
        frames: list[Any] = [*islice(given, _MOST_FRAMES + 1)]
        if not (
            0 < len(frames) <= _MOST_FRAMES
            and all(isinstance(it, Integral) and int(it) >= 0 for it in frames)
        ):
            needs = f"1 to {_MOST_FRAMES} frame numbers, as in range(4, 10)"
            raise UserError(f"An animation needs {needs}, not {self.frames!r:.60}")
        object.__setattr__(self, "frames", tuple(map(int, frames)))
        if self.fps is not None:
            check_number(self, "fps", 0.1, 240)
        _check_flag(self, "loop")


@dataclass(frozen=True)
class Sprite(Drawn):
    """A frame of a sheet in `assets/img/`. Frames are `width` by `height` pixels, and count from 0 by rows.

    The field `animation` holds the name or the index of one of `animations`. It starts again when that
    field or the field `restart` changes. `anchor` is the point of the frame that is on the entity.
    """

    image: str
    width: int
    height: int
    _: KW_ONLY
    animation: str | None = None
    animations: Mapping[str, Animation | Iterable[int] | int] = field(default_factory=dict)
    fps: float = 10
    restart: str | None = None
    frame: int | str = 0
    flip: bool | str = False
    turns: bool = True
    scale: Size = 1
    anchor: tuple[float, float] = (0.5, 0.5)
    offset: tuple[float, float] = (0, 0)
    tint: str | None = None
    flash: float | str = 0
    smooth: bool = False
    bar: BarSource = None

    def __post_init__(self) -> None:
        super().__post_init__()
        check_text(self, "image")
        for name in "animation", "restart", "tint":
            check_text(self, name, optional=True)
        check_bar(self)
        for name in "width", "height":
            _check_whole(self, name, 1, _LARGEST_FRAME)
        if not isinstance(self.frame, str):
            _check_whole(self, "frame", 0, MAX_SIZE)
        for name in "turns", "smooth", *([] if isinstance(self.flip, str) else ["flip"]):
            _check_flag(self, name)
        check_number(self, "fps", 0.1, 240)
        check_number_or_field(self, "scale", MIN_SIZE, MAX_SIZE / max(self.width, self.height))
        check_number_or_field(self, "flash", 0, 1)
        check_pair(self, "anchor", "(across, down), as in (0.5, 1) for the feet", 1)
        check_pair(self, "offset", "(ahead, down)", MAX_SIZE)
        self._check_animations()

    def _check_animations(self) -> None:
        given, name = self.animations, f"Sprite({self.image!r})"
        if not (isinstance(given, Mapping) and all(isinstance(key, str) for key in given)):
            raise UserError(f'{name}: write animations={{"run": range(4, 10)}}, not {given!r:.60}')
        if not given and (self.animation or self.restart):
            raise UserError(f'{name} has nothing to play; add animations={{"run": range(4, 10)}}')
        if len(given) > 1 and not self.animation:
            raise UserError(
                f'{name} has several animations; name the field that picks one, as in animation="pose"'
            )
        if given and self.frame:
            raise UserError(f"{name}: its animations pick the frame, so leave out `frame`")
        animations = {key: it if isinstance(it, Animation) else Animation(it) for key, it in given.items()}
        object.__setattr__(self, "animations", animations)

    def to_json(self) -> dict[str, Any]:
        animations = [
            {"name": name, "frames": it.frames, "fps": it.fps or self.fps, "loop": it.loop}
            for name, it in animations_of(self).items()
        ]
        return self._json("sprite") | {"animations": animations}


def animations_of(sprite: Sprite) -> Mapping[str, Any]:
    """Each is an `Animation` with a tuple of frames, however it was written."""
    return sprite.animations


def box_of(sprite: Sprite) -> Box:
    scale = 1 if isinstance(sprite.scale, str) else sprite.scale
    return Box(sprite.width * scale, sprite.height * scale)


@dataclass(frozen=True)
class Text(Drawn):
    """Upright words: a label on an entity, or floating text on an event.

    `text` is a field's name, which is one word with no capital first, or a template such as "{gold} gold".
    On an event it floats up by `rise` and lasts `seconds`.
    """

    text: str
    _: KW_ONLY
    size: Size = 14
    color: str = "white"
    offset: tuple[float, float] = (0, 0)
    rise: float = 0
    seconds: float = 0.8

    def __post_init__(self) -> None:
        super().__post_init__()
        check_text(self, "text")
        check_text(self, "color")
        check_number_or_field(self, "size", MIN_SIZE, MAX_SIZE)
        check_pair(self, "offset", "(right, down)", MAX_SIZE)
        check_number(self, "rise", -MAX_SIZE, MAX_SIZE)
        check_number(self, "seconds", 0.01, _LONGEST_EFFECT)
        parts_of(self.text)

    def to_json(self) -> dict[str, Any]:
        return self._json("text") | {"text": parts_of(self.text)}


def parts_of(text: str) -> list[tuple[str, str | None, int]]:
    """Fixed words, the field that follows them, and its decimals."""
    if text.isidentifier() and text[0].islower():
        return [("", text, 0)]
    with suppress(ValueError):
        parsed = [*Formatter().parse(text)]
        if all(
            name is None or (name.isidentifier() and not conversion and re.fullmatch(r"(\.\df)?", form or ""))
            for _, name, form, conversion in parsed
        ):
            return [(words, name, int(form[1]) if form else 0) for words, name, form, _ in parsed]
    raise UserError(f"Text({text!r}): write a field as {{name}} or {{name:.1f}}, and a plain brace twice")


@dataclass(frozen=True)
class Particles(Drawn):
    """A burst from an event's place. It fans out over `spread` radians, round the event's `angle`."""

    count: int | str = 12
    color: str = "white"
    _: KW_ONLY
    size: Size = 4
    speed: float | str = 200
    seconds: float = 0.5
    spread: float = math.tau
    gravity: float = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_number_or_field(self, "count", 1, 200)
        check_text(self, "color")
        check_number_or_field(self, "size", MIN_SIZE, MAX_SIZE)
        check_number_or_field(self, "speed", 0, MAX_SIZE)
        check_number(self, "seconds", 0.01, _LONGEST_EFFECT)
        check_number(self, "spread", 0, math.tau)
        check_number(self, "gravity", -MAX_SIZE, MAX_SIZE)

    def to_json(self) -> dict[str, Any]:
        return self._json("particles")


@dataclass(frozen=True)
class Sound:
    """A file in `assets/sounds/`. An event plays it once, and an entity loops it.

    With a `trigger`, an entity plays it once each time that field rises. Each playing's pitch is up to the
    share `vary` higher or lower.
    """

    file: str
    _: KW_ONLY
    volume: float | str = 1
    pitch: float | str = 1
    vary: float = 0
    trigger: str | None = None

    def __post_init__(self) -> None:
        check_text(self, "file")
        if not self.file.lower().endswith(_SOUND_SUFFIXES):
            raise UserError(f"Sound({self.file!r}): name a file that ends in {', '.join(_SOUND_SUFFIXES)}")
        check_number_or_field(self, "volume", 0, 2)
        check_number_or_field(self, "pitch", 0.1, 10)
        check_number(self, "vary", 0, 0.9)
        if self.trigger is not None:
            check_text(self, "trigger")

    def to_json(self) -> dict[str, Any]:
        return {"shape": "sound", **vars(self)}


Look = Box | Circle | Line | Sprite | Text | Particles | Sound


def _check_whole(owner: object, name: str, low: int, high: int) -> None:
    if not (
        isinstance(value := getattr(owner, name), Real) and low <= float(value) <= high and not value % 1
    ):
        problem = f"must be a whole number from {low} to {high}, not {value!r:.60}"
        raise UserError(f"{type(owner).__name__}.{name} {problem}")
    object.__setattr__(owner, name, math.floor(value))


def _check_flag(owner: object, name: str) -> None:
    if not isinstance(value := getattr(owner, name), bool):
        raise UserError(f"{type(owner).__name__}.{name} must be True or False, not {value!r:.60}")
