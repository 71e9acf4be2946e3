from support import edit, fleet, imo, vessel

NO_IMO = [vessel(0, IMO=""), vessel(1)]


def written(project, query):
    ship = project.json("vessel", query)["vessel"]
    return [note["text"] for note in ship["notes"]], ship["tags"], ship["watch_reason"]


def test_what_the_analyst_wrote_survives_import_backfill_rollback_and_rebuild(project):
    project.load(NO_IMO, "2025-02-01")
    for name in ("alfa", "bravo"):
        project.cli("note", name, f"Asked about {name}", "--tag", "Open Case")
        project.cli("watch", name, "--reason", "tip")
    for step in (
        lambda: project.load(edit(fleet(2), "BRAVO", Name="ZULU"), "2025-03-01"),
        lambda: project.load([*NO_IMO, vessel(2)], "2025-01-01"),
        lambda: project.cli("rollback", "--source", "a"),
        lambda: project.cli("rebuild"),
    ):
        step()
        for name in ("alfa", "bravo"):
            assert written(project, name) == ([f"Asked about {name}"], ["open case"], "tip")


def test_a_note_waits_for_a_vessel_that_a_rollback_took_away(project):
    project.load(NO_IMO[1:], "2025-01-01")
    project.load(NO_IMO, "2025-02-01")
    project.cli("note", "alfa", "Seen in port")
    project.cli("rollback", "--source", "a")
    assert [ship["is_known"] for ship in project.json("note")] == [False]
    project.load([vessel(1), vessel(2, IMO="")], "2025-03-01")
    assert written(project, "charlie")[0] == []
    project.load(NO_IMO, "2025-04-01")
    assert written(project, "alfa")[0] == ["Seen in port"]


def test_a_hull_is_watched_before_any_list_has_it(project):
    assert "(on no list)" in project.cli("watch", imo(0)).stdout
    project.load(fleet(1), "2025-01-01")
    assert [(s["name"], s["sources"]) for s in project.json("watch")] == [("ALFA", ["a"])]
    project.cli("watch", "alfa", "--reason", "tip")
    assert [ship["watch_reason"] for ship in project.json("watch", "alfa")] == ["tip"]
    project.cli("watch", "alfa", "--remove")
    assert project.json("watch") == []
    assert "not on the watch list" in project.cli("watch", "alfa", "--remove", exit_code=2).stderr


def test_notes_and_tags_are_listed_and_removed(project):
    project.cli("note", imo(0), "first", "--tag", "x", "--tag", "y")
    project.cli("note", imo(1), "second", "--tag", "X")
    assert [ship["imo"] for ship in project.json("note", "--tag", "x")] == [imo(0), imo(1)]
    assert [ship["imo"] for ship in project.json("note", "--tag", "y")] == [imo(0)]
    project.cli("note", imo(1), "--untag", "x", "--remove", 2)
    [ship] = project.json("note", imo(1), "third")
    assert (ship["tags"], [(n["note_id"], n["text"]) for n in ship["notes"]]) == (
        [],
        [(3, "third")],
    )
    assert "no note 2" in project.cli("note", "--remove", 2, exit_code=2).stderr


def test_nothing_is_written_about_a_guess(lite):
    lite.load([vessel(0), vessel(1, Name="ALFA"), vessel(2)], "2025-01-01")
    refused = {"alfa": "2 candidates", "char": "1 candidate", "1234568": "check digit"}
    for query, reason in refused.items():
        assert reason in lite.cli("note", query, "text", exit_code=2).stderr
    assert lite.json("note") == []
