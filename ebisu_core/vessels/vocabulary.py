"""What registries, and users in their own lists, call their columns."""

import re
from functools import lru_cache

from anyascii import anyascii

_NUMBER = "(no|nr|nro|num|number|numero)"
_VESSEL = "(vessel|ship|boat|buque|barco|nave|navio|navire|bateau|embarcacion|embarcacao|emb)"
_NAME = "(name|nombre|nome?)"
_OF = "(of |the |fishing |del? |la |d[uoa] )*"
_OWNER = "owners?|shipowner|armador|armateur|propr?ietarios?|proprietaire|permisionario|titular"
_OPERATOR = "operators?|operador|operateur|exploitant"
_LICENCE = "licen[cs]e|licencia|licenca|permit|permiso|permis|permissao|(num|no)?lic"
_REGISTER = "(ccsbt|ffa|gfcm|iattc|iccat|iotc|npfc|wcpfc|ciat|cicaa|cicta|ctoi|rfmo|register)"
_FORMER = "(prev|previous|former|old|last|ex|anterior(es)?|antig[oa]s?|ancien(ne)?s?|precedente?s?)"
_FLAG = "(flag|bandera|pabellon|pavillon|bandeira)"

#: For each field, and each part of an authorisation, phrases in its header: the surest first.
#: An earlier field has the first pick of the columns. Databases glue words together, so a word
#: that is part of no other may have `\\w*` around it.
_PHRASES = {
    "imo": ["imo|omi", f"uvi|lloyds?|lr {_NUMBER}"],
    "mmsi": ["mmsi"],
    "call_sign": [
        "ircs|call ?sign|indicatif|indicativo|de llamada|de chamada|rufzeichen|kallesignal",
        "radio|rcs|senal distintiva",
    ],
    "previous_names": [f"{_FORMER} ({_VESSEL} )?{_NAME}s?|{_NAME}s? ({_OF}{_VESSEL} )?{_FORMER}"],
    "previous_flags": [
        f"{_FORMER} {_FLAG}s?( states?)?$|{_FORMER} flag if any|{_FLAG}(e?s)? (.* )?{_FORMER}"
    ],
    "flag": [f"{_FLAG}|flagge", "country of registration"],
    "name": [
        f"{_VESSEL} {_NAME}|{_NAME} {_OF}{_VESSEL}",
        f"^(fishing )?{_VESSEL}$",
        "^(name|nombre|nome?|navn|naam)$",
    ],
    "external_marking": [
        "ext(ernal)? (mark|marking|reference)s?|port letters|pln|marca externa|marquage ext\\w*"
    ],
    "port": [
        "home ?port|port of registr(y|ation)|reg port|port d (attache|immatriculation)"
        "|(puerto|porto) (de )?(base|registr?o|matricula)",
        "port name|puerto|porto|place of registration name",
        "^port",
    ],
    "vessel_type": [
        f"{_VESSEL} type|(type|tipo) {_OF}{_VESSEL}|isscfv",
        "^(type|tipo)( code| name)?$",
    ],
    "gear": [
        "main( fishing)? gear|isscfg|(arte|engin) (de pe(sca|che) )?principal",
        "gears?|fishing methods?|artes?|aparejos?|a?petrechos?|engins?|metodos? de pesca",
    ],
    "length_m": [
        "loam?|length (oa|overall)|overall length|(eslora|comprimento) total|hors tout|lht",
        "length|\\w*(eslora|longueur|comprimento)\\w*|lengde",
    ],
    "gross_tonnage": [
        "gt|gross tonnage|(arqueo|arqueacao|jauge) brut[oae]|^ab$",
        "grt|trb|tjb|gross|tonnage|tonelaje|tonelagem|arqueo|arqueacao|jauge",
    ],
    "engine_power_kw": [
        "power of main|main engine power|(potencia|puissance) .*principal",
        "power|\\w*(potencia|puissance)\\w*|kw|hp",
    ],
    "year_built": [
        "built|year of (build|construction)|build year|construction year|byggear"
        "|construccion|construcao|annee (de )?construction"
    ],
    "owner": ["^(vessel |registered )?owners?( company)?( name)?$", _OWNER],
    "operator": [f"^({_NAME} {_OF}(l )?)?({_OPERATOR})( company)?( name)?$"],
    "status": [
        "currently (listed|authori[sz]ed)|^(active|authori[sz]ed|ac?tiv[oa]|actif|vigente)$",
        "e?status|estado|situacion|situacao|statut|etat|situation",
    ],
    "registry_id": [
        f"cfr|vid|rnpa|rgp|({_REGISTER}|{_VESSEL}) (id|{_NUMBER})|{_REGISTER} serial"
        f"|(id|{_NUMBER}|codigo|clave|identifiant) {_OF}({_REGISTER}|{_VESSEL})"
    ],
    "registration": [
        f"^(vessel |nat |national )?reg(istration|istry)? ?{_NUMBER}$|^registration$"
        "|\\w*(matricula|immatriculation)\\w*|patente",
        f"reg(istration)? {_NUMBER}|{_NUMBER} {_OF}(registr?o|inscricao|inscripcion)",
    ],
    "from": [
        "(valid|validity|auth\\w*|licen[cs]e|registration) .*(from|start)|start .*validity",
        "from|starts?|desde|inicio|debut|expedicion|emision|emissao|delivrance",
    ],
    "to": [
        "(valid|validity|auth\\w*|licen[cs]e) .*(to|until|end)|end .*validity",
        "to|ends?|until|expir(y|es|ation|acion)|hasta|ate|jusqu\\w*|fi[nm]|termino|echeance"
        "|vencimi?ento|caducidad|^(data de )?validade$",
    ],
    "scope": ["species|especies?|especes?", "fishery|pesquerias?|pescarias?|pecheries?"],
}
SLOTS = list(_PHRASES)
#: Less sure still: in a list that is not all about vessels, these may be about something else.
_VAGUE = {
    "flag": ["^(country|pais|pays)"],
    "registry_id": [f"serial {_NUMBER}|^id$", "id|identifiant|identificador"],
}

_ABOUT_OTHERS = (
    "address|master|nationality|charter\\w*|beneficial|photo\\w*|indicator|auxiliar[y]?|auxiliaire"
    "|direccion|domicilio|endereco|adresse|capitan|capitaine|nacionalidade?|nationalite"
)
#: The words of a column that gives another's unit, or its scheme.
UNIT, SCHEME = "units?|unidade?|unite", "type|tipo"
_OF_PEOPLE = f"{_OWNER}|{_OPERATOR}|company|empresa|societe"
_CONTACT = "(tele)?phone|telefon[oe]|e ?mail|cpf|cnpj|curp|rfc|ruc|rut|nif|dni|cedula|siret"
#: Words that make a header about something else, whatever phrase it has.
_UNLESS = {
    **dict.fromkeys(
        ("length_m", "gross_tonnage", "engine_power_kw"),
        f"{UNIT}|{SCHEME}|net|net[oa]|nette|liquida",
    ),
    **dict.fromkeys(("from", "to"), "event|(de)?listing|construc\\w*|activi\\w*"),
    **dict.fromkeys(("owner", "operator"), f"country|pais|pays|id|{_NUMBER}|{_CONTACT}"),
    "flag": f"{_OWNER}|{_OPERATOR}|built|construc\\w*|importation|authori[sz]ing|submitted",
    "imo": f"{_OF_PEOPLE}|manager",
    "previous_names": f"^last name$|{_OWNER}",
    "port": "clave|codigo",
    "gear": "subsidiary|secundari[oa]s?|secondaires?",
    "registry_id": f"{_OF_PEOPLE}|{_CONTACT}|{_LICENCE}|{_FLAG}|shipyard|{SCHEME}|country|port"
    "|national|matricula|patente",
    "registration": f"{_OF_PEOPLE}|port|puerto|porto|date|fecha|data",
}

#: The words by which a column of units or schemes names the measure that it belongs to.
MEASURES = {
    "length_m": "length|eslora|comprimento|longueur",
    "gross_tonnage": "ton|tonnage|tonelaje|arqueo|arqueacao|jauge",
    "engine_power_kw": "power|engine|potencia|puissance",
}


@lru_cache(maxsize=4096)
def words(header: str) -> str:
    """`EnginePowerHP` and `engine_power (hp)` are both `engine power hp`."""
    plain = anyascii(header.replace("°", "o "))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", plain)
    return " ".join(re.findall(r"[a-z\d]+", spaced.lower()))


def says(header: str, phrase: str) -> bool:
    return re.search(rf"\b({phrase})\b", words(header)) is not None


def rank(slot: str, header: str, *, vague: bool = True) -> int | None:
    """How surely a header names this field, 0 being surest; None if it does not."""
    phrases = _PHRASES[slot] + (_VAGUE.get(slot, []) if vague else [])
    fitting = (says(header, phrase) or _says_only(header, phrase) for phrase in phrases)
    return next((place for place, fits in enumerate(fitting) if fits), None)


def is_about_another(slot: str, header: str) -> bool:
    return says(header, "|".join(filter(None, [_ABOUT_OTHERS, _UNLESS.get(slot)])))


def is_about_the_past(slot: str, header: str) -> bool:
    return not slot.startswith("previous") and says(header, _FORMER)


def rules_out(slot: str, header: str) -> bool:
    return is_about_another(slot, header) or is_about_the_past(slot, header)


def is_about_people(header: str) -> bool:
    return says(header, f"{_OF_PEOPLE}|{_CONTACT}|{_ABOUT_OTHERS}")


def is_a_number(header: str) -> bool:
    return says(header, f"{_NUMBER}|code|codigo")


def is_personal_number(key: str) -> bool:
    """Whether a key of an owner's record may hold what identifies or reaches a person."""
    return says(key, f"id|passport|{_CONTACT}")


def is_a_vessel(cell: str) -> bool:
    return says(cell, f"{_VESSEL}s?")


def names(slot: str, header: str) -> bool:
    return rank(slot, header) is not None and not rules_out(slot, header)


def names_only(slot: str, cell: str) -> bool:
    """Whether a cell says nothing but the field's name, as a header does and a remark does not."""
    return any(_says_only(cell, phrase) for phrase in _PHRASES[slot])


def _says_only(header: str, phrase: str) -> bool:
    """However it is spaced: `IMONUMBER`, `vesselname`, `I.M.O.`."""
    whole = f"{_VESSEL}?({re.sub(' [?]?', '', phrase)}){_NUMBER}?"
    return re.fullmatch(whole, words(header).replace(" ", "")) is not None
