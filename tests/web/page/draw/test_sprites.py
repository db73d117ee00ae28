"""Sprites, particles and the sounds of looks."""

from tests.art import picture, silence
from tests.web.page.draw.test_sound import HEARD
from tests.web.page.scripted import floats
from vimp_host import Animation, Particles, Sound, Sprite

RED, GREEN, BLUE, WHITE = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]
CLEAR = (0, 0, 0, 0)
# Four frames of two pixels. Only the one on the right is painted.
SHEET = picture(
    [[it for color in row for it in (CLEAR, (*color, 255))] for row in ([RED, GREEN], [BLUE, WHITE])]
)
FIELDS = [*floats("x", "y", "vx", "hurt"), {"name": "punches", "ty": "u8"}]
FIELDS += [{"name": name, "ty": "text"} for name in ("pose", "paint")]
POSES = {"idle": 3, "run": [0, 1], "punch": Animation([1, 2], fps=4, loop=False)}
HERO = Sprite(
    "hero.png", 2, 1, scale=20, anchor=(0.5, 1), flip="vx", tint="paint", flash="hurt",
    animation="pose", animations=POSES, fps=2, restart="punches",
)  # fmt: skip


def join(host, **looks):
    host.files["games/pawns/img/hero.png"] = SHEET
    host.files["games/pawns/sounds/hit.wav"] = silence(30)
    snapshot = {"hero": {"id": 3, "kind": "indexed8", "class": "hot", "fields": FIELDS}}
    host.join(
        {"snapshot": snapshot, "looks": {key: [it.to_json() for it in some] for key, some in looks.items()}}
    )
    host.until("vimp.game.image('hero.png') !== null")


def show(host, pose="idle", vx=0, hurt=0, punches=0, paint=""):
    """Gives the colour just right of the anchor, which smoothing would blend."""
    host.play(*[{"hero": [(1, [128, 96, vx, hurt, punches, pose, paint])]}] * 3)
    return host.pixel(130, 86)


def later(host, milliseconds):
    host.advance(milliseconds)
    return host.pixel(130, 86)


def test_a_sprite_plays_flips_and_takes_colour_as_its_fields_say(host):
    join(host, hero=[HERO])
    assert [show(host, "run"), later(host, 500), later(host, 500)] == [RED, GREEN, RED]
    assert [show(host, "punch"), later(host, 250), later(host, 250)] == [GREEN, BLUE, BLUE]
    assert show(host, "punch", punches=1) == GREEN
    assert show(host, "no such pose") == WHITE
    assert WHITE not in (host.pixel(120, 86), host.pixel(130, 100))
    assert show(host, paint="red") == RED
    assert show(host, paint="red", hurt=1) == WHITE
    for vx in -5, 0:
        assert show(host, vx=vx) != WHITE == host.pixel(120, 86)


def test_an_event_plays_its_animation_and_its_sound_once_and_an_entity_loops(host):
    blast = Sprite("hero.png", 2, 1, scale=20, animations={"blast": [0, 2]}, fps=4)
    join(host, spark=[blast, Sound("hit.wav")], hero=[Sound("hit.wav", volume="hurt")])
    host.page.keyboard.press("Shift")  # Sound waits for a gesture.
    host.page.evaluate("vimp.mixer.loaded")
    host.until(f"(vimp.game.loopSound(0, 'hit.wav'), vimp.draw(performance.now()), {HEARD}.length)")

    host.play({"spark": [[200, 86], [125, 86], [20, 86]]}, {}, {})
    assert [later(host, 1), later(host, 250)] == [RED, BLUE]
    assert later(host, 250) not in (RED, BLUE)
    for hurt, loops in (1, [["hit.wav", 128]]), (0, []):
        show(host, hurt=hurt)
        assert host.page.evaluate(HEARD) == [["hit.wav", 125], *loops]


def test_a_storm_of_bursts_is_thinned(host):
    count = """() => {
      const { ctx } = vimp.stage.main;
      let squares = 0;
      ctx.fillRect = () => squares += ctx.fillStyle === '#ff0000';
      vimp.draw(performance.now());
      return squares;
    }"""
    host.join({"looks": {"spark": Particles(200, "red", seconds=5).to_json()}})
    host.play({"spark": [[128, 96]]}, {}, {})
    assert host.page.evaluate(count) == 200
    host.play({"spark": [[128, 96]] * 1000}, {}, {})
    assert 2500 < host.page.evaluate(count) < 3500
