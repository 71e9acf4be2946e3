"""Which rows are one vessel, from one version to the next."""

from support import TABLE, as_csv, edit, fleet, imo, vessel

A = fleet()
JAN, FEB, MAR = "2025-01-01", "2025-02-01", "2025-03-01"
SIGN = "Call sign"


def kinds(project):
    return sorted(change["change_type"] for change in project.json("changes"))


def test_rows_of_one_vessel_unite_their_periods_and_show_the_one_in_force(project):
    rows = [
        vessel(0, Name="PAST", From="2020-01-01", To="2020-12-31"),
        vessel(0, Name="PRESENT", From="2025-01-01", To="2025-06-30"),
        vessel(0, Name="FUTURE", From="2026-01-01", To="2026-12-31"),
    ]
    project.load(rows, FEB)
    [found] = project.vessels()
    assert (found["name"], found["in_force"]) == ("PRESENT", True)
    assert [period["to"][:4] for period in found["authorizations"]] == ["2020", "2025", "2026"]

    project.load(rows[::-1], "2025-09-01")
    [found] = project.vessels()
    assert (found["name"], found["in_force"]) == ("FUTURE", False)
    [change] = project.json("changes")
    assert change["changed_fields"] == {"name": ["PRESENT", "FUTURE"]}
    assert project.json("diff", "--source", "a")[0]["changed_fields"] == change["changed_fields"]


def test_a_change_to_the_row_in_force_is_logged_though_a_later_row_has_none(project):
    future = vessel(0, From="2027-01-01", To="2027-12-31")
    project.load([vessel(0), future], JAN)
    project.load([vessel(0, Name="ZULU", Flag="TGO"), future], FEB)
    for [change] in (project.json("changes"), project.json("diff", "--source", "a")):
        assert (change["name"], change["risk_reasons"]) == ("ZULU", ["renamed", "reflagged"])


def test_a_withdrawal_that_follows_the_other_rows_leads(lite):
    lite.configure({"a": TABLE | {"columns": TABLE["columns"] | {"status": "Status"}}})
    active = {"From": "2010-01-01", "To": "2015-05-31", "Status": "active"}
    rows = [
        *(vessel(n, **active) for n in (0, 1, 2)),
        vessel(0, From="2015-06-01", To="2015-06-01", Status="withdrawn"),
        vessel(1, From="2008-01-01", To="2009-12-31", Status="withdrawn"),
        vessel(2, From="", To="", Status="withdrawn"),
    ]
    for ordered, day in ((rows, JAN), (rows[::-1], FEB)):
        lite.load(ordered, day)
        assert [found["status"] for found in lite.vessels()] == ["withdrawn", "active", "active"]


def test_a_column_that_comes_back_is_compared_with_its_last_value(project):
    project.load(A, JAN)
    project.load([{k: v for k, v in row.items() if k != "Length"} for row in A], FEB)
    project.load(edit(A, "ALFA", Length="99"), MAR)
    [change] = project.json("changes")
    assert (change["as_of"], change["changed_fields"]) == (MAR, {"length_m": [20.5, 99]})


def test_an_exact_repeat_is_a_report_of_its_own(project):
    project.load([*A, A[0], A[0]], JAN)
    project.load([A[0], *A], FEB)
    project.load([*A, A[0], A[0], A[0]], MAR)
    assert project.sql("SELECT count(*) FROM intelligence_reports") == [(23,)]
    assert [batch["rows"] for batch in project.json("batches")] == [22, 21, 23]
    assert kinds(project) == []


def test_a_call_sign_does_not_join_different_names_but_follows_a_rename(lite):
    one, other = (vessel(n, Id="", IMO="", **{SIGN: "EAAA"}) for n in (0, 1))
    assert lite.load([one, other], JAN, source="b")["new"] == 2
    lite.load([one], JAN)
    assert lite.load([one | {"Name": "ZULU"}], FEB)["updated"] == 1


def test_other_registry_ids_are_other_vessels_linked_by_their_imo(project):
    project.load(A, JAN)
    project.load(edit(A, "ALFA", Id="R99", Name="ZULU", Flag="TGO"), FEB)
    removed, new = project.json("changes")
    assert (removed["change_type"], new["change_type"]) == ("REMOVED", "NEW")
    assert new["related_vessel_id"] == removed["vessel_id"]
    assert new["risk_reasons"] == ["renamed", "reflagged"]
    assert new["risk_score"] >= 0.5


def test_a_call_sign_does_not_pair_different_imos(lite):
    lite.load([vessel(0, Id="")], JAN)
    lite.load([vessel(0, Id="", IMO=imo(77))], FEB)
    assert kinds(lite) == ["NEW", "REMOVED"]


def test_a_new_imo_under_one_registry_id_is_a_high_risk_update(lite):
    lite.load(A, JAN)
    assert lite.load(edit(A, "ALFA", IMO=imo(77)), FEB)["high_risk"] == 1
    assert kinds(lite) == ["UPDATED"]


def test_a_pairing_that_is_not_one_to_one_is_not_made(lite):
    lite.load([vessel(0, Id="")], JAN)
    lite.load([vessel(0, Id="R1"), vessel(0, Id="R2")], FEB)
    assert kinds(lite) == ["NEW", "NEW", "REMOVED"]


def test_a_reflag_with_its_call_sign_is_one_event_and_a_renewal_scores_nothing(lite):
    lite.load(A, JAN)
    lite.load(edit(edit(A, "ALFA", Flag="TGO", **{SIGN: "5VAA"}), "BRAVO", To="2027-12-31"), FEB)
    reflag, renewal = lite.json("changes")
    assert (reflag["risk_score"], reflag["risk_reasons"]) == (0.3, ["reflagged"])
    assert (renewal["risk_score"], list(renewal["changed_fields"])) == (0, ["authorizations"])


def test_a_listing_and_a_relisting_on_a_baddie_list_are_high_risk(lite):
    lite.configure({"a": TABLE | {"category": "BADDIE"}})
    for rows, day in ((A[1:], JAN), (A, FEB), (A[1:], MAR), (A, "2025-04-01")):
        lite.load(rows, day)
    high = lite.json("changes", "--min-risk", 0.5)
    assert [(c["as_of"], c["risk_score"]) for c in high] == [(FEB, 0.8), ("2025-04-01", 0.9)]


def test_a_name_as_last_resort_pairs_weakly_and_joins_no_rows(lite):
    lite.configure({"a": TABLE | {"key": ["imo", "name"]}})
    bare = {"Id": "", "IMO": "", SIGN: ""}
    twins = [vessel(n, Name="STAR", **bare) for n in (1, 2)]
    assert lite.load([vessel(0, **bare), *twins], JAN)["new"] == 3
    lite.load([vessel(0, Owner="Other", **bare), *twins], FEB)
    [change] = lite.json("changes")
    assert (change["change_type"], change["is_weak"]) == ("UPDATED", True)
    assert lite.json("confirmations", "--min-count", 1) == []


def test_a_row_without_an_identifier_is_kept_and_listed(project):
    nameless = edit(A, "ECHO", Id="", IMO="12345", **{SIGN: ""})
    result = project.load(nameless, JAN)
    assert (result["rows"], result["rejected"], result["new"]) == (20, 1, 19)
    found = [(p["row"], p["field"], p["value"], p["is_rejected"]) for p in project.json("problems")]
    assert found == [(6, "imo", "12345", True), (6, "row", None, True)]
    assert project.sql("SELECT count(*) FROM current_intelligence_reports") == [(20,)]
    assert project.sql("SELECT count(*) FROM vessel_intelligence") == [(19,)]

    project.load(A, FEB)
    assert project.json("problems") == []
    assert len(project.json("problems", "--batch", result["batch_id"])) == 2


def test_the_guards_on_proportions_yield_to_force_and_to_settings(lite):
    lite.configure({"a": TABLE, "b": TABLE | {"guards": {"max_removed": 0.9, "max_rejected": 0.5}}})
    blanked = [row | {"Id": "", "IMO": "", SIGN: ""} for row in A[:3]] + A[3:]
    assert "3 of 20 rows would be rejected" in lite.load(blanked, JAN)["message"]
    assert lite.load(blanked, JAN, source="b")["status"] == "imported"
    assert lite.load(A[15:], FEB, source="b")["removed"] == 12
    lite.load(A, JAN)
    assert lite.load(A[:11], FEB)["removed"] == 9
    assert lite.load(A[:1], MAR)["status"] == "refused"
    assert lite.load(A[:1], MAR, "--force")["removed"] == 10
    assert lite.load(as_csv([]), MAR, "--force")["status"] == "refused"


def test_a_delta_replaces_the_vessels_it_names_and_carries_the_rest(project):
    project.load(edit(A, "BRAVO", Id=""), JAN)
    project.configure({"a": TABLE | {"mode": "partial"}})
    result = project.load([vessel(0, Flag="TGO"), vessel(1), vessel(50)], FEB)
    assert [result[kind] for kind in ("new", "updated", "removed", "unchanged")] == [1, 2, 0, 18]
    assert project.load(as_csv([]), MAR)["unchanged"] == 21
    assert len(project.vessels()) == 21
    assert [batch["is_incremental"] for batch in project.json("batches")] == [False, True, True]


def test_an_optional_column_that_goes_is_reported_once_and_not_compared(lite):
    lite.load(A, JAN)
    result = lite.load([{k: v for k, v in row.items() if k != "Owner"} for row in A], FEB)
    [notice] = result["notices"]
    assert "'owner'" in notice
    assert kinds(lite) == []


def test_an_ambiguous_date_is_refused_until_its_order_is_set(lite):
    rows = [row | {"From": "01/02/2024", "To": "03/04/2026"} for row in A]
    result = lite.load(rows, JAN)
    assert result["status"] == "refused"
    assert "'01/02/2024' could be day-first or month-first" in result["message"]
    lite.configure({"a": TABLE | {"date_order": "dmy"}})
    lite.load(rows, JAN)
    assert lite.vessels()[0]["authorizations"][0]["from"] == "2024-02-01"

    lite.configure({"a": TABLE | {"date_order": "mdy"}})
    lite.load(rows, JAN)
    assert lite.vessels()[0]["authorizations"][0]["from"] == "2024-01-02"
