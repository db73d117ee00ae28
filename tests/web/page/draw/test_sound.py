import pytest

from tests.art import silence

SOUNDS = {"pop": {"file": "tone"}, "boom": {"file": "tone", "priority": 1000}, "hum": {"file": "tone"}}
HEARD = """[...vimp.mixer.voices.values()]
  .filter((voice) => voice.nodes).map((voice) => [voice.name, voice.options.x])"""


@pytest.fixture
def sounding(host):
    host.files["games/pawns/sounds/tone.wav"] = silence(60)
    host.join({"parts": {"sounds": {"codecList": ["unknown", "wav"], "sounds": SOUNDS}}})
    host.page.keyboard.press("Shift")  # Sound waits for a gesture.
    host.page.evaluate("vimp.mixer.loaded")
    host.until(f"(vimp.game.loopSound(0, 'hum'), vimp.draw(performance.now()), {HEARD}.length)")
    host.advance(50)
    return host


def test_thirty_world_sounds_play_ranked_by_priority_and_distance(sounding):
    sounding.page.evaluate("""() => {
      for (let x = 400; x > 0; x -= 10) vimp.game.playSound('pop', { x, y: 0 });
      for (const x of [1000, 1300]) vimp.game.playSound('boom', { x, y: 0 });
    }""")
    sounding.send(6, "hum")
    sounding.advance(20)
    nearest = [["pop", x] for x in range(290, 0, -10)]
    assert sounding.page.evaluate(HEARD) == [*nearest, ["boom", 1000], ["hum", None]]


def test_a_loop_stops_when_it_is_no_longer_asked_for_and_mute_is_remembered(sounding):
    frame = f"(vimp.draw(performance.now()), {HEARD})"
    for x in (5, 6):
        assert sounding.page.evaluate(f"(vimp.game.loopSound(7, 'hum', {{x: {x}, y: 0}}), {frame})") == [
            ["hum", x]
        ]
    assert sounding.page.evaluate(frame) == []
    sounding.page.click("#sound-button")
    sounding.join({"parts": {"sounds": {"sounds": SOUNDS}}})
    assert sounding.page.get_attribute("#sound-button", "aria-pressed") == "true"


@pytest.mark.parametrize(
    ("given", "offset", "position"),
    [
        ({}, [300, 400], [300, -360, 400]),
        ({"mode": "upside down", "virtualElevation": "high"}, [40, 0], [20, -360, 0]),
        ({"mode": "sideScroller"}, [300, 400], [300, -80, -360]),
        ({"mode": "cockpit"}, [300, 400], [300, -400, -360]),
    ],
)
def test_a_sound_is_placed_by_the_projection(js, given, offset, position):
    script = """async ([given, offset]) => {
      const { pannerPosition, spatialSettings } = await import('/vimp_host/web/sound/spatial.js');
      return pannerPosition(spatialSettings(given), ...offset, 0.5);
    }"""
    assert js(script, [given, offset]) == position


def test_a_sound_with_a_trigger_plays_once_each_time_that_its_field_rises(js):
    script = """async (counts) => {
      const { Sounds } = await import('/vimp_host/web/looks/sounds.js');
      const look = { shape: 'sound', file: 'jump.wav', volume: 1, pitch: 1, trigger: 'jumps' };
      const [sounds, heard] = [new Sounds({ hero: look }), []];
      counts.forEach((jumps, frame) => {
        sounds.play({ play: () => heard.push(frame) }, { hero: new Map([[1, { jumps }]]) });
      });
      return heard;
    }"""
    assert js(script, [5, 5, 6, 6, 0, 1]) == [2, 5]
