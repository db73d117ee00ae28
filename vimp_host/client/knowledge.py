"""Gathers what the host sends into the state from which observations are made."""

import re
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from vimp_host.client.flights import Flights, observed_fields
from vimp_host.client.observation import Camera, ChatLine, Observation, Refusal, Row, Vote, movement_of
from vimp_host.native.basics import named_tuple
from vimp_host.wire.codes import ServerPort, parse_chat_line
from vimp_host.wire.decode import DecodedFrame
from vimp_host.wire.patches import patched
from vimp_host.wire.schema import Schema
from vimp_host.wire.sync.reader import OwnHeader
from vimp_host.world.changing import ChangingTerrain
from vimp_host.world.terrain import Terrain

MAX_EVENTS = 50_000
MAX_LINES = 1_000
_ROW_NUMBER: dict[str, Callable[[str], int]] = {
    "indexed8": int,
    "indexed32": lambda name: int(name, 36),
    "indexedNoNull8": lambda name: int(name[1:]),
}
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+(e[-+]?[0-9]+)?)?")
_PANEL_PORT = int(ServerPort.PANEL_DATA)


class _Lasting(NamedTuple):
    """What observations have in common until a message other than the panel's comes, or a new actor."""

    parts: dict[str, Any]
    state_names: Sequence[str]
    game_vote: Vote | None


class Knowledge:
    """What nobody has observed yet is kept up to `MAX_EVENTS` and `MAX_LINES`; then the oldest goes."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        self.config = config
        self.schema = Schema.parse(config["snapshot"])
        blocks = self.schema.blocks
        self.rows: dict[str, dict[int, Row]] = {key: {} for key in blocks if blocks[key].kind in _ROW_NUMBER}
        self.room: dict[str, Any] = {}
        """Everything that has come on the room's own port: the roster, the map's name, results."""
        self._actor_keys: dict[int, str] = {}
        self.frame = 0
        self.time = 0.0
        self.alive = False
        self.camera: Camera | None = None
        self.panel: dict[str, Any] = {}
        self.stats: dict[int, dict[str, Any]] = {}
        self._fields = {
            key: observed_fields(config, key, [*block.positions]) for key, block in blocks.items()
        }
        flown = config.get("projectiles", {})
        self._flights = {
            key: Flights(kind, flown["frameSeconds"]) for key, kind in flown.get("kinds", {}).items()
        }
        self._stat_teams: dict[int, int] = {}
        self._team_stats: dict[str, dict[str, Any]] = {}
        self.own_state: Sequence[float] = ()
        self._authored: Callable[[], Terrain] = lambda: Terrain({})
        self._terrain = self._authored
        self.vote: Vote | None = None
        self._vote_ends = 0.0
        self._events: deque[tuple[str, Row]] = deque(maxlen=MAX_EVENTS)
        self._chat: deque[ChatLine] = deque(maxlen=MAX_LINES)
        self._sounds: deque[str] = deque(maxlen=MAX_LINES)
        self._banners: deque[str] = deque(maxlen=MAX_LINES)
        self.refusals: deque[Refusal] = deque(maxlen=MAX_LINES)
        self._queues: list[tuple[str, deque[Any]]] = [
            ("_happened", self._events),
            ("chat", self._chat),
            ("sounds", self._sounds),
            ("banners", self._banners),
            ("refusals", self.refusals),
        ]
        self.data: dict[str, Any] = {}
        """Port 22's parts."""
        self._panel_names = find(config, "modules", "panel", "keys") or {}
        self._lasting: _Lasting | None = None

    def observe(self) -> Observation:
        lasting = self._lasting = self._lasting or self._lasting_parts()
        parts = lasting.parts.copy()
        parts["frame"], parts["time"], parts["camera"] = self.frame, self.time, self.camera
        parts["panel"], parts["_rows"] = self.panel.copy(), self._present_tables()
        parts["vote"] = lasting.game_vote or (self.vote if self.time < self._vote_ends else None)
        parts["_own_state"] = dict(zip(lasting.state_names, self.own_state))  # noqa: B905
        for name, queue in self._queues:
            if queue:
                parts[name] = tuple(queue)
                queue.clear()
        return Observation(parts)

    def present_rows(self, key: str) -> dict[int, Row]:
        """A copy, in which projectiles have flown to the latest frame."""
        flights = self._flights.get(key)
        return flights.flown(self.rows[key], self.frame) if flights else dict(self.rows[key])

    def take_frame(self, frame: DecodedFrame) -> None:
        self._take_header(frame.seq, frame.server_time, frame)
        if frame.is_key:
            self._clear(None)
        self._take_snapshot(frame.snapshot)
        self._take_actors(frame.actors)

    def take(self, port: int, payload: Any) -> None:
        if port == _PANEL_PORT:
            self._take_panel(payload)
            return
        self._lasting = None
        match port:
            case ServerPort.MAP_DATA:
                self._terrain = self._authored = cache(lambda: Terrain(payload))
                self.data.pop("walls", None)
                self.vote = None
                self._clear(None)
            case ServerPort.FIRST_SHOT_DATA:
                self.time, self.data, self._terrain = payload[2] / 1000, {}, self._authored
                self._take_snapshot(payload[0])
            case ServerPort.CLEAR:
                self._clear(payload)
            case ServerPort.KEYSET_DATA:
                self.alive, self.own_state = payload == 1, ()
            case ServerPort.STAT_DATA:
                self._take_scoreboard(*payload)
            case ServerPort.CHAT_DATA:
                self._take_chat(payload)
            case ServerPort.VOTE_DATA if isinstance(payload, dict):
                self._take_vote(payload)
            case ServerPort.SOUND_DATA:
                self._sounds.append(payload)
            case ServerPort.GAME_INFORM_DATA:
                template = find(self.config, "gameInform", "list", payload[0]) or ""
                self._banners.append(_fill(template, find(payload, 1) or ()))
            case ServerPort.GAME_DATA:
                self.data |= {
                    name: patched(self.data.get(name, {}), patch) for name, patch in payload.items()
                }
                if "walls" in payload:
                    authored, walls = self._authored, self.data["walls"]
                    self._terrain = cache(lambda: ChangingTerrain(authored(), walls))
            case ServerPort.REFUSAL:
                self.refusals.append(Refusal(payload["action"], payload["reason"]))
            case ServerPort.ROOM_DATA:
                self.room.update(payload)
                if changes := self.room.pop("rosterChanges", None):
                    self._patch_roster(**changes)

    def close_vote(self, name: str) -> None:
        if self.vote and self.vote.name == name:
            self.vote = None

    def _lasting_parts(self) -> _Lasting:
        id, roster = self.room.get("you"), self.room.get("roster", ())
        parts = {
            "config": self.config,
            "id": id,
            "alive": self.alive,
            "team_stats": dict(self._team_stats),
            "data": self.data.get("data", {}),
            "room_data": self.data.get("room", {}),
            "windows": self.data.get("windows", {}),
            "results": self.room.get("results"),
            "map_name": self.room.get("map"),
            "_fields": self._fields,
            "_roster": roster,
            "_own_entry": next((entry for entry in roster if entry["id"] == id), None),
            "_seen_keys": dict(self._actor_keys),
            "_stats": dict(self.stats),
            "_terrain": self._terrain,
            **{name: () for name, _ in self._queues},
        }
        movement = movement_of(self.config, self._actor_keys.get(self.room.get("you", -1)))
        return _Lasting(parts, movement.get("state", ()), self._game_vote())

    def _present_tables(self) -> Mapping[str, Mapping[int, Row]]:
        return {key: self.present_rows(key) for key in self.rows}

    def _take_header(self, seq: int, time: float, own: DecodedFrame | OwnHeader) -> None:
        self.frame, self.time = seq, time / 1000
        self.camera = own.camera and named_tuple(Camera, (*own.camera, own.zoom))
        self.own_state = own.player.state if own.player else ()

    def _take_actors(self, actors: Mapping[int, str]) -> None:
        if actors and (self.config.get("view") or "movements" in self.config):
            self._actor_keys |= actors
            self._lasting = None

    def _game_vote(self) -> Vote | None:
        """The first that is shown as a window, and has no ballot of ours."""
        for window in self.data.get("windows", {}).values():
            buttons = [row for row in window["rows"] if not isinstance(row, str)] if "vote" in window else []
            if buttons and not any(button["selected"] for button in buttons):
                return Vote(window["vote"], window["title"], tuple(button["label"] for button in buttons))
        return None

    def _patch_roster(self, rows: Sequence[Mapping[str, Any]], gone: Sequence[int]) -> None:
        by_id = {row["id"]: row for row in [*self.room["roster"], *rows] if row["id"] not in gone}
        self.room["roster"] = sorted(by_id.values(), key=lambda row: row["bot"])

    def _take_snapshot(self, snapshot: Mapping[str, Any]) -> None:
        for key, block in snapshot.items():
            if key not in self.rows:
                self._events.extend((key, row) for row in block)
                continue
            rows, number = self.rows[key], _ROW_NUMBER[self.schema.blocks[key].kind]
            if flights := self._flights.get(key):
                flights.came_at |= {id: self.frame for id in map(number, block) if id not in rows}
            for name, row in block.items():
                if row is None:
                    rows.pop(number(name), None)
                else:
                    rows[number(name)] = row

    def _clear(self, keys: Sequence[str] | None) -> None:
        for key, rows in self.rows.items():
            if keys is None or key in keys:
                rows.clear()

    def _take_panel(self, cells: Sequence[str]) -> None:
        names = self._panel_names
        for cell in cells:
            key, shown, text = cell.partition(":")
            name = names.get(key, key)
            if not shown:
                self.panel.pop(name, None)
            else:
                self.panel[name] = names.get(text, text) if name == "activeWeapon" else _number_or(text)

    def _take_scoreboard(self, rows: Sequence[Row], heads: Sequence[Row], full: bool = False) -> None:
        if full:
            self.stats.clear()
        for name, team, cells, *_ in rows:
            number = int(name)
            if cells is not None:
                self.stats[number], self._stat_teams[number] = self._named(cells), team
            elif self._stat_teams.get(number) == team:
                self.stats.pop(number, None)
        names = {team: name for name, team in self.config["teams"].items()}
        for team, cells, *_ in heads:
            self._team_stats[names[team]] = self._named(cells)

    def _named(self, cells: Row) -> dict[str, Any]:
        return {name: cells[index] for name, index in self.config["statKeys"].items() if index < len(cells)}

    def _take_chat(self, line: str | Sequence[Any]) -> None:
        if not isinstance(line, str):
            self._chat.append(ChatLine(line[0], find(line, 1)))
            return
        code, params = parse_chat_line(line)
        group, _, index = code.partition(":")
        texts = find(self.config, "modules", "chat", "params")
        found = (find(texts, table, group, _number_or(index)) for table in ("messages", "defaultMessages"))
        template = next((text for text in found if text is not None), "")
        self._chat.append(ChatLine(_fill(template, params), None, code, tuple(params)))

    def _take_vote(self, vote: Mapping[str, Any]) -> None:
        params = find(self.config, "modules", "vote", "params")
        title, options, stays = (find(params, "templates", vote["name"], index) for index in range(3))
        options = vote.get("values") or options or ()
        if isinstance(options, str):
            options = self.config["teams"] if options == "teams" else self.room.get("maps", ())
        self.vote = Vote(vote["name"], _fill(title or "", vote.get("params") or ()), tuple(options))
        self._vote_ends = float("inf") if stays else self.time + params["time"] / 1000


def find(data: Any, *path: Any) -> Any:
    """What lies at a path through tables and lists, or None."""
    try:
        for step in path:
            data = data[step]
    except (LookupError, TypeError):
        return None
    return data


def _fill(template: str, params: Sequence[Any]) -> str:
    def value(match: re.Match[str]) -> str:
        return str(params[int(match[1])]) if int(match[1]) < len(params) else match[0]

    return re.sub(r"\{(\d+)\}", value, template)


def _number_or(text: str) -> Any:
    if not (number := _NUMBER.fullmatch(text)):
        return text
    return float(text) if number[1] else int(text)
