"""Observations as vectors and actions as numbers, laid out from nothing but the client config."""

import math
from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import compress, repeat
from operator import contains
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vimp_host.client.flights import observed_fields
from vimp_host.client.knowledge import MAX_LINES, find
from vimp_host.client.observation import Action, Observation, Row
from vimp_host.errors import UserError
from vimp_host.native import twin

AIM_DIRECTIONS = 64
AIM_DISTANCE = 100
RAYS = 8
RAY_LENGTH = 1000
_RAY_ANGLES = [ray * math.tau / RAYS for ray in range(RAYS)]
_SIDES = {None: (1, 0, 0), True: (1, 1, 0), False: (1, 0, 1)}

Vector = NDArray[np.float32]
Call = tuple[str, Mapping[str, Any]]
"""One of the game's actions, and its arguments."""


class Plan(NamedTuple):
    """What one decision does for as long as it is held."""

    action: Action
    toward: tuple[float, float] | None = None
    """From the actor to the pointer, which moves along with it."""

    def continued(self) -> "Plan":
        """Keys, aim and stick last for every frame. A chat line, a ballot or a call goes out once."""
        action = self.action
        if action.say is None and action.vote is None and action.send is None:
            return self
        return Plan(replace(action, say=None, vote=None, send=None), self.toward)


class Slots(NamedTuple):
    """Where a vector has the nearest things of one snapshot key."""

    key: str
    columns: list[int]
    """Where a row has each of the key's `fields`."""
    axes: list[tuple[int, int]]
    """Where those have x, with 0, and y, with 1."""
    most: int


class VectorLayout:
    """`features` names an observation's numbers, and `choices` counts the values of an action's.

    Text fields are no numbers, and are left out.
    """

    def __init__(self, config: Mapping[str, Any], nearest: int, calls: Sequence[Call] = ()) -> None:
        if nearest < 0:
            raise UserError(f"nearest must be 0 or more, not {nearest}.")
        self.nearest, self.calls = nearest, calls
        self.keys = list(config["prediction"]["playerKeys"])
        controls = find(config, "modules", "controls") or {}
        self.has_pointer = bool(controls.get("trainsAim", controls.get("pointer")))
        extras = [AIM_DIRECTIONS + 1] * self.has_pointer + [len(calls) + 1] * bool(calls)
        self.choices = [2] * len(self.keys) + extras or [1]
        self._ranges = [*map(range, self.choices)]

        self.fields: dict[str, list[str]] = {}
        self.slots: list[Slots] = []
        for key, block in config["snapshot"].items():
            sent = block.get("fields", ())
            numeric = [it["name"] for it in sent if it["ty"] != "text"]
            names = self.fields[key] = observed_fields(config, key, numeric)
            in_row = observed_fields(config, key, [it["name"] for it in sent])
            axes = [(names.index(it), axis) for axis, it in enumerate("xy") if it in names]
            self.slots.append(Slots(key, [*map(in_row.index, names)], axes, nearest))
        movement = config["movement"] or {"state": ["x", "y", "angle"], "key": None}
        self.movements = config.get("movements", [movement])
        own = (name for it in self.movements for name in (*it["state"], *self.fields.get(it["key"], ())))
        self.own = list(dict.fromkeys(own))
        self.own_keys = [it["key"] for it in config.get("movements", ())]
        self.panel = list(dict.fromkeys((find(config, "modules", "panel", "keys") or {}).values()))
        self.features = [
            "alive",
            *(f"is.{key}" for key in self.own_keys),
            *(f"me.{name}" for name in self.own),
            *(f"panel.{name}" for name in self.panel),
            *(f"wall.{ray}" for ray in range(RAYS)),
            *(
                f"{key}.{rank}.{name}"
                for key, names in self.fields.items()
                for rank in range(nearest)
                for name in ("present", "ally", "enemy", *names)
            ),
        ]

    def plan(self, choice: Any) -> Plan:
        """One number for each key, one for the pointer and one for a call. For the last two, 0 is none."""
        if isinstance(choice, Action):
            return Plan(choice)
        numbers = np.asarray(choice).ravel().tolist()
        if len(numbers) != len(self.choices) or not all(map(contains, self._ranges, numbers)):
            raise UserError(f"An action is whole numbers below {self.choices}, not {choice!r}.")
        keys = tuple(compress(self.keys, numbers))
        action = Action(keys, send=self.calls[int(numbers[-1]) - 1] if self.calls and numbers[-1] else None)
        if not (self.has_pointer and (direction := numbers[len(self.keys)])):
            return Plan(action)
        angle = (direction - 1) * math.tau / AIM_DIRECTIONS
        return Plan(action, (math.cos(angle) * AIM_DISTANCE, math.sin(angle) * AIM_DISTANCE))


class Pilot:
    """One seat's adapter. It is shown every frame, so that no event falls between two decisions.

    It reads an observation's rows, since naming each entity's fields would cost more than all the rest.
    """

    seen: Observation

    def __init__(self, layout: VectorLayout) -> None:
        self._layout = layout
        self._events: dict[str, deque[Row]] = {}

    def see(self, observation: Observation) -> None:
        self.seen = observation
        for key, row in observation._happened:
            self._events.setdefault(key, deque(maxlen=MAX_LINES)).append(row)

    def vector(self) -> Vector:
        """Others' positions are relative to our own. While we are dead, all but the panel is 0."""
        layout, seen, my_key = self._layout, self.seen, self.seen._my_key
        events, self._events = self._events, {}
        me = self._own_fields(my_key) if my_key else {}
        values: list[float] = [my_key is not None, *[key == my_key for key in layout.own_keys]]
        values += map(me.get, layout.own, repeat(0))
        for name in layout.panel:
            value = seen.panel.get(name, 0)
            # The active weapon is the name of another cell.
            values.append(value if not isinstance(value, str) else _place(value, layout.panel))
        vector = np.zeros(len(layout.features), np.float32)
        if my_key:
            x, y, level, ray = me.get("x", 0), me.get("y", 0), me.get("level", 0), seen.map.wall_distance
            values += [ray(x, y, angle, RAY_LENGTH, level) for angle in _RAY_ANGLES]
            others = seen._others()
            start = len(values)
            for slots in layout.slots:
                key = slots.key
                if rows := seen._rows.get(key):
                    things = (
                        [it for it in rows.items() if it[0] != seen.id] if key == my_key else rows.items()
                    )
                    write_nearest(vector, start, slots, things, others, x, y)
                elif key in events:
                    write_nearest(vector, start, slots, enumerate(events[key]), others, x, y)
                start += slots.most * (len(_SIDES[None]) + len(slots.columns))
        vector[: len(values)] = values
        return vector

    def forget_events(self) -> None:
        self._events = {}

    def action(self, plan: Plan) -> Action:
        """What it comes to at this frame."""
        aim = self.aim(plan)
        return replace(plan.action, aim=aim) if aim else plan.action

    def aim(self, plan: Plan) -> tuple[float, float] | None:
        """Where its `toward` puts the pointer at this frame."""
        toward = plan.toward
        if not (toward and (my_key := self.seen._my_key)):
            return None
        me = self.seen._own_state or self._own_fields(my_key)
        return me["x"] + toward[0], me["y"] + toward[1]

    def _own_fields(self, key: str) -> dict[str, Any]:
        seen = self.seen
        assert seen.id is not None
        return {**dict(zip(seen._fields[key], seen._rows[key][seen.id], strict=True)), **seen._own_state}


@twin
def write_nearest(
    vector: Vector,
    start: int,
    slots: Slots,
    things: Iterable[tuple[int, Row]],
    sides: Mapping[Any, bool],
    x: float,
    y: float,
) -> None:
    """Fills the slots from `start`, the nearest to (x, y) first. `sides` has the allies as True."""
    (key, columns, axes, most), order = slots, [*things]
    if len(order) > 1 and len(axes) == 2:
        across, down = columns[axes[0][0]], columns[axes[1][0]]
        order.sort(key=lambda thing: math.hypot(thing[1][across] - x, thing[1][down] - y))
    values: list[float] = []
    for id, row in order[:most]:
        numbers = [*map(row.__getitem__, columns)]
        for at, axis in axes:
            numbers[at] -= y if axis else x
        values += _SIDES[sides.get((key, id))]
        values += numbers
    vector[start : start + len(values)] = values


def _place(name: str, names: list[str]) -> int:
    return names.index(name) if name in names else 0
