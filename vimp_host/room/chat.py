"""What a player types: chat lines and commands."""

import re
from typing import TYPE_CHECKING

from vimp_host.game.commands import BOTS_VOTE, DEV_COMMANDS, by_host
from vimp_host.game.defaults import YES_NO
from vimp_host.room.seat import Seat
from vimp_host.room.text import cut, is_valid_name, printable
from vimp_host.room.votes import Vote
from vimp_host.wire.codes import ChatCode, ServerPort

if TYPE_CHECKING:
    from vimp_host.room.machine import RoomMachine


class Chat:
    def __init__(self, machine: "RoomMachine") -> None:
        setup = machine.setup
        self._machine = machine
        self._post = machine.post
        self._config = setup.config
        self._commands = {
            **(DEV_COMMANDS if setup.config.is_dev_mode else {}),
            **({"/changehost": by_host} if machine.spec.hosted else {}),
            **setup.plugin.commands,
        }
        self._own = {"/help": self._help, "/bot": self._ask_for_bots, "/changehost": machine.host.start_vote}

    def receive(self, seat: Seat, text: str) -> None:
        text = cut(printable(text), self._config.chat_max_length)
        if not text:
            return
        if text.startswith("/"):
            self._run(seat, *re.sub(r"\s\s+", " ", text).split(" "))
        elif seat.muted:
            self._post.say("You are muted.", seat)
        else:
            self._post.queue(ServerPort.CHAT_DATA, [text, seat.name, self._config.teams[seat.team]])

    def rename(self, seat: Seat, name: str) -> None:
        # A rename is announced to everybody, so it would be a way round a mute.
        if seat.named_by_token or seat.muted or not is_valid_name(name):
            self._post.announce(ChatCode.BAD_NAME, to=seat)
            return
        old = seat.name
        self._machine.roster.rename(seat, name)
        self._post.send(ServerPort.MISC, {"key": "localstorageNameReplace", "value": seat.name}, seat)
        if seat.name != old:
            self._post.announce(ChatCode.RENAMED, old, seat.name)

    def on_bots_vote(self, vote: Vote, winner: str | None) -> None:
        self._post.announce(ChatCode.VOTE_PASSED if winner == "Yes" else ChatCode.VOTE_FAILED)
        if winner == "Yes":
            self._machine.teams.set_bots(int(vote.params[1]), vote.params[2] or None)

    def _run(self, seat: Seat, name: str, *words: str) -> None:
        command = self._commands.get(name)
        if command is None:
            self._post.announce(ChatCode.UNKNOWN_COMMAND, to=seat)
        elif command is by_host:
            self._own[name](seat, list(words))
        else:
            command(self._machine.game, seat, list(words))

    def _help(self, seat: Seat, words: list[str]) -> None:
        self._post.say(f"Commands: {', '.join(sorted(self._commands))}", seat)

    def _ask_for_bots(self, seat: Seat, words: list[str]) -> None:
        machine = self._machine
        teams = machine.setup.teams
        most = min(
            self._config.room_defaults.max_players, sum(map(len, machine.rotation.map.spawns.values()))
        )
        count, team = words[0] if words else "", " ".join(words[1:]).strip()
        if not (re.fullmatch("[0-9]{1,3}", count) and int(count) <= most and team in ("", *teams)):
            self._post.say(f"Usage: /bot <0-{most}> [{'|'.join(teams)}]", seat)
        elif any(other is not seat and other.team in teams for other in machine.roster.people):
            machine.votes.propose(Vote(BOTS_VOTE, BOTS_VOTE, [seat.name, count, team], YES_NO), seat)
        else:
            machine.teams.set_bots(int(count), team or None)
