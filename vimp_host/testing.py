"""A game's tests in a few synchronous lines: the real room and real clients, on a virtual clock."""

import math
import weakref
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

from vimp_host.client.observation import Decision, Observation, Policy, buttons_in
from vimp_host.client.session import Session
from vimp_host.errors import UserError
from vimp_host.game.player import Player
from vimp_host.game.room import Room
from vimp_host.room.events import Earned, Logged, Mistaken, Notice, RoomSpec
from vimp_host.settings.layers import Layer
from vimp_host.sim.local import LocalClient, LocalRoom
from vimp_host.sim.opening import NO_IDLE_KICK, GameSource, MapSource, setup_of
from vimp_host.sim.replay import replay
from vimp_host.wire.codes import ClientPort

__all__ = ["Match", "Tester", "replay"]


class Match:
    """One room of a game: a `Plugin`, an installed name or a path. A game's exception reaches the test.

    It has no bots unless asked, or unless `bots` is None, which keeps the game's own number.
    """

    def __init__(
        self,
        game: GameSource,
        *,
        map: MapSource | None = None,
        bots: int | None = 0,
        seed: int = 1,
        config: Mapping[str, Any] | None = None,
        options: Mapping[str, Any] | None = None,
        expansions: Sequence[str] = (),
    ) -> None:
        setup = setup_of(game, NO_IDLE_KICK, Layer("config", dict(config or {})), map=map, bots=bots)
        self.log = log = deque[str](maxlen=10_000)
        """What the game has passed to `room.log`, and warnings of its calls that did nothing."""
        self._profiles = profiles = dict[str, dict[str, Any]]()

        def note(notice: Notice) -> None:
            if isinstance(notice, Logged | Mistaken):
                log.append(notice.text)
            elif isinstance(notice, Earned):
                profiles[notice.account]["rank"] += notice.points
                if notice.state is not None:
                    profiles[notice.account]["state"] = notice.state

        spec = RoomSpec(options=dict(options or {}), expansions=expansions)
        self._local = LocalRoom(setup, seed, spec, on_notice=note)
        self._policies: dict[LocalClient, Policy] = {}
        self._finalizer = weakref.finalize(self, self._local.shut)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Frees the room's physics now. Dropping the match does too."""
        self._finalizer()

    @property
    def game(self) -> Any:
        """This round's instance of the game class."""
        return self._local.machine.game

    @property
    def room(self) -> Room:
        """The handle that the game has, to look with or to set a scene."""
        return self._local.machine.room

    @property
    def time(self) -> float:
        """Seconds since the room opened."""
        return self._local.clock.monotonic() / 1000

    @property
    def results(self) -> list[dict[str, Any]] | None:
        """The rows of the results screen, while it is shown."""
        return self._local.machine.summary().results

    def join(
        self,
        name: str = "Player",
        team: str | None = None,
        *,
        form: Mapping[str, Any] | None = None,
        account: str | None = None,
    ) -> "Tester":
        """Takes a new player through the handshake and onto a team, the smallest by default.

        That takes two frames. A refusal raises the error that a live client would.
        Whoever joins with an `account` has the `rank` and `state` that were last stored for it.
        """
        profile = self._profiles.setdefault(account, {"account": account, "rank": 0}) if account else {}
        peer = self._local.connect(Session(name, team, form=form), **profile)
        for _ in range(2):
            self._local.advance_frame()
        if peer.error:
            raise peer.error
        return Tester(self, peer)

    def advance(self, seconds: float) -> None:
        if not 0 <= seconds < math.inf:
            raise UserError(f"advance takes a number of seconds from 0 up, not {seconds!r}.")
        # The margin lets 1/30 of a second reach the next frame, however the sum is rounded.
        end = round(self._local.clock.monotonic() + seconds * 1000 + 1e-5, 6)
        self._local.exchange()
        while self._local.clock.monotonic() < end:
            self._step(end)

    def until(self, condition: Callable[[], object], seconds: float = 60) -> float:
        """Advances frame by frame until `condition()` holds, and returns how long that took."""
        start = self.time
        while not condition():
            if self.time - start >= seconds:
                raise AssertionError(f"The condition did not come true in {seconds:g} seconds.")
            self._step(math.inf)
        return self.time - start

    def _step(self, end: float) -> None:
        """To the next frame, or to `end` if that is sooner."""
        frame = self._local.machine.next_frame
        self._local.advance_to(min(end, frame))
        if frame <= end:
            for peer, policy in self._policies.items():
                if peer.conn is not None and peer.session.seated:
                    peer.session.act(policy(peer.session.observe()))
            self._local.exchange()


class Tester:
    """A connected player. What it does reaches the room at once, and shows after the next `advance`."""

    __test__ = False

    def __init__(self, match: Match, peer: LocalClient) -> None:
        self._match, self._local, self._peer, self._session = match, match._local, peer, peer.session
        self.player: Player = next(seat for seat in self._local.machine.seats if seat.number == peer.seat)
        """The host's own object for them, which a test may also change."""

    @property
    def actor(self) -> Any:
        return self.player.actor

    @property
    def alive(self) -> bool:
        return self.player.alive

    @property
    def score(self) -> Any:
        return self.player.score

    @property
    def connected(self) -> bool:
        return self._peer.conn is not None

    def observe(self) -> Observation:
        """What their client knows, with the events, chat and sounds since the last call."""
        self._local.exchange()
        return self._session.knowledge.observe()

    def hold(self, *keys: str) -> None:
        """Adds to the keys that they hold, through deaths and rounds, until `release`."""
        for key in self._session.controls.check(keys):
            self._session.controls.set(key, down=True)
        self._send()

    def release(self, *keys: str) -> None:
        """With no keys, lets go of all of them, the pointer and the stick."""
        controls = self._session.controls
        for key in controls.check(keys or controls.held):
            controls.set(key, down=False)
        if not keys:
            controls.aim(None)
            controls.steer(None)
        self._send()

    def press(self, key: str) -> str | None:
        """Down and up again, which lasts for one tick. Returns the reason if it is refused."""
        reason = self._refusal_of(lambda: self.hold(key))
        self.release(key)
        return reason

    def aim(self, x: float, y: float, *, double_tap: bool = False) -> None:
        """Holds the pointer on a point in the world."""
        self._session.controls.aim((x, y), 3 if double_tap else 1)
        self._send()

    def hover(self, x: float, y: float) -> None:
        """Has the pointer over a point in the world, unpressed."""
        self._session.hover((x, y))
        self._send()

    def steer(self, x: float, y: float) -> None:
        """Holds the stick at that tilt."""
        self._session.steer((x, y))
        self._send()

    def act(self, action: Decision) -> None:
        """Does what a bot's `act` might return."""
        self._session.act(action)
        self._send()

    def play(self, act: Policy | None) -> None:
        """From now on a bot's `act` plays for them at every frame. None takes over again."""
        self._match._policies.pop(self._peer, None)
        if act:
            self._match._policies[self._peer] = act

    def say(self, text: str) -> None:
        """A chat line or a command."""
        self._session.say(text)
        self._send()

    def send(self, name: str, /, **arguments: Any) -> str | None:
        """Calls one of the game's actions. Returns the reason if it is refused."""
        plain = {key: _without_testers(value) for key, value in arguments.items()}
        return self._refusal_of(lambda: self._session.call(name, plain))

    def click(self, label: str) -> str | None:
        """Presses the button with that label on their screen, after a frame. Returns as `send` does."""
        self._local.advance_frame()
        buttons = {it["label"]: it for it in buttons_in(self._session.knowledge.data.get("windows", {}))}
        if label not in buttons:
            raise UserError(f"{self.player.name} cannot click {label!r}; they can click {list(buttons)}.")
        return self.send(buttons[label]["action"], **buttons[label]["arguments"])

    def vote(self, name: str, option: str) -> None:
        """Answers a vote, or uses the menu: `vote("teamChange", "red")`, `vote("mapChange", "dunes")`."""
        self._session.vote(name, option)
        self._send()

    def set(self, **settings: Any) -> None:
        """Changes their settings, as the room's menu does."""
        self._session.send(ClientPort.ROOM_REQUEST, ["settings", settings])
        self._send()

    def rematch(self) -> None:
        self._session.send(ClientPort.ROOM_REQUEST, ["rematch"])
        self._send()

    def leave(self) -> None:
        self._local.disconnect(self._peer)

    def drop(self) -> None:
        """Loses the connection, so the room keeps their seat for a while."""
        self._local.disconnect(self._peer, clean=False)

    def resume(self) -> None:
        self._local.resume(self._peer)
        self._send()

    def _refusal_of(self, request: Callable[[], object]) -> str | None:
        self._local.exchange()
        refusals = self._session.knowledge.refusals
        latest = refusals[-1] if refusals else None
        request()
        self._send()
        return refusals[-1].reason if refusals and refusals[-1] is not latest else None

    def _send(self) -> None:
        if not self.connected:
            raise self._peer.error or UserError(f"{self.player.name} is not connected.")
        self._local.exchange()


def _without_testers(value: Any) -> Any:
    if type(value) in (list, tuple):
        return [*map(_without_testers, value)]
    return value.player if isinstance(value, Tester) else value
