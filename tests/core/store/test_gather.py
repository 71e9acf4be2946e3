import polars as pl
import pytest
from polars.testing import assert_frame_equal
from sqlalchemy import text

from ebisu_core.store import bulk
from ebisu_core.store.database import Database

SCHEMA = pl.Schema({"id": pl.Int64, "said": pl.String, "size": pl.Float64, "is_so": pl.Boolean})
TEXTS = [
    None,
    "",
    "NULL",
    "null",
    "\\N",
    "\\.",
    '"',
    "a,b",
    "a\nb",
    "a\r\nb",
    " 第八 ",
    "\ufeff",
    "%s",
]
FLOATS = [
    None,
    0.0,
    12.0,
    109.14,
    -3.5,
    0.1 + 0.2,
    1 / 3,
    1e-9,
    1e11,
    123456789.1234,
    1e300,
    0.7,
    8.2,
]


@pytest.fixture
def connection(database_url, tmp_path):
    database = Database(database_url, tmp_path)
    with database.writing(keep=False) as session:
        connection = session.connection()
        connection.exec_driver_sql(
            "CREATE TABLE t (id bigint, said text, size double precision, is_so boolean)"
        )
        yield connection
    database.close()


@pytest.mark.parametrize("least", [0, 2**62 + 12, 2**62 + 13])
def test_every_value_comes_back_as_it_was_stored(connection, least):
    ids = [2**62 + n for n in range(len(TEXTS))]
    stored = pl.DataFrame([ids, TEXTS, FLOATS, [None, *[True, False] * 6]], SCHEMA, orient="col")
    connection.execute(text("INSERT INTO t VALUES (:id, :said, :size, :is_so)"), stored.to_dicts())
    query = "SELECT * FROM t WHERE id >= :least AND '%' <> :other"
    found = bulk.gather(connection, query, SCHEMA, least=least, other="'").collect()
    assert_frame_equal(found.sort("id"), stored.filter(pl.col("id") >= least), check_exact=True)
