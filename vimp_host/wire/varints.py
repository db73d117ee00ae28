"""Whole numbers in as few bytes as they need: seven bits a byte, the lowest first."""

from functools import lru_cache


@lru_cache(maxsize=1 << 10)
def varint(number: int) -> bytes:
    packed = []
    while number > 0x7F:
        packed.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*packed, number])


class Steps(dict[int, bytes]):
    """Gives a signed number as a zigzag varint, or raises `OverflowError` if that takes over `bits`.

    The short ones are remembered.
    """

    def __init__(self, bits: int) -> None:
        self._bits = bits

    def __missing__(self, step: int) -> bytes:
        zigzag = 2 * step if step >= 0 else -2 * step - 1
        if zigzag >> self._bits:
            raise OverflowError
        packed = varint.__wrapped__(zigzag)
        return self.setdefault(step, packed) if len(packed) <= 2 else packed
