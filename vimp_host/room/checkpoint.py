"""The stored form of a checkpoint: versioned MessagePack."""

from numbers import Real
from typing import Any

import msgpack

from vimp_host.errors import UserError
from vimp_host.room.members import Phase
from vimp_host.room.values import plain_number

VERSION = 2
_MAX_KEEP = 1024 * 1024


def pack(state: dict[str, Any]) -> bytes:
    return bytes(msgpack.packb({"version": VERSION, **state}, default=_number))


def unpack(data: bytes) -> dict[str, Any]:
    state = _read(data)
    return _upgraded(state) if state["version"] == 1 else state


def repeats(recorded: bytes, replayed: bytes) -> bool:
    """Whether a replay has reached a recorded checkpoint.

    One of version 1 is compared in all that it holds, but for its results, which were wrong in places.
    """
    if recorded == replayed or (old := _read(recorded))["version"] == VERSION:
        return recorded == replayed
    new = _read(replayed)
    del old["version"], old["match"]["number"], old["match"]["quitters"], old["match"]["rows"]
    for seat in old["roster"]["seats"]:
        del seat["playing_since"]
    for state in old, new:
        state["timers"] = [timer for timer in state["timers"] if timer[0] != ["results"]]
    return _is_part(old, new)


def _is_part(old: Any, new: Any) -> bool:
    """Equal, but for what a later version adds to a dict, or to the end of a record."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and _is_part(value, new[key]) for key, value in old.items())
    if isinstance(old, list) and isinstance(new, list):
        return len(old) <= len(new) and all(map(_is_part, old, new)) and not any(new[len(old) :])
    return bool(msgpack.packb(old) == msgpack.packb(new))


def _read(data: bytes) -> dict[str, Any]:
    state: dict[str, Any] = msgpack.unpackb(data, strict_map_key=False)
    if state["version"] > VERSION:
        raise UserError(
            f"This checkpoint has format version {state['version']}; upgrade vimp-host to read it"
        )
    return state


def _upgraded(state: dict[str, Any]) -> dict[str, Any]:
    """From version 1, which listed seats and quitters where version 2 has a line for each account."""
    match, now, lines = state["match"], state["time"], {}
    for _, since, entry in match["quitters"]:
        result = {key: entry[key] for key in ("name", "score", "aux")}
        lines[entry["account"]] = {"came_at": since, "since": now, "times": {entry["team"]: 0.0}, **result}
    for seat in state["roster"]["seats"]:
        if seat["account"] and (since := seat["playing_since"]) is not None:
            line = lines.setdefault(seat["account"], {"came_at": since})
            line |= {"team": seat["team"], "since": since}
        is_loading = not seat["is_bot"] and seat["phase"] != Phase.READY
        seat |= {"moved_at": now, "awaits_join": is_loading, "choices": {}}
        seat |= {"sync": False, "returning": False, "said": 0, "warned": False, "data": {}}
    state["door"] = [[*pending, False] for pending in state["door"]]
    # Results that were still shown belong to an earlier match, which has been stored.
    match |= {"lineup": lines, "upset": None, "deserted": False, "results": None, "owners": []}
    match |= {"waiting": False}
    return state | {"admission": {"reservedUntil": 0.0, "removed": []}, "data": {}}


def check_keep(keep: dict[str, Any]) -> None:
    data = msgpack.packb(keep, default=_number)
    if len(data) > _MAX_KEEP:
        raise UserError(f"room.keep takes {len(data)} bytes; the limit is {_MAX_KEEP}")
    try:
        msgpack.unpackb(data, strict_map_key=False)
    except TypeError:
        raise UserError("The keys of the dicts in room.keep must be text or numbers") from None


def _number(value: object) -> float:
    if isinstance(value, Real):
        return plain_number(value)
    raise UserError(
        f"room.keep, player.stats and data outlast the round, so they hold plain data, not {value!r}"
    )
