"""Exact odds against hand arithmetic and icepool, homebrew, and whole fights."""

from fractions import Fraction
from pathlib import Path

import icepool
import pytest
from common import get_conditions, get_creature, to_distribution
from rules.crusade.helpers import (
    FAR,
    FRAG,
    GUN,
    KNIFE,
    PISTOL,
    SWORD,
    build_ally,
    build_encounter,
    build_enemy,
    build_rows,
    get_hp_lost,
    start_duel,
    start_melee,
    start_shootout,
    take_action,
)

import fracas
from fracas.errors import FileError

rule = pytest.mark.rule
cases = pytest.mark.parametrize

SHRINE = Path(__file__).resolve().parents[4] / "shared" / "encounters" / "shrine.yaml"


def compute_odds(action, *sheets, react="auto", **settings):
    result = fracas.odds(build_encounter(*sheets, **settings), action, react=react)
    assert result.exact
    return result.targets


@rule("cr.evasion", "cr.damage", "cr.zealous")
def test_a_tearing_blow_at_one_who_parries():
    sword = SWORD | {"qualities": ["tearing"], "pen": 1}
    b = compute_odds(
        "a attack b",
        {"weapons": [sword]},
        {"armor": 5, "weapons": [SWORD], "skills": {"parry": 10}},
    )["b"]
    lands = (icepool.d100 <= 50) & (icepool.d100 > 40)
    assert b.hit == Fraction(50, 100) * Fraction(60, 100)
    assert b.damage == to_distribution(lands.if_else((icepool.d10.highest(2) - 4).clip(0, None), 0))


@rule("cr.cover-damage", "cr.evade-multiple")
def test_a_burst_at_a_dodger_behind_wearing_cover():
    # Two rounds at 40. The second hit lands where the first did, so both are hidden or neither.
    def compute_damage(roll, dodge, one, two):
        hits = (roll <= 40) + (roll <= 30) - (dodge <= 30) - (dodge <= 20)
        cover, taken = 8 * (int(f"{roll:02}"[::-1]) > 30), 0
        for face in (one, two)[: max(0, hits)]:
            taken += max(face - cover, face == 10)
            cover -= face + 3 > cover > 0
        return taken

    dodges = icepool.Die({20: 20, 30: 10, 100: 70})
    expected = icepool.map(
        compute_damage, icepool.d100.clip(None, 41), dodges, icepool.d10, icepool.d10
    )
    gunner = {"bs": 50, "weapons": [GUN | {"full": 2}]}
    b = compute_odds(
        "a attack b mode=full", gunner, {"at": FAR, "skills": {"dodge": 0}}, rows=build_rows(G3="%")
    )["b"]
    assert b.damage == to_distribution(expected)


@rule("cr.knock-down", "cr.opposed")
def test_knock_down_between_equals():
    # With equal numbers the lower successful roll wins; a fall takes 2 DoS between them.
    wins = sum(100 - roll for roll in range(1, 31))
    falls = 10 * 80 + 10 * 70
    targets = compute_odds("a knock-down b")
    assert targets["b"].conditions["prone"] == Fraction(wins, 10_000)
    assert (
        targets["a"].conditions["prone"]
        == targets["b"].conditions["fatigued"]
        == Fraction(falls, 10_000)
    )


@rule("cr.scatter")
def test_a_grenade_can_stray_onto_a_bystander():
    # Five metres long of the aim: a miss, then "long" on 1 in 10, for 3 to 5 metres.
    targets = compute_odds(
        "a attack b", {"weapons": [FRAG]}, {"at": FAR}, build_enemy("c", "M3"), react="never"
    )
    assert targets["c"].hit == Fraction(1, 2) * Fraction(1, 10) * Fraction(3, 5)


@rule("cr.pinning", "cr.overwatch")
def test_pinning_and_overwatch_count_in_odds():
    assert compute_odds("a suppress b", {"weapons": [GUN]}, {"at": FAR})["b"].conditions == {
        "pinned": Fraction(9, 10)
    }
    fight = start_shootout({}, {"at": "H7"})
    take_action(fight, "a overwatch T3"), take_action(fight, "a end")
    b = fracas.odds(fight, "b move H5").targets["b"]
    assert (b.hit, b.conditions["pinned"]) == (Fraction(1, 2), Fraction(7, 10))


@rule("homebrew.modifier")
@cases(
    ("to", "owner", "hit", "most"),
    [
        ("attack", "a", 53 * 90, 6),
        ("defense", "b", 47 * 90, 6),
        ("dodge", "b", 50 * 87, 6),
        ("damage", "a", 50 * 90, 9),
        ("pen", "a", 50 * 90, 9),
        ("armor", "b", 50 * 90, 3),
    ],
)
def test_a_defined_talent_changes_the_odds(to, owner, hit, most):
    talent = {"id": "knack", "modifiers": [{"to": to, "value": 3, "when": {"kind": "basic"}}]}
    sheets = {"a": {"weapons": [GUN]}, "b": {"at": FAR, "armor": 4}}
    sheets[owner]["talents"] = ["knack"]
    b = compute_odds("a attack b", *sheets.values(), define={"talents": [talent]})["b"]
    assert (b.hit, max(b.damage)) == (Fraction(hit, 10_000), most)


@rule("homebrew.modifier")
def test_a_penalty_to_armour_stops_at_none():
    fight = start_shootout({}, {"armor": 2, "bonuses": [{"to": "armor", "value": -5}]})
    take_action(fight, "a attack b", 5, 6)
    assert get_hp_lost(fight) == 6


@rule("homebrew.effect")
def test_effects_follow_a_hit_a_miss_and_zealous_hatred():
    triggers = [{"on": "miss", "effects": ["pinned"]}, {"on": "critical", "effects": ["stunned"]}]
    a = {"weapons": [GUN | {"effects": ["prone"]}], "talents": ["knack"]}
    b = compute_odds(
        "a attack b",
        a,
        {"at": FAR},
        react="never",
        define={"talents": [{"id": "knack", "triggers": triggers}]},
    )["b"]
    assert b.conditions == {
        "pinned": Fraction(1, 2),
        "prone": Fraction(1, 2),
        "stunned": Fraction(1, 20),
    }


@rule("homebrew.effect")
@cases(("defense", "dice"), [(None, (50,)), ("agility", (30, 31))])
def test_a_defined_maneuver(defense, dice):
    define = {"maneuvers": [{"id": "disarm", "defense": defense, "effects": [{"disarm": True}]}]}
    fight = start_melee({}, {"weapons": [SWORD]}, define=define)
    take_action(fight, "a maneuver b", *dice)
    assert (get_creature(fight, "b").primary, get_hp_lost(fight)) == (None, 0)


def test_the_shared_shrine_plays_to_its_end():
    if not SHRINE.is_file():
        pytest.skip("the shared encounters are not beside this repository")
    fight = fracas.start(SHRINE, seed=3)
    for _ in fight.play_out():
        pass
    assert fight.state()["winner"] in ("warband", "militia")


@cases("tactics", ["basic", "smart"])
@cases(
    ("sheet", "square", "first"),
    [
        ({"weapons": [GUN], "now": {"ammo": {"gun": 0}}}, FAR, "a reload"),
        ({"weapons": [GUN], "now": {"jammed": ["gun"]}}, FAR, "a reload"),
        ({"conditions": ["prone"]}, FAR, "a stand"),
        ({"conditions": ["grappled"]}, "D3", "a grapple"),
        ({"conditions": ["stunned"]}, FAR, "a end"),
    ],
)
def test_tactics_do_their_chores(tactics, sheet, square, first):
    assert start_duel(sheet | {"tactics": tactics}, {"at": square}).suggest().startswith(first)


def test_smart_tactics_use_the_games_options():
    assert "charge" in start_melee({}, {"at": "J3"}).suggest()
    rifles = {"weapons": [GUN | {"range": 100}], "bs": 40, "hp": 12}
    # Suppressive fire or an aim would spend the half action that it needs to reach cover.
    shooter = rifles | {"orders": {"never": ["suppress", "aim"]}}
    fight = start_duel(shooter, rifles | {"at": "T3"}, rows=build_rows(D4="%", D5="%"))
    fight.auto()
    assert fight.scene.board.view(*(get_creature(fight, name).at for name in "ba")).cover
    crowd = (
        {"weapons": [PISTOL, FRAG]},
        {"at": "J3", "hp": 9},
        build_enemy("c", "J4", hp=9),
        build_enemy("d", "K3", hp=9),
    )
    assert "weapon=frag" in start_duel(*crowd).suggest()
    # A blast of two metres from J3 or nearer would catch a friend at H3.
    thrown = start_duel(*crowd, build_ally("pal", "H3")).suggest()
    assert "weapon=frag" not in thrown or thrown.split()[2][0] > "J"


def test_smart_beats_basic_in_a_mirror_from_either_seat():
    squad = [
        {"like": "trooper", "id": f"{side}{row}", "side": side, "at": f"{column}{row}"}
        for side, column in (("x", "B"), ("y", "S"))
        for row in (2, 4)
    ]
    mirror = fracas.load(
        {
            "ruleset": "crusade",
            "map": {"rows": build_rows(20, 5, D2="%", Q2="%")},
            "combatants": squad,
        }
    )
    for smart, basic in ("xy", "yx"):
        result = fracas.simulate(
            mirror, 40, seed=1, workers=1, tactics={smart: "smart", basic: "basic"}
        )
        assert result.to_data()["wins"][smart] >= 0.6


@cases(
    ("sheet", "message"),
    [
        ({"skills": {"dodge": 15}}, "0, 10, 20 or 30"),
        ({"weapons": [{"id": "x", "kind": "pistol", "damage": 1}]}, "needs a range"),
        ({"weapons": [SWORD | {"qualities": ["tering"]}]}, "did you mean 'tearing'"),
        ({"armor": {"bodi": 1}}, "did you mean 'body'"),
        (
            {"weapons": [SWORD | {"hand": "primary"}, KNIFE | {"hand": "primary"}]},
            "holds the sword",
        ),
        ({"weapons": [SWORD | {"semi": 2}]}, "rate of fire"),
    ],
)
def test_a_faulty_sheet_is_explained(sheet, message):
    with pytest.raises(FileError, match=message):
        start_duel(sheet)


@rule("homebrew.effect")
@cases("weapon", [GUN, GUN | {"blast": 1}])
def test_a_bonus_for_the_next_attack_serves_all_its_hits_and_no_later_one(weapon):
    boost = {"modifiers": [{"to": "damage", "value": 3}], "next_attack": True}
    define = {"maneuvers": [{"id": "drug", "effects": [boost]}]}
    fight = start_shootout({"weapons": [weapon], "items": ["drug"]}, define=define)
    take_action(fight, "a ready drug option=apply")
    take_action(fight, "a attack b mode=full", 20, 1, 1)
    assert (get_hp_lost(fight), get_conditions(fight, "a")) == (2 * (1 + 3), [])
