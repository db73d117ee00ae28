"""A frame's own part for each client: its camera, and its actor's exact state."""

from collections.abc import Mapping, Sequence
from typing import Any

from vimp_host.game.setup import Setup
from vimp_host.native import twin
from vimp_host.room.members import Seat
from vimp_host.room.play.entities import row_reader
from vimp_host.room.play.round import Stage
from vimp_host.room.sync.interest import Sight
from vimp_host.room.sync.sync_viewer import SyncViewer
from vimp_host.room.sync.viewer import Viewer
from vimp_host.wire import sync
from vimp_host.wire.header import STATE_SIZE, pack_steady_view, pack_view

Views = Sequence[tuple[int, Viewer | SyncViewer, bytes]]


class ViewPacker:
    def __init__(self, setup: Setup, stage: Stage) -> None:
        self._stage, self._has_view = stage, bool(setup.plugin.view)
        self.state_fields = {kind: tuple(setup.state_fields(kind)) for kind in setup.kinds}
        self.timed = {kind for kind, motion in setup.motions.items() if motion.move.takes_time}
        """The classes whose state ends with the round's time."""
        self._read = {kind: row_reader(names) for kind, names in self.state_fields.items()}
        self._padding = (0.0,) * (STATE_SIZE - len(setup.state_fields(setup.actor)))

    def pack(self, seat: Seat, sight: Sight, time: float) -> bytes:
        channel, camera = seat.channel, seat.camera
        reset, shake, channel.camera_reset, channel.shake = channel.camera_reset, channel.shake, False, None
        actor: Any = seat.actor if seat.alive else None
        player = None
        if actor is not None:
            state = self._read[type(actor)](actor)
            player = seat.id, channel.input_seq, (*state, time) if type(actor) in self.timed else state
        if player and camera.target is None:
            if channel.sync:
                return sync.pack_view(None, camera.zoom, sight.fog, reset, shake, player)
            if not reset and shake is None:
                return pack_steady_view(actor.x, actor.y, *player[:2], player[2] + self._padding)
        round = self._stage.round
        if not seat.alive:
            round.watching.keep_following(seat)
        if eye := round.watching.eye_of(seat):
            place, zoom = (eye.x, eye.y), eye.zoom
        else:
            terrain = round.map.terrain
            place, zoom = (terrain.width / 2, terrain.height / 2) if self._has_view else (0, 0), 1
        if channel.sync:
            reset = reset or round.camera_has_jumped(seat)
            return sync.pack_view(place, zoom, sight.fog, reset, shake, player, blind=sight.fog and not eye)
        return pack_view(place, reset, shake, player and (*player, False))


@twin
class ViewLister:
    """The compiled twin itself packs for a `vimp.sync` player whose camera is steady on their actor."""

    def __init__(self, packer: ViewPacker) -> None:
        self._pack = packer.pack

    def views(
        self, sights: Mapping[Seat, Sight], viewers: Mapping[Seat, Viewer | SyncViewer], time: float
    ) -> Views:
        """It also tells each viewer its sight."""
        views: list[Any] = []
        for seat, sight in sights.items():
            viewer = viewers[seat]
            viewer.sight = sight
            views.append((seat.channel.conn, viewer, self._pack(seat, sight, time)))
        return views
