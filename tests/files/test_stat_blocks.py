"""Pasted stat blocks. The totals that a creature must roll are those that its block prints."""

from functools import cache
from pathlib import Path

import pytest

import fracas
from fracas.files.encounters.loading import read_encounter
from fracas.files.importers.stat_blocks import read_stat_blocks
from fracas.kit import StatBlock
from fracas.rules.dodge_parry import DodgeParry

BLOCKS = Path(__file__).parent / "stat_blocks"


def read_block(name):
    return (BLOCKS / f"{name}.txt").read_text("utf-8")


@cache
def import_block(name, text=None):
    return fracas.import_stat_blocks(name.split("-")[0], read_block(name) if text is None else text)


def get_creature(name, who):
    return next(combatant for combatant in import_block(name).combatants if combatant["id"] == who)


def format_unread_text(name, text=None):
    return "\n".join(import_block(name, text).to_data()["unread"])


def get_attack_totals(name, who, weapon, distance, dice):
    """By label, the totals rolled in one attack with these dice."""
    sheet = get_creature(name, who)
    sheet = sheet | {"at": "A1", "initiative": 9, "now": {}}
    sheet["weapons"] = [item for item in sheet["weapons"] if item["id"] == weapon]
    at = [sheet.get("space", 1) - 1 + distance, 0]
    dummy = {"id": "dummy", "side": "x", "hp": 999, "at": at, "initiative": 1}
    fight = fracas.start({"ruleset": name.split("-")[0], "combatants": [sheet, dummy]}, seed=1)
    events = fight.act(f"{who} attack dummy weapon={weapon}", dice=dice, react="never")
    return {event.label: event.total for event in reversed(events) if event.kind == "roll"}


@pytest.mark.parametrize("name", [path.stem for path in sorted(BLOCKS.iterdir())])
def test_the_output_loads_with_no_warning(name):
    result = import_block(name)
    encounter = read_encounter(result.to_yaml())
    assert [sheet.id for sheet in encounter.sheets] == [
        combatant["id"] for combatant in result.combatants
    ]
    assert not encounter.warnings


@pytest.mark.parametrize(
    ("name", "who", "weapon", "distance", "attack", "count", "damage"),
    [
        ("saga-long", "dock-warden", "baton", 1, 7, 1, 1),
        # In the first band Point-Blank Shot adds 1 to both, and in the second range costs 2.
        ("saga-long", "dock-warden", "heavy-rifle", 5, 9 + 1, 3, 0 + 1),
        ("saga-long", "dock-warden", "heavy-rifle", 31, 9 - 2, 3, 0),
        ("saga-long", "dock-warden", "frag-grenade", 7, 8 - 2, 4, 0),
        ("saga-short", "canal-cutthroat", "knife", 1, 3, 1, 2),
        ("saga-short", "canal-cutthroat", "pistol", 21, 6 - 2, 3, 2),
        ("saga-pdf", "reef-stalker", "claws", 1, 11, 1, 9),
        ("saga-pdf", "lamp-keeper", "lightsaber", 1, 11, 2, 5),
        ("saga-pdf", "lamp-keeper", "hold-out-gun", 5, 10, 3, 3),
    ],
)
def test_saga_rolls_its_totals(name, who, weapon, distance, attack, count, damage):
    rolled = get_attack_totals(name, who, weapon, distance, [15, *[2] * count])
    assert (rolled["attack"], rolled["damage"]) == (15 + attack, 2 * count + damage)


def test_saga_in_the_long_layout():
    warden = get_creature("saga-long", "dock-warden")
    numbers = {"hp": 27, "reflex": 17, "fortitude": 13, "will": 11, "threshold": 13, "bab": 6}
    numbers |= {"str": 1, "dex": 2, "wis": 0, "cha": -1, "maneuver_bonus": 8, "level": 0}
    assert warden.items() >= numbers.items()
    assert warden["skills"] == {"initiative": 6, "perception": 9, "acrobatics": 11}
    assert (warden["feats"], warden["items"]) == (["point-blank-shot"], ["medpac"])
    _, rifle, grenade = warden["weapons"]
    assert (bool(rifle["autofire"]), grenade["magazine"], grenade["area"]) == (
        True,
        2,
        {"splash": 2},
    )
    for words in ("Languages", "Low-Light", "Weapon Focus", "Padded Armor", "the stock rifle"):
        assert words in format_unread_text("saga-long")


def test_saga_from_a_pdf():
    stalker, keeper = import_block("saga-pdf").combatants
    assert (stalker["space"], stalker["dr"], stalker["cha"]) == (2, 2, -3)
    assert stalker["feats"] == ["cleave", "power-attack"]
    assert stalker["skills"].items() >= {"acrobatics": 9, "knowledge-tides-reefs": -1}.items()
    assert (keeper["level"], keeper["use_the_force"], keeper["pools"]) == (
        6,
        12,
        {"force-points": 2},
    )
    assert keeper["talents"] == ["block", "deflect", "sneak-attack-2"]
    assert keeper["items"] == ["shields-5", "medpac-2"]
    for words in ("lower docks", "swim", "not 2", "with Rapid Strike", "whisper", "Reflex is 18"):
        assert words in format_unread_text("saga-pdf")


@pytest.mark.parametrize(
    ("name", "who", "weapon", "distance", "dice", "damage"),
    [
        # Its SB of 8 and its Crushing Blow are both within the +10.
        ("crusade", "slag-ogre", "girder", 1, [2, 2], 4 + 10),
        ("crusade", "slag-ogre", "rivet-gun", 20, [2, 2], 2 + 4),
        ("crusade-others", "sump-runner", "scrap-pistol", 15, [2], 2 + 4),
        ("crusade-others", "sump-runner", "shiv", 1, [4], 2 + 3),
        ("crusade-others", "drowned-hound", "bite", 1, [5, 5], 5 + 3),
    ],
)
def test_crusade_rolls_its_totals(name, who, weapon, distance, dice, damage):
    assert get_attack_totals(name, who, weapon, distance, [11, *dice])["damage"] == damage


def test_crusade_as_a_table_pastes():
    ogre = get_creature("crusade", "slag-ogre")
    numbers = {"ws": 42, "bs": 25, "s": 47, "t": 45, "ag": 28, "fel": 12, "hp": 24, "size": 5}
    assert ogre.items() >= numbers.items()
    assert ogre["unnatural"] == {"s": 4, "t": 3}
    assert ogre["armor"] == {"body": 4, "left-arm": 2, "right-arm": 2}
    assert ogre["skills"] == {"athletics": 0, "dodge": 0, "parry": 10}
    assert ogre["talents"] == ["crushing-blow", "swift-attack"]
    girder, gun = ogre["weapons"]
    assert girder["qualities"] == ["concussive-1", "unwieldy"]
    assert (
        gun.items() >= {"range": 30, "semi": 3, "pen": 2, "clip": 18, "reload_actions": 2}.items()
    )
    left = [line.text for line in import_block("crusade").unread]
    assert left == ["Elite", "Talents: Iron Jaw", "Gear: Lump of something"]


def test_crusade_in_other_layouts():
    runner, hound, clerk = import_block("crusade-others").combatants
    assert (runner["bs"], runner["fel"], runner["skills"]["dodge"]) == (41, 20, 20)
    assert runner["armor"] == {"head": 1, "body": 2, "left-arm": 2, "right-arm": 2}
    assert runner["bonuses"] == [{"to": "move", "value": 1}]
    assert "two-weapon-wielder-ballistic" in runner["talents"]
    assert runner["weapons"][2].items() >= {"kind": "thrown", "clip": 3, "blast": 3}.items()
    assert (hound["bs"], hound["per"], hound["size"], hound["unnatural"]) == (0, 45, 3, {"t": 4})
    assert (clerk["int"], clerk["hp"], clerk["armor"]["left-leg"]) == (41, 8, 2)
    for words in ("Inf 5", "rattling", "taken for a pistol", "bad breath", "Bestial"):
        assert words in format_unread_text("crusade-others")


@pytest.mark.parametrize(
    ("old", "new", "listed"),
    [
        ("Total TB: 7", "Total TB: 9", "traits give 7"),
        (", Unnatural Strength (4)", "", "(8)"),
        ("2d10+10 I; ", "", "it gives no dice"),
        ("33 12", "33", "9 headings, but 8 numbers"),
        ("Lump of something", "Helmet (2)", "count it already"),
    ],
)
def test_a_crusade_block_at_odds_with_itself_says_so(old, new, listed):
    assert listed in format_unread_text("crusade", read_block("crusade").replace(old, new))


@pytest.mark.parametrize(
    "change",
    [
        str.upper,
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace(", ", ",\n"),
        lambda text: text.replace("\n", "\n\n").replace(" ", "\xa0"),
        lambda text: "\n".join([*text.split("\n")[:2], *reversed(text.split("\n")[2:])]),
    ],
)
@pytest.mark.parametrize("name", ["saga-long", "saga-short"])
def test_it_reads_the_same_however_it_was_pasted(name, change):
    def normalize_sheet(found):
        (sheet,) = found.combatants
        return {k: sorted(v, key=str) if isinstance(v, list) else v for k, v in sheet.items()}

    changed = import_block(name, change(read_block(name)))
    assert normalize_sheet(changed) | {"name": ""} == normalize_sheet(import_block(name)) | {
        "name": ""
    }


def test_what_is_missing_wrong_or_repeated_is_listed():
    listed = format_unread_text(
        "saga", "Rat CL 1\nhp 3\nhp 4\nSpeed 99999\nRef lots\nGhost CL 2\nFort 12"
    )
    for words in ("given twice", "line 4: Speed", "Ref lots", "gives no reflex", "no hit points"):
        assert words in listed


def test_two_of_one_name_get_ids_of_their_own():
    result = import_block("saga", read_block("saga-short") * 2)
    assert [combatant["id"] for combatant in result.combatants] == [
        "canal-cutthroat",
        "canal-cutthroat-2",
    ]


@pytest.mark.parametrize(
    ("ruleset", "text", "fault"),
    [
        ("saga", "", "found no saga stat block"),
        ("saga", read_block("crusade"), "found no saga stat block"),
        ("saga", "a\n" * 60_000, "100,000 characters"),
        ("startroid", "Rat\nhp 3", "cannot import stat blocks"),
    ],
    ids=["empty", "another game", "too long", "no reader"],
)
def test_what_is_no_stat_block_is_refused(ruleset, text, fault):
    with pytest.raises(fracas.InputError, match=fault):
        fracas.import_stat_blocks(ruleset, text)


def test_a_ruleset_may_supply_its_own_reader():
    class Block(StatBlock):
        numbers = {"hp": "hits", "attack": "to hit"}  # noqa: RUF012

    class Game(DodgeParry):
        stat_blocks = Block

    result = read_stat_blocks(Game(), "Rat\nHits 4, To hit +2\nSmells", "rat.txt")
    assert result.combatants == [
        {"id": "rat", "name": "Rat", "hp": 4, "side": "enemies", "attack": 2}
    ]
    assert [line.text for line in result.unread] == ["Smells"]
