from contextlib import suppress
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ebisu_core.vessels.dates import (
    date_in_name,
    date_order,
    is_ambiguous,
    parse_date,
    years_in_name,
)

quick = settings(derandomize=True, max_examples=200, deadline=None, database=None)


@pytest.mark.parametrize(
    "text",
    [
        "2024-01-31",
        "2024-01-31T23:30:00Z",
        "2024-01-31T23:30:00.123-05:00",
        "2024-01-31 00:00:00",
        "2024/1/31",
        "20240131",
        "20240131.0",
        "31.01.2024",
        "1/31/24",
        "01/31/2024 5:40:52 PM",
        "31/01/2024 11:59:59 p.m.",
        "31-JAN-24",
        "31JAN2024",
        "31 Jan 2024",
        "31st January 2024",
        "Jan. 31, 2024",
        "Wednesday, January 31, 2024",
        "31-ene-2024",
        "31 de janeiro de 2024",
        "31 janv. 2024",
        "45322",
        "45322.75",
    ],
)
def test_every_spelling_of_a_day_gives_that_day(text: str) -> None:
    assert parse_date(text) == parse_date(text, end=True) == date(2024, 1, 31)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("2019", date(2019, 1, 1), date(2019, 12, 31)),
        ("2019.0", date(2019, 1, 1), date(2019, 12, 31)),
        ("2020-02", date(2020, 2, 1), date(2020, 2, 29)),
        ("02/2019", date(2019, 2, 1), date(2019, 2, 28)),
        ("Jul 2018", date(2018, 7, 1), date(2018, 7, 31)),
        ("Sep-18", date(2018, 9, 1), date(2018, 9, 30)),
    ],
)
def test_a_partial_date_starts_on_its_first_day_and_ends_on_its_last(
    text: str, first: date, last: date
) -> None:
    assert (parse_date(text), parse_date(text, end=True)) == (first, last)


def test_a_two_digit_year_is_between_1950_and_2049() -> None:
    years = [parse_date(f"1 Jan {year}").year for year in ("00", "49", "50", "99")]
    assert years == [2000, 2049, 1950, 1999]


def test_a_far_end_is_a_date_like_any_other() -> None:
    assert parse_date("9999-12-31") == parse_date("2958465") == date.max
    assert parse_date("31/12/2999") == date(2999, 12, 31)


def test_the_order_settles_day_and_month_and_is_never_overruled() -> None:
    assert parse_date("01/02/2024", "dmy") == date(2024, 2, 1)
    assert parse_date("01/02/2024", "mdy") == parse_date("2024-01-02", "dmy") == date(2024, 1, 2)
    with pytest.raises(ValueError, match="no such date in mdy order"):
        parse_date("13/01/2024", "mdy")


def test_without_an_order_only_a_date_with_one_reading_is_read() -> None:
    assert parse_date("02/02/2024") == date(2024, 2, 2)
    with pytest.raises(ValueError, match="set date_order"):
        parse_date("01/02/2024")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("2023-02-29", "no such date"),
        ("31/31/2024", "no such date"),
        ("2024-13", "no such date"),
        ("2024-00-00", "no such date"),
        ("0001-01-01", "not a plausible year"),
        ("PENDING", "not a date"),
        ("0", "not a date"),
        ("4321", "not a date"),
        ("9281310", "not a date"),
        ("Jul 18", "not a date"),
        ("2024-01-01 to 2024-12-31", "not a date"),
    ],
)
def test_what_is_no_date_is_refused_with_a_reason(text: str, reason: str) -> None:
    with pytest.raises(ValueError, match=f"^{reason}$"):
        parse_date(text)


def test_only_a_date_with_one_reading_proves_an_order() -> None:
    no_proof = ["01/02/2024", "2024-01-31", "31 Jan 2024", "31/31/2024", "soon"]
    assert date_order(no_proof) == {}
    assert date_order([*no_proof, "13/01/2024"]) == {"dmy": ["13/01/2024"]}
    assert date_order(["13.01.24", "1/13/24 10:00"]).keys() == {"dmy", "mdy"}


def test_a_date_is_ambiguous_when_the_two_orders_disagree() -> None:
    texts = ["1/2/24", "01.02.2024 10:00", "2/2/24", "13/2/24", "2024-01-02", "soon"]
    assert list(filter(is_ambiguous, texts)) == texts[:2]


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("SOURCE_2025-08-26.csv", date(2025, 8, 26)),
        ("export2025_08_26T10-00.csv", date(2025, 8, 26)),
        ("IUUList-20210704.xls", date(2021, 7, 4)),
        ("list_20210704153000.csv", date(2021, 7, 4)),
        ("Jul_2018_Over_10m_vessel_list.xls", date(2018, 7, 1)),
        ("list 26 August 2025 (1).xlsx", date(2025, 8, 26)),
        ("99999999_2025-08-26.csv", date(2025, 8, 26)),
        ("IUUMasterList_202212050154.xlsx", date(2022, 12, 5)),
        ("list_2025-7-3.csv", date(2025, 7, 3)),
        ("list_31-07-2025.csv", date(2025, 7, 31)),
        ("list_07.31.2025_10-11-12.csv", date(2025, 7, 31)),
        ("list 7_7_2025.csv", date(2025, 7, 7)),
        ("list_31072025.csv", date(2025, 7, 31)),
        ("list_07-31-25.csv", date(2025, 7, 31)),
        ("lista_15_de_março_de_2025.csv", date(2025, 3, 15)),
        ("list_31Jul25.csv", date(2025, 7, 31)),
        ("list_31-Jul-25.csv", date(2025, 7, 31)),
        ("list_2025-Jul-31.csv", date(2025, 7, 31)),
        ("list_2025-07.csv", date(2025, 7, 1)),
        ("list_2025_07 (1).csv", date(2025, 7, 1)),
        ("list_202507.csv", date(2025, 7, 1)),
        ("list_07-2025.csv", date(2025, 7, 1)),
        ("list_2025_July.csv", date(2025, 7, 1)),
        ("flota_dic2024.csv", date(2024, 12, 1)),
        ("data_set_2025.csv", None),
        ("list_2025-07-45.csv", None),
        ("vessels_2025.csv", None),
        ("season_2011-12.csv", None),
        ("export_12340101.csv", None),
        ("export_120210704.csv", None),
        ("3fa20210704bc.csv", None),
        ("miramar_2018.csv", None),
        ("export_481516.csv", None),
        ("data_set_25.csv", None),
        ("list_2025-13-45.csv", None),
    ],
)
def test_a_file_name_gives_a_date_but_not_for_an_id_or_a_year(
    name: str, found: date | None
) -> None:
    assert date_in_name(name) == found


@pytest.mark.parametrize("written", ["01-07-2025", "1.7.2025", "01072025", "25-07-31"])
def test_a_name_that_could_be_two_dates_is_an_error(written: str) -> None:
    with pytest.raises(ValueError, match=f"'{written}' could be 2025-.* or 20"):
        date_in_name(f"list_{written}.csv")


@pytest.mark.parametrize("written", ["250731", "310725", "jul25", "july_25", "dic-24"])
def test_a_name_whose_year_may_have_two_digits_is_an_error(written: str) -> None:
    with pytest.raises(ValueError, match=f"'{written}' could be a date"):
        date_in_name(f"list_{written}.csv")


def test_a_name_mentions_its_years_but_not_those_inside_an_id() -> None:
    assert years_in_name("vessels2018.csv") == {2018}
    assert years_in_name("season_2011-12.csv") == {2011, 2012}
    assert years_in_name("un_1718_3fa2021bc_120210704.csv") == set()


@quick
@given(st.dates(date(1950, 1, 1), date(2049, 12, 31)))
def test_a_written_date_reads_back(day: date) -> None:
    assert parse_date(f"{day:%d/%m/%y}", "dmy") == day
    assert parse_date(f"{day.month}/{day.day}/{day.year}", "mdy") == day
    assert parse_date(f"{day:%Y%m%d}") == parse_date(day.isoformat()) == day


@quick
@given(st.text("0123456789-/.: Tjan²٣", max_size=12))
def test_any_text_is_a_date_or_a_value_error(text: str) -> None:
    with suppress(ValueError):
        assert parse_date(text, "dmy") <= parse_date(text, "dmy", end=True)
