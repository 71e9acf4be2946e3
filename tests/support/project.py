"""A folder with a sources.yaml, used as a user would use it."""

import json
import os
import subprocess
import sys
import textwrap
from itertools import count

import yaml
from click.testing import CliRunner
from sqlalchemy import create_engine, text

from ebisu_core.cli import cli
from support.fleet import TABLE, as_csv


class Project:
    def __init__(self, folder, database=None):
        self.folder = folder
        self.config = folder / "sources.yaml"
        self.database = database or f"sqlite:///{folder / 'ebisu.db'}"
        #: Where `install` puts plugins. The fixtures put it on the import path.
        self.site = folder / "site"
        self.site.mkdir(parents=True, exist_ok=True)
        self._files = count()
        self.configure({"a": TABLE, "b": TABLE, "c": TABLE})

    def configure(self, sources, **settings):
        document = {"database": self.database, **settings, "sources": sources}
        self.config.write_text(yaml.safe_dump(document, sort_keys=False), encoding="utf-8")

    def install(self, name, code, version="1.0", requires=(), group="ebisu"):
        """Installs a plugin or an extension of one module, as pip would leave it."""
        (self.site / f"{name}.py").write_text(textwrap.dedent(code), encoding="utf-8")
        info = self.site / f"{name}-1.dist-info"
        info.mkdir(exist_ok=True)
        lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
        lines += [f"Requires-Dist: {requirement}" for requirement in requires]
        (info / "METADATA").write_text("\n".join(lines) + "\n")
        (info / "entry_points.txt").write_text(f"[{group}]\n{name} = {name}\n")
        sys.modules.pop(name, None)

    def write(self, content, name=None):
        """A file of these rows, this text or these bytes."""
        content = as_csv(content) if isinstance(content, list) else content
        path = self.folder / (name or f"file-{next(self._files)}.csv")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def cli(self, *arguments, exit_code=0):
        """Runs a command in this process. `exit_code=None` accepts any."""
        result = CliRunner().invoke(cli, self._arguments(arguments), catch_exceptions=False)
        assert exit_code in (None, result.exit_code), result.output
        return result

    def json(self, *arguments, exit_code=0):
        return json.loads(self.cli(*arguments, "--json", exit_code=exit_code).stdout)

    def spawn(self, *arguments, **options):
        """Starts a command as a process of its own."""
        path = os.pathsep.join(filter(None, [str(self.site), os.environ.get("PYTHONPATH")]))
        environment = os.environ | {"PYTHONPATH": path} | options.pop("env", {})
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [sys.executable, "-m", "ebisu_core", *self._arguments(arguments)]
        return subprocess.Popen(command, env=environment, **pipes | options)

    def load(self, content, as_of, *options, source="a"):
        """Imports rows, text, bytes or a path, and gives the result whatever its status."""
        path = content if isinstance(content, os.PathLike) else self.write(content)
        dated = ["--as-of", as_of] if as_of else []
        command = ["run", "--source", source, "--file", path, *dated, *options, "--json"]
        ran = self.cli(*command, exit_code=None)
        assert ran.exit_code in (0, 1), ran.output
        [result] = json.loads(ran.stdout)
        assert ran.exit_code == (result["status"] in ("refused", "failed"))
        return result

    def vessels(self, *options):
        lines = self.cli("export", "--format", "jsonl", *options).stdout.split("\n")
        return [json.loads(line) for line in lines if line]

    def sql(self, query, **values):
        """Runs a statement as an analyst would, on a connection of their own."""
        engine = create_engine(self.database.replace("postgresql:", "postgresql+psycopg:"))
        try:
            with engine.begin() as connection:
                result = connection.execute(text(query), values)
                return [tuple(row) for row in result] if result.returns_rows else None
        finally:
            engine.dispose()

    def _arguments(self, arguments):
        return ["--config", str(self.config), *map(str, arguments)]
