"""What the process that `warm` forks has done in advance."""

import gc
from importlib import import_module

gc.disable()
for name in (
    *("pytest", "uvloop", "sqlalchemy.dialects.sqlite", "vimp_host.cli", "vimp_host.load.ramp"),
    *(f"vimp_host.server.{name}" for name in ("dev.host", "dev.trial", "process.agones", "process.workers")),
):
    import_module(name)
import_module("tests.setups").share_setups()
# Loading one game imports, compiles and caches much that every other needs.
import_module("vimp_host.server.games").Recipe("tanks").load()
# A collection would copy every page of the fork's memory.
gc.freeze()
gc.set_threshold(50_000)
gc.enable()
