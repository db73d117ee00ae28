import subprocess
import sys

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from vimp_host.errors import UserError
from vimp_host.store import migrate, schema
from vimp_host.store.database import database_url, open_engine, transaction


@pytest.fixture
def engine(location):
    engine = open_engine(database_url(location))
    yield engine
    engine.dispose()


def test_the_migrations_build_the_schema_that_a_new_database_gets(engine):
    with transaction(engine, writing=True) as connection:
        migrate.upgrade(connection)
        context = MigrationContext.configure(connection, opts={"version_table": migrate.versions.name})
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []


def test_a_database_from_a_newer_version_is_left_alone(engine):
    migrate.prepare(engine)
    with transaction(engine, writing=True) as connection:
        connection.execute(migrate.versions.update().values(version_num="9999"))
    with pytest.raises(UserError, match="a newer vimp-host wrote it"):
        migrate.prepare(engine)


def test_a_new_database_is_private_and_needs_no_alembic(tmp_path):
    script = (
        "import sys; from vimp_host.store import database, migrate;"
        "migrate.prepare(database.open_engine(database.database_url(sys.argv[1])));"
        "sys.exit('alembic' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, tmp_path / "new.db"]).returncode == 0
    assert sys.platform == "win32" or (tmp_path / "new.db").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    "url",
    [
        "mysql://me:hunter2@db/x",
        "mysql://me@db/x?password=hunter2",
        "://",
        "postgresql://me:hunter2@db:port/x",
        "sqlite://x.db",
    ],
)
def test_an_unusable_url_is_refused_without_showing_its_password(url):
    with pytest.raises(UserError, match="sqlite:///PATH") as refusal:
        database_url(url)
    assert "hunter2" not in str(refusal.value)


def test_the_default_is_a_file_in_the_users_data_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert sys.platform != "linux" or database_url(None).database == str(
        tmp_path / "vimp-host/vimp-host.sqlite3"
    )
