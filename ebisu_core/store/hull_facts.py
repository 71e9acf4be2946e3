"""Reads what the sources have said of some vessels, in the form in which evidence is weighed."""

import json
from collections import defaultdict
from typing import Any

import polars as pl
from sqlalchemy import Connection

from ebisu_core.hulls import names
from ebisu_core.hulls.evidence import Facts
from ebisu_core.store import bulk
from ebisu_core.store.tables import ReportFields, Span
from ebisu_core.vessels.identifiers import identifiers
from ebisu_core.vessels.parties import named_in


def last_imo(rows: pl.DataFrame) -> pl.Expr:
    """The IMO number that each row's vessel had last."""
    imo = pl.col("imo")
    if rows["vessel_id"].n_unique() == len(rows):
        return imo
    return imo.sort_by(imo.is_not_null(), "since", "imo").last().over("vessel_id")


def read(connection: Connection, vessel_ids: pl.Series) -> dict[int, Facts]:
    """Reports under a vessel's earlier IMO number are left out: they are another hull's."""
    known: dict[int, Facts] = defaultdict(Facts)
    if len(vessel_ids):
        spans = bulk.read(connection, Span, vessel_ids.alias("vessel_id"))
        fields = bulk.read(connection, ReportFields, spans["report_id"])
        reports = spans.join(fields, on="report_id")
        reports = reports.filter((pl.col("imo") == last_imo(reports)).fill_null(True))
        _add_names(known, reports)
        _add_particulars(known, reports)
        _add_identifiers(known, reports)
    return known


def _add_names(known: dict[int, Facts], reports: pl.DataFrame) -> None:
    named = [
        (vessel_id, [name] if name else [], json.loads(former or "[]"))
        for vessel_id, name, former in reports["vessel_id", "name", "previous_names"].rows()
    ]
    forms = names.forms(cell for _, own, former in named for cell in own + former)
    for vessel_id, own, former in named:
        known[vessel_id].names.update(form for cell in own for form in forms[cell])
        known[vessel_id].former_names.update(form for cell in former for form in forms[cell])


def _add_particulars(known: dict[int, Facts], reports: pl.DataFrame) -> None:
    columns = ("owner", "previous_flags", "flag", "length_m", "gross_tonnage", "year_built")
    for vessel_id, owners, former_flags, *values in reports["vessel_id", *columns].rows():
        facts = known[vessel_id]
        facts.owners.update(party.key for party in named_in(owners or ""))
        facts.former_flags.update(json.loads(former_flags or "[]"))
        sets: list[set[Any]] = [facts.flags, facts.lengths, facts.tonnages, facts.years_built]
        for held, value in zip(sets, values, strict=True):
            if value:
                held.add(value)


def _add_identifiers(known: dict[int, Facts], reports: pl.DataFrame) -> None:
    weighed = reports.unique("report_id").with_columns(imo=None, external_marking=None)
    given = identifiers(weighed).join(reports.select("report_id", "vessel_id"), on="report_id")
    for vessel_id, field, register, form, main in given[
        "vessel_id", "field", "register", "form", "main"
    ].rows():
        facts = known[vessel_id]
        if register:
            facts.numbers.add((register, form))
        elif field == "call_sign":
            (facts.call_signs if main else facts.former_call_signs).add(form)
        elif field == "mmsi":
            facts.mmsis.add(form)
        elif field == "registration":
            facts.registrations.add(form)
