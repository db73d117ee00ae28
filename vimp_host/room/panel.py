"""A player's panel, as the `key:value` strings of port 13."""

from vimp_host.errors import UserError
from vimp_host.room.plain import shown
from vimp_host.room.seat import Seat
from vimp_host.settings.game import GameConfig

# No field can have this name, so it can stand for the active weapon among the changes.
_WEAPON = ""


class Panel:
    def __init__(self, config: GameConfig) -> None:
        self._fields = config.panel.fields
        self._active_key = config.panel.active_key

    def refill(self, seat: Seat) -> None:
        seat.weapon = None
        seat.panel.update({name: field.value for name, field in self._fields.items()})

    def select(self, seat: Seat, name: str) -> None:
        if not self._active_key:
            raise UserError("select_weapon needs `panel.activeKey` in the game's config")
        seat.weapon = self._fields[name].key if name in self._fields else name
        seat.panel.changed[_WEAPON] = None

    def whole(self, seat: Seat) -> list[str]:
        """Every cell; for somebody who is not playing, bare keys, which hide them."""
        changed = [*self._fields, *seat.panel, *([_WEAPON] if seat.weapon else [])]
        seat.panel.changed = dict.fromkeys(changed)
        cells = self.changes(seat)
        return cells if seat.alive else [field.key for field in self._fields.values()]

    def changes(self, seat: Seat) -> list[str]:
        changed, seat.panel.changed = seat.panel.changed, {}
        return [self._cell(seat, name) for name in changed] if seat.alive else []

    def _cell(self, seat: Seat, name: str) -> str:
        if name == _WEAPON:
            return f"{self._active_key}:{seat.weapon}"
        if name not in self._fields:
            raise UserError(f"The panel has no {name!r}; declare it with Plugin(panel={{{name!r}: 0}})")
        value = shown(seat.panel[name], f"The panel's {name!r}")
        return f"{self._fields[name].key}:{value if isinstance(value, str) else max(0, value)}"
