"""Resume keys: the secret with which a player gets their seat back."""

import hashlib
import secrets
from typing import NamedTuple


class Ticket(NamedTuple):
    seat: int
    game_id: str
    account: str | None


class Tickets:
    """A seat has one key at a time. Only digests are kept, so `held` is safe to store or hand over."""

    def __init__(self) -> None:
        self.held: dict[str, Ticket] = {}

    def issue(self, ticket: Ticket) -> str:
        self.revoke(ticket.seat)
        key = secrets.token_urlsafe(24)
        self.held[_digest(key)] = ticket
        return key

    def find(self, key: object, game_id: object) -> Ticket | None:
        ticket = self.held.get(_digest(key)) if isinstance(key, str) else None
        return ticket if ticket and ticket.game_id == str(game_id) else None

    def seat_of(self, key: object, account: str | None) -> int | None:
        ticket = self.held.get(_digest(key)) if isinstance(key, str) else None
        return ticket.seat if ticket and ticket.account in (None, account) else None

    def revoke(self, seat: int) -> Ticket | None:
        revoked = next((ticket for ticket in self.held.values() if ticket.seat == seat), None)
        self.held = {digest: ticket for digest, ticket in self.held.items() if ticket.seat != seat}
        return revoked


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()
