"""A real PostgreSQL, started in a temporary folder and reached through a socket in it."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg


def programs():
    """The folder that holds initdb, if there is one. Debian keeps it off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    found = shutil.which("initdb") or (debian[-1] if debian else None)
    return Path(found).resolve().parent if found else None


class Server:
    def __init__(self, folder):
        self.folder = folder
        self._numbers = count()

    def url(self, name):
        return f"postgresql://postgres@/{name}?host={self.folder}"

    def execute(self, statement):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            return connection.execute(statement).rowcount

    @contextmanager
    def database(self):
        name = f"test_{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name}")
        try:
            yield self.url(name)
        finally:
            self.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def running(*settings):
    """`settings` are the server's, such as `fsync=off`."""
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="ebisu-pg-") as folder:
        if user:
            shutil.chown(folder, user)

        def call(program, *arguments):
            command = [programs() / program, "-D", "data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        call("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        options = " ".join(f"-c {setting}" for setting in ("listen_addresses=", *settings))
        call("pg_ctl", "start", "-w", "-l", "log", "-o", f"-k {folder} {options}")
        try:
            yield Server(folder)
        finally:
            call("pg_ctl", "stop", "-m", "immediate")
