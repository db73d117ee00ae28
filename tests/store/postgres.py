"""A real PostgreSQL on a private socket. Import both fixtures to use `postgres_url`."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from uuid import uuid4

import pytest

# PostgreSQL refuses to run as root.
USER = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None


class Postgres:
    def __init__(self, programs, folder):
        self.programs, self.folder = programs, folder
        if USER:
            shutil.chown(folder, USER)
        self._run(
            "initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"
        )

    def start(self):
        options = f"-k {self.folder} -c listen_addresses= -c fsync=off -c shared_buffers=16MB"
        self._run("pg_ctl", "start", "--wait", "--log", self.folder / "log", "--options", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=fast")

    def new_database(self):
        name = f"test_{uuid4().hex}"
        self._run("createdb", "--host", self.folder, "--username=postgres", name)
        return f"postgresql://postgres@/{name}?host={self.folder}"

    def _run(self, program, *arguments):
        environment = {**os.environ, "PGDATA": str(self.folder / "data"), "PGPORT": "5432"}
        command = [self.programs / program, *arguments]
        subprocess.run(command, env=environment, user=USER, cwd=self.folder, check=True, capture_output=True)


@pytest.fixture(scope="session")
def postgres(need):
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)
    programs = Path(need("initdb", *map(str, debian))).resolve().parent
    # pytest's own folders are closed to other users, and too long for a socket's path.
    with tempfile.TemporaryDirectory(prefix="vimp-pg-") as folder:
        server = Postgres(programs, Path(folder))
        server.start()
        yield server
        server.stop()


@pytest.fixture
def postgres_url(postgres):
    return postgres.new_database()
