"""Brings a database to the current schema. Several processes may do so at once."""

from pathlib import Path

from sqlalchemy import Column, Connection, Engine, MetaData, String, Table, func, inspect, select

from ..errors import UserError
from .database import transaction
from .schema import REVISION, metadata

ADVISORY_LOCK = int.from_bytes(b"vimphost")

versions = Table("vimp_host_version", MetaData(), Column("version_num", String(32), primary_key=True))


def prepare(engine: Engine) -> None:
    with transaction(engine, writing=False) as connection:
        if _revision(connection) == REVISION:
            return
    with transaction(engine, writing=True) as connection:
        if engine.name == "postgresql":
            connection.execute(select(func.pg_advisory_xact_lock(ADVISORY_LOCK)))
        revision = _revision(connection)
        if revision is None:
            # Alembic would stay in the server's memory, so it is kept for real upgrades.
            metadata.create_all(connection, checkfirst=False)
            versions.create(connection, checkfirst=True)
            connection.execute(versions.insert().values(version_num=REVISION))
        elif revision > REVISION:
            raise UserError(
                f"a newer vimp-host wrote it (schema {revision}, not {REVISION}); upgrade this one"
            )
        elif revision < REVISION:
            upgrade(connection)


def upgrade(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection, "version_table": versions.name})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    command.upgrade(config, "head")


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table(versions.name):
        return None
    revision: str | None = connection.scalar(select(versions.c.version_num))
    return revision
