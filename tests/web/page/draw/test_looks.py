import json
import math

import pytest

from tests.web.page.scripted import floats
from vimp_host import Box, Circle, Line, Text

RED, GREEN, BLUE, ORANGE = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 136, 0]
FIELDS = [*floats("x", "y", "angle", "size"), {"name": "tint", "ty": "text"}]
FIELDS += [{"name": name, "ty": "u32"} for name in ("rgb", "lime")]
GROWING = {"shape": "circle", "radius": "size", "color": "tint"}


def show(host, look, *blobs):
    snapshot = {"blob": {"id": 3, "kind": "indexed8", "class": "hot", "fields": FIELDS}}
    host.join({"snapshot": snapshot, "looks": {"blob": look}})
    host.play(*[{"blob": [*enumerate(blobs)]}] * 2)


def blob(x=128, size=20, tint="", angle=math.pi):
    return [x, 96, angle, size, tint, 0xFF8800, 7]


def test_size_and_colour_follow_fields_and_the_larger_covers_the_smaller(host):
    show(host, GROWING, blob(80, 40, "red"), blob(112, 6, "blue"), blob(180, 10, "#00f"), blob(200, -5))
    assert [host.pixel(x, 96) for x in (112, 116, 187)] == [RED, RED, BLUE]
    assert host.pixel(194, 96) != BLUE


@pytest.mark.parametrize(
    ("color", "tint", "drawn"),
    [("rgb", "", ORANGE), ("lime", "", GREEN), ("tint", "no such colour", [158, 171, 189])],
    ids=["a number", "a colour's name means the colour", "unreadable text is grey"],
)
def test_what_a_colour_field_may_hold(host, color, tint, drawn):
    show(host, GROWING | {"color": color}, blob(tint=tint))
    assert host.pixel(144, 96) == drawn


def test_later_looks_lie_on_top_and_an_offset_turns_with_the_entity(host):
    eye = {"shape": "box", "width": 8, "height": 8, "color": "lime", "offset": [15, 0]}
    show(host, [GROWING, eye], blob(tint="red", angle=math.pi / 2))
    assert [host.pixel(128, 111), host.pixel(143, 96)] == [GREEN, RED]


def test_what_is_off_the_screen_is_not_drawn(host):
    show(host, GROWING, blob(), *(blob(5000 + x) for x in range(200)))
    host.page.evaluate(
        "() => { window.arcs = 0; vimp.stage.main.ctx.arc = () => arcs++; vimp.draw(performance.now()); }"
    )
    assert host.page.evaluate("arcs") == 3


def spy_on_lettering(host):
    host.page.evaluate("""() => {
      window.written = [];
      const { prototype } = CanvasRenderingContext2D;
      prototype.plainFillText ??= prototype.fillText;
      prototype.fillText = function (...given) {
        window.written?.push(given[0]);
        this.plainFillText(...given);
      };
    }""")


def test_a_label_is_painted_once_for_each_wording(host):
    show(host, Text("{tint} <{size:.1f}> {x}").to_json())
    spy_on_lettering(host)
    host.play(*[{"blob": [(1, blob(tint="a", size=1.26)), (2, blob(tint="a", size=1.3))]}] * 4)
    assert host.page.evaluate("written") == ["a <1.3> 128"]


def test_a_label_with_a_secret_that_was_not_told_is_left_out(host):
    fields = [*floats("x", "y"), {"name": "gold", "ty": "u8", "audience": "owner"}]
    snapshot = {"chest": {"id": 3, "kind": "indexed8", "class": "hot", "fields": fields}}
    looks = [Text("{gold} gold").to_json(), Text("Chest").to_json()]
    host.join({"snapshot": snapshot, "looks": {"chest": looks}})
    spy_on_lettering(host)
    host.play(*[{"chest": [(1, [128, 96, 7])]}] * 4)
    assert host.page.evaluate("written") == ["Chest"]


def test_an_events_text_floats_up_and_goes(host):
    host.join(
        {"looks": {"spark": Text("\N{FULL BLOCK}", color="red", size=20, rise=60, seconds=2).to_json()}}
    )
    host.play({"spark": [[128, 130]]}, {}, {})
    assert [host.pixel(128, y) == RED for y in (126, 85)] == [True, False]
    host.advance(900)
    assert [host.pixel(128, y) == RED for y in (126, 85)] == [False, True]
    host.advance(1200)
    assert host.page.evaluate("vimp.stage.cast.flashes") == []


def test_a_higher_layer_covers_a_lower_and_opacity_lets_it_through(host):
    looks = [Box(1, 1, layer="size"), Box(30, 30, color="tint", opacity="angle")]
    blobs = blob(80, 2, "red", 1), blob(80, 1, "blue", 1), blob(170, 2, "red", 0.4), blob(170, 1, "blue", 1)
    show(host, [look.to_json() for look in looks], *blobs)
    assert host.pixel(88, 96) == RED
    assert host.pixel(178, 96) == pytest.approx([102, 0, 153], abs=2)


def test_a_lines_width_follows_a_field(host):
    fields = floats("x", "y", "x2", "y2", "nib")
    snapshot = {"ink": {"id": 3, "kind": "indexed8", "class": "hot", "fields": fields}}
    host.join({"snapshot": snapshot, "looks": {"ink": Line("nib", "red").to_json()}})
    host.play(*[{"ink": [(0, [60, 96, 90, 96, 20]), (1, [150, 96, 180, 96, 2])]}] * 2)
    assert [host.pixel(x, 103) == RED for x in (75, 165)] == [True, False]


def test_a_bar_has_a_full_value_and_a_halo_does_not_carry_the_label(js):
    halo = Circle("reach", opacity=0.2).to_json()
    looks = [[Circle(10, bar=bar).to_json(), halo] for bar in ("health", ("health", 30), ("health", "reach"))]
    found = js(
        f"""async () => {{
          const {{ Outfit }} = await import('/vimp_host/web/looks/outfit.js');
          const row = {{ health: 15, reach: 60 }};
          const outfits = {json.dumps(looks)}.map((look) => new Outfit(look, []));
          return outfits.map((outfit) => [outfit.barPercent(row), outfit.top(row), outfit.holdsName]);
        }}"""
    )
    assert found == [[15, 10, False], [50, 10, False], [25, 10, False]]
