"""Which column holds which field, judged by its header and by its values.

A slot is what a column can be mapped to: a canonical field, or one part of an authorisation.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

from ebisu_authoring.profiles import Profile
from ebisu_core.text import fold
from ebisu_core.vessels import measures, vocabulary
from ebisu_core.vessels.fields import FIELDS, NUMBER_KINDS, PERIOD_FIELDS, Kind

PERIOD_PARTS = PERIOD_FIELDS["authorizations"]
KINDS: dict[str, Kind] = FIELDS | {"scope": "text", "from": "date", "to": "date"}

#: The share of valid values that a column needs besides the right header.
_WITH_HEADER: dict[Kind, float] = {
    **dict.fromkeys((*NUMBER_KINDS, "year", "date", "status"), 0.7),
    **dict.fromkeys(("imo", "mmsi", "flag", "call_sign"), 0.3),
}
#: The share that is proof without a header. One in ten seven-digit numbers passes for an IMO.
_WITHOUT_HEADER: dict[Kind, float] = {"imo": 0.6, "mmsi": 0.95, "flag": 0.9, "gear": 0.8}
#: Fewer distinct values than this say nothing of what a column holds.
_FEWEST = 3
_SCHEMES = {"length_m": ("LOA", "LBP", "registered"), "gross_tonnage": ("GT", "GRT")}


@dataclass(frozen=True)
class Guess:
    column: Profile
    reason: str
    #: One for the whole column, or the column that holds one for each row.
    unit: str | Profile | None = None
    scheme: str | Profile | None = None
    #: The key to read, if its cells hold records.
    pick: str | None = None


def guess(columns: Sequence[Profile]) -> dict[str, Guess]:
    """A column for each field, and for each part of an authorisation, that seems to have one."""
    found: dict[str, Guess] = {}
    tries: list[tuple[str, Callable[[str, Sequence[Profile]], Guess | None]]] = [
        *product(vocabulary.SLOTS, [_by_header]),
        *product(vocabulary.SLOTS, [_by_values]),
        ("registry_id", partial(_any_code, found)),
    ]
    for slot, method in tries:
        taken = [guessed.column for guessed in found.values()]
        free = [c for c in columns if c not in taken and not vocabulary.rules_out(slot, c.header)]
        if slot not in found and (guessed := method(slot, free)):
            found[slot] = guessed
    if not {"from", "to"} & found.keys():
        found.pop("scope", None)
    for slot in vocabulary.MEASURES.keys() & found.keys():
        found[slot] = _with_unit_and_scheme(slot, found[slot], columns)
    return {slot: found[slot] for slot in KINDS if slot in found}


def _by_header(slot: str, columns: Sequence[Profile]) -> Guess | None:
    kind = KINDS[slot]
    ranks = {
        column: rank
        for column in columns
        if (rank := vocabulary.rank(slot, column.header)) is not None
        and (not len(column.cells) or _values_fit(slot, column))
    }
    best = [column for column, rank in ranks.items() if rank == min(ranks.values())]
    # With several periods in a row, one of them alone would misstate what is in force.
    if not best or (kind == "date" and len(best) > 1):
        return None
    # The first of about equally full columns; but only the publisher's own number has no gaps.
    column = max(best, key=lambda column: round(column.filled, 6 if slot == "registry_id" else 1))
    valid = f", and {column.share_valid(kind):.0%} of values fit" if kind in _WITH_HEADER else ""
    return Guess(column, f"its header{valid}", pick=_key_of_name(column))


def _values_fit(slot: str, column: Profile) -> bool:
    kind = KINDS[slot]
    if column.nested_keys:
        return kind in ("text", "name", "names") and bool(_key_of_name(column))
    if slot == "registry_id":
        return column.is_candidate_key
    return kind not in _WITH_HEADER or column.share_valid(kind) >= _WITH_HEADER[kind]


def _key_of_name(column: Profile) -> str | None:
    named = (key for key in column.nested_keys if vocabulary.names("name", key.split(".")[-1]))
    return min(named, key=lambda key: key.count("."), default=None)


def _by_values(slot: str, columns: Sequence[Profile]) -> Guess | None:
    kind = KINDS[slot]
    if slot == "registry_id":
        numbered = (c for c in columns if vocabulary.is_a_number(c.header))
        keys = (c for c in numbered if c.filled > 0.95 and c.is_candidate_key)
        return next((Guess(key, "a number in every row that seldom repeats") for key in keys), None)
    # Codes of any kind spell countries by chance: NO is Norway, and GT is Guatemala.
    varied = [column for column in columns if len(column.distinct) >= _FEWEST]
    if slot == "name":
        named = filter(_looks_like_names, varied)
        return next((Guess(c, "no header says so, but they look like names") for c in named), None)
    if kind not in _WITHOUT_HEADER:
        return None
    shares = {c: c.share_of_gears if kind == "gear" else c.share_valid(kind) for c in varied}
    column = max(shares, key=shares.__getitem__, default=None)
    if column is None or shares[column] < _WITHOUT_HEADER[kind]:
        return None
    return Guess(column, f"no header says so, but {shares[column]:.0%} of values fit")


def _looks_like_names(column: Profile) -> bool:
    is_varied = column.filled > 0.9 and column.unique > 0.6
    of_people = vocabulary.is_about_people(column.header)
    return is_varied and not of_people and column.share_like_names >= 0.85


def _any_code(found: Mapping[str, Guess], slot: str, columns: Sequence[Profile]) -> Guess | None:
    """For a list that IMO numbers do not identify: the fullest column of codes."""
    if "imo" in found and not found["imo"].column.read("imo").has_nulls():
        return None
    codes = [c for c in columns if c.filled > 0.95 and c.is_candidate_key]
    fullest = sorted(codes, key=lambda column: -column.filled)
    return next((Guess(c, "no header says so, but each vessel has a code") for c in fullest), None)


def _with_unit_and_scheme(slot: str, guessed: Guess, columns: Sequence[Profile]) -> Guess:
    """Adds the unit and the scheme, from a column beside it or else from its header."""
    said = vocabulary.words(guessed.column.header).split()
    units = measures.UNITS.get(KINDS[slot], {})
    schemes = {word: s for word, s in measures.SCHEMES.items() if s in _SCHEMES.get(slot, ())}
    beside = [c for c in columns if vocabulary.says(c.header, vocabulary.MEASURES[slot])]

    def part(label: str, known: dict[str, str]) -> str | Profile | None:
        for column in beside:
            if vocabulary.says(column.header, label) and any(
                fold(text) in known for text in column.distinct
            ):
                return column
        named = {known[word] for word in said if word in known}
        return named.pop() if len(named) == 1 else None

    unit = part(vocabulary.UNIT, units)
    return replace(
        guessed, unit=None if unit in ("m", "kW") else unit, scheme=part(vocabulary.SCHEME, schemes)
    )
