"""Panama's fishing licences, with a row for each. The two lists are two sources."""

from ebisu_core import Column, Constant, Declaration, Layout, Period

_TYPE_OR_GEAR = "VESSEL TYPE / TIPO DE EMBARCACIÓN - FISHING GEAR / ARTE DE PESCA"
#: A word of the licence's description, and the FAO codes of the vessel's type and its gear.
_CODES = {
    "cerco": ("SP", "PS"),
    "bolichero": ("SP", "PS"),
    "palangre": ("LL", "LL"),
    "arrastre de camar": ("TO", "TBS"),
    "reefer": ("FR", None),
    "supply": ("SA", None),
}


def _codes(description: str) -> tuple[str, str | None]:
    found = (codes for word, codes in _CODES.items() if word in description.lower())
    return next(found, (description, None))


def vessel_type(description: str) -> str:
    return _codes(description)[0]


def gear(description: str) -> str | None:
    return _codes(description)[1]


international = Layout(
    {
        "name": "VESSEL NAME / NOMBRE DE LA NAVE",
        "imo": "IMO",
        "flag": Constant("PAN"),
        "call_sign": "IRCS / LETRAS DE RADIO",
        "registration": "NATIONAL REGISTER NUMBER / PATENTE DE NAVEGACION",
        "vessel_type": Column(_TYPE_OR_GEAR, convert=vessel_type),
        "gear": Column(_TYPE_OR_GEAR, convert=gear),
        "length_m": ("LENGHT / ESLORA", "LENGTH / ESLORA"),
        # The header says GT in English and GRT in Spanish.
        "gross_tonnage": "GROSS TONNAGE / TONELAJE DE REGISTRO BRUTO (TRB)",
        "owner": "SHIPOWNER / PROPIETARIO",
        "status": "ESTADO",
        "authorizations": Period(
            scope="LICENSE TYPE / TIPO DE LICENCIA",
            end="VALID LICENSE DATE / FECHA DE VENCIMIENTO DE LA LICENCIA",
        ),
    },
    extras={
        "licence_number": Column("LICENSE / LICENCIA", kind="code"),
        "hold_volume_m3": Column("HOLD CAPACITY (M3) / CAPACIDAD DE BODEGA (M3)", kind="measure"),
    },
    raw=["link"],
    date_order="dmy",
    decimal_mark=".",
)

# The publisher's own header has lost its ó.
_FISHERY = ("Descripcin", "Descripción")

industrial = Layout(
    {
        "registry_id": "embnur",
        "name": "embnom",
        "flag": Constant("PAN"),
        "registration": "patente_amp",
        "gear": Column(_FISHERY, convert=gear),
        "length_m": "embesloraamp",
        "owner": "propietario",
        "status": "estado",
        "authorizations": Period(scope=_FISHERY, start="fecha_expedicion", end="fecha_expiracion"),
    },
    extras={
        "licence_number": Column("numlic", kind="code"),
        "province": "Provincia",
        "beam_m": Column("embmangaamp", kind="length"),
        "depth_m": Column("embpuntalamp", kind="length"),
    },
    raw=["categoria"],
    date_order="dmy",
    decimal_mark=".",
)

declaration = Declaration(
    category="COUNTRY",
    publisher="Autoridad de los Recursos Acuáticos de Panamá (ARAP)",
    download="https://arap.gob.pa",
    origin="pa_arap",
    max_age_days=60,
    layouts=[international, industrial],
    key=["registry_id", "imo", "registration"],
)
