import pytest

from ebisu_core.vessels.parties import named_in, share_a_party
from ebisu_core.vessels.personal import is_personal

ONE_PARTY = [
    ("Alfa Fishing Company Ltd", "ALFA FISHING CO.,LTD."),
    ("Alfa Fishing Co.Pte Ltd", "Alfa Fishing (Pty) Limited"),
    ("Pesca Peña, S. A. de C. V.", "PESCA PENA SOCIEDAD ANÓNIMA"),
    ("Alfa Pesca, Lda.", "Alfa Pesca Limitada"),
    ("PT. Alfa Mina", "ALFA MINA, P.T."),
    ("OOO 'Alfa-Flot'", "Limited Liability Company Alfa Flot"),
    ("ООО «Альфа»", "Alfa JSC"),
    ("Alfa Gyogyo K.K.", "Kabushiki Kaisha Alfa Gyogyo"),
    ("海山渔业有限公司", "海山渔业股份有限公司"),
    ("Alfa Marine Sdn. Bhd.", "The Alfa Marine GmbH & Co. KG"),
    ("Alfa Havfiske A/S", "Alfa Havfiske AS"),
    ("Hai Fu Fishery", "Haifu Fishery Inc"),
    ("Hai Fu Ocean Fishery Co", "HAI FU OCEAN FISHING CO., LTD"),
    ("A & B Trawlers", "A and B Trawlers Ltd"),
    ("SILVA, Ana Maria", "Ana Maria Silva"),
    ("SILVA, Ana Maria", "Silva Ana Maria"),
    ("KLM SILVA(OWNER OF THE VESSEL)", "K.L.M. Silva (52%)"),
    ("Alfa Ltd (Company No. 123456)", "Alfa, S.A. - NIF: A 12345678"),
]
TWO_PARTIES = [
    ("Hai Fu Fishery Co", "Fu Hai Fishery Co"),
    ("Alfa Fisheries Pte Ltd", "Alfa Fishery Co"),
    ("Hai Fa", "Hai Da"),
    ("CHEN, MING-WEI", "CHEN, WEI-MING"),
    ("S.A. Silva", "A.S. Silva"),
    ("P.T. Silva", "C.V. Silva"),
    ("B and P Fishing Ltd", "BP Fishing Ltd"),
    ("Alfa Tuna AB, LLC", "Alfa Tuna LLC"),
    ("Alfa 1 SA", "Alfa 2 SA"),
    ("Alfa Shipping (Fiji)", "Alfa Shipping (Panama)"),
    ("Alfa Ltd, Hong Kong", "Bravo Ltd, Hong Kong"),
    ("GARCIA LOPEZ, JUAN CARLOS", "PEREZ SOTO, JUAN CARLOS"),
    ("Alfa & Sons", "Bravo & Sons"),
    ("Ravi S/O Kumaran", "Anil S/O Kumaran"),
]
CELLS = {
    "Alfa SA; Bravo Ltd | Ana Silva": ["Alfa SA", "Bravo Ltd", "Ana Silva"],
    "Alfa Corporation/Bravo Pesca S/A": ["Alfa Corporation", "Bravo Pesca S/A"],
    "Alfa Co.,Ltd & Bravo A&P Co.,Ltd": ["Alfa Co.,Ltd", "Bravo A&P Co.,Ltd"],
    "Alfa Co Ltd, Bravo Co Ltd": ["Alfa Co Ltd", "Bravo Co Ltd"],
    "Ana Silva, Rui Silva and Eva Silva": ["Ana Silva", "Rui Silva", "Eva Silva"],
    "Silva, Costa & Co, Ltd": ["Silva, Costa & Co, Ltd"],
    "Alfa and Bravo Fisheries": ["Alfa and Bravo Fisheries"],
    "Rptd Sold Undisclosed Interest; Alfa Ltd": ["Alfa Ltd"],
}
NOBODY = [
    *("Unknown", "N/A", "Private", "Private owner", "-", "0", "Ltd", "Fishing Company Ltd"),
    *("NOT A COMPANY, INDIVIDUAL OWNER", "Same as owner", "Persona física", "Unknown 5"),
]


@pytest.mark.parametrize(("one", "other"), ONE_PARTY)
def test_case_punctuation_legal_form_and_remarks_do_not_matter(one, other):
    assert share_a_party(one, other)


@pytest.mark.parametrize(("one", "other"), TWO_PARTIES)
def test_two_parties_do_not_run_together(one, other):
    assert named_in(one)
    assert not share_a_party(one, other)


@pytest.mark.parametrize("cell", CELLS)
def test_a_cell_is_divided_into_its_parties(cell):
    assert list(dict.fromkeys(party.name for party in named_in(cell))) == CELLS[cell]


@pytest.mark.parametrize("cell", NOBODY)
def test_a_placeholder_is_no_party(cell):
    assert named_in(cell) == ()


def test_a_short_bare_name_joins_a_company_but_not_its_namesake():
    [bare], [company] = named_in("Kumar"), named_in("Kumar Ltd")
    assert bare.joins(company)
    assert not bare.joins(bare)


def test_an_extra_is_personal_by_a_word_in_its_name():
    names = ["fishing_master", "owner_addresses", "personal_remarks", "capacity", "owner_country"]
    assert list(filter(is_personal, names)) == names[:3]
