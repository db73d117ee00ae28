"""The snapshot registry: which blocks a frame may hold, and the fields of their rows."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from struct import Struct, calcsize
from typing import Any, NamedTuple, Self

from vimp_host.errors import UserError

FORMATS = {"f32": "f", "u8": "B", "u16": "H", "u32": "I"}
F32_MAX = 3.4028234663852886e38
RANGES = {"f32": (-F32_MAX, F32_MAX), "u8": (0, 0xFF), "u16": (0, 0xFFFF), "u32": (0, 0xFFFFFFFF)}


class SchemaError(UserError):
    """A `snapshot` table that cannot describe a frame."""

    def __init__(self, path: str, problem: str) -> None:
        super().__init__(f"{path} {problem}")
        self.path = path
        self.problem = problem


class Layout(NamedTuple):
    """How a kind of block is laid out, in `struct` formats."""

    row_count: str
    id: str
    nullable: bool


LAYOUTS = {
    "indexed8": Layout("B", "B", nullable=True),
    "indexed32": Layout("H", "I", nullable=True),
    "list16": Layout("H", "", nullable=False),
    "indexedNoNull8": Layout("B", "B", nullable=False),
}


class Field(NamedTuple):
    name: str
    ty: str
    interp: str | None = None
    role: str | None = None


@dataclass(frozen=True)
class Block:
    key: str
    id: int
    kind: str
    hot: bool
    fields: tuple[Field, ...]
    optional_from: int | None = None

    @cached_property
    def layout(self) -> Layout:
        return LAYOUTS[self.kind]

    @cached_property
    def count(self) -> Struct:
        return Struct(">" + self.layout.row_count)

    @cached_property
    def capacity(self) -> int:
        """The most rows that one frame can carry, removals included."""
        return (1 << 8 * self.count.size) - 1

    @cached_property
    def formats(self) -> str:
        """One `struct` format letter for each field."""
        return "".join(FORMATS[field.ty] for field in self.fields)

    @cached_property
    def zeros(self) -> tuple[float, ...]:
        return tuple(0.0 if letter == "f" else 0 for letter in self.formats)

    @cached_property
    def record(self) -> Struct:
        """Reads the fields of a live row with its tail, skipping the id and the marks before them."""
        skipped = calcsize(">" + self.layout.id) + self.layout.nullable + bool(self.optional_from)
        return Struct(f">{skipped}x{self.formats}")

    @cached_property
    def offsets(self) -> list[int]:
        """Where each field starts in such a row."""
        return [self.record.size - calcsize(">" + self.formats[index:]) for index in range(len(self.formats))]

    @cached_property
    def has_deltas(self) -> bool:
        """Whether the compact format sends this block as changes."""
        return self.hot and self.layout.id == "B"


@dataclass(frozen=True)
class Schema:
    blocks: dict[str, Block]

    @classmethod
    def parse(cls, registry: Mapping[str, Any]) -> Self:
        """Checks a `gameConfig.snapshot` table."""
        by_id: dict[int, Block] = {}
        for key, entry in _table(registry, "snapshot").items():
            block = _block(key, entry)
            if other := by_id.get(block.id):
                raise SchemaError(
                    f"snapshot.{key}.id", f"is {block.id}, which snapshot.{other.key} already uses"
                )
            by_id[block.id] = block
        return cls({block.key: block for block in by_id.values()})


def _block(key: str, entry: object) -> Block:
    path = f"snapshot.{key}"
    table = _table(entry, path, ("id", "kind", "class", "fields", "optionalFrom"))
    listed = table.get("fields", [])
    if not isinstance(listed, list | tuple):
        raise SchemaError(f"{path}.fields", f"must be a list, not {listed!r}")
    fields = tuple(_field(field, f"{path}.fields[{index}]") for index, field in enumerate(listed))
    optional_from = table.get("optionalFrom")
    if optional_from is not None:
        _whole(optional_from, f"{path}.optionalFrom", 1, len(fields) - 1)
    return Block(
        key,
        _whole(table.get("id"), f"{path}.id", 0, 255),
        _choice(table.get("kind"), f"{path}.kind", LAYOUTS),
        _choice(table.get("class"), f"{path}.class", ("hot", "event")) == "hot",
        fields,
        optional_from,
    )


def _field(entry: object, path: str) -> Field:
    table = _table(entry, path, Field._fields)
    name = table.get("name")
    if not isinstance(name, str):
        raise SchemaError(f"{path}.name", f"must be text, not {name!r}")
    return Field(
        name, _choice(table.get("ty"), f"{path}.ty", FORMATS), table.get("interp"), table.get("role")
    )


def _table(value: object, path: str, keys: Collection[str] = ()) -> Mapping[str, Any]:
    if not isinstance(value, Mapping):
        raise SchemaError(path, f"must be a table, not {value!r}")
    for key in value:
        if keys and key not in keys:
            raise SchemaError(f"{path}.{key}", f"is not a known key; the keys are {', '.join(keys)}")
    return value


def _choice(value: object, path: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise SchemaError(path, f"must be one of {', '.join(choices)}, not {value!r}")
    return value


def _whole(value: object, path: str, low: int, high: int) -> int:
    if type(value) is not int or not low <= value <= high:
        raise SchemaError(path, f"must be a whole number from {low} to {high}, not {value!r}")
    return value
