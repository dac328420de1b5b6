"""The crusade stat block parser: a table of characteristics, then labelled lines."""

import re
from typing import Any, ClassVar

from fracas.dice import parse
from fracas.engine import slugify_name, total
from fracas.errors import InputError
from fracas.kit import Entry, StatBlock
from fracas.rules.crusade import damage, modes, numbers
from fracas.rules.crusade.columns import COLUMNS
from fracas.rules.crusade.locations import LIMBS
from fracas.rules.crusade.sheet import CHARACTERISTICS, QUALITIES

_COLUMNS = {".".join(column.path): column for column in COLUMNS}
_NAMES = {
    slugify_name(word): key for key in CHARACTERISTICS for word in (key, *_COLUMNS[key].headings)
}
_WORD = "|".join(sorted([*_NAMES, "inf", "ifl", "infamy"], key=len, reverse=True)).replace("-", " ")
_CELL = rf"(?i)\b(?:{_WORD})\b|\(\d+\)|\d+|-+"
_LOCATION_GROUPS = {
    "all": ("head", "body", *LIMBS["arms"], *LIMBS["legs"]),
    "chest": ("body",),
    **LIMBS,
}
_LOCATION_PATTERN = r"all|head|body|chest|arms|legs|(?:left|right) \w+"
#: The parts of a weapon's profile, each with the field or the roster's column that reads it.
_PARTS = {
    "kind": "(melee|pistol|basic|heavy|thrown)",
    "range": r"(?:range:? )?(\d+ ?m|sb ?[x×] ?\d+ ?m?)",
    "rof": r"(?:rof:? )?([s1-] ?/ ?[\d-]+ ?/ ?[\d-]+)",
    "damage": r"(?:dam\w*:? )?(\d*d\d+.*)",
    "pen": r"pen\w*:? ?(\d+)",
    "clip": r"clip:? ?(\d+)",
    "reload": r"(?:reload|rld):? ?(\d* ?(?:half|full))",
}


class CrusadeBlock(StatBlock):
    numbers: ClassVar = {"hp": "wounds", "tb": "total tb|tb", "movement": "move(?:ment)?"}
    lists: ClassVar = {
        "traits": "traits",
        "talents": "talents",
        "skills": "skills",
        "armor": "armou?r",
        "weapons": "weapons?",
        "items": "gear|equipment",
        "other": "psychic powers|special rules|threat(?: rating)?",
    }
    expected = tuple(CHARACTERISTICS)
    totals = ("armor",)

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        #: Bonuses and the Half Move as the block states them, to check when the traits are known.
        self.stated_numbers: list[tuple[Entry, str, int]] = []

    @classmethod
    def is_title(cls, line: str, following: str) -> bool:
        return bool(re.match(r"(?i)(ws|weapon skill)\b", following)) and not _is_profile(line)

    def read_title(self, title: Entry) -> None:
        name, rank = re.split(r"(?i)(?: profile)?(?: \((.*)\))?$", title.text)[:2]
        self.put(title, name=name)
        if rank:
            self.skip(title.replace_text(rank))

    def read_layout(self, lines: list[Entry]) -> list[Entry]:
        """Each number goes to the first heading that lacks one, so rows and columns read alike."""
        rows = [line for line in lines if line.text]
        length = next((i for i, line in enumerate(rows) if not _is_profile(line.text)), None)
        if not (table := rows[:length]):
            return lines
        entry = table[0].replace_text(" ".join(line.text for line in table))
        cells = re.findall(_CELL, entry.text)
        names = [slugify_name(cell) for cell in cells if cell[0].isalpha()]
        values = [int(cell) if cell.isdigit() else 0 for cell in cells if cell[0] in "-0123456789"]
        if len(names) != len(values):
            self.skip(entry, f"it has {len(names)} headings, but {len(values)} numbers")
        else:
            for name, value in zip(names, values, strict=True):
                if name in _NAMES:
                    self.put(entry, **{_NAMES[name]: value})
                else:
                    self.skip(entry.replace_text(f"{name.title()} {value}"))
        bonuses = [cell for cell in cells if cell[0] == "("]
        self.stated_numbers += [(entry.replace_text(cell), "", int(cell[1:-1])) for cell in bonuses]
        return [line for line in lines if line not in table]

    def read_tb(self, entry: Entry) -> None:
        self.stated_numbers.append((entry, "t", self.parse_number(entry)))

    def read_movement(self, entry: Entry) -> None:
        self.stated_numbers.append((entry, "move", self.parse_number(entry, r"(?:/ ?\d+ ?){3}")))

    def read_traits(self, entry: Entry) -> None:
        unnatural = re.fullmatch(r"(?i)unnatural (\D+?) ?\(([x×+]?) ?(\d+)\)", entry.text)
        if unnatural and (key := _NAMES.get(slugify_name(unnatural[1]))):
            points = int(unnatural[3])
            if unnatural[2].strip("+"):  # Older books multiply the bonus.
                points = (points - 1) * (self.data.get(key, 30) // 10)
            self.put(entry, unnatural={key: points})
        elif size := re.fullmatch(r"(?i)size ?\((.+)\)", entry.text):
            self.put(entry, size=_parse_number(_parse_cell("size", size[1])))
        else:
            self.add_ability(entry)

    def read_talents(self, entry: Entry) -> None:
        """'Two-Weapon Wielder (Melee, Ranged)' is two talents."""
        if match := re.fullmatch(r"(?i)(two.weapon wielder) \((.+)\)", entry.text):
            for kind in re.split(", | and ", match[2].casefold()):
                self.add_ability(entry, f"{match[1]} {kind.replace('ranged', 'ballistic')}")
        else:
            self.add_ability(entry)

    def read_skills(self, entry: Entry) -> None:
        text = re.sub(rf"(?i) ?\((?:{_WORD})\)", "", entry.text)
        name, bonus = re.split(r" ?(?:\(?([+-]\d{1,3})\)?)?$", text)[:2]
        self.put(entry, skills={slugify_name(name): int(bonus or 0)})

    def read_armor(self, entry: Entry) -> None:
        """Parse 'Flak (4 Body, 2 Arms)', 'Arms and Legs 3' or '4'. The highest value counts."""
        text = re.sub(r".*\((.*)\).*", r"\1", entry.text).casefold()
        words = re.findall(rf"\d{{1,6}}|\b(?:{_LOCATION_PATTERN})\b", text)
        if not any(map(str.isdigit, words)):
            raise InputError("it gives no armour points")
        points, armor = 0, dict(self.data.get("armor", {}))
        words = words if len(words) > 1 else [*words, "all"]
        for word in words if words[0].isdigit() else reversed(words):
            if word.isdigit():
                points = int(word)
                continue
            for location in _LOCATION_GROUPS.get(word, (slugify_name(word),)):
                armor[location] = max(points, armor.get(location, 0))
        self.put(entry, armor=armor)

    def read_weapons(self, entry: Entry) -> None:
        """Parse 'Maul (Melee; 2d10+8 I; Pen 0)'. SB is subtracted, as the rules add it again."""
        profile = re.fullmatch(r"(?:(\d+) )?(.+?) ?\(([^()]*(?:;|\d[dD]\d).*)\)", entry.text)
        if not profile:
            raise InputError("it has no profile in brackets")
        weapon: dict[str, Any] = {"id": slugify_name(profile[2])}
        entry, includes_sb, catalog = entry.replace_text(profile[2]), True, self.encounter.catalog
        for part in entry.replace_text(profile[3].casefold()).split_items():
            matches = ((key, re.fullmatch(pattern, part.text)) for key, pattern in _PARTS.items())
            key, text = next(((key, match[1]) for key, match in matches if match), ("", part.text))
            if key == "damage":
                text, sb_named = re.subn(r" ?\+ ?sb", "", text)
                text = re.sub(r"(?<=\d) ?\^?sb\b", "", text)
                includes_sb = includes_sb and not sb_named
            if key or re.match(r"blast ?\(?\d", text):
                value = _parse_cell(f"weapons.{key or 'qualities'}", text)
                fields = {key: value} if isinstance(value, str) else value
                weapon |= {k: _parse_number(v) for k, v in fields.items() if v not in ("0", "[]")}
            elif text in QUALITIES or catalog.find_ability("traits", slugify_name(text)):
                weapon["qualities"] = [*weapon.get("qualities", ()), slugify_name(text)]
            elif not re.fullmatch(r"(clip|reload|rld|rof)?:? ?[-/ ]+", text):
                self.skip(entry, f"{text!r} is left out")
        if "kind" not in weapon and weapon.keys() & {"range", "range_sb"}:
            thrown = "range_sb" in weapon or "grenade" in weapon["id"].split("-")[-1]
            gun = "pistol" if "pistol" in weapon["id"] else "basic"
            weapon["kind"] = "thrown" if thrown else gun
            self.skip(entry, f"it gives no class, and is taken for a {weapon['kind']} weapon")
        if "damage" not in weapon:
            weapon["damage"] = "none"
            self.skip(entry, "it gives no dice, so it deals no damage")
        if profile[1] and weapon.get("kind") == "thrown":
            weapon["clip"] = int(profile[1])
        elif profile[1]:
            self.skip(entry, f"it is read as one weapon, not {profile[1]}")
        scene, creature = self.trial(weapons=[weapon])
        if (parsed := creature.sheet.weapons[0]).damage and includes_sb:
            strike = modes.CrusadeStrike(creature, parsed)
            bonus = total(damage.list_strength_modifiers(scene, strike))
            bonus += self.sum_ability_bonuses("damage", strike.build_attack(creature).kinds)
            weapon["damage"] = str(parse(weapon["damage"]).plus(-bonus))
        self.put(entry, weapons=[weapon])

    def finish_reading(self) -> None:
        scene, creature = self.trial()
        unnatural = self.data.get("unnatural", ())
        bonuses = {key: numbers.compute_bonus(scene, creature, key) for key in ("t", *unnatural)}
        for entry, key, number in self.stated_numbers:
            if key == "move" and (difference := number - numbers.compute_pace(scene, creature)):
                self.put(entry, bonuses=[{"to": "move", "value": difference}])
            elif key == "t" and number != bonuses["t"]:
                self.skip(entry, f"its Toughness and traits give {bonuses['t']}, which is used")
            elif not key and all(bonuses[k] != number for k in unnatural):
                self.skip(entry, "no Unnatural trait in the block gives this bonus")


def _is_profile(line: str) -> bool:
    return not re.sub(_CELL, "", line).strip(" ,;:%")


def _parse_cell(field: str, text: str) -> Any:
    """Parse `text` as the stat sheet's column for `field` does."""
    column = _COLUMNS.get(field)
    return column.read(text) if column and column.read else text


def _parse_number(text: str) -> str | int:
    return int(text) if text.isascii() and text.isdigit() else text
