import pytest

from tests.room import hunt
from tests.room.harness import Table
from tests.room.hunt import HUNT, Duck
from tests.room.spies import Bang, Beacon, Blob, Note, spies
from vimp_host import UserError, View
from vimp_host.room.events import Receive
from vimp_host.wire.header import STAMP
from vimp_host.wire.stream import is_frame
from vimp_host.wire.sync import Flag, Section


def meeting(view, *people, **declarations):
    """Each is a name, a team and a place."""
    table = Table(spies(view, **declarations))
    clients = [table.join(name, team, sync=True) for name, team, *_ in people]
    for client, (_, _, *place) in zip(clients, people, strict=True):
        if place:
            client.seat.actor.x, client.seat.actor.y = place
    table.advance(50)
    return table, table.room, *clients


def seen(client, key):
    client.table.advance(50)
    return sorted(client.world.get(key, {}))


def words_heard(client):
    client.table.advance(50)
    frames = client.frames.copy()
    client.frames.clear()
    return [row[2] for frame in frames for row in frame.snapshot.get("bang", ())]


def sections(client):
    """The kind of the first section of its latest frame."""
    client.table.advance(50)
    frame = next(data for data in reversed(client.data) if data[:2] == b"\5\x86")
    return Section(frame[15 + 3 + 12 + 1] & 0x7F)


def test_a_player_is_sent_what_reaches_into_the_rectangle_round_their_camera():
    _, room, ann = meeting(View(200, 100), ("Ann", "red", 300, 400))
    inside, outside = room.add(Blob(404, 400)), room.add(Blob(300, 456))
    beacon = room.add(Beacon(1200, 50))
    assert (seen(ann, "blob"), seen(ann, "beacon")) == ([inside.id], [beacon.id])
    outside.radius = 7
    assert seen(ann, "blob") == [inside.id, outside.id]


def test_the_game_can_zoom_and_point_a_camera_and_the_view_goes_with_it():
    _, room, ann = meeting(View(200, 100), ("Ann", "red", 300, 400))
    near, far = room.add(Blob(480, 400)), room.add(Blob(1000, 100))
    ann.seat.camera.zoom = 0.5
    assert (seen(ann, "blob"), ann.frames[-1].zoom, ann.frames[-1].camera) == ([near.id], 0.5, (300, 400))
    ann.seat.camera.target = far
    assert (seen(ann, "blob"), seen(ann, "spy"), ann.frames[-1].camera) == ([far.id], [0], (1000, 100))
    for name, value in ("zoom", 0), ("target", "Bob"):
        with pytest.raises(UserError, match=f"camera.{name} must be"):
            setattr(ann.seat.camera, name, value)


def test_coming_into_view_is_no_birth_and_leaving_it_is_no_death():
    _, room, ann = meeting(View(200, 100), ("Ann", "red", 300, 400))
    blob = room.add(Blob(300, 400))
    steps = [sections(ann)]
    for x in 900, 300, 301:
        blob.x = x
        steps.append(sections(ann))
    room.remove(blob)
    assert [*steps, sections(ann)] == [
        Section.ADDED,
        Section.LEFT,
        Section.ENTERED,
        Section.CHANGED,
        Section.REMOVED,
    ]


def test_walls_hide_entities_events_and_crates():
    _, room, ann = meeting(View(1600, 1200, walls=True), ("Ann", "red", 600, 100))
    open_, *_ = (room.add(Note(x, y)) for x, y in [(500, 100), (700, 100)])
    for x in 640, 700:
        room.emit(Bang(x, 100, str(x)))
    assert (words_heard(ann), seen(ann, "note"), seen(ann, "crates")) == (["640"], [open_.id], [])
    ann.seat.actor.x = 700
    assert (len(seen(ann, "note")), seen(ann, "crates")) == (1, [0])


@pytest.mark.parametrize("shared", [False, True])
def test_a_team_shares_its_sight_only_if_the_view_says_so(shared):
    people = ("Ann", "red", 100, 400), ("Bob", "red", 1000, 400), ("Cid", "blue", 1020, 400)
    _, _, ann, _, cid = meeting(View(200, 100, shared=shared), *people)
    assert (seen(ann, "spy"), seen(cid, "spy")) == ([0, 1, 2] if shared else [0], [1, 2])


def test_the_games_own_rule_hides_all_but_ones_own_actor():
    view = View(4000, 4000, sees=lambda player, entity: not entity.cloaked or player.name == "Bob")
    _, _, ann, bob, cid = meeting(view, ("Ann", "red"), ("Bob", "blue"), ("Cid", "blue"))
    ann.seat.actor.cloaked = True
    assert [seen(client, "spy") for client in (ann, bob, cid)] == [[0, 1, 2], [0, 1, 2], [1, 2]]


@pytest.mark.parametrize(
    ("watchers", "dead", "spectator"),
    [("team", [2], []), ("anybody", [1], [1]), ("everything", [1, 2], [1, 2])],
)
def test_the_view_says_what_the_dead_and_the_spectators_see(watchers, dead, spectator):
    people = (
        ("Ann", "red", 100, 100),
        ("Bob", "blue", 1000, 400),
        ("Cid", "red", 300, 500),
        ("Dee", "spectators"),
    )
    _, room, ann, bob, _, dee = meeting(View(200, 100, watchers=watchers), *people)
    bob.seat.actor.role = "boss"
    room.kill(ann.seat, bob.seat)
    room.watch(dee.seat, bob.seat)
    if watchers == "team":
        assert (seen(ann, "spy"), ann.frames[-1].camera) == ([], (100, 100))
        for client in ann, dee:
            client.key("down", "nextPlayer")
    assert (seen(ann, "spy"), seen(dee, "spy")) == (dead, spectator)
    assert b"boss" not in b"".join(ann.data + dee.data)
    flags = [[*filter(is_frame, client.data)][-1][STAMP.size] for client in (ann, dee)]
    assert [bool(each & Flag.BLIND) for each in flags] == [False, watchers == "team"]


def test_private_fields_reach_the_owner_and_team_fields_the_team_even_without_a_view():
    _, room, ann, bob, cid = meeting(None, ("Ann", "red"), ("Bob", "red"), ("Cid", "blue"))
    vars(ann.seat.actor).update(hat="fez", role="boss", plan="dig", debt=-5)
    ann.table.advance(50)
    assert [client.world["spy"][0][2:6] for client in (ann, bob, cid)] == [
        ["fez", "boss", "dig", -5],
        ["fez", "", "dig", 0],
        ["fez", "", "", 0],
    ]
    note = room.add(Note(1, 1, code="1234"))
    for owner, codes in (bob, ["", "1234"]), (ann, ["1234", ""]):
        note.player = owner.seat
        assert [client.world["note"][id][3] for client in (ann, bob) for id in seen(client, "note")] == codes


def test_a_secret_that_changes_sends_nothing_at_all_to_others():
    table, _, ann, bob = meeting(None, ("Ann", "red"), ("Bob", "blue"))
    ann.seat.actor.role = "boss"
    table.advance(50)
    assert (list(ann.frames[-1].snapshot), bob.frames[-1].snapshot) == (["spy"], {})


def test_the_roster_does_not_give_away_what_an_unseen_actor_is():
    _, _, ann, mole = meeting(View(200, 100), ("Ann", "red", 100, 100), ("Mole", "blue", 1000, 400))
    assert [row["key"] for row in ann.news()["roster"]] == [None, None]
    assert [[*frame.actors.items()] for frame in ann.frames if frame.actors] == [[(0, "spy")]]
    mole.seat.actor.x, mole.seat.actor.y = 110, 100
    assert (seen(ann, "mole"), ann.frames[-1].actors) == ([1], {1: "mole"})


def test_events_and_messages_go_to_a_player_a_team_or_a_list():
    people = ("Ann", "red", 100, 100), ("Bob", "blue", 1000, 400), ("Cid", "blue", 100, 120)
    table, room, *clients = meeting(View(200, 100), *people)
    ann, bob, _ = (client.seat for client in clients)
    table.forget()
    for words, to in {
        "near": None,
        "bob": bob,
        "blue": "blue",
        "list": [ann, bob, bob],
        "nobody": [],
    }.items():
        room.emit(Bang(100, 100, words), to=to)
        if to is not None:
            room.say(words, to=to)
            room.banner(words, to=to)
    assert [*map(words_heard, clients)] == [["near", "list"], ["bob", "blue", "list"], ["near", "blue"]]
    for client, lines in zip(clients, [["list"], ["bob", "blue", "list"], ["blue"]], strict=True):
        assert [line for (line,) in client.take(15)] == [params[0] for _, params in client.take(7)] == lines


def test_an_unknown_addressee_is_named():
    table, room, _ = meeting(None, ("Ann", "red"))
    with pytest.raises(UserError, match="'green' is not one of"):
        room.emit(Bang(1, 1), to="green")
    room.say("hello", to="green")
    assert "reached nobody. The team 'green'" in table.notices[-1].text


def test_an_older_client_gets_only_its_own_events_in_a_game_that_it_can_play():
    table = Table(HUNT)
    ann, bob = table.join("Ann"), table.join("Bob")
    table.room.add(Duck(1, 2))
    table.room.emit(hunt.Bang(7), to=bob.seat)
    table.advance(100)
    heard = [
        [row for frame in client.frames for row in frame.snapshot.get("bang", ())] for client in (ann, bob)
    ]
    assert (heard, list(ann.frames[-1].snapshot["duck"])) == ([[], [[7]]], ["0"])


@pytest.mark.parametrize("view", [None, View(9, 9)])
def test_an_older_subprotocol_is_refused_by_name_before_it_is_sent_anything(view):
    table, _, ann = meeting(view, ("Ann", "red"))
    newcomer, resumed = table.connect(), table.resume(ann.seat.number)
    table.handle(Receive(newcomer.conn, 0, None))
    assert [(client.closed, client.data) for client in (newcomer, resumed)] == [(4020, [])] * 2
    assert ann.closed is None
