"""An account of what each layer of a Tiled map became, and why."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from vimp_host.spelling import did_you_mean
from vimp_host.world.tiled.convention import Meaning, Sheet
from vimp_host.world.tiled.formats.model import TiledLayer
from vimp_host.world.tiled.names import Role

_MAX_REASONS, _MAX_IDS = 8, 6


@dataclass
class _Tally:
    count: int = 0
    ids: list[int] = field(default_factory=list)


class Survey:
    def __init__(self) -> None:
        self.layer_names: list[str] = []
        """Those of groups too."""
        self.project: Path | None = None
        self.undrawn: list[str] = []
        self._tallies: dict[tuple[Role | None, str], dict[tuple[str, str], _Tally]] = defaultdict(dict)

    def describe(self, sheets: Sequence[Sheet], project: Path | None) -> None:
        self.layer_names, self.project = [sheet.layer.name for sheet in sheets], project
        for sheet in sheets:
            if sheet.opacity and (effects := _undrawn(sheet.layer)):
                self.undrawn.append(f"{sheet.meaning.layer}: its {', '.join(effects)}")

    def count(self, meaning: Meaning, unit: str, count: int = 1, id: int = 0) -> None:
        reasons, key = self._tallies[meaning.role, meaning.layer], (unit, meaning.why)
        if key not in reasons and len(reasons) >= _MAX_REASONS:
            key = unit, "other names"
        tally = reasons.setdefault(key, _Tally())
        tally.count += count
        if id and len(tally.ids) < _MAX_IDS:
            tally.ids.append(id)

    def lines(self, role: Role | None) -> Iterator[str]:
        """The role None is decoration."""
        for (found, layer), reasons in self._tallies.items():
            for (unit, why), tally in reasons.items() if found == role else ():
                line = f"{layer}: {tally.count:,} {unit}{'s' * (tally.count != 1)}"
                if tally.ids:
                    line += (
                        f" (id {', '.join(map(str, tally.ids))}{', ...' * (tally.count > len(tally.ids))})"
                    )
                yield f"{line}, by {why}" if why else line


def unknown_layers(wanted: Iterable[str], names: Sequence[str]) -> Iterator[str]:
    known = {name.lower() for name in names}
    for name in wanted:
        if name.lower() not in known:
            yield f"no Tiled layer is named {name!r}{did_you_mean(name, names)}"


def _undrawn(layer: TiledLayer) -> list[str]:
    effects = {
        "tint": layer.tintcolor,
        "parallax": (layer.parallaxx, layer.parallaxy) != (1, 1),
        "repeats": layer.repeatx or layer.repeaty,
        "blend mode": layer.mode != "normal",
        "text": any(thing.text for thing in layer.objects),
    }
    return [name for name, is_used in effects.items() if is_used]
