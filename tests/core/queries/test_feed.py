from support import edit, fleet, vessel, without

JANUARY = fleet(4)
FEBRUARY = edit(JANUARY, "ALFA", Flag="PAN")
MARCH = [*without(edit(FEBRUARY, "BRAVO", Name="ZULU"), "CHARLIE"), vessel(9)]


class Job:
    """A downstream job that keeps a copy of the change log, from the feed alone."""

    def __init__(self, project):
        self.project, self.cursor, self.copy = project, 0, {}

    def catch_up(self):
        """Gives the events that it handled."""
        handled, more = [], True
        while more:
            page = self.project.json("feed", "--after", self.cursor, "--limit", 2)
            self.cursor, more = page["cursor"], page["has_more"]
            handled += page["events"]
        for event in handled:
            if event["event"] == "added":
                assert event["change_id"] not in self.copy
                self.copy[event["change_id"]] = event
            else:
                del self.copy[event["change_id"]]
        assert essence(self.copy.values()) == essence(self.project.json("changes"))
        return [(event["event"], event["as_of"], event["name"]) for event in handled]


def essence(changes):
    facts = ("source", "as_of", "vessel_id", "change_type", "changed_fields")
    return {change["change_id"]: [change[fact] for fact in facts] for change in changes}


def test_a_job_misses_nothing_after_a_backfill_a_rollback_and_its_undoing(project):
    job = Job(project)
    project.load(JANUARY, "2025-01-01")
    assert job.catch_up() == []
    project.load(MARCH, "2025-03-01")
    assert len(job.catch_up()) == 4
    assert job.catch_up() == []

    project.load(FEBRUARY, "2025-02-01")
    assert job.catch_up() == [("retracted", "2025-03-01", "ALFA"), ("added", "2025-02-01", "ALFA")]
    project.cli("rollback", "--source", "a")
    assert [event for event, _, _ in job.catch_up()] == ["retracted"] * 3
    project.cli("rollback", "--source", "a", "--undo")
    assert [event for event, _, _ in job.catch_up()] == ["added"] * 3
    project.cli("rebuild")
    assert job.catch_up() == []

    latecomer = Job(project)
    latecomer.catch_up()
    assert latecomer.copy.keys() == job.copy.keys()


def test_old_news_from_another_source_is_still_new_to_the_job(project):
    job = Job(project)
    for source, year in (("a", 2025), ("b", 2020)):
        project.load(JANUARY, f"{year}-01-01", source=source)
        project.load(project.write(FEBRUARY, "february.csv"), f"{year}-02-01", source=source)
        assert job.catch_up() == [("added", f"{year}-02-01", "ALFA")]
    assert {(e["file_name"], e["row"]) for e in job.copy.values()} == {("february.csv", 2)}
    assert "Next time: --after 2" in project.cli("feed").stdout


def test_a_cursor_from_another_database_is_refused(lite):
    assert "Start again from 0" in lite.cli("feed", "--after", 7, exit_code=2).stderr
