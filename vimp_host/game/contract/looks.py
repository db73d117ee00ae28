"""Rules for looks: the fields that they follow, and the files that they name."""

from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from vimp_host.game.contract.colors import COLOR_NAMES, color_fix, is_color
from vimp_host.game.entity import Event, Record, field_names, key_of, looks_of, shape_of
from vimp_host.game.findings import Finding, Findings, error, fatal, mend_or_declare, warning
from vimp_host.game.looks import Look, Particles, Sound, Sprite, Text, animations_of, parts_of
from vimp_host.game.projectile import FLOWN, Projectile
from vimp_host.game.setup import Setup
from vimp_host.spelling import close_match
from vimp_host.wire.fields import FIELD_TYPES
from vimp_host.wire.schema import Block
from vimp_host.world.maps.images import image_problem, image_size
from vimp_host.world.shapes import Box, Circle, Drawn, Line

_WHOLE = ("u8", "u16", "u32", "i8", "i16", "i32")
_NUMBERS = ("f32", *_WHOLE)
_SHARES = ("f32", "flag")
_COLORS = ("text", "u32", "i32")
_MOTION = ("x", "y", "angle", "vx", "vy", "spin", "z")
_MAY_FOLLOW: dict[type, dict[str, Collection[str]]] = {
    Drawn: {"opacity": _SHARES, "layer": _NUMBERS},
    Sprite: {
        "animation": ("text", "flag", *_WHOLE),
        "restart": (*_WHOLE, "flag", "text"),
        "frame": (*_WHOLE, "f32", "flag"),
        "flip": ("flag", "f32", "i8", "i16", "i32"),
        "scale": _NUMBERS,
        "flash": _SHARES,
    },
    Line: {"width": _NUMBERS},
    Text: {"size": _NUMBERS},
    Particles: {"count": (*_WHOLE, "f32"), "size": _NUMBERS, "speed": _NUMBERS},
    Sound: {"volume": _SHARES, "pitch": ("f32",), "trigger": (*_WHOLE, "flag")},
}


class _Use(NamedTuple):
    """An argument that follows a field if it is a name. The first of `types` is the one to suggest."""

    argument: str
    value: object
    types: Collection[str]


def check_looks(setup: Setup) -> Findings:
    found: list[Finding] = []
    for kind in setup.kinds:
        if block := setup.schema.blocks.get(key_of(kind)):
            for look in looks_of(kind):
                found += [
                    *_fields(look, kind, block),
                    *_arguments(look, kind, block),
                    *_color(look, kind, block),
                ]
                found += [*_suits(look, kind), *_files(look, f"{kind.__name__}.look", setup)]
            found += _secret_size(setup, kind, block)
    yield from dict.fromkeys(found)


def _sent(kind: type[Record], block: Block) -> dict[str, str]:
    """The type of each field that a browser has."""
    flown = dict.fromkeys(FLOWN, "f32") if issubclass(kind, Projectile) else {}
    return {field.name: field.ty for field in block.fields} | flown


def _uses(look: Look) -> Iterator[_Use]:
    for sort, arguments in _MAY_FOLLOW.items():
        if isinstance(look, sort):
            yield from (_Use(name, getattr(look, name), types) for name, types in arguments.items())
    if isinstance(look, Text):
        yield from (_Use("text", name, ("text", *FIELD_TYPES)) for _, name, _ in parts_of(look.text))


def _fields(look: Look, kind: type[Record], block: Block) -> Findings:
    place, sent = f"{kind.__name__}.look", _sent(kind, block)
    for size in look.size_fields if isinstance(look, Box | Circle) else ():
        if sent.get(size) not in _NUMBERS:
            fix = mend_or_declare(size, sent.keys() - {size}, f"`{size}: f32`")
            if is_color(size):
                fix = f"Give the whole size first, and then `color={size!r}`"
            yield fatal("C3", place, f"takes its size from {size!r}, which is not a number that is sent", fix)
    if isinstance(look, Sound) and {"x", "y"}.isdisjoint(field_names(kind)):
        return
    bar = getattr(look, "bar", None)
    more = ["x2", "y2"] if isinstance(look, Line) else bar if isinstance(bar, tuple | list) else [bar]
    for name in ["x", "y", *more]:
        if name and isinstance(name, str) and name not in sent:
            fix = mend_or_declare(name, sent.keys() - {"x", "y"}, f"`{name}: f32`")
            yield error("C3", place, f"needs {name!r}, which is not sent", fix)


def _arguments(look: Look, kind: type[Record], block: Block) -> Findings:
    place, sent = f"{kind.__name__}.look", _sent(kind, block)
    for argument, name, types in _uses(look):
        if not isinstance(name, str) or sent.get(name) in types:
            continue
        declaration = f"`{name}: {'f32' if name in _MOTION and 'f32' in types else next(iter(types))}`"
        if name in sent:
            problem, fix = f"whose type is {sent[name]}", f"Declare {declaration}"
        elif name in field_names(kind):
            problem, fix = "which stays on the host", f"To send it, declare {declaration}"
        else:
            problem, fix = "which is not a field", mend_or_declare(name, sent, declaration)
            if isinstance(look, Text) and look.text == name:
                fix += f". For the word itself, write {name.capitalize()!r}"
        yield error("C3", place, f"takes its {argument} from {name!r}, {problem}", fix)


def _color(look: Look, kind: type[Record], block: Block) -> Findings:
    place, sent = f"{kind.__name__}.look", _sent(kind, block)
    color: Any = getattr(look, "tint" if isinstance(look, Sprite) else "color", None)
    if color in (None, "team", "player"):
        return
    # A game may well count its `gold`, and also draw in that colour.
    if is_color(color):
        return
    if color in field_names(kind) and color not in sent:
        fix = f"For a colour that follows the field, declare `{color}: text`"
        yield warning("C3", place, f"has the colour {color!r}, and the field of that name is not sent", fix)
    elif color in sent and sent[color] not in _COLORS:
        problem = f"has the colour {color!r}, and a field of type {sent[color]} cannot hold one"
        yield warning("C3", place, problem, f"For a colour that follows it, declare `{color}: u32`")
    elif color not in sent and (not color.isidentifier() or is_color(f"#{color}")):
        yield warning("C3", place, f"has the colour {color!r}, which is not a CSS colour", color_fix(color))
    elif color not in sent:
        fix = mend_or_declare(color, [*sent, "team", "player", *sorted(COLOR_NAMES)], f"`{color}: text`")
        report = warning if isinstance(look, Box | Circle | Line) else error
        yield report("C3", place, f"has the colour {color!r}, which is neither a colour nor a field", fix)


def _suits(look: Look, kind: type[Record]) -> Findings:
    mistake = partial(error, "C3", f"{kind.__name__}.look")
    if issubclass(kind, Event):
        if isinstance(look, Sprite) and look.restart:
            yield mistake("has `restart`, but an event's sprite plays once", "Leave it out")
        if isinstance(look, Sound) and look.trigger:
            yield mistake("has `trigger`, but an event's sound plays once", "Leave it out")
    elif isinstance(look, Text) and (look.rise or look.seconds != Text.seconds):
        fix = "Put it on an Event, or leave out `rise` and `seconds`"
        yield mistake("has text that floats, which only an event's can", fix)
    elif isinstance(look, Particles):
        yield mistake("has Particles, which burst only from an event", "Put them on an Event, and emit that")
    elif isinstance(look, Sound) and look.vary and not look.trigger:
        yield mistake(
            "has `vary`, but an entity's sound is one loop",
            "Put it on an Event, give it a `trigger`, or let `pitch` follow a field",
        )


def _files(look: Look, place: str, setup: Setup) -> Findings:
    if isinstance(look, Sound) and f"sounds/{look.file}" not in setup.asset_names:
        present = [name.removeprefix("sounds/") for name in setup.asset_names if name.startswith("sounds/")]
        yield error("E1", place, f"the sound {look.file!r} is missing", _supply(look.file, present, "sounds"))
    if not (image := getattr(look, "image", None)):
        return
    if image not in setup.image_names:
        problem = f"the image {image!r} is missing, so a colour is drawn"
        yield error("E2", place, problem, _supply(image, setup.image_names, "img"))
    elif isinstance(look, Sprite):
        yield from _frames(look, place, setup.images.get(image, setup.assets / "img" / image))


def _supply(name: str, present: Collection[str], folder: str) -> str:
    namesakes = (it for it in sorted(present) if Path(it).stem.lower() == Path(name).stem.lower())
    meant = next(namesakes, None) or close_match(name, sorted(present), 0.8)
    return f"Write {meant!r}, or put it in assets/{folder}" if meant else f"Put it in assets/{folder}"


def _frames(sprite: Sprite, place: str, sheet: Path) -> Findings:
    if sheet.suffix.lower() != ".svg" and (problem := image_problem(sheet)):
        yield error("E2", place, f"the image {sprite.image!r} {problem}", "Save it as a PNG")
        return
    if not (size := image_size(sheet.read_bytes())):
        return
    count = (size[0] // sprite.width) * (size[1] // sprite.height)
    frames = f"{count} frames of {sprite.width} by {sprite.height}"
    holds = f"{sprite.image} is {size[0]} by {size[1]}, which holds {frames}"
    if not count:
        yield error("E2", place, holds, "Give the size of one frame in pixels, and enlarge it with `scale`")
        return
    used = {f"the animation {name!r}": max(it.frames) for name, it in animations_of(sprite).items()}
    for user, frame in (used or {"it": sprite.frame}).items():
        if isinstance(frame, int) and frame >= count:
            yield error("E2", place, f"{user} has frame {frame}, but {holds}", f"Use frames 0 to {count - 1}")


def _secret_size(setup: Setup, kind: type[Record], block: Block) -> Findings:
    if not setup.plugin.view or issubclass(kind, Event):
        return
    for field in block.fields:
        if field.audience and field.name in shape_of(kind).size_fields:  # type: ignore[arg-type]
            problem = (
                f"takes its size from the private {field.name!r}, which shows in when it comes into view"
            )
            yield error("C3", f"{kind.__name__}.look", problem, "Put a shape of a fixed size first in a list")
