"""The roster, the scoreboard and chat in a room of many."""

from functools import partial

import pytest

from tests.room import harness
from tests.room.harness import StatTable, Table
from tests.room.spies import spies
from vimp_host import Entity, Game, Plugin, Respawn, f32
from vimp_host.client.knowledge import Knowledge
from vimp_host.testing import Match
from vimp_host.wire.codes import ServerPort


class Dot(Entity):
    x: f32
    y: f32


class Dots(Game):
    def spawn(self, player, at):
        return Dot(at.x, at.y)


CONFIG = {"maxPlayers": 200, "timers": {"timeStep": 100, "networkSendRate": 1}}
CROWDED = Plugin("crowd", Dots, rules=Respawn(), config=CONFIG)


@pytest.fixture
def crowd():
    table = Table(CROWDED)
    clients = [table.join(f"P{number}", sync=True, wait=0) for number in range(70)]
    table.advance(1000)
    return table, clients


def scores(client):
    board = StatTable()
    for port, payload in client.inbox:
        if port == 14:
            board.apply(payload)
    return {int(id): cells[2] for (_, id), cells in board.rows.items()}


def test_spawn_points_do_not_cap_a_game_that_asks_for_more_players():
    match = Match(spies(rules=Respawn()), bots=120)
    match.join("Ann")
    assert sum(player.alive for player in match.room.players) == 121


def test_frames_do_not_wait_while_everybodys_new_score_is_written(crowd):
    table, (ann, *_) = crowd
    table.flushed, table.room.players[0].score = None, 1
    table.advance(100)
    assert table.flushed is None
    for player in table.room.players:
        player.score = 2
    table.advance(100)
    at = table.flushed[ann.conn]
    assert ann.data[at - 1][0] == ServerPort.SHOT_DATA
    assert any(data.startswith(b"[14,") for data in ann.data[at:])


def test_nor_do_they_wait_if_a_recording_reads_the_scoreboard_first(monkeypatch):
    class Filmed(Table):
        def frame(self, snapshot, views):
            super().frame(snapshot, views)
            self.machine.filmer.shoot(snapshot, views)

    monkeypatch.setattr(harness, "RoomMachine", partial(harness.RoomMachine, filmed=True))
    table = Filmed(CROWDED)
    for number in range(50):
        table.join(f"P{number}", sync=True, wait=0)
    table.advance(1000)
    for player in table.room.players:
        player.score = 2
    table.flushed = None
    table.advance(100)
    assert table.flushed is not None


def test_scores_that_are_never_sent_cost_no_write_of_their_own():
    table = Table(CROWDED, {"statMode": "leaderboard"})
    for number in range(50):
        table.join(f"P{number}", sync=True, wait=0)
    table.advance(1000)
    for player in table.room.players:
        player.score = 2
    table.flushed = None
    table.advance(300)
    assert table.flushed is None


def test_ones_own_score_comes_at_once_the_leaders_in_a_second_and_all_in_the_end(crowd):
    table, (ann, *_) = crowd
    for player in table.room.players:
        player.score = 1 + player.id
    before = len(ann.data)
    table.advance(100)
    assert scores(ann)[0] == 1
    table.advance(1000)
    assert [scores(ann)[id] for id in range(60, 70)] == [*range(61, 71)]
    assert sum(len(data) for data in ann.data[before:] if data.startswith(b"[14,")) < 1500
    table.advance(5000)
    assert scores(ann) == {id: 1 + id for id in range(70)}


def test_the_roster_comes_as_changes_that_add_up_to_it(crowd):
    table, (ann, bob, cid, *_) = crowd
    before = len(ann.data)
    bob.leave()
    table.room.rename(cid.seat, "Cid")
    table.advance(100)
    newcomer = table.join("New", sync=True)
    knowledge = Knowledge(table.setup.client)
    for port, news in ann.inbox:
        if port == 21:
            knowledge.take(port, news)
    assert knowledge.room["roster"] == newcomer.news()["roster"]
    assert sum(len(data) for data in ann.data[before:] if data.startswith(b"[21,")) < 800
    assert sorted(scores(ann)) == sorted(player.id for player in table.room.players)


def test_arrivals_and_deaths_are_news_only_to_those_whom_they_concern_and_chat_slows_down(crowd):
    table, (ann, bob, cid, *_) = crowd
    table.forget()
    table.room.kill(bob.seat, cid.seat)
    table.join("New", sync=True).leave()
    assert [client.take(15) for client in (ann, bob, cid)] == [[], ["s:4:P2,P1"], ["s:4:P2,P1"]]
    for _ in range(14):
        bob.send(6, "spam")
        table.advance(1000)
    assert len(ann.take(15)) == 8
