"""The vessels in Brazil's Registro Geral da Atividade Pesqueira (RGP)."""

from ebisu_core import Column, Constant, Declaration, Layout

register = Layout(
    {
        "registry_id": Column("Número de Inscrição no RGP (PPP ou RAEP)", scheme="RGP"),
        "name": "Nome da Embarcação",
        "flag": Constant("BRA"),
        "registration": "Número de Inscrição na Marinha do Brasil",
        "gear": "Petrecho",
        "length_m": "Comprimento",
        # Arqueação bruta.
        "gross_tonnage": Column("AB", scheme="GT"),
        "engine_power_kw": Column("HP", unit="hp"),
        "status": "Status",
    },
    extras={
        "state": "UF",
        "fleet": "Número da Frota",
        "propulsion": "Propulsão",
        "hold_capacity": Column("Capacidade do Porão", kind="measure"),
        "traps_allowed": Column("Número de Covos", kind="measure"),
    },
    raw=["Volume do Tanque", "Tripulação", "Código IN"],
    # The row's number, under no header, in a copy that a program has saved.
    volatile=["column 1"],
    decimal_mark=".",
)

declaration = Declaration(
    category="COUNTRY",
    publisher="Ministério da Pesca e Aquicultura, Brazil",
    download="https://www.gov.br/mpa",
    max_age_days=180,
    layouts=[register],
    key=["registry_id", "registration"],
)
