import pytest

from support import TABLE, fleet
from support.web import reply, serving


@pytest.mark.parametrize(
    ("parameters", "name"),
    [
        ("filename=\"navires.csv\"; filename*=UTF-8''p%C3%AAche.csv", "pêche.csv"),
        ("FILENAME*=iso-8859-1'fr'p%EAche.csv; filename=navires.csv", "pêche.csv"),
        ("filename=navires.csv; filename*=UTF-8''..%2F..%2Fp%C3%AAche%0A.csv", "pêche.csv"),
        ("filename=navires.csv; filename*=UTF-8''", "navires.csv"),
        ("size=1", "list"),
    ],
)
def test_the_encoded_file_name_wins_over_the_plain_one(lite, parameters, name):
    with serving() as site:
        url = site.serve("/list", reply(fleet(), Content_Disposition=f"attachment; {parameters}"))
        lite.configure({"a": TABLE | {"url": url}})
        assert lite.json("run-all")[0]["file"] == name


@pytest.mark.parametrize(
    ("last_part", "name"),
    [
        ("long.token-in-path", "download"),
        ("token-in-path_01-02-2025.csv", "download.csv"),
        ("token-in-path_2025-03-01.csv", "download_2025-03-01.csv"),
    ],
)
def test_an_address_in_a_variable_gives_the_name_only_its_date_and_extension(
    lite, monkeypatch, last_part, name
):
    with serving() as site:
        monkeypatch.setenv("LIST", site.serve(f"/{last_part}", reply(fleet())))
        lite.configure({"a": TABLE | {"url": "${LIST}"}})
        [result] = lite.json("run-all")
    assert result["file"] == name
    assert "token-in-path" not in f"{result}{lite.sql('SELECT * FROM data_lineage')}"
