"""The two DCs, and which of them an attack meets."""

import pytest
from common import get_creature_view
from rules.dodge_parry.duels import DODGE_BONUS, build_duel, get_min_face, start_duel

rule = pytest.mark.rule
TRIP = "a maneuver b kind=trip"
SHIELD_BONUS = {"to": "parry", "value": 1, "type": "circumstance", "source": "shield"}


def get_dcs(b, **top):
    stats = get_creature_view(start_duel({}, b, **top))["stats"]
    return stats["Dodge"], stats["Parry"]


@rule("dp.defenses")
def test_each_kind_of_attack_has_its_own_defence():
    hex_ = {"id": "hex", "save": "will", "dc": 15}
    data = build_duel({"specials": [hex_]}, {"dex": 2, "str": 5, "saves": {"will": 3}})
    assert get_min_face(data) == 12
    assert get_min_face(data, TRIP) == 15
    assert get_min_face(data, "a special b") == 10  # The save fails on 1 to 11.


@rule("dp.dc-ability")
def test_dodge_rests_on_dexterity_and_parry_on_strength():
    assert get_dcs({}) == (10, 10)
    assert get_dcs({"dex": 3, "str": -1}) == (13, 9)
    assert get_dcs({"dex": -1, "str": 3, "armor": "heavy"}) == (9, 13)


@rule("dp.dc")
def test_a_dc_adds_defense_and_bonuses():
    assert get_dcs({"dex": 1, "defense": 2, "bonuses": [{"to": "parry", "value": 4}]}) == (13, 16)
    assert get_dcs({"dex": 1}, options={"dc_base": 8}) == (9, 8)


@rule("dp.dc")
@pytest.mark.parametrize(
    ("types", "sum_"), [(("luck", "luck"), 3), (("luck", "morale"), 5), ((None, None), 5)]
)
def test_only_the_highest_bonus_of_a_type_counts(types, sum_):
    def build_bonuses(to):
        pairs = zip((2, 3), types, strict=True)
        return [{"to": to, "value": n} | ({"type": kind} if kind else {}) for n, kind in pairs]

    assert get_dcs({"bonuses": build_bonuses("dodge")}) == (10 + sum_, 10)
    assert (
        get_min_face(build_duel({"attack": 1, "str": 2, "bonuses": build_bonuses("attack")}))
        == 7 - sum_
    )


@rule("dp.shield")
@pytest.mark.parametrize(
    ("shield", "bonus"), [("none", 0), ("buckler", 1), ("light", 1), ("heavy", 2), ("tower", 3)]
)
def test_a_shield_adds_to_parry_alone(shield, bonus):
    assert get_dcs({"shield": shield}) == (10, 10 + bonus)


@rule("dp.shield")
def test_shield_bonuses_are_an_option():
    assert get_dcs({"shield": "tower"}, options={"shield_bonuses": {"tower": 5}}) == (10, 15)


@rule("dp.shield")
def test_a_suppressed_shield_or_dodge_bonus_still_qualifies():
    higher = {"to": "parry", "value": 4, "type": "circumstance", "source": "rampart"}
    assert get_min_face(build_duel({}, {"bonuses": [higher]})) == 10
    assert get_min_face(build_duel({}, {"bonuses": [higher], "shield": "light"})) == 14
    higher = {"to": "dodge", "value": 4, "type": "competence", "source": "drill"}
    assert get_min_face(build_duel({}, {"bonuses": [higher]}), TRIP) == 10
    assert get_min_face(build_duel({}, {"bonuses": [higher, DODGE_BONUS]}), TRIP) == 14


@rule("dp.weapon-defense")
@pytest.mark.parametrize(
    ("b", "name", "dc"),
    [
        ({"str": 3, "dex": 3, "shield": "light"}, "Parry", 14),
        ({"str": 2, "dex": 3, "shield": "light"}, "Dodge", 13),
        ({"str": 1, "dex": 3, "shield": "light"}, "Dodge", 13),
        ({"str": 5}, "Dodge", 10),
        ({"str": 5, "bonuses": [SHIELD_BONUS]}, "Parry", 16),
        ({"str": 5, "bonuses": [SHIELD_BONUS | {"type": "luck"}]}, "Dodge", 10),
        ({"str": 5, "bonuses": [SHIELD_BONUS | {"to": "dodge"}]}, "Dodge", 11),
        ({"str": 5, "shield": "heavy", "conditions": ["off-guard"]}, "Dodge", 10),
        ({"str": 5, "shield": "heavy", "conditions": ["prone"]}, "Dodge", 10),
        ({"str": 5, "shield": "heavy", "conditions": ["grappled"]}, "Dodge", 10),
        ({"str": 5, "shield": "heavy", "conditions": ["staggered", "slowed"]}, "Parry", 17),
    ],
)
def test_a_weapon_meets_dodge_unless_a_shield_allows_a_higher_parry(b, name, dc):
    assert get_min_face(build_duel({}, b)) == dc
    [against] = [e for e in start_duel({}, b).act("a attack b") if e.rule == "dp.weapon-defense"]
    assert against.text.startswith(f"{name} {dc} = ")


@rule("dp.maneuver-defense")
@pytest.mark.parametrize(
    ("b", "name", "dc"),
    [
        ({"str": 3, "dex": 3, "bonuses": [DODGE_BONUS]}, "Dodge", 14),
        ({"str": 3, "dex": 2, "bonuses": [DODGE_BONUS]}, "Parry", 13),
        ({"str": 3, "dex": 1, "bonuses": [DODGE_BONUS]}, "Parry", 13),
        ({"dex": 5}, "Parry", 10),
        ({"dex": 5, "bonuses": [DODGE_BONUS | {"type": "luck"}]}, "Parry", 10),
        ({"dex": 5, "bonuses": [DODGE_BONUS], "conditions": ["off-guard"]}, "Parry", 10),
        ({"dex": 5, "bonuses": [DODGE_BONUS], "conditions": ["grappled"]}, "Parry", 10),
    ],
)
def test_a_maneuver_meets_parry_unless_a_dodge_bonus_allows_a_higher_dodge(b, name, dc):
    assert get_min_face(build_duel({}, b), TRIP) == dc
    [against] = [e for e in start_duel({}, b).act(TRIP) if e.rule == "dp.maneuver-defense"]
    assert against.text.startswith(f"{name} {dc} = ")


@rule("dp.conditions")
def test_off_guard_has_no_penalty_but_by_option():
    assert get_dcs({"conditions": ["off-guard"]}) == (10, 10)
    assert get_dcs({"conditions": ["prone"]}, options={"off_guard_penalty": -2}) == (8, 8)
    assert get_dcs({}, options={"off_guard_penalty": -2}) == (10, 10)
