"""One player's side of the protocol, with no I/O: bytes from the host go in, messages to it come out."""

from collections.abc import Mapping
from typing import Any

import msgpack

from vimp_host.client.controls import Controls
from vimp_host.client.errors import BadFrame, ClientError, JoinRefused, WrongVersion, error_for_close
from vimp_host.client.knowledge import Knowledge, find
from vimp_host.client.observation import Decision, Observation, Refusal, as_action, as_argument, playing_teams
from vimp_host.errors import UserError
from vimp_host.wire.codes import RESUME_VERSION, ClientPort, CloseCode, ServerPort
from vimp_host.wire.decode import DecodedFrame, FrameError
from vimp_host.wire.inputs import DOUBLE_TAP, HOVERING, PRESSED
from vimp_host.wire.messages import MAX_VALUES, parse_message
from vimp_host.wire.stream import FrameReader, is_frame

_TEAM_RETRY_SECONDS = 1
_IDLE_SECONDS = 5


class Session:
    """It outlives a connection: after `resume`, feed it the bytes of the next one.

    With no `team` it joins the smallest playing team. With `choose_team` off it never asks for one.
    """

    knowledge: Knowledge
    controls: Controls

    def __init__(
        self,
        name: str,
        team: str | None = None,
        token: str | None = None,
        form: Mapping[str, Any] | None = None,
        *,
        choose_team: bool = True,
    ) -> None:
        self.name = name
        self.ready = False
        """Whether the handshake is done, and no map is loading."""
        self.frames = 0
        self.moved_to: str | None = None
        self._team = team
        self._choose_team = choose_team
        self._token = token
        self._form = dict(form or {})
        self._seat: Mapping[str, Any] | None = None
        self._outgoing: list[tuple[int, Any]] = []
        self._team_requests = 0
        self._next_team_request = 0.0
        self._last_input = (0, 0.0)

    @property
    def can_resume(self) -> bool:
        return self._seat is not None

    @property
    def seated(self) -> bool:
        """Whether there is a room to observe."""
        return self.ready and "you" in self.knowledge.room

    @property
    def has_outgoing(self) -> bool:
        return bool(self._outgoing)

    def trim_outgoing(self, most: int) -> None:
        """Forgets the oldest messages that a stalled link has not taken."""
        del self._outgoing[:-most]

    def take_outgoing(self) -> list[tuple[int, Any]]:
        outgoing, self._outgoing = self._outgoing, []
        return outgoing

    def send(self, port: int, payload: Any = None) -> None:
        self._outgoing.append((int(port), payload))

    def receive(self, data: bytes) -> DecodedFrame | tuple[int, Any]:
        """Takes one MessagePack message or frame, and returns it decoded."""
        if is_frame(data):
            return self._receive_frame(data)
        port, payload = msgpack.unpackb(data)
        self.take(port, payload)
        return port, payload

    def take(self, port: int, payload: Any) -> None:
        if port == ServerPort.CONFIG_DATA:
            self._configure(payload)
        elif port == ServerPort.ROOM_DATA and "moved" in payload:
            self.moved_to = payload["moved"]
        elif hasattr(self, "knowledge"):
            self.knowledge.take(port, payload)
            self._answer(port, payload)

    def resume(self) -> None:
        """Starts on a new connection, and claims the seat if the host has given a key for it."""
        self._outgoing.clear()
        self.ready, self.moved_to = False, None
        if hasattr(self, "knowledge"):
            self._reader = FrameReader(self.knowledge.schema)
        if self._seat:
            self.send(ClientPort.RESUME_REQUEST, {"v": RESUME_VERSION, **self._seat, "token": self._token})

    def forget_seat(self) -> None:
        self._seat = None

    def observe(self) -> Observation:
        self.controls.view = self.knowledge.frame
        return self.knowledge.observe()

    def act(self, decision: Decision, aim: tuple[float, float] | None = None) -> None:
        """`aim` takes the place of the action's own."""
        action, controls, now = as_action(decision), self.controls, self.knowledge.time
        keys, aim = controls.check(action.keys), action.aim if aim is None else aim
        # Aim goes first, so that a shot in the same action follows it.
        if aim is None and action.hover is not None:
            self.hover(action.hover)
        else:
            controls.aim(aim, PRESSED | DOUBLE_TAP * bool(action.double_tap))
        self.steer(action.steer)
        controls.hold(keys)
        if action.say is not None:
            self.say(action.say)
        if action.vote is not None:
            self.vote(*action.vote)
        if action.send is not None:
            self.call(*action.send)
        if controls.sent == self._last_input[0] and now - self._last_input[1] > _IDLE_SECONDS:
            controls.stay_awake()
        if controls.sent != self._last_input[0] or not self._last_input[1]:
            self._last_input = (controls.sent, now)

    def hover(self, point: tuple[float, float]) -> None:
        if not find(self.knowledge.config, "modules", "controls", "pointer", "hover"):
            raise UserError('The pointer hovers only in a game with Plugin(pointer="hover"); use aim.')
        self.controls.aim(point, HOVERING)

    def steer(self, direction: tuple[float, float] | None) -> None:
        if direction is not None and not find(self.knowledge.config, "modules", "controls", "stick"):
            raise UserError("The game has no stick: it reads neither keys.stick_x nor keys.stick_y.")
        self.controls.steer(direction)

    def say(self, text: str) -> None:
        self.send(ClientPort.CHAT_DATA, str(text))

    def call(self, name: str, arguments: Mapping[str, Any]) -> None:
        payload = [name, {key: as_argument(value) for key, value in arguments.items()}]
        # The host would drop it unread, and so could give no reason.
        try:
            is_plain = parse_message(msgpack.packb([ClientPort.ACTION, payload])) is not None
        except (TypeError, ValueError, OverflowError):
            is_plain = False
        if is_plain:
            self.send(ClientPort.ACTION, payload)
        else:
            reason = f"An action's arguments must be plain, finite values, and at most {MAX_VALUES} in all."
            self.knowledge.refusals.append(Refusal(name, reason))

    def vote(self, name: str, option: str) -> None:
        if name == "teamChange":
            self._team = self._checked_team(option)
            self._next_team_request = self.knowledge.time + _TEAM_RETRY_SECONDS
        self.knowledge.close_vote(name)
        self.send(ClientPort.VOTE_DATA, [name, option])

    def _configure(self, config: Mapping[str, Any]) -> None:
        if "statKeys" not in config:
            raise WrongVersion("That server is not a vimp-host that this client can play on.")
        self.knowledge, self.controls = self._parts_for(config)
        self._reader = FrameReader(self.knowledge.schema)
        if self._team is not None:
            self._checked_team(self._team)
        self.send(ClientPort.CONFIG_READY, {"extended": True})

    def _parts_for(self, config: Mapping[str, Any]) -> tuple[Knowledge, Controls]:
        return Knowledge(config), Controls(config["prediction"]["playerKeys"], self._send_input)

    def _checked_team(self, team: str) -> str:
        teams = self.knowledge.config["teams"]
        if team not in teams:
            raise ClientError(f"The game has no team {team!r}; its teams are {', '.join(teams)}.")
        return team

    def _send_input(self, text: str) -> None:
        if self.ready:
            self.send(ClientPort.KEYS_DATA, text)

    def _answer(self, port: int, payload: Any) -> None:
        match port:
            case ServerPort.PING:
                self.send(ClientPort.PONG, payload)
            case ServerPort.AUTH_DATA:
                reply = {field["name"]: _default_of(field) for field in payload["params"]}
                reply |= {"name": self.name, **self._form} | ({"token": self._token} if self._token else {})
                self.send(ClientPort.AUTH_RESPONSE, reply)
            case ServerPort.AUTH_RESULT if payload:
                raise JoinRefused(payload)
            case ServerPort.AUTH_RESULT:
                self.send(ClientPort.MODULES_READY)
            case ServerPort.MAP_DATA:
                self.ready = False
                self.send(ClientPort.MAP_READY)
            case ServerPort.FIRST_SHOT_DATA:
                self.send(ClientPort.FIRST_SHOT_READY)
                self.ready, self._next_team_request = True, self.knowledge.time + _TEAM_RETRY_SECONDS
                self.controls.repeat()
            case ServerPort.KEYSET_DATA if payload == 1:
                self.controls.repeat()
            case ServerPort.KEYSET_DATA:
                of_dead = find(self.knowledge.config, "modules", "controls", "keySetList", 0) or {}
                self.controls.repeat(of_dead.values())
            case ServerPort.ROOM_DATA if "you" in payload:
                self._ask_for_team()
            case ServerPort.SESSION_DATA:
                self._seat = {"gameId": payload["gameId"], "resumeKey": payload["resumeKey"]}
            case ServerPort.RESUME_RESULT if payload.get("reason") == "version":
                raise WrongVersion("The server does not accept this client's version of a resume.")
            case ServerPort.RESUME_RESULT if not payload["ok"]:
                raise error_for_close(CloseCode.RESUME_REFUSED)

    def _receive_frame(self, data: bytes) -> DecodedFrame:
        try:
            frame = self._reader.read(data)
        except FrameError as error:
            kind = WrongVersion if error.reason == "wrongVersion" else BadFrame
            raise kind(f"This client {error}") from None
        self.knowledge.take_frame(frame)
        self._after_frame()
        return frame

    def _after_frame(self) -> None:
        self.frames += 1
        if self.knowledge.time >= self._next_team_request:
            self._ask_for_team()

    def _ask_for_team(self) -> None:
        """Asks until it has one: a team may be full, and a new map makes everybody a spectator."""
        config, room = self.knowledge.config, self.knowledge.room
        teams, roster = config["teams"], room.get("roster", ())
        mine = next((entry for entry in roster if entry["id"] == room.get("you")), None)
        self._next_team_request = self.knowledge.time + _TEAM_RETRY_SECONDS
        if not (mine and self.ready and self._choose_team):
            return
        choices = [self._team] if self._team else playing_teams(config)
        if mine["team"] in [teams[team] for team in choices]:
            self._team_requests = 0
            return
        people = [entry["team"] for entry in roster if not entry["bot"]]
        # Clients that join together see the same roster, so their ids spread them out.
        turn = mine["id"] % len(choices)
        choices = sorted(choices[turn:] + choices[:turn], key=lambda team: people.count(teams[team]))
        self.knowledge.close_vote("teamChange")
        self.send(ClientPort.VOTE_DATA, ["teamChange", choices[self._team_requests % len(choices)]])
        self._team_requests += 1


def _default_of(field: Mapping[str, Any]) -> Any:
    """What a browser submits for a field that is left alone."""
    listed = field.get("options", {}).get("options")
    choices = [choice["value"] if isinstance(choice, dict) else choice for choice in listed or ()]
    value = field.get("value", "")
    return choices[0] if choices and value not in choices else value
