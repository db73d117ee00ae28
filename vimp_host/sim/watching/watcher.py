"""One tab's way through a film: pause, seek, speed, and whom it follows."""

from typing import Any

from vimp_host.errors import UserError
from vimp_host.room.sync.filmer import Depth
from vimp_host.sim.footage import Shot
from vimp_host.wire.messages import Message
from vimp_host.wire.schema import Schema

from .film import Film, Shots
from .picture import Picture, Player
from .screen import Screen

SPEEDS = (0.25, 0.5, 1, 2, 4, 8)
_SEEK_SLICE = 90


class Watcher:
    """`obey` takes the page's requests, and `play` gives what to send it. Times are in milliseconds."""

    def __init__(self, film: Film) -> None:
        client = film.scenery["client"]
        self._film, self._screen, self._schema = film, Screen(film), Schema.parse(client["snapshot"])
        self._flown = client.get("projectiles", {}).get("kinds", {})
        self._hides = bool(client["view"]) or any(it.has_secrets for it in self._schema.blocks.values())
        self._picture = Picture(self._schema, self._flown)
        self._shots: Shots | None = None
        self._next: Shot | None = None
        self._time = self._start = film.rounds[0]
        self._target: float | None = self._start
        self._speed: float = 1
        self._paused, self._shows_all = False, True
        self._chosen: int | None = None
        self._shown: tuple[int | None, bool] | None = None
        """Whom the page follows, and whether it shows all."""
        self._problem: str | None = None
        self._wall = 0.0
        self._is_sound = False
        """Whether the picture is whole, so that the next shot can build on it."""

    def obey(self, request: object) -> None:
        match request:
            case {"seek": int(time) | float(time)}:
                self._target = min(max(self._start + time, self._start), self._film.end)
            case {"speed": int(speed) | float(speed)} if speed in SPEEDS:
                self._speed = speed
            case {"paused": bool(paused)}:
                self._paused = paused
                if not paused and self._has_ended:
                    self._target = self._start
            case {"follow": int(seat)}:
                self._chosen = seat
            case {"showsAll": bool(shows_all)}:
                self._shows_all = shows_all

    def play(self, wall: float) -> list[Message | bytes]:
        """Runs for the real time since the last call."""
        elapsed, self._wall = min(wall - self._wall, 250), wall
        try:
            if self._target is not None:
                self._seek(self._target)
            elif not self._paused:
                self._run_to(self._time + elapsed * self._speed)
            if self._target is None and self._is_sound and self._shown != self._wanted:
                self._picture.forget_passing()
                self._show(wall)
        except Exception as error:
            self._problem = f"The file is damaged at tick {self._picture.tick}: {error!r}"
            self._next = self._target = None
            self._is_sound = False
        self._paused |= self._has_ended
        out, self._screen.out = self._screen.out, []
        return out

    def status(self) -> dict[str, Any]:
        start, picture = self._start, self._picture
        return {
            "time": round((self._time if self._target is None else self._target) - start, -1),
            "length": self._film.end - start,
            "tick": picture.tick,
            "rounds": [time - start for time in self._film.rounds[-500:]],
            "paused": self._paused,
            "seeking": self._target is not None,
            "ended": self._has_ended,
            "speed": self._speed,
            "speeds": SPEEDS,
            "players": [[player.number, player.name] for player in picture.players.values()],
            "following": self._wanted[0],
            "showsAll": self._shows_all if self._hides else None,
            "problem": self._problem or picture.problem,
        }

    def stop(self) -> None:
        if self._shots:
            self._shots.close()

    @property
    def _has_ended(self) -> bool:
        return self._next is None and self._target is None

    @property
    def _followed(self) -> Player | None:
        """The chosen one whenever they play. It depends on the moment, and not on the way there."""
        players = self._picture.players
        usual = min(players.values(), key=lambda player: (player.is_bot, player.number), default=None)
        return players.get(-1 if self._chosen is None else self._chosen, usual)

    @property
    def _wanted(self) -> tuple[int | None, bool]:
        return (player.number if (player := self._followed) else None), self._shows_all

    def _read_next(self) -> None:
        try:
            self._next = next(self._shots, None) if self._shots else None
        except UserError as error:
            self._next, self._problem = None, str(error)

    def _run_to(self, time: float) -> None:
        while (shot := self._next) and shot.time <= time:
            stamp = self._wall - (time - shot.time) / self._speed
            self._picture.apply(shot)
            if shot.depth == Depth.ROUND:
                self._screen.clear(self._picture, stamp, after_seek=False)
            self._show(stamp)
            self._read_next()
        self._time = time if self._next or self._problem else self._film.end

    def _seek(self, target: float) -> None:
        """One slice of the way, so that a later request can take over."""
        film = self._film
        # Chat that is still on the screen may have been said before the last key.
        start, key = film.key_before(target - self._screen.line_time), film.key_before(target)
        is_on_the_way = start <= self._time <= target and (self._is_sound or self._time <= key)
        if not (self._next and is_on_the_way):
            self.stop()
            self._shots, self._picture, self._problem = (
                film.shots(start),
                Picture(self._schema, self._flown),
                None,
            )
            self._time, self._is_sound = start, False
            self._read_next()
        for _ in range(_SEEK_SLICE):
            if not (shot := self._next) or self._has_reached(target):
                break
            self._is_sound = shot.time >= key and (self._is_sound or bool(shot.depth))
            self._picture.apply(shot, skim=not self._is_sound)
            self._time = shot.time
            self._read_next()
        if not self._next or self._has_reached(target):
            self._target = self._shown = None
            if self._is_sound:
                self._screen.clear(self._picture, self._wall, after_seek=True)

    def _has_reached(self, target: float) -> bool:
        return self._is_sound and self._picture.time >= round(target, 6)

    def _show(self, stamp: float) -> None:
        cut, self._shown = self._shown != self._wanted, self._wanted
        self._screen.show(self._picture, self._followed, self._shows_all, stamp, cut=cut)
