"""Names in a `client.js` that the page does not know."""

import pytest

from tests.game.review.edits import told


def told_of(folder, script, edits=()):
    (folder / "assets").mkdir(exist_ok=True)
    (folder / "assets" / "client.js").write_text(script)
    return told(folder, edits)


def returning(hooks):
    head = "// {\nexport default function setup(game) {\n  const a = ['}', /[{]/];\n"
    return f"{head}  return {{ {hooks} }};\n}}"


@pytest.mark.parametrize(
    ("script", "line", "words"),
    [
        (returning("update() {}, drawabove(ctx) {}"), 4, "'drawabove' is not a hook. Write 'drawAbove'"),
        (
            returning("entities: { Gem() {} }"),
            4,
            "`entities` has 'Gem', which is no class's key. Write 'gem'",
        ),
        (returning("events: { 'fuond': () => {} }"), 4, "Write 'found'"),
        (returning("entities: { found() {} }"), 4, "Put it in `events`"),
        (returning("gem(ctx) {}"), 4, "Put it in `entities`"),
        (returning("entities: { miner(ctx, it) { it.shots } }"), 4, "`it.shots` is not sent"),
        (returning("entities: { gem: (ctx, it) => it.wroth }"), 4, "Write 'worth'"),
        (returning("onKey() { game.send('by') }"), 4, "there is no action 'by'. Write 'buy'"),
        (returning("reset() { game.entities.Gem }"), 4, "Write 'gem'"),
        (returning("reset() { game.playsound('game.over') }"), 4, "Write 'playSound'"),
        (returning("reset() { game.data.gesm }"), 4, "Write 'gems'"),
        (returning("reset() { game.send('buy', { itme: 'heal' }) }"), 4, "Write 'item'"),
        (returning("onKey(name) { name === 'Space' }"), 4, "there is no key 'Space'"),
        ("export default function setup() {\n  function update() {}\n}", 2, "`return { update }`"),
        (returning("entities: { gem(it) { it.x } }"), 4, "Write `gem(ctx, it)`"),
        ("export default () => {\n const hooks = {};\n hooks.updat = f;\n return hooks;\n}", 3, "'update'"),
        ("import * as P from 'pixi.js';\nexport default () => ({});", 1, "cannot import 'pixi.js'"),
        ("import { a } from './client';\nexport default () => ({});", 1, "Write './client.js'"),
        ("export default (game) => ({\n  updat() {} });", 2, "Write 'update'"),
        ("export default game => ({\n  updat() {} });", 2, "Write 'update'"),
        (
            "function go() {\n const all = { on_key() {} };\n return all;\n}\nexport default go;",
            2,
            "Write 'onKey'",
        ),
        ("const entities = { Gem() {} };\nexport default () => ({ entities });", 1, "Write 'gem'"),
        ("class Hooks {\n  updat() {}\n}\nexport default () => new Hooks();", 2, "Write 'update'"),
    ],
)
def test_an_unknown_name_is_told_with_its_line_and_the_nearest(tmp_path, script, line, words):
    (message,) = told_of(tmp_path, script)
    assert f"assets/client.js:{line}: " in message and words in message


def test_a_script_may_have_helpers_and_config_of_its_own(tmp_path):
    script = returning(
        "age: 0, grow(dt) { this.age += dt * game.config.pace; }, update(dt) { this.grow(dt); }"
    )
    assert told_of(tmp_path, script, ("client={", 'client={"pace": 2, ')) == []


@pytest.mark.parametrize("script", ["export default { update() {} }", "const a = {}; export default a;"])
def test_hooks_that_are_exported_bare_are_named(tmp_path, script):
    assert "assets/client.js:1: the default export is an object" in told_of(tmp_path, script)[0]


def test_files_with_other_names_are_named_unless_something_loads_them(tmp_path):
    (assets := tmp_path / "assets").mkdir()
    for name in "main.js", "styles.css":
        (assets / name).touch()
    assert [it.rpartition(". ")[2] for it in told(tmp_path)] == [
        "Name it `client.js`.",
        "Name it `style.css`.",
    ]
    assert (
        told_of(tmp_path, "import './main.js'; export default ({ config }) => { link('styles.css') }") == []
    )


def test_a_script_outside_the_assets_is_named(tmp_path):
    (tmp_path / "client.js").touch()
    assert told(tmp_path) == ["[G6] client.js:1: is not loaded from here. Move it into the folder `assets`."]
