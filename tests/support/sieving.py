"""What a digest's sieve must do for any database."""

from ebisu_analysis import news
from ebisu_analysis.assessments import Assessor
from ebisu_analysis.sieve import Sieve
from ebisu_core import Ebisu


def assert_sieve_holds_every_suspect(project):
    every = {hull_id for (hull_id,) in project.sql("SELECT hull_id FROM hull_members")}
    with Ebisu(project.config) as ebisu, ebisu.database.reading() as connection:
        assessor = Assessor(connection, ebisu.config)
        suspects = {key for key, hull in assessor.of(every).items() if news.is_suspect(hull)}
        assert set() < suspects <= Sieve(connection, assessor.versions).held(every) < every
