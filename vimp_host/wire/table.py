"""One block's rows at one moment, in the form that every encoder reads."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import filterfalse, repeat
from math import isfinite
from typing import Any, cast

from vimp_host.errors import UserError
from vimp_host.native import twin
from vimp_host.wire.fields import FLAG, TEXT
from vimp_host.wire.schema import Block, Field

Rows = Mapping[int, Any]


class PackError(UserError):
    """A game put something in a frame that its schema cannot carry."""


class Table:
    """It never changes. `rows` has the game's exact values by id, and events are numbered from 0.

    A row of None is a removal, and a short row has no tail. A `resent` table goes out whole in every frame.
    """

    course_of: Callable[[int], tuple[int, ...]] | None = None
    """For projectiles: the present places of a row's last fields, which the row itself has as zeros."""

    def __init__(self, block: Block, rows: Rows, *, resent: bool = False) -> None:
        self.block, self.rows, self.resent = block, rows, resent or block.hot
        self._changes: tuple[Rows, Table] | None = None
        self._misfits: list[tuple[Field, Any]] = []
        self._fits = False

    @cached_property
    def columns(self) -> list[Sequence[Any]]:
        """For each field, its values as its type holds them. What a row lacks is 0."""
        block = self.block
        rows = self.rows.values() if self.is_whole() else [*map(self._padded, self.rows.values())]
        with suppress(OverflowError, TypeError):
            columns = self._columns(rows)
            floats = [column for column, code in zip(columns, block.formats, strict=True) if code == "f"]
            if isfinite(sum(map(sum, floats))):  # A float that is too large has become infinite.
                return columns
        return self._columns([[*map(self._fitted, block.fields, row)] for row in rows])

    @property
    def fits_format_5(self) -> bool:
        block, rows = self.block, self.rows
        narrow_ids = block.layout.id != "B" or max(rows, default=0) <= 0xFF
        return block.fits_format_5 and len(rows) <= block.capacity and narrow_ids

    def after(self, changes: Rows) -> "Table":
        """The table that these rows bring it to. Its changes since this one then cost nothing."""
        rows = cast(dict[int, Any], self.rows).copy()  # Far quicker than `dict` or `|`, once rows have gone.
        rows.update(changes)
        for id in [id for id, row in changes.items() if row is None]:
            del rows[id]
        table = Table(self.block, rows)
        table._changes = self.rows, Table(self.block, changes)
        return table

    def is_whole(self) -> bool:
        """Whether it has no removal and no short row."""
        return all(self.rows.values()) and {*map(len, self.rows.values())} == {len(self.block.fields)}

    def check(self, on_clamp: Callable[[str, str], None] | None) -> None:
        """Tells `on_clamp(key, field)` of each value that does not fit. Without it, one is an error."""
        self._fits = self._fits or surely_fits(self)
        if self._fits:
            return
        _ = self.columns  # Making them finds the misfits.
        for field, value in self._misfits:
            if on_clamp is None:
                shown = f"{len(value)} characters long" if isinstance(value, str) else repr(value)
                problem = f"is {shown}, but a field of type {field.ty} holds {field.type.holds}"
                raise PackError(f"{self.block.key}.{field.name} {problem}. Limit it, or change the type")
            on_clamp(self.block.key, field.name)

    def changes_since(self, old: "Table | None") -> "Table":
        """The rows that bring a client from `old` to this."""
        if old is None or not old.rows:
            return self
        rows, before = self.rows, old.rows
        if rows is before:
            return self if self.resent else Table(self.block, {})
        if self._changes and self._changes[0] is before:
            return self._changes[1]
        if not self.resent:
            rows = {} if rows == before else {id: row for id, row in rows.items() if before.get(id) != row}
        if not before.keys() <= self.rows.keys() and self.block.layout.nullable:
            rows = {**rows, **dict.fromkeys(filterfalse(self.rows.__contains__, before))}
        if rows is self.rows:
            return self
        changes = Table(self.block, rows)
        self._changes = self._changes or (before, changes)  # The first is against the frame before.
        return changes

    def removals(self) -> "Table":
        return Table(self.block, {id: None for id, row in self.rows.items() if row is None})

    def _columns(self, rows: Collection[Sequence[Any]]) -> list[Sequence[Any]]:
        values = zip(*rows, strict=True) if rows else repeat(())
        return [field.type.column(column) for field, column in zip(self.block.fields, values, strict=False)]

    def _padded(self, row: Sequence[Any] | None) -> Sequence[Any]:
        block = self.block
        if row is not None and len(row) not in block.widths:
            lengths = " or ".join(map(str, sorted({*block.widths})))
            raise PackError(f"a row of '{block.key}' needs {lengths} values, not {row!r}")
        return (*row, *block.zeros[len(row) :]) if row else block.zeros

    def _fitted(self, field: Field, value: Any) -> Any:
        try:
            fitted = field.type.fit(value)
        except TypeError:
            problem = f"({field.ty}) must be {'text' if field.type is TEXT else 'a number'}, not {value!r}"
            raise PackError(f"{self.block.key}.{field.name} {problem}") from None
        if field.type is not FLAG and fitted != (value if isinstance(value, int | str) else float(value)):
            self._misfits.append((field, value))
        return fitted


@twin
def surely_fits(table: Table) -> bool:
    """Whether every value fits its field. The compiled twin also says no for a value of an unusual type."""
    _ = table.columns
    return not table._misfits
