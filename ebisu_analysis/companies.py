"""Companies on BADDIE lists, found by any of their names."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection

from ebisu_analysis.parties import Keyed
from ebisu_analysis.reports import Evidence, evidence
from ebisu_analysis.versions import Versions
from ebisu_core.queries.typed import grouped, rows, rows_for
from ebisu_core.store.tables import block_of
from ebisu_core.vessels.party_rows import ITSELF


class Company(Evidence):
    name: str
    #: Its name or alias that matched.
    party: str
    programs: list[str]
    #: The version that was asked for has it.
    in_force: bool


class _Name(Keyed):
    report_id: int
    party: str


class _Span(Evidence):
    report_id: int
    entity_id: int
    name: str | None
    fields: dict[str, Any]
    since: int
    until: int | None


def called(
    connection: Connection, versions: Versions, keys: Iterable[str]
) -> dict[str, list[Company]]:
    """Those that are or were listed under each of these keys."""
    query = """SELECT report_id, party_key, party FROM report_parties
        WHERE party_key IN :keys AND role = :role"""
    names = rows_for(connection, _Name, query, keys if versions.company_lists else (), role=ITSELF)
    query = """
        SELECT report_id, entity_id, name, fields, since, until,
            source, valid_from AS data_date, file_name, row_number AS "row"
        FROM entity_history WHERE report_id IN :keys AND category = 'BADDIE'"""
    found = rows_for(connection, _Span, query, (name["report_id"] for name in names))
    spans = grouped(found, lambda span: span["report_id"])

    def companies(alike: list[_Name]) -> list[Company]:
        named = (
            (span, name["party"]) for name in alike for span in spans.get(name["report_id"], ())
        )
        by_id = grouped(named, lambda pair: pair[0]["entity_id"])
        return [_company(by_id[entity_id], versions) for entity_id in sorted(by_id)]

    return {key: companies(some) for key, some in grouped(names, lambda n: n["party_key"]).items()}


def shared_keys(connection: Connection, versions: Versions) -> list[str]:
    """The keys of listed companies that are also some vessel's party."""
    query = """SELECT DISTINCT c.party_key FROM report_parties c
        WHERE c.report_id BETWEEN :first AND :last
            AND EXISTS (SELECT 1 FROM report_parties v
                WHERE v.party_key = c.party_key AND v.role <> c.role)"""
    blocks = (block_of(version["source_id"]) for version in versions.company_lists.values())
    found = (rows(connection, Keyed, query, first=block[0], last=block[-1]) for block in blocks)
    return [row["party_key"] for some in found for row in some]


def _company(named: list[tuple[_Span, str]], versions: Versions) -> Company:
    """As the version that was asked for has it, or else as it last was."""
    version = versions.company_lists[named[0][0]["source"]]

    def stands(span: _Span) -> bool:
        moment = version["moment"]
        return span["since"] <= moment and (span["until"] is None or span["until"] > moment)

    span, party = max(named, key=lambda pair: (stands(pair[0]), pair[0]["since"]))
    programs = span["fields"].get("programs") or []
    return {
        "name": span["name"] or party,
        "party": party,
        "programs": programs if isinstance(programs, list) else [programs],
        "in_force": stands(span),
        **evidence(span),
        "data_date": version["data_date"] if stands(span) else span["data_date"],
    }
