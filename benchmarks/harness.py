"""Fresh databases, and commands timed as whole processes."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import httpx

from benchmarks.fleets import Fleet
from support import Project, postgres

PNA = {"plugin": "intergov_pna_tuna"}
COLUMNS = {"registry_id": "FFA ID", "name": "Vessel Name", "imo": "IMO #"}
LISTED = {"plugin": "table", "category": "BADDIE", "columns": COLUMNS}

Timings = Iterator[tuple[str, float]]

# A child's peak memory starts at its parent's, which holds whole fleets. So a small process
# stands between them, and says what its own child took. `call` kills the child as the alarm ends
# it; with a `timeout`, it would look for the child's end only every 50 ms.
_METER = """
import resource, signal, subprocess, sys, time
signal.signal(signal.SIGALRM, lambda *_: sys.exit(124))
signal.setitimer(signal.ITIMER_REAL, float(sys.argv[1]))
start = time.perf_counter()
code = subprocess.call(sys.argv[2:])
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start, peak, file=sys.stderr)
sys.exit(code)
"""


@dataclass(frozen=True)
class Timed:
    seconds: float
    peak_mb: float
    output: str

    @property
    def json(self) -> Any:
        return json.loads(self.output)


def timed(*command: object, site: Path | None = None, limit: float = 3600) -> Timed:
    """Runs a command to its end. The peak memory is that of its largest process."""
    os.sync()  # Or it would wait for what the command before it wrote.
    # Importing Polars has set this, and it would override the command's own choice.
    inherited = {name: value for name, value in os.environ.items() if name != "_RJEM_MALLOC_CONF"}
    done = subprocess.run(
        [sys.executable, "-c", _METER, str(limit), *map(str, command)],
        env=inherited | {"PYTHONPATH": str(site or ""), "RUNTIME__DLTHUB_TELEMETRY": "false"},
        capture_output=True,
        text=True,
    )
    if done.returncode == 124:
        raise TimeoutError(command)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    seconds, peak = map(float, done.stderr.split()[-2:])
    return Timed(seconds, peak / (2**20 if sys.platform == "darwin" else 2**10), done.stdout)


def ebisu(project: Any, *arguments: object, limit: float = 3600) -> Timed:
    command = (project.program, "--config", project.config, *arguments)
    return timed(*command, site=project.site, limit=limit)


@contextmanager
def serving(project: Any) -> Iterator[httpx.Client]:
    command = [project.program, "--config", project.config, "serve", "--port", "0"]
    output = subprocess.PIPE
    with subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            [address] = re.findall(r"http://[\d.:]+", server.stdout.readline())
            with httpx.Client(base_url=address, timeout=600, follow_redirects=True) as browser:
                browser.get("/static/ebisu.css").raise_for_status()
                yield browser
        finally:
            server.kill()


def load(project: Any, source: str, file: Path, **expected: int) -> Timed:
    """Imports a file, and stops the benchmark unless the counts are the expected ones."""
    run = ebisu(project, "run", "--source", source, "--file", file, "--json")
    expect({name: run.json[0][name] for name in expected}, expected, f"counts for {file.name}")
    return run


def expect(found: object, wanted: object, what: str) -> None:
    if found != wanted:
        sys.exit(f"Wrong {what}: {found}, not {wanted}")


def changes(fleet: Fleet) -> dict[str, int]:
    return {"new": fleet.replaced, "updated": fleet.updated, "removed": fleet.replaced}


def write_versions(fleet: Fleet, folder: Path, count: int, *, excel: bool = False) -> list[Path]:
    """The fleet as it stands and its next versions, as files dated a week apart."""
    folder, files = Path(tempfile.mkdtemp(dir=folder)), []
    for number in range(count):
        if number:
            fleet.advance()
        day = date(2024, 1, 1) + timedelta(weeks=number)
        files.append(folder / f"fleet_{day}.{'xlsx' if excel else 'csv'}")
        (fleet.rows.write_excel if excel else fleet.rows.write_csv)(files[-1])
    return files


def stored_bytes(project: Any) -> int:
    if project.database.startswith("sqlite"):
        return sum(file.stat().st_size for file in project.folder.glob("ebisu.db*"))
    return int(project.sql("SELECT pg_database_size(current_database())")[0][0])


class Bench:
    """Where one run of the benchmarks keeps its files and its server."""

    def __init__(self, stack: ExitStack, engines: Sequence[str], seed: int, repeat: int) -> None:
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="ebisu-bench-")))
        self.engines, self.seed, self.repeat = engines, seed, repeat
        #: The `ebisu` command that is timed.
        self.program = Path(sys.executable).with_name("ebisu")
        self._server = stack.enter_context(postgres.running()) if "postgresql" in engines else None

    @contextmanager
    def project(self, engine: str, **sources: Any) -> Iterator[Any]:
        """An empty folder and database, with these sources."""
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=self.folder)))
            url = f"{engine}:///{folder / 'ebisu.db'}"
            if self._server and engine == "postgresql":
                url = stack.enter_context(self._server.database())
                self._server.execute("CHECKPOINT")
            project = Project(folder, url)
            project.configure(sources)
            project.program = self.program
            yield project


@contextmanager
def table(title: str, *headers: str) -> Iterator[Any]:
    """Prints a Markdown table, a row at a time."""

    def row(*cells: object) -> None:
        print("|", " | ".join(map(str, cells)), "|", flush=True)

    print(f"\n## {title}\n")
    row(*headers)
    print("|" + "---|" * len(headers))
    yield row
