"""Games with a view: the fog, the camera that the game directs, and what comes into sight."""

import pytest

from tests.web.page.scripted import ANN

VIEW = {"width": 320, "height": 320, "walls": False, "shared": False, "alwaysVisible": []}
# A white floor of 640 by 640, with one wall from (384, 288) to (416, 352).
ROWS = [[int(x == 12 and y in (9, 10)) for x in range(20)] for y in range(20)]
FIELD = {"step": 32, "scale": 1, "physicsStatic": [1], "map": ROWS, "colors": {"0": "#ffffff"}}
MIDDLE = (320, 320)
BOB, CAT = ANN | {"id": 1, "name": "Bob"}, ANN | {"id": 2, "name": "Cat", "team": 2}
NOTING = """export default () => {
  const note = (hook) => (row, type, id) => (window.noted ??= []).push([hook, type, id, row.x]);
  return { events: { pawn: note('events') }, sight: { pawn: note('sight') } };
}"""


def join(host, config=(), **view):
    host.join({"view": VIEW | view, **dict(config)}, FIELD)
    host.send(21, {"roster": [player | {"key": None} for player in (ANN, BOB, CAT)]})


def stand(host, *others, frames=2, **header):
    pawns = [(id, [x, y, 0]) for id, (x, y) in enumerate([MIDDLE, *others])]
    host.play(*[{"pawn": pawns}] * frames, **{"camera": MIDDLE, "sees": {}} | header)


def lit(host, *points):
    brightness = [max(host.pixel(*point)) for point in points]
    assert all(value > 240 or value < 110 for value in brightness), brightness
    return [value > 240 for value in brightness]


def view_of(host):
    return host.page.evaluate("vimp.stage.main.view")


def test_fog_lies_outside_the_view_and_behind_walls(host):
    join(host, walls=True)
    stand(host)
    assert lit(host, (190, 320), (150, 320), (360, 320), (450, 320), (450, 220)) == [1, 0, 1, 0, 1]
    stand(host, blind=True, frames=4)
    assert lit(host, (190, 320), (360, 320)) == [0, 0]
    stand(host, sees=None, frames=4)
    assert lit(host, (150, 320), (450, 320)) == [1, 1]


def test_a_shared_view_is_lit_by_team_mates_only(host):
    join(host, shared=True)
    stand(host, (200, 200), (460, 440))
    assert lit(host, (130, 260), (130, 400), (510, 400)) == [1, 0, 0]


def test_what_is_always_visible_is_not_dimmed(host):
    join(host, walls=True, alwaysVisible=["pawn"])
    stand(host, (130, 320))
    assert host.pixel(130, 320) == host.pixel(*MIDDLE)


@pytest.mark.parametrize("screen", [(640, 360), (740, 340), (340, 740)], ids=str)
def test_on_any_screen_all_that_is_not_sent_is_fog_and_most_of_the_screen_is_not(host, screen):
    host.page.set_viewport_size(dict(zip(("width", "height"), screen, strict=True)))
    try:
        join(host, width=200, height=112)
        stand(host, camera=(160, 160), zoom=0.8)
        view = view_of(host)
        shares = [0.01, 0.2, 0.5, 0.8, 0.99]
        xs, ys = (
            [view[a] + (view[b] - view[a]) * at for at in shares]
            for a, b in (("left", "right"), ("top", "bottom"))
        )
        points = [(x, y) for x in xs for y in ys]
        sent = [abs(x - 160) < 125 and abs(y - 160) < 70 for x, y in points]
        assert lit(host, *points) == sent
        assert sum(sent) >= (25 if screen[0] > screen[1] else 15)
    finally:
        host.page.set_viewport_size({"width": 640, "height": 480})


def test_coming_into_sight_is_no_birth_and_going_out_of_it_no_death(host):
    host.files["games/pawns/client.js"] = NOTING
    join(host, {"game": {"script": True}})
    keys = "[...vimp.game.players.values()].map(({key}) => key)"
    for x, ids in (600, {0}), (400, {0, 1}), (100, {0}), (250, {0, 1}):
        stand(host, (x, 320), frames=4, sees={"pawn": ids})
        assert host.page.evaluate(keys) == ["pawn", "pawn" if 1 in ids else None, None]
    stand(host, frames=4)
    assert host.page.evaluate("noted") == [
        ["events", "add", 0, 320],
        *(["sight", "enter", 1, 400], ["sight", "leave", 1, 400], ["sight", "enter", 1, 250]),
        ["events", "remove", 1, 250],
    ]


def test_the_zoom_eases_and_the_pointer_still_aims_at_what_it_is_on(host):
    join(host, {"modules": {"controls": {"pointer": {"keySets": [1]}}}})
    stand(host)
    scale = view_of(host)["scale"]
    stand(host, zoom=0.5, frames=4)
    assert 0.55 < view_of(host)["scale"] / scale < 0.95
    stand(host, zoom=0.5, frames=30)
    assert view_of(host)["scale"] / scale == pytest.approx(0.5, abs=0.001)
    host.page.mouse.click(320 + 100, 240)
    _, _, x, y, *_ = host.received(5)[0].split(":")
    assert (float(x), float(y)) == pytest.approx((320 + 200 / scale, 320), abs=0.2)


def test_the_camera_glides_to_where_the_game_points_it_and_back(host):
    join(host)
    player = (0, 0, MIDDLE)
    stand(host, camera=None, player=player)
    for camera, x in ((520, 320), 520), (None, 320):
        stand(host, camera=camera, player=player, frames=4)
        assert 340 < view_of(host)["x"] < 500
        stand(host, camera=camera, player=player, frames=14)
        assert view_of(host)["x"] == pytest.approx(x, abs=1)


def test_a_wall_that_opens_or_closes_changes_the_picture_and_the_fog_until_the_next_map(host):
    join(host, walls=True)
    stand(host)
    assert lit(host, (450, 330), (200, 330)) == [0, 1]
    host.send(22, {"walls": [[["12,9"], False], [["12,10"], False], [["8,10"], True]]})
    stand(host)
    assert lit(host, (450, 330), (400, 330), (200, 330)) == [1, 1, 0]
    stand(host, sees=None, frames=4)
    assert max(host.pixel(272, 336)) < 200
    host.send(3, FIELD | {"resume": True})
    stand(host, frames=4)
    assert lit(host, (450, 330), (200, 330)) == [0, 1]
