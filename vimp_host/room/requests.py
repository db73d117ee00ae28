"""What a client may ask for, besides its inputs. A payload of any other shape changes nothing."""

import re
from dataclasses import dataclass
from typing import Any

from vimp_host.clock import Clock
from vimp_host.errors import UserError
from vimp_host.game.commands import BOTS_VOTE, DEV_COMMANDS, STOCK_COMMANDS, by_host
from vimp_host.game.derived.defaults import HOST_VOTE, YES_NO
from vimp_host.game.room import CROWD
from vimp_host.game.setup import Setup
from vimp_host.room.actions import Actions
from vimp_host.room.events import PLAY_PORTS, Receive, RoomEvent, Upset, message_event
from vimp_host.room.lifecycle import MatchLifecycle, PlayerLifecycle
from vimp_host.room.match import Chat, MatchRecord, Poll, Rotation, Votes
from vimp_host.room.match.rotation import BY_USER, MAP_VOTES
from vimp_host.room.members import Handshake, Kicks, Outbox, Owner, Phase, Roster, Seat
from vimp_host.room.play.round import Stage
from vimp_host.room.text import cut, printable
from vimp_host.wire.codes import ChatCode, ClientPort, ServerPort

_OPEN_PORTS: dict[int, tuple[ClientPort, ...]] = {
    Phase.CONFIG: (ClientPort.CONFIG_READY,),
    Phase.FORM: (ClientPort.AUTH_RESPONSE,),
    Phase.ACCEPTED: (ClientPort.MODULES_READY,),
    Phase.MAP: (ClientPort.MAP_READY,),
    Phase.FIRST_SHOT: (ClientPort.FIRST_SHOT_READY,),
    Phase.READY: PLAY_PORTS,
}
# Requests that can restart a round are limited like chat, with this much more allowance.
_REQUEST_BURSTS = 2
# A crowd may chat as fast as this many people may.
_TALKERS = 20
_TEAM_CHAT = "/t"
_HOSTS_COMMANDS = (*STOCK_COMMANDS.values(), *DEV_COMMANDS.values())


@dataclass(eq=False)
class Requests:
    """It checks each one, and passes it to the part that it is for."""

    _setup: Setup
    _clock: Clock
    _stage: Stage
    _roster: Roster
    _outbox: Outbox
    _handshake: Handshake
    _owner: Owner
    _kicks: Kicks
    _match: MatchRecord
    _rotation: Rotation
    _votes: Votes
    _chat: Chat
    _actions: Actions
    _players: PlayerLifecycle
    _matches: MatchLifecycle
    _hosted: bool

    def heeded(self, event: Receive) -> RoomEvent | None:
        """As much of a message as `receive` would act on now, which is all that a journal should keep."""
        seat = self._roster.by_conn.get(event.conn)
        if not (channel := seat.channel if seat else self._handshake.pending.get(event.conn)):
            return None
        if event.port in (*_OPEN_PORTS[channel.phase], ClientPort.LEAVE):
            return message_event(*event)
        if seat and event.port == ClientPort.CHAT_DATA:
            return event._replace(payload=None)  # It is only counted.
        return event if seat and event.port == ClientPort.PONG else None

    def receive(self, conn: int, port: int, payload: Any) -> None:
        seat = self._roster.by_conn.get(conn)
        channel = seat.channel if seat else self._handshake.pending.get(conn)
        if channel and port == ClientPort.CHAT_DATA:
            channel.said += 1
        match channel and channel.phase, port:
            case Phase.CONFIG, ClientPort.CONFIG_READY:
                extended = isinstance(payload, dict) and payload.get("extended") is True
                self._handshake.send_form(conn, extended=extended)
            case Phase.FORM, ClientPort.AUTH_RESPONSE if isinstance(payload, dict):
                self._players.admit(conn, payload)
            case Phase.ACCEPTED, ClientPort.MODULES_READY if seat:
                self._players.load_map(seat)
            case Phase.MAP, ClientPort.MAP_READY if seat:
                self._players.load_scene(seat)
            case Phase.FIRST_SHOT, ClientPort.FIRST_SHOT_READY if seat:
                self._players.let_in(seat)
            case _, ClientPort.ACTION if self._setup.as_0_1:
                pass
            case Phase.READY, _ if seat and port in PLAY_PORTS:
                seat.active_at = self._clock.monotonic()
                self._from_player(seat, port, payload)
            case _, ClientPort.PONG if seat:
                self._kicks.pong(seat, payload)
            case _, ClientPort.LEAVE if channel:
                self._players.leave(conn)

    def _from_player(self, seat: Seat, port: int, payload: Any) -> None:
        if port == ClientPort.VOTE_DATA:
            self._vote(seat, payload)
        elif port == ClientPort.ACTION:
            self._actions.take(seat, payload)
        elif port == ClientPort.ROOM_REQUEST:
            self._room_request(seat, payload)
        elif port == ClientPort.CHAT_DATA and isinstance(payload, str) and self._allows(seat, "chat"):
            text = cut(printable(payload), self._setup.config.chat_max_length)
            if text.startswith("/"):
                self._command(seat, *re.sub(r"\s\s+", " ", text).split(" "))
            elif text:
                self._say(seat, text)

    def _say(self, seat: Seat, text: str, *, to_team: bool = False) -> None:
        game = self._stage.round.game
        to = None if seat.muted or self._setup.as_0_1 else game.on_chat(seat, text)
        try:
            hearers = None if to is None else self._roster.addressees(to)
        except UserError as mistake:
            raise UserError(f"on_chat must return who hears the line, or None. {mistake}") from None
        if to_team:
            hearers = [it for it in self._roster.members(seat.team) if hearers is None or it in hearers]
        self._chat.post(seat, text, hearers, to_team=to_team)

    def _vote(self, seat: Seat, payload: Any) -> None:
        teams, rotation = self._setup.config.teams, self._rotation
        match payload:
            case "teams":
                self._outbox.queue(ServerPort.VOTE_DATA, list(teams), seat)
            case "maps":
                others = [name for name in rotation.names if name != rotation.name]
                self._outbox.queue(ServerPort.VOTE_DATA, others, seat)
            case ["teamChange", str(team)]:
                if team in teams and self._allows(seat, "requests", _REQUEST_BURSTS):
                    self._stage.round.rules.on_team_request(seat, team)
            case ["mapChange", str(name)]:
                if name in rotation.names and self._allows(seat, "requests", _REQUEST_BURSTS):
                    self._suggest_map(seat, name)
            case [str(name), str(option)] if name == HOST_VOTE:
                self._owner.answer(seat, option)
            case [str(name), str(option)]:
                if not self._stage.round.polls.answer(seat, name, option):
                    self._votes.answer(seat, name, option)

    def _room_request(self, seat: Seat, payload: Any) -> None:
        match payload:
            case ["settings", dict(settings)] if seat.team in self._setup.teams and not self._match.over:
                seat.settings = self._setup.info.resolve_settings(settings, seat.settings, seat.team)
                self._outbox.send(ServerPort.ROOM_DATA, {"settings": seat.settings}, seat)
                self._stage.round.game.on_settings(seat)
            case ["rematch", *_]:
                self._matches.ask_for_rematch(seat)
            case _ if seat is self._owner.seat and self._allows(seat, "requests", _REQUEST_BURSTS):
                self._owner_request(seat, payload)

    def _owner_request(self, owner: Seat, payload: Any) -> None:
        others = {seat.id: seat for seat in self._roster.people if seat is not owner}
        match payload:
            case ["map", str(name)] if name in self._rotation.names:
                self._matches.change_map(name, Upset.BY_HOST)
            case ["bots", int(count)]:
                self._matches.set_bots(min(count, self._setup.config.room_defaults.max_players), None)
            case ["options", dict(options)]:
                try:
                    chosen = self._setup.info.resolve_options(options)
                except UserError as error:
                    self._outbox.say(str(error), owner)
                else:
                    self._matches.restart(Upset.BY_HOST, chosen)
            case ["restart", *_]:
                self._matches.restart(Upset.BY_HOST)
            case ["remove", int(id)] if id in others:
                self._players.remove_for_good(others[id])
            case ["handOver", int(id)] if id in others and others[id] in self._roster.audience:
                self._owner.hand_over(others[id])

    def _allows(self, seat: Seat, what: str, bursts: int = 1) -> bool:
        """Lets a burst through, and then one message an interval."""
        flood, now = self._setup.config.chat_flood, self._clock.monotonic()
        if flood.burst is None:
            return True
        paid_at, interval, people = (
            max(now, seat.allowances.get(what, 0.0)),
            flood.interval,
            len(self._roster.people),
        )
        if what == "chat" and people > CROWD and not self._setup.as_0_1:
            interval = interval * people // _TALKERS
        if paid_at - now <= (flood.burst * bursts - 1) * interval:
            seat.allowances[what] = paid_at + interval
            return True
        if now >= seat.allowances.get("warning", 0.0):
            seat.allowances["warning"] = now + flood.burst * flood.interval
            self._outbox.say("You are sending too fast. Wait a moment.", seat)
        return False

    def _command(self, seat: Seat, name: str, *words: str) -> None:
        commands = {
            **(DEV_COMMANDS if self._setup.config.is_dev_mode else {}),
            **({"/changehost": by_host} if self._hosted else {}),
            **({_TEAM_CHAT: by_host} if len(self._setup.teams) > 1 and not self._setup.as_0_1 else {}),
            **self._setup.plugin.commands,
        }
        if (command := commands.get(name)) is None:
            self._outbox.announce(ChatCode.UNKNOWN_COMMAND, to=seat)
        elif self._stage.round.is_waiting and command not in _HOSTS_COMMANDS:
            self._outbox.say("The round has not started yet.", seat)
        elif command is not by_host:
            command(self._stage.round.game, seat, list(words))
        elif name == "/help":
            self._outbox.say(f"Commands: {', '.join(sorted(commands))}", seat)
        elif name == _TEAM_CHAT and any(words):
            self._say(seat, " ".join(words), to_team=True)
        elif name == _TEAM_CHAT:
            self._outbox.say(f"Usage: {name} <words for your team>", seat)
        elif name == "/bot":
            self._ask_for_bots(seat, *words)
        else:
            self._owner.start_vote(seat, list(words))

    def _suggest_map(self, seat: Seat, name: str) -> None:
        if len(self._roster.people) > 1 or self._is_guest(seat):
            self._propose(seat, BY_USER, MAP_VOTES, name)
        else:
            self._matches.change_map(name, Upset.BY_HOST if seat is self._owner.seat else Upset.EARLY)

    def _ask_for_bots(self, seat: Seat, count: str = "", *words: str) -> None:
        teams, team = self._setup.teams, self._team_called(" ".join(words).strip())
        places = sum(self._setup.places(self._rotation.map, team) for team in teams)
        most = min(self._setup.config.room_defaults.max_players, places)
        if not (re.fullmatch("[0-9]{1,3}", count) and int(count) <= most and team in ("", *teams)):
            labels = "|".join(self._setup.team_labels[team] for team in teams)
            self._outbox.say(f"Usage: /bot <0-{most}>" + (f" [{labels}]" if len(teams) > 1 else ""), seat)
        elif self._is_guest(seat) or any(it is not seat and it.team in teams for it in self._roster.people):
            self._propose(seat, BOTS_VOTE, BOTS_VOTE, count, team)
        else:
            self._matches.set_bots(int(count), team or None)

    def _team_called(self, text: str) -> str:
        """By the name that players see, in any case, or else by its own."""
        labels = () if self._setup.as_0_1 else self._setup.team_labels.items()
        return next((team for team, label in labels if label.casefold() == text.casefold()), text)

    def _is_guest(self, seat: Seat) -> bool:
        return self._owner.is_awaited or (self._owner.seat not in (None, seat) and not self._setup.as_0_1)

    def _propose(self, seat: Seat, name: str, category: str, *params: str) -> None:
        vote = Poll(name, category, [seat.name, *params], YES_NO, needs_second=self._is_guest(seat))
        self._votes.propose(vote, seat)
