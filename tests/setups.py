"""Checking a game and reading its maps takes longer than many a test, so each is prepared once."""

from pathlib import Path

from vimp_host.game.plugin import folder_of
from vimp_host.game.preparation import prepare
from vimp_host.server import games
from vimp_host.sim import opening

_ROOT = Path(__file__).resolve().parents[1]
_MOST = 40
_prepared = {}


def prepared(plugin, layers=(), *, map=None, bots=None, reviewed=False):
    """Like `prepare`. A game that is loaded from a file is a new plugin each time, so edits are seen."""
    if (reviewed and not _is_ours(plugin)) or (map is not None and Path(map).exists()):
        return prepare(plugin, layers, map=map, bots=bots, reviewed=reviewed)
    key = id(plugin), repr(layers), map, bots
    if key not in _prepared:
        if len(_prepared) >= _MOST:
            _prepared.clear()
        # The plugin is kept, so that no other gets its id.
        _prepared[key] = plugin, prepare(plugin, layers, map=map, bots=bots, reviewed=False)
    return _prepared[key][1].for_room({})


def _prepare_to_serve(plugin, layers, **options):
    return prepare(plugin, layers, reviewed=not _is_ours(plugin), **options)


def _is_ours(plugin):
    """No test edits such a game, so it need not be reviewed each time that it starts."""
    return any(folder_of(plugin).is_relative_to(_ROOT / name) for name in ("plugins", "tests"))


def share_setups():
    opening.prepare, games.prepare = prepared, _prepare_to_serve
