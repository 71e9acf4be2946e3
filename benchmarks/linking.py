"""How well evidence alone links the real lists, judged by the IMO numbers that it is denied."""

import shutil
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks import real
from ebisu_core.store import membership
from ebisu_core.store.database import Database
from support import Project

Pairs = set[tuple[int, int]]


class Measured(NamedTuple):
    true: Pairs
    linked: Pairs

    @property
    def missed(self) -> Pairs:
        return self.true - self.linked

    @property
    def false(self) -> Pairs:
        return self.linked - self.true


def report(registries: Path) -> None:
    print("\n| lists | true pairs | missed | false |\n|---|---|---|---|")
    for title, found in measure(registries).items():
        print(f"| {title} | {len(found.true):,} | {len(found.missed)} | {len(found.false)} |")


def measure(registries: Path) -> dict[str, Measured]:
    with TemporaryDirectory() as folder:
        now, then = Project(Path(folder, "now")), Project(Path(folder, "then"))
        for project in (now, then):
            project.configure(real.sources(real.TEN_LISTS))
        real.fill_inboxes(now, registries)
        now.cli("run-all")
        shutil.copy(now.folder / "ebisu.db", then.folder)
        then.cli("rollback", "--source", "wcpfc")
        [old] = registries.glob("wcpfc/*2018*")
        then.cli("run", "--source", "wcpfc", "--file", old)
        return {
            "the ten lists": without_imos(now),
            "WCPFC 2018 against the other nine of 2025": without_imos(then, "wcpfc"),
        }


def without_imos(project: Any, source: str | None = None) -> Measured:
    """Links the vessels that have an IMO number as if they had none. It spoils the database.

    Pairs are of two sources, of which one is `source` if that is given.
    """
    query = "SELECT DISTINCT {}, vessel_id, source FROM vessel_history"
    true = _pairs(project.sql(f"{query.format('imo')} WHERE imo IS NOT NULL"), source)
    project.sql(
        """DELETE FROM report_spans WHERE vessel_id NOT IN (
            SELECT vessel_id FROM vessel_history WHERE imo IS NOT NULL AND vessel_id IS NOT NULL)"""
    )
    project.sql("UPDATE report_fields SET imo = NULL, identifier = ''")
    database = Database(project.database, project.folder)
    with database.writing() as session:
        membership.rebuild(session.connection())
    database.close()
    return Measured(true, _pairs(project.sql(query.format("hull_id")), source))


def _pairs(members: Iterable[tuple[str, int, str]], source: str | None) -> Pairs:
    hulls = defaultdict(list)
    for hull, vessel_id, its_source in sorted(members):
        hulls[hull].append((vessel_id, its_source))
    return {
        (one, other)
        for vessels in hulls.values()
        for (one, its_source), (other, other_source) in combinations(vessels, 2)
        if its_source != other_source and source in (None, its_source, other_source)
    }
