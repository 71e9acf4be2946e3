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
# S.A. is one word.
_BETWEEN_INITIALS = re.compile(r"(?<=\b[A-Z])[./] ?(?=[A-Z]\b)")


def party_key(party: str) -> str:
    """The match form of one party: without case, punctuation, word order or legal form."""
    return "".join(sorted(_without_legal_form(_words(party)) or _words(party)))


def share_a_party(one: str, other: str) -> bool:
    """Whether two cells name a party in common.

    Semicolons divide parties. Commas divide a party's spellings, but also a person's names, so
    all that one side has between commas must be on the other: CHEN, MING is not CHEN, WEI.
    """
    return any(
        party_key(first) == party_key(second) or _includes(first, second)
        for first, second in product(*(re.findall(r"[^;]*\w[^;]*", cell) for cell in (one, other)))
    )


def _includes(one: str, other: str) -> bool:
    fewer, more = sorted(map(_spellings, (one, other)), key=len)
    return bool(fewer) and fewer <= more


def _spellings(party: str) -> set[str]:
    return {party_key(part) for part in party.split(",") if _without_legal_form(_words(part))}


def _without_legal_form(words: list[str]) -> list[str]:
    """Only at either end, since AS, DE and SA are also parts of names."""
    for _ in range(2):
        words = list(dropwhile(_LEGAL_FORMS.__contains__, words))[::-1]
    return words


def _words(text: str) -> list[str]:
    words = re.findall("[A-Z0-9]+", _BETWEEN_INITIALS.sub("", anyascii(text).upper()))
    return [word for word in words if word != "AND"]
