"""Opening SQLite or PostgreSQL, and the few places where they differ."""

import importlib.util
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from platformdirs import user_data_path
from sqlalchemy import URL, Connection, Engine, Table, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DataError, DBAPIError, IntegrityError, ProgrammingError

from vimp_host.shell import pip_install

from ..errors import UserError

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite

# One thread does all the work, so waiting long for a lock would hold up reads that could succeed.
LOCK_WAIT_MS = 250
POSTGRES_OPTIONS = {"connect_timeout": "3", "tcp_user_timeout": "10000", "keepalives_idle": "30"}
# Supabase hands out URLs with these. They are for other drivers, and libpq refuses them.
FOREIGN_OPTIONS = ("pgbouncer", "connection_limit", "pool_timeout", "supa")
OWN_SCHEMA = "vimp_host"
# A pooler lends each transaction any connection, in whatever state another program left it. So nothing is
# set for longer than a transaction. Our schema goes ahead of `public`, but not of one that was chosen for us.
POSTGRES_SETUP = f"""
    SET LOCAL lock_timeout = {LOCK_WAIT_MS};
    SET LOCAL search_path TO DEFAULT;
    SELECT set_config('search_path', '{OWN_SCHEMA}, ' || current_setting('search_path'), true)
    WHERE coalesce(current_schema(), 'public') = 'public'
"""
# SQLSTATE classes: too many rows, bad data, a broken constraint, bad SQL, and a value that is too large.
_WRONG_OPERATION = ("21", "22", "23", "42", "54")
# These count as bad SQL, but an operator can mend them: a missing right, and a missing table.
_MENDABLE = ("42501", "42P01")
USAGE = "give a file's path, sqlite:///PATH or postgresql://USER@HOST/NAME"


def data_folder() -> Path:
    return user_data_path("vimp-host", appauthor=False)


def without_secrets(url: URL) -> str:
    """A URL hides its own password, but not one that is given after the `?`."""
    return str(url.set(query={}))


def database_url(location: str | Path | None) -> URL:
    """Reads a URL or the path of a SQLite file. With neither, the file is in the user's data folder."""
    location = str(location or data_folder() / "vimp-host.sqlite3")
    if "://" not in location:
        return URL.create("sqlite", database=str(Path(location).expanduser()))
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        raise UserError(f"The database URL cannot be read; {USAGE}") from None
    if url.get_backend_name() == "sqlite" and not url.host:
        return url.set(drivername="sqlite")
    if url.get_backend_name() not in ("postgres", "postgresql"):
        raise UserError(f"The database {without_secrets(url)} is not supported; {USAGE}")
    if importlib.util.find_spec("psycopg") is None:
        raise UserError(f"PostgreSQL needs a driver: {pip_install('psycopg[binary]')}")
    url = url.difference_update_query(FOREIGN_OPTIONS)
    return url.set(drivername="postgresql+psycopg", query={**POSTGRES_OPTIONS, **url.query})


def open_engine(url: URL) -> Engine:
    """An engine that has not connected yet."""
    if url.get_backend_name() != "sqlite":
        # A prepared statement belongs to one connection, and behind a pooler the next may be another.
        unprepared = {"prepare_threshold": None}
        return create_engine(url, hide_parameters=True, pool_pre_ping=True, connect_args=unprepared)
    # With no isolation level the driver leaves BEGIN to `transaction`.
    options = {"timeout": LOCK_WAIT_MS / 1000, "isolation_level": None}
    engine = create_engine(url, hide_parameters=True, connect_args=options)

    @event.listens_for(engine, "do_connect")
    def create_file(*_: Any) -> None:
        if url.database not in (None, "", ":memory:") and not (path := Path(str(url.database))).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode=0o600)  # It holds the key that signs guests' tokens.

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")

    return engine


@contextmanager
def transaction(engine: Engine, *, writing: bool) -> Iterator[Connection]:
    with engine.begin() as connection:
        if engine.name == "sqlite":
            # A transaction that starts by reading fails outright if another process writes first.
            connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
        else:
            connection.exec_driver_sql(POSTGRES_SETUP)
        yield connection


def sqlstate(error: BaseException) -> str:
    """PostgreSQL's code for an error, or "" if it did not come from there."""
    return getattr(getattr(error, "orig", None), "sqlstate", None) or ""


def is_outage(error: Exception) -> bool:
    """Whether the same operation could succeed later. If not, it is the operation that is wrong."""
    if state := sqlstate(error):
        return state in _MENDABLE or not state.startswith(_WRONG_OPERATION)
    is_wrong = isinstance(error, DataError | IntegrityError | ProgrammingError)
    return isinstance(error, DBAPIError | OSError) and not is_wrong


def follow_indexes(connection: Connection) -> None:
    """For the rest of the transaction. Until it has looked at a table, PostgreSQL may sort all of it."""
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql(
            "SELECT set_config('enable_sort', 'off', true), set_config('jit', 'off', true)"
        )


def upsert(connection: Connection, table: Table) -> "sqlite.Insert | postgresql.Insert":
    """An INSERT that has the `on_conflict` methods. Only the dialect in use is imported."""
    if connection.dialect.name == "sqlite":
        from sqlalchemy.dialects import sqlite

        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)


def insert_new(connection: Connection, table: Table, **values: Any) -> bool:
    """Inserts a row unless its key is taken, and tells whether it did."""
    statement = upsert(connection, table).values(values).on_conflict_do_nothing()
    return connection.execute(statement.execution_options(preserve_rowcount=True)).rowcount == 1


def put(connection: Connection, table: Table, **values: Any) -> None:
    """Inserts a row, or sets the given columns of the one that has its key."""
    statement = upsert(connection, table).values(values)
    connection.execute(statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=values))
