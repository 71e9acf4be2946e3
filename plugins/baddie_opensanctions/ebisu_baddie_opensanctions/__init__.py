"""The sanctioned vessels among OpenSanctions' FollowTheMoney entities."""

import json

from ebisu_core import Column, Declaration, File, Layout, hookimpl

from .entities import read_vessels


def values(*cells: str | None) -> list[str]:
    """Each property is a list, since the lists behind a vessel differ."""
    return [value for cell in cells if cell for value in json.loads(cell)]


def first(header: str) -> Column:
    return Column(header, convert=lambda cell: values(cell)[0])


def others(header: str) -> Column:
    return Column(header, convert=lambda cell: values(cell)[1:], kind="list")


def every(header: str) -> Column:
    return Column(header, convert=values, kind="list")


def agreed(cell: str) -> str | None:
    """Nothing says which of several values is the present one."""
    return found[0] if len(found := values(cell)) == 1 else None


def other_flags(flags: str | None, past: str | None) -> list[str]:
    return values(past) if len(values(flags)) == 1 else values(flags, past)


def other_names(caption: str | None, *cells: str | None) -> list[str]:
    return [name for name in values(*cells) if name.casefold() != (caption or "").casefold()]


def name(caption: str | None, *cells: str | None) -> str | None:
    """The caption is the name that OpenSanctions chose, or for want of one the IMO number."""
    return caption if values(*cells) else None


def companies(cell: str) -> str:
    return "; ".join(values(cell))


def is_sanctioned(topics: str) -> bool:
    """Not `sanction.linked`, `sanction.counter`, `mare.detained` or `mare.shadow`."""
    return "sanction" in values(topics.casefold())


def listing(_: str, programs: str | None) -> dict[str, str]:
    """The topic is the listing: OpenSanctions takes it away when a vessel's sanctions end."""
    return {"body": "OpenSanctions", "reason": ", ".join(values(programs))}


NAMES = ("caption", "name", "alias", "previousName", "weakAlias")

vessels = Layout(
    {
        "name": Column(*NAMES, convert=name),
        "imo": first("imoNumber"),
        "flag": Column("flag", convert=agreed),
        "call_sign": first("callSign"),
        "mmsi": first("mmsi"),
        "registration": first("registrationNumber"),
        "port": Column("registrationPort", convert=agreed),
        "vessel_type": Column("type", convert=agreed),
        "gross_tonnage": Column("grossRegisteredTonnage", convert=agreed, scheme="GRT"),
        "year_built": first("buildDate"),
        "owner": Column("owner", convert=companies),
        "operator": Column("operator", convert=companies),
        "previous_names": Column(*NAMES, convert=other_names),
        "previous_flags": Column("flag", "pastFlags", convert=other_flags),
        "listings": Column("topics", "programId", convert=listing),
    },
    extras={
        "entity": "id",
        "other_imos": others("imoNumber"),
        "other_call_signs": others("callSign"),
        "other_mmsis": others("mmsi"),
        "other_registrations": others("registrationNumber"),
        "previous_owners": every("previousOwner"),
        "topics": every("topics"),
        "datasets": every("datasets"),
    },
    only=Column("topics", convert=is_sanctioned),
    decimal_mark=".",
)

declaration = Declaration(
    category="BADDIE",
    publisher="OpenSanctions (CC BY-NC 4.0: not for commercial use)",
    download="https://data.opensanctions.org/datasets/latest/maritime/entities.ftm.json",
    origin="sanctions_lists",
    max_age_days=30,
    layouts=[vessels],
    # An entity gets a new id when OpenSanctions merges it, so that is no `registry_id`.
    key=["imo", "entity", "mmsi", "name"],
)


@hookimpl
def parse(file: File) -> list[dict[str, object]] | None:
    return read_vessels(file.data) if b'"schema"' in file.data[:100_000] else None
