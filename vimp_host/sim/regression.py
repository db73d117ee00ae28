"""Writes a recorded crash out as a pytest test."""

import os
import re
import shutil
from collections import deque
from pathlib import Path

from vimp_host.errors import UserError
from vimp_host.game.loading import game_file
from vimp_host.sim.records import SUFFIX, Kind, Recording

_TEMPLATE = '''\
"""A recorded match must play to its end."""

from pathlib import Path

from vimp_host.testing import replay

HERE = Path(__file__).parent


def {name}():
    # A fix may change the match, so its states are not compared with the recorded ones.
    last_tick = replay(HERE / "{name}{suffix}", {game}, verify={verify})
    assert last_tick >= {tick}
'''


def write_test(recording: Recording, game: str, folder: Path) -> Path:
    """The test gets its own copy of the recording, and overwrites nothing."""
    last = next(iter(deque((record for record, _ in recording.records()), maxlen=1)), None)
    if last is None:
        raise UserError(f"{recording.path} is cut short or damaged before its first round.")
    crashed = last.kind == Kind.CRASH
    event = f"survives_{last.data[0]}_at_tick" if crashed else "replays_to_tick"
    name = re.sub(r"\W", "_", f"test_{recording.game['id']}_{event}_{last.tick}", flags=re.ASCII).lower()
    test, copy = folder / f"{name}.py", folder / f"{name}{SUFFIX}"
    if test.exists() or copy.exists():
        raise UserError(
            f"{test if test.exists() else copy} exists already; move it, or give --output another folder."
        )
    file = game_file(game)
    where = f"HERE / {Path(os.path.relpath(file, folder.resolve())).as_posix()!r}" if file else repr(game)
    text = _TEMPLATE.format(name=name, suffix=SUFFIX, game=where, verify=not crashed, tick=last.tick)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(recording.path, copy)
        test.write_text(text if crashed else re.sub(r" *# A fix.*\n", "", text), encoding="utf-8")
    except OSError as error:
        raise UserError(f"Cannot write to {folder}: {error.strerror}.") from None
    return test
