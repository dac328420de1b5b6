"""Parses `ACTOR VERB [TARGET…] [key=value…]`."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from fracas.board import Square, format_square, is_square, list_squares, parse_square
from fracas.dice import parse
from fracas.engine.model.actions import Action, Param, Target, Value, Verb, accepts_dice, list_words
from fracas.engine.model.fields import parse_exact_number, sanitize_line, slugify_name
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene
from fracas.engine.visibility.knowledge import build_known_scene
from fracas.engine.visibility.knowledge import get_visible_creatures as get_visible_creatures
from fracas.errors import IllegalAction, InputError, format_suggestion

MAX_COMMAND_LENGTH = 10_000
#: Choices that take more characters than this are left out of a usage line.
MAX_CHOICES_WIDTH = 50
_CLOSING_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’"}
_BOOLEANS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


class CommandTokens(NamedTuple):
    """A command's positional words and its `key=value` pairs."""

    words: list[str]
    pairs: dict[str, str]


def tokenize_command(text: str) -> CommandTokens:
    """Split `text` at spaces that are outside quotes and brackets."""
    if len(text) > MAX_COMMAND_LENGTH:
        raise InputError(f"a command may have at most {MAX_COMMAND_LENGTH:,} characters")
    tokens = CommandTokens([], {})
    key, token, end_quote, depth, quoted = None, "", "", 0, False
    for char in sanitize_line(text) + " ":
        if end_quote:
            end_quote, token = ("", token) if char == end_quote else (end_quote, token + char)
        elif char in _CLOSING_QUOTES and not token:
            end_quote, quoted = _CLOSING_QUOTES[char], True
        elif char == "=" and key is None and token:
            key, token = token.casefold(), ""
        elif char == " " and not depth:
            if key in tokens.pairs:
                raise InputError(f"{key}= is given twice")
            if key:
                tokens.pairs[key] = token
            elif token or quoted:
                tokens.words.append(token)
            key, token, quoted = None, "", False
        else:
            depth = max(0, depth + (char in "[{") - (char in "]}"))
            token += char
    if end_quote or depth:
        raise InputError(f"a {'quote' if end_quote else 'bracket'} is opened and never closed")
    return tokens


def find_creature_by_name(creatures: Mapping[str, Creature], word: str) -> Creature | None:
    """Return the creature whose id or unique name is `word`, or None."""
    key = slugify_name(word)
    matches = [creature for creature in creatures.values() if slugify_name(creature.name) == key]
    return creatures.get(key) or (matches[0] if len(matches) == 1 else None)


def parse_creature(creatures: Mapping[str, Creature], word: str) -> Creature:
    if creature := find_creature_by_name(creatures, word):
        return creature
    raise InputError(f"there is no creature {word[:80]!r}{format_suggestion(word, creatures)}")


def parse_board_square(scene: AnyScene, word: str) -> Square:
    square = parse_square(word)
    if not scene.board.has_square(square):
        raise InputError(f"{word.upper()} is off the map")
    return square


def parse_action(scene: AnyScene, text: str, side: str | None = None) -> Action:
    """Parse `text` as `side` sees the scene. Legality is checked when the action is taken."""
    words, pairs = tokenize_command(text)
    if len(words) < 2:
        raise InputError("an action is ACTOR VERB [TARGET…] [key=value…], as in 'mira end'")
    creatures = get_visible_creatures(scene, side)
    actor = parse_creature(creatures, words[0])
    if side is not None and actor.side != side:
        raise InputError(f"{actor} is not on your side")
    verbs = scene.ruleset.verbs_by_name
    if (verb := verbs.get(slugify_name(words[1]).replace("_", "-"))) is None:
        raise InputError(f"there is no verb {words[1][:80]!r}{format_suggestion(words[1], verbs)}")
    if not verb.is_available_to(side):
        raise IllegalAction(verb.rule, f"only the GM can use {verb.name}")
    minimum, maximum = verb.targets.least, verb.targets.most
    if not minimum <= len(words) - 2 <= maximum:
        bounds = f"{minimum}" if minimum == maximum else f"{minimum} to {maximum}"
        count = f"{bounds} target{'' if maximum == 1 else 's'}" if maximum else "no target"
        raise InputError(f"{verb.name} takes {count}: {format_usage(verb)}")
    # The words that a verb takes may depend on the creatures present.
    side_scene = build_known_scene(scene, side)
    side_actor = side_scene.creatures[actor.id]
    names = [word.rstrip(",") for word in words[2:]]
    targets = tuple(_parse_target(side_scene, creatures, side_actor, verb, name) for name in names)
    action = Action(actor, verb.name, targets, _parse_params(side_scene, side_actor, verb, pairs))
    for param in verb.params:
        if param.ruling and side is not None and action.get(param.name) is not None:
            raise InputError(f"only the GM can give {param.name}=")
    return action


def _parse_target(
    scene: AnyScene, creatures: Mapping[str, Creature], actor: Creature, verb: Verb, word: str
) -> Target:
    targets = verb.targets
    words = list_words(targets.words, scene, actor)
    if (choice := _match_choice(word, words)) is not None:
        return choice
    # A door drawn in several parts is listed once, and matches the id of each.
    if words and (door := scene.board.find_door(word)) and door.id in words:
        return door.id
    # `move B1` means the square, even beside a creature called b1.
    if verb.kind == "move" and targets.squares and _is_on_map(scene, word):
        return parse_square(word)
    if targets.creatures and (
        creature := creatures.get(word) or find_creature_by_name(creatures, word)
    ):
        return creature
    if targets.squares and is_square(word):
        return parse_board_square(scene, word)
    if targets.creatures and _is_on_map(scene, word):
        return _get_occupant(creatures, parse_square(word))
    choices = [*(creatures if targets.creatures else ()), *words]
    hint = format_suggestion(word, choices) or f": {format_usage(verb)}"
    raise InputError(f"{word[:80]!r} is not something that {verb.name} can target{hint}")


def _get_occupant(creatures: Mapping[str, Creature], square: Square) -> Creature:
    """Return the creature on `square`, preferring one that is up."""
    occupants = [c for c in creatures.values() if square in list_squares(c.at, c.space)]
    if not occupants:
        raise InputError(f"nobody is at {format_square(square)}")
    return max(occupants, key=lambda creature: creature.up)


def _is_on_map(scene: AnyScene, word: str) -> bool:
    return is_square(word) and scene.board.has_square(parse_square(word))


def _match_choice(word: str, choices: Sequence[str]) -> str | None:
    return next((key for key in (word.casefold(), slugify_name(word)) if key in choices), None)


def _parse_params(
    scene: AnyScene, actor: Creature, verb: Verb, pairs: Mapping[str, str]
) -> tuple[tuple[str, Value], ...]:
    declared = {param.name: param for param in verb.params}
    raw_values = {slugify_name(key).replace("_", "-"): text for key, text in pairs.items()}
    for key in raw_values:
        if key not in declared:
            raise InputError(f"{verb.name} takes no {key[:80]}={format_suggestion(key, declared)}")
    values: list[tuple[str, Value]] = []
    for name, param in declared.items():
        if name in raw_values or param.required:
            choices = list_words(param.choices, scene, actor)
            if "d" in raw_values.get(name, "").casefold() and accepts_dice(verb, name):
                values.append((name, _parse_bonus_dice(param, raw_values[name])))
            elif name in raw_values:
                values.append((name, _parse_value(param, raw_values[name], choices)))
            elif len(choices) == 1:
                values.append((name, choices[0]))
            else:
                raise InputError(f"{verb.name} needs {name}={format_suggestion('', choices)}")
    return tuple(values)


def _parse_bonus_dice(param: Param, text: str) -> str:
    dice = parse(text)
    if not param.least <= dice.minimum <= dice.maximum <= param.most:
        raise InputError(f"{param.name}={dice} must total from {param.least} to {param.most}")
    return str(dice)


def _parse_value(param: Param, text: str, choices: Sequence[str]) -> Value:
    match param.kind:
        case "text":
            return text
        case "flag":
            return parse_boolean(param.name, text)
        case "number":
            return parse_integer(param.name, text, param.least, param.most)
        case "exact":
            number = parse_exact_number(_normalize_number(text))
            if not param.least <= number <= param.most:
                raise InputError(f"{param.name} must be from {param.least} to {param.most}")
            return number
        case "list":
            return ",".join(parse_choice(param.name, part, choices) for part in text.split(","))
    return parse_choice(param.name, text, choices)


def parse_choice(name: str, text: str, choices: Iterable[str]) -> str:
    allowed = tuple(choices)
    if (choice := _match_choice(text.strip(), allowed)) is None:
        raise InputError(f"{name} cannot be {text[:80]!r}{format_suggestion(text, allowed)}")
    return choice


def parse_boolean(name: str, text: str) -> bool:
    if text.casefold() not in _BOOLEANS:
        raise InputError(f"{name} is yes or no, not {text[:80]!r}")
    return _BOOLEANS[text.casefold()]


def parse_integer(name: str, text: str, minimum: int, maximum: int) -> int:
    digits = _normalize_number(text)
    if not re.fullmatch(r"[+-]?[0-9]{1,12}", digits) or not minimum <= int(digits) <= maximum:
        raise InputError(f"{name} is a whole number from {minimum} to {maximum}, not {text[:80]!r}")
    return int(digits)


def parse_faces(text: str) -> tuple[int, ...]:
    """Parse typed dice: '17,4,5' or '17 4 5'. '00' is 100 on percentile dice."""
    parts = text.replace(",", " ").replace(";", " ").split()
    return tuple(100 if p == "00" else parse_integer("a die", p, 0, 1_000_000) for p in parts)


def _normalize_number(text: str) -> str:
    return re.sub("[−–—‐‑]", "-", unicodedata.normalize("NFKC", text).strip())


def format_usage(verb: Verb) -> str:
    targets = verb.targets
    word = "TARGET" if targets.creatures else "SQUARE" if targets.squares else "NAME"
    word = "SQUARE" if verb.kind == "move" and targets.squares else word
    word += "…" if targets.most > 1 else ""
    parts = [verb.name, word if targets.least else f"[{word}]" if targets.most else ""]
    for param in verb.params:
        choices = "|".join(param.choices) if isinstance(param.choices, tuple) else ""
        choices = choices if len(choices) <= MAX_CHOICES_WIDTH else ""
        text = f"{param.name}={'yes' if param.kind == 'flag' else choices}"
        parts.append(text if param.required else f"[{text}]")
    return " ".join(filter(None, parts))
