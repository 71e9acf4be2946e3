"""Fields that say who is aboard or where a person lives, which alerts and tables leave out."""

import re

#: A plugin marks an extra as personal by putting one of these words in its name.
WORDS = frozenset(
    """master captain skipper crew address street city postcode zip phone email contact birth
    passport personal""".split()  # noqa: SIM905
)
#: What a file for others has in place of the value.
WITHHELD = "withheld"


def is_personal(field: str) -> bool:
    words = re.findall("[a-z]+", field.lower())
    return any({word, word.removesuffix("s"), word.removesuffix("es")} & WORDS for word in words)
