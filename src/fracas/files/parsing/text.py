"""Decodes bytes to text, and parses integers, booleans and keys leniently."""

import re
import unicodedata
from functools import lru_cache

lazy from charset_normalizer import from_bytes

from fracas.errors import Fault, FileError, InputError

MAP_SUFFIXES = ("vtt", ".json")
_WIDE_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−", "-"))
_INVISIBLE = str.maketrans({"\xa0": " ", "\u202f": " ", "\ufeff": None, "\u200b": None})
_YES = {"true", "yes", "y", "on", "1", "x", "✓", "wahr", "vrai", "verdadero", "ja", "oui"}
_NO = {"false", "no", "n", "off", "0", "falsch", "faux", "falso", "nein", "non"}


def decode_text(
    data: bytes, name: str, encoding: str | None = None, remedy: str = "save it as UTF-8"
) -> str:
    """Return the text of `data`, which is in a Unicode encoding or else in `encoding`.

    Code pages are never guessed. Raise FileError with `remedy` if `data` is in neither.
    """
    # UTF-16 and UTF-32 have null bytes. Without that test, a short 8-bit file can pass for them.
    is_wide = b"\0" in data
    if is_wide or not data.isascii():
        candidates = ["utf_8", *(_WIDE_ENCODINGS if is_wide else ())]
        if (match := from_bytes(data, cp_isolation=candidates).best()) is not None:
            return str(match)
    try:
        return data.decode(encoding or "utf-8")
    except LookupError:
        raise FileError([Fault(name, None, f"there is no encoding {encoding!r}")]) from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
    expected = encoding or "UTF-8, UTF-16 or UTF-32"
    raise FileError([Fault(name, line, f"the text is not valid {expected}; {remedy}")])


def normalize_whitespace(text: str) -> str:
    """Normalize line endings and spaces, and remove invisible characters."""
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return text.translate(_INVISIBLE).rstrip("\x1a")


def strip_code_fence(text: str) -> str:
    """Remove Markdown code fences, preserving line numbers."""
    return re.sub(r"(?m)^```\w* *$", "", text) if text.lstrip().startswith("```") else text


def normalize_dashes(text: str) -> str:
    return text if text.isascii() else text.translate(_DASHES)


@lru_cache(4096)
def normalize_key(text: str) -> str:
    """Return `text` casefolded, without spaces, `-` and `_`."""
    folded = normalize_dashes(unicodedata.normalize("NFKC", text).casefold())
    return re.sub(r"[\s_-]+", "", folded)


def quote_value(value: object) -> str:
    text = str(value)
    return repr(text if len(text) <= 40 else text[:39] + "…")


def parse_integer(text: str) -> int:
    """Parse text such as `08`, `+3`, `−2`, `3.0`, `1e3` or `1 000`."""
    digits = normalize_dashes(unicodedata.normalize("NFKC", text)).strip()
    digits = re.sub(r"^([+-]) +", r"\1", digits)
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}(\.\d{3}|,000)", digits):
        small, large = digits.rstrip("0").rstrip(".,"), re.sub("[.,]", "", digits)
        cause = f"{quote_value(text)} could mean {small} or {large}"
        raise InputError(f"{cause}; write it in digits alone")
    if re.fullmatch(r"[+-]?[1-9]\d{0,2}([ _'’,]\d{3})+(\.0+)?", digits):
        digits = re.sub("[ _'’,]", "", digits)
    match = re.fullmatch(r"([+-]?)(\d{1,30})(?:[.,](\d{0,30}))?(?:[eE]\+?(\d{1,2}))?", digits)
    if match:
        sign, units, decimals, power = match.groups("")
        scaled = int(units + decimals) * 10 ** int(power or 0)
        number, remainder = divmod(scaled, 10 ** len(decimals))
        if not remainder:
            return int(-number if sign == "-" else number)
    raise InputError(f"expected a whole number, not {quote_value(text)}")


def parse_boolean(text: str) -> bool:
    if (word := normalize_key(text)) in _YES or word in _NO:
        return word in _YES
    raise InputError(f"expected yes or no, not {quote_value(text)}")
