"""Rule T1: plays a game's first second, for the mistakes that its source does not show."""

from vimp_host.client.session import Session
from vimp_host.game.findings import Finding, Severity
from vimp_host.game.plugin import folder_of
from vimp_host.game.review.advice import add_advice
from vimp_host.game.setup import Setup
from vimp_host.sim.local import LocalRoom
from vimp_host.sim.opening import without_delay
from vimp_host.wire.table import PackError

from .explain import explain
from .watchdog import Stuck, Watchdog

_MILLISECONDS = 1000


def try_out(setup: Setup, patience: float = 10) -> Finding | None:
    """One person joins, and stands still. `patience` is the seconds that a hook may take."""
    folder, room = folder_of(setup.plugin), None
    watchdog = Watchdog(folder, patience)
    watchdog.start()
    try:
        room = LocalRoom(without_delay(setup, people=True), seed=1)
        room.connect(Session("Ann"))
        room.advance_to(_MILLISECONDS)
    except (Exception, SystemExit) as error:
        add_advice(error)
        # A server outlives these two: it limits the number, and may be given more time.
        severity = Severity.WARNING if isinstance(error, PackError | Stuck) else Severity.ERROR
        return Finding(severity, "T1", "In its first second", explain(error, folder))
    finally:
        watchdog.stop()
        if room:
            room.shut()
    return None
