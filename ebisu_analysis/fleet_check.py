"""Answers for each row of a user's own list: listed, authorised, confirmed, risky?"""

from collections.abc import Mapping

from sqlalchemy import Connection

from ebisu_analysis import entries, history, leads
from ebisu_core.queries import confirmations, hulls, reports
from ebisu_core.queries.rows import Row, distinct, grouped
from ebisu_core.queries.versions import Versions, is_baddie

FOUND, NOT_FOUND, UNIDENTIFIED = "found", "not found", "cannot be identified"

#: A CIVIL_SOCIETY list vouches for a vessel, but cannot authorise it.
_AUTHORITIES = ("RFMO", "INTERGOV", "COUNTRY")
_IDENTITY = ("name_key", "flag", "call_sign")
_VERDICTS = {
    entries.IN_FORCE: "listed",
    entries.NOT_IN_FORCE: "formerly listed",
    entries.REMOVED: "formerly listed",
    entries.LATER: "on a later list",
}


def check(
    connection: Connection, versions: Versions, clues: list[Row], weights: Mapping[str, float]
) -> list[Row]:
    """An answer for each clue from `fleet_file`, in their order."""
    by_identity = _by_identity(connection, versions, clues)
    wanted = {*distinct(clues, "imo"), *(name for names in by_identity for name in names)}
    ships = hulls.gather(connection, versions, wanted)
    matches = [_match(clue, names, ships) for clue, names in zip(clues, by_identity, strict=True)]
    histories = [ships[reference] if reference else [] for _, reference in matches]

    known = _entries(ships, versions)
    confirmed = confirmations.of_ships(connection, ships)
    sought = dict(enumerate(map(leads.Marks.of, histories, clues)))
    alike = leads.find(connection, versions, sought, listed=True)
    vague = {
        place: sought[place] for place, (match, _) in enumerate(matches) if match == UNIDENTIFIED
    }
    candidates = leads.find(connection, versions, vague, listed=False)
    caveats = versions.caveats()
    answers = []
    for place, (clue, (match, reference)) in enumerate(zip(clues, matches, strict=True)):
        found, own = histories[place], known.get(reference or "", [])
        as_given = [r for r in found if r["in_force"] and r["name_key"] == clue["name_key"]]
        shown = hulls.label(as_given or found) if found else {}
        listings = [entries.brief(entry) for entry in own if is_baddie(entry)]
        authorised = [e for e in own if e["in_force"] and e["category"] in _AUTHORITIES]
        identities = confirmed.get(reference or "", [])
        answers.append(
            {
                "row": clue["row"],
                "given": clue["given"],
                "match": match,
                "reference": reference,
                "imo": reference if reference and hulls.is_imo(reference) else clue["imo"],
                "name": shown.get("name"),
                "flag": shown.get("flag"),
                "listed": verdict(listings, alike[place], versions, match != UNIDENTIFIED),
                "listed_on": listings,
                "leads": alike[place],
                "candidates": candidates.get(place, []),
                "authorised": list(map(entries.brief, authorised)),
                "also_on": [
                    entries.brief(e) for e in own if not is_baddie(e) and e not in authorised
                ],
                "confirmation_count": identities[0]["confirmation_count"] if identities else 0,
                "confirmations": identities,
                **(history.risk_of(found, weights) if found else _NO_RISK),
                "problems": clue["problems"] + _doubts(clue, found, by_identity[place], match),
                "caveats": caveats,
            }
        )
    return answers


_NO_RISK: Row = {"risk_score": None, "risk_reasons": []}


def verdict(listings: list[Row], alike: list[Row], versions: Versions, identified: bool) -> str:
    """Whether a ship is listed. `not listed` is said only when it has really been checked."""
    if listings:
        return _VERDICTS[listings[0]["state"]]
    if alike:
        return "unconfirmed lead"
    return "not listed" if identified and versions.can_clear else "unknown"


def _by_identity(connection: Connection, versions: Versions, clues: list[Row]) -> list[list[str]]:
    """For each clue, the ships that were ever reported with its name, flag and call sign."""
    whole = {_identity(clue) for clue in clues if None not in _identity(clue)}
    signed = reports.find(connection, versions, "call_sign", (sign for _, _, sign in whole))
    alike = [report for report in signed if _identity(report) in whole]
    nameless = (report["vessel_id"] for report in alike if not report["imo"])
    references = hulls.references(connection, versions, nameless)
    ships = {
        identity: sorted({report["imo"] or references[report["vessel_id"]] for report in group})
        for identity, group in grouped(alike, *_IDENTITY).items()
    }
    return [ships.get(_identity(clue), []) for clue in clues]


def _identity(row: Row) -> tuple[str | None, ...]:
    return tuple(row[name] for name in _IDENTITY)


def _match(clue: Row, alike: list[str], ships: Mapping[str, list[Row]]) -> tuple[str, str | None]:
    if clue["imo"] and ships[clue["imo"]]:
        return FOUND, clue["imo"]
    # An IMO number that no list has can still belong to a vessel that they list without one.
    fitting = [name for name in alike if not (clue["imo"] and hulls.is_imo(name))]
    if len(fitting) == 1:
        return FOUND, fitting[0]
    searched = clue["imo"] or (None not in _identity(clue) and not fitting)
    return NOT_FOUND if searched else UNIDENTIFIED, None


def _entries(ships: Mapping[str, list[Row]], versions: Versions) -> dict[str, list[Row]]:
    return {
        reference: entries.ordered(entries.by_vessel(found, versions).values())
        for reference, found in ships.items()
    }


def _doubts(clue: Row, found: list[Row], alike: list[str], match: str) -> list[str]:
    """Why the row could not be identified, or why its IMO number may be the wrong one."""
    doubts = []
    if match == UNIDENTIFIED:
        doubts.append(
            f"its name, flag and call sign fit several ships: {', '.join(alike)}"
            if alike
            else "it needs a valid IMO number, or a name, a flag and a call sign"
        )
    elif clue["imo"] and (others := [n for n in alike if hulls.is_imo(n) and n != clue["imo"]]):
        doubts.append(f"its name, flag and call sign are reported under IMO {', '.join(others)}")
    if found and clue["name_key"] and clue["name_key"] not in leads.Marks.of(found).all_names:
        doubts.append("no list has this name for this IMO number")
    return doubts
