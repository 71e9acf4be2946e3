"""Any sequence of imports, corrections, rollbacks and rebuilds agrees with a plain model."""

import os
from contextlib import ExitStack
from itertools import count

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from support import Project, as_csv, imo, model
from support.model import Record, Row

SOURCES = st.sampled_from(["a", "a", "b"])
DAYS = st.sampled_from([f"2025-0{month}-01" for month in range(1, 6)])
# Few values, so that identifiers collide, move between vessels, come and go.
ROWS = st.builds(
    Row,
    st.sampled_from([None, None, "R1", "R2"]),
    st.sampled_from([None, imo(1), imo(2), imo(3)]),
    st.sampled_from(["ALFA", "BRAVO"]),
    st.sampled_from(["ESP", "ESP", "TGO"]),
    st.sampled_from([None, "EAAA", "EBBB"]),
)
FILES = st.lists(ROWS, min_size=1, max_size=5, unique_by=model.key).map(tuple)

ENTRY = {
    "plugin": "table",
    "category": "RFMO",
    "columns": {field: field for field in Row._fields},
    "guards": {"max_rejected": 1},
}


class History(RuleBasedStateMachine):
    def __init__(self, open_project):
        super().__init__()
        self.resources = ExitStack()
        self.project = open_project(self.resources)
        self.records = {"a": [], "b": []}
        self.withdrawals = []
        #: The id of each vessel whose whole history is as it was after the step before.
        self.ids = {}
        self.configure(partial=False)

    def teardown(self):
        self.resources.close()

    def configure(self, partial):
        entry = ENTRY | {"mode": "partial" if partial else "full"}
        self.project.configure(dict.fromkeys(self.records, entry))

    @rule(
        source=SOURCES, day=DAYS, rows=FILES, partial=st.sampled_from([False, False, False, True])
    )
    def load(self, source, day, rows, partial):
        self.configure(partial)
        records = self.records[source]
        known = next((r for r in records if (r.day, r.rows) == (day, rows)), None)
        if known and known.withdrawn:
            return
        record = known or Record(day, rows, partial)
        if not known:
            records.append(record)
        result = self.project.load(as_csv([row._asdict() for row in rows]), day, source=source)
        is_batch = not known and any(run[0] is record for run in model.runs(records))
        assert result["status"] == ("imported" if is_batch else "unchanged"), result

    @precondition(lambda self: self.records["a"])
    @rule(data=st.data(), day=DAYS, edited=st.none() | ROWS)
    def repeat_or_correct(self, data, day, edited):
        record = data.draw(st.sampled_from(self.records["a"]))
        kept = tuple(row for row in record.rows[1:] if model.key(row) != model.key(edited or row))
        self.load("a", day, (*kept, edited) if edited else record.rows, record.partial)

    @precondition(lambda self: model.runs(self.records["a"]))
    @rule(data=st.data())
    def roll_back(self, data):
        runs = model.runs(self.records["a"])
        place = data.draw(st.integers(0, len(runs) - 1))
        standing = [
            b for b in self.project.json("batches", "--source", "a") if not b["is_withdrawn"]
        ]
        self.project.cli("rollback", "--source", "a", "--batch", standing[place]["batch_id"])
        arrival = [id(record) for record in self.records["a"]].index
        gone = [r for r in runs[place] if arrival(id(r)) >= arrival(id(runs[place][0]))]
        self.withdrawals.append(gone)
        for record in gone:
            record.withdrawn = True

    @precondition(lambda self: self.withdrawals)
    @rule()
    def undo(self):
        self.project.cli("rollback", "--source", "a", "--undo")
        for record in self.withdrawals.pop():
            record.withdrawn = False

    @precondition(lambda self: self.records["a"])
    @rule()
    def rebuild(self):
        [result] = self.project.json("rebuild", "--source", "a")
        assert "nothing came out differently" in result["message"]

    @invariant()
    def agrees_with_the_model(self):
        current, changes, lives = {}, [], {}
        for source, records in self.records.items():
            versions, logged = model.replay(records)
            changes += [(source, *change) for change in logged]
            current[source] = list(versions[max(versions)].values()) if versions else []
            lives |= self._lives(source, versions)

        fields = ("source", "as_of", "change_type", "name", "imo", "flag", "is_returning")
        found = [tuple(map(change.get, fields)) for change in self.project.json("changes")]
        assert sorted(found, key=str) == sorted(changes, key=str)
        fields = ("imo", "vessel_name", "flag", "confirming_source_names")
        found = [
            tuple(map(c.get, fields)) for c in self.project.json("confirmations", "--min-count", 1)
        ]
        assert sorted(found, key=str) == sorted(model.confirmations(current), key=str)
        assert len(set(lives.values())) == len(lives)
        assert all(self.ids.get(life, vessel_id) == vessel_id for life, vessel_id in lives.items())
        self.ids = lives

    def _lives(self, source, versions):
        """Each model vessel's id in Ebisu, which must be one and the same on every day."""
        lives, ids = {}, {}
        for day, vessels in versions.items():
            exported = self.project.vessels("--source", source, "--as-of", day)
            by_row = {Row(*map(found.get, Row._fields)): found["vessel_id"] for found in exported}
            assert (len(exported), set(by_row)) == (len(vessels), set(vessels.values()))
            for vessel, row in vessels.items():
                lives[vessel] = (*lives.get(vessel, (source, vessel[1])), (day, row))
                assert ids.setdefault(vessel, by_row[row]) == by_row[row]
        return {lives[vessel]: ids[vessel] for vessel in lives}


@pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
def test_history_agrees_with_the_model(backend, request, tmp_path):
    server = request.getfixturevalue("postgres_server") if backend == "postgresql" else None
    numbers = count()

    def open_project(resources):
        url = resources.enter_context(server.database()) if server else None
        return Project(tmp_path / str(next(numbers)), url)

    run_state_machine_as_test(
        lambda: History(open_project),
        settings=settings(
            max_examples=int(os.environ.get("EBISU_EXAMPLES", 8)),
            stateful_step_count=14,
            derandomize=True,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
