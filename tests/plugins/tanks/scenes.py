"""Small set pieces for the tank tests."""

from vimp_host import text_map
from vimp_host.plugins.tanks import plugin
from vimp_host.testing import Match

TEAMS = {"r": "team1", "b": "team2"}
FIELD = """
    ####################
    #..................#
    #..................#
    #..r.....b.........#
    #..................#
    #..................#
    #..r.........#...b.#
    #.....o......#.....#
    #..................#
    ####################
"""


def duel(map=None, **kwargs):
    """Red and blue, facing each other across open ground."""
    match = Match(plugin, map=map or text_map(FIELD, teams=TEAMS), **kwargs)
    red, blue = match.join("Red", "team1"), match.join("Blue", "team2")
    if not map:
        place(red, 30, 30)
        place(blue, 90, 30, angle=3.14159)
    match.advance(0.5)
    return match, red, blue


def place(tester, x, y, angle=0.0, level=0):
    tank = tester.actor
    tank.x, tank.y, tank.angle, tank.level = float(x), float(y), angle, level


def tap(match, tester, key, then=0.6):
    tester.press(key)
    match.advance(then)
