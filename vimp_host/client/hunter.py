"""A bot for any game. It guesses the controls from the keys' names, and goes after what it can see."""

import math
from collections.abc import Mapping
from random import Random
from typing import Any

from vimp_host.client.observation import Action, Observation, Thing, buttons_in, movement_of, playing_teams

_FIRE_KEYS = ("fire", "shoot", "attack")
_REPLAN_SECONDS = 1.0
_STUCK_SECONDS = 1.0
# In multiples of the actor's own radius.
_FIRING_RANGE = 24
_KEEP_AWAY = 8

Point = tuple[float, float]


class Hunter:
    """With a fire key it hunts enemies; without one it collects things. One instance plays one seat."""

    def __init__(self, seed: int = 0) -> None:
        self._random = Random(seed)
        self._route: list[tuple[float, float, int]] = []
        self._replan_at = 0.0
        self._progress: tuple[Point, float] = ((math.inf, math.inf), 0.0)
        self._escape: tuple[float, float] = (0.0, 0.0)
        self._ready_at = 0.0

    def __call__(self, seen: Observation) -> Action:
        me, keys = seen.me, seen.keys
        pressed = self._get_ready(seen)
        if me is None or not hasattr(me, "x"):
            self._route, self._replan_at = [], 0.0
            return Action(pressed, send=("ready", {}) if _is_awaited(seen) else None)
        radius = _radius(seen, me)
        fire = next((key for key in _FIRE_KEYS if key in keys), None)
        target = seen.nearest(_quarry(seen, armed=fire is not None))
        distance = _clear_distance(seen, me, target) / radius if target else math.inf

        if fire and distance < _KEEP_AWAY and _has_pointer(seen):
            self._progress = ((me.x, me.y), seen.time)
            heading = None
        else:
            heading = self._heading(seen, me, target, radius)
            pressed += _steer(keys, me, heading, reverse=seen.time < self._escape[1])

        aim = None
        if fire and target and distance < _FIRING_RANGE:
            aim = (target.x, target.y)
            if _has_pointer(seen) or abs(_turn(me, _bearing(me, aim))) < 0.2:
                pressed.append(fire)
        elif heading is not None and not fire:
            aim = (me.x + math.cos(heading) * radius * 10, me.y + math.sin(heading) * radius * 10)
        return Action(pressed, aim if _has_pointer(seen) else None)

    def _get_ready(self, seen: Observation) -> list[str]:
        if "ready" not in seen.keys or seen.time < self._ready_at:
            return []
        self._ready_at = seen.time + 3
        return ["ready"]

    def _heading(self, seen: Observation, me: Thing, target: Thing | None, radius: float) -> float:
        here, now = (me.x, me.y), seen.time
        if math.dist(here, self._progress[0]) > radius:
            self._progress = (here, now)
        elif now - self._progress[1] > _STUCK_SECONDS:
            self._escape = (self._random.uniform(-math.pi, math.pi), now + self._random.uniform(0.4, 0.9))
            self._progress, self._replan_at = (here, self._escape[1]), 0.0
        if now < self._escape[1]:
            return self._escape[0]

        while self._route and math.dist(here, self._route[0][:2]) < radius * 1.2:
            del self._route[0]
            self._replan_at = self._replan_at if self._route else min(self._replan_at, now + 0.1)
        if now >= self._replan_at and (target or not self._route):
            x, y = (target.x, target.y) if target else seen.map.random_point(self._random, radius)
            self._route = seen.map.path((*here, _level(me)), (x, y, _level(target)), radius)
            self._replan_at = now + _REPLAN_SECONDS
        if self._route:
            return _bearing(me, self._route[0][:2])
        return _bearing(me, (target.x, target.y)) if target else self._escape[0]


def _quarry(seen: Observation, *, armed: bool) -> list[Thing]:
    """Another team; else monsters, or things to collect; else the other players."""
    if armed and len(playing_teams(seen.config)) > 1:
        return seen.enemies
    config = seen.config
    for key, block in config["snapshot"].items():
        names = {field["name"] for field in block["fields"]}
        is_scenery = block["kind"] in ("list16", "indexedNoNull8") or not {"x", "y"} <= names
        # What has health can be shot; what has none may be a bullet.
        is_prey = any(look.get("bar") for look in _looks(config, key)) or names & {"health", "hp"}
        if not is_scenery and key not in seen.actor_keys and (is_prey or not armed) and seen.all(key):
            return seen.all(key)
    return seen.enemies


def _steer(keys: list[str], me: Thing, heading: float, *, reverse: bool) -> list[str]:
    if "up" in keys and "down" in keys:
        dx, dy = math.cos(heading), math.sin(heading)
        wanted = {"right": dx > 0.38, "left": dx < -0.38, "down": dy > 0.38, "up": dy < -0.38}
    else:
        turn = _turn(me, heading)
        wanted = {"right": turn > 0.12, "left": turn < -0.12}
        wanted |= {"back": True} if reverse else dict.fromkeys(("forward", "up", "thrust"), abs(turn) < 0.6)
    return [key for key in keys if wanted.get(key)]


def _clear_distance(seen: Observation, me: Thing, target: Thing) -> float:
    """Infinite if a wall or a floor is between them."""
    distance = math.hypot(target.x - me.x, target.y - me.y)
    reach = seen.map.wall_distance(me.x, me.y, _bearing(me, (target.x, target.y)), distance, _level(me))
    return distance if reach >= distance and _level(me) == _level(target) else math.inf


def _looks(config: Mapping[str, Any], key: str | None) -> list[dict[str, Any]]:
    looks = config["looks"].get(key) or {}
    return [
        it for it in (looks if isinstance(looks, list) else [looks]) if "width" in it or "radius" in it
    ] or [{}]


def _radius(seen: Observation, me: Thing) -> float:
    config = seen.config
    movement = movement_of(config, seen._my_key)
    shape = (movement.get("body") or {}).get("shape") or _looks(config, movement.get("key"))[0]
    sizes: tuple[Any, ...] = (shape.get("radius"), shape.get("width", 14), shape.get("height", 14))
    radius, width, height = (getattr(me, size, 14) if isinstance(size, str) else size for size in sizes)
    return float(radius or math.hypot(width, height) / 2 or 1)


def _is_awaited(seen: Observation) -> bool:
    """Whether a waiting room shows a Ready button that is not pressed."""
    return any(
        it["arguments"] == {"ready": True} for it in buttons_in(seen.windows) if it["action"] == "ready"
    )


def _has_pointer(seen: Observation) -> bool:
    return bool(seen.config["modules"]["controls"].get("pointer"))


def _bearing(me: Thing, point: Point) -> float:
    return math.atan2(point[1] - me.y, point[0] - me.x)


def _turn(me: Thing, heading: float) -> float:
    return math.remainder(heading - getattr(me, "angle", heading), math.tau)


def _level(thing: Thing | None) -> int:
    return int(getattr(thing, "level", 0))
