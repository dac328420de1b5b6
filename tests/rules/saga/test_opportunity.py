"""Attacks of opportunity: `a` provokes, and `b` threatens it with a sword."""

import pytest
from common import capture_refusal_rule, get_conditions, get_creature, get_creature_view
from rules.saga.helpers import (
    GUN,
    SWORD,
    build_armed_sheet,
    build_duel,
    build_enemy,
    compute_odds,
    end_round,
    list_bonuses,
    list_reactors,
    start_duel,
    to_d20_chance,
)

import fracas

rule = pytest.mark.rule
GUARD = build_armed_sheet(SWORD)
AWAY = "a move A2"


def list_provoked_ids(action, a=None, b=None, *others, dice=(), **top):
    return list_reactors(start_duel(a, GUARD | (b or {}), *others, **top).act(action, dice=dice))


@rule("saga.opportunity")
def test_the_attack_is_at_full_bonus_less_penalties():
    match = start_duel(None, GUARD | {"bab": 7, "str": 2, "now": {"track": 1}})
    assert list_bonuses(match.act(AWAY, dice=[2, 3])) == [8]
    assert (get_creature(match, "a").hp, get_creature_view(match, "a")["at"]) == (95, "A2")


@rule("saga.opportunity", "saga.opportunity-details")
@pytest.mark.parametrize(("answer", "dice", "hp"), [("attack", [10, 4], 96), ("decline", [], 100)])
def test_the_move_waits_at_the_square_where_it_provokes(answer, dice, hp):
    match = start_duel({"at": "A1"}, GUARD | {"at": "D2"})
    match.act("a move F1", react="ask")
    assert (match.question.who, match.question.options) == ("b", ("attack", "decline"))
    assert get_creature_view(match, "a")["at"] == "C1"
    match.act(f"answer {answer}", dice=dice)
    assert match.question is None
    assert (get_creature_view(match, "a")["at"], get_creature(match, "a").hp) == ("F1", hp)


@rule("saga.opportunity")
def test_one_a_round_and_declining_keeps_it():
    match = start_duel(None, GUARD)
    assert list_reactors(match.act("a move B1", react="never")) == []
    assert list_reactors(match.act("a move B2")) == ["b"]
    assert list_reactors(match.act("a skill action=swift")) == []
    end_round(match)
    assert list_reactors(match.act(AWAY)) == ["b"]


@rule("saga.opportunity")
def test_odds_of_a_move_follow_the_reaction():
    assert compute_odds(build_duel(None, GUARD), AWAY, "a").hit == to_d20_chance(11)
    assert not fracas.odds(build_duel(None, GUARD), AWAY, react="never").targets
    tumbler = build_duel({"skills": {"acrobatics": 4}}, GUARD)
    assert compute_odds(tumbler, f"{AWAY} tumble=yes", "a").hit == to_d20_chance(
        10
    ) * to_d20_chance(11)


@rule("saga.provoke-move")
def test_leaving_provokes_and_arriving_does_not():
    assert list_provoked_ids(AWAY) == ["b"]
    assert list_provoked_ids("a move B2", {"at": "A2"}) == []
    assert list_provoked_ids(AWAY, None, {"side": "red"}, build_enemy("c", "N9")) == []


@rule("saga.provoke-move", "saga.opportunity-details")
def test_withdraw_is_a_safe_move_at_half_speed():
    match = start_duel(None, GUARD)
    assert capture_refusal_rule(match, "a withdraw B6") == "saga.opportunity-details"
    assert list_reactors(match.act("a withdraw B5")) == []
    assert get_creature_view(match, "a")["actions"] == ["standard", "swift"]


@rule("saga.provoke-move", "saga.opportunity-details")
@pytest.mark.parametrize(("way", "needs"), [("tumble", 11), ("parkour", 13)])
def test_a_check_against_dc_15_avoids_it(way, needs):
    agile = {"skills": {"acrobatics": 4, "athletics": 2}}
    assert list_provoked_ids(f"{AWAY} {way}=yes", agile, dice=[needs]) == []
    assert list_provoked_ids(f"{AWAY} {way}=yes", agile, dice=[needs - 1]) == ["b"]
    assert list_provoked_ids(f"{AWAY} {way}=yes bonus=1", agile, dice=[needs - 1]) == []


@rule("saga.provoke-move")
def test_forced_movement_never_provokes():
    hurl = {"id": "hurl", "effects": [{"push": 3}]}
    for action, to in (("a maneuver b kind=shove", "D2"), ("a force b", "F2")):
        match = start_duel({"powers": [hurl]}, None, build_enemy("c", "C3", side="red", **GUARD))
        assert list_reactors(match.act(action, dice=[15])) == []
        assert get_creature_view(match)["at"] == to


ROAR = {"id": "roar", "effects": ["prone"]}


@rule("saga.provoke-action")
@pytest.mark.parametrize(
    ("action", "sheet", "provokes"),
    [
        ("stand", {"conditions": ["prone"]}, True),
        ("stand", {"conditions": ["kneeling"]}, False),
        ("reload", build_armed_sheet(GUN, magazine=3), True),
        ("aim", build_armed_sheet(GUN), True),
        ("retrieve gun", {"weapons": [SWORD, GUN]}, True),
        ("retrieve", {}, True),
        ("pick-up", {}, True),
        ("attack b weapon=unarmed", {}, True),
        ("multi b", {"weapons": [], "bab": 6}, True),
        ("attack b", {"weapons": [], "feats": ["martial-arts"]}, False),
        ("skill", {}, True),
        ("skill distracting=no", {}, False),
        ("ability b", {"abilities": [ROAR | {"provokes": True}]}, True),
        ("ability b", {"abilities": [ROAR]}, False),
        ("force b", {"powers": [ROAR | {"provokes": True}]}, True),
        ("attack b", build_armed_sheet(GUN), False),
        ("maneuver b kind=trip", {}, False),
        ("recover", {"now": {"track": 1}}, False),
    ],
)
def test_what_provokes(action, sheet, provokes):
    assert (
        list_provoked_ids(f"a {action}", sheet, {"feats": ["combat-reflexes"]}) == ["b"] * provokes
    )


@rule("saga.provoke-action")
def test_passing_through_an_opponent_provokes_unless_pushed_through():
    corridor = {"rows": ["#####", ".....", "#####"]}
    assert list_provoked_ids("a move D2", **corridor) == ["b"]
    assert list_provoked_ids("a withdraw D2", **corridor) == ["b"]
    assert list_provoked_ids("a move D2 tumble=yes", dice=[20], **corridor) == ["b"]
    assert list_provoked_ids("a move D2 parkour=yes", dice=[20], **corridor) == []
    assert list_provoked_ids("a move D2 tumble=yes", dice=[20]) == []
    assert capture_refusal_rule(start_duel(), "a move C2") == "board.space"


@rule("saga.threat", "saga.opportunity-details")
@pytest.mark.parametrize(
    ("guard", "threatens"),
    [
        ({"at": "C3"}, True),
        ({"at": "D2"}, False),
        (build_armed_sheet(SWORD, {"at": "D4"}, reach=2), True),
        (build_armed_sheet(SWORD, {"at": "E2"}, reach=2), False),
        (build_armed_sheet(SWORD, kind="improvised"), True),
        (build_armed_sheet(GUN), False),
        ({"weapons": [GUN, SWORD]}, False),
        (build_armed_sheet(GUN, {"at": "G2", "feats": ["overwatch"]}, range=5), True),
        (build_armed_sheet(GUN, {"at": "H2", "feats": ["overwatch"]}, range=5), False),
        (build_armed_sheet(GUN, {"feats": ["overwatch"], "now": {"ammo": 0}}, magazine=5), False),
        ({"weapons": []}, False),
        (build_armed_sheet(SWORD, kind="unarmed"), False),
        ({"weapons": [], "feats": ["martial-arts"]}, True),
        (build_armed_sheet(GUN, {"feats": ["martial-arts"]}), True),
    ],
)
def test_who_threatens(guard, threatens):
    assert (
        list_provoked_ids(AWAY, None, guard)
        == list_provoked_ids("a skill", None, guard)
        == ["b"] * threatens
    )


@rule("saga.threat")
def test_any_cover_ends_the_threat():
    pike = build_armed_sheet(SWORD, {"at": "D2"}, reach=2)
    assert list_provoked_ids("a skill", None, pike, rows=["..%.."] * 3) == []
    assert list_provoked_ids("a skill", None, pike, rows=["..~.."] * 3) == ["b"]


@rule("saga.opportunity-limits")
@pytest.mark.parametrize(
    ("condition", "reacts"),
    [("flat-footed", False), ("blinded", False), ("helpless", False), ("prone", True)],
)
def test_none_while_denied_dexterity(condition, reacts):
    guard = {"conditions": [condition], "feats": ["combat-reflexes"]}
    assert list_provoked_ids(AWAY, None, guard) == ["b"] * reacts


@rule("saga.opportunity-limits")
@pytest.mark.parametrize(
    ("when", "added", "after"), [(None, 1, []), ({"opportunity": True}, 3, ["kneeling"])]
)
def test_a_feat_improves_one_only_if_it_says_so(when, added, after):
    feat = {
        "id": "focus",
        "modifiers": [{"to": "attack", "value": 2, "when": when}],
        "triggers": [{"on": "hit", "when": when, "effects": ["kneeling"]}],
    }
    guard = GUARD | {"feats": ["focus"], "bonuses": [{"to": "attack", "value": 1}]}
    match = start_duel(None, guard, define={"feats": [feat]})
    assert list_bonuses(match.act("a skill", dice=[15, 1])) == [added]
    assert get_conditions(match, "a") == after
    match.act("a end")
    assert list_bonuses(match.act("b attack a", dice=[1])) == [3]


@rule("saga.combat-reflexes", "saga.opportunity-details")
@pytest.mark.parametrize(("dex", "count"), [(-1, 2), (1, 2), (3, 4)])
def test_combat_reflexes_adds_dexterity_at_least_1(dex, count):
    match = start_duel(None, GUARD | {"feats": ["combat-reflexes"], "dex": dex})
    created = [len(list_reactors(match.act("a skill action=free"))) for _ in range(5)]
    assert created == [1] * count + [0] * (5 - count)


@rule("saga.combat-reflexes")
def test_a_whole_move_is_one_action():
    match = start_duel(
        None, GUARD | {"feats": ["combat-reflexes"], "dex": 4}, build_enemy("c", "E2", **GUARD)
    )
    assert list_reactors(match.act("a move B1 C1 D1 D2")) == ["b", "c"]
    assert list_reactors(match.act("a move D3")) == ["b"]


@rule("saga.opportunity-details")
def test_what_provoked_goes_on_only_if_it_can():
    match = start_duel({"hp": 3}, GUARD)
    match.act(AWAY, dice=[10, 3])
    assert (get_creature_view(match, "a")["at"], match.state()["turn"]) == ("B2", "b")
    match = start_duel({"conditions": ["prone"], "threshold": 5, "now": {"track": 4}}, GUARD)
    assert list_bonuses(match.act("a stand", dice=[10, 3])) == [5]
    assert get_conditions(match, "a") == ["helpless", "prone"]
    match = start_duel({"hp": 3, "weapons": []}, GUARD)
    assert len(list_bonuses(match.act("a attack b", dice=[10, 3]))) == 1


@rule("saga.opportunity-details", "saga.track")
@pytest.mark.parametrize(("step", "at"), [(2, "B8"), (3, "B5")])
def test_a_hit_that_halves_speed_cuts_the_move_short(step, at):
    match = start_duel({"threshold": 5, "now": {"track": step}}, GUARD)
    match.act("a move B8", dice=[10, 8])
    assert get_creature_view(match, "a")["at"] == at
