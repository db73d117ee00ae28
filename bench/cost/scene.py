"""The scenes that every server runs, taken from the plugins themselves."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from plugins import cells
from vimp_host.game.loading import load_plugin
from vimp_host.game.preparation import prepare
from vimp_host.settings.layers import set_layer
from vimp_host.world.physics.box2d import UNITS_PER_METER, WALL_FRICTION

MAP = "foundry"
STEP_RATE = 120
FRAME_RATE = 30
KEY_RATE = 10
SHOT_RATE = 1

_HOUR = 3_600_000
# Everybody spawns on joining, stays alive and keeps shooting, in one long round.
_GAME = {
    "parts.weapons.w1.damage": 0,
    "panel.fields.w1.value": 10_000,
    "timers.roundTime": _HOUR,
    "timers.mapTime": _HOUR,
    "timers.teamChangeGracePeriod": _HOUR,
}
# All the players come from one address. Version 0.1 knows no exemptions, and ignores this variable.
ENVIRONMENT = {"VIMP_EXEMPT_ADDRESSES": "127.0.0.1"}
_SERVER = {
    "server.limits.connectionsPerMinute": 10_000,
    "server.limits.handshakes": 1000,
    "server.limits.load": 1,
    "server.lobby.roomsPerMinute": 1000,
}


class Scene(NamedTuple):
    game: str
    players: int
    """In each room."""
    map: str | dict[str, object]
    assignments: list[str]
    rules: Callable[[], dict[str, Any]]

    def export(self) -> dict[str, Any]:
        """What Colyseus builds its rooms from."""
        rates = {"stepRate": STEP_RATE, "frameRate": FRAME_RATE}
        return {"game": self.game, "players": self.players} | rates | self.rules()


def _assignments(values: dict[str, Any]) -> list[str]:
    return [f"{key}={json.dumps(value)}" for key, value in (values | _SERVER).items()]


def _cells_rules() -> dict[str, Any]:
    plugin = cells.plugin
    assert plugin.view
    edge = prepare(plugin).maps["dish"].terrain.width
    return {
        "bufferBytes": 4 << 20,
        "edge": edge,
        "pellets": round(edge**2 / cells.AREA_A_PELLET),
        "mass": cells.MASS,
        "radius": cells.RADIUS,
        "speed": cells.SPEED,
        "tints": cells.TINTS,
        "view": plugin.view.to_json(),
    }


def _tanks_rules() -> dict[str, Any]:
    plugin = load_plugin("tanks")
    setup = prepare(plugin, [set_layer(TANKS.assignments)], map=MAP)
    terrain, constants = setup.maps[MAP].terrain, setup.moves[0].function.__globals__
    look, body = constants["Tank"].look, constants["Tank"].body
    return {
        "bufferBytes": 16 << 10,
        "unitsPerMeter": UNITS_PER_METER,
        "wallFriction": WALL_FRICTION,
        "walls": [{"x": w.x, "y": w.y, "width": w.width, "height": w.height} for w in terrain.walls[0]],
        "crates": [
            {
                "x": crate.centre[0],
                "y": crate.centre[1],
                "angle": crate.angle,
                "width": crate.width,
                "height": crate.height,
                "density": crate.density,
                "friction": WALL_FRICTION,
                "damping": crate.linear_damping,
                "spinDamping": crate.angular_damping,
            }
            for crate in terrain.crates
        ],
        "spawns": [
            [{"x": at.x, "y": at.y, "angle": at.angle} for at in terrain.spawns[team]] for team in setup.teams
        ],
        "tank": {
            "width": look.width,
            "height": look.height,
            "density": body.density,
            "friction": body.friction,
            "damping": body.damping,
            "spinDamping": body.spin_damping,
        },
        "drive": {
            "topSpeed": constants["TOP_SPEED"],
            "reverse": constants["REVERSE"],
            "turnSpeed": constants["TURN_SPEED"],
            "turretSpeed": constants["TURRET_SPEED"],
            "pickup": constants["PICKUP"],
            "grip": constants["GRIP"],
            "steering": constants["STEERING"],
        },
        "gun": setup.params["weapons"]["w1"],
    }


TANKS = Scene("tanks", 30, MAP, _assignments(_GAME), _tanks_rules)
CROWD = Scene("cells", 200, "dish", _assignments({}), _cells_rules)
