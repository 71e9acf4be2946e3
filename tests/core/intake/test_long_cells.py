"""A very long cell never costs the file, though a database can index only a short value."""

import random
import string

from ebisu_core.vessels.fields import FIELDS, PERIOD_FIELDS


def test_a_row_with_200_000_characters_in_each_cell_is_imported(project):
    # Letters at random, since PostgreSQL would compress a repeated one to fit its index.
    cell = "".join(random.Random(0).choices(string.ascii_uppercase, k=200_000))
    fields = [name for name in FIELDS if name not in ("registry_id", *PERIOD_FIELDS)]
    columns = {"registry_id": "Id", "authorizations": {"scope": "Long", "to": "Long"}}
    source = {"plugin": "table", "category": "RFMO", "extras": {"remark": "Long"}}
    project.configure({"a": source | {"columns": columns | dict.fromkeys(fields, "Long")}})
    project.load(f'Id,Long\n1,"{cell}"\n2,{"-" * 200_000}x\n', "2025-01-01")
    first, _ = sorted(project.vessels(), key=lambda vessel: vessel["registry_id"])
    assert (first["extras"]["remark"], first["name"]) == (cell, None)
