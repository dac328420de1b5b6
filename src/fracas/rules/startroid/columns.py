"""The headings and notation of a startroid stat sheet."""

import re

from fracas.engine import Column
from fracas.rules.startroid.field_types import ABBREVIATIONS, ATTRIBUTES, RESISTED_BY

_SQUARES = Column.units(dict.fromkeys(("sq", "square", "squares"), 1), "squares")


def _parse_damage(text: str) -> str | dict[str, str]:
    """Split the damage type from the end of `text`, as in `2d6 pierce` or `2[W] EXP`."""
    match = re.fullmatch(r"(.*\S) +\(?([a-z]+)\)?", text.casefold())
    has_type = match and (match[2] in RESISTED_BY or match[2] in ABBREVIATIONS)
    return {"damage": match[1], "type": match[2]} if match and has_type else text


COLUMNS = (
    Column("life", "LP", "Life Points", "Max LP"),
    Column("now.life", "Current LP", "Current Life"),
    Column("level", "Lvl"),
    *(Column(attribute, read=Column.modifier) for attribute in ATTRIBUTES),
    Column("armor", "Armour", read=Column.scores("armor")),
    *(Column(f"armor.{kind}", f"{kind} Armor", f"{kind} Armour") for kind in RESISTED_BY),
    Column("speed", "Spd", "Move", read=_SQUARES),
    Column("reach", read=_SQUARES),
    Column("skills", read=Column.scores("skills")),
    Column("gear", "Equipment"),
    *(
        column
        for field in ("weapons", "powers")
        for column in (
            Column(f"{field}.damage", "Dmg", read=_parse_damage),
            Column(f"{field}.type", "Damage Type"),
            Column(f"{field}.range", "Rng", read=_SQUARES),
            Column(f"{field}.reach", read=_SQUARES),
            Column(f"{field}.crit", "Critical", read=Column.threat_range),
            Column(f"{field}.tags", "Keywords"),
        )
    ),
    Column(None, "Species", "Class", "XP", "Credits"),
)
