"""Prints a digest of all that the clients are sent in some seeded matches, and of how the rooms end."""

import hashlib
import json
from types import SimpleNamespace
from unittest.mock import patch

from tests.effort import seeds
from tests.room.sync.stirring import Stirring
from vimp_host.game.loading import installed_games, load_plugin
from vimp_host.server.net.framing import measure
from vimp_host.server.rooms.outlet import queue_frames
from vimp_host.sim.local import LocalRoom
from vimp_host.sim.opening import NO_IDLE_KICK, setup_of
from vimp_host.sim.simulation import Simulation, SimulationPlan


def frame_as_the_server_does(room, snapshot, views):
    if room._on_frame:
        room._on_frame(snapshot.seq)
    clients = {
        conn: SimpleNamespace(link=SimpleNamespace(behind=peer.is_behind), compact=True, outbox=[])
        for conn, peer in room.peers.items()
    }
    queue_frames(clients, snapshot, views)
    for conn, client in clients.items():
        if data := b"".join(client.outbox):
            (start, size), peer = measure(data, 0), room.peers[conn]
            assert len(data) == start + size
            peer.down.append((room.clock.monotonic() + peer.lag, data[start:]))


def stirred(seed):
    stirring, digest = Stirring(seed), hashlib.blake2b()
    stirring.open(on_data=lambda peer, data, decoded: digest.update(data))
    for _ in range(60):
        stirring.step()
    digest.update(stirring.local.machine.state_hash())
    stirring.local.shut()
    return digest.hexdigest()


def played(game):
    setup = setup_of(load_plugin(game), NO_IDLE_KICK, bots=4)
    return Simulation(setup, SimulationPlan(3, players=2)).run().hash


def digests():
    games = installed_games()
    with patch.object(LocalRoom, "frame", frame_as_the_server_does):
        return {game: played(game) for game in games} | {str(seed): stirred(seed) for seed in seeds(4)}


if __name__ == "__main__":
    print(json.dumps(digests()))
