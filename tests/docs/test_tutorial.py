"""The tutorial, followed from `vimp-host new` by making each edit that the page asks for."""

import contextlib
import math
import runpy
import shlex
import sys

import pytest
from websockets.sync.client import connect

from tests.cli.command import in_process
from tests.cli.sockets import close_code, join
from tests.docs.pages import ROOT, blocks, sections
from tests.docs.reader import edited, edits
from tests.server.running import serving
from vimp_host import UserError
from vimp_host.game.loading import load_plugin
from vimp_host.game.preparation import prepare
from vimp_host.testing import Match

TUTORIAL = "docs/tutorial.md"
STEPS = {title.split()[1]: text for title, text in sections(TUTORIAL).items() if title[0].isdigit()}


@pytest.fixture
def game(tmp_path):
    assert in_process("new", "shooter", cwd=tmp_path).returncode == 0
    return tmp_path / "shooter" / "game.py"


def follow(game, step):
    source = game.read_text()
    for edit in edits(STEPS[step]):
        source = edited(source, *edit)
    game.write_text(source)


def face_to_face(match):
    ann, bob = match.join("Ann"), match.join("Bob")
    ann.actor.x, ann.actor.y, bob.actor.x, bob.actor.y = 300, 144, 450, 144
    match.advance(0.3)
    return ann, bob


def has_walls(match):
    return match.room.map_name == "yard" and len(match.room.crates) == 2


def has_aiming(match):
    ann, bob = face_to_face(match)
    with contextlib.suppress(UserError):  # It is refused until the game asks for hovering.
        ann.hover(300, 200)
    match.advance(0.1)
    return getattr(bob.observe().enemies[0], "angle", 0) == pytest.approx(math.pi / 2, abs=0.05)


def has_shooting(match):
    ann, bob = face_to_face(match)
    ann.aim(450, 144)
    match.advance(0.1)
    return bool(bob.observe().entities.get("bullet"))


def has_health(match):
    ann, bob = face_to_face(match)
    ann.aim(450, 144)
    match.advance(1.5)
    return "Ann killed Bob" in [line.text for line in bob.observe().chat]


def has_teams(match):
    ann, bob = face_to_face(match)
    if {ann.player.team, bob.player.team} != {"red", "blue"} or ann.actor.look[0].color != "team":
        return False
    match.room.scores[ann.player.team] = 29
    coin = ann.observe().all("coin")[0]
    ann.actor.x, ann.actor.y = coin.x, coin.y
    match.advance(0.1)
    return match.results is not None


def has_bots(match):
    match.join("Ann")
    match.advance(5)
    bots = [it for it in match.room.players if it.is_bot]
    return any(it.score for it in bots) and any(it.actor and it.actor.shots for it in bots)


NOVELTIES = {
    "Walls": has_walls,
    "Aiming": has_aiming,
    "Shooting": has_shooting,
    "Health": has_health,
    "Teams": has_teams,
    "Bots": has_bots,
}


def test_each_step_adds_what_it_promises_and_draws_no_warning(game):
    for step in STEPS:
        assert not NOVELTIES[step](Match(game, bots=None)), step
        follow(game, step)
        assert NOVELTIES[step](Match(game, bots=None)), step
        assert list(prepare(load_plugin(game)).findings) == [], step
    assert game.read_text() == (ROOT / "docs/examples/shooter.py").read_text()


def test_a_reader_who_saves_after_every_block_never_sees_an_error(game):
    for edit in edits("".join(STEPS.values())):
        game.write_text(edited(game.read_text(), *edit))
        match = Match(game, bots=None)
        match.join("Ann").hold("right")
        match.advance(0.2)


def test_dev_reloads_at_each_step_and_lets_a_player_back_in(game):
    with serving("shooter", command="dev", cwd=game.parents[1]) as served:
        for step in STEPS:
            with connect(served.socket_url, subprotocols=["vimp.sync"], max_queue=None) as page:
                join(page)
                follow(game, step)
                assert close_code(page) == 1012
        with connect(served.socket_url, subprotocols=["vimp.sync"], max_queue=None) as page:
            join(page)
        assert "Traceback" not in served.output and "warning" not in served.output


def test_the_closing_commands_and_the_starters_test_pass_on_the_finished_game(game, monkeypatch):
    for step in STEPS:
        follow(game, step)
    for line in blocks(TUTORIAL, "sh")[-1].splitlines():
        words = shlex.split(line)[1:]
        done = in_process(*words, *["--minutes=0.1"] * ("sim" in words), cwd=game.parents[1])
        assert done.returncode == 0, done.stdout + done.stderr
    monkeypatch.setitem(sys.modules, "game", sys.modules[load_plugin(game).game.__module__])
    runpy.run_path(game.with_name("test_game.py"))["test_a_player_who_runs_into_a_coin_scores"]()
