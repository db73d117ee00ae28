"""Rules for the merged config: teams, forms, the snapshot and maps."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from vimp_host.errors import UserError
from vimp_host.game.contract.bodies import check_bodies
from vimp_host.game.contract.declarations import move_place
from vimp_host.game.derived.input_reads import inputs_read_by
from vimp_host.game.entity import Entity, Record, block_of, field_names, key_of
from vimp_host.game.findings import (
    Finding,
    Findings,
    Severity,
    error,
    fatal,
    mend_or_declare,
    use_one_of,
    warning,
)
from vimp_host.game.game import Game
from vimp_host.game.player import POINTER_NAMES
from vimp_host.game.plugin import moves_of
from vimp_host.game.projectile import Projectile
from vimp_host.game.setup import Setup
from vimp_host.settings.game import GameConfig
from vimp_host.settings.layers import list_at, table_at
from vimp_host.wire.schema import Block
from vimp_host.world.maps.text import ANY_TEAM
from vimp_host.world.tiled.survey import unknown_layers

_ROOM_SETTINGS = ("maps", "map", "maxPlayers", "roundTime", "mapTime", "friendlyFire")
_CONTROLS = ("text", "select", "checkbox", "radio")
_ALIASES = {"range": "text", "number": "text", "toggle": "checkbox", "segmented": "radio"}


def check_config(config: GameConfig) -> Findings:
    if config.spectator_team not in config.teams:
        fix = use_one_of(config.spectator_team, config.teams)
        yield fatal("B4", "config.spectatorTeam", f"{config.spectator_team!r} is not in teams", fix)
    if not set(config.teams) - {config.spectator_team}:
        yield fatal("B4", "config.teams", "has no playing team", 'Add one, as in {"red": 1}')
    if not config.maps:
        yield fatal("B10", "config.maps", "every map is switched off", "Leave at least one")
    for key, time in ("roundTime", config.timers.round_time), ("mapTime", config.timers.map_time):
        if time < 1000:
            fix = f"For seconds, write {time * 1000}"
            yield warning("B3", f"config.timers.{key}", f"is {time} milliseconds", fix)
    for number, entry in enumerate(config.room_form):
        place, name = f"config.roomForm[{number}]", table_at(entry).get("name")
        if name not in _ROOM_SETTINGS:
            yield error("B5", place, f"{name!r} is not a room setting", use_one_of(name, _ROOM_SETTINGS))
        yield from _control("B5", place, {**table_at(entry), **table_at(entry, "options")})
    for name, field in config.panel.fields.items():
        if field.key == "t":
            fix = "Use another key"
            yield fatal("B6", f"config.panel.fields.{name}", "the key 't' is the round time's", fix)
    for name in config.player_keys:
        if ":" in name or name in POINTER_NAMES:
            yield fatal("B3", f"keys[{name!r}]", "a key cannot have that name", "Choose another")


def check_host_half(setup: Setup) -> Findings:
    config = setup.config
    if (needed := setup.config.waiting_room) > config.room_defaults.max_players + config.scripted.count:
        problem = f"waits for {needed} players, which is more than a room holds"
        yield error("B1", "Plugin(waiting_room=)", problem, "Lower it, or raise maxPlayers")
    yield from _movement(setup)
    yield from check_bodies(setup)
    yield from _auth(setup)
    try:
        if setup.plugin.check_params:
            setup.plugin.check_params(setup.params)
    except UserError as refusal:
        yield fatal("B3", "config", str(refusal))
    for key, block in setup.schema.blocks.items():
        yield from _block(f"config.snapshot.{key}", block, key == setup.config.map_set_id)
    yield from _levels(setup)
    for kind in setup.kinds:
        yield from _kind(kind, setup.schema.blocks.get(key_of(kind)))
    layers = [name for entry in setup.maps.values() for name in entry.layer_names]
    for problem in unknown_layers(setup.config.solid_layers, layers):
        yield warning("E4", "config.solidLayers", problem)
    for name, entry in setup.maps.items():
        places = {team: len(points) for team, points in entry.spawns.items()}
        seats, limit = sum(places.values()), setup.config.max_players
        bots = setup.config.scripted.count
        is_capped = not setup.shares_spawns(entry)
        if is_capped and seats < bots:
            fix = 'Add spawn points, or let players share them with config={"shareSpawns": True}'
            yield warning("B10", f"map {name!r}", f"seats {seats}, so it cannot take {bots} bots", fix)
        if is_capped and entry.terrain.spawns and seats < limit:
            # A limit that the game never set is no promise.
            report = error if {"maxPlayers", "roomDefaults"} & set(setup.plugin.config) else warning
            fix = f'Add spawn points, or set config={{"maxPlayers": {seats}}}'
            yield report("B10", f"map {name!r}", f"seats {seats}, fewer than maxPlayers ({limit})", fix)
        homeless = [team for team in places if not entry.terrain.spawns.get(team)]
        if homeless and not entry.terrain.spawns.get(ANY_TEAM) and setup.plugin.game.spawn is not Game.spawn:
            problem = f"has no spawn points for {', '.join(homeless)}, so the host picks some"
            strangers = [repr(team) for team in entry.terrain.spawns if team not in places]
            fix = f"It names {', '.join(strangers)}; use the game's teams" if strangers else "Add some"
            yield error("B10", f"map {name!r}", problem, fix)


def map_findings(name: str, problems: Sequence[str], severity: Severity) -> Findings:
    """A map's own reader words its problems; this files each under its rule."""
    place = f"map {name!r}"
    for problem in problems:
        if "is in no layer" in problem:
            yield error("E5", place, problem, "List it under `layers`")
        elif re.match(r"(\S*\.)?game:", problem):
            yield Finding(severity, "E7", place, problem)
        # Missing images and spawn points are reported once it is known that the game needs them.
        elif not re.search("unless the game has it|there are no spawn points", problem):
            yield Finding(severity, "E4", place, problem)


def _movement(setup: Setup) -> Findings:
    known = [*setup.config.player_keys, "up", "down", "left", "right"]
    others = inputs_read_by(setup.plugin)
    for move in moves_of(setup.plugin):
        place = move_place(setup.plugin, move)
        for key in move.keys:
            if key not in setup.config.player_keys and key not in (*others, "pressed"):
                fix = mend_or_declare(key, known, f'it: keys={{"{key}": Key("Space")}}')
                yield fatal("B3", place, f"reads the undeclared key {key!r}", fix)
            elif key in setup.keys and setup.keys[key].when == "dead":
                problem = f"reads {key!r}, which works only for the dead, and the dead are not moved"
                yield error("B3", place, problem, 'Give the key when="always"')
        for key in move.presses:
            if "pressed" in setup.config.player_keys:
                problem = f"reads keys.pressed.{key}, but the game has a key named 'pressed'"
                yield fatal("B3", place, problem, "Rename that key")
            elif key in others:
                yield fatal("B3", place, f"reads keys.pressed.{key}, which is no key", f"Write keys.{key}")
        if "pressed" in move.keys and "pressed" not in setup.config.player_keys:
            yield fatal("B3", place, "reads keys.pressed", "Name the key, as in keys.pressed.jump")
        moved = (it.kind for it in setup.motions.values() if it.move is move and it.kind.body)
        if (solid := next(moved, None)) and {"x", "y"} & set(move.writes):
            problem = f"sets the position of {solid.__name__}, which has a body, so it can pass through walls"
            yield warning("M2", place, problem, "Set vx and vy instead")


def _levels(setup: Setup) -> Findings:
    """A game that declares `z` knows about height, and may be meant for other maps."""
    has_floors = any(entry.terrain.data.get("levels") for entry in setup.maps.values())
    if has_floors or any("z" in field_names(kind) for kind in setup.kinds):
        return
    problem = "means its floor of the map, so queries and bodies miss it unless it is 0"
    for kind in setup.kinds:
        if issubclass(kind, Entity) and not issubclass(kind, Projectile) and "level" in field_names(kind):
            yield warning(
                "M3", f"{kind.__name__}.level", problem, "Give the field another name, such as `tier`"
            )


def _kind(kind: type[Record], block: Block | None) -> Findings:
    if not block:
        yield error("B3", kind.__name__, f"has no key {key_of(kind)!r} in config.snapshot", "Add it there")
        return
    for field in block.fields:
        if field.name not in {*field_names(kind), *kind._wire} and not hasattr(
            kind.__new__(kind), field.name
        ):
            fix = f"Declare it in {kind.__name__}"
            yield fatal(
                "B3", f"config.snapshot.{block.key}", f"sends {field.name!r}, which the class lacks", fix
            )
    declared = {field["name"]: field.get("audience") for field in block_of(kind)["fields"]}
    for field in (it for it in block.fields if declared.get(it.name) not in (None, it.audience.name.lower())):
        fix = f'Add "audience": "{declared[field.name]}" to the field there'
        yield fatal("B3", f"config.snapshot.{block.key}", f"would give away the private {field.name!r}", fix)
    if issubclass(kind, Entity) == (block.kind == "list16"):
        problem = f"is {block.kind}, which does not suit {kind.__name__}"
        fix = "Use list16 for an Event, and only for that"
        yield fatal("D2", f"config.snapshot.{block.key}", problem, fix)


def _block(place: str, block: Block, of_crates: bool) -> Findings:
    if block.hot and block.kind in ("list16", "indexed32"):
        yield fatal("D2", place, f"a {block.kind} block cannot be hot", "Set its class to 'event'")
    for field in block.fields:
        if field.interp and not (block.hot and field.ty == "f32"):
            fix = "Drop `interp`"
            yield error("D3", f"{place}.{field.name}", "only an f32 in a hot block is interpolated", fix)
    head = block.fields[: block.optional_from]
    roles = [(field.role, field.ty) for field in head[3:]]
    height, state = [("z", "f32"), ("level", "u8")], [("state", "u8")]
    tail = len(block.fields) - len(head)
    if of_crates and not (len(head) >= 3 and roles in ([], height, state, height + state) and tail in (0, 3)):
        fix = "Write x, y, angle, then any of: roles z and level, role state (u8), a tail of vx, vy, spin"
        yield fatal("D3", place, "is not laid out as a crate's row", fix)


def _auth(setup: Setup) -> Findings:
    if "fieldsId" not in table_at(setup.auth, "elems"):
        yield error("C10", "auth.elems", "has no fieldsId", "Add it, or leave `elems` out")
    validators = ["isValidName", *setup.plugin.validators]
    for number, field in enumerate(list_at(setup.auth, "params")):
        place, name = f"auth.params[{number}]", table_at(field).get("name")
        options = table_at(field, "options")
        if not isinstance(name, str) or name in ("name", "token"):
            fix = "The host adds `name` and `token`; use another"
            yield fatal("C10", place, f"cannot be named {name!r}", fix)
        if "source" in options or "source" in table_at(field):
            yield error("C10", place, "`source` is not supported", "List the choices under `options`")
        if options.get("validator", "isValidName") not in validators:
            fix = "Add it to Plugin(validators=)"
            yield fatal("C10", place, f"there is no validator {options['validator']!r}", fix)
        if options.get("control") in ("select", "radio", "segmented") and not options.get("options"):
            yield fatal("C10", place, "offers nothing to choose", "List the choices under `options`")
        yield from _control("C10", place, options)


def _control(rule: str, place: str, options: Mapping[str, Any]) -> Findings:
    control = str(options.get("control", "text"))
    if control in _ALIASES:
        yield warning(rule, place, f"the control {control!r} is an alias", f"Write {_ALIASES[control]!r}")
    elif control not in _CONTROLS:
        yield error(rule, place, f"there is no control {control!r}", use_one_of(control, _CONTROLS))
    try:
        re.compile(str(options.get("regExp", "")))
    except re.error as broken:
        fix = "Correct the pattern"
        yield error(rule, place, f"its regExp is broken ({broken}), so it checks nothing", fix)
