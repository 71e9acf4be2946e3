import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ebisu_core.hulls import names


def form(name):
    return names.forms([name])[name][0]


@pytest.mark.parametrize(
    ("one", "other", "grade"),
    [
        ("OLD SPRAT 08", "F/V Old Sprat No. 8", names.SAME),
        ("OLD SPRAT VIII", "OLD SPRAT 008", names.SAME),
        ("0LD SPRAT 1O1", "OLD SPRAT 101", names.SAME),
        ("大鱼9号", "DA YU No. 9", names.SAME),
        ("RED HERR1NG 7", "RED HERRING 7", names.SAME),
        ("OLD S\N{CYRILLIC CAPITAL LETTER ER}RAT", "OLD SPRAT", names.SAME),
        ("Красная сельдь", "KRASNAJA SELD", names.RESPELT),
        ("KOUYOU MARU 3", "KOYO MARU No.3", names.RESPELT),
        ("RED HERRNIG 7", "RED HERRING 7", names.ONE_SLIP),
        ("HERRING RED 7", "RED HERRING 7", names.REORDERED),
        ("RED HARRINK 7", "RED HERRING 7", names.TWO_SLIPS),
        ("RED HERRING 7", "RED SEA HERRING 7", names.WORDS_MISSING),
        ("RED HERRING 7", "RED HERRING 8", 0),
        ("RED HERRING II", "RED HERRING III", 0),
        ("RED HERRING", "RED HERRING 2", 0),
        ("ALFA 1-2", "ALFA 12", 0),
        ("ANA", "ADA", 0),
        ("STAR", "STAR OF THE NORTHERN SEA", 0),
    ],
)
def test_names_are_graded_and_their_numbers_must_agree(one, other, grade):
    one, other = form(one), form(other)
    assert names.likeness(one, other) == names.likeness(other, one) == grade
    assert list(names.NameIndex([other]).like(one)) == ([(other, grade)] if grade else [])


@pytest.mark.parametrize(
    ("cell", "parts"),
    [
        ("NEW NAME (ex OLD SPRAT 08)", ["NEW NAME", "OLD SPRAT 08"]),
        ("NEW NAME ex-OLD SPRAT, ex SPRAT 2", ["NEW NAME", "OLD SPRAT", "SPRAT 2"]),
        ("NEW NAME (formerly OLD SPRAT", ["NEW NAME", "OLD SPRAT"]),
        (
            "SPRAT 10/HERRING 011; F/V COD a.k.a. LING",
            ["SPRAT 10", "HERRING 011", "F/V COD", "LING"],
        ),
        ("SPRAT 4/1522", ["SPRAT 4/1522"]),
        ("OLD SPRAT, II", ["OLD SPRAT, II"]),
        ("EXPLORER ESSEX", ["EXPLORER ESSEX"]),
    ],
)
def test_a_cell_may_hold_several_names(cell, parts):
    assert names.split(cell) == parts


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.text("ABDEGLORST", min_size=5, max_size=14),
    st.sampled_from(string.ascii_uppercase),
    st.data(),
)
def test_the_index_finds_a_name_after_any_one_slip(name, letter, data):
    at = data.draw(st.integers(0, len(name) - 2))
    before, (first, second), after = name[:at], name[at : at + 2], name[at + 2 :]
    index = names.NameIndex([form(f"7 {name}")])
    for slipped in (first, letter + second, second + first, first + letter + second):
        assert list(index.like(form(f"7 {before}{slipped}{after}")))
