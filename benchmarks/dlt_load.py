"""The rival: dlt's SCD2 merge, in the fastest set-up found.

All-text Polars frames go to Arrow with a row hash of their own, and PostgreSQL gets CSV COPY.

    python benchmarks/dlt_load.py DATABASE WORK_FOLDER TABLE=FILE ...
"""

import sys
from pathlib import Path
from typing import Any

import dlt
import polars as pl


def destination(database: str) -> Any:
    if database.startswith("sqlite"):
        return dlt.destinations.sqlalchemy(database)
    if database.startswith("duckdb"):
        return dlt.destinations.duckdb(database.removeprefix("duckdb:///"))
    # dlt insists on a host and a password. The `host` in the query, a socket's folder, prevails.
    address = database.replace("@/", ":unused@localhost/")
    return dlt.destinations.postgres(f"{address}&options=-c%20work_mem%3D256MB")


def resource(table: str, path: str) -> Any:
    rows = pl.read_csv(path, infer_schema=False)
    rows = rows.with_columns(row_hash=rows.hash_rows().cast(pl.String)).unique("row_hash")
    strategy = {"disposition": "merge", "strategy": "scd2", "row_version_column_name": "row_hash"}
    return dlt.resource([rows.to_arrow()], name=table, write_disposition=strategy)


def main(database: str, folder: str, *files: str) -> None:
    pipeline = dlt.pipeline(
        "rival",
        destination=destination(database),
        dataset_name="main",
        pipelines_dir=Path(folder, "dlt"),
    )
    file_format = "csv" if database.startswith("postgresql") else "parquet"
    pipeline.run([resource(*pair.split("=", 1)) for pair in files], loader_file_format=file_format)


if __name__ == "__main__":
    main(*sys.argv[1:])
