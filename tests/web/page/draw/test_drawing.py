import pytest

from tests.web.page.scripted import MAP

STANDING = {"pawn": [(0, [80, 80, 0])]}
SHEET = '<svg xmlns="http://www.w3.org/2000/svg" width="64" height="32">{}</svg>'.format(
    '<rect width="32" height="32" fill="#0000ff"/><rect x="32" width="32" height="32" fill="#ffff00"/>'
)
BLUE, YELLOW, GREEN = [0, 0, 255], [255, 255, 0], [0, 255, 0]


def reddish(color):
    red, green, blue = color
    return red > green + 50 and red > blue + 50


def draw_until(host, x, y, color):
    """Images load in real time."""
    for _ in range(200):
        host.play(STANDING)
        if host.pixel(x, y) == color:
            return
    raise AssertionError(f"{host.pixel(x, y)} is not {color}")


def test_an_entity_takes_its_teams_colour_and_an_event_flashes_once(host):
    host.join()
    host.play(STANDING, {**STANDING, "spark": [[160, 112]]}, STANDING, STANDING)
    assert reddish(host.pixel(80, 80))
    assert host.pixel(160, 112)[1] > 120
    host.play(*[STANDING] * 6)
    assert host.pixel(160, 112)[1] < 70


def test_a_sprite_sheet_is_used_and_plain_colours_stand_in_for_a_missing_one(host):
    host.files["games/pawns/img/sheet.svg"] = SHEET
    frames = [[0, 0, 32, 32], [32, 0, 32, 32]]
    host.join(map={**MAP, "spriteSheet": {"img": "sheet.svg", "frames": frames}})
    draw_until(host, 144, 112, BLUE)
    assert host.pixel(144, 12) == YELLOW
    host.send(3, {**MAP, "spriteSheet": {"img": "gone.png", "frames": frames}, "colors": {"1": "#00ff00"}})
    draw_until(host, 144, 12, GREEN)


def test_tiled_art_is_flipped_and_its_upper_layers_cover_actors(host):
    host.files["games/pawns/img/my%20sheet.svg"] = SHEET
    whole = {"img": "my sheet.svg", "frame": [0, 0, 64, 32], "box": [0, 0, 32, 32], "color": "#000"}
    art = {
        "background": "#00ff00",
        "tiles": [None, {**whole, "flip": 4}, {**whole, "flip": 1}],
        "layers": [{"map": [[1, 2]]}, {"above": True, "sprites": [[1, 64, 64, 64, 32, 0]]}],
    }
    host.join(map={**MAP, "art": art})
    host.play(STANDING, STANDING)
    draw_until(host, 8, 16, YELLOW)
    points = [(24, 16), (48, 8), (48, 24), (144, 144), (80, 80)]
    assert [host.pixel(x, y) for x, y in points] == [BLUE, BLUE, YELLOW, GREEN, YELLOW]


def test_tiled_art_is_animated_and_shows_nothing_of_its_transparent_colour(host):
    host.files["games/pawns/img/sheet.svg"] = SHEET
    blue = {"img": "sheet.svg", "frame": [0, 0, 32, 32], "box": [0, 0, 32, 32], "color": "#000"}
    yellow = {**blue, "frame": [32, 0, 32, 32]}
    keyed = {**blue, "frame": [0, 0, 64, 32], "transparent": "#0000ff"}
    tiles = [None, blue, yellow, {**blue, "animation": [[1, 100], [2, 100]]}, keyed]
    layers = [{"map": [[3, 4, 1]]}, {"above": True, "sprites": [[3, 128, 0, 32, 32, 0]]}]
    host.join(map={**MAP, "art": {"background": "#00ff00", "tiles": tiles, "layers": layers}})
    for color in (BLUE, YELLOW, BLUE):
        draw_until(host, 16, 16, color)
        assert [host.pixel(x, 16) for x in (144, 40, 56, 80)] == [color, GREEN, YELLOW, BLUE]


def test_a_deck_hides_others_under_it_but_not_the_player(host):
    deck = [[2 if 1 <= row <= 3 and 1 <= column <= 4 else 0 for column in range(8)] for row in range(6)]
    host.join(map={**MAP, "levels": {"1": {"map": deck, "floor": [2]}}})
    host.play(*[{"pawn": [(0, [200, 80, 0]), (1, [80, 80, 0])]}] * 4)
    assert host.pixel(80, 80) == host.pixel(144, 80)
    host.play(*[STANDING] * 8)
    assert reddish(host.pixel(80, 80))


def test_a_games_script_draws_what_it_likes_and_its_errors_do_not_stop_the_page(host):
    host.files["games/pawns/client.js"] = """export default (game) => ({
      entities: { pawn(ctx, { x, y }) { ctx.fillStyle = '#00f'; ctx.fillRect(x - 5, y - 5, 10, 10); } },
      events: { spark: (row, type) => (window.seen = [...(window.seen ?? []), [type, row.x]]) },
      onKey: (name, down) => (window.key = [name, down, game.me.x]),
      update() { throw new Error('oops'); },
    })"""
    host.join({"game": {"script": True, "devMode": True}})
    host.play(STANDING, {**STANDING, "spark": [[160, 112]]}, *[STANDING] * 3)
    host.page.keyboard.down("Space")
    assert host.pixel(80, 80) == BLUE
    assert host.pixel(160, 112)[1] < 70
    assert host.page.evaluate("[seen, key]") == [[["event", 160]], ["fire", True, 80]]
    place, error = host.texts("#traceback pre")[0].splitlines()
    assert (place[:10], error) == ("client.js:", "client.js update: Error: oops")


def test_a_syntax_error_in_a_games_script_names_its_line(host):
    host.files["games/pawns/client.js"] = "export default () => ({\n  update() { draw( },\n})"
    host.join({"game": {"script": True, "devMode": True}})
    host.until(
        "document.querySelector('#traceback pre')?.textContent.startsWith('client.js:2\\nSyntaxError')"
    )


def test_after_a_minute_without_drawing_the_page_shows_the_present_and_no_old_effects(host):
    host.files["games/pawns/client.js"] = (
        "export default () => ({ update: (dt) => (window.steps ??= []).push(dt) })"
    )
    host.join({"game": {"script": True}})
    frames = [
        host.frame_bytes({"pawn": [(number % 7, [number, 80, 0])], "spark": [[1, 1]]})
        for number in range(1200)
    ]
    host.page.evaluate(
        """(frames) => {
          for (const data of JSON.parse(frames)) sockets[0].onmessage({ data: new Uint8Array(data).buffer });
        }""",
        str(frames),
    )
    assert host.page.evaluate("vimp.timeline.size") <= 22
    host.page.clock.fast_forward(20_000)
    assert host.page.evaluate("vimp.stage.cast.flashes.length") <= 22
    host.play(STANDING, STANDING)
    assert host.page.evaluate("[...vimp.game.entities.pawn]") == [[0, {"x": 80, "y": 80, "z": 0}]]
    assert max(host.page.evaluate("steps")) == 0.1


def test_crossing_the_largest_map_keeps_few_chunks(js):
    painted, kept = js(
        """async () => {
          const { Chunks } = await import('/vimp_host/web/draw/chunks.js');
          const chunks = new Chunks({ step: 32, columns: 1024, rows: 1024 }, 1);
          const ctx = document.createElement('canvas').getContext('2d');
          let [painted, kept] = [0, 0];
          const sheet = { id: 'floor', level: 0, painter: () => (painted++, null) };
          for (let at = 0; at < 32 * 1024; at += 100) {
            chunks.startFrame();
            chunks.draw(ctx, { left: at, top: at, right: at + 1280, bottom: at + 720 }, sheet);
            kept = Math.max(kept, chunks.size);
          }
          return [painted, kept];
        }"""
    )
    assert kept < 100 < painted < 1000


@pytest.mark.parametrize(
    ("options", "window", "expected"),
    [
        ({"fixSize": "150", "baseScale": "1:8"}, [800, 600], [150, 150, 0.13]),
        ({"fixSize": "200:100"}, [800, 600], [200, 100, 1]),
        ({"aspectRatio": "16:9", "baseScale": "5:1"}, [960, 900], [960, 540, 2.5]),
        ({"baseScale": "2:1"}, [480, 960], [480, 960, 1]),
    ],
)
def test_a_canvas_is_sized_and_scaled_by_its_options(js, options, window, expected):
    script = """async ([options, window]) =>
      Object.values((await import('/vimp_host/web/draw/canvas.js')).measure(options, ...window))"""
    assert js(script, [options, window]) == expected


def test_the_camera_looks_ahead_and_zooms_out_alike_at_any_frame_rate(js):
    slow, fast, reset = js(
        """async () => {
          const { Camera } = await import('/vimp_host/web/draw/camera.js');
          const config = await (await fetch('/config/client.json')).json();
          const camera = new Camera(config.modules.canvasManager.dynamicCamera);
          const drive = (rate, seconds) => {
            camera.reset();
            for (let n = 0; n <= rate * seconds; n++) camera.follow((30 * n) / rate, 0, 1 / rate);
            return [camera.lookAhead[0], camera.zoom];
          };
          return [drive(30, 30), drive(144, 30), drive(60, 0)];
        }"""
    )
    assert slow == pytest.approx([15, 0.75], abs=0.01) == fast
    assert reset == [0, 1]


def test_the_map_answers_rays_and_ramp_heights(js):
    answers = js(
        """async () => {
          const { GameMap } = await import('/vimp_host/web/net/game-map.js');
          const map = new GameMap({
            step: 20, scale: 0.5, physicsStatic: [1], map: [[0, 2, 2, 0, 1]],
            ramps: [{ tile: 2, dir: 'west' }],
          });
          const rays = [[0, 99], [0, 20], [Math.PI, 99]].map((ray) => map.wallDistance(5, 5, ...ray));
          const heights = [2, 1].map((column) => [map.ramp(column, 0).low, map.ramp(column, 0).high]);
          return [rays, heights, map.ramp(0, 0)];
        }"""
    )
    assert answers == [[35, 20, 99], [[0, 0.5], [0.5, 1]], None]
