"""A list of other things answers no question about a vessel."""

from support import fleet
from support.fleet import TABLE


def test_a_baddie_list_of_companies_neither_lists_nor_clears_a_vessel(lite):
    columns = {
        field: header for field, header in TABLE["columns"].items() if field in ("name", "imo")
    }
    companies = {"entity": "company", "category": "BADDIE", "columns": columns, "key": "imo"}
    lite.configure({"a": TABLE, "b": {"plugin": "table", **companies}})
    lite.load(fleet(3), "2025-01-01")
    supplier = lite.write(fleet(4), "supplier.csv")
    asked = [("screen", supplier), ("screen",), ("conflicts",), ("review",), ("quality",)]
    asked.append(("vessel", lite.vessels()[0]["imo"]))
    before = [lite.json(*question) for question in asked]

    assert lite.load(fleet(4), "2025-01-01", source="b")["new"] == 4
    assert [lite.json(*question) for question in asked] == before
    said = lite.cli("screen", supplier).output
    assert "No BADDIE list" in said
    company = lite.vessels("--source", "b")[0]["entity_id"]
    assert "No vessel matches" in lite.cli("vessel", company, exit_code=None).output
