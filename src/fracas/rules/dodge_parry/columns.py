"""The headings and notation of a dodge-parry stat sheet."""

from fractions import Fraction

from fracas import kit
from fracas.engine import Column

_SQUARE_UNITS = dict.fromkeys(("sq", "square", "squares"), 1)
_FEET = dict.fromkeys(("ft", "feet", "foot", "'", "’", "′"), Fraction(1, 5))
_SQUARES = Column.units(_SQUARE_UNITS | _FEET, "squares of 5 feet")
_ARMOR = {f"{k} {word}": k for k in ("light", "medium", "heavy") for word in ("armor", "armour")}
_SHIELDS = {f"{kind} shield": kind for kind in ("light", "heavy", "tower")}
_HANDS = {"one-handed": "1", "1h": "1", "two-handed": "2", "2h": "2"}

COLUMNS = (
    *kit.D20_COLUMNS,
    Column("skills", read=Column.scores("skills")),
    Column("attack", "Atk", "Attack Bonus", "BAB", "Base Attack", "Base Attack Bonus"),
    Column("defense", "Def", "Defence", "Defense Bonus", "Defence Bonus"),
    Column("saves", "Saving Throws"),
    Column("saves.fortitude", "Fort", "Fort Save", "Fortitude Save"),
    Column("saves.reflex", "Ref", "Ref Save", "Reflex Save"),
    Column("saves.will", "Will Save"),
    Column("armor", "Armour", read=Column.words(_ARMOR | {"unarmored": "none", "no": "none"})),
    Column("shield", read=Column.words(_SHIELDS | {"no": "none"})),
    Column("load", "Encumbrance"),
    Column("speed", "Spd", "Move", read=_SQUARES),
    Column("items", "Gear", "Equipment"),
    Column("weapons.damage", "Dmg"),
    Column("weapons.hands", read=Column.words(_HANDS)),
    Column("weapons.reach", read=_SQUARES),
    Column("weapons.increment", "Range", "Rng", "Range Increment", read=_SQUARES),
    Column("weapons.traits", "Properties"),
    Column("specials.damage", "Dmg"),
    Column("specials.range", "Rng", read=_SQUARES),
    Column("specials.save", read=Column.words({"fort": "fortitude", "ref": "reflex"})),
    Column(None, "Race", "Ancestry", "Class", "Level", "Alignment", "CR", "XP", "Languages"),
)
