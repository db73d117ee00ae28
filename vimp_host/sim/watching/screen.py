"""Brings one page to a picture, with the messages that a room would send."""

import json
from typing import Any

from vimp_host.room.sync.events import Events
from vimp_host.room.sync.snapshot import Snapshot
from vimp_host.room.sync.sync_viewer import SyncViewer
from vimp_host.settings.layers import deep_merge
from vimp_host.wire.codes import ServerPort
from vimp_host.wire.messages import Message
from vimp_host.wire.sync import pack_view
from vimp_host.wire.table import Table

from .film import Film
from .picture import COURSE, Picture, Player, Row
from .sight import World, sight_of, whole_sight

_BANNER_TIME = 3000
_MOST_LINES = 20
_FOR_A_REPLAY = {
    # At a quarter of the speed, frames are further apart than a live page's delay.
    "interpolation": {"delay": 150},
    # Lines go by the recording's time, and not by the page's.
    "modules": {"chat": {"params": {"lineTime": 3_600_000}}},
}


class Screen:
    """What it is to be sent gathers in `out`."""

    def __init__(self, film: Film) -> None:
        self._film, client, assets = film, film.scenery["client"], film.files.assets
        self.line_time: float = client["modules"]["chat"]["params"]["lineTime"]
        files = {"script": "client.js", "style": "style.css"}
        found = {
            key: bool(client["game"][key] and assets and (assets / files[key]).is_file()) for key in files
        }
        config = deep_merge(client, _FOR_A_REPLAY | {"game": found})
        self.out: list[Message | bytes] = [Message(ServerPort.CONFIG_DATA, config)]
        self._viewer = SyncViewer()
        self._snapshot: Snapshot | None = None
        self._told: dict[int, Any] = {}
        self._map: object = None
        self._eye: object = None
        self._camera = (0.0, 0.0, 1.0)
        self._shots_held: dict[str, dict[int, Row]] = {}
        self._heard_until = 0.0
        self._sent = 0

    def clear(self, picture: Picture, stamp: float, *, after_seek: bool) -> None:
        """For a new round, or another moment."""
        if after_seek or picture.map != self._map:
            self._map = name = picture.map
            map = self._film.map_named(name) if isinstance(name, str) else json.loads(name)[1]
            self.out.append(Message(ServerPort.MAP_DATA, map))
            tile = map["step"] * map["scale"]
            self._camera = len(map["map"][0]) * tile / 2, len(map["map"]) * tile / 2, 1.0
        self.out += Message(ServerPort.CLEAR), self._viewer.keyframe({}, stamp)
        self._snapshot = self._eye = None
        self._shots_held = {}
        self._told.pop(ServerPort.GAME_DATA, None)

    def show(
        self, picture: Picture, player: Player | None, shows_all: bool, stamp: float, *, cut: bool
    ) -> None:
        """A `cut` takes no time: the page keeps nothing of the moment or the player before."""
        if cut:
            self.out.append(Message(ServerPort.MISC, {"cut": True}))
            self._told.pop(ServerPort.PANEL_DATA, None)
            if picture.flown:
                self._viewer.clear()  # The page flies them by counting frames.
                self._shots_held = {}
        self._send_frame(picture, player, shows_all, stamp, cut)
        number = player.number if player else -1
        self._tell(ServerPort.ROOM_DATA, picture.news | {"you": player and player.id})
        self._tell(ServerPort.STAT_DATA, picture.scores.whole())
        self._tell(ServerPort.PANEL_DATA, [picture.clock, *picture.panels.get(number, [0, ()])[1]])
        parts: dict[str, Any] = {"room": "room", "data": number, "walls": "walls"}
        self._tell(ServerPort.GAME_DATA, {it: [[[], picture.data.get(parts[it], {})]] for it in parts})
        self._send_words(picture, number, cut)

    def _send_frame(
        self, picture: Picture, player: Player | None, shows_all: bool, stamp: float, cut: bool
    ) -> None:
        blocks, previous = picture.schema.blocks, self._snapshot
        world = {key: picture.present(key) for key in picture.rows}
        happened = {key: dict(enumerate(rows)) for key, rows in picture.events.items()}
        if player and not shows_all:
            sight = sight_of(player, picture, world | happened, self._film.scenery)
        else:
            sight = whole_sight(picture, world)
        world |= self._with_held_courses(world, picture, sight.ids)
        state = {key: Table(blocks[key], rows) for key, rows in world.items()}
        if previous:
            state |= {key: it for key, it in previous.state.items() if it.rows is world[key]}
        events = Events({key: Table(blocks[key], rows) for key, rows in happened.items()}, {}, {})
        jumps = {key: {*ids} for key, ids in picture.jumps.items()}
        self._sent += 1
        self._snapshot = Snapshot(self._sent, stamp, state, previous, events, picture.actor_keys, jumps)

        eye = (player and picture.eyes.get(player.number)) or [None, None, None]
        self._camera = x, y, zoom = (player and picture.camera_of(player)) or self._camera
        reset, self._eye = cut or [eye[0]] != self._eye or eye[0] in jumps.get(eye[2], ()), [eye[0]]
        self._viewer.sight, view = sight, pack_view((x, y), zoom, sight.fog, reset, None, None)
        self.out.append(b"".join(self._viewer.write(self._snapshot, view, compact=False, behind=False) or ()))

    def _with_held_courses(self, world: World, picture: Picture, seen: Any) -> dict[str, dict[int, Row]]:
        """A projectile's row keeps the course with which the page got it."""
        tables = {}
        for key in picture.flown:
            held = self._shots_held.get(key, {})
            rows = {id: it[:-COURSE] + held.get(id, it)[-COURSE:] for id, it in world[key].items()}
            tables[key], self._shots_held[key] = rows, {id: rows[id] for id in seen.get(key, rows)}
        return tables

    def _send_words(self, picture: Picture, number: int, cut: bool) -> None:
        said = picture.said
        while said and said[0].time <= picture.time - max(self.line_time, _BANNER_TIME):
            said.popleft()
        heard = [it for it in said if it.to in (None, number)]
        lines = [it for it in heard if it.port == ServerPort.CHAT_DATA]
        recent = [it.payload for it in lines if it.time > picture.time - self.line_time]
        self._tell(ServerPort.MISC, {"chat": recent[-_MOST_LINES:]})
        if cut:
            banners = [it for it in heard if it.port == ServerPort.GAME_INFORM_DATA]
            due = [it for it in banners[-1:] if it.time > picture.time - _BANNER_TIME]
        else:
            ports = ServerPort.GAME_INFORM_DATA, ServerPort.SOUND_DATA
            due = [it for it in heard if it.port in ports and it.time > self._heard_until]
        self.out += (Message(it.port, it.payload) for it in due)
        self._heard_until = picture.time

    def _tell(self, port: ServerPort, payload: Any) -> None:
        if self._told.get(port) != payload:
            self._told[port] = payload
            self.out.append(Message(port, payload))
