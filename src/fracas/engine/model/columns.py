"""The column headings and cell notation of a game's stat sheets."""

import re
from collections.abc import Callable, Mapping
from fractions import Fraction

from fracas.errors import InputError

#: From a cell's text to what the field would take, or to several fields of the same record.
CellParser = Callable[[str], str | Mapping[str, str]]
#: From a cell's text and the row's fields by dotted path, to the fields that make the two agree.
Reconciler = Callable[[str, Mapping[str, str]], Mapping[str, str]]


class Column:
    """The `headings` under which a roster may give a sheet's `field`, such as `weapons.range`.

    `read` turns the game's notation into the field's own. It returns any other text unchanged, or
    raises `InputError`. A `field` that the sheet lacks needs a `read` that returns other fields.
    `implies` gives a weapon's other fields, where neither the row nor the stock does.
    With None for `field`, the headings are of columns that no rule needs, which are skipped.
    If such a column states a total, `reconcile` makes the sheet reach it, or raises `InputError`.
    """

    def __init__(
        self,
        field: str | None,
        *headings: str,
        read: CellParser | None = None,
        implies: Mapping[str, str] | None = None,
        reconcile: Reconciler | None = None,
    ) -> None:
        self.reconcile = reconcile
        self.path = tuple(field.split(".")) if field else ()
        self.headings, self.read, self.implies = headings, read, implies or {}

    @staticmethod
    def units(sizes: Mapping[str, int | Fraction], own: str) -> CellParser:
        """Return a parser of `30 ft`. `sizes` gives each unit in `own`, the field's unit."""

        def parse_length(text: str) -> str:
            match = re.fullmatch(r"(\d{1,6}(?:[.,]\d{1,2})?) *([^\d. ]+)\.?", text.casefold())
            if not match or (size := sizes.get(match[2])) is None:
                return text
            if (amount := Fraction(match[1].replace(",", ".")) * size).denominator != 1:
                raise InputError(f"{text!r} is not a whole number of {own}")
            return str(amount)

        return parse_length

    @staticmethod
    def modifier(text: str) -> str:
        """Extract the modifier from an ability score such as `14 (+2)` or `+2 (14)`."""
        match = re.fullmatch(r"\d+ *\(([+-]\d+|0)\)|([+-]\d+) *\(\d+\)", text)
        return match[1] or match[2] if match else text

    @staticmethod
    def scores(field: str, unstated: str | None = None) -> Callable[[str], dict[str, str]]:
        """Return a parser of `Dodge +10, Parry` into `field`. A bare name scores `unstated`."""

        def parse_scores(text: str) -> dict[str, str]:
            scores = {}
            for part in filter(str.strip, re.split("[,;\n]", text)):
                match = re.fullmatch(r"([^\d+:(.-][^\d+:(.]*?)[:( ]*([+-]?\d+)?\)?", part.strip())
                if not match or (score := match[2] or unstated) is None:
                    raise InputError(f"expected a name and a number, not {part.strip()[:40]!r}")
                scores[f"{field}.{match[1].casefold()}"] = score
            return scores

        return parse_scores

    @staticmethod
    def words(meanings: Mapping[str, str]) -> CellParser:
        """Return a parser that maps each lowercase key of `meanings` to its value."""
        return lambda text: meanings.get(" ".join(text.casefold().split()), text)

    @staticmethod
    def threat_range(text: str) -> str:
        """Extract the lowest face from a range such as `19-20`."""
        return re.sub(r"^(\d\d?) *(- *20|\+)$", r"\1", text)
