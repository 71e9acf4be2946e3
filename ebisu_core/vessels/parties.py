"""The parties that a cell names, and when two names are one party's."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, Self

from ebisu_core import limits
from ebisu_core.vessels import legal_forms
from ebisu_core.vessels.legal_forms import words

# A slash beside a lone letter is part of a name: S/A, M/S, and S/O for "son of".
_BETWEEN_PARTIES = re.compile(r"[;|\n]|(?<!\b\w)/(?!\w\b)")
_MAYBE_BETWEEN = re.compile(r"(,| & | and |(?<=\bLTD)\.? (?!& |and ))", re.IGNORECASE)
_LAST_BRACKET = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)?\W*$")
_LAST_NUMBER = re.compile(r"[-,] \w{2,4}[:.]? ?[A-Z]?[- ]?\d[\d./-]{5,}\w?$")
#: Lists translate one Chinese term, which is in many a company's name, in three ways.
_OCEAN_FISHERY = re.compile("OCEANFISHER(Y|IES)")

_SAYS_NOTHING = re.compile(
    r"(NOT (A COMPANY|AVAILABLE|APPLICABLE|KNOWN|PROVIDED|REPORTED)|RPTD SOLD|REPORTED SOLD"
    r"|UNKNOWN|UNDISCLOSED|SAME AS|TO BE (ADVISED|CONFIRMED)|UNDER INVESTIGATION)\b"
)
#: A name of these words alone is nobody's.
_EMPTY_WORDS = frozenset(
    """ABOVE AL APLICA ARMADOR AS ASSOCIATES AVAILABLE BOAT CAPTAIN CHARTERER COMPANY CONFIDENTIAL
    CONNU DATA DATOS DE DESCONHECIDO DESCONOCIDO DISCLOSED DITTO ET FISHERIES FISHERMAN FISHERY
    FISHING FISICA GOVERNMENT HOLDING HOLDINGS IDEM IDENTIFIED INCONNU INDIVIDUAL INFO INFORMACION
    INFORMADO INFORMATION MASTER MISMO MULTIPLE NA NAME NAO NATURAL ND NIL NK NO NON NONE NOT NULL
    OF OPERATOR OTHER OTHERS OTROS OWNED OWNER OWNERS PARTICULAR PARTNERS PENDING PERSON PERSONA
    PERSONAL PESCA PESQUERA PESSOA PRIVADO PRIVATE PRIVATELY PRIVE PROPIETARIO PROPRIETAIRE REDACTED
    SAME SEE SELF SHIP SHIPPING SIN SONS SPECIFIED STATE TBA TBC TBD THE UNK VARIOS VARIOUS VESSEL
    WITHHELD""".split()  # noqa: SIM905
)
#: With no legal form, one or two words of fewer letters than this are many people's name.
_TELLING_LETTERS = 9


class Party(NamedTuple):
    name: str
    #: The match form: without case, accents, punctuation, spacing or legal form.
    key: str
    #: Like KUMAR or LI WEI: that two lists give this name says nothing.
    is_common: bool

    def joins(self, other: Self) -> bool:
        """Whether the two names tie their vessels together."""
        return self.key == other.key and not (self.is_common and other.is_common)


@lru_cache(maxsize=4096)
def named_in(cell: str) -> tuple[Party, ...]:
    """Each party under each of its keys, of which `SILVA, Ana` has two. Placeholders have none."""
    found: dict[str, Party] = {}
    for piece in _BETWEEN_PARTIES.split(cell):
        if not _SAYS_NOTHING.match(" ".join(words(piece))):
            for name in _names(_without_remark(piece[: limits.VALUE_CHARS])):
                for party in called(name):
                    found.setdefault(party.key, party)
    return tuple(found.values())


def called(name: str) -> Iterator[Party]:
    """One party's name, under each of its keys."""
    whole = words(name)
    own = legal_forms.without(whole)
    is_bare = own == whole
    own = own[1:] if own[:1] == ["THE"] else own
    key = _OCEAN_FISHERY.sub("OCEANFISHING", "".join(own))[: limits.VALUE_CHARS]
    is_empty = key in _EMPTY_WORDS or _EMPTY_WORDS.issuperset(own)
    if is_empty or len(key) < 2 or (is_bare and key.isdigit()):
        return
    is_common = is_bare and len(own) <= 2 and len(key) < _TELLING_LETTERS
    yield Party(name, key, is_common)
    if is_bare and name.count(",") == 1:
        surname, _, given = name.partition(",")
        yield Party(name, "".join(words(f"{given} {surname}"))[: limits.VALUE_CHARS], is_common)


def share_a_party(one: str, other: str) -> bool:
    """Whether two cells about one vessel name a party in common."""
    return not {party.key for party in named_in(one)}.isdisjoint(p.key for p in named_in(other))


def _without_remark(name: str) -> str:
    """Without a last `(owner of the vessel)`, `(52%)` or tax number. `Alfa (Fiji)` stays whole."""
    name = _LAST_NUMBER.sub("", name.strip())
    if bracket := _LAST_BRACKET.search(name):
        before, said = name[: bracket.start()], words(bracket[1])
        is_place = (
            len(said) < 3 and all(map(str.isalpha, said)) and not _EMPTY_WORDS.issuperset(said)
        )
        if before and (not is_place or _is_company(words(before))):
            return before
    return name


def _names(text: str) -> Iterator[str]:
    """Commas and ampersands divide parties, but are also in names: `Silva, Costa & Co, Ltd`."""
    name, *rest = _MAYBE_BETWEEN.split(text)
    for divider, piece in zip(rest[::2], rest[1::2], strict=True):
        before, after = words(name), words(piece)
        # Words of a letter or two are a legal form, even an unknown one, or a person's initials.
        if all(len(word) < 3 for word in legal_forms.without_ending(after)):
            name += divider + piece
        elif _is_company(before) or _are_akin(before, after, divider):
            yield name.strip(" ,")
            # After a company and a comma, a word or two are its town or its country.
            is_place = divider.strip() in ",." and len(after) < 3 and not _is_company(after)
            name = "" if is_place and not _are_akin(before, after, divider) else piece
        else:
            name += divider + piece
    yield name.strip(" ,")


def _is_company(name: list[str]) -> bool:
    """Initials alone may spell a legal form by chance: `P.A.G, Silva`."""
    return 0 < len(legal_forms.without_ending(name)) < len(name) < len("".join(name))


def _are_akin(one: list[str], other: list[str], divider: str) -> bool:
    """Two whole names that end alike or, around a comma, begin alike: relatives, or spellings."""
    if min(len(one), len(other)) < 2:
        return False
    return one[-1] == other[-1] or (divider == "," and one[0] == other[0])
