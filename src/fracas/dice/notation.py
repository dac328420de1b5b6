"""Reading dice notation.

sum     = product {("+" | "-") product}
product = signed {"*" signed}
signed  = {"+" | "-"} (number | pool | "(" sum ")" | "[" sum "]")
pool    = [number] "d" (number | "%") ["half"] ["min" number] ["max" number]
          {("k" | "kh" | "kl" | "dh" | "dl") [number]}
"""

from functools import lru_cache
from typing import NamedTuple, NoReturn

from fracas.dice.expression import CACHE_SIZE, Dice, find_limit_error, intern_dice
from fracas.dice.limits import (
    MAX_LENGTH,
    MAX_NESTING,
    MAX_NUMBER,
    MAX_SIDES,
    DiceError,
    quote_notation,
)
from fracas.dice.pool import Pool
from fracas.dice.tokenizer import Token, tokenize_dice

_CLOSERS = {"(": ")", "[": "]"}
_SELECTORS = ("k", "kh", "kl", "dh", "dl")
_EXAMPLE = "write dice such as 2d6+4, or a whole number"
_NO_DIVISION = "dice cannot be divided; for a d10 halved and rounded up, write d10half"
_HINTS = {
    "/": _NO_DIVISION,
    "÷": _NO_DIVISION,
    "!": "exploding dice are not supported; remove the '!'",
    ".": "only whole numbers can be used; remove the '.' or round the number",
    ",": "write one expression, with whole numbers and no commas",
    "%": "write percentile dice as d%",
}


def parse(text: str | int) -> Dice:
    """Read dice as players type them, such as `2d6+4`, `4d6kh3` or `d%`, or a whole number."""
    if isinstance(text, bool) or not isinstance(text, str | int):
        raise DiceError(f"cannot read {quote_notation(str(text))} as dice; {_EXAMPLE}")
    return _parse_cached(text)


@lru_cache(CACHE_SIZE)
def _parse_cached(text: str | int) -> Dice:
    if isinstance(text, int):
        if message := find_limit_error((), text):
            raise DiceError(f"cannot use that number as dice: {message}")
        return intern_dice((), text)
    if len(text) > MAX_LENGTH:
        raise DiceError(
            f"cannot read dice {quote_notation(text)}:"
            f" the limit is {MAX_LENGTH:,} characters; shorten it"
        )
    return intern_dice(*_DiceParser(text).parse_expression())


class _Sum(NamedTuple):
    pools: tuple[Pool, ...]
    constant: int

    def multiply_terms(self, factor: int) -> _Sum:
        pools = tuple(pool._replace(factor=pool.factor * factor) for pool in self.pools)
        return _Sum(pools, self.constant * factor)


class _DiceParser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = tokenize_dice(text)[::-1]

    @property
    def next_token(self) -> Token:
        return self.tokens[-1]

    def accept_token(self, *expected: str) -> Token | None:
        return self.tokens.pop() if self.next_token.text in expected else None

    def raise_error(self, token: Token, message: str) -> NoReturn:
        excerpt = self.text[token.offset : token.offset + 12]
        location = f"character {token.offset + 1} ({excerpt!r})" if token.text else "the end"
        raise DiceError(f"cannot read dice {quote_notation(self.text)} at {location}: {message}")

    def check_limits(self, token: Token, value: _Sum) -> _Sum:
        if message := find_limit_error(*value):
            self.raise_error(token, message)
        return value

    def parse_expression(self) -> _Sum:
        if not self.next_token.text:
            raise DiceError(f"no dice given; {_EXAMPLE}")
        value = self.parse_sum(0)
        if self.next_token.text:
            self.reject_token("this bracket was never opened; remove it or open it")
        return value

    def reject_token(self, closer_message: str) -> NoReturn:
        """Raise DiceError for a token that cannot follow a complete term."""
        token = self.next_token
        next_text = self.tokens[-2].text
        if token.text in _CLOSERS.values():
            self.raise_error(token, closer_message)
        if token.text == "d" and (_is_number(next_text) or next_text == "%"):
            self.raise_error(token, "put + between dice, as in 2d6+d4, or drop dice as in 4d6dl1")
        is_label = next_text.isalpha() and next_text != "d"  # As in 2d6[fire].
        if _is_number(token.text) or (token.text in _CLOSERS and not is_label):
            self.raise_error(token, "a sign is missing before this; put +, - or * there")
        if token.text in _SELECTORS and not next_text.isalpha():
            self.raise_error(
                token, "keep or drop must come straight after the dice, as in 4d6kh3+2"
            )
        self.raise_error(token, _HINTS.get(token.text, f"this is not dice notation; {_EXAMPLE}"))

    def parse_sum(self, depth: int) -> _Sum:
        value = self.parse_product(depth)
        while self.next_token.text in ("+", "-"):  # `parse_signed` consumes the sign.
            start = self.next_token
            term = self.parse_product(depth)
            value = _Sum(value.pools + term.pools, value.constant + term.constant)
            self.check_limits(start, value)
        return value

    def parse_product(self, depth: int) -> _Sum:
        value = self.parse_signed(depth)
        while operator := self.accept_token("*"):
            operand = self.parse_signed(depth)
            if value.pools and operand.pools:
                self.raise_error(
                    operator, "dice cannot multiply dice; make one side a number, as in 1d6*2"
                )
            dice, factor = (operand, value) if operand.pools else (value, operand)
            value = dice.multiply_terms(factor.constant)
            self.check_limits(operator, value)
        return value

    def parse_signed(self, depth: int) -> _Sum:
        sign = 1
        while token := self.accept_token("+", "-"):
            sign = -sign if token.text == "-" else sign
        start = self.next_token
        if start.text in _CLOSERS:
            return self.parse_group(depth + 1).multiply_terms(sign)
        number = self.parse_number()
        if self.accept_token("d"):
            pool = self.parse_pool(start, 1 if number is None else number)
            return self.check_limits(start, _Sum((pool,), 0)).multiply_terms(sign)
        if number is None:
            hint = _HINTS.get(start.text, f"dice or a number must come here; {_EXAMPLE}")
            self.raise_error(start, hint)
        return _Sum((), sign * number)

    def parse_group(self, depth: int) -> _Sum:
        opener = self.tokens.pop()
        if depth > MAX_NESTING:
            self.raise_error(opener, f"the limit is {MAX_NESTING} brackets deep; remove some")
        value = self.parse_sum(depth)
        closer = _CLOSERS[opener.text]
        if not self.next_token.text:
            self.raise_error(opener, f"this bracket is never closed; add '{closer}'")
        if not self.accept_token(closer):
            self.reject_token(f"the brackets do not match; write '{closer}' here")
        return value

    def parse_number(self) -> int | None:
        if not _is_number(self.next_token.text):
            return None
        token = self.tokens.pop()
        digits = token.text.lstrip("0") or "0"
        if len(digits) > len(str(MAX_NUMBER)) or int(digits) > MAX_NUMBER:
            self.raise_error(token, f"the limit for a number is {MAX_NUMBER:,}; use a smaller one")
        return int(digits)

    def parse_pool(self, start: Token, size: int) -> Pool:
        if size == 0:
            self.raise_error(
                start, "there are no dice to roll; roll at least one, or leave them out"
            )
        token = self.next_token
        sides = 100 if self.accept_token("%") else self.parse_number()
        if not sides:
            self.raise_error(token, "a number of sides, 1 or more, must follow 'd', as in d6 or d%")
        if sides > MAX_SIDES:
            self.raise_error(token, f"the limit is {MAX_SIDES:,} sides; use a smaller die")
        half = self.accept_token("half")
        if half and sides % 2:
            self.raise_error(
                half, "only a die with an even number of sides can be halved, as in d10half"
            )
        pool = Pool(size, sides, halved=half is not None)
        pool = pool._replace(min_value=self.parse_bound("min"), max_value=self.parse_bound("max"))
        while selector := self.accept_token(*_SELECTORS):
            pool = self.apply_selector(pool, selector)
        return pool

    def parse_bound(self, word: str) -> int:
        """Return the number after `word` (`min` or `max`), or 0 if it is absent."""
        if not (token := self.accept_token(word)):
            return 0
        if not (number := self.parse_number()):
            self.raise_error(token, f"a number, 1 or more, must follow '{word}', as in d10{word}3")
        return number

    def apply_selector(self, pool: Pool, selector: Token) -> Pool:
        """Keep or drop among the dice that `pool` still keeps."""
        number = self.parse_number()
        n = 1 if number is None else number
        is_keep, count = selector.text.startswith("k"), pool.keep_count
        dropped = count - n if is_keep else n
        if not 0 <= dropped < count:
            verb, hint = ("keep", "from 1 to") if is_keep else ("drop", "fewer than")
            self.raise_error(selector, f"cannot {verb} {n} of {count}; {verb} {hint} {count}")
        if selector.text in ("kl", "dh"):
            return pool._replace(high=pool.high + dropped)
        return pool._replace(low=pool.low + dropped)


def _is_number(text: str) -> bool:
    return text.isascii() and text.isdigit()
