"""The simulator's own clients: stock bots on good links, and with chaos on bad ones."""

from collections.abc import Mapping
from random import Random
from typing import Any

from vimp_host.client.hunter import Hunter
from vimp_host.client.observation import buttons_in
from vimp_host.client.session import Session
from vimp_host.room import events
from vimp_host.sim.local import LocalClient, LocalRoom
from vimp_host.wire.codes import ClientPort

_THINK_EVERY = 3
_CLICK_CHANCE = 0.05
"""At each thought, which makes about one click in two seconds."""
_MISHAP_GAP = 400
_MISHAPS = {
    "lag": 30,
    "stall": 15,
    "drop": 10,
    "leave": 5,
    "twin": 5,
    "release": 5,
    "junk": 50,
    "menu": 30,
    "host": 5,
    "move": 1,
}
_JUNK: list[Any] = [None, True, -1, 0, 2**40, 1e39, "", "x" * 3000, "\0\n%:,", "\U0001f4a5", "/", "/name"]
_JUNK += ["teams", "maps", "1:down:", "1:down:nope", "9:aim:nan:inf:1", "9:aim:1e999:0:1"]
_JUNK += ["9:stick:3e38:-3e38", "9:stick:nan:0", "9:stick:1e-320:0", "9:aim:0:0:12"]
_JUNK += ["9:aim:3e38:-3e38:3", "4294967296:up:fire", [], {}, [None], [[]], ["teamChange"]]
_JUNK += [["teamChange", 7], ["mapChange", {}], ["bots", -1], ["settings", []], {"name": 7}]
_JUNK += [{"extended": []}, ["@changeHost", "Yes"], ["remove", "0"], ["options", {"": None}]]


class Crowd:
    """The first client is never troubled, so that somebody sees the whole match."""

    def __init__(self, room: LocalRoom, players: int, seed: int, *, chaos: bool) -> None:
        self._room, self._chaos = room, chaos
        self._random, self._clicks = Random(f"crowd {seed}"), Random(f"clicks {seed}")
        self._bots: dict[LocalClient, Hunter | None] = {}
        self._back_at: dict[LocalClient, float] = {}
        self._next_mishap = 0.0
        self._frames = self._joined = 0
        if not players:
            self._bots[room.connect(Session("Watcher", room.setup.config.spectator_team))] = None
        for _ in range(players):
            self._join()
        for peer in self._bots:
            if peer.error:
                raise peer.error

    @property
    def next_time(self) -> float:
        return self._room.machine.next_frame

    def run(self) -> None:
        self._frames += 1
        if self._chaos:
            self._bring_back()
            self._make_trouble()
        for turn, (peer, bot) in enumerate(self._bots.items(), self._frames):
            if peer.conn is not None and peer.session.seated and turn % _THINK_EVERY == 0:
                peer.session.act(bot(peer.session.observe()) if bot else None)
                if bot and self._clicks.random() < _CLICK_CHANCE:
                    self._try_a_button(peer.session)

    def _try_a_button(self, session: Session) -> None:
        # The stock bot sees to a waiting room's button, which a second press would undo.
        if buttons := [it for it in _buttons(session) if it["action"] != "ready"]:
            _click(session, self._clicks.choice(buttons))

    def _join(self, lag: float = 0) -> None:
        self._joined += 1
        peer = self._room.connect(Session(f"Sim {self._joined}"), lag)
        self._bots[peer] = Hunter(self._random.getrandbits(32))

    def _bring_back(self) -> None:
        now = self._room.clock.monotonic()
        for peer in [peer for peer in self._bots if peer.conn is None]:
            if now >= self._back_at.setdefault(peer, now + self._random.expovariate(1 / 3000)):
                del self._back_at[peer]
                if peer.seat is None or peer.error:
                    del self._bots[peer]
                    self._join(self._random.uniform(0, 150))
                else:
                    self._room.resume(peer)

    def _make_trouble(self) -> None:
        room, random, now = self._room, self._random, self._room.clock.monotonic()
        steady, *others = self._bots
        if now < self._next_mishap or not others:
            return
        self._next_mishap = now + random.expovariate(1 / _MISHAP_GAP)
        peer = random.choice(others)
        if peer.conn is None:
            return
        match random.choices(list(_MISHAPS), list(_MISHAPS.values()))[0]:
            case "lag":
                peer.lag = random.choice((0, 20, 80, 250, 700)) * random.random()
            case "stall":
                peer.stalled_until = now + random.expovariate(1 / 2000)
            case "drop":
                room.disconnect(peer, clean=False)
                if random.random() < 0.3:
                    self._back_at[peer] = (
                        now + room.setup.config.timers.resume_grace + random.uniform(-50, 50)
                    )
            case "leave":
                room.disconnect(peer)
                peer.seat = None
            case "twin" if peer.seat is not None:
                room.resume(peer)
            case "release":
                room.handle(events.Release(peer.conn))
            case "junk":
                self._send_junk(peer)
            case "menu" if peer.session.seated:
                self._use_menu(peer.session)
            case "host" if steady.session.seated:
                maps = list(room.setup.maps)
                request = random.choice(
                    [["restart"], ["bots", random.randrange(5)], ["map", random.choice(maps)]]
                )
                steady.session.send(ClientPort.ROOM_REQUEST, request)
            case "move":
                room.hand_over()

    def _send_junk(self, peer: LocalClient) -> None:
        # Before it is seated, junk would be taken for a step of the handshake or a wrong form.
        ports = [port for port in range(0 if peer.session.seated else 5, 14) if port != ClientPort.LEAVE]
        for _ in range(self._random.randint(1, 6)):
            peer.session.send(self._random.choice(ports), self._random.choice(_JUNK))

    def _use_menu(self, session: Session) -> None:
        setup, random = self._room.setup, self._random
        vote = session.knowledge.vote
        if vote and vote.options and vote.name != "teamChange":
            session.vote(vote.name, random.choice(vote.options))
            return
        if (buttons := _buttons(session)) and random.random() < 0.7:
            _click(session, random.choice(buttons))
            return
        command = random.choice([*setup.plugin.commands, "/changehost"])
        command += random.choice(("", " 2", " Ann", " -1 x"))
        choices = [
            (ClientPort.VOTE_DATA, ["teamChange", random.choice(list(setup.config.teams))]),
            (ClientPort.VOTE_DATA, ["mapChange", random.choice(list(setup.maps))]),
            (ClientPort.CHAT_DATA, "hello"),
            (ClientPort.CHAT_DATA, command),
            (ClientPort.ROOM_REQUEST, ["rematch"]),
        ]
        session.send(*random.choice(choices))


def _buttons(session: Session) -> list[Mapping[str, Any]]:
    return buttons_in(session.knowledge.data.get("windows", {}))


def _click(session: Session, button: Mapping[str, Any]) -> None:
    session.call(button["action"], button["arguments"])
