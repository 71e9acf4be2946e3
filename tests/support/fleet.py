"""Invented vessels, as rows of a `table` source."""

import csv
import io

NAMES = [
    "ALFA",
    "BRAVO",
    "CHARLIE",
    "DELTA",
    "ECHO",
    "FOXTROT",
    "GOLF",
    "HOTEL",
    "INDIA",
    "JULIETT",
    "KILO",
    "LIMA",
    "MIKE",
    "NOVEMBER",
    "OSCAR",
    "PAPA",
    "QUEBEC",
    "ROMEO",
    "SIERRA",
    "TANGO",
]

HEADERS = ["Id", "Name", "IMO", "Flag", "Call sign", "Length", "Owner", "From", "To"]

#: The entry in sources.yaml that reads these rows.
TABLE = {
    "plugin": "table",
    "category": "RFMO",
    "columns": {
        "registry_id": "Id",
        "name": "Name",
        "imo": "IMO",
        "flag": "Flag",
        "call_sign": "Call sign",
        "length_m": "Length",
        "owner": "Owner",
        "authorizations": {"from": "From", "to": "To"},
    },
}


def imo(number):
    """A valid IMO number, different for each `number`."""
    digits = str(100_000 + number)
    return digits + str(sum(int(d) * (7 - place) for place, d in enumerate(digits)) % 10)


def vessel(number, **cells):
    name = NAMES[number] if number < len(NAMES) else f"BOAT {number}"
    row = [f"R{number}", name, imo(number), "ESP", f"EA{number:03}", f"{20 + number % 60}.5"]
    row += ["Example Fishing", "2024-01-15", "2026-12-31"]
    return dict(zip(HEADERS, row, strict=True)) | cells


def fleet(size=20):
    return [vessel(number) for number in range(size)]


def edit(rows, name, **cells):
    return [row | cells if row["Name"] == name else row for row in rows]


def without(rows, *names):
    return [row for row in rows if row["Name"] not in names]


def as_csv(rows, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(
        text, list(rows[0]) if rows else HEADERS, **{"lineterminator": "\n"} | dialect
    )
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
