"""Plays frames a little in the past, so that there are two to blend. web/net/timeline.js does the same."""

import math
from collections import deque
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from vimp_host.client.knowledge import MAX_EVENTS, MAX_LINES
from vimp_host.client.observation import Camera, Observation, Row
from vimp_host.wire.decode import DecodedFrame

MAX_FRAMES = 256
_CLOCK_GAIN = 0.1
_NEWS = {"_happened": MAX_EVENTS} | dict.fromkeys(("chat", "sounds", "banners", "refusals"), MAX_LINES)


class _Frame(NamedTuple):
    seen: Observation
    placed: Collection[tuple[str, int]]
    camera_jumped: bool


class Timeline:
    """Times are in seconds, on the caller's clock. With no `delay` it keeps the game's own."""

    def __init__(self, delay: float | None = None) -> None:
        self.view = 0.0
        """The fractional number of the frame that was last sampled."""
        self._delay = delay
        self._frames: deque[_Frame] = deque()
        """The one that is being played, and those that wait."""
        self._news: dict[str, deque[Any]] = {name: deque(maxlen=most) for name, most in _NEWS.items()}
        self._offset = self._time = -math.inf

    def push(self, seen: Observation, frame: DecodedFrame, now: float) -> None:
        # A frame is never early, so one that seems far ahead shows that those before it were held up.
        if (measured := seen.time - now) > self._offset + self._delay_in(seen):
            self._offset = measured
        else:
            self._offset += (measured - self._offset) * _CLOCK_GAIN
        self._frames.append(
            _Frame(seen, frame.placed, frame.reset or (seen._my_key, seen.id) in frame.placed)
        )
        if len(self._frames) == 1:
            self._gather_news(seen)
        elif len(self._frames) > MAX_FRAMES:
            self._play_next()

    def sample(self, now: float) -> Observation:
        """It needs a frame. Events and chat are those of the frames that were reached since the last."""
        frames = self._frames
        self._time = max(self._time, now + self._offset - self._delay_in(frames[-1].seen))
        while len(frames) > 1 and frames[1].seen.time <= self._time:
            self._play_next()
        seen = frames[0].seen
        changes: dict[str, Any] = {name: tuple(queue) for name, queue in self._news.items()}
        for queue in self._news.values():
            queue.clear()
        self.view = seen.frame
        if len(frames) == 1 or self._time <= seen.time or frames[1].seen.config is not seen.config:
            return replace(seen, **changes)
        share = (self._time - seen.time) / (frames[1].seen.time - seen.time)
        self.view += (frames[1].seen.frame - seen.frame) % 2**32 * share
        return replace(seen, **changes, **_blended(seen, frames[1], share), time=self._time)

    def _delay_in(self, seen: Observation) -> float:
        return seen.config["interpolation"]["delay"] / 1000 if self._delay is None else self._delay

    def _play_next(self) -> None:
        self._frames.popleft()
        self._gather_news(self._frames[0].seen)

    def _gather_news(self, seen: Observation) -> None:
        for name, queue in self._news.items():
            queue.extend(getattr(seen, name))


def _blended(seen: Observation, to: _Frame, share: float) -> dict[str, Any]:
    """A row that comes or jumps with the next frame does not travel: it appears in place."""
    tables = dict(seen._rows)
    for key, rows in seen._rows.items():
        if gliding := _gliding(seen, key):
            later = to.seen._rows[key]
            moving = (id for id, row in rows.items() if later.get(id, row) != row)
            travelling = (id for id in moving if (key, id) not in to.placed)
            tables[key] = {**rows, **{id: _blend(rows[id], later[id], gliding, share) for id in travelling}}
    # Our own exact fields would hide those of our row, which have been blended.
    sent = seen._fields.get(seen._my_key or "", ())
    own_state = {name: value for name, value in seen._own_state.items() if name not in sent}
    camera = seen.camera
    if camera and to.seen.camera and not to.camera_jumped:
        camera = Camera(*_blend(camera, to.seen.camera, dict.fromkeys(range(len(camera)), "lerp"), share))
    return {"_rows": tables, "_own_state": own_state, "camera": camera}


def _gliding(seen: Observation, key: str) -> Mapping[int, str]:
    """By their place in a row, how the fields that do not jump are drawn between two frames."""
    block, names = seen.config["snapshot"][key], seen._fields[key]
    if key in seen.config.get("projectiles", {}).get("kinds", ()):
        return {names.index("x"): "lerp", names.index("y"): "lerp", names.index("angle"): "lerpAngle"}
    fields: Sequence[Any] = block.get("fields", ()) if block["class"] == "hot" else ()
    return {place: field["interp"] for place, field in enumerate(fields) if field.get("interp")}


def _blend(start: Row, end: Row, gliding: Mapping[int, str], share: float) -> Row:
    row = [*start]
    for place, how in gliding.items():
        step = end[place] - start[place]
        row[place] += (math.remainder(step, math.tau) if how == "lerpAngle" else step) * share
    return row
