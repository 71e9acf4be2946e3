import polars as pl
import pytest

from ebisu_core.vessels.comparison import name_groups, same_name
from ebisu_core.vessels.names import name_key


def keyed(*names):
    return list(zip(names, name_key(pl.Series(names)), strict=True))


@pytest.mark.parametrize(
    "spellings",
    [
        ("ALFA 01", "ALFA 1"),
        ("F/V ALFA NO. 001", "Alfa I"),
        ("J & B", "J AND B"),
        ("PE\ufffdA ALTA", "PEÑA ALTA"),
        ("PE\ufffdA ALTA 02", "PENA ALTA 2"),
        ("PE\ufffd\ufffdA ALTA", "PEÑA ALTA"),
        ("PE?A ALTA", "PEÑA ALTA"),
        ("JOS? MAR?A", "JOSÉ MARÍA"),
        ("S\ufffdBJ\ufffdRN", "SÆBJØRN"),
    ],
)
def test_a_respelling_is_the_same_name(spellings):
    one, other = keyed(*spellings)
    assert same_name(one, other)
    assert same_name(other, one)


@pytest.mark.parametrize(
    "spellings",
    [
        ("ALFA 1", "ALFA 10"),
        ("ALFA 101", "ALFA 11"),
        ("ALFA 1-2", "ALFA 12"),
        ("PENA ALTA", "PERA ALTA"),
        ("PE\ufffdA ALTA 2", "PEÑA ALTA 3"),
        ("ALFA \ufffd", "ALFA 7"),
        ("\ufffd\ufffd\ufffd 3", "ALFA 3"),
    ],
)
def test_another_letter_or_number_is_another_name(spellings):
    assert not same_name(*keyed(*spellings))


def test_a_damaged_spelling_does_not_join_two_names():
    names = keyed("PE\ufffdA 1", "PERA 1", "PENA 1", "PENA 01")
    assert name_groups(names) == name_groups(reversed(names))
    assert set(name_groups(names).values()) == {"PENA 01", "PERA 1"}
