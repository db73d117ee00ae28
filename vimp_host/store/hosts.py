"""The hosts that are alive, and what each says about itself and its rooms."""

import time
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, func, or_, select

from .schema import hosts, offers

# Made once, since an idle host does nothing but run them.
_RENEW = hosts.update().where(hosts.c.id == bindparam("host"))
_OTHERS = select(hosts.c.id, hosts.c.status).where(
    hosts.c.lobby == bindparam("lobby"),
    hosts.c.id != bindparam("host"),
    hosts.c.expires_at > bindparam("now"),
)


class Member(NamedTuple):
    """`place` is a machine and a port, which one process holds at a time."""

    id: str
    lobby: str
    place: str


def check_in(
    connection: Connection, me: Member, status: Any, rooms: Any, lifetime: float
) -> list[tuple[Any, ...]]:
    """Lists a host for `lifetime` more seconds. Returns the id and status of each other host."""
    present = now(connection)
    news = {"expires_at": present + lifetime, "status": status, "rooms": rooms}
    if not connection.execute(_RENEW, {"host": me.id, **news}).rowcount:
        connection.execute(hosts.delete().where(or_(hosts.c.place == me.place, hosts.c.expires_at < present)))
        connection.execute(offers.delete().where(offers.c.expires_at < present))
        connection.execute(hosts.insert().values(**me._asdict(), **news))
    return [tuple(row) for row in connection.execute(_OTHERS, _looking(me, present))]


def others(connection: Connection, me: Member) -> list[tuple[Any, ...]]:
    """The id, status and rooms of each other host."""
    query = _OTHERS.add_columns(hosts.c.rooms).order_by(hosts.c.id)
    return [tuple(row) for row in connection.execute(query, _looking(me, now(connection)))]


def leave(connection: Connection, me: Member) -> None:
    connection.execute(hosts.delete().filter_by(id=me.id))


def now(connection: Connection) -> float:
    """Unix seconds by the database's clock, since those of different machines may disagree."""
    if connection.dialect.name == "sqlite":
        return time.time()
    return float(connection.execute(select(func.extract("epoch", func.clock_timestamp()))).scalar_one())


def _looking(me: Member, present: float) -> dict[str, Any]:
    return {"lobby": me.lobby, "host": me.id, "now": present}
