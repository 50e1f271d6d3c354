"""What one cell can be: a number, a gap or a word."""

import re
import unicodedata

GAPS = {"", "?", "na", "n/a", "n.a.", "<na>", "nan", "null", "<null>", "\\n"}
GAPS |= {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
# These stand for a gap among numbers, but an outcome may well be "none" or "-".
NUMBER_GAPS = GAPS | {"none", "missing", "-", "--", "\N{EN DASH}", "\N{EM DASH}", "."}

# Not NFKC, which would turn 10² into 102.
PLAIN = {0xFF01 + i: 0x21 + i for i in range(94)} | str.maketrans(
    "\N{MINUS SIGN}\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}\u2019", "-   '"
)


def _number(decimal: str, thousands: str) -> str:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands} ']\d{{3}})+)"
    return rf"[+-]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?"


SPELLINGS = {".": _number(".", ","), ",": _number(",", ".")}
NUMBER = re.compile("(?:{}|{})".format(*SPELLINGS.values()), re.ASCII)
SIGN = "[$€£¥￥₹₩₽₺₪₫]"
# Accountants put brackets around what is negative.
QUANTITY = re.compile(
    rf"([-+]|\((?=.*\)$)|)([A-Z]{{0,2}}{SIGN}|CHF|USD|EUR|GBP|) *({NUMBER.pattern}) ?"
    rf"({SIGN}|[%°]?[^\W\d]{{0,4}}|[^\W\d]{{2,4}}\.?)\)?"
)


def plain(cell: str) -> str:
    return cell if cell.isascii() else cell.translate(PLAIN)


def is_number(cell: str) -> bool:
    """Whether this is a number in any spelling, with or without a unit."""
    return QUANTITY.fullmatch(plain(cell)) is not None


def is_word(cell: str) -> bool:
    return cell.lower() not in NUMBER_GAPS and not is_number(cell)


def folded(text: str) -> str:
    """The text without the differences that a reader would overlook."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split())
