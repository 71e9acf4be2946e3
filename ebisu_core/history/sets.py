"""Rows by their hash, and sets of report ids as a few bytes."""

import io
from typing import NamedTuple, Self

import polars as pl
from xxhash import xxh3_64_hexdigest, xxh3_128_digest

_CELLS_AT_ONCE = 1_000_000
_FOUND = pl.Schema({"hash": pl.UInt128, "report_id": pl.Int64})


def row_hashes(cells: pl.DataFrame, salt: str) -> pl.Series:
    """A 128-bit hash of each row, whatever the order of columns. Polars' own is not stable."""
    if cells.is_empty():
        return pl.Series("hash", [], pl.UInt128)
    # Cells never hold a NUL, so it can separate them.
    cells = cells[:, sorted(range(cells.width), key=cells.columns.__getitem__)]
    seed = int.from_bytes(xxh3_128_digest("\0".join([salt, *cells.columns]).encode())[:8])
    joined = pl.concat_str(pl.all().cast(pl.String).fill_null(""), separator="\0").cast(pl.Binary)
    parts = []
    for rows in cells.iter_slices(_CELLS_AT_ONCE // cells.width):
        texts = rows.select(joined).to_series().to_list()
        digests = pl.Series("hash", [xxh3_128_digest(text, seed) for text in texts], pl.Binary)
        parts.append(digests.bin.reinterpret(dtype=pl.UInt128, endianness="big"))
    return pl.concat(parts)


def checksums(texts: pl.Series) -> pl.Series:
    return pl.Series(list(map(xxh3_64_hexdigest, texts.cast(pl.Binary).to_list())), dtype=pl.String)


def find(hashes: pl.Series, reports: pl.DataFrame) -> pl.Series:
    """The `report_id` that each hash has in `reports`, or null.

    A row that a file repeats exactly is a report each time, so the nth copy finds the nth report.
    """
    rows, known = hashes.to_frame("hash"), reports.select("hash", "report_id")
    # Numbering the copies takes three times as long as a plain join, and most files have none.
    if hashes.n_unique() == len(hashes):
        found = rows.join(known, "hash", "left", maintain_order="left")
        if len(found) == len(rows):
            return found["report_id"]
    nth = pl.int_range(pl.len()).over("hash").alias("nth")
    rows, known = rows.with_columns(nth), known.with_columns(nth)
    return rows.join(known, ["hash", "nth"], "left", maintain_order="left")["report_id"]


class Matches(NamedTuple):
    """A file's rows, looked up among the reports that a source had when the file was read."""

    hashes: pl.Series
    #: Null for a row that was none of them.
    report_ids: pl.Series
    #: How many reports it had.
    searched: int

    @classmethod
    def of(cls, hashes: pl.Series, segments: list[bytes]) -> Self:
        stored = unpack(segments, _FOUND.names()) if segments else _FOUND.to_frame()
        return cls(hashes, find(hashes, stored), len(stored))

    def among(self, later: pl.DataFrame) -> pl.Series:
        """The `report_ids`, with those of the rows that have become one of the `later` reports."""
        if later.is_empty():
            return self.report_ids
        unknown = self.report_ids.is_null().arg_true()
        return self.report_ids.clone().scatter(unknown, find(self.hashes[unknown], later))

    def new_rows(self, coming: list[pl.Series]) -> pl.Series:
        """The places of those that are no report, and not among the `coming` hashes either."""
        later = pl.concat([self.hashes.clear(), *coming]).to_frame("hash")
        return self.among(later.with_columns(report_id=0)).is_null().arg_true()


def pack(frame: pl.DataFrame) -> bytes:
    buffer = io.BytesIO()
    frame.write_parquet(buffer, compression="zstd", compression_level=1, statistics=False)
    return buffer.getvalue()


def unpack(parts: list[bytes], columns: list[str] | None = None) -> pl.DataFrame:
    return pl.read_parquet(parts, columns=columns)


def pack_ids(ids: pl.Series) -> bytes:
    """Ids in a file's order are mostly consecutive, so their gaps compress to almost nothing."""
    return pack((ids - ids.shift(1, fill_value=0)).to_frame("gap"))


def unpack_ids(data: bytes) -> pl.Series:
    return unpack([data])["gap"].cum_sum().alias("report_id")
