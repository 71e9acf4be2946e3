"""Kills imports and rollbacks at random points, and checks that nothing is lost or doubled.

The tests run a few. For many, on both databases, from the tests folder:

    python -m support.kills 200
"""

import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

from support import Project, fleet, postgres


def version(rows, number):
    """Differs from the version before it in the owner of a tenth of the vessels."""
    vessels = fleet(rows)
    return [row | {"Owner": f"Owner {number}"} for row in vessels[: rows // 10]] + vessels[
        rows // 10 :
    ]


def trial(project, kills, rows, seed):
    """Gives how many kills came before the commit, and how many after."""
    chance, outcomes, standing = random.Random(seed), Counter(), []

    def check():
        """The database holds exactly the standing versions, each whole."""
        batches = [batch for batch in project.json("batches") if not batch["is_withdrawn"]]
        assert [batch["data_date"] for batch in batches] == sorted(map(str, standing))
        [counted] = project.sql(
            """SELECT (SELECT count(*) FROM current_intelligence_reports),
                (SELECT count(*) FROM intelligence_change_log), (SELECT count(*) FROM reports),
                (SELECT count(*) FROM data_lineage)"""
        )
        files = len(project.json("batches"))
        assert counted == (
            rows,
            (len(standing) - 1) * (rows // 10),
            rows + (files - 1) * (rows // 10),
            files,
        )

    def importing(number):
        # Every third file is a backfill.
        day = date(2020, 1, 1) + timedelta(2 * number - 5 * (number % 3 == 2))
        return day, [
            "run",
            "--source",
            "a",
            "--file",
            project.write(version(rows, number)),
            "--as-of",
            day,
        ]

    def timed(command):
        start = time.monotonic()
        process = project.spawn(*command)
        process.communicate()
        assert process.returncode == 0
        return time.monotonic() - start

    # Most of a run is start-up, where a kill proves nothing; so aim at the time after it.
    idle, busy = timed(["batches"]), 0
    number = 0
    while outcomes.total() < kills:
        day, command = importing(number)
        rolling_back = number % 5 == 4
        after = sorted(standing)[:-1] if rolling_back else [*standing, day]
        command = ["rollback", "--source", "a"] if rolling_back else command
        number += 1
        if number <= 2:
            busy = timed(command)
        else:
            process = project.spawn(*command)
            try:
                process.communicate(timeout=chance.uniform(0.8 * idle, busy))
                assert process.returncode == 0
            except subprocess.TimeoutExpired:
                process.kill()
                process.communicate()
                # Waits for the lock, so that a commit under way has landed or failed.
                project.cli("prune", "--keep-days", 100_000, "--dry-run")
                landed = sum(not b["is_withdrawn"] for b in project.json("batches")) == len(after)
                outcomes["after the commit" if landed else "before the commit"] += 1
                if not landed:
                    check()
                    project.cli(*command)
                elif not rolling_back:
                    assert project.json(*command)[0]["status"] == "unchanged"
        standing = after
        check()
    project.cli("verify")
    return outcomes


def main(kills):
    with postgres.running() as server, server.database() as url:
        for name, database in (("SQLite", None), ("PostgreSQL", url)):
            with tempfile.TemporaryDirectory() as folder:
                outcomes = trial(Project(Path(folder), database), kills, rows=3000, seed=1)
            print(f"{name}: nothing lost or doubled in {kills} kills: {dict(outcomes)}")


if __name__ == "__main__":
    main(int(sys.argv[1]))
