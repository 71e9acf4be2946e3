"""Any sequence of imports, corrections, rollbacks and rebuilds agrees with a plain model."""

import os
from contextlib import ExitStack
from itertools import count, pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from ebisu_core.store import segments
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
    st.sampled_from([None, "tuna", "squid"]),
    # Between two of the days, a period can begin or end.
    st.sampled_from([None, "2024-01-01", "2025-02-15"]),
    st.sampled_from([None, "2025-03-15", "2030-12-31"]),
    st.none(),
)


@st.composite
def edits(draw, row):
    """The row with one or two of its cells from another."""
    fields, other = draw(st.sets(st.sampled_from(Row._fields), min_size=1, max_size=2)), draw(ROWS)
    return row._replace(**{field: getattr(other, field) for field in fields})


@st.composite
def files(draw):
    """Some rows, and perhaps one that gives way to another for the same vessel in February."""
    first, *others = draw(st.lists(ROWS, min_size=1, max_size=4))
    if draw(st.booleans()):
        return (first, *others)
    earlier = first._replace(name="CHARLIE", start="2024-01-01", end="2025-02-14")
    return (earlier, first._replace(start="2025-02-15"), *others)


ENTRY = {
    "plugin": "table",
    "category": "RFMO",
    "columns": {field: field for field in Row._fields[:5]}
    | {"authorizations": {"from": "start", "to": "end"}},
    "extras": {"licence": "licence"},
    "removes": {"gone": "yes"},
}
TRACKED = (*Row._fields[:6], "authorizations")
SETTINGS = settings(
    max_examples=int(os.environ.get("EBISU_EXAMPLES", 8)),
    stateful_step_count=14,
    derandomize=True,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


def tracked(project, source, day):
    """The tracked fields of each vessel that `export` gives for that day."""
    return {
        found["vessel_id"]: {name: (found | (found["extras"] or {})).get(name) for name in TRACKED}
        for found in project.vessels("--source", source, "--as-of", day)
    }


def assert_the_log_leads_from_each_export_to_the_next(exports, changes):
    for (_, before), (day, after) in pairwise(sorted(exports.items())):
        vessels = {vessel_id: dict(fields) for vessel_id, fields in before.items()}
        for change in (change for change in changes if change["as_of"] == day):
            if change["change_type"] == "REMOVED":
                del vessels[change["vessel_id"]]
            elif change["change_type"] == "NEW":
                assert change["vessel_id"] not in vessels
                vessels[change["vessel_id"]] = {f: change[f] for f in ("name", "imo", "flag")}
            else:
                fields = vessels[change["vessel_id"]]
                for name, (old, new) in change["changed_fields"].items():
                    assert fields.get(name, old) == old != new
                    fields[name] = new
        assert vessels.keys() == after.keys()
        assert all(vessels[key].items() <= after[key].items() for key in after)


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
        source=SOURCES, day=DAYS, rows=files(), partial=st.sampled_from([False, False, False, True])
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
        # Such files are what the guards are there to refuse.
        options = [] if known else ["--force"]
        text = as_csv([row._asdict() for row in rows])
        result = self.project.load(text, day, *options, source=source)
        is_batch = not known and any(run[0] is record for run in model.runs(records))
        assert result["status"] == ("imported" if is_batch else "unchanged"), result

    @precondition(lambda self: self.records["a"])
    @rule(data=st.data(), day=DAYS, how=st.sampled_from(["repeat", "reverse", "edit", "delta"]))
    def load_a_variant(self, data, day, how):
        record = data.draw(st.sampled_from(self.records["a"]))
        rows = list(record.rows[::-1] if how == "reverse" else record.rows)
        if how in ("edit", "delta"):
            edited = data.draw(edits(rows.pop(data.draw(st.integers(0, len(rows) - 1)))))
            rows = [edited] if how == "delta" else [*rows, edited]
        self.load("a", day, tuple(rows), record.partial or how == "delta")

    @precondition(lambda self: self.records["a"])
    @rule(data=st.data(), day=DAYS, others=st.lists(ROWS, max_size=1), partial=st.booleans())
    def load_a_removal(self, data, day, others, partial):
        row = data.draw(st.sampled_from([row for each in self.records["a"] for row in each.rows]))
        removal = data.draw(st.just(row) | edits(row))._replace(gone="yes")
        self.load("a", day, (removal, *others), partial)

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
        current, lives, log = {}, {}, self.project.json("changes")
        for source, records in self.records.items():
            versions, expected = model.replay(records)
            latest = versions[-1][1].values() if versions else []
            current[source] = [row for vessel in latest for row in vessel.rows]
            exports = {day: tracked(self.project, source, day) for day in dict(versions)}
            lives |= self._lives(source, versions, exports)

            changes = [change for change in log if change["source"] == source]
            found = [(c["as_of"], c["change_type"], c["is_returning"]) for c in changes]
            assert sorted(change for change in found if "UPDATED" not in change) == sorted(expected)
            assert_the_log_leads_from_each_export_to_the_next(exports, changes)

        fields = ("imo", "vessel_name", "flag", "confirming_source_names")
        found = [
            tuple(map(c.get, fields)) for c in self.project.json("confirmations", "--min-count", 1)
        ]
        assert sorted(found, key=str) == sorted(model.confirmations(current), key=str)
        assert len(set(lives.values())) == len(lives)
        assert all(self.ids.get(life, vessel_id) == vessel_id for life, vessel_id in lives.items())
        self.ids = lives

    def _lives(self, source, versions, exports):
        """Each model vessel's id in Ebisu, which must be one and the same on every day."""
        lives, ids = {}, {}
        for day, vessels in versions:
            for number, vessel in vessels.items():
                lives[number] = (*lives.get(number, [source]), (day, vessel.rows))
        # An export is of a day's last batch.
        for day, vessels in dict(versions).items():
            assert len(exports[day]) == len(vessels)
            for number, vessel in vessels.items():
                leading = [row for row in vessel.rows if row.in_force(day)] or vessel.rows
                [vessel_id] = [
                    vessel_id
                    for vessel_id, fields in exports[day].items()
                    if tuple(fields.values())[:6] in {row[:6] for row in leading}
                ]
                assert ids.setdefault(number, vessel_id) == vessel_id
        return {lives[number]: ids[number] for number in ids}


@pytest.mark.parametrize("backend", ["sqlite", "postgresql"])
def test_history_agrees_with_the_model(backend, request, tmp_path, monkeypatch):
    monkeypatch.setattr(segments, "ROWS", 2)  # So that these few rows lie in several.
    server = request.getfixturevalue("postgres_server") if backend == "postgresql" else None
    numbers = count()

    def open_project(resources):
        url = resources.enter_context(server.database()) if server else None
        return Project(tmp_path / str(next(numbers)), url)

    run_state_machine_as_test(lambda: History(open_project), settings=SETTINGS)


@SETTINGS
@given(versions=st.lists(files(), min_size=2, max_size=4), data=st.data())
def test_a_list_of_bare_names_has_one_history_in_any_order(tmp_path_factory, versions, data):
    bare = [
        [row._replace(registry_id=None, call_sign=None)._asdict() for row in rows]
        for rows in versions
    ]
    dated = [(rows, f"2025-0{month}-01") for month, rows in enumerate(bare, 1)]
    logs = []
    for order in (dated, data.draw(st.permutations(dated))):
        project = Project(tmp_path_factory.mktemp("names"))
        project.configure({"a": ENTRY | {"key": ["imo", "name"]}})
        for rows, day in order:
            project.load(rows, day, "--force")
        changes = project.json("changes")
        exports = {day: tracked(project, "a", day) for _, day in dated}
        assert_the_log_leads_from_each_export_to_the_next(exports, changes)
        told = ("as_of", "change_type", "name", "changed_fields", "risk_reasons")
        logs.append(sorted(str([change[part] for part in told]) for change in changes))
    assert logs[0] == logs[1]
