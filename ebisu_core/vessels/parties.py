"""Owners and operators: when two cells name the same company or person."""

import re
from itertools import dropwhile, product

from anyascii import anyascii

_LEGAL_FORMS = frozenset(
    """AB AG ANONIMA APS AS ASA BHD BV CIA CO COMPANY CORP CORPORATION CV DE EHF GAISHA GMBH HF INC
    INCORPORATED JSC KABUSHIKI KAISHA KK LDA LIMITADA LIMITED LLC LLP LP LTD LTDA NV OAO OOO OU OY
    PLC PRIVATE PT PTE PTY PVT SA SAC SARL SAS SAU SDN SIA SL SLU SOCIEDAD SPA SRL UAB YUGEN
    ZAO""".split()  # noqa: SIM905
)
_WORD = re.compile("[A-Z0-9]+")
# S.A. is one word.
_BETWEEN_INITIALS = re.compile(r"(?<=\b[A-Z])[./] ?(?=[A-Z]\b)")


def party_key(party: str) -> str:
    """The match form of one party: without case, punctuation, word order or legal form."""
    words = _words(party)
    return "".join(sorted(_without_legal_form(words) or words))


def share_a_party(one: str, other: str) -> bool:
    """Whether two cells name a party in common.

    Semicolons divide parties. Commas divide a party's spellings, but also a person's names, so
    all that one side has between commas must be on the other: CHEN, MING is not CHEN, WEI.
    """
    return any(
        key == other_key or bool(parts and others and (parts <= others or others <= parts))
        for (key, parts), (other_key, others) in product(_parties(one), _parties(other))
    )


def _parties(cell: str) -> list[tuple[str, set[str]]]:
    """Each party's key, and the keys of what it has between commas."""
    found = []
    for party in cell.split(";"):
        if key := party_key(party):
            parts = (_without_legal_form(_words(part)) for part in party.split(","))
            found.append((key, {"".join(sorted(p)) for p in parts if p} if "," in party else {key}))
    return found


def _without_legal_form(words: list[str]) -> list[str]:
    """Only at either end, since AS, DE and SA are also parts of names."""
    for _ in range(2):
        words = list(dropwhile(_LEGAL_FORMS.__contains__, words))[::-1]
    return words


def _words(text: str) -> list[str]:
    plain = (text if text.isascii() else anyascii(text)).upper()
    words = _WORD.findall(_BETWEEN_INITIALS.sub("", plain))
    return [word for word in words if word != "AND"]
