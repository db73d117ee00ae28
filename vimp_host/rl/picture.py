"""Draws an observation with plain shapes. A sprite is a box, and text and particles are left out."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw

from vimp_host.client.observation import Observation, Thing, playing_teams

WIDTH, HEIGHT = 640, 480
_OUTSIDE, _GROUND, _DECK, _RAMP = "#0d1016", "#232a36", "#354157", "#4a4a3c"
_WALL, _LEDGE, _CRATE, _NEUTRAL = "#66789b", "#3f9d6b", "#b07d48", "#9eabbd"
_TEAM_COLORS = {
    "red": "#ff6b5e",
    "blue": "#55a8ff",
    "green": "#5fd68b",
    "yellow": "#ffd65a",
    "purple": "#bb8cff",
    "orange": "#ff9f4a",
}
"""As in web/sdk/teams.js."""

Color = tuple[int, ...]


class _Canvas:
    """It takes world units. It shows a player's view if the game has one, and else the whole map."""

    def __init__(self, seen: Observation) -> None:
        terrain, view, camera = seen.map, seen.config.get("view"), seen.camera
        if view and camera:
            self._x, self._y = camera.x, camera.y
            self._scale = min(WIDTH / view["width"], HEIGHT / view["height"]) * camera.zoom
        else:
            self._x, self._y = terrain.width / 2, terrain.height / 2
            self._scale = min(WIDTH / terrain.width, HEIGHT / terrain.height)
        self.image = Image.new("RGB", (WIDTH, HEIGHT), _OUTSIDE)
        self._draw = ImageDraw.Draw(self.image, "RGBA")

    def area(self, rect: Sequence[float], color: str) -> None:
        x, y, width, height = rect
        self._draw.rectangle([self._pixel(x, y), self._pixel(x + width, y + height)], color)

    def box(self, x: float, y: float, angle: float, width: float, height: float, color: Color | str) -> None:
        corners = ((-width / 2, -height / 2), (width / 2, -height / 2))
        corners += tuple((-ahead, -aside) for ahead, aside in corners)  # type: ignore[assignment]
        self._draw.polygon([self._pixel(*_moved(x, y, angle, corner)) for corner in corners], color)

    def circle(self, x: float, y: float, radius: float, color: Color) -> None:
        r = abs(radius)
        self._draw.ellipse([self._pixel(x - r, y - r), self._pixel(x + r, y + r)], color)

    def line(self, start: Sequence[float], end: Sequence[float], width: float, color: Color) -> None:
        self._draw.line([self._pixel(*start), self._pixel(*end)], color, max(1, round(width * self._scale)))

    def _pixel(self, x: float, y: float) -> tuple[float, float]:
        return WIDTH / 2 + (x - self._x) * self._scale, HEIGHT / 2 + (y - self._y) * self._scale


def picture_of(seen: Observation) -> NDArray[np.uint8]:
    canvas = _Canvas(seen)
    _draw_map(canvas, seen)
    owners = {id(player.actor): player.id for player in seen.players}
    for _, look, thing in sorted(_looks(seen), key=lambda drawn: drawn[0]):
        owner = owners.get(id(thing), getattr(thing, "owner", None))
        _draw_look(canvas, look, thing, _color(seen, look, thing, owner))
    return np.array(canvas.image)


def _draw_map(canvas: _Canvas, seen: Observation) -> None:
    terrain = seen.map
    canvas.area((0, 0, terrain.width, terrain.height), _GROUND)
    for level, walls in enumerate(terrain.walls):
        for floor in terrain.floors(level) if level else ():
            canvas.area(floor, _DECK)
        for wall in walls:
            canvas.area(wall, _WALL)
    for ramp in terrain.ramps:
        canvas.area(ramp.rect, _RAMP)
    for x, y, width, _ in terrain.ledges:
        canvas.area((x, y, width, terrain.step / 4), _LEDGE)
    for crate in seen.entities.get(terrain.data["setId"], ()) if terrain.crates else ():
        width, height = terrain.crates[crate.id].width, terrain.crates[crate.id].height
        middle = _moved(crate.x, crate.y, crate.angle, (width / 2, height / 2))
        canvas.box(*middle, crate.angle, width, height, _CRATE)


def _looks(seen: Observation) -> Iterator[tuple[tuple[bool, float], Mapping[str, Any], Thing]]:
    """Each with its place in the order of drawing."""
    for key, looks in seen.config["looks"].items():
        for thing in seen.all(key):
            layer = 0.0
            for look in looks if isinstance(looks, list) else [looks]:
                layer = _number(look, "layer", thing, layer)
                if hasattr(thing, "x") and hasattr(thing, "y"):
                    yield (key in seen.events, layer), look, thing


def _draw_look(canvas: _Canvas, look: Mapping[str, Any], thing: Thing, color: Color) -> None:
    angle = getattr(thing, "angle", 0) if look.get("turns", True) else 0
    x, y = _moved(thing.x, thing.y, angle, look.get("offset", (0, 0)))
    width, height, radius = (_number(look, name, thing) for name in ("width", "height", "radius"))
    match look["shape"]:
        case "circle":
            canvas.circle(x, y, radius, color)
        case "box" | "sprite":
            scale = _number(look, "scale", thing, 1)
            canvas.box(x, y, angle, width * scale, height * scale, color)
        case "line" if hasattr(thing, "x2"):
            canvas.line((x, y), (thing.x2, thing.y2), width, color)


def _color(seen: Observation, look: Mapping[str, Any], thing: Thing, owner: int | None) -> Color:
    name = look.get("color") or look.get("tint") or "player"
    if isinstance(value := getattr(thing, name, None), int | str) and name not in ("team", "player"):
        name = f"#{value & 0xFFFFFF:06x}" if isinstance(value, int) else value or "team"
    player: Mapping[str, Any] = next((entry for entry in seen._roster if entry["id"] == owner), {})
    if name == "player" and player:
        name = player["color"]
    elif name in ("team", "player"):
        name = _team_color(seen.config, getattr(thing, "team", player.get("team")))
    red, green, blue, alpha = (*ImageColor.getrgb(_NEUTRAL), 255)[:4]
    with suppress(ValueError):
        red, green, blue, alpha = (*ImageColor.getrgb(name), 255)[:4]
    return red, green, blue, round(alpha * min(max(_number(look, "opacity", thing, 1), 0), 1))


def _team_color(config: Mapping[str, Any], number: object) -> str:
    palette = [*_TEAM_COLORS.values()]
    for place, team in enumerate(playing_teams(config)):
        if config["teams"][team] == number:
            stock = _TEAM_COLORS.get(team.lower(), palette[place % len(palette)])
            return str(config.get("teamLooks", {}).get(team, {}).get("color", stock))
    return _NEUTRAL


def _number(look: Mapping[str, Any], name: str, thing: Thing, default: float = 0) -> float:
    """It may follow a field."""
    value = look.get(name)
    return default if value is None else getattr(thing, value, default) if isinstance(value, str) else value


def _moved(x: float, y: float, angle: float, offset: Sequence[float]) -> tuple[float, float]:
    (ahead, aside), cos, sin = offset, math.cos(angle), math.sin(angle)
    return x + ahead * cos - aside * sin, y + ahead * sin + aside * cos
