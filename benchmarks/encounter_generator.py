"""Seeded encounters with abilities, for the benchmarks of tactics.

The sides, `one` and `other`, have the same one to three stock creatures on a symmetric map. Each
creature draws its own abilities, so the sides differ but are roughly balanced. The ruleset is
`RULESETS[number % 4]`. An encounter's `source` is its data.
"""

import random
from typing import NamedTuple

from baseline import RULESETS

import fracas
from fracas.board import format_square

SIDES = ("one", "other")


class RulesetProfile(NamedTuple):
    """The ruleset-specific names and magnitudes that the generator draws from."""

    #: Stock creature id to its minimum hit points. They are low, to keep fights short.
    creatures: dict[str, int]
    #: Sheet field to the stock ids that may be added to it.
    stock: dict[str, list[str]]
    #: The name of the action that an attack costs.
    attack_cost: str
    #: The modifiers of a lasting buff at strength 1.
    buff: dict[str, int]
    #: The modifier of a speed difference: its `to`, and the `value` of one increment.
    speed: tuple[str, int]
    #: The damage of an ordinary hit, after armour.
    hit_damage: int
    #: Sheet fields that replace the stock creature's.
    overrides: dict[str, int]


PROFILES = {
    "dodge-parry": RulesetProfile(
        {"footpad": 12, "gate-warden": 14, "poacher": 14, "halberdier": 16, "moor-hound": 13},
        {
            "weapons": ["sling", "whip", "bolas", "javelin"],
            "specials": ["firebomb", "dread-glare", "frost-grip"],
            "feats": ["rage", "true-aim", "mend", "blessing"],
        },
        "attack",
        {"attack": 2, "damage": 1},
        ("speed", 2),
        6,
        {},
    ),
    "saga": RulesetProfile(
        {"dock-thug": 16, "trooper": 26, "smuggler": 20, "sharpshooter": 30, "knight": 30},
        {
            "weapons": ["grenade", "flash-grenade", "powered-blade"],
            "feats": ["rapid-shot", "second-wind", "power-attack", "overwatch"],
            "talents": ["inspire"],
            "items": ["medpac", "shields(5)"],
        },
        "standard",
        {"attack": 2, "damage": 2},
        ("speed", 2),
        11,
        {},
    ),
    "startroid": RulesetProfile(
        {"trooper": 14, "breacher": 16, "marksman": 14, "spitter": 16, "crawler": 14},
        {
            "weapons": ["pistol", "grenade", "flamer"],
            "powers": ["patch-up", "dread-pulse", "adrenaline"],
            "gear": ["stim", "shield-belt"],
            "feats": ["rage", "true-aim", "mend", "interpose"],
        },
        "standard",
        {"damage": 2},
        ("speed", 2),
        7,
        {},
    ),
    # Every creature with a semi-automatic or automatic weapon can use Overwatch.
    "crusade": RulesetProfile(
        {"conscript": 6, "trooper": 6, "zealot": 8, "marksman": 7, "tunnel-hound": 8},
        {
            "weapons": ["autogun", "revolver", "frag", "sword"],
            "talents": ["first-aid", "step-aside", "mighty-shot", "crushing-blow", "infamy(1)"],
            "items": ["force-field(20)"],
        },
        "full",
        {"attack": 10, "damage": 1},
        ("move", 1),
        5,
        {"armor": 0, "t": 25, "ws": 50, "bs": 45},
    ),
}

# Homebrew. Each function returns the definition of one feat, at a random strength.


def build_buff_modifiers(profile, strength):
    return [{"to": name, "value": value * strength} for name, value in profile.buff.items()]


def build_damage_effects(profile, hit_count):
    return [{"damage": f"1d4+{round(profile.hit_damage * hit_count) - 2}", "direct": True}]


def generate_lasting_buff(rng, profile):
    effect = {"modifiers": build_buff_modifiers(profile, rng.randint(1, 3))}
    when = {"not": {"condition": "battle-trance"}}
    return {"action": {"cost": profile.attack_cost, "when": when, "effects": [effect]}}


def generate_gated_attack(rng, profile):
    predicate = rng.choice(
        ("hp <= max_hp/2", "hp < max_hp", "target.hp <= target.max_hp/2", "round >= 3")
    )
    action = {
        "cost": profile.attack_cost,
        "target": "enemy",
        "range": rng.choice((1, 6)),
        "when": {"if": predicate},
        "effects": build_damage_effects(profile, rng.uniform(0.7, 1.2)),
    }
    return {"action": action}


def generate_ally_buff(rng, profile):
    modifiers = build_buff_modifiers(profile, rng.randint(1, 2))
    effect = {"to": "allies", "within": 8, "modifiers": modifiers, "turns": rng.randint(2, 5)}
    return {"action": {"cost": profile.attack_cost, "uses": 1, "effects": [effect]}}


def generate_limited_attack(rng, profile):
    action = {
        "cost": profile.attack_cost,
        "target": "enemy",
        "range": rng.choice((1, 4, 8)),
        "uses": 1,
        "effects": build_damage_effects(profile, rng.uniform(1, 1.5)),
    }
    return {"action": action}


def generate_smoke(rng, profile):
    terrain = {"kind": "smoke", "radius": rng.randint(1, 2), "rounds": rng.randint(2, 4)}
    return {"action": {"cost": profile.attack_cost, "uses": 1, "effects": [{"terrain": terrain}]}}


def generate_speed_bonus(rng, profile):
    name, increment = profile.speed
    return {"modifiers": [{"to": name, "value": increment * rng.randint(1, 2)}]}


HOMEBREW_GENERATORS = {
    "battle-trance": generate_lasting_buff,
    "desperate-blow": generate_gated_attack,
    "war-cry": generate_ally_buff,
    "heavy-strike": generate_limited_attack,
    "smoke-bomb": generate_smoke,
    "fleet-foot": generate_speed_bonus,
}


def generate_map_rows(rng):
    """Return rows with left-right symmetry. The two columns at each end are floor."""
    half_width, height = rng.choice((4, 6, 8, 10)), rng.choice((4, 6, 8))
    weights = rng.choice(((1, 0, 0, 0), (30, 2, 1, 1), (16, 2, 1, 2)))
    halves = ["".join(rng.choices(".%~#", weights, k=half_width - 2)) for _ in range(height)]
    halves[rng.randrange(height)] = "." * (half_width - 2)  # Guarantees a route between the sides.
    return [f"..{half}{half[::-1]}.." for half in halves]


def generate_additions(rng, profile, creature_count):
    """Return the (sheet field, id) pairs to add to one creature: one homebrew, and maybe stock."""
    homebrew = [name for name in HOMEBREW_GENERATORS if creature_count > 1 or name != "war-cry"]
    stock = [(field, name) for field, names in profile.stock.items() for name in names]
    return [("feats", rng.choice(homebrew)), *rng.sample(stock, rng.randint(0, 1))]


def generate_encounter(number, *, mirrored=False):
    """Return encounter `number`. If `mirrored`, side `other` is an exact reflection of `one`."""
    rng = random.Random(number)
    ruleset = RULESETS[number % len(RULESETS)]
    profile = PROFILES[ruleset]
    rows = generate_map_rows(rng)
    feats = {name: generate(rng, profile) for name, generate in HOMEBREW_GENERATORS.items()}
    stock_ids = rng.choices(list(profile.creatures), k=rng.choice((1, 2, 2, 3)))
    hp_scale = rng.uniform(1, 1 + 1.5 / len(stock_ids))
    start_rows = rng.sample(range(len(rows)), len(stock_ids))
    additions = [
        [generate_additions(rng, profile, len(stock_ids)) for _ in stock_ids] for _ in SIDES
    ]
    if mirrored:
        additions[1] = additions[0]

    combatants = [
        {
            "like": stock_id,
            "id": f"{side}-{letter}",
            "side": side,
            "at": format_square((x, y)),
            "hp": round(hp_scale * profile.creatures[stock_id]),
        }
        | profile.overrides
        for side, x in zip(SIDES, (0, len(rows[0]) - 1), strict=True)
        for stock_id, letter, y in zip(stock_ids, "abc", start_rows, strict=False)
    ]
    # Loading expands `like`, so that an addition extends the stock list and does not replace it.
    data = fracas.load({"ruleset": ruleset, "map": {"rows": rows}, "combatants": combatants}).source
    sheets = [dict(sheet) for sheet in data["combatants"]]
    for sheet, pairs in zip(sheets, additions[0] + additions[1], strict=True):
        for field, name in pairs:
            entries = sheet.get(field, [])
            if name not in [entry["id"] if isinstance(entry, dict) else entry for entry in entries]:
                sheet[field] = [*entries, name]
    used_feats = {name for sheet in sheets for name in sheet["feats"]}
    return fracas.load(
        {
            "name": f"{ruleset} {number}",
            "ruleset": ruleset,
            "map": {"rows": rows},
            "define": {"feats": {name: feats[name] for name in feats if name in used_feats}},
            "combatants": sheets,
        }
    )
