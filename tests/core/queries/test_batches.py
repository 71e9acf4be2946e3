from support import fleet


def test_the_id_or_label_of_a_repeat_names_the_batch_that_it_repeats(project):
    later = project.load(fleet(), "2025-02-01", "--version", "february")
    project.load(fleet(), "2025-01-01")
    project.load(fleet()[1:], "2025-03-01")
    assert [batch["data_date"] for batch in project.json("batches")] == ["2025-01-01", "2025-03-01"]
    for old in (later["batch_id"], "february", "2025-02-15"):
        [change] = project.json("diff", "--source", "a", old)
        assert (change["change_type"], change["name"]) == ("REMOVED", "ALFA")
    for unknown in ("9" * 30, "april", "2024-12-31"):
        assert "no batch for" in project.cli("diff", "--source", "a", unknown, exit_code=2).stderr
