"""Each rule has a plugin that breaks it."""

import pytest

from vimp_host.game.findings import ContractError, Severity
from vimp_host.game.loading import installed_games, load_plugin
from vimp_host.game.preparation import prepare

GAME = """
import random
from vimp_host import *

class Dot(Entity):
    x: f32
    y: f32
    look = Box(4, 4)

class Dots(Game):
    def spawn(self, player, at):
        return Dot(at.x, at.y)

FIELD = dict(step=10, map=[[0, 1]], physicsStatic=[1], respawns=dict(players=[[5, 5, 0]] * 30))
XY = [dict(name="x", ty="f32"), dict(name="y", ty="f32")]
DOT = dict(id=1, kind="indexed8", fields=XY, **{"class": "hot"})

def modules(**tables):
    return dict(modules=tables)

def sounds(**table):
    return dict(parts=dict(sounds=table))
"""
FATAL, ERROR, WARNING = Severity.FATAL, Severity.ERROR, Severity.WARNING
MOVE = "@predicted\ndef move(me: Dot, keys, dt):\n    {}\n"
# Rule, severity, part of the message, the plugin's arguments, and any code that comes before it.
BREACHES = [
    ("B1", FATAL, "Plugin(pointer=): cannot be True", "pointer=True"),
    ("M1", FATAL, "Plugin(move=): len is not translated", "move=[move, len]", MOVE.format("pass")),
    ("M1", FATAL, "moves Dot, as move does", "move=[move, move]", MOVE.format("pass")),
    (
        "B3",
        ERROR,
        "works only for the dead",
        "move=move, keys=dict(boo=Key('B', when='dead'))",
        MOVE.format("me.x += keys.boo"),
    ),
    ("C7", ERROR, "no button presses 'nextPlayer'", "keys=dict(boo=Key('N', when='dead'))"),
    ("B1", FATAL, "Plugin(rules=): is not a Rules object. Pass an instance", "rules=Respawn"),
    ("B1", FATAL, "Plugin(keys=): has the wrong shape", "keys=dict(fire='Space')"),
    ("B1", FATAL, "Dot.look: is not a look", "", "Dot.look = 'red'"),
    ("B1", FATAL, "Dots: has no spawn method", "move=move", MOVE.format("pass") + "del Dots.spawn"),
    ("B1", FATAL, "Write `def tick(self, dt)`", "", "Dots.tick = lambda self: None"),
    ("B1", WARNING, "Dots.on_die: is not a hook", "", "Dots.on_die = lambda self: None"),
    ("B2", FATAL, "needs API 5, this host has 4. Upgrade", "api=5"),
    ("B2", FATAL, "no capability 'warp'", "requires=['map.layers', 'warp']"),
    ("B1", WARNING, "Perhaps you meant 'think'", "", "Dots.thnik = lambda self, bot: ()"),
    ("B1", FATAL, "Plugin(teams=): is not a list of names", "teams='red'"),
    ("B3", FATAL, "Write 'right', or declare", "move=move", MOVE.format("me.x += keys.rigth")),
    ("B3", WARNING, "For seconds, write 180000", "config=dict(timers=dict(mapTime=180))"),
    ("B10", WARNING, "seats 1, fewer than maxPlayers (30)", "maps=dict(a=text_map('@'))"),
    ("E1", ERROR, "there is no sound 'goal'", "", "def cheer(room): room.sound('goal')"),
    ("B2", FATAL, "is not a list", "requires='accolades'"),
    ("B3", FATAL, "undeclared key 'dash'", "move=move", MOVE.format("me.x += keys.dash")),
    ("B3", FATAL, "a key cannot have that name", "keys=dict(aiming=Key('E'))"),
    ("B3", ERROR, "Dot: has no key 'dot' in config.snapshot", "config=dict(snapshot={})"),
    (
        "B3",
        FATAL,
        "sends 'hp'",
        "config=dict(snapshot=dict(dot=DOT | dict(fields=[dict(name='hp', ty='u8')])))",
    ),
    ("B4", FATAL, "'fans' is not in teams", "config=dict(teams=dict(red=1), spectatorTeam='fans')"),
    ("B4", FATAL, "has no playing team", "config=dict(teams=dict(spectators=1))"),
    ("B5", ERROR, "'speed' is not a room setting", "config=dict(roomForm=[dict(name='speed')])"),
    ("B5", WARNING, "'toggle' is an alias", "config=dict(roomForm=[dict(name='map', control='toggle')])"),
    ("B5", ERROR, "regExp is broken", "config=dict(roomForm=[dict(name='map', regExp='(')])"),
    ("B6", FATAL, "fields.t: the key 't' is the round time's", "panel=dict(t=1)"),
    ("B7", FATAL, "a command is a / and one word", "commands=dict(roll=lambda game, player, words: 0)"),
    ("B7", FATAL, "has no usable handler", "commands={'/roll': None}"),
    ("B8", ERROR, "game.py:24: 'hello' is not a chat code", "", "def greet(room): room.announce('hello')"),
    (
        "B9",
        FATAL,
        "'@mine' is the host's",
        "client=modules(vote=dict(params=dict(templates={'@mine': ['?']})))",
    ),
    ("B9", ERROR, "'poll' has no template", "client=modules(vote=dict(params=dict(menu=[['poll', ['?']]])))"),
    ("B9", FATAL, "config.initialVote: 'side' has no template", "config=dict(initialVote='side')"),
    (
        "B10",
        ERROR,
        "seats 30, fewer than maxPlayers (40)",
        "config=dict(maxPlayers=40, shareSpawns=False, maps=dict(a=FIELD))",
    ),
    ("B10", WARNING, "cannot take 120 bots", "bots=120, config=dict(shareSpawns=False, maps=dict(a=FIELD))"),
    ("B1", FATAL, "Write View(1600, 900)", "view=(1600, 900)"),
    ("B1", FATAL, "lambda player, entity", "view=View(9, 9, sees=lambda entity: True)"),
    ("C3", FATAL, "takes its size from 'girth'", "", "Dot.look = Circle('girth')"),
    ("M2", FATAL, "a body's size is fixed", "", "Dot.look, Dot.body = Circle('x'), Body()"),
    ("B10", ERROR, "no spawn points for players", "config=dict(maps=dict(a=FIELD | dict(respawns={})))"),
    ("C1", ERROR, "client.js: has no default export", "", "# assets/client.js"),
    ("C3", ERROR, "Dot: nothing draws it", "", "Dot.look = None"),
    ("C3", ERROR, "needs 'health', which is not sent", "", "Dot.look = Box(4, 4, bar='health')"),
    ("C3", WARNING, "a field of type f32 cannot hold one", "", "Dot.look = Box(4, 4, color='x')"),
    (
        "C3",
        WARNING,
        "Declare `owner: u8`",
        "",
        "Dot.look = Circle(4, 'player')\ndef drop(room): room.add(Dot())",
    ),
    ("M3", WARNING, "Tower.level: means its floor", "", "class Tower(Dot):\n    level: u8 = 1"),
    ("C3", ERROR, "needs 'most', which is not sent", "", "Dot.look = Box(4, 4, bar=('x', 'most'))"),
    ("C3", ERROR, "takes its width from 'nib'", "", "Dot.look = Line('nib')"),
    ("C5", ERROR, "no field of type 'time'", "client=modules(panel=dict(fields=[]))"),
    ("C7", ERROR, "the page itself uses C", "keys=dict(crouch=Key('C'))"),
    ("C7", ERROR, "keys['a']: no button presses it", "keys=dict(a=Key('E'), b=Key('E'))"),
    ("C7", ERROR, "no button presses 'nextPlayer'", "client=modules(controls=dict(keySetList=[{}, {}]))"),
    ("C9", ERROR, "'g:1' has no text", "", "def greet(room): room.announce('g:1')"),
    ("C10", FATAL, "cannot be named 'name'", "auth=dict(params=[dict(name='name')])"),
    (
        "C10",
        FATAL,
        "no validator 'isOk'",
        "auth=dict(params=[dict(name='a', options=dict(validator='isOk'))])",
    ),
    ("C10", ERROR, "no control 'dial'", "auth=dict(params=[dict(name='a', options=dict(control='dial'))])"),
    ("C10", ERROR, "has no fieldsId", "auth=dict(elems={})"),
    ("C11", ERROR, "is 'room', but", "client=modules(stat=dict(params=dict(mode='leaderboard')))"),
    ("D1", FATAL, "config.snapshot.twin", "config=dict(snapshot=dict(dot=DOT, twin=DOT))"),
    ("D1", FATAL, "has the snapshot key 'dot', as Dot does", "", "class Twin(Dot, key='dot'): pass"),
    ("D2", FATAL, "cannot be hot", "config=dict(snapshot=dict(dot=DOT | dict(kind='indexed32')))"),
    (
        "D3",
        ERROR,
        "only an f32",
        "config=dict(snapshot=dict(dot=DOT))",
        "XY[0].update(ty='u8', interp='lerp')",
    ),
    ("D3", FATAL, "a crate's row", "config=dict(snapshot=dict(dot=DOT, crates=DOT | dict(id=2)))"),
    ("E1", ERROR, "assets/sounds/pop.webm is missing", "client=sounds(sounds=dict(pop=dict(file='pop')))"),
    ("E1", ERROR, "soundCues.frag: there is no sound 'ding'", "config=dict(soundCues=dict(frag='ding'))"),
    ("E2", ERROR, "the image 'dot.png' is missing", "", "Dot.look = Box(4, 4, image='dot.png')"),
    ("E3", WARNING, "has no sounds", "client=sounds(codecList=['wav'])"),
    ("E4", FATAL, "map 'a': levelHeight", "config=dict(maps=dict(a=FIELD | dict(levelHeight=0)))"),
    ("E5", ERROR, "solid tile 1 is in no layer", "config=dict(maps=dict(a=FIELD | dict(layers={'1': [0]})))"),
    ("E6", WARNING, "Use one of: topDown", "client=sounds(spatial=dict(mode='3d'))"),
    ("E6", WARNING, "maxDistance is not above", "client=sounds(spatial=dict(maxDistance=100))"),
    ("E7", FATAL, "map 'a': game", "config=dict(maps=dict(a=FIELD | dict(game=[1])))"),
    ("M1", FATAL, "Put @predicted above it", "move=lambda me, keys, dt: None"),
    ("M1", FATAL, "does not say what it moves", "move=move", MOVE.format("me.x += 1").replace(": Dot", "")),
    ("M1", FATAL, "'speed', which is not a field of Dot", "move=move", MOVE.format("me.x += me.speed")),
    ("M2", FATAL, "Dot.body: has no shape", "", "Dot.look, Dot.body = None, Body()"),
    ("M2", WARNING, "Set vx and vy instead", "move=move", MOVE.format("me.x += 1") + "Dot.body = Body()"),
    (
        "R1",
        WARNING,
        "random.random() makes a match that cannot be replayed",
        "",
        "def roll(): random.random()",
    ),
    ("R1", WARNING, "clock.time() makes", "", "def now(): import time as clock; clock.time()"),
    ("R1", WARNING, "randint() makes", "", "def roll(): from random import randint; randint(1, 6)"),
]


def findings_of(folder, arguments="", code=""):
    if "assets/client.js" in code:
        (folder / "assets").mkdir()
        (folder / "assets" / "client.js").write_text("export const draw = 1;")
    (folder / "game.py").write_text(f"{GAME}\n{code}\nplugin = Plugin('dots', Dots, {arguments})\n")
    try:
        return list(prepare(load_plugin(folder)).findings), True
    except ContractError as refusal:
        return refusal.findings, False


def test_a_game_that_declares_almost_nothing_has_no_findings(tmp_path):
    assert findings_of(tmp_path) == ([], True)


@pytest.mark.parametrize("breach", BREACHES, ids=lambda breach: f"{breach[0]} {breach[2][:30]}")
def test_a_breach_names_its_rule_and_stops_loading_only_if_fatal(tmp_path, breach):
    rule, severity, words, *source = breach
    findings, loads = findings_of(tmp_path, *source)
    matching = [finding for finding in findings if words in str(finding)]
    assert [(finding.rule, finding.severity) for finding in matching][:1] == [(rule, severity)], findings
    assert loads == (severity != FATAL)


def test_all_findings_are_reported_at_once(tmp_path):
    config = "dict(snapshot=dict(dot=DOT, twin=DOT), maps=dict(a=FIELD | dict(step=0), b=dict(step=1)))"
    findings, _ = findings_of(tmp_path, f"api=9, panel=dict(t=1), config={config}", "Dot.look = None")
    assert sorted(finding.rule for finding in findings) == ["B2", "B6", "C3", "D1", "E4", "E4"]


@pytest.mark.parametrize("game", installed_games())
def test_the_bundled_games_keep_the_contract(game):
    assert list(prepare(load_plugin(game)).findings) == []


def test_a_projectile_has_its_level_and_its_owner_from_the_host(tmp_path):
    code = "class Shot(Projectile):\n    look = Circle(2, 'player')\ndef fire(room): room.add(Shot(0, 0, 0))"
    assert findings_of(tmp_path, "", code) == ([], True)
