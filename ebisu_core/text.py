"""Text rules that every layer shares."""

import unicodedata
from collections.abc import Mapping
from functools import lru_cache

#: The column of a parsed table that holds each row's number, as a spreadsheet would show it.
ROW = "_row"


@lru_cache(maxsize=4096)
def fold(label: str) -> str:
    """A header or label without its case, spacing and punctuation: `IMO #` is `imo`."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", label).casefold()))


def count(number: int, noun: str, plural: str | None = None) -> str:
    """`1 row`, `2,236 rows`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def rewritten(counts: Mapping[str, int]) -> str:
    """What a rebuild had to change: `rewrote spans (3), changes (1)`."""
    said = ", ".join(f"{what} ({number:,})" for what, number in counts.items() if number)
    return f"rewrote {said}" if said else "nothing came out differently"
