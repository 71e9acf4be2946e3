from ebisu_core.testing import conformance, import_files

TestConformance = conformance("country_harbour")


def test_the_samples_give_vessels_and_no_problems():
    imported = import_files("country_harbour")
    assert imported.vessels
    assert imported.problems == []
