"""How much of one link's input may be read in the present second.

Timing each key would cost more than the key. So a player has some free input, and only the rest is timed.
"""

from vimp_host.server.net.budgets import Budget

# What a frame costs against `bytesPerSecond` besides its size, so that a flood of empty ones counts too.
FRAME_COST = 64
# A frame that needs the library, or a message that is not a key, uses up this much more free input.
_COSTLY = 256
# A player's input is free up to their part of what an address gets each second, within these bounds.
_FREE_BYTES, _LEAST_FREE, _MOST_FREE = 256 * 1024, 1536, 32 * 1024
# The rest is read in pieces of this size, each in its address's turn.
_PIECE = 4096


class Allowance:
    __slots__ = ("_paid", "_per_second", "ends", "free")

    def __init__(self, per_second: int) -> None:
        self.free = 0
        """The bytes that may be read now. A reader takes what it has read from it."""
        self.ends = 0.0
        """When the present second does."""
        self._paid = 0
        self._per_second = per_second

    @property
    def is_spent(self) -> bool:
        return self.free + self._paid <= 0

    def begin_second(self, now: float, budget: Budget, playing: bool) -> None:
        share = _MOST_FREE if budget.exempt else _FREE_BYTES // max(1, budget.players)
        self.free = min(self._per_second, _MOST_FREE, max(_LEAST_FREE, share)) if playing else 0
        self._paid, self.ends = self._per_second - self.free, now + 1

    def note_costly(self) -> None:
        self._set_free(self.free - min(_COSTLY, max(0, self.free)))

    def begin_piece(self) -> int:
        """Lets one piece be read, which the caller pays for. Returns what `end_piece` needs."""
        was_free = self.free
        self._set_free(min(self.free + self._paid, _PIECE))
        return was_free

    def end_piece(self, was_free: int) -> None:
        self._set_free(max(0, min(was_free, self.free + self._paid)))

    def _set_free(self, free: int) -> None:
        """The second's total stays the same."""
        self._paid += self.free - free
        self.free = free
