"""How the dates of an authorisation or a listing are read, and when they are in doubt."""

import json

import polars as pl
import pytest

from ebisu_core import Column, Layout, Period
from ebisu_core.contract.layouts import FileLayout
from ebisu_core.intake.column_map import apply_column_map
from ebisu_core.vessels.validation import Validator


def read(spec, start, end, field="authorizations"):
    layout = FileLayout(Layout({field: spec}), ("From", "To"), {"From": "From", "To": "To"}, ())
    given = apply_column_map(pl.DataFrame({"From": [start], "To": [end]}), layout)
    fields, problems = Validator({}, {}, "dmy", ".").validate(given)
    [period] = json.loads(fields[field][0])
    assert ("doubt" in period) == bool(len(problems))
    return period


PLAIN = Period(start="From", end="To")


def listing(start, end):
    spec = Column("From", "To", convert=lambda start, end: [{"from": start, "to": end}])
    return read(spec, start, end, "listings")


@pytest.mark.parametrize(
    ("start", "end", "last_day"),
    [
        ("16/07/98", "31/12/99", "1999-12-31"),
        ("", "31/12/99", "1999-12-31"),
        ("16/07/98", "31/12/03", "2003-12-31"),
        ("01/01/18", "31/12/99", "2099-12-31"),
        ("01/01/20", "31/12/55", "2055-12-31"),
        ("01/01/01", "31/12/98", "1998-12-31"),
        ("01/01/2018", "31/12/1999", "1999-12-31"),
        ("01/01/21", "31/12/20", "2020-12-31"),
    ],
)
def test_a_two_digit_end_takes_its_century_from_the_start(start, end, last_day):
    assert read(PLAIN, start, end)["to"] == last_day


@pytest.mark.parametrize(
    "end", ["15-dic-2020", "15 de dezembro de 2020", "15 déc. 2020", '="15/12/2020"', "'15/12/20"]
)
def test_an_end_is_read_if_it_can_be(end):
    assert read(PLAIN, "", end) == {"scope": None, "from": None, "to": "2020-12-15"}


@pytest.mark.parametrize("end", ["", "N/A", "none", "-", "Indefinite"])
def test_a_period_may_plainly_have_no_end(end):
    assert read(PLAIN, "2020", end) == {"scope": None, "from": "2020-01-01", "to": None}


@pytest.mark.parametrize("start", ["2020", ""])
@pytest.mark.parametrize("end", ["31/02/2021", "expired", "unknown", "?", "########", "#N/A"])
def test_an_end_that_cannot_be_read_leaves_a_doubt_that_quotes_it(start, end):
    assert read(PLAIN, start, end)["doubt"].startswith(f"to {end!r}: ")


def test_a_start_that_cannot_be_read_leaves_a_doubt():
    assert read(PLAIN, "soon", "2030")["doubt"] == "from 'soon': not a date"


def fail(cell):
    raise ValueError("no date here")


@pytest.mark.parametrize(
    "spec", [Period(end=Column("To", convert=fail)), Column("To", convert=fail)]
)
def test_a_date_that_a_plugin_cannot_convert_leaves_a_doubt(spec):
    assert read(spec, "", "x")["doubt"] == "'x': no date here"


@pytest.mark.parametrize("end", ["31/02/2021", "expired", "01/01/2015"])
def test_only_a_readable_day_after_its_start_ends_a_listing(end):
    found = listing("01/01/2020", end)
    assert (found["to"], end in found["doubt"]) == (None, True)


def test_no_listing_is_taken_to_have_ended_in_the_1900s():
    assert listing("", "31/12/99")["to"] == "2099-12-31"


@pytest.mark.parametrize("no_date", ["1899-12-30", "01/01/1900", "1970-01-01"])
def test_a_database_s_first_day_ends_no_listing(no_date):
    found = listing("", no_date)
    assert (found["to"], no_date in found["doubt"]) == (None, True)
