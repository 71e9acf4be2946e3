"""`ebisu inspect` describes an unknown file, and prints an entry that imports it."""

import io
import json

import pytest
import xlsxwriter
from click.testing import CliRunner

from ebisu_core.cli import cli
from ebisu_core.config import load_config
from support import ROOT, as_csv, edit, fleet, imo
from support.manual import blocks, example


def table(size=12, **columns):
    """Rows with an IMO and a name, and these columns: each a cell, or a function of the row."""
    usual = {"IMO": imo, "Vessel name": lambda n: f"BOAT {n}"}
    cells = {header: cell for header, cell in (usual | columns).items() if cell is not None}
    return [{h: c(n) if callable(c) else c for h, c in cells.items()} for n in range(size)]


def import_as_printed(project, path, *options):
    """Pastes the entry from the terminal into sources.yaml, and imports the file with it."""
    printed = project.cli("inspect", path, *options).stdout
    entry = printed[printed.index("\nsources:\n") :]
    project.config.write_text(entry, encoding="utf-8")
    [source] = project.json("sources")
    result = project.load(path, "2025-01-01", source=source["name"])
    assert result["status"] == "imported", result["message"]
    return result


def test_it_needs_no_project_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("EBISU_DATABASE_URL", f"sqlite:///{tmp_path}/mine.db")
    (tmp_path / "boats.csv").write_text(as_csv(fleet()))
    ran = CliRunner().invoke(cli, ["inspect", "boats.csv"], catch_exceptions=False)
    assert "This entry reads 20 rows as 20 vessels" in ran.stdout
    assert [path.name for path in tmp_path.iterdir()] == ["boats.csv"]


def test_each_column_has_its_fill_rate_examples_and_guess(lite):
    rows = edit(edit(fleet(), "ALFA", IMO=""), "BRAVO", IMO="N/A")
    report = lite.json("inspect", lite.write(rows))
    assert next(column for column in report["columns"] if column["header"] == "IMO") == {
        "header": "IMO",
        "filled": 0.9,
        "distinct": 18,
        "examples": [imo(2), imo(3), imo(4)],
        "field": "imo",
        "reason": "its header, and 100% of values fit",
    }
    assert report["candidate_keys"] == ["Id", "IMO", "Call sign"]


def test_the_printed_entry_imports_the_file(lite):
    import_as_printed(lite, lite.write(fleet(), "Harbour_2025-03-01.csv"), "--category", "rfmo")
    first = next(vessel for vessel in lite.vessels() if vessel["name"] == "ALFA")
    wanted = {"source": "harbour", "registry_id": "R0", "imo": imo(0), "flag": "ESP"}
    wanted |= {"call_sign": "EA000", "length_m": 20.5, "owner": "Example Fishing"}
    assert first | wanted == first
    assert first["authorizations"] == [{"scope": None, "from": "2024-01-15", "to": "2026-12-31"}]
    assert lite.json("sources")[0]["category"] == "RFMO"


def test_values_give_a_field_away_when_its_header_does_not(lite):
    rows = table(
        IMO=None,
        Q1=lambda n: str(3_000_000 + 37 * n),
        Q2=imo,
        Q3=lambda n: ["Spain", "Peru", "Japan"][n % 3],
        Q4="NO",
    )
    report = lite.json("inspect", lite.write(rows))
    assert report["entry"]["columns"] == {"name": "Vessel name", "imo": "Q2", "flag": "Q3"}


@pytest.mark.parametrize(
    "column",
    [
        {"Owner address": "1 Quay Road"},
        {"Flag": "see the notes"},
        {"Length": "large"},
        {"No": lambda n: str(n + 1)},
        {"ID": lambda n: str(n + 1)},
        {"Tuna from": "2024-01-15", "Cod from": "2024-02-15"},
    ],
    ids=lambda column: next(iter(column)),
)
def test_a_column_that_only_looks_right_is_not_mapped(lite, column):
    report = lite.json("inspect", lite.write(table(**column)))
    assert report["entry"]["columns"].keys() == {"name", "imo"}


@pytest.mark.parametrize(
    "header",
    [
        "Owner: #1, [a] {b}",
        "*Owner & 'co' \"x\"",
        "Owner\nname",
        "Owner ${HOME}",
        "Owner\u202e\x1b[2J",
    ],
)
def test_any_header_survives_the_terminal_and_yaml(lite, header):
    import_as_printed(lite, lite.write(table(**{header: "Example Fishing"}), "no.csv"))
    assert {vessel["owner"] for vessel in lite.vessels()} == {"Example Fishing"}


def test_units_come_from_a_header_or_from_a_column_of_one_unit(lite):
    rows = table(**{"LOA (ft)": "100", "Power": "1000", "Power unit": "HP"})
    import_as_printed(lite, lite.write(rows))
    assert {(v["length_m"], v["engine_power_kw"]) for v in lite.vessels()} == {(30.48, 745.7)}


def test_a_measure_in_mixed_units_is_left_out_rather_than_misread(lite):
    rows = table(**{"Length": "50", "Length units": lambda n: ["m", "feet"][n % 2]})
    report = lite.json("inspect", lite.write(rows))
    assert "length_m" not in report["entry"]["columns"]
    assert any(note.startswith("length_m is left out") for note in report["notes"])


@pytest.mark.parametrize(
    "columns", [{"Valid to": "12/31/2026"}, {"Valid to": "01/02/2026", "Updated": "08/26/2025"}]
)
def test_a_date_order_that_the_file_proves_is_stated(lite, columns):
    report = lite.json("inspect", lite.write(table(**columns)))
    assert (report["entry"]["date_order"], report["trial"]["status"]) == ("mdy", "imported")


@pytest.mark.parametrize(
    ("columns", "setting"),
    [({"Valid to": "01/02/2026"}, "date_order"), ({"Gross tonnage": "1,250"}, "decimal_mark")],
)
def test_a_convention_that_nothing_proves_is_asked_for_and_never_guessed(lite, columns, setting):
    report = lite.json("inspect", lite.write(table(**columns)))
    assert (setting in report["entry"], report["trial"]["status"]) == (False, "refused")
    assert any(f"Set `{setting}`" in note for note in report["notes"])


def test_the_manual_shows_the_entry_that_is_printed(lite):
    path = lite.write(blocks(ROOT / "docs/adding-a-list.md")[0].text, "harbour_2025-03-01.csv")
    assert lite.json("inspect", path)["yaml"] == example("docs/adding-a-list.md", "harbour:")


def test_headers_need_not_be_english(lite):
    spanish = {"Nombre de la embarcación": "DOÑA", "Señal de llamada": "OA21", "Eslora": "20,5"}
    import_as_printed(lite, lite.write(table(**{"Vessel name": None}, **spanish)))
    vessel = lite.vessels()[0]
    assert (vessel["name"], vessel["call_sign"], vessel["length_m"]) == ("DOÑA", "OA21", 20.5)


def test_a_missed_name_or_status_is_pointed_out(lite):
    rows = table(Estado="En trámite", **{"Vessel name": None})
    printed = lite.cli("inspect", lite.write(rows)).stdout
    assert "No column was taken for the name" in printed
    assert "'Estado' may say which vessels are in force" in printed


def test_the_key_grows_until_rows_are_identified(lite):
    rows = table(IMO=lambda n: imo(n) * (n < 4), Registration=lambda n: f"K-{n}" * (n < 8))
    report = lite.json("inspect", lite.write(rows))
    assert report["entry"]["key"] == ["imo", "registration", "name"]
    assert report["trial"]["rejected"] == 0


def test_the_sheet_about_vessels_is_chosen_unless_another_is_named(lite):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        book.add_worksheet("Notes").write_column(0, 0, ["Remark", *"abcdefghijklmnopqrstuvwxyz"])
        for name, rows in ("Active", fleet(5)), ("Lapsed", fleet(3)):
            sheet = book.add_worksheet(name)
            sheet.write(0, 0, "A register")
            for at, cells in enumerate([rows[0], *(row.values() for row in rows)], 2):
                sheet.write_row(at, 0, list(cells))
    path = lite.write(data.getvalue(), "list.xlsx")

    sheets = lite.json("inspect", path)["sheets"]
    assert [(s["name"], s["header_row"]) for s in sheets if s["chosen"]] == [("Active", 3)]
    assert import_as_printed(lite, path, "--sheet", "Lapsed")["rows"] == 3
    assert "Did you mean 'Active'" in lite.cli("inspect", path, "--sheet=Activ", exit_code=2).stderr


def test_an_encoding_is_used_and_carried_into_the_entry(lite):
    path = lite.write(as_csv(table(**{"Vessel name": "ЧАЙКА"})).encode("cp1251"))
    import_as_printed(lite, path, "--encoding", "cp1251")
    assert lite.vessels()[0]["name"] == "ЧАЙКА"


def test_json_is_inspected_like_any_table(lite):
    path = lite.write(json.dumps({"data": {"vessels": fleet()}}), "api.json")
    assert import_as_printed(lite, path)["new"] == 20


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("IMO,Name\n", "no rows"),
        ("Colour,Taste\nred,sweet\n", "no column seems to identify"),
        (as_csv(fleet()).partition("\n")[2], "the first row looks like data"),
    ],
)
def test_a_table_that_says_too_little_still_gets_an_entry_to_start_from(lite, text, why):
    report = lite.json("inspect", lite.write(text))
    assert why in report["notes"][0]
    lite.config.write_text(report["yaml"], encoding="utf-8")
    assert len(lite.json("sources")) == 1


def test_a_file_with_no_header_row_keeps_its_first_vessel(lite):
    assert import_as_printed(lite, lite.write(as_csv(fleet()).partition("\n")[2]))["new"] == 20
    assert {"ALFA": imo(0)}.items() <= {v["name"]: v["imo"] for v in lite.vessels()}.items()


@pytest.mark.parametrize(
    "headers",
    [
        "Código del buque;Nombre de la nave;Pabellón;Señal distintiva;Matrícula;Puerto base;"
        "Arte de pesca;Eslora total;Arqueo bruto;Año de construcción;Propietario;Situación;"
        "Fecha de vencimiento;Nombres anteriores",
        "Nº da embarcação;Nome da embarcação;Bandeira;Indicativo de chamada;Nº de inscrição;"
        "Porto de registo;Petrecho;Comprimento;Arqueação bruta;Ano de construção;Proprietário;"
        "Situação;Validade;Nome anterior",
        "N° du navire;Nom du navire;Pavillon;Indicatif d'appel;N° d'immatriculation;"
        "Port d'attache;Engin de pêche;Longueur hors tout;Jauge brute;Année de construction;"
        "Propriétaire;Statut;Date de fin;Ancien nom",
    ],
    ids=["Spanish", "Portuguese", "French"],
)
def test_a_register_is_mapped_whole_in_each_language(lite, headers):
    row = "A7;DOÑA;ESP;EA21;VI-5-7;Vigo;Palangre;20,5;80;1999;Alfa SA;Vencida;31/12/2030;OLD"
    fields = (
        "registry_id name flag call_sign registration port gear length_m gross_tonnage year_built "
        "owner status authorizations.to previous_names"
    )
    report = lite.json("inspect", lite.write(f"{headers}\n{row}\n"))
    assert [column["field"] for column in report["columns"]] == fields.split()


def test_a_name_an_id_and_a_gear_are_found_under_headers_that_say_nothing(lite):
    cells = {
        "Armador": lambda n: f"PESCA {chr(65 + n)} SA",
        "Licencia": lambda n: f"L-{n}7",
        "Q1": lambda n: f"{n * 37 + 11:06}",
        "Q2": lambda n: f"MAR AZUL {n}",
        "Q3": lambda n: ["Palangre", "Red de cerco", "Arrastre"][n % 3],
    }
    rows = table(IMO=None, **{"Vessel name": None}, **cells)
    columns = lite.json("inspect", lite.write(rows))["entry"]["columns"]
    assert columns == {"registry_id": "Q1", "name": "Q2", "gear": "Q3", "owner": "Armador"}


@pytest.mark.parametrize(
    "number",
    [str, lambda n: f"{n + 1}.", lambda n: str(n * 5 % 12 + 1), lambda n: str(n + 101)],
    ids=["from 0", "with a stop", "sorted since", "a second page"],
)
@pytest.mark.parametrize("header", ["Vessel ID", "Registration"])
def test_a_column_that_counts_rows_is_in_no_key(lite, header, number):
    report = lite.json("inspect", lite.write(table(IMO=None, **{header: number})))
    assert report["entry"]["key"] == ["name"]


@pytest.mark.parametrize("header", ["Vessel ID", "Matrícula", "Call sign", "IMO"])
def test_vessels_that_share_an_identifier_stay_apart_and_can_be_renamed(lite, header):
    rows = table(**{"IMO": None, header: lambda n: imo(min(n, 10))})
    assert import_as_printed(lite, lite.write(rows, "list_2025-01-01.csv"))["new"] == 12
    rows[0]["Vessel name"] = "RENAMED"
    result = lite.load(rows, "2025-02-01", source="list")
    assert (result["new"], result["updated"], result["removed"]) == (0, 1, 0)


def test_the_rows_of_one_vessel_are_not_split(lite):
    rows = table(Licence="A") + table(size=2, Licence="B")
    report = lite.json("inspect", lite.write(rows))
    assert (report["entry"]["key"], report["trial"]["new"]) == (["imo"], 12)


def test_a_sheet_of_history_is_mentioned_and_not_chosen(lite):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        for name, rows in ("Histórico", fleet(9)), ("List", fleet(3)), ("Notes", [{"A": "b"}]):
            sheet = book.add_worksheet(name)
            for at, cells in enumerate([rows[0], *(row.values() for row in rows)]):
                sheet.write_row(at, 0, list(cells))
    report = lite.json("inspect", lite.write(data.getvalue(), "list.xlsx"))
    assert report["entry"]["sheet"] == "List"
    [note] = [note for note in report["notes"] if "could be the list" in note]
    assert "'Histórico' (9 rows)" in note


def test_a_year_in_the_name_of_the_file_does_not_fail_the_trial(lite):
    report = lite.json("inspect", lite.write(fleet(), "list_2022.csv"))
    assert report["trial"]["status"] == "imported"


def test_a_list_of_people_too_is_drafted_for_its_vessels(lite):
    rows = table(Type=lambda n: ["Vessel", "Individual", "Entity", "Cargo ship"][n % 4])
    assert import_as_printed(lite, lite.write(rows))["new"] == 6


def test_nested_owners_give_their_names_and_never_their_ids(lite):
    owner = "<owner><id>01019912345</id><name>Ada Berg</name></owner>"
    records = (f"<v><imo>{imo(n)}</imo><owners>{owner * 2}</owners></v>" for n in range(3))
    path = lite.write(f"<list>{''.join(records)}</list>")
    assert "01019912345" not in lite.cli("inspect", path, "--json").stdout
    import_as_printed(lite, path)
    assert {vessel["owner"] for vessel in lite.vessels()} == {"Ada Berg"}
    assert "01019912345" not in str(lite.sql("SELECT cells FROM reports"))


def test_an_entry_that_the_trial_refuses_is_not_called_ready(lite):
    rows = table(IMO=lambda n: imo(n) * (n < 6), Flag="Peru", **{"Vessel name": None})
    assert "This entry needs mending" in lite.cli("inspect", lite.write(rows)).stdout


def test_what_is_no_table_is_refused_with_the_cause(lite):
    said = lite.cli("inspect", lite.write(b"%PDF-1.7"), exit_code=1).stderr
    assert "is a PDF" in said
    assert "`parse` hook" in said


@pytest.mark.parametrize(
    ("file", "rows", "first_identifier"),
    [
        ("au_dfat/*", 10976, "Reference"),
        ("ccsbt/*", 1582, "CCSBT Registration Number"),
        ("eu_fleet/*", 955, "CFR"),
        ("ffa/*", 845, "FFA ID"),
        ("iattc/*", 3785, "IATTC Vessel number"),
        ("iccat/*brazil*", 74, "ICCATSerialNo"),
        ("iccat_iuu/*", 138, "Serial Number"),
        ("iotc/*", 5321, "IOTC Number"),
        ("issf_pvr/*", 15, "id"),
        ("iuu_combined/*.xls", 324, "IMO"),
        ("mx_conapesca/*", 2390, "RNPA"),
        ("nafo/*.xlsx", 80, "IMO *"),
        ("neafc/*", 2236, "IMO_NUMBER"),
        ("npfc/*", 1111, "NPFC Vessel_id"),
        ("pa_arap/industrial*", 249, "embnur"),
        ("pna_tuna/*", 671, "FFA ID"),
        ("sprfmo/*", 2765, "IMO Number"),
        ("uk_mmo/*", 1279, "Registry of Shipping and Seamen number"),
        ("wcpfc/*2025*", 3109, "VID"),
    ],
)
def test_real_registries_import_with_the_entry(lite, registries, file, rows, first_identifier):
    [path] = registries.glob(file)
    assert import_as_printed(lite, path)["rows"] == rows
    [entry] = load_config(lite.config).sources.values()
    assert entry.columns[entry.key[0][0]].column == [first_identifier]


def test_a_unit_in_another_language_is_read_or_else_remarked_on(lite):
    feet = lite.cli("inspect", lite.write(table(**{"Eslora (pies)": "98.5"}))).stdout
    assert "unit: ft" in feet
    unknown = lite.cli("inspect", lite.write(table(**{"Eslora (varas)": "98.5"}))).stdout
    assert "'Eslora (varas)' is read as metres" in unknown
