"""Trygg Mat Tracking's Combined IUU Vessel List: every body's listings, past and present."""

from __future__ import annotations

from collections.abc import Generator
from typing import TYPE_CHECKING

from ebisu_core import Column, Constant, Declaration, File, Layout, Listing, Source, hookimpl

from . import cells

if TYPE_CHECKING:
    import polars as pl

    from ebisu_core import FileLayout

BODIES = (
    *("CCAMLR", "CCSBT", "GFCM", "IATTC", "ICCAT", "INTERPOL", "IOTC"),
    *("NAFO", "NEAFC", "NPFC", "SEAFO", "SIOFA", "SPRFMO", "WCPFC"),
)


def listing(body: str) -> Listing:
    return Listing(
        body=Constant(body),
        start=Column(body, convert=cells.start, optional=True),
        end=Column(body, convert=cells.end, optional=True),
        reason=Column(f"{body} Reason", optional=True),
    )


combined = Layout(
    {
        "name": Column("Name", convert=cells.name),
        "imo": Column("IMO", convert=cells.first),
        "flag": "Flag",
        "call_sign": Column("IRCS", convert=cells.call_sign),
        "mmsi": Column("MMSI", convert=cells.first),
        "registration": Column("NNR", "Name", convert=cells.registration),
        "vessel_type": "VesselType",
        "gear": "GearType",
        "length_m": Column("Length", convert=cells.as_published),
        "gross_tonnage": Column("GT", convert=cells.tons, scheme="GT"),
        "year_built": Column("YearOfBuild", convert=cells.year),
        "owner": Column("OwnerName", convert=cells.companies),
        "operator": Column("OperatorName", convert=cells.companies),
        "previous_names": Column("Name", "RFMOName", convert=cells.other_names),
        "status": "CurrentlyListed",
        "listings": [listing(body) for body in BODIES],
    },
    extras={
        "reported_imos": Column("IMO", convert=cells.if_several, kind="list"),
        "reported_call_signs": Column("IRCS", convert=cells.call_signs, kind="list"),
        "reported_mmsis": Column("MMSI", convert=cells.if_several, kind="list"),
        "reported_registrations": Column("NNR", convert=cells.if_several, kind="list"),
        "reported_lengths": Column("Length", convert=cells.if_several, kind="list"),
        "reported_tonnages": Column("GT", convert=cells.if_several, kind="list"),
        "reported_years": Column("YearOfBuild", convert=cells.if_several, kind="list"),
        "deadweight_t": Column("DWT", convert=cells.whole_tons, kind="measure"),
        "depth_m": Column("Depth", convert=cells.as_published, kind="length"),
        "shipyard": "BuiltIn",
        "vessel_status": Column("VesselStatus", kind="list"),
    },
    decimal_mark=".",
)

declaration = Declaration(
    category="BADDIE",
    publisher="Trygg Mat Tracking (Combined IUU Vessel List)",
    download="https://iuu-vessels.org",
    origin="iuu_lists",
    max_age_days=180,
    layouts=[combined],
    # Many listed vessels have no known flag, and many no more than a name.
    key=["imo", "call_sign", "registration", "name"],
)


@hookimpl
def parse(file: File, source: Source) -> pl.DataFrame:
    # Polars is slow to import, and most runs meet no new file.
    from .bodies import read_with_reasons

    return read_with_reasons(file, source, BODIES)


@hookimpl(wrapper=True)
def normalize(
    rows: pl.DataFrame, layout: FileLayout
) -> Generator[None, pl.DataFrame, pl.DataFrame]:
    from .bodies import with_new_bodies

    return with_new_bodies((yield), rows, layout)
