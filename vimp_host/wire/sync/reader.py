"""Reads one connection's frames of `vimp.sync`. docs/sync.md has the bytes."""

from math import isfinite
from struct import Struct
from typing import Any, NamedTuple

from vimp_host.native import twin
from vimp_host.wire.decode import DecodedFrame, FrameError, PlayerBlock, round2, row_name
from vimp_host.wire.fields import FLAG, TEXT
from vimp_host.wire.header import CAMERA, STAMP
from vimp_host.wire.schema import Block, Schema
from vimp_host.wire.sync import BITS, OF_ACTORS, SINGLE, WIDE, WIDE_BITS, Flag, Section, float_row

_ID_BITS = 32
_STEP_BITS = 42
_LARGEST_BITS = 0x7F7FFFFF
_CAMERA, _RESET, _SHAKE, _PLAYER, _ZOOM, _FOG, _KEY, _ = map(int, Flag)
_REMOVED, _LEFT, _ADDED, _ENTERED, _CHANGED, _EVENTS, _JUMPED = map(int, Section)
_Held = tuple[list[int], list[Any]]


class OwnHeader(NamedTuple):
    """The part of a frame's header that is one client's own."""

    flags: int
    camera: tuple[Any, Any] | None
    zoom: float
    shake: str | None
    player: PlayerBlock | None


class _Cursor:
    """Reading past the end raises `IndexError` or `struct.error`."""

    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0

    def unpack(self, layout: Struct) -> tuple[Any, ...]:
        self.at += layout.size
        return layout.unpack_from(self.data, self.at - layout.size)

    def byte(self) -> int:
        self.at += 1
        return self.data[self.at - 1]

    def varint(self, bits: int) -> int:
        data, number, shift = self.data, 0, 0
        while shift < bits:
            byte = data[self.at]
            self.at += 1
            number |= (byte & 0x7F) << shift
            if byte < 0x80 and not number >> bits:
                return number
            shift = shift + 7 if byte >= 0x80 else bits + 1
        raise FrameError("badDelta", f"the number before byte {self.at} has more than {bits} bits")

    def text(self) -> str:
        return str(self.unpack(Struct(f"{self.varint(16)}s"))[0].decode(errors="replace"))


class _Rows:
    """What the client holds of one block: each row's places and its values."""

    def __init__(self, block: Block) -> None:
        self.block = block
        self.held: dict[int, _Held] = {}
        self._types = [field.type for field in block.fields]
        self._floats = [type.is_float for type in self._types]

    def head(self, cursor: _Cursor) -> tuple[int, int]:
        """Of a change: how many ids it skips, and the set of its fields."""
        fields, skips = divmod(cursor.varint(len(self._types) + 1), 2)
        return skips and cursor.varint(_ID_BITS), fields

    def new(self, fields: int, cursor: _Cursor) -> _Held:
        return self.changed([0] * len(self._types), self.block.zeros, fields, cursor)

    def changed(self, places: list[int], old: Any, fields: int, cursor: _Cursor) -> _Held:
        values, index = list(old), 0
        while fields:
            if fields & 1:
                if (type := self._types[index]) is TEXT:
                    values[index] = cursor.text()
                else:
                    zigzag = cursor.varint(_STEP_BITS)
                    place = places[index] = places[index] + (~(zigzag >> 1) if zigzag & 1 else zigzag >> 1)
                    values[index] = (
                        _float_at(place) if self._floats[index] else bool(place) if type is FLAG else place
                    )
            fields, index = fields >> 1, index + 1
        return places, values


class SyncReader:
    """It must be given every frame, in order. A frame's snapshot has the rows that changed, each whole."""

    def __init__(self, schema: Schema) -> None:
        self._blocks = {block.id: _Rows(block) for block in schema.blocks.values()}

    def read(self, data: bytes) -> DecodedFrame:
        cursor = _Cursor(data)
        port, _, seq, time = cursor.unpack(STAMP)
        flags, camera, zoom, shake, player = _read_view(cursor)
        if flags & _KEY:
            for rows in self._blocks.values():
                rows.held.clear()

        snapshot: dict[str, Any] = {}
        actors: dict[int, str] = {}
        placed: set[tuple[str, int]] = set()
        while cursor.at < len(data):
            self._read_section(cursor, snapshot, actors, placed)
        when: Any = time if isfinite(time) else None
        reset, is_key = bool(flags & _RESET), bool(flags & _KEY)
        return DecodedFrame(
            port, seq, when, camera, reset, shake, player, snapshot, zoom, actors, placed, is_key
        )

    def rows_of(self, key: str) -> dict[int, list[Any]]:
        """All that it holds of a block, by id."""
        rows = next(rows for rows in self._blocks.values() if rows.block.key == key)
        return {id: values for id, (_, values) in rows.held.items()}

    def _read_section(
        self, cursor: _Cursor, snapshot: dict[str, Any], actors: dict[int, str], placed: set[tuple[str, int]]
    ) -> None:
        rows, marked = self._blocks.get(cursor.byte()), cursor.byte()
        section, count = marked & ~OF_ACTORS, cursor.varint(_ID_BITS)
        if not rows or section > _JUMPED or (section == _EVENTS) != (rows.block.kind == "list16"):
            raise FrameError("badDelta", f"the section before byte {cursor.at} suits no block")
        key, kind, held = rows.block.key, rows.block.kind, rows.held
        if section == _EVENTS:
            snapshot.setdefault(key, []).extend(
                rows.new(rows.head(cursor)[1], cursor)[1] for _ in range(count)
            )
            return
        named, id = snapshot.setdefault(key, {}), -1
        for _ in range(count):
            skip, fields = (
                rows.head(cursor) if _ADDED <= section <= _CHANGED else (cursor.varint(_ID_BITS), 0)
            )
            if (id := id + 1 + skip) >> _ID_BITS:
                raise FrameError("badDelta", f"the id before byte {cursor.at} has more than {_ID_BITS} bits")
            if section in (_ADDED, _ENTERED, _JUMPED):
                placed.add((key, id))
            if section in (_ADDED, _ENTERED):
                held[id] = rows.new(fields, cursor)
                if marked & OF_ACTORS:
                    actors[id] = key
            elif id not in held:
                raise FrameError("badDelta", f"it changes row {id} of '{key}', which is not there")
            elif section == _CHANGED:
                held[id] = rows.changed(*held[id], fields, cursor)
            elif section != _JUMPED:
                del held[id]
            named[row_name(kind, id)] = held[id][1][:] if id in held else None


@twin
def read_view(data: bytes) -> OwnHeader:
    """Only for what `pack_view` has made in this process, which is whole and finite."""
    return _read_view(_Cursor(data))


def _read_view(cursor: _Cursor) -> OwnHeader:
    flags = cursor.byte()
    camera = cursor.unpack(CAMERA) if flags & _CAMERA else None
    (zoom,) = cursor.unpack(SINGLE) if flags & _ZOOM else (1.0,)
    shake = cursor.text() if flags & _SHAKE else None
    player = _read_player(cursor) if flags & _PLAYER else None
    if player and not camera and len(player.state) >= 2:
        camera = player.state[0] or 0.0, player.state[1] or 0.0
    seen_from = (round2(camera[0]), round2(camera[1])) if camera else None
    return OwnHeader(flags, seen_from, zoom if 0 < zoom < WIDE else 1.0, shake, player)


def _read_player(cursor: _Cursor) -> PlayerBlock:
    game_id, input_seq = cursor.varint(_ID_BITS), cursor.varint(_ID_BITS)
    state = cursor.unpack(float_row(cursor.varint(16)))
    return PlayerBlock(game_id, input_seq, [value if isfinite(value) else None for value in state], False)


def _float_at(place: int) -> float:
    if abs(place) < 100 * WIDE:
        return place / 100
    size: float = SINGLE.unpack(BITS.pack(min(abs(place) - 100 * WIDE + WIDE_BITS, _LARGEST_BITS)))[0]
    return size if place > 0 else -size
