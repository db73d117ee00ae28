"""The SDK in Node, against real servers."""

import json
import signal
import subprocess
from pathlib import Path

import pytest

from tests.conftest import ROOT
from tests.server.running import serving
from tests.web.page.relay import Relay

YARD = Path(__file__).with_name("yard.py")
# Runs each line of its input as the body of a function, and prints what that returns or throws.
RUNNER = """
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';

Object.assign(globalThis, await import(process.argv[1]));
globalThis.until = async (holds) => {
  for (const end = Date.now() + 45_000; room.update(), !holds(); await setTimeout(15)) {
    if (Date.now() > end) throw new Error(`Never: ${holds}`);
  }
};
globalThis.next = (name, wanted = () => true) =>
  new Promise((resolve) => room.on(name, (detail) => wanted(detail) && resolve(detail)));
globalThis.failure = (call) => (async () => call())().then(() => 'none', (it) => `${it.code ?? it}`);

for await (const line of createInterface(process.stdin)) {
  const [body, url] = JSON.parse(line);
  const answer = eval(`async (url) => { ${body} }`)(url).then((value = null) => ({ value }));
  console.log(JSON.stringify(await answer.catch((it) => ({ error: it.stack }))));
}
"""


@pytest.fixture(scope="module")
def node(node_program):
    sdk = (ROOT / "vimp_host/web/sdk/vimp.js").as_uri()
    command = [node_program, "--experimental-websocket", "--input-type=module", "--eval", RUNNER, sdk]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def run(body, url=None):
            print(json.dumps([body, url]), file=process.stdin, flush=True)
            answer = json.loads(process.stdout.readline())
            assert "error" not in answer, answer["error"]
            return answer["value"]

        yield run
        process.kill()


@pytest.fixture(scope="module")
def server():
    with serving(YARD) as server:
        yield server


@pytest.fixture
def joined(node, server):
    """Ann is the `room`, in a new one that she hosts, behind the relay that this gives."""
    with Relay(server.port) as relay:
        enter = """
            const site = lobby(url);
            const { id } = await site.createRoom('yard', { map: 'yard' });
            const options = { name: 'Ann', team: 'blue', room: id, token: await site.token(), predict: true };
            globalThis.room = await connect(url, options);
            globalThis.id = id;
            await until(() => room.me);
        """
        node(enter, relay.url)
        yield relay
        node("room.leave()")


def test_two_players_see_each_other_move_and_chat(node, server, joined):
    play = """
        const bob = await connect(`${url}/play?room=${id}`, { name: 'Bob' });
        const heard = next('chat', (line) => line.name);
        await until(() => (bob.update(), bob.me));
        const { x } = bob.me;
        bob.hold('right');
        bob.say('<b>hi</b>');
        await until(() => room.entities.walker.get(bob.you)?.x > x + 20);
        const team = (player) => room.teams.find(({ id }) => id === player.team).name;
        const seen = [[...room.players.values()].map((it) => [it.name, team(it)]), (await heard).text];
        bob.leave();
        await until(() => room.players.size === 1);
        return seen;
    """
    assert node(play, server.url) == [[["Ann", "blue"], ["Bob", "red"]], "<b>hi</b>"]


def test_aim_and_a_key_bring_an_event_a_panel_value_and_a_score(node, joined):
    mark = """
        room.aim(123.5, 45);
        room.press('mark');
        let mark;
        await until(() => (mark = room.events.find(({ key }) => key === 'mark')));
        await until(() => room.panel.marks === '1' && room.scoreboard.get(room.you).score === 1);
        return [mark.type, mark.row.x, mark.row.y];
    """
    assert node(mark) == ["event", 123.5, 45]


def test_actions_change_data_and_walls_or_are_refused(node, joined):
    shop = """
        const [refused, built] = [next('refusal'), next('map')];
        room.send('buy', { item: 'moon' });
        room.send('buy', { item: 'apple' });
        room.send('build');
        await until(() => room.data.bag?.length);
        await built;
        return [(await refused).reason, room.data.bag, room.map.isWall(50, 2), room.windows.size];
    """
    assert node(shop) == ["It is not for sale", ["apple"], True, 1]


def test_a_refusal_goes_to_the_console_until_somebody_listens(node, joined):
    misspell = """
        const [warn, warnings] = [console.warn, []];
        console.warn = (text) => warnings.push(text);
        room.send('by');
        await until(() => warnings.length);
        room.send('bye');
        await next('refusal');
        console.warn = warn;
        return warnings;
    """
    [warning] = node(misspell)
    assert warning.startswith('The room refused the action "by": There is no action')


def test_a_vote_that_is_not_open_is_named_in_the_console(node, joined):
    misspell = """
        const [warn, warnings] = [console.warn, []];
        console.warn = (text) => warnings.push(text);
        room.vote('teamchange', 'red');
        room.vote('teamChange', 'red');
        console.warn = warn;
        return warnings;
    """
    assert node(misspell) == ['There is no open vote "teamchange". Choose from: teamChange, mapChange.']


def test_a_held_key_outlasts_a_cut_link(node, joined):
    node("room.hold('right'); globalThis.back = Promise.all([next('interrupt'), next('resume')]);")
    joined.cut()
    go_on = """
        const [, { moved }] = await back;
        await until(() => room.me);
        const { x } = room.me;
        await until(() => room.me.x > x + 40);
        return [moved, room.players.size];
    """
    assert node(go_on) == [False, 1]


def test_a_new_map_keeps_the_team_and_the_stick(node, joined):
    change = """
        room.steer(1, 0);
        const changed = next('map');
        room.vote('mapChange', 'lawn');
        await changed;
        await until(() => room.news.map === 'lawn' && room.me?.x > 180);
        await until(() => room.players.get(room.you).team === room.teams[1].id);
        return room.teams[1].name;
    """
    assert node(change) == "blue"


def test_a_mistake_is_named_with_what_would_do(node, server, joined):
    mistakes = """return Promise.all([
        () => room.hold('jump'),
        () => room.on('talk', () => {}),
        () => room.aim({ x: 1, y: 2 }),
        () => room.request('again'),
        () => room.vote('mapChange', 'moon'),
        () => connect('localhost:3002'),
        () => connect(url, { nick: 'Ann' }),
        () => connect(url, { team: 'green' }),
        () => connect(url, { room: 'gone' }),
        () => lobby(url).createRoom('chess'),
    ].map(failure))"""
    expected = [
        'no key "jump". Choose from: mark',
        'no event "talk"',
        "two numbers",
        'no request "again"',
        "Choose from: yard, lawn",
        "http://127.0.0.1:3002/",
    ]
    expected += ['no connect option "nick"', "Choose from: red, blue", "4015", "404"]
    for told, part in zip(node(mistakes, server.url), expected, strict=True):
        assert part in told


def test_a_player_follows_the_room_to_another_host_and_hears_when_the_last_one_stops(node, tmp_path):
    flags = [YARD, "--database", tmp_path / "shared.db", "--set", "server.limits.drainTime=0"]
    flags += ["--set", "server.limits.handOverTime=30000"]
    with serving(*flags) as first, serving(*flags) as second:
        enter = """
            globalThis.room = await connect(url, { name: 'Ann' });
            await until(() => room.me);
            room.press('mark');
            await until(() => room.scoreboard.get(room.you).score === 1);
            [globalThis.back, globalThis.closed] = [next('resume'), next('close')];
            while ((await lobby(url).rooms()).length < 2);
        """
        node(enter, first.url)
        first.stop(signal.SIGTERM)
        play_on = """
            const { moved } = await back;
            await until(() => room.me);
            room.press('mark');
            await until(() => room.scoreboard.get(room.you).score === 2);
            return moved;
        """
        assert node(play_on) is True
        second.stop()
        assert node("return (await closed).code") == 1001
