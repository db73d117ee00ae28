"""What goes out with each frame: the snapshot, then panel, scoreboard, room news, chat and votes."""

from collections.abc import Callable
from typing import Any, NamedTuple

from vimp_host.clock import Clock
from vimp_host.game.player import PLAYER_FLOATS
from vimp_host.game.setup import Setup
from vimp_host.room.entities import row_reader
from vimp_host.room.events import Clamped, Outlet
from vimp_host.room.post import Post
from vimp_host.room.roster import Roster
from vimp_host.room.round import Round
from vimp_host.room.scoreboard import Scoreboard, Table
from vimp_host.room.seat import Seat
from vimp_host.room.world import Picture
from vimp_host.wire.codes import ServerPort
from vimp_host.wire.frame import Frame, Packer
from vimp_host.wire.header import pack_steady_view, pack_view
from vimp_host.wire.messages import Message


class Arrival(NamedTuple):
    """What a client was given on loading. Its first frame brings it up to date from there."""

    picture: Picture
    table: Table


class Broadcast:
    def __init__(
        self,
        setup: Setup,
        clock: Clock,
        outlet: Outlet,
        roster: Roster,
        post: Post,
        scoreboard: Scoreboard,
        seconds_left: Callable[[], int],
        strict: bool,
    ) -> None:
        self._clock = clock
        self._outlet = outlet
        self._roster = roster
        self._post = post
        self._scoreboard = scoreboard
        self._seconds_left = seconds_left
        self._sends_stats = setup.config.stat_mode != "leaderboard"
        self._packer = Packer(setup.schema, None if strict else lambda *place: outlet.notice(Clamped(*place)))
        self._state_of = row_reader(setup.state_fields)
        self._padding = (0.0,) * (PLAYER_FLOATS - len(setup.state_fields))
        self._table = Table({}, {})
        self._news: dict[str, Any] = {}
        self._seconds = -1
        self.seq = 0
        self.last_frame: Frame | None = None

    def first_shot(self, seat: Seat, round: Round) -> None:
        seat.arrival = arrival = Arrival(round.world.picture(), self._scoreboard.table())
        blocks = [(key, sorted(rows.items())) for key, rows in arrival.picture.items() if rows]
        self._post.send(
            ServerPort.FIRST_SHOT_DATA, [self._packer.snapshot(blocks), 0, self._clock.now(), 0], seat
        )
        self._post.send(ServerPort.STAT_DATA, arrival.table.whole(), seat)
        self.brief(seat, round)

    def brief(self, seat: Seat, round: Round) -> None:
        """The whole panel and the key set, for a player or a watcher."""
        self._post.send(ServerPort.PANEL_DATA, [f"t:{self._seconds_left()}", *round.panel.whole(seat)], seat)
        self._post.send(ServerPort.KEYSET_DATA, int(seat.alive), seat)

    def brief_recast(self, round: Round) -> None:
        for seat in round.recast:
            if seat.ready and seat.conn is not None:
                self.brief(seat, round)
        round.recast.clear()

    def send(self, round: Round, news: dict[str, Any]) -> None:
        audience = self._roster.audience
        # Few have anything of their own in any one frame.
        addressed = [seat for seat in audience if seat.panel.changed or seat.mail or seat.arrival]
        arrivals = [seat for seat in addressed if seat.arrival]
        settled = [seat for seat in audience if not seat.arrival] if arrivals else audience
        self._send_snapshots(round, settled, arrivals)
        self._send_panels(round, audience, addressed)
        self._send_stats(settled, arrivals)
        self._send_news(news, settled, arrivals)
        self._post.flush(audience, addressed)
        for seat in arrivals:
            seat.arrival = None

    def _send_snapshots(self, round: Round, settled: list[Seat], arrivals: list[Seat]) -> None:
        self.seq = (self.seq + 1) % 2**32
        now = self._clock.now()
        state, events = round.world.collect()
        self.last_frame = self._packer.pack(self.seq, now, state + events, self.last_frame)
        self._outlet.frame(self.last_frame, self._views(settled, round))
        for seat in arrivals:
            blocks = round.world.changes_since(seat.arrival.picture) + events
            self._outlet.frame(self._packer.pack(self.seq, now, blocks), self._views([seat], round))

    def _views(self, seats: list[Seat], round: Round) -> list[tuple[Any, bytes]]:
        state_of, padding, views = self._state_of, self._padding, []
        for seat in seats:
            if seat.alive and not seat.camera_reset and seat.shake is None:
                actor = seat.actor
                view = pack_steady_view(actor.x, actor.y, seat.id, seat.input_seq, state_of(actor) + padding)
            else:
                view = self._unusual_view(seat, round)
            views.append((seat.conn, view))
        return views

    def _unusual_view(self, seat: Seat, round: Round) -> bytes:
        camera, player = (0.0, 0.0), None
        if seat.alive:
            camera = seat.actor.x, seat.actor.y
            player = seat.id, seat.input_seq, self._state_of(seat.actor), False
        elif followed := round.followed_by(seat):
            camera = (followed.actor.x, followed.actor.y) if followed.actor else followed.last_place
        view = pack_view(camera, seat.camera_reset, seat.shake, player)
        seat.camera_reset, seat.shake = False, None
        return view

    def _send_panels(self, round: Round, audience: list[Seat], addressed: list[Seat]) -> None:
        seconds = self._seconds_left()
        time = [f"t:{seconds}"] if seconds != self._seconds else []
        self._seconds = seconds
        if time:
            self._post.deliver(
                Message(ServerPort.PANEL_DATA, time), [s for s in audience if not s.panel.changed]
            )
        for seat in addressed:
            if seat.panel.changed and (cells := time + round.panel.changes(seat)):
                self._post.send(ServerPort.PANEL_DATA, cells, seat)

    def _send_stats(self, settled: list[Seat], arrivals: list[Seat]) -> None:
        if not self._sends_stats:
            return
        old, self._table = self._table, self._scoreboard.table()
        if old is self._table and not arrivals:
            return
        for seen, seats in [(old, settled), *((seat.arrival.table, [seat]) for seat in arrivals)]:
            if seen is not self._table and any(changes := self._table.changes_since(seen)):
                self._post.deliver(Message(ServerPort.STAT_DATA, changes), seats)

    def _send_news(self, news: dict[str, Any], settled: list[Seat], arrivals: list[Seat]) -> None:
        old, self._news = self._news, news
        if news != old:
            changes = {key: value for key, value in news.items() if key not in old or old[key] != value}
            self._post.deliver(Message(ServerPort.ROOM_DATA, changes), [s for s in settled if s.extended])
        for seat in arrivals:
            if seat.extended:
                self._post.send(
                    ServerPort.ROOM_DATA, news | {"you": seat.id, "settings": seat.settings}, seat
                )
