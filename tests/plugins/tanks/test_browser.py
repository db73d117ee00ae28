"""The game's own browser code, in Chromium."""

import pytest

# Plays [seconds, step] pairs at 100 frames a second. Gives the times of the shots drawn at once, and for each
# shot that the host reports whether it was drawn already.
PLAY = """async ([steps, panel]) => {
  const { OwnGun } = await import('/plugins/tanks/assets/gun.js');
  const weapons = { w1: { reload: 500 }, w2: { reload: 900 } };
  const me = { x: 0, y: 0, angle: 0, turret: 0, health: 100 };
  const [shown, known] = [[], []];
  let frame = 0;
  performance.now = () => 10_000 + frame * 10;
  const game = { me, panel: { w1: '9', activeWeapon: 'w1', ...panel }, config: { prediction: { weapons } } };
  const gun = new OwnGun(game, () => shown.push(frame / 100));
  for (; frame < 400; frame++) {
    for (const [, step] of steps.filter(([time]) => Math.round(time * 100) === frame)) {
      if (step === 'host') known.push(gun.confirm());
      else if (step === 'click') [true, false].forEach((down) => gun.onAim(5, 5, down));
      else gun.onKey(step.slice(1), step[0] === '+');
    }
    gun.update();
  }
  delete performance.now;
  return [shown, known];
}"""


@pytest.mark.parametrize(
    ("steps", "shown", "known"),
    [
        pytest.param([(0, "click"), (0.2, "host")], [0], [True], id="at once, and not again"),
        pytest.param([(0, "+fire"), (1.2, "-fire")], [0, 0.5, 1], [], id="held"),
        pytest.param([(0, "click"), (0.1, "click")], [0], [], id="while reloading"),
        pytest.param([(0, "click"), (0.4, "click")], [0, 0.5], [], id="just before the reload ends"),
        pytest.param([(0, "+nextWeapon"), (0.05, "click")], [], [], id="a bomb, before the panel says so"),
        pytest.param([(0, "click"), (3, "host")], [0], [False], id="a shot that the host never fired"),
    ],
)
def test_own_shots_are_drawn_by_the_hosts_rules(js, steps, shown, known):
    assert js(PLAY, [steps, {}]) == [shown, known]


def test_an_empty_gun_draws_nothing(js):
    assert js(PLAY, [[(0, "click")], {"w1": "0"}]) == [[], []]


def test_a_drawn_shot_stops_at_the_first_tank_on_its_level(js):
    reach = js("""async () => {
      const { reachOfShot } = await import('/plugins/tanks/assets/gun.js');
      const tanks = [[0, 0, 0], [20, 1, 0], [50, 0, Math.PI / 2], [80, 0, 0]]
        .map(([x, level, angle]) => ({ x, y: 0, level, angle }));
      const config = { prediction: { weapons: { w1: { range: 150 } } } };
      const entities = { tank: new Map(tanks.entries()) };
      const game = { you: 0, config, entities, map: { wallDistance: () => 150 } };
      return reachOfShot(game, tanks[0], 0);
    }""")
    assert reach == pytest.approx(47)
