"""Statuses and gears are read in Spanish, Portuguese and French."""

import polars as pl
import pytest

from ebisu_core.vessels import fao, values


def read(kind, texts):
    return values.reader(kind, None)(pl.Series(texts.split(", ")))["value"].to_list()


@pytest.mark.parametrize(
    ("texts", "status"),
    [
        ("ACTIVO, Activa, Vigente, Sí, Deferida, Válido, Em vigor, Actif, Autorisée", "active"),
        ("Cancelada, VENCIDA, Suspenso, Dado de baja, Indeferida, Radié, Périmée", "withdrawn"),
        ("No vigente, Não autorizado, Non autorisé, Inactiva, Não", "withdrawn"),
        ("En trámite, Em análise, Activo parcialmente, Vigente vencida, 非, -", None),
    ],
)
def test_a_status_is_a_whole_known_word_or_is_not_read(texts, status):
    assert set(read("status", texts)) == {status}


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("ARRASTRE | PALANGRE", ["LL", "TX"]),
        ("Arrastre de Camaron", ["TBS"]),
        ("2. Rede de Emalhe", ["GN"]),
        ("Palangres dérivantes; Filets maillants", ["GN", "LLD"]),
        ("PESCA MULTIPLE | Red de Cerco", ["PESCA MULTIPLE", "PS"]),
    ],
)
def test_a_gear_has_its_code_in_any_of_the_languages(text, codes):
    assert fao.gears(text) == codes


def test_a_vessel_type_has_its_code_too():
    assert read("vessel_type", "Buque palangrero, Chalutier, Arrastão") == ["LL", "TO", "TO"]
