"""Imports, backfills, rollbacks, rebuilds and rulings in a seeded random order."""

import random
from collections import defaultdict
from datetime import date

import pytest

from ebisu_core.store import hull_members, membership
from ebisu_core.store.database import Database
from support import TABLE, Project, imo, vessel
from support.stored import write

SOURCES = ("a", "b", "c")
DAYS = [str(date(2025, month, 1)) for month in (1, 2, 3)]
BOATS = 6


class Walk:
    def __init__(self, project, seed):
        self.project, self.chance = project, random.Random(seed)
        self.files = {(source, day): self._rows() for source in SOURCES for day in DAYS}
        self.waiting = self.chance.sample(list(self.files), len(self.files))
        self.withdrawn = []

    def _rows(self):
        """A few boats that borrow each other's names, call signs and IMO numbers."""
        pick = self.chance.choice

        def boat(number):
            other = vessel((number + 1) % BOATS)
            slip = pick([{}, {}, {}, *({k: other[k]} for k in ("Name", "Call sign"))])
            return vessel(number, IMO=pick(["", "", "", imo(number), imo(number // 2)])) | slip

        return [boat(number) for number in sorted(self.chance.sample(range(BOATS), BOATS - 1))]

    def load(self):
        if self.waiting:
            source, day = key = self.waiting.pop()
            result = self.project.load(self.files[key], day, "--force", source=source)
            assert result["status"] == "imported"

    def roll_back(self):
        source = self.chance.choice(SOURCES)
        if not self.project.cli("rollback", "--source", source, exit_code=None).exit_code:
            self.withdrawn.append(source)

    def restore(self):
        if self.withdrawn:
            self.project.cli("rollback", "--source", self.withdrawn.pop(), "--undo")

    def rebuild(self):
        self.project.cli("rebuild", "--source", self.chance.choice(SOURCES))

    def rule(self):
        members = self.project.sql(
            "SELECT DISTINCT vessel_id, hull_id FROM hull_members ORDER BY 1"
        )
        if len(members) < 2:
            return
        one, hull_id = self.chance.choice(members)
        mates = [v for v, hull in members if hull == hull_id and v != one]
        command = self.chance.choice(["link", "unlink", "unlink"])
        strangers = [*(v for v, _ in members if v != one), imo(0)]
        other = self.chance.choice(mates if command == "unlink" and mates else strangers)
        ran = self.project.cli(command, one, other, exit_code=None)
        if ran.exit_code:
            assert "contradicts" in ran.stderr
        else:
            hull_ids = self.project.json("rulings")[-1]["hull_ids"]
            assert len(set(hull_ids)) == (1 if command == "link" else 2)

    def take_back(self):
        if made := self.project.json("rulings"):
            self.project.cli("rulings", "--remove", self.chance.choice(made)["ruling_id"])

    def check(self):
        database = Database(self.project.database, self.project.folder)
        with database.writing(keep=False) as session:
            assert membership.rebuild(session.connection()) == 0
        database.close()
        made = self.project.json("rulings")
        for ruling in made:
            # A backfill can show that two vessels which were ruled apart are one vessel.
            if not ruling["is_same"] and len({v["vessel_id"] for v in ruling["vessels"]}) == 2:
                assert len(set(ruling["hull_ids"])) == 2
        reports = self.project.sql("SELECT imo, hull_id FROM vessel_history")
        assert all(hull_id for _, hull_id in reports)
        assert made or all(number in (None, hull_id) for number, hull_id in reports)


def lives(project):
    """Each vessel under what was said of it, which no order of arrival changes."""
    found = defaultdict(list)
    query = "SELECT vessel_id, source, valid_from, registry_id FROM vessel_history ORDER BY 2, 3, 4"
    for vessel_id, *said in project.sql(query):
        found[str(vessel_id)].append(tuple(map(str, said)))
    return {vessel_id: said[0] for vessel_id, said in found.items()}


def hulls(project):
    known = lives(project)
    members = project.sql("SELECT vessel_id, imo, hull_id FROM hull_members")
    return {(known[str(v)], number): known.get(hull, hull) for v, number, hull in members}


@pytest.mark.usefixtures("either_search")
@pytest.mark.parametrize("seed", [1, 2])
def test_hulls_follow_from_the_files_and_rulings_in_any_order(project, seed):
    walk = Walk(project, seed)
    steps = [walk.load] * 9 + [walk.rule] * 6
    steps += [walk.roll_back, walk.roll_back, walk.restore, walk.rebuild, walk.take_back]
    for step in [walk.load, *walk.chance.sample(steps, len(steps)), walk.restore, walk.restore]:
        step()
        walk.check()
    project.cli("verify")

    orderly = Project(project.folder / "orderly")
    orderly.configure(dict.fromkeys(SOURCES, TABLE))
    for source in reversed(SOURCES):
        for day in DAYS:
            orderly.load(walk.files[source, day], day, "--force", source=source)
    ids = {life: vessel_id for vessel_id, life in lives(orderly).items()}
    same = {vessel_id: ids[life] for vessel_id, life in lives(project).items()}
    database = Database(project.database, project.folder)
    with database.reading() as connection:
        for one, other, is_same in hull_members.rulings(connection).values():
            sides = {"one": same.get(one, one), "other": same.get(other, other)}
            write(orderly, "analyst_rulings", **sides, is_same=is_same)
    database.close()
    orderly.cli("rebuild")
    assert hulls(orderly) == hulls(project)
