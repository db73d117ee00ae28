"""Keeps clients up to date: the map and a keyframe on loading, then a snapshot and the HUD each frame."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, Protocol

from vimp_host.clock import Clock
from vimp_host.game.derived.maps import GameMap
from vimp_host.game.room import CROWD
from vimp_host.game.setup import Setup
from vimp_host.native.basics import having
from vimp_host.room.events import Clamped, Logged, Outlet
from vimp_host.room.match import ScoreTable
from vimp_host.room.members import Outbox, Phase, Roster, Seat
from vimp_host.room.play.round import Stage
from vimp_host.room.sync.crowd import Trickle, roster_changes
from vimp_host.room.sync.data import DataSync
from vimp_host.room.sync.events import EventQueue
from vimp_host.room.sync.hud import Hud, HudState
from vimp_host.room.sync.interest import EVERYTHING, Interest, Sight
from vimp_host.room.sync.snapshot import Snapshot
from vimp_host.room.sync.sync_viewer import SyncViewer
from vimp_host.room.sync.viewer import Viewer
from vimp_host.room.sync.views import ViewLister, ViewPacker, Views
from vimp_host.wire.codes import ServerPort, TechCode
from vimp_host.wire.messages import Message
from vimp_host.wire.table import Table


class FrameOutlet(Outlet, Protocol):
    def frame(self, snapshot: Snapshot, views: Views) -> None:
        """Comes once a frame, even if nobody is watching. Send each connection what its viewer `write`s."""

    def flush(self) -> None:
        """What has been sent so far should not wait for the rest, which will take a while."""


class _Viewers(dict[Seat, Viewer | SyncViewer]):
    def __missing__(self, seat: Seat) -> Viewer | SyncViewer:
        self[seat] = SyncViewer() if seat.channel.sync else Viewer()
        return self[seat]


class Replicator:
    """`strict` makes a number that its field cannot hold an error."""

    def __init__(
        self,
        setup: Setup,
        clock: Clock,
        stage: Stage,
        roster: Roster,
        outbox: Outbox,
        hud: Hud,
        outlet: FrameOutlet,
        strict: bool,
    ) -> None:
        self._setup, self._clock, self._stage, self._roster = setup, clock, stage, roster
        self._outbox, self._hud, self._outlet = outbox, hud, outlet
        self._on_clamp = None if strict else lambda key, field: outlet.notice(Clamped(key, field))
        self._lister = ViewLister(ViewPacker(setup, stage))
        self._viewers = _Viewers()
        self._sights: dict[Seat, Sight] = {}
        self._data = DataSync(outbox, None if strict else lambda problem: outlet.notice(Logged(problem)))
        score = setup.config.stat.get("score")
        self._trickle = Trickle(score.key if score else None)
        self._sends_scores = setup.config.stat_mode != "leaderboard"
        self._own_scores: ScoreTable | None = None
        self._second = 0.0
        self._time_cell, self._latest_hud = "", HudState(None, {})
        self.events = EventQueue(setup.schema, setup.kinds)
        self.snapshot: Snapshot | None = None
        """The round's latest."""
        self.hashed: list[Table] = []
        """Its frame, less the events of the round before, which a replay from this round would lack."""

    def send_map(self, seat: Seat, map: GameMap) -> None:
        seat.channel.phase = Phase.MAP
        self._outbox.send(ServerPort.TECH_INFORM_DATA, [TechCode.LOADING], seat)
        self._outbox.deliver(map.message, [seat])

    def swap_map(self, seat: Seat, map: GameMap) -> None:
        """For a client that is ready, and stays so."""
        self._outbox.deliver(map.swap_message, [seat])
        self._data.forget_walls(seat)
        self._viewers[seat].clear()

    def send_keyframe(self, seat: Seat) -> None:
        self.forget(seat)
        viewer = self._viewers[seat]
        world = {} if seat.channel.sync else self._stage.round.scene.gather()
        self._outbox.deliver(viewer.keyframe(world, self._clock.now()), [seat])
        viewer.hud = HudState(scores := self._hud.scores(), {})
        self._outbox.send(ServerPort.STAT_DATA, scores.whole(), seat)
        self.send_role(seat)
        self._send_data([seat])

    def send_role(self, seat: Seat) -> None:
        """The whole panel and the key set, for a player or a watcher."""
        seat.panel.changed.clear()
        self._outbox.send(ServerPort.PANEL_DATA, [self._hud.time_cell(), *self._hud.panel(seat)], seat)
        self._outbox.send(ServerPort.KEYSET_DATA, int(seat.alive), seat)

    def send_changed_roles(self) -> None:
        for seat in self._stage.round.role_changed:
            if seat.channel.ready and seat.channel.conn is not None:
                self.send_role(seat)
        self._stage.round.role_changed.clear()

    def start_round(self, map: GameMap) -> None:
        self.snapshot, self.hashed, self._sights = None, [], {}
        self._interest = Interest(self._setup, self._roster, self._stage.round)
        self.events.end_round()
        keys = [key for key in self._setup.schema.blocks if key != map.crate_key]
        self._outbox.send(ServerPort.CLEAR, keys)
        for seat in self._roster.audience:
            self._viewers[seat].clear()

    def forget(self, seat: Seat) -> None:
        self._viewers.pop(seat, None)
        self._data.forget(seat)

    def sight_of(self, seat: Seat) -> Sight | None:
        """At the last frame. None if they have been shown nothing."""
        return self._sights.get(seat) if self._setup.plugin.view else EVERYTHING

    def send_frame(self, seq: int) -> list[Seat]:
        """Returns those whose subprotocol cannot carry the frame. They are sent nothing."""
        self.send_changed_roles()
        audience, scene = self._roster.audience, self._stage.round.scene
        state, (events, own_events) = scene.gather(ends_frame=True), self.events.take()
        snapshot = self.snapshot = Snapshot(
            seq, self._clock.now(), state, self.snapshot, events, scene.actor_keys, scene.jumps
        )
        self.hashed = [*snapshot.changes.values(), *own_events.tables.values()]
        for table in (*snapshot.changes.values(), *snapshot.events.values()):
            table.check(self._on_clamp)
        newer, outgrown = having(audience, "channel.sync"), []
        if len(newer) < len(audience) and (self._stage.round.terrain.changes or not snapshot.fits_format_5):
            outgrown, audience = [seat for seat in audience if not seat.channel.sync], newer
        self._sights = dict(zip(audience, self._interest.sights(snapshot, audience), strict=True))
        # Counted first, since a filmer's look at the scoreboard empties the set.
        new_scores = len(self._roster.changed_stats) if self._sends_scores else 0
        self._outlet.frame(snapshot, self._lister.views(self._sights, self._viewers, self._stage.round.time))
        if len(self._roster.changed_panels) + new_scores > CROWD:
            self._outlet.flush()
        self._send_panels(audience)
        self._send_hud(audience)
        self._send_data(audience)
        self._outbox.flush(audience)
        return outgrown

    def _send_data(self, seats: Sequence[Seat]) -> None:
        self._data.send(self._stage.data, self._stage.round.terrain.changes, seats)

    def _send_panels(self, audience: list[Seat]) -> None:
        told, self._time_cell = self._time_cell, self._hud.time_cell()
        time = [self._time_cell] if told != self._time_cell else []
        numbers = self._roster.changed_panels
        changed = (
            [seat for seat in audience if seat.number in numbers and seat.panel.changed] if numbers else []
        )
        numbers.clear()  # Whoever is not in the audience gets their whole panel on coming to it.
        if time:
            unchanged = [seat for seat in audience if not seat.panel.changed]
            self._outbox.deliver(Message(ServerPort.PANEL_DATA, time), unchanged)
        for seat in changed:
            names, seat.panel.changed = seat.panel.changed, {}
            if cells := time + [self._hud.panel_cell(seat, name) for name in names if seat.alive]:
                self._outbox.send(ServerPort.PANEL_DATA, cells, seat)

    def _send_hud(self, audience: list[Seat]) -> None:
        """Nearly all viewers hold the same, and so share each message."""
        scores = self._shared_scores() if self._sends_scores else None
        news, hud, viewers, outbox = self._hud.news(), self._latest_hud, self._viewers, self._outbox
        if (scores, news) != hud:
            hud = self._latest_hud = HudState(scores, news)
        stale = [seat for seat in audience if viewers[seat].hud is not hud]
        for held, group in groupby(stale, lambda seat: viewers[seat].hud) if stale else ():
            seats = list(group)
            if scores and scores is not held.scores and any(changes := scores.changes_since(held.scores)):
                outbox.deliver(Message(ServerPort.STAT_DATA, changes), seats)
            if held.news != hud.news:
                self._send_news(held.news, hud.news, [seat for seat in seats if seat.channel.extended])
        for seat in stale:
            viewers[seat].hud = hud
        if scores and len(scores.rows) > CROWD:
            self._send_own_scores(audience)

    def _shared_scores(self) -> ScoreTable:
        second, last = self._clock.time // 1000, self._second
        self._second = second
        return self._trickle.follow(self._hud.scores(), is_due=second != last)

    def _send_own_scores(self, audience: list[Seat]) -> None:
        """In a crowd, only their own row reaches somebody at once."""
        table, old, teams = self._hud.scores(), self._own_scores, self._setup.config.teams
        self._own_scores = table
        for seat in audience if old and table is not old else ():
            key = teams[seat.team], seat.id
            if old and (row := table.rows[key]) != old.rows.get(key):
                self._outbox.send(ServerPort.STAT_DATA, [[[str(seat.id), key[0], row]], []], seat)

    def _send_news(self, held: dict[str, Any], latest: dict[str, Any], seats: list[Seat]) -> None:
        news = {key: value for key, value in latest.items() if held.get(key, ...) != value}
        brief: Any = Message(ServerPort.ROOM_DATA, news)
        whole = brief
        is_crowd = held and len(news.get("roster", ())) > CROWD
        if is_crowd and (changes := roster_changes(held["roster"], news["roster"])):
            rest = {key: value for key, value in news.items() if key != "roster"}
            brief = Message(ServerPort.ROOM_DATA, rest | {"rosterChanges": changes})
        teams = {row["id"]: row["team"] for row in held.get("roster", ())} if "roster" in news else None
        if held and teams is None:
            self._outbox.deliver(whole, seats)
            return
        for seat in seats:
            message = brief if seat.channel.sync else whole
            own: dict[str, Any] = {} if held else {"you": seat.id}
            # Which settings they have depends on their team.
            if teams is not None and teams.get(seat.id) != self._setup.config.teams[seat.team]:
                own["settings"] = seat.settings
            self._outbox.deliver(Message(message.port, message.payload | own) if own else message, [seat])
