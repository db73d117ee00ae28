"""A room's configuration. The defaults are in `config/host.json`; times are in milliseconds."""

from collections.abc import Mapping, Sequence
from math import floor
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from vimp_host.settings.files import bundled_table
from vimp_host.settings.layers import Layer, Table, Whole, refusal, resolve, table_at, whole
from vimp_host.spelling import nearest
from vimp_host.wire.schema import Schema, SchemaError


def _none_if_false(value: object) -> object:
    return None if value is False else value


def _map_entry(value: object) -> object:
    if not isinstance(value, dict | str):
        raise ValueError(f"must be a map, the path of a map file, or false to leave it out, not {value!r}")
    return value


def _without_switched_off(table: object) -> object:
    if isinstance(table, dict):
        return {name: entry for name, entry in table.items() if _none_if_false(entry) is not None}
    return table


Number = Annotated[float, AfterValidator(whole)]
# A browser's timers hold no more than 2^31 - 1 ms.
Pause = Annotated[Whole, Field(ge=0, le=2**31 - 1)]
Period = Annotated[Whole, Field(ge=1, le=2**31 - 1)]
# A game id is one byte, and a block counts its rows in one.
Players = Annotated[Whole, Field(ge=1, le=255)]
Count = Annotated[Whole, Field(ge=1)]
Name = Annotated[str, Field(min_length=1)]
Free = dict[str, Any]
# TOML has no null, so false switches a thing off too.
Switchable = BeforeValidator(_none_if_false)
MapEntry = Annotated[Any, AfterValidator(_map_entry)]
Maps = Annotated[dict[str, MapEntry], BeforeValidator(_without_switched_off)]


class Timers(Table):
    time_step: Annotated[float, Field(ge=1, le=1000)]
    network_send_rate: Annotated[Whole, Field(ge=1, le=1000)]
    round_time: Period
    map_time: Period
    room_time_min: Period
    room_time_max: Period
    vote_time: Period
    time_blocked_vote: Pause
    team_change_grace_period: Pause
    round_restart_delay: Pause
    map_change_delay: Pause
    rtt_ping_interval: Period
    idle_check_interval: Period
    resume_grace: Pause
    results_time: Pause


class Rtt(Table):
    max_missed_pings: Count
    max_latency: Period


class IdleKickTimeout(Table):
    player: Annotated[Period | None, Switchable]
    spectator: Annotated[Period | None, Switchable]


class ChatFlood(Table):
    burst: Annotated[Count | None, Switchable]
    interval: Period


class SpectatorKeys(Table):
    next_player: Name
    prev_player: Name


class RoomDefaults(Table):
    max_players: Players


class PlayerKey(Table):
    key: Count
    type: Annotated[Whole, Field(ge=0, le=1)] = 0


class PanelField(Table):
    key: Name
    value: Annotated[float | int | str, AfterValidator(whole)] = 0


class Panel(Table):
    fields: dict[str, PanelField]
    active_key: Annotated[Name | None, Switchable]


class StatColumn(Table):
    key: Annotated[Whole, Field(ge=0, le=255)]
    body_method: Literal["=", "+"] = "="
    body_value: Any = None
    head_method: Literal["=", "+", "#"] | None = None
    head_value: Any = None
    head_sync: bool = False


class PlayerState(Table):
    default_state: Any


class Scripted(Table):
    name_prefix: Name
    default_model: str | None
    count: Annotated[Whole, Field(ge=0, le=255)]
    think_interval: Period


class GameConfig(Table):
    is_dev_mode: bool
    max_players: Players
    drop_in: bool
    share_spawns: bool | None
    waiting_room: Annotated[Whole, Field(ge=0, le=255)]
    chat_max_length: Annotated[Whole, Field(ge=1, le=10_000)]
    chat_flood: ChatFlood
    max_rewind: Annotated[Whole, Field(ge=0, le=5000)]
    timers: Timers
    rtt: Rtt
    idle_kick_timeout: IdleKickTimeout
    spectator_keys: SpectatorKeys
    teams: dict[str, Annotated[Whole, Field(ge=0, le=255)]]
    spectator_team: Name
    room_defaults: RoomDefaults
    room_form: list[Any]
    parts: Free
    core_params: Free
    player_keys: dict[str, PlayerKey]
    snapshot: Free
    panel: Panel
    stat: dict[str, StatColumn]
    stat_mode: Literal["room", "leaderboard"]
    sound_cues: dict[str, Annotated[str | None, Switchable]]
    initial_vote: Annotated[Name | None, Switchable]
    maps: Maps
    current_map: str | None
    map_scale: Annotated[Number, Field(gt=0)]
    map_set_id: str | None
    solid_layers: dict[str, bool]
    maps_in_vote: Count
    map_fall_time: Annotated[float, Field(gt=0)]
    player_state: PlayerState
    scripted: Scripted

    @property
    def key_names(self) -> list[str]:
        """A player's, and then a spectator's."""
        return [*self.player_keys, self.spectator_keys.next_player, self.spectator_keys.prev_player]

    @model_validator(mode="before")
    @classmethod
    def _rooms_hold_max_players_unless_told(cls, values: Any) -> Any:
        if isinstance(values, dict) and values.get("roomDefaults") == {}:
            return {**values, "roomDefaults": {"maxPlayers": values.get("maxPlayers")}}
        return values


class RoomSettings(Table):
    """What the creator of a room may choose. Numbers are clamped, not refused."""

    max_players: float | None = None
    map: str | None = None
    maps: Maps | None = None
    round_time: float | None = None
    map_time: float | None = None
    friendly_fire: bool | None = None
    is_dev_mode: bool | None = None


def host_defaults() -> Layer:
    return Layer("host defaults", bundled_table("host.json"))


def game_config(layers: Sequence[Layer]) -> GameConfig:
    """The host defaults, then `layers` in order, with the clamps that a room's settings get."""
    layers = [host_defaults(), *layers]
    config = resolve(GameConfig, layers)
    _check(config, layers)
    return _with_room(config, {})


def room_config(config: GameConfig, room: Mapping[str, Any]) -> GameConfig:
    """One room's own copy. Only the maps are shared, since copying a large one would stall every room."""
    own = config.model_copy(update={"maps": {}}).model_copy(deep=True)
    return _with_room(own.model_copy(update={"maps": config.maps}), room)


def _check(config: GameConfig, layers: Sequence[Layer]) -> None:
    """The rules that span more than one key."""
    low, high = config.timers.room_time_min, config.timers.room_time_max
    if low > high:
        key = "roomTimeMax" if low == layers[0].values["timers"]["roomTimeMin"] else "roomTimeMin"
        raise refusal(layers, ["timers", key], f"leaves no range: the minimum is {low}, the maximum {high}")
    owners: dict[int, str] = {}
    for team, team_id in config.teams.items():
        if owners.setdefault(team_id, team) != team:
            raise refusal(layers, ["teams", team], f"has the id {team_id}, as teams.{owners[team_id]} does")
    if not isinstance(config.parts.get("friendlyFire"), bool):
        raise refusal(layers, ["parts", "friendlyFire"], "must be true or false")
    # A first map that a later layer left out is no mistake: the next one takes its place.
    named = any(config.current_map in table_at(layer.values, "maps") for layer in layers)
    if config.current_map is not None and config.maps and not named:
        raise refusal(layers, ["currentMap"], _no_such_map(config.current_map, config.maps))
    try:
        Schema.parse(config.snapshot)
    except SchemaError as error:
        raise refusal(layers, error.path.split("."), error.problem) from None


def _no_such_map(name: str, maps: Free) -> str:
    hint = f"the nearest is '{nearest(name, maps)}'" if maps else "the game has no maps"
    return f"is '{name}', which is not a map; {hint}"


def _with_room(config: GameConfig, chosen: Mapping[str, Any]) -> GameConfig:
    layers = [Layer("room settings", chosen)]
    room = resolve(RoomSettings, layers)
    timers, maps = config.timers, room.maps or config.maps
    if room.map is not None and room.map not in maps:
        raise refusal(layers, ["map"], _no_such_map(room.map, maps))
    first_map = config.current_map if config.current_map in maps else next(iter(maps), config.current_map)
    players = config.max_players if room.max_players is None else room.max_players
    times = {
        name: _clamped(time, timers.room_time_min, timers.room_time_max)
        for name, time in _chosen(round_time=room.round_time, map_time=room.map_time).items()
    }
    changes = _chosen(
        max_players=_clamped(players, 1, config.room_defaults.max_players),
        timers=timers.model_copy(update=times),
        parts=config.parts | _chosen(friendlyFire=room.friendly_fire),
        is_dev_mode=room.is_dev_mode,
        maps=maps,
        current_map=first_map if room.map is None else room.map,
    )
    return config.model_copy(update=changes)


def _chosen(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _clamped(value: float, low: int, high: int) -> int:
    return max(low, min(floor(value), high))
