"""All that a room shows at one moment, built up from shots."""

import cmath
from collections import deque
from typing import Any, NamedTuple

from vimp_host.room.match import ScoreTable
from vimp_host.sim.footage import Shot
from vimp_host.wire.flight import COURSE_FIELDS, HEADING_STEP
from vimp_host.wire.patches import patched
from vimp_host.wire.schema import Schema
from vimp_host.wire.sync.reader import SyncReader

Row = list[Any]
COURSE = len(COURSE_FIELDS)


class Player(NamedTuple):
    number: int
    id: int
    name: str
    team: str
    is_bot: bool


class Said(NamedTuple):
    """A chat line, a banner or a sound."""

    time: float
    port: int
    payload: Any
    to: int | None


class Picture:
    """Players are known by their seat's number. Its first shot must be a key."""

    def __init__(self, schema: Schema, flown: dict[str, Any]) -> None:
        """`flown` has each class of projectile, as the client config describes it."""
        self.schema, self.flown = schema, flown
        self.time, self.tick = 0.0, 0
        self.map: str | bytes = ""
        self.problem: str | None = None
        self.said: deque[Said] = deque(maxlen=8192)
        self.actor_keys: set[str] = set()
        self._reader = SyncReader(schema)
        self._forget()
        self.forget_passing()

    def _forget(self) -> None:
        blocks = self.schema.blocks
        self.rows: dict[str, dict[int, Row]] = {key: {} for key in blocks if blocks[key].kind != "list16"}
        """A class's table is replaced whenever it changes."""
        self.players: dict[int, Player] = {}
        self.clock, self.scores = "t:0", ScoreTable({}, {})
        self.news: dict[str, Any] = {}
        self.eyes: dict[int, list[Any] | None] = {}
        self.panels: dict[int, list[Any]] = {}
        self.sights: dict[int, dict[str, list[int]]] = {}
        self.owners: dict[str, dict[int, int]] = {}
        self.data: dict[int | str, Any] = {}
        self._launched: dict[tuple[str, int], float] = {}

    def forget_passing(self) -> None:
        """What lasts for one frame."""
        self.events: dict[str, list[Row]] = {}
        self.addressed: dict[str, dict[int, list[int]]] = {}
        self.jumps: dict[str, list[int]] = {}

    def apply(self, shot: Shot, *, skim: bool = False) -> None:
        """To `skim` is to take only what the next key will not bring again."""
        self.time, self.tick, changes = shot.time, shot.tick, shot.changes
        self.map, self.problem = changes.get("map", self.map), changes.get("problem")
        self.said += (Said(shot.time, *said) for said in changes.get("said", ()))
        if skim:
            return
        if shot.depth:
            self._forget()
        self.events, self.addressed, self.jumps = {}, changes.get("to", {}), changes.get("jumps", {})
        self._read(shot.frame)
        if "players" in changes:
            self.players = {row[0]: Player(*row) for row in changes["players"]}
        self.clock, self.owners = changes.get("clock", self.clock), changes.get("owners", self.owners)
        self.news |= changes.get("news", {})
        self.eyes |= changes.get("eyes", {})
        self.panels |= changes.get("panels", {})
        self.sights |= changes.get("sights", {})
        for name, patch in changes.get("data", {}).items():
            self.data[name] = patched(self.data.get(name, {}), patch)
        if "scores" in changes:
            rows, heads = changes["scores"]
            merged = self.scores.rows | {(team, int(id)): cells for id, team, cells in rows}
            left = {key: cells for key, cells in merged.items() if cells is not None}
            self.scores = ScoreTable(left, self.scores.heads | dict(heads))

    def is_alive(self, player: Player) -> bool:
        return bool(self.panels.get(player.number, [False])[0])

    def camera_of(self, player: Player) -> tuple[float, float, float] | None:
        """Its x, y and zoom."""
        match self.eyes.get(player.number):
            case [_, zoom, x, y]:
                return x, y, zoom
            case [id, zoom, key] if id in self.rows[key]:
                row, at = self.rows[key][id], self.schema.blocks[key].positions
                return row[at["x"]], row[at["y"]], zoom
        return None

    def present(self, key: str) -> dict[int, Row]:
        """The rows, with each projectile's course as it stands now."""
        if key not in self.flown:
            return self.rows[key]
        return {id: self._flown_on(key, id, row) for id, row in self.rows[key].items()}

    def _flown_on(self, key: str, id: int, row: Row) -> Row:
        (x, y, heading, boost, *rest), kind = row[-COURSE:], self.flown[key]
        age, fall = (self.time - self._launched[key, id]) / 1000, 1j * kind["gravity"]
        velocity = cmath.rect(kind["speed"] + boost, heading * HEADING_STEP)
        place, velocity = complex(x, y) + (velocity + fall * age / 2) * age, velocity + fall * age
        course = round(cmath.phase(velocity) / HEADING_STEP), abs(velocity) - kind["speed"]
        return [*row[:-COURSE], place.real, place.imag, *course, *rest]

    def _read(self, frame: bytes) -> None:
        decoded = self._reader.read(frame)
        self.actor_keys.update(decoded.actors.values())
        for key, changed in decoded.snapshot.items():
            if key not in self.rows:
                self.events[key] = changed
                continue
            old, self.rows[key] = self.rows[key], self._reader.rows_of(key)
            if key in self.flown:
                self._launched |= {(key, id): self.time for id in self.rows[key].keys() - old.keys()}
