"""Trygg Mat Tracking's Combined IUU Vessel List: every body's listings, past and present."""

from itertools import pairwise

import polars as pl

from ebisu_core import Column, Constant, Declaration, File, Layout, Listing, hookimpl, read_table

from . import cells

BODIES = (
    *("CCAMLR", "CCSBT", "GFCM", "IATTC", "ICCAT", "INTERPOL", "IOTC"),
    *("NAFO", "NEAFC", "NPFC", "SEAFO", "SIOFA", "SPRFMO", "WCPFC"),
)


@hookimpl
def parse(file: File) -> pl.DataFrame:
    """A `Reason` follows each body's column. Those move, so each is named after its body."""
    table = read_table(file.data, expected=["CurrentlyListed", "RFMOName", *BODIES])
    pairs = pairwise(table.columns)
    return table.rename(
        {name: f"{body} Reason" for body, name in pairs if name.startswith("Reason")}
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
        "imo": "IMO",
        "flag": "Flag",
        "call_sign": Column("IRCS", convert=cells.call_sign),
        "mmsi": Column("MMSI", convert=cells.first),
        "registration": Column("NNR", "Name", convert=cells.registration),
        "vessel_type": "VesselType",
        "gear": "GearType",
        "length_m": Column("Length", convert=cells.agreed),
        "gross_tonnage": Column("GT", convert=cells.agreed, scheme="GT"),
        "year_built": Column("YearOfBuild", convert=cells.year),
        "owner": Column("OwnerName", convert=cells.companies),
        "operator": Column("OperatorName", convert=cells.companies),
        "previous_names": Column("Name", "RFMOName", convert=cells.other_names),
        "status": "CurrentlyListed",
        "listings": [listing(body) for body in BODIES],
    },
    extras={
        "reported_call_signs": Column("IRCS", convert=cells.if_several, kind="list"),
        "reported_mmsis": Column("MMSI", convert=cells.if_several, kind="list"),
        "reported_registrations": Column("NNR", convert=cells.if_several, kind="list"),
        "reported_lengths": Column("Length", convert=cells.if_several, kind="list"),
        "reported_tonnages": Column("GT", convert=cells.if_several, kind="list"),
        "reported_years": Column("YearOfBuild", convert=cells.if_several, kind="list"),
        "deadweight_t": Column("DWT", convert=cells.agreed, kind="number"),
        "depth_m": Column("Depth", convert=cells.agreed, kind="length"),
        "shipyard": "BuiltIn",
        "vessel_status": Column("VesselStatus", kind="list"),
    },
    decimal_mark=".",
)

declaration = Declaration(
    category="BADDIE",
    publisher="Trygg Mat Tracking (Combined IUU Vessel List)",
    download="https://iuu-vessels.org",
    layouts=[combined],
    # Many listed vessels have no known flag, and many no more than a name.
    key=["imo", "call_sign", "registration", "name"],
)
