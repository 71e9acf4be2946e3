"""Answers as flat tables, for `formats` to write."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import BinaryIO

import polars as pl

from ebisu_analysis import given, party_leads, vessels
from ebisu_analysis.conflicts import Described
from ebisu_analysis.fleet_check import Answer
from ebisu_analysis.fleet_file import FleetFile
from ebisu_analysis.leads import Lead
from ebisu_analysis.reports import EVIDENCE
from ebisu_analysis.screening import Hit, PartyHit
from ebisu_analysis.versions import Versions
from ebisu_analysis.vessels import Brief
from ebisu_core import Format
from ebisu_core.queries import formats
from ebisu_core.queries.typed import distinct
from ebisu_core.slicing import in_parts
from ebisu_core.text import ROW
from ebisu_core.vessels.distinct import to_json

_WHO = ("name", "imo", "flag", "call_sign")


def frame(found: Iterable[Mapping[str, object]], columns: Sequence[str]) -> pl.DataFrame:
    lines = ([_cell(row.get(column)) for column in columns] for row in found)
    parts = [
        pl.DataFrame(part, list(columns), orient="row", infer_schema_length=None)
        for part in in_parts(lines)
    ]
    nothing = pl.DataFrame(schema=dict.fromkeys(columns, pl.Null))
    return pl.concat([nothing, *parts], how="vertical_relaxed").cast({pl.Null: pl.String})


def conflicts(found: Iterable[Described]) -> pl.DataFrame:
    """A line for each vessel. Those of one conflict share its number."""
    lines = (
        {"conflict": number, **conflict, **entry}
        for number, conflict in enumerate(found, 1)
        for entry in conflict["entries"]
    )
    return frame(lines, ("conflict", "kind", "description", *_WHO, *EVIDENCE))


def hits(found: Iterable[Hit], versions: Versions) -> pl.DataFrame:
    """A line for each pair of a listing and another list's vessel. Leads have the same shape."""
    side = ("hull_id", *_WHO, "state", "in_force_until", "caveats", *EVIDENCE)
    lines = (
        {**_prefixed("listed", listed), **other}
        for hit in found
        for listed in hit["listed_on"]
        for other in hit["also_on"]
    )
    table = frame(lines, ("matched_on", "reasons", *(f"listed_{name}" for name in side), *side))
    return _with_lists(table, versions)


def party_hits(found: Iterable[PartyHit], versions: Versions) -> pl.DataFrame:
    """A line for each party of each hull."""
    lines = (
        {**hit, **lead, "authorised": list(map(_cite, hit["authorised"]))}
        for hit in found
        for lead in hit["party_leads"]
    )
    about = ("party", "roles", "sources", "is_current", "reason")
    return _with_lists(frame(lines, ("hull_id", *_WHO[:3], "authorised", *about)), versions)


def fleet(file: FleetFile, answers: Iterable[Answer], versions: Versions) -> pl.DataFrame:
    """A line for each answer, in their order: the user's own cells, then what was found."""
    return beside_own(file, flat(file, answers), versions)


def beside_own(file: FleetFile, lines: pl.DataFrame, versions: Versions) -> pl.DataFrame:
    """The same, from the lines that `flat` has made."""
    found = _with_lists(lines, versions)
    own = file.table.rename({ROW: "row", **_renamed(file.table.columns, found.columns)})
    numbers = found.select(pl.col("row").cast(own["row"].dtype))
    return numbers.join(own, on="row", maintain_order="left").hstack(found.drop("row"))


def xlsx(versions: Versions, *, in_memory: bool = True) -> Format:
    """A workbook that says what was checked even if nothing was found."""

    def write(frames: Iterator[pl.DataFrame], file: BinaryIO) -> None:
        facts = [(name, line) for name, lines in _checked(versions).items() for line in lines]
        checked = pl.DataFrame(facts, ["about", "value"], orient="row")
        tables = {"answers": pl.concat(frames), "checked": checked}
        formats.write_workbook(tables, file, in_memory=in_memory)

    return Format("xlsx", write, is_text=False)


def _with_lists(table: pl.DataFrame, versions: Versions) -> pl.DataFrame:
    """Each line says when it was checked and against what, so that it can be handed on alone."""
    facts = _checked(versions).items()
    return table.with_columns(**{name: pl.lit(_cell(lines), pl.String) for name, lines in facts})


def _checked(versions: Versions) -> dict[str, list[str]]:
    lists = vessels.lists_in_words(versions.parties_checked_against)
    return {
        "checked_on": [str(versions.today)],
        "checked_for": [str(versions.day or "the current versions")],
        "checked_against": lists or ["no IUU or sanctions list"],
        "checked_caveats": versions.caveats(),
    }


def _renamed(headers: Sequence[str], ours: Sequence[str]) -> dict[str, str]:
    """A user's `listed` or `name` must not pass for the answer."""
    taken, names = {*headers, *ours}, {}
    for header in (header for header in headers if header in ours):
        names[header] = header
        while names[header] in taken:
            names[header] = f"your_{names[header]}"
        taken.add(names[header])
    return names


def flat(file: FleetFile, answers: Iterable[Answer]) -> pl.DataFrame:
    """What was found, a line for each answer."""
    read = {field for _, field in file.columns}
    lines = (
        {
            **answer,
            **_prefixed("given", answer["given"]),
            "listed_on": list(map(_cite, answer["listed_on"])),
            "authorised": list(map(_cite, answer["authorised"])),
            "also_on": list(map(_cite, answer["also_on"])),
            "leads": list(map(_cite_lead, answer["leads"])),
            "party_leads": list(map(party_leads.in_words, answer["party_leads"])),
            "candidates": list(map(_cite_lead, answer["candidates"])),
        }
        for answer in answers
    )
    fields = distinct([*_WHO, *(field for field in given.FIELDS if field in read)])
    return frame(
        lines,
        (
            *("row", "listed", "match", *_WHO[:3], "hull_id"),
            *("listed_on", "leads", "party_leads", "authorised", "also_on", "candidates"),
            *("confirmation_count", "risk_score", "risk_reasons", "problems", "caveats"),
            *(f"given_{column}" for column in fields),
        ),
    ).cast({"row": pl.Int64, "confirmation_count": pl.Int64, "risk_score": pl.Float64})


def _cite(vessel: Brief, *remarks: str) -> str:
    said = ", ".join([vessel["name"] or "no name", vessels.in_words(vessel), *remarks])
    place = f"{vessels.dated(vessel)}, {vessel['file_name']} row {vessel['row']}"
    return f"{vessel['source']}: {said} ({place})"


def _cite_lead(lead: Lead) -> str:
    return _cite(lead, f"hull {lead['hull_id']}", *lead["reasons"])


def _prefixed(prefix: str, row: Mapping[str, object]) -> dict[str, object]:
    return {f"{prefix}_{column}": value for column, value in row.items()}


def _cell(value: object) -> object:
    if not isinstance(value, (list, dict)):
        return value
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        are_sentences = all(item.endswith(".") for item in value)
        return (" " if are_sentences else "; ").join(value) or None
    return to_json(value)
