"""Values that are computed in play, such as `level/2` or `rank d6`. They are parsed, never run.

comparison = sum ("<" | "<=" | "==" | "!=" | ">=" | ">") sum
sum        = product {("+" | "-") product}
product    = factor {("*" | "/") factor}
factor     = {"+" | "-"} term [dice]
term       = number | dice | name | ["floor"] "(" sum ")" | ("min" | "max") "(" sum {"," sum} ")"

A product is exact. It is rounded down once: as a term of a sum, as an argument of a function, as a
count of dice, or as the result. So `1/2*str` is `str/2`, and `hp - hp/2` is the larger half.
"""

import math
import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, partial, reduce
from typing import Annotated, Any, NoReturn

from pydantic import PlainSerializer, PlainValidator, WithJsonSchema

from fracas.dice import Dice, DiceError, parse
from fracas.engine.model.fields import MAX_NUMBER, parse_exact_number
from fracas.errors import InputError

MAX_LENGTH, MAX_NESTING = 200, 10
#: A formula rolls its dice at most this many times, however large its numbers grow.
MAX_REPEATS = 100
MAX_DENOMINATOR = 1000
#: One of the weapon's dice, and all of them.
WEAPON_DICE = ("weapon_die", "weapon_dice")

Value = int | Dice
#: A number, dice, a name, or an operator followed by its operands.
Node = Value | str | tuple[Any, ...]
Lookup = Callable[[str], Value]

_DICE = r"\d*d(?:\d+|%)[a-z0-9]*"
_TOKEN = re.compile(rf"\s*({_DICE}|\d+|[^\W\d]\w*(?:\.\w+)*|[<>=!]=|\S)")
_SIGNS = str.maketrans({"−": "-", "–": "-", "×": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!="})
_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
_ARITHMETIC: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "*": operator.mul,
    "dice": operator.mul,
    "/": lambda a, b: Fraction(a, b) if b else 0,
    "//": lambda a, b: a // b if b else 0,
}
_FUNCTIONS: dict[str, Callable[[list[Any]], Any]] = {
    "min": min,
    "max": max,
    "floor": lambda values: math.floor(values[0]),
    "negate": lambda values: values[0].times(-1) if isinstance(values[0], Dice) else -values[0],
}


@dataclass(frozen=True)
class Formula:
    """A parsed formula, from `read_formula`. Dividing by 0 gives 0."""

    text: str
    tree: Node = field(compare=False, repr=False)
    names: frozenset[str] = field(compare=False, repr=False)
    has_dice: bool = field(compare=False, repr=False)

    def __str__(self) -> str:
        return self.text

    @property
    def is_comparison(self) -> bool:
        return isinstance(self.tree, tuple) and self.tree[0] in _COMPARE

    def compute_value(self, lookup: Lookup) -> Value:
        """Return a number, or dice that are still to be rolled. A comparison gives 1 or 0."""
        result: Value = _evaluate_node(self.tree, lookup)
        return result

    def compute_exact_value(self, lookup: Lookup) -> Value | Fraction:
        """Return the value with neither its terms nor its result rounded."""
        result: Value | Fraction = _evaluate_node(_read_exact_tree(self.text), lookup)
        return result.limit_denominator(MAX_DENOMINATOR) if isinstance(result, Fraction) else result

    def find_lost_fraction(self) -> Fraction | None:
        """Return a constant that rounding always turns into 0, as in `1/2*d6` or `str + 1/2`."""
        return next(_iter_lost_fractions(self.tree), None)


def _evaluate_node(node: Node, lookup: Lookup) -> Any:
    """Return an int, a Fraction or Dice."""
    if isinstance(node, str):
        return lookup(node)
    if not isinstance(node, tuple):
        return node
    operation = node[0]
    values = [_evaluate_node(operand, lookup) for operand in node[1:]]
    if function := _FUNCTIONS.get(operation):
        return function(values)
    left, right = values
    if operation in _COMPARE:
        return int(_COMPARE[operation](left, right))
    if isinstance(left, Dice) or isinstance(right, Dice):
        dice = _combine_dice(operation, left, right)
        return dice if dice.count else dice.constant
    return max(-MAX_NUMBER, min(_ARITHMETIC[operation](left, right), MAX_NUMBER))


def _combine_dice(operation: str, left: Any, right: Any) -> Dice:
    dice: Dice
    dice, operand = (left, right) if isinstance(left, Dice) else (right, left)
    if operation == "+":
        return dice.plus(operand)
    if operation == "*":
        return dice.times(operand)
    return dice.repeated(max(0, min(operand, MAX_REPEATS)))


def _iter_leaves(node: Node) -> Iterator[Node]:
    if isinstance(node, tuple):
        for operand in node[1:]:
            yield from _iter_leaves(operand)
    else:
        yield node


def _has_dice(node: Node) -> bool:
    return any(isinstance(leaf, Dice) or leaf in WEAPON_DICE for leaf in _iter_leaves(node))


def _is_constant(node: Node) -> bool:
    return all(isinstance(leaf, int) for leaf in _iter_leaves(node))


def _is_fractional(node: Node) -> bool:
    if not isinstance(node, tuple) or node[0] in ("floor", "//"):
        return False
    return node[0] == "/" or any(map(_is_fractional, node[1:]))


def _floor_node(node: Node) -> Node:
    """Return `node` as an integer. A sign is applied last: `-level/2` subtracts `level/2`."""
    if not (isinstance(node, tuple) and _is_fractional(node)):
        return node
    if node[0] == "negate":
        return ("negate", _floor_node(node[1]))
    return ("//", *node[1:]) if node[0] == "/" else ("floor", node)


def _iter_lost_fractions(node: Node) -> Iterator[Fraction]:
    if not isinstance(node, tuple):
        return
    if node[0] in ("floor", "//") and _is_constant(node):
        exact_value = _evaluate_node(node[1] if node[0] == "floor" else ("/", *node[1:]), len)
        if 0 < exact_value < 1:
            yield exact_value
    for operand in node[1:]:
        yield from _iter_lost_fractions(operand)


class _FormulaParser:
    def __init__(self, text: str, rounds_terms: bool = True) -> None:
        self.text, self.rounds_terms = text, rounds_terms
        self.tokens: list[str] = ["", *_TOKEN.findall(text.casefold().translate(_SIGNS))[::-1]]

    def raise_error(self, cause: str) -> NoReturn:
        raise InputError(f"cannot read the formula {self.text[:60]!r}: {cause}")

    def accept_token(self, *expected: str) -> str:
        return self.tokens.pop() if self.tokens[-1] in expected else ""

    def parse_formula(self, is_comparison: bool) -> Node:
        node = self.parse_sum(0, exact_constants=is_comparison)
        if is_comparison:
            if not (sign := self.accept_token(*_COMPARE)):
                self.raise_error("it must compare two numbers, as in hp <= max_hp/2")
            node = (sign, node, self.parse_sum(0))
            if _has_dice(node):
                self.raise_error("dice cannot be compared; roll them in a test")
        else:
            node = _floor_node(node)
        if self.tokens[-1]:
            self.raise_error(f"{self.tokens[-1][:20]!r} is out of place")
        return node

    def parse_sum(self, depth: int, exact_constants: bool = True) -> Node:
        """Parse terms, rounding each down. `exact_constants` keeps the half of `(1 + 1/2)`."""
        terms = [self.parse_product(depth)]
        while self.tokens[-1] in ("+", "-"):  # The sign is left for `parse_product`.
            terms.append(self.parse_product(depth))
        if len(terms) > 1 and (self.rounds_terms or any(map(_has_dice, terms))):
            keeps_constants = exact_constants and not any(map(_has_dice, terms))
            terms = [t if keeps_constants and _is_constant(t) else _floor_node(t) for t in terms]
        return reduce(lambda left, right: ("+", left, right), terms)

    def parse_product(self, depth: int) -> Node:
        negative, node = self.parse_signs(), self.parse_factor(depth)
        while sign := self.accept_token("*", "/"):
            operand = self.parse_factor(depth)
            has_dice = _has_dice(node) or _has_dice(operand)
            if sign == "/" and has_dice:
                self.raise_error("dice cannot be divided; for so many dice write (level/2) d6")
            if _has_dice(node) and _has_dice(operand):
                self.raise_error("dice cannot multiply dice")
            if sign == "/" and operand == 0:
                self.raise_error("it divides by 0")
            if has_dice:
                node, operand = _floor_node(node), _floor_node(operand)
            node = (sign, node, operand)
        return ("negate", node) if negative else node

    def parse_signs(self) -> bool:
        negative = False
        while sign := self.accept_token("+", "-"):
            negative ^= sign == "-"
        return negative

    def parse_factor(self, depth: int) -> Node:
        negative = self.parse_signs()
        node, next_token = self.parse_term(depth), self.tokens[-1]
        if not _has_dice(node) and (next_token in WEAPON_DICE or re.fullmatch(_DICE, next_token)):
            node = ("dice", _floor_node(node), self.parse_term(depth))
        return ("negate", node) if negative else node

    def parse_term(self, depth: int) -> Node:
        if depth > MAX_NESTING:
            self.raise_error(f"the limit is {MAX_NESTING} brackets deep")
        if not self.tokens[-1]:
            self.raise_error("it ends too soon")
        token = self.tokens.pop()
        if token == "(" or (token in ("min", "max", "floor") and self.accept_token("(")):
            parts = [self.parse_sum(depth + 1)]
            while token in ("min", "max") and self.accept_token(","):
                parts.append(self.parse_sum(depth + 1))
            if not self.accept_token(")"):
                self.raise_error("a bracket is never closed")
            if token == "(":
                return parts[0]
            if any(map(_has_dice, parts)):
                self.raise_error(f"{token} takes numbers, not dice")
            return (token, *(map(_floor_node, parts) if self.rounds_terms else parts))
        if token.isdecimal():
            return parse(token).constant
        if re.fullmatch(_DICE, token):
            return parse(token)
        if not token[0].isalpha():
            self.raise_error(f"expected a number, dice or a name, not {token[:20]!r}")
        return token


@lru_cache(maxsize=2048)
def read_formula(text: str, is_comparison: bool = False) -> Formula:
    if len(text) > MAX_LENGTH:
        raise InputError(f"a formula may have at most {MAX_LENGTH} characters")
    tree = _FormulaParser(text).parse_formula(is_comparison)
    names = frozenset(leaf for leaf in _iter_leaves(tree) if isinstance(leaf, str))
    return Formula(" ".join(text.split()), tree, names, _has_dice(tree))


@lru_cache(maxsize=256)
def _read_exact_tree(text: str) -> Node:
    return _FormulaParser(text, rounds_terms=False).parse_sum(0)


def _require_text(value: object) -> str:
    is_scalar = isinstance(value, str | int | float | Fraction | Formula | Dice)
    if not is_scalar or isinstance(value, bool):
        raise InputError("expected a number, dice or a formula, such as 2, 2d6+4 or level/2")
    return str(value)


def _has_names(text: str) -> bool:
    return bool(re.search(r"[^\W\d]{2}|(?<![\w%])[^\W\dd]", re.sub(_DICE, "", text.casefold())))


def _parse_size(value: object) -> Any:
    text = _require_text(value)
    return read_formula(text) if any(map(str.isalpha, text)) else parse_exact_number(text)


def _parse_integer_formula(value: object) -> Formula:
    if (formula := read_formula(_require_text(value))).has_dice:
        raise InputError("dice cannot be used here; give a number, or a formula such as level/2")
    return formula


def _parse_count(minimum: int, maximum: int, value: object) -> int | Formula:
    """Return a formula that has variables, or else an integer from `minimum` to `maximum`."""
    if (formula := _parse_integer_formula(value)).names:
        return formula
    number = formula.compute_value(len)
    if not isinstance(number, int) or not minimum <= number <= maximum:
        raise InputError(f"expected a whole number from {minimum} to {maximum:,}, or a formula")
    return number


def _parse_amount(value: object) -> Dice | Formula:
    text = _require_text(value)
    try:
        return parse(text)
    except DiceError:
        if not _has_names(text):
            raise
    return read_formula(text)


def _serialize_value(value: Any) -> int | str:
    return value if isinstance(value, int) else str(value)


def _build_schema(*examples: Any) -> WithJsonSchema:
    return WithJsonSchema({"type": ["number", "string"], "examples": [*examples]})


_SERIALIZER = PlainSerializer(_serialize_value)
#: A modifier's value: a number that need not be whole, or a formula.
Size = Annotated[
    Any, PlainValidator(_parse_size), _SERIALIZER, _build_schema(2, "1/4", "level/2", "rank d6")
]
#: A formula without dice.
IntegerFormula = Annotated[
    Formula, PlainValidator(_parse_integer_formula), _SERIALIZER, _build_schema(2, "level/2")
]
Turns = Annotated[
    int | Formula, PlainValidator(partial(_parse_count, 1, 1000)), _SERIALIZER, _build_schema(3)
]
_parse_uses = partial(_parse_count, 0, MAX_NUMBER)
Uses = Annotated[int | Formula, PlainValidator(_parse_uses), _SERIALIZER, _build_schema(2)]
#: Dice, or a formula that may have some.
Amount = Annotated[
    Dice | Formula, PlainValidator(_parse_amount), _SERIALIZER, _build_schema("2d6+4", "rank d6")
]
Comparison = Annotated[
    Formula,
    PlainValidator(lambda value: read_formula(_require_text(value), True)),
    _SERIALIZER,
    _build_schema("hp <= max_hp/2"),
]
