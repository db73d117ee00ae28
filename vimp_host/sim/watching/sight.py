"""What one player could see of a picture."""

from collections.abc import Mapping
from typing import Any

from vimp_host.room.sync.interest import Sight
from vimp_host.room.sync.nearby import STILL_MARGIN
from vimp_host.wire.fields import Audience

from .picture import Picture, Player, Row

World = Mapping[str, Mapping[int, Row]]
"""Entities and events."""


def whole_sight(picture: Picture, world: World) -> Sight:
    secretive = (key for key in picture.rows if picture.schema.blocks[key].has_secrets)
    return Sight({}, {key: dict.fromkeys(world[key], Audience.OWNER) for key in secretive})


def sight_of(player: Player, picture: Picture, world: World, scenery: dict[str, Any]) -> Sight:
    is_limited = scenery["client"]["view"] and (
        picture.is_alive(player) or scenery["watchers"] != "everything"
    )
    ids = _in_view(player, picture, world, scenery) if is_limited else {}
    for key, addressed in picture.addressed.items():
        public = {event for event in ids.get(key, world[key]) if event not in addressed}
        ids[key] = public | {event for event, to in addressed.items() if player.number in to}
    friends = {it.number for it in picture.players.values() if it.team == player.team}
    secrets = {
        key: {
            id: Audience.OWNER if owner == player.number else Audience.TEAM
            for id, owner in owners.items()
            if owner in friends and id in world[key]
        }
        for key, owners in picture.owners.items()
    }
    return Sight(ids, secrets, fog=bool(is_limited))


def _in_view(player: Player, picture: Picture, world: World, scenery: dict[str, Any]) -> dict[str, set[int]]:
    """Where walls or the game's own rule had a say, the recording has the answer."""
    view, recorded = scenery["client"]["view"], picture.sights.get(player.number, {})
    friends = (it for it in picture.players.values() if it.team == player.team and picture.is_alive(it))
    cameras = [*filter(None, map(picture.camera_of, {player, *(friends if view["shared"] else ())}))]
    ids = {}
    for key, rows in world.items():
        block, size = picture.schema.blocks[key], scenery["reaches"].get(key, 0)
        at = block.positions
        if key in recorded:
            ids[key] = rows.keys() & recorded[key]
        elif key not in view["alwaysVisible"] and "x" in at and "y" in at:
            moves = block.hot or key in picture.flown or key in picture.events
            margin = 0 if moves and key != scenery["client"]["mapSetId"] else STILL_MARGIN
            margin *= min(view["width"], view["height"])
            sides = [at[name] for name in size if name in at] if isinstance(size, list) else None
            ids[key] = set()
            for x, y, zoom in cameras:
                far_x, far_y = (view["width"] / 2 + margin) / zoom, (view["height"] / 2 + margin) / zoom
                for id, row in rows.items():
                    reach = size if sides is None else max((row[side] for side in sides), default=0)
                    if abs(row[at["x"]] - x) <= far_x + reach and abs(row[at["y"]] - y) <= far_y + reach:
                        ids[key].add(id)
        if key in ids and key in picture.actor_keys and player.id in rows and picture.is_alive(player):
            ids[key].add(player.id)
    return ids
