"""What registries, and users in their own lists, call their columns."""

import re

from anyascii import anyascii

_NUMBER = "(no|nr|num|number|numero)"
_VESSEL = "(vessel|ship|boat|buque|navire|embarcacion|embarcacao)"
_REGISTER = "(ccsbt|ffa|gfcm|iattc|iccat|iotc|npfc|wcpfc|rfmo|register)"
_FORMER = "(prev|previous|former|old|last|ex|anterior)"

#: For each field, and each part of an authorisation, phrases in its header: the surest first.
#: An earlier field has the first pick of the columns.
_PHRASES = {
    "imo": ["imo|omi", f"uvi|lloyds?|lr {_NUMBER}"],
    "mmsi": ["mmsi"],
    "call_sign": [
        "ircs|call ?sign|indicatif|indicativo|de llamada|rufzeichen|kallesignal",
        "radio|rcs",
    ],
    "previous_names": [f"{_FORMER} ({_VESSEL} )?names?|name {_FORMER}"],
    "previous_flags": [f"{_FORMER} flags?( states?)?$|{_FORMER} flag if any|flag .* {_FORMER}"],
    "flag": ["flag|bandera|pabellon|pavillon|bandeira|flagge?", "country of registration"],
    "name": [
        f"{_VESSEL} name|(name|nombre|nome?) (of |the |fishing |del? |la |d[uoa] )*{_VESSEL}",
        f"^(fishing )?{_VESSEL}$",
        "^(name|nombre|nome?|navn|naam)$",
    ],
    "external_marking": ["ext(ernal)? (mark|marking|reference)s?|port letters|pln"],
    "port": [
        "home ?port|port of registr(y|ation)|reg port",
        "port name|puerto|porto|place of registration name",
        "^port",
    ],
    "vessel_type": [f"{_VESSEL} type|type of {_VESSEL}|isscfv", "^(type|tipo)( code| name)?$"],
    "gear": ["main( fishing)? gear|isscfg", "gears?|fishing methods?|artes?|engin"],
    "length_m": [
        "loam?|length (oa|overall)|overall length",
        "length|eslora|longueur|comprimento|lengde",
    ],
    "gross_tonnage": ["gt|gross tonnage", "grt|trb|gross|tonnage|arqueo|jauge"],
    "engine_power_kw": ["power of main|main engine power", "power|potencia|puissance|kw|hp"],
    "year_built": ["built|year of (build|construction)|build year|construccion|byggear"],
    "owner": ["^(vessel |registered )?owners?( company)?( name)?$", "owners?|armador|armateur"],
    "operator": ["^operators?( company)?( name)?$"],
    "status": ["currently (listed|authori[sz]ed)|^(active|authori[sz]ed)$", "status|estado"],
    "registry_id": [f"cfr|vid|({_REGISTER}|{_VESSEL}) (id|{_NUMBER})|{_REGISTER} serial"],
    "registration": [
        f"^(vessel |nat |national )?reg(istration|istry)? ?{_NUMBER}$|^registration$|matricula",
        f"reg(istration)? {_NUMBER}",
    ],
    "from": [
        "(valid|validity|auth\\w*|licen[cs]e|registration) .*(from|start)|start .*validity",
        "from|starts?|desde",
    ],
    "to": [
        "(valid|validity|auth\\w*|licen[cs]e) .*(to|until|end)|end .*validity",
        "to|ends?|until|expir(y|es|ation)|hasta",
    ],
    "scope": ["species", "fishery"],
}
SLOTS = list(_PHRASES)
#: Less sure still: in a list that is not all about vessels, these may be about something else.
_VAGUE = {"flag": ["^country"], "registry_id": [f"serial {_NUMBER}|^id$", "id"]}

_ABOUT_OTHERS = "address|master|nationality|charter\\w*|beneficial|photo\\w*|indicator|auxiliary"
_MEASURE_PARTS = "units?|type"
#: Words that make a header about something else, whatever phrase it has.
_UNLESS = {
    **dict.fromkeys(("length_m", "gross_tonnage", "engine_power_kw"), f"{_MEASURE_PARTS}|net"),
    **dict.fromkeys(("from", "to"), "event"),
    **dict.fromkeys(("owner", "operator"), f"country|id|{_NUMBER}|phone|e ?mail"),
    "flag": "owner|operator|built|construction|importation|authori[sz]ing|submitted",
    "imo": "owner|operator|company|manager",
    "previous_names": "^last name$|owner",
    "gear": "subsidiary",
    "registry_id": "owner|operator|shipyard|type|flag|country|port|licen[cs]e|permit",
    "registration": "owner|company",
}

#: The words by which a column of units or schemes names the measure that it belongs to.
MEASURES = {
    "length_m": "length",
    "gross_tonnage": "ton|tonnage",
    "engine_power_kw": "power|engine",
}


def words(header: str) -> str:
    """`EnginePowerHP` and `engine_power (hp)` are both `engine power hp`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", anyascii(header))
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


def names(slot: str, header: str) -> bool:
    return rank(slot, header) is not None and not rules_out(slot, header)


def names_only(slot: str, cell: str) -> bool:
    """Whether a cell says nothing but the field's name, as a header does and a remark does not."""
    return any(_says_only(cell, phrase) for phrase in _PHRASES[slot])


def _says_only(header: str, phrase: str) -> bool:
    """However it is spaced: `IMONUMBER`, `vesselname`, `I.M.O.`."""
    whole = f"{_VESSEL}?({re.sub(' [?]?', '', phrase)}){_NUMBER}?"
    return re.fullmatch(whole, words(header).replace(" ", "")) is not None
