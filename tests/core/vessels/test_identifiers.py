import json

import polars as pl

from ebisu_core.vessels.identifiers import COLUMNS, forms, identifiers


def found(extras=None, schemes=None, **fields):
    packed = {"extras": extras and json.dumps(extras), "schemes": schemes and json.dumps(schemes)}
    report = dict.fromkeys(COLUMNS) | {"report_id": 1} | fields | packed
    return set(identifiers(pl.DataFrame([report]))["field", "register", "form", "main"].rows())


def test_an_extra_named_after_a_field_holds_further_values_of_it():
    extras = {
        "other_call_signs": ["zq 1234", "ZQAA", "NIL"],
        "reported_mmsis": ["224990107", "12"],
        "previous_registration": "ZQ-007/b",
        "other_imos": ["IMO 4000010", "4000011"],
        "other_flags": ["PAN"],
    }
    assert found(extras, call_sign="ZQAA") == {
        ("call_sign", None, "ZQAA", True),
        ("call_sign", None, "ZQ1234", False),
        ("mmsi", None, "224990107", False),
        ("registration", None, "ZQ7B", False),
        ("imo", None, "4000010", False),
    }


def test_a_scheme_names_the_register_that_issued_a_number():
    extras = {"wcpfc_id": "0042", "owner_id": "7"}
    assert found(extras, {"registry_id": "ffa", "wcpfc_id": "wcpfc"}, registry_id="9") == {
        ("registry_id", "FFA", "9", True),
        ("registry_id", "WCPFC", "42", False),
    }


def test_text_that_looks_like_json_is_text():
    extras = {"previous_registration": "[ZQ-7]", "remark": '"other_imos":["4000010"]'}
    assert found(extras) == {("registration", None, "ZQ7", False)}


def test_a_report_may_have_no_identifier():
    assert found() == set()


def test_a_typed_identifier_has_the_form_of_a_stored_one():
    typed = pl.Series(["imul-a-0999 xyz", "IMULA999XYZ", "n/a"])
    assert forms("registration", typed).to_list() == ["IMULA999XYZ", "IMULA999XYZ", None]
