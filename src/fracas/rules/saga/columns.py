"""The headings and notation of a saga stat sheet."""

from fractions import Fraction

from fracas.engine import Column
from fracas.kit import D20_COLUMNS

_SQUARE_UNITS = dict.fromkeys(("sq", "square", "squares"), 1)
_METRES = dict.fromkeys(("m", "metres", "meters"), Fraction(2, 3))
_SQUARES = Column.units(_SQUARE_UNITS | _METRES, "squares of 1.5 metres")
_DEFENSE = Column.words({"ref": "reflex", "fort": "fortitude"})

COLUMNS = (
    Column("level", "Lvl", "Character Level", "Heroic Level"),
    Column("bab", "Base Attack", "Base Atk", "Base Attack Bonus"),
    *D20_COLUMNS,
    Column("reflex", "Ref", "Ref Def", "Reflex Defense", "Reflex Defence"),
    Column("fortitude", "Fort", "Fort Def", "Fortitude Defense", "Fortitude Defence"),
    Column("will", "Will Def", "Will Defense", "Will Defence"),
    Column("threshold", "DT", "Damage Threshold", "Dmg Threshold"),
    Column("dr", "Damage Reduction"),
    Column("use_the_force", "UtF"),
    Column("speed", "Spd", read=_SQUARES),
    Column("skills", read=Column.scores("skills")),
    Column("skills.acrobatics", "Acrobatics"),
    Column("skills.athletics", "Athletics"),
    Column("skills.initiative", "Init", "Init Mod", "Initiative Bonus", "Initiative Modifier"),
    Column("items", "Possessions", "Equipment", "Gear"),
    Column("powers", "Force Powers"),
    Column("weapons.damage", "Dmg"),
    Column("weapons.crit", "Critical", "Threat", "Threat Range", read=Column.threat_range),
    Column("weapons.range", "Rng", read=_SQUARES),
    Column("weapons.reach", read=_SQUARES),
    Column("weapons.magazine", "Shots", "Ammo"),
    Column("powers.damage", "Dmg"),
    Column("powers.range", "Rng", read=_SQUARES),
    Column("powers.defense", "Vs", "Defence", read=_DEFENSE),
    Column(None, "Species", "Class", "CL", "XP", "Credits", "Languages", "Destiny"),
)
