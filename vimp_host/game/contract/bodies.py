"""Rules for what bodies are, and what they meet."""

from vimp_host.game.entity import Entity, block_of, field_names, shape_of
from vimp_host.game.findings import Findings, fatal, use_one_of, warning
from vimp_host.game.setup import Setup
from vimp_host.world.physics import box2d
from vimp_host.world.physics.groups import most_groups
from vimp_host.world.shapes import CRATES, WALLS, Body, Box


def check_bodies(setup: Setup) -> Findings:
    bodies = {kind: kind.body for kind in setup.kinds if issubclass(kind, Entity) and kind.body}
    groups = {body.group for body in bodies.values()} - {""}
    solids = [f"{kind.__name__}.body" for kind in bodies]
    solids += [f"a crate in maps[{name!r}]" for name, map in setup.maps.items() if map.terrain.crates]
    if solids and not box2d.IS_INSTALLED:
        fix = f"{box2d.HOW_TO_INSTALL}. Games without bodies or crates run without it"
        yield fatal("M2", solids[0], box2d.NOT_INSTALLED, fix)
    for kind, body in bodies.items():
        for problem, fix in _mistakes(kind, body, [WALLS, CRATES, *sorted(groups)]):
            yield fatal("M2", f"{kind.__name__}.body", problem, fix)
        if _waits_for_ground(kind, setup):
            fix = "Write Plugin(..., gravity=1400)"
            yield warning("M2", f"{kind.__name__}.on_ground", "is kept true only in a game with gravity", fix)
    for name, map in setup.maps.items():
        if len(groups) > (most := most_groups(map.terrain.level_count)):
            problem = f"has room for {most} groups of bodies, and the game has {len(groups)}"
            yield fatal("M2", f"maps[{name!r}]", problem, "Use fewer groups, or fewer levels")


def _waits_for_ground(kind: type[Entity], setup: Setup) -> bool:
    is_declared = {"name": "on_ground", "ty": "flag"} in block_of(kind)["fields"]
    is_set = setup.plugin.gravity or any("on_ground" in move.writes for move in setup.moves)
    return is_declared and not is_set


def _mistakes(kind: type[Entity], body: Body, groups: list[str]) -> list[tuple[str, str]]:
    found = [
        (f"ignores {name!r}, which is no body's group", use_one_of(name, groups))
        for name in body.ignores
        if name not in groups
    ]
    if body.one_way and not isinstance(shape_of(kind), Box):
        found.append(("is one-way, but has no flat top", "Give it a Box"))
    if body.one_way and "spin" in field_names(kind):
        found.append(("is one-way, so it cannot turn", "Remove the field `spin`"))
    if body.is_foreseen and block_of(kind)["class"] != "hot":
        found.append(("moves at every tick, but its class is still", "Remove still=True"))
    return found
