import json
import math

import pytest

CONFIG = {
    "interpolation": {"delay": 100, "maxFrameAge": 1000},
    "snapshot": {
        "cart": {
            "kind": "indexed8",
            "class": "hot",
            "fields": [
                {"name": "x", "interp": "lerp"},
                {"name": "angle", "interp": "lerpAngle"},
                {"name": "hp"},
            ],
        },
        "crate": {"kind": "indexedNoNull8", "class": "hot", "fields": [{"name": "x", "interp": "lerp"}]},
        "coin": {"kind": "indexed32", "class": "event", "fields": [{"name": "x"}]},
        "shot": {"kind": "list16", "class": "event", "fields": [{"name": "n"}]},
    },
}

_PLAY = """async ([config, calls]) => {
  const {Timeline} = await import('/vimp_host/web/net/timeline.js');
  const timeline = new Timeline(config);
  const plain = (_, value) => (value instanceof Map ? Object.fromEntries(value) : value);
  const samples = [];
  for (const [method, ...values] of JSON.parse(calls)) {
    const size = timeline.size;
    const result = timeline[method](...values);
    if (result) samples.push(JSON.parse(JSON.stringify({...result, size}, plain)));
  }
  return samples;
}"""


@pytest.fixture
def play(js):
    return lambda *calls: js(_PLAY, [CONFIG, json.dumps(calls)])


def push(seq, at=None, camera=0, **snapshot):
    """Frames are 40 ms apart and take no time to arrive, unless `at` says otherwise."""
    frame = {"seq": seq % 2**32, "serverTime": 5000 + 40 * seq, "camera": camera, "snapshot": snapshot}
    return "push", frame, 40 * seq if at is None else at


def happened(*samples):
    return [
        (each["type"], each["key"], each["id"] or each["row"]["n"]) for s in samples for each in s["events"]
    ]


def test_rows_and_the_camera_are_blended_a_delay_in_the_past(play):
    (sample,) = play(
        push(1, camera=[0, 0], cart={1: [0, 3, 100]}, crate={"d12": [8]}),
        push(2, camera=[8, 4], cart={1: [40, -3, 50]}, crate={"d12": [4]}),
        ("sample", 150),
    )
    assert sample["entities"]["cart"]["1"] == pytest.approx(
        {"x": 10, "angle": 3 + (math.tau - 6) / 4, "hp": 100}
    )
    assert sample["entities"]["crate"] == {"12": {"x": 7}}
    assert (sample["camera"], sample["view"]) == ([2, 1], 1.25)


def test_the_last_frame_is_held_and_never_extrapolated(play):
    (sample,) = play(push(1, cart={1: [0, 0, 0]}), push(2, cart={1: [40, 0, 0]}), ("sample", 900))
    assert (sample["entities"]["cart"]["1"]["x"], sample["view"]) == (40, 2)


def test_a_late_frame_moves_the_clock_by_a_tenth(play):
    (sample,) = play(push(1), push(2, at=130), ("sample", 165))
    assert sample["view"] == 1.5


def test_each_event_comes_once_when_its_frame_is_reached(play):
    burst = push(2, camera=[5, 5, True, "20:200"], shot=[[1], [2]], coin={"z": [3]})
    early, due, again = play(
        push(1, camera=[0, 0]), burst, burst, ("sample", 179), ("sample", 180), burst, ("sample", 400)
    )
    assert happened(due) == [("add", "coin", 35), ("event", "shot", 1), ("event", "shot", 2)]
    assert (due["cameraReset"], due["shake"], early["camera"]) == (True, "20:200", [0, 0])
    for quiet in (early, again):
        assert (quiet["events"], quiet["cameraReset"], quiet["shake"]) == ([], False, None)
    assert again["entities"]["coin"] == {"35": {"x": 3}}


def test_frames_out_of_order_are_sorted_and_one_too_late_gives_only_its_events(play):
    _, sorted_, late = play(
        *(push(0), ("sample", 0), push(3, cart={1: [3, 0, 0]}, shot=[[3]]), push(1, at=120, shot=[[1]])),
        *(("sample", 300), push(2, at=300, cart={1: [2, 0, 0]}, shot=[[2]]), ("sample", 301)),
    )
    assert [n for _, key, n in happened(sorted_, late) if key == "shot"] == [1, 3, 2]
    assert late["entities"]["cart"]["1"]["x"] == 3


def test_frame_numbers_may_wrap(play):
    (sample,) = play(push(-1, cart={1: [0, 0, 0]}), push(0, cart={1: [4, 0, 0]}), ("sample", 80))
    assert sample["entities"]["cart"]["1"]["x"] == 2


def test_a_frame_of_events_only_keeps_the_rest_and_a_whole_frame_replaces_it(play):
    row = [0, 0, 0]
    behind, whole = play(
        ("seed", {"cart": {1: row, 2: row, 3: row}, "coin": {"1": [0]}}),
        *(push(1, cart={1: None}), ("sample", 140), push(2, cart={2: row}), ("sample", 180)),
    )
    assert (list(behind["entities"]["cart"]), list(whole["entities"]["cart"])) == (["2", "3"], ["2"])
    assert happened(whole) == [("remove", "cart", 3)]
    assert list(whole["entities"]["coin"]) == ["1"]


def test_clear_drops_only_its_keys_and_the_next_frame_shows_at_once(play):
    cleared, emptied = play(
        *(push(1, cart={1: [0, 0, 0]}), push(2, coin={"1": [0]}, shot=[[1]]), ("clear", ["cart", "shot"])),
        *(push(3, cart={2: [0, 0, 0]}), ("sample", 120), ("reset",), ("sample", 130)),
    )
    assert happened(cleared) == [("add", "coin", 1), ("add", "cart", 2)]
    assert not any(emptied["entities"].values())


@pytest.mark.parametrize(
    "frozen", [False, True], ids=["frames arrive", "frames arrive in a burst at the end"]
)
def test_a_minute_without_drawing_leaves_a_short_queue_and_the_right_entities(play, frozen):
    def frame(seq, at=None):
        coins = {str(seq + 1): [seq], str(seq): None}
        return push(seq, at, cart={1: [seq, 0, 0]}, coin=coins, shot=[[seq]])

    hidden = [frame(seq, 60_000 if frozen else None) for seq in range(1, 1501)]
    first, back = play(frame(0), ("sample", 100), *hidden, frame(1501), frame(1502), ("sample", 60_080))
    assert back["size"] <= 27
    assert back["entities"]["cart"]["1"]["x"] == pytest.approx(1499.5, abs=2.5)
    assert len(back["events"]) < 100

    shown = set()
    for kind, key, id in happened(first, back):
        if key == "coin":
            assert (id in shown) == (kind == "remove")
            shown ^= {id}
    assert shown == set(map(int, back["entities"]["coin"]))
    assert len(shown) == 1
