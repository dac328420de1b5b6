"""Reads a saga stat block, in the books' short layout or the wikis' long one."""

import re
from typing import Any, ClassVar

from fracas import engine, kit
from fracas.dice import parse
from fracas.errors import InputError
from fracas.kit import Entry
from fracas.rules.saga.weapons import build_strike

_SPACES = {"large": 2, "huge": 3, "gargantuan": 4, "colossal": 6}
_SIZE = rf"(?i)(fine|diminutive|tiny|small|medium|{'|'.join(_SPACES)}) .*?[a-z] \d+\b"
_CL = r"[ ;,(]*\bCL:? ?\d+\)?$"
_ATTACK = r"(?i)(?:(\d+) )?(.+?)(?: \((\d+)\))? ([+-]\d+) ?\((\d*d\d+(?: ?[+-] ?\d+)?)(.*?)\)(.*)"
#: Weapon fields that a block omits, which are copied from a stock weapon of a similar name.
_STOCK_FIELDS = ("kind", "hands", "range", "magazine", "area", "traits", "size")


class SagaBlock(kit.StatBlock):
    numbers: ClassVar = {
        "hp": "hp|hit points",
        "bab": "bab|base atk|base attack(?: bonus)?",
        **{short: f"{name}|{short}" for short, name in kit.D20_ABILITIES.items()},
        "reflex": "ref(?:lex)?(?: defen[sc]e)?",
        "fortitude": "fort(?:itude)?(?: defen[sc]e)?",
        "will": "will(?: defen[sc]e)?",
        "threshold": "dt|(?:damage )?threshold",
        "dr": "dr|damage reduction",
        "shields": "sr|shield rating",
        "speed": "speed",
        "maneuver_bonus": "grp|grab|grapple",
        "initiative": "init(?:iative)?",
        "perception": "perception",
        "points": "force(?: points?)?",
    }
    lists: ClassVar = {
        # Text under these headings is unread unless it has its own heading.
        "heading": "defen[sc]es|abilities|senses",
        "feats": "feats",
        "talents": "talents",
        "skills": "skills",
        "powers": "force powers?(?: known| suite)?",
        "melee": "melee",
        "ranged": "ranged",
        "items": "possessions|equipment|gear",
        "options": "(?:atk|attack) options|special actions",
        "other": "languages|immune|destiny(?: points?)?|dark side(?: score| points)?|fighting space"
        "|species traits|special qualities|force (?:techniques|secrets)",
    }
    expected = ("reflex", "fortitude", "will", "bab", "str", "dex", "speed")
    totals = ("reflex", "fortitude", "will", "threshold", "dr", "speed")
    captions = "offen[sc]e|defen[sc]es?|base stats|statistics"

    @classmethod
    def is_title(cls, line: str, following: str) -> bool:
        if re.match(_CL, line):
            return False
        return bool(re.search(_CL, line) or re.match(_CL, following) or re.match(_SIZE, following))

    def read_title(self, title: Entry) -> None:
        self.put(title, name=re.sub(rf"(?i)( statistics)?({_CL})?$", "", title.text))

    def read_layout(self, lines: list[Entry]) -> list[Entry]:
        """Read 'Medium Human nonheroic 4/soldier 2'. Only heroic levels add to damage."""
        lines = [line for line in lines if not re.match(_CL, line.text)]
        for line in [entry for entry in lines if entry.text][:1]:
            if size := re.match(_SIZE, line.text):
                levels = re.findall(r"([a-z-]+) (\d{1,3})\b", line.text.casefold())
                heroic = [int(n) for name, n in levels if not re.match("non-?heroic|beast", name)]
                space = _SPACES.get(size[1].casefold())
                self.put(line, level=sum(heroic), **({"space": space} if space else {}))
                lines.remove(line)
        return lines

    def read_score(self, entry: Entry) -> None:
        """Convert a score of 14 to the modifier +2. Ignore a dash (a droid's Constitution)."""
        if entry.text.strip("- ."):
            score = self.parse_number(entry, r"\([+-]?\d+\)")
            self.put(entry, **{entry.label: score if entry.text[0] in "+-" else score // 2 - 5})

    read_str = read_dex = read_con = read_int = read_wis = read_cha = read_score

    def read_reflex(self, entry: Entry) -> None:
        reflex = self.parse_number(entry, r"\((?:flat-? ?footed|ff):? ?\d+\)")
        self.put(entry, reflex=reflex)
        expected = reflex - max(0, self.data.get("dex", 0))
        flat_footed_match = re.search(r"(?i)(?:footed|ff):? ?(\d+)\)", entry.text)
        if flat_footed_match and int(flat_footed_match[1]) != expected:
            cause = f"flat-footed Reflex is {expected} (Reflex minus Dexterity)"
            self.skip(entry, f"{cause}, not {flat_footed_match[1]}")

    def read_speed(self, entry: Entry) -> None:
        self.put(entry, speed=self.parse_number(entry, "squares?|sq"))

    def read_shields(self, entry: Entry) -> None:
        self.add_ability(entry, f"shields-{self.parse_number(entry)}")

    def read_points(self, entry: Entry) -> None:
        self.put(entry, pools={"force-points": self.parse_number(entry)})
        self.add_ability(entry, "force-point")

    def read_initiative(self, entry: Entry) -> None:
        self.put(entry, skills={entry.label: self.parse_number(entry)})

    read_perception = read_initiative

    def read_skills(self, entry: Entry) -> None:
        if not (match := re.fullmatch(r"(.+?):? ?([+-]\d+.*)", entry.text)):
            raise InputError("it has no bonus")
        name, bonus = engine.slugify_name(match[1]), self.parse_number(entry.replace_text(match[2]))
        fields = {"use_the_force": bonus} if name == "use-the-force" else {"skills": {name: bonus}}
        self.put(entry, **fields)

    def read_feats(self, entry: Entry) -> None:
        """Read 'Sneak Attack +2d6' as rank 2, and 'Martial Arts I' as Martial Arts."""
        self.add_ability(entry, re.sub(r"(?i)\+(\d+)d\d+| I$", r"\1", entry.text))

    read_talents = read_feats

    def read_items(self, entry: Entry) -> None:
        """Read '2 medpacs' as medpac(2). Ignore weapons, which are read earlier."""
        name = engine.slugify_name(re.sub(r"(?i)^(\d+) (.+?)s?$", r"\2 \1", entry.text))
        if not self._has_weapon(re.sub(r"-\d+$", "", name)):
            self.add_ability(entry, name)

    def read_powers(self, entry: Entry) -> None:
        if match := re.match(r"(?i)\((use the force [+-]\d+)\):? *", entry.text):
            self.read_skills(entry.replace_text(match[1]))
            entry = entry.replace_text(entry.text[match.end() :])
        name = engine.slugify_name(entry.text).removeprefix("force-")
        if name not in self.stock["powers"]:
            raise InputError("there is no such stock power")
        self.put(entry, powers=[name])
        self.skip(entry, f"it has the numbers of the stock {name}")

    def read_options(self, entry: Entry) -> None:
        """Read an attack option as a feat, or as a gun's autofire mode."""
        if not (match := re.fullmatch(r"(?i)autofire(?: \((.+)\))?", entry.text)):
            return self.read_feats(entry)
        guns = [weapon for weapon in self.data.get("weapons", ()) if weapon["kind"] == "ranged"]
        guns = [gun for gun in guns if gun["id"] in engine.slugify_name(match[1] or gun["id"])]
        if len(guns) != 1:
            raise InputError("it does not say which one of its guns")
        guns[0]["autofire"] = shots = self.stock["weapons"]["carbine"]["autofire"]
        return self.skip(entry, f"it fires at least {shots} shots, as the stock carbine does")

    def read_melee(self, entry: Entry) -> None:
        """Read 'Baton +7 (1d6+1)', subtracting the modifiers that the rules will add."""
        if not (match := re.fullmatch(_ATTACK, entry.text)) or re.search(r"[+-]\d|\d/", match[2]):
            raise InputError("expected one attack, as in: knife +3 (1d4+2)")
        prefix_count, name, suffix_count, to_hit, dice, notes, suffix = match.groups()
        if self._has_weapon(name := engine.slugify_name(name)):
            raise InputError("it is another way to use a weapon that is already read")
        if re.match(r"(?i) *with\b", suffix):
            raise InputError("its numbers are not those of the plain weapon")
        stock_fields = self._get_stock_fields(entry, name)
        weapon = {"id": name, "kind": entry.label, "damage": dice} | stock_fields
        if (count := prefix_count or suffix_count) and weapon["kind"] == "thrown":
            weapon["magazine"] = int(count)
        elif count:
            self.skip(entry, f"it is read as one attack, not {count}")
        for note in entry.replace_text(f"{notes},{suffix}").split_items(",;/"):
            if shape := re.fullmatch(r"(?i)(\d+)[- ]squares? (burst|splash|cone|line)", note.text):
                weapon["area"] = {shape[2].casefold().replace("burst", "splash"): int(shape[1])}
            elif threat := re.fullmatch(r"(?i)(?:crit\w* )?(\d\d)-20", note.text):
                weapon["crit"] = int(threat[1])
            elif note.text.casefold() not in ("or", "and"):
                self.skip(entry, f"{note.text!r} is left out")
        scene, creature = self.trial(weapons=[weapon])
        parsed = creature.sheet.weapons[0]
        strike = build_strike(creature.sheet, parsed, parsed.hands, scene.options)
        bonus = engine.total(strike.damage_parts) + self.sum_ability_bonuses("damage", parsed.kinds)
        weapon["damage"] = str(parse(dice).plus(-bonus))
        expected = engine.total(strike.parts) + self.sum_ability_bonuses("attack", parsed.kinds)
        if int(to_hit) != expected:
            weapon["upgrade"] = int(to_hit) - expected
        self.put(entry, weapons=[weapon])

    read_ranged = read_melee

    def _has_weapon(self, name: str) -> bool:
        return any(weapon["id"] == name for weapon in self.data.get("weapons", ()))

    def _get_stock_fields(self, entry: Entry, name: str) -> dict[str, Any]:
        if name == "unarmed":
            return {"kind": "unarmed"}
        ranged, weapons = entry.label == "ranged", self.stock["weapons"]
        candidates = [k for k in weapons if (weapons[k]["kind"] in ("ranged", "thrown")) == ranged]
        matches = (key for key in candidates if name.endswith((key, f"{key}s")))
        stock_id = max(matches, key=len, default="")
        fields = {k: value for k, value in weapons.get(stock_id, {}).items() if k in _STOCK_FIELDS}
        if stock_id and (ranged or fields.keys() - {"kind", "size"}):
            self.skip(entry, f"in all that the block does not say, it is the stock {stock_id}")
        elif ranged:
            self.skip(entry, "it is taken for a one-handed gun with the usual range")
        return fields
