"""Companies on BADDIE lists, found by any of their names."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection

from ebisu_analysis.parties import Keyed
from ebisu_analysis.reports import Evidence, evidence
from ebisu_analysis.versions import Versions
from ebisu_core.queries.typed import grouped, rows, rows_for
from ebisu_core.store.tables import block_of


class Company(Evidence):
    name: str
    #: Its name or alias that matched.
    party: str
    programs: list[str]
    #: The version that was asked for has it.
    in_force: bool


class _Span(Evidence):
    party_key: str
    party: str
    entity_id: int
    name: str
    fields: dict[str, Any]
    since: int
    until: int | None


def called(
    connection: Connection, versions: Versions, keys: Iterable[str]
) -> dict[str, list[Company]]:
    """Those that are or were listed under each of these keys."""
    query = """
        SELECT p.party_key, p.party, h.entity_id, h.name, h.fields, h.since, h.until,
            h.source, h.valid_from AS data_date, h.file_name, h.row_number AS "row"
        FROM report_parties p JOIN entity_history h ON h.report_id = p.report_id
        WHERE p.party_key IN :keys ORDER BY h.since, h.report_id"""
    spans = rows_for(connection, _Span, query, keys if versions.company_lists else ())
    listed = (span for span in spans if span["source"] in versions.company_lists)
    return {
        key: [_company(own, versions) for own in grouped(some, lambda s: s["entity_id"]).values()]
        for key, some in grouped(listed, lambda span: span["party_key"]).items()
    }


def shared_keys(connection: Connection, versions: Versions) -> list[str]:
    """The keys of listed companies that are also some vessel's party."""
    query = """SELECT DISTINCT c.party_key FROM report_parties c
        WHERE c.report_id BETWEEN :first AND :last
            AND EXISTS (SELECT 1 FROM vessel_parties v WHERE v.party_key = c.party_key)"""
    blocks = (block_of(version["source_id"]) for version in versions.company_lists.values())
    found = (rows(connection, Keyed, query, first=block[0], last=block[-1]) for block in blocks)
    return [row["party_key"] for some in found for row in some]


def _company(spans: list[_Span], versions: Versions) -> Company:
    version = versions.company_lists[spans[0]["source"]]
    moment = version["moment"]
    standing = [s for s in spans if s["since"] <= moment < (s["until"] or moment + 1)]
    span = (standing or spans)[-1]
    programs = span["fields"].get("programs") or []
    return {
        "name": span["name"],
        "party": span["party"],
        "programs": programs if isinstance(programs, list) else [programs],
        "in_force": bool(standing),
        **evidence(span),
        "data_date": version["data_date"] if standing else span["data_date"],
    }
