"""Legal forms, such as Ltd and S.A. de C.V., at either end of a name's words."""

import re
from collections.abc import Iterable
from functools import lru_cache

from anyascii import anyascii
from cleanco.clean import get_unique_terms

# cleanco's shorter terms include DA, BA, FA and SAL, which end many names: it would take HAI FA
# for HAI. So the short forms are chosen here, with those that it lacks.
_LAST = """
    AB AG AS BV CA CC CO CV HF KG KK LP NV OY SA SL YK
    APS ASA BHD CIA EHF FZE FZC INC JSC LDA LLC LLP LTD OAO OOO PLC PTE PTY PVT SAA SAC SAE SAS
    SAU SDN SIA SLU SPA SRL TBK UAB ZAO PT
    CJSC OJSC PJSC COLTD DECV DERL DMCC FZCO FZLLC YCIA EIRELI EPP LIMITADA PROPRIETARY
    SOCIEDADANONIMA SOCIEDADANONIMACERRADA SOCIEDADLIMITADA SOCIEDADEANONIMA SOCIETEANONYME
    COMPANIAANONIMA COMPANIALIMITADA ANONIMSIRKETI LIMITEDSIRKETI LTDSTI SENDIRIANBERHAD BERHAD
    YOUXIANGONGSI GUFENYOUXIANGONGSI LIMITEDPARTNERSHIP PUBLICCOMPANYLIMITED PUBLICCOLTD"""
_EITHER_END = """
    AO JSC CJSC OJSC PJSC LLC OOO OAO PAO ZAO SARL SIA UAB
    JOINTSTOCKCOMPANY OPENJOINTSTOCKCOMPANY CLOSEDJOINTSTOCKCOMPANY PUBLICJOINTSTOCKCOMPANY
    LIMITEDLIABILITYCOMPANY AKTSIONERNOEOBSHCHESTVO PUBLICHNOEAKTSIONERNOEOBSHCHESTVO
    OBSHCHESTVOSOGRANICHENNOIOTVETSTVENNOSTYU OBSHCHESTVOSOGRANICHENNOYOTVETSTVENNOSTYU
    KABUSHIKIKAISHA KABUSHIKIGAISHA YUGENKAISHA YUGENGAISHA PERSEROANTERBATAS"""
_FIRST = "PT CV CIA COMPANIA"

#: These scripts put no space before a form. OÜ without its dots is a Chinese syllable.
_UNSPACED = re.compile(
    r"(股份)?有限(責任|责任)?公司|(株式|有限|合同)会社|주식회사|유한회사|\(주\)|㈱|㈲|\bOÜ\b",
    re.IGNORECASE,
)
_WORD = re.compile("[A-Z0-9]+")
_BETWEEN_INITIALS = re.compile(r"(?<=\b[A-Z])\.?(?: ?& ?| AND )(?=[A-Z]\b)")


@lru_cache(maxsize=256)
def words(name: str) -> list[str]:
    """In ASCII capitals. AND and & count only between initials: B & P is not BP."""
    if not name.isascii():
        rest, forms = _UNSPACED.subn(" ", name)
        name = anyascii(rest) + " LTD" * bool(forms)
    name = _BETWEEN_INITIALS.sub("N", name.upper())
    return [word for word in _WORD.findall(name) if word != "AND"]


class _Forms:
    """Forms as letters alone, so that `S.A.`, `S. A` and `SA` are one."""

    def __init__(self, forms: Iterable[str]) -> None:
        self._forms = frozenset(forms)
        self._starts = frozenset(form[: n + 1] for form in self._forms for n in range(len(form)))

    def count(self, given: Iterable[str]) -> int:
        """How many of the first words spell the longest form."""
        letters, found = "", 0
        for number, word in enumerate(given, 1):
            letters += word
            if letters not in self._starts:
                break
            found = number if letters in self._forms else found
        return found


_long = (form for term in get_unique_terms() if len(form := "".join(words(term))) > 3)
_ENDINGS = _Forms(form[::-1] for form in (*_long, *_LAST.split(), *_EITHER_END.split()))
_BEGINNINGS = _Forms((*_FIRST.split(), *_EITHER_END.split()))


def without_ending(given: list[str]) -> list[str]:
    """Before another form, two letters other than CO are the name's own: Alfa AB, LLC."""
    rest = given
    while count := _ENDINGS.count(word[::-1] for word in reversed(rest)):
        form = "".join(rest[-count:])
        if rest is not given and len(form) == 2 and form != "CO":
            break
        rest = rest[:-count]
    return rest


def without(given: list[str]) -> list[str]:
    """The words that are the name itself."""
    given = without_ending(given)
    count = _BEGINNINGS.count(given)
    # Before a single word, two letters are more likely a person's initials: P.T. SILVA.
    is_initials = len("".join(given[:count])) == 2 and len(given) == count + 1
    return given if is_initials else given[count:]
