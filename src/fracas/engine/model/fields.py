"""The base of everything that a file declares, and the field types that rulesets share."""

import re
import unicodedata
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import Annotated, Any

import pydantic
from pydantic import AfterValidator, Field, PlainSerializer, PlainValidator, WithJsonSchema

from fracas.board import Square, format_square, parse_square
from fracas.dice import Dice, parse
from fracas.engine.model.records import reserve_attributes
from fracas.errors import InputError

MAX_NUMBER = 1_000_000
MAX_SQUARES = 1_000
MAX_TEXT = 500
#: More than any cell of a spreadsheet holds.
MAX_NOTES = 200_000


class Model(pydantic.BaseModel):
    """Validated once and never changed. It hashes by identity, so it is a cheap cache key."""

    model_config = pydantic.ConfigDict(
        frozen=True, extra="forbid", defer_build=True, coerce_numbers_to_str=True
    )

    __eq__ = object.__eq__
    __hash__ = object.__hash__

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        # Pydantic gives every frozen subclass a hash of its fields.
        if "__eq__" not in cls.__dict__:
            setattr(cls, "__hash__", object.__hash__)  # noqa: B010
        reserve_attributes(cls, cls.model_fields)  # Pydantic replaces `__dict__`, assigning none.
        for field in cls.model_fields.values():
            if field.annotation is Dice and isinstance(field.default, str):
                field.validate_default = True  # Dice that are written as text must be read.

    def to_data(self) -> dict[str, Any]:
        """Return the JSON data that validates to this model."""
        return self.model_dump(mode="json", by_alias=True, exclude_unset=True)


def iter_numbered_names(stem: str) -> Iterator[str]:
    """Yield `stem`, `stem-2`, `stem-3` and so on."""
    return (f"{stem}-{number}" if number > 1 else stem for number in count(1))


def slugify_name(text: str) -> str:
    """Return the id for a name in any script: 'Sir Émile (the Red)' is 'sir-émile-the-red'."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    characters = "".join(
        char if char == "_" or unicodedata.category(char)[0] in "LNM" else " "
        for char in folded
        if char not in "'’"
    )
    return "-".join(characters.split())


@lru_cache(maxsize=4096)
def spoken(name: str) -> str:
    """Format an id for the start of a label: 'frag-grenade' is 'Frag grenade'."""
    words = name.replace("-", " ").replace("_", " ")
    return words[:1].upper() + words[1:]


def _parse_name(text: str) -> str:
    if name := slugify_name(text):
        return name
    raise InputError(f"{text!r} needs a letter or a digit to serve as a name")


def sanitize_line(text: str) -> str:
    """Return `text` without line breaks or terminal control codes."""
    return " ".join(re.sub("[\0-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", text).split())


def _sanitize_lines(text: str) -> str:
    return "\n".join(map(sanitize_line, text.strip().splitlines()))


def _parse_dice(value: object) -> Dice:
    if isinstance(value, Dice):
        return value
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise InputError("expected dice such as 2d6+4")
    return parse(value)


def parse_exact_number(value: object) -> int | Fraction:
    """Parse an integer, a decimal or a fraction."""
    text = str(value).strip().replace("−", "-")
    if not re.fullmatch(r"[+-]?(\d{1,7}(\.\d{0,6}|/[1-9]\d{0,3})?|\.\d{1,6})", text):
        raise InputError(f"expected a number such as 2, -0.5 or 1/4, not {text[:40]!r}")
    number = Fraction(text)
    return int(number) if number.denominator == 1 else number


def _parse_share(value: object) -> Fraction:
    text = str(value).strip().replace(",", ".")
    number = Fraction(parse_exact_number(text.removesuffix("%")))
    if number == 1 and not text.endswith("%"):
        raise InputError("1 is ambiguous: write 1% or 100%")
    share = number / 100 if text.endswith("%") or number > 1 else number
    if not 0 <= share <= 1:
        raise InputError(f"expected a share from 0% to 100%, not {text[:40]!r}")
    return share


def _format_share(share: Fraction) -> str:
    return f"{share * 100}%" if (share * 100).denominator == 1 else str(share)


def _parse_square_field(value: object) -> Square:
    if isinstance(value, str):
        return parse_square(value)
    if isinstance(value, list | tuple) and len(value) == 2:
        x, y = (str(part).strip() for part in value)
        if re.fullmatch(r"\d{1,6}", x) and re.fullmatch(r"\d{1,6}", y):
            return int(x), int(y)
    raise InputError("expected a square such as B2, or [x, y] counted from 0")


def wrap_in_list(value: object) -> object:
    """Accept a single item in place of a list."""
    return value if isinstance(value, list | tuple) else [value]


Name = Annotated[str, Field(max_length=80), AfterValidator(_parse_name)]
Names = Annotated[tuple[Name, ...], pydantic.BeforeValidator(wrap_in_list)]
Text = Annotated[str, Field(max_length=MAX_TEXT), AfterValidator(sanitize_line)]
Notes = Annotated[str, Field(max_length=MAX_NOTES), AfterValidator(_sanitize_lines)]
Number = Annotated[int, Field(ge=-MAX_NUMBER, le=MAX_NUMBER)]
Count = Annotated[int, Field(ge=0, le=MAX_NUMBER)]
Squares = Annotated[int, Field(ge=0, le=MAX_SQUARES)]
Length = Annotated[int, Field(ge=1, le=MAX_SQUARES)]
DiceField = Annotated[
    Dice,
    PlainValidator(_parse_dice),
    PlainSerializer(str),
    WithJsonSchema({"type": ["string", "integer"], "examples": ["2d6+4"]}),
]
Exact = Annotated[
    int | Fraction,
    PlainValidator(parse_exact_number),
    PlainSerializer(lambda value: int(value) if value.denominator == 1 else str(value)),
    WithJsonSchema({"type": ["number", "string"], "examples": [2, -0.5, "1/4"]}),
]
Share = Annotated[
    Fraction,
    PlainValidator(_parse_share),
    PlainSerializer(_format_share),
    WithJsonSchema({"type": ["string", "number"], "examples": ["25%"]}),
]
SquareField = Annotated[
    Square,
    PlainValidator(_parse_square_field),
    PlainSerializer(format_square),
    WithJsonSchema({"type": ["string", "array"], "examples": ["B2"]}),
]


def option(default: Any, rule: str, text: str, **limits: Any) -> Any:
    """Declare an option of `rule`. For a core rule, `default` is the game's own value."""
    return Field(default, description=text, json_schema_extra={"rule": rule}, **limits)


def declare_option_table(kind: type[Model], rule: str, text: str) -> Any:
    """Declare a house rule that is a table of numbers, each with its default in `kind`."""
    return Field(default_factory=kind, description=text, json_schema_extra={"rule": rule})
