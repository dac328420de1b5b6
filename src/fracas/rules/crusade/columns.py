"""The headings and notation of a crusade stat sheet."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from fracas.engine import Column
from fracas.errors import InputError
from fracas.rules.crusade.locations import LIMBS
from fracas.rules.crusade.sheet import (
    CHARACTERISTICS,
    CrusadeSheet,
    CrusadeSkills,
    parse_sb_multiple,
)

DEFAULT_SCORE, DEFAULT_SIZE = (CrusadeSheet.model_fields[name].default for name in ("t", "size"))
_METRES = Column.units(dict.fromkeys(("m", "metre", "metres", "meter", "meters"), 1), "metres")
_DAMAGE_TYPES = {"e": "energy", "x": "explosive", "i": "impact", "r": "rending"}
_TRAINING = Column.words(
    {"known": "0", "trained": "0", "yes": "0", "x": "0", "untrained": "null", "no": "null"}
)
_SIZES = "miniscule puny scrawny average hulking enormous massive immense monumental titanic"
_ABBREVIATIONS = {"s": ("Str",), "t": ("Tough", "Tgh"), "ag": ("Agi",), "wp": ("Will", "Wil")}


def _build_characteristic_column(key: str) -> Column:
    """The heading is the full or abbreviated name, and a value may end with `%`."""
    name = CHARACTERISTICS[key].test.replace("-", " ").title()
    return Column(key, name, *_ABBREVIATIONS.get(key, ()), read=lambda text: text.removesuffix("%"))


def _parse_size(text: str) -> str:
    """Parse a size name: `Hulking` and `Hulking (5)` are 5."""
    sizes, word = _SIZES.split(), text.casefold().partition("(")[0].strip()
    return str(sizes.index(word) + 1) if word in sizes else text


def _parse_armor(text: str) -> str | dict[str, str]:
    """Parse `4`, `All 4` or `4 (all)`, or points by location: `Body 4, Arms 3`."""
    if match := re.fullmatch(r"(?:all:? *)?(\d+)(?: *\(?(?:all|ap)\)?)?", text.casefold()):
        return match[1]
    if not text[0].isalpha():
        return text
    if text.casefold() == "none":
        return "0"
    points: dict[str, str] = {}
    for path, value in Column.scores("armor")(text).items():
        name = path.removeprefix("armor.")
        points |= {f"armor.{part}": value for part in LIMBS.get(name, (name,))}
    return points


def _parse_damage(text: str) -> str | dict[str, str]:
    """Split the damage type from the dice of `1d10+3 I`."""
    match = re.fullmatch(r"(.*\d) ?\(?([a-z]+)\)?", text.casefold())
    kind = _DAMAGE_TYPES.get(match[2], match[2]) if match else ""
    return {"damage": match[1], "type": kind} if match and kind in _DAMAGE_TYPES.values() else text


def _parse_range(text: str) -> Any:
    """Parse metres, or a multiple of the thrower's SB: `SB x 3`."""
    return {"range_sb": times} if (times := parse_sb_multiple(text)) else _METRES(text)


def _parse_rate_of_fire(text: str) -> dict[str, str]:
    """Parse `S/3/-`: a single shot, three rounds on semi-auto, and no full auto."""
    compact = "".join(text.casefold().split())
    if not (match := re.fullmatch(r"s|[s1-]/(\d+|-+)/(\d+|-+)", compact)):
        raise InputError(f"expected a rate of fire such as S/3/-, not {text[:40]!r}")
    semi, full = (rounds if rounds.isdigit() else "0" for rounds in match.groups(""))
    return {"semi": semi, "full": full}


def _parse_reload(text: str) -> str | dict[str, str]:
    """Parse `Half`, `Full`, or several actions: `2 Full`."""
    if not (match := re.fullmatch(r"(\d+)? *(half|full)(?: actions?)?", text.casefold())):
        return text
    return {"reload": match[2], "reload_actions": match[1]} if match[1] else match[2]


def _parse_qualities(text: str) -> str | dict[str, str]:
    """Move the radius in `Blast (3), Tearing` to the `blast` field."""
    if not (match := re.search(r"(?i)\bblast *\(?(\d+)\)?", text)):
        return text
    return {"blast": match[1], "qualities": text.replace(match[0], "").strip(" ,;") or "[]"}


def _read_integer(text: str) -> int | None:
    """Return the whole number that starts `text`, as in `8`, `8.0`, `(8)` or `4/8/12/24`."""
    match = re.match(r"\(?\+?(\d{1,6})(?!\d)", text)
    return int(match[1]) if match else None


def _get_number(row: Mapping[str, str], path: str, default: int) -> int | None:
    """Return the number at `path`, or None if it is unreadable or comes from `like`."""
    if path in row:
        return _read_integer(row[path])
    return None if "like" in row else default


def _reconcile_bonus(key: str, text: str, row: Mapping[str, str]) -> dict[str, str]:
    """Convert a stated bonus's excess over the tens digit to Unnatural points."""
    bonus, score = _read_integer(text), _get_number(row, key, DEFAULT_SCORE)
    if bonus is None or score is None or "unnatural" in row:
        return {}
    path, points = f"unnatural.{key}", bonus - score // 10
    if points < 0 or _read_integer(row.get(path, str(points))) != points:
        title = CHARACTERISTICS[key].title
        message = f"a bonus of {bonus} does not follow from {title} {score}; correct either"
        raise InputError(message)
    return {path: str(points)} if points or "like" in row else {}


def _reconcile_movement(text: str, row: Mapping[str, str]) -> dict[str, str]:
    """cr.sizes: what a stated Half Move has over AB + size − 4 becomes a bonus to `move`."""
    metres, score = _read_integer(text), _get_number(row, "ag", DEFAULT_SCORE)
    size = _get_number(row, "size", DEFAULT_SIZE)
    if metres is None or score is None or size is None or any("bonuses" in path for path in row):
        return {}
    agility_bonus = score // 10 + (_read_integer(row.get("unnatural.ag", "")) or 0)
    difference = metres - (agility_bonus + size - DEFAULT_SIZE)
    return {"bonuses": f"[{{to: move, value: {difference}}}]"} if difference else {}


COLUMNS = (
    Column("hp", "Wounds", "W", "Total Wounds", "Max Wounds"),
    Column("now.hp", "Current Wounds", "Wounds Left"),
    Column("now.critical", "Critical Damage"),
    *map(_build_characteristic_column, CHARACTERISTICS),
    Column("size", read=_parse_size),
    Column("skills", read=Column.scores("skills", unstated="0")),
    *(Column(f"skills.{skill}", read=_TRAINING) for skill in CrusadeSkills.model_fields),
    Column("armor", "Armour", "AP", "Armour Points", "Armor Points", read=_parse_armor),
    Column("armor.left-arm", "LA", "L Arm"),
    Column("armor.right-arm", "RA", "R Arm"),
    Column("armor.left-leg", "LL", "L Leg"),
    Column("armor.right-leg", "RL", "R Leg"),
    Column("armor.arms", "Arms", read=lambda points: dict.fromkeys(LIMBS["arms"], points)),
    Column("armor.legs", "Legs", read=lambda points: dict.fromkeys(LIMBS["legs"], points)),
    Column("items", "Gear", "Equipment"),
    Column("weapons.kind", "Class"),
    Column("weapons.damage", "Dam", "Dmg", read=_parse_damage),
    Column("weapons.type", "Damage Type", read=Column.words(_DAMAGE_TYPES)),
    Column("weapons.pen", "Penetration"),
    Column("weapons.range", "Rng", read=_parse_range),
    Column("weapons.blast", read=_METRES),
    Column("weapons.rof", "Rate of Fire", read=_parse_rate_of_fire, implies={"kind": "basic"}),
    Column("weapons.clip", "Magazine"),
    Column("weapons.clips", "Spare Clips", "Reloads"),
    Column("weapons.reload", "Rld", read=_parse_reload),
    Column("weapons.qualities", "Special", "Special Rules", read=_parse_qualities),
    Column(None, "SB", reconcile=partial(_reconcile_bonus, "s")),
    Column(None, "TB", reconcile=partial(_reconcile_bonus, "t")),
    Column(None, "AB", "AgB", reconcile=partial(_reconcile_bonus, "ag")),
    Column(None, "Movement", "Move", "Half Move", reconcile=_reconcile_movement),
    Column(None, "Full Move"),
    Column(None, "Career", "Rank", "Home World", "XP", "Influence", "Ifl", "Inf"),
    Column(None, "Insanity", "Corruption", "Weight", "Wt", "Cost", "Availability"),
)
