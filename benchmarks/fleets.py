"""Invented fleets in the PNA layout, and the versions that follow them."""

import random
import string
from collections.abc import Iterator
from datetime import date, timedelta

import polars as pl

_SYLLABLES = [consonant + vowel for consonant in "BDFGHKLMNPRSTVY" for vowel in "AEIOU"]
_FLAGS = ["CN", "EC", "ES", "FM", "JP", "KI", "KR", "MH", "NR", "PA", "PG", "PH", "TW", "US", "VU"]
_TYPES = ["Single Purse Seiner", "Longliner", "Reefer Carrier", "Bunker", "Pole and Line"]


class Fleet:
    """Its identifiers come in no order, and nearly every name and number is distinct."""

    def __init__(self, seed: int, rows: int, other_columns: int = 0) -> None:
        self._chance = random.Random(seed)
        self._other_columns = other_columns
        self._numbers = iter(self._chance.sample(range(3 * rows + 1000), 3 * rows))
        self._hulls = iter(self._chance.sample(range(100_000, 999_999), min(3 * rows, 899_000)))
        self.rows = self._vessels(rows)
        #: How many vessels each next version updates. Half as many come, and half as many go.
        self.updated = rows // 100
        self.replaced = rows // 200

    def advance(self) -> None:
        """Renames or reflags 1% of the vessels, removes 0.5% and adds 0.5%."""
        places = self._chance.sample(range(len(self.rows)), self.updated + self.replaced)
        gone, renamed, reflagged = places[: self.replaced], *_halves(places[self.replaced :])
        place, flag = pl.int_range(pl.len()), pl.col("Flag State")
        next_flag = flag.replace_strict(_FLAGS, [*_FLAGS[1:], _FLAGS[0]])
        name = pl.col("Vessel Name")
        kept = self.rows.with_columns(
            pl.when(place.is_in(renamed)).then("NEW " + name).otherwise(name).alias("Vessel Name"),
            pl.when(place.is_in(reflagged)).then(next_flag).otherwise(flag).alias("Flag State"),
        ).filter(~place.is_in(gone))
        self.rows = pl.concat([kept, self._vessels(self.replaced)])

    def _vessels(self, count: int) -> pl.DataFrame:
        headers = [
            *("Vessel Name", "Flag State", "Vessel Type", "IRCS", "IMO #", "FFA ID"),
            *("Length Overall", "Gross Weight", "VDS Reg No.", "Valid From", "Valid To"),
            *(f"Remark {number}" for number in range(self._other_columns)),
        ]
        rows = [tuple(self._cells()) for _ in range(count)]
        return pl.DataFrame(rows, dict.fromkeys(headers, pl.String), orient="row")

    def _cells(self) -> Iterator[str | None]:
        chance, number = self._chance, next(self._numbers)
        flag, start = chance.choice(_FLAGS), date(2024, 1, 1) + timedelta(chance.randrange(365))
        yield f"{self._word()} {self._word()}{chance.choice(['', ' 8', ' II', ' NO. 21'])}"
        yield flag
        yield chance.choice(_TYPES)
        yield f"{''.join(chance.choices(string.ascii_uppercase, k=3))}{number % 10_000:04}"
        yield _imo(next(self._hulls)) if chance.random() < 0.8 else None
        yield str(10_000 + number)
        yield f"{chance.uniform(12, 140):.2f}"
        yield f"{chance.randrange(40, 9000)}.00"
        yield f"PS{flag}-2025-{number:04}"
        yield str(start)
        yield str(start + timedelta(730))
        yield from (self._word() if n % 3 else None for n in range(self._other_columns))

    def _word(self) -> str:
        return "".join(self._chance.choices(_SYLLABLES, k=self._chance.randint(2, 3)))


def _imo(hull: int) -> str:
    weighted = sum(int(digit) * (7 - place) for place, digit in enumerate(str(hull)))
    return f"{hull}{weighted % 10}"


def _halves(items: list[int]) -> tuple[list[int], list[int]]:
    return items[::2], items[1::2]
