"""Five invented lists with one of everything that an analyst looks for. A pytest plugin.

They are imported once for each database and shared, so no test may change them.
"""

import pytest

from support import TABLE, Project, imo, vessel
from support.stored import write

_COLUMNS = TABLE["columns"] | {"mmsi": "MMSI", "previous_names": "Former", "status": "Status"}
_REGISTRY = TABLE | {"columns": _COLUMNS}
_LISTED = {name: header for name, header in _COLUMNS.items() if name != "authorizations"}
SOURCES = {
    "a": _REGISTRY,
    "b": _REGISTRY,
    "c": _REGISTRY | {"category": "COUNTRY"},
    "pledge": _REGISTRY | {"category": "CIVIL_SOCIETY"},
    "iuu": {
        "plugin": "table",
        "category": "BADDIE",
        "columns": _LISTED | {"listings": {"from": "From", "to": "To"}},
    },
}


def _vessel(number, **cells):
    cells = {header.replace("_", " "): value for header, value in cells.items()}
    # A listed hull would give a lead to every other hull of its owner.
    owner = {"Owner": f"Lone Owner {number}"} if number in (2, 3, 4, 17, 18) else {}
    return vessel(number, **{"MMSI": "", "Former": "", "Status": ""} | owner | cells)


def _listed(number, **cells):
    return _vessel(number, **{"Flag": "", "Call_sign": "", "Owner": "", "To": ""} | cells)


_STEADY = [
    _vessel(0, MMSI="224000001", Former="OLD ALFA", Owner="Alfa Holdings S.A."),
    *map(_vessel, (2, 3, 6, 9, 10, 11, 12, 13, 16)),
    _vessel(4, To="2024-12-31"),
    _vessel(5, IMO=""),
]
_LONG_LISTED = [
    _listed(4),
    _listed(110, Name="KILO", IMO=""),
    _listed(111, Name="PHANTOM", IMO="", Former="LIMA"),
    _listed(112, Name="SPECTRE", IMO="", Call_sign="EA012"),
    _listed(113, Name="NOVEMBER"),
]
_MARKUP = '<img src=x onerror="document.title=1"><b>BOLD</b>'

VERSIONS = {
    ("a", "2024-06-01"): [*_STEADY, _vessel(1), _vessel(14)],
    ("a", "2025-06-01"): [
        *_STEADY,
        _vessel(1, Name="ZULU", Flag="PAN", Call_sign="HO001", Owner="Shell Co"),
        _vessel(15, From="2024-10-01"),
        _vessel(17, Name=_MARKUP, Owner=_MARKUP),
        _vessel(18, Name="+1+2"),
    ],
    ("b", "2025-05-01"): [
        _vessel(0, Name="F/V Alfa", Flag="Spain"),
        *map(_vessel, (1, 5, 7)),
        _vessel(6, IMO=imo(66)),
        _vessel(8, IMO=imo(7)),
        _vessel(9, Name="JULIETT II", To="2024-12-31"),
        _vessel(16, Name="QUEBEC STAR"),
        *map(_vessel, (17, 18)),
    ],
    ("c", "2025-04-01"): [_vessel(0, Name="alfa", Flag="ES", To=""), _vessel(19, IMO="")],
    ("pledge", "2025-04-01"): [_vessel(2)],
    ("iuu", "2024-06-01"): [*_LONG_LISTED, _listed(3)],
    ("iuu", "2025-06-01"): [
        *_LONG_LISTED,
        _listed(2, Name="GHOST", From="2024-09-01", To="2025-12-31"),
        _listed(3, To="2024-08-31", Status="withdrawn"),
        _listed(17, Name=_MARKUP),
        _listed(18, Name="+1+2"),
    ],
}


def _filled(folder, database=None):
    project = Project(folder, database)
    project.configure(SOURCES)
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("EBISU_DATABASE_URL", raising=False)
        for (source, day), rows in VERSIONS.items():
            file = project.write(rows, f"{source}_{day}.csv")
            assert project.load(file, day, source=source)["status"] == "imported"
    write(project, "analyst_watches", imo=imo(17), reason=_MARKUP)
    write(project, "analyst_notes", imo=imo(17), text=_MARKUP)
    write(project, "analyst_tags", imo=imo(17), tag="<i>odd</i>")
    project.markup = _MARKUP
    return project


@pytest.fixture(scope="session")
def waters_on_sqlite(tmp_path_factory):
    return _filled(tmp_path_factory.mktemp("waters"))


@pytest.fixture(scope="session")
def waters_on_postgresql(tmp_path_factory, postgres_server):
    with postgres_server.database() as url:
        yield _filled(tmp_path_factory.mktemp("waters"), url)


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def waters(request):
    return request.getfixturevalue(f"waters_on_{request.param}")
