"""Random keys that all the hosts on one database share."""

from secrets import token_hex

from sqlalchemy import Connection, select

from .database import insert_new
from .schema import secrets


def find(connection: Connection, name: str) -> str | None:
    key: str | None = connection.scalar(select(secrets.c.value).filter_by(name=name))
    return key


def create(connection: Connection, name: str) -> str:
    """The key of this name. The first host to ask makes it."""
    insert_new(connection, secrets, name=name, value=token_hex(32))
    return str(find(connection, name))
