"""An attack or an item that comes from an ability follows the game's own rules."""

from fractions import Fraction

import pytest
from common import get_hp

import fracas
from fracas.errors import IllegalAction, InputError

OPEN_MAP = {"size": [14, 5]}


def define_ability(*effects, **action):
    return {"talents": {"trick": {"action": {"target": "enemy", "effects": effects} | action}}}


def build_encounter(ruleset, define, attacker=(), target=(), *others, board=OPEN_MAP):
    """`a` of red at B3 has the talent `trick`, and acts before `b` of blue at C3."""
    sheets = [
        {"id": "a", "side": "red", "at": "B3", "talents": ["trick"]} | dict(attacker),
        {"id": "b", "side": "blue", "at": "C3"} | dict(target),
        *others,
    ]
    combatants = [{"hp": 40, "initiative": 9 - index} | s for index, s in enumerate(sheets)]
    return {"ruleset": ruleset, "map": board, "define": define, "combatants": combatants}


def get_hit_chance(encounter, action="a use trick b"):
    return fracas.odds(encounter, action, react="never").targets["b"].hit


def play_commands(encounter, *commands, **settings):
    """Return the fight after `commands`, and the text of the last one, which takes `settings`."""
    fight = fracas.start(encounter, seed=1)
    for command in commands[:-1]:
        fight.act(command)
    return fight, "\n".join(map(str, fight.act(commands[-1], **settings)))


SHOT = {"attack": {"damage": "1d10"}}
BLOW = {"attack": {"kind": "melee", "damage": "1d6"}}
SPIT = define_ability(SHOT, cost="half", range=20)
#: 10 metres from B3, which is not under half of a range of 20.
DISTANT = {"at": "L3"}


# crusade


@pytest.mark.rule("cr.stunned", "cr.unaware", "cr.size", "cr.range", "cr.point-blank")
@pytest.mark.parametrize(
    ("target", "modifier"),
    [
        ({}, 0),
        ({"conditions": ["stunned"]}, 20),
        ({"conditions": ["unaware"]}, 30),
        ({"size": 6}, 20),
        ({"at": "G3"}, 10),
        ({"at": "D3"}, 30),
    ],
)
def test_crusade_shot_has_standard_mode_and_circumstances(target, modifier):
    encounter = build_encounter("crusade", SPIT, {"bs": 40}, DISTANT | target)
    assert get_hit_chance(encounter) == Fraction(40 + 10 + modifier, 100)


@pytest.mark.rule("cr.fatigued")
def test_crusade_test_replaces_only_the_characteristic():
    define = define_ability({"attack": {"damage": 1, "test": "willpower"}}, range=20)
    stunned = DISTANT | {"conditions": ["stunned"]}
    encounter = build_encounter("crusade", define, {"wp": 45, "fatigue": 1}, stunned)
    assert get_hit_chance(encounter) == Fraction(45 + 10 + 20 - 10, 100)


@pytest.mark.rule("cr.helpless")
def test_crusade_blow_hits_a_sleeper_without_a_roll():
    define = define_ability(BLOW, range=1)
    encounter = build_encounter("crusade", define, {}, {"conditions": ["sleeping"]})
    assert get_hit_chance(encounter) == 1


@pytest.mark.rule("cr.modes")
def test_crusade_aim_and_ruling_count():
    fight, _ = play_commands(build_encounter("crusade", SPIT, {"bs": 40}, DISTANT), "a aim")
    events = fight.act("a use trick b bonus=5 add=darkness", dice=[99])
    assert f"= {40 + 10 + 10 + 5 - 30}," in str(events[1])


@pytest.mark.rule("cr.qualities")
def test_crusade_qualities_count():
    define = define_ability({"attack": {"damage": "1d10", "traits": ["tearing"]}}, range=20)
    fight, _ = play_commands(
        build_encounter("crusade", define, {"t": 0}, DISTANT | {"t": 0}),
        "a use trick b",
        dice=[5, 2, 7],
        react="never",
    )
    assert get_hp(fight, "b") == 40 - 7


@pytest.mark.rule("cr.overwatch")
@pytest.mark.parametrize("attack_count", [1, 2])
def test_crusade_action_sets_off_overwatch_once(attack_count):
    define = define_ability(*[SHOT] * attack_count, cost="half", range=20)
    watcher = DISTANT | {"initiative": 20, "ag": 50, "weapons": ["autogun"]}
    encounter = build_encounter("crusade", define, {"wp": 99}, watcher)
    _, text = play_commands(encounter, "b overwatch a trigger=attacks", "b end", "a use trick b")
    assert text.count("B fires the autogun at A") == 1


@pytest.mark.rule("cr.unpinning")
def test_crusade_victim_was_shot_at():
    encounter = build_encounter("crusade", SPIT, {}, DISTANT | {"conditions": ["pinned"]})
    _, text = play_commands(encounter, "a use trick b", "a end", "b end", dice=[31])
    assert "Willpower 30, d100 [31]: a failure" in text


@pytest.mark.rule("cr.evade-area")
def test_crusade_area_is_evaded_by_a_dodge_to_its_edge():
    define = define_ability(SHOT, target="area", burst=1, range=20)
    encounter = build_encounter("crusade", define, {}, DISTANT)
    fight, text = play_commands(encounter, "a use trick L3", dice=[5, 1], react="always")
    assert "dives clear" in text
    assert get_hp(fight, "b") == 40


def test_crusade_ability_that_denies_attacks_stops_an_own_attack():
    denial = {"bonuses": [{"to": "attack", "deny": True}]}
    with pytest.raises(IllegalAction, match="cannot attack"):
        play_commands(build_encounter("crusade", SPIT, denial, DISTANT), "a use trick b")


@pytest.mark.rule("cr.unaware", "cr.evasion")
def test_crusade_target_is_unaware_of_a_hidden_attacker():
    attacker = {"bs": 30, "hidden": True, "weapons": ["autogun"]}
    encounter = build_encounter("crusade", SPIT, attacker, DISTANT | {"skills": {"dodge": 30}})
    hit_chance = fracas.odds(encounter, "a attack b", react="always").targets["b"].hit
    assert hit_chance == Fraction(30 + 10 + 10 + 30, 100)


# saga and dodge-parry


@pytest.mark.rule("saga.melee", "saga.ranged", "dp.ability")
@pytest.mark.parametrize(("ruleset", "base"), [("saga", "bab"), ("dodge-parry", "attack")])
@pytest.mark.parametrize(
    ("effect", "max_range", "bonus"), [(BLOW, 1, 7), (SHOT, 1, 7), (SHOT, 6, 1)]
)
def test_melee_adds_strength_and_ranged_dexterity(ruleset, base, effect, max_range, bonus):
    attacker = {base: 2, "str": 5, "dex": -1}
    encounter = build_encounter(ruleset, define_ability(effect, range=max_range), attacker)
    assert get_hit_chance(encounter) == Fraction(11 + bonus, 20)


def test_dodge_parry_attack_is_rolled_against_the_defense_that_it_names():
    define = define_ability({"attack": {"damage": 1, "against": "parry"}})
    assert get_hit_chance(build_encounter("dodge-parry", define, {}, {"str": 4})) == Fraction(7, 20)


@pytest.mark.rule("saga.limb")
def test_saga_attack_may_aim_at_a_limb():
    encounter = build_encounter("saga", define_ability(BLOW, range=1))
    assert get_hit_chance(encounter, "a use trick b limb=head") == Fraction(11 - 5, 20)


def test_saga_area_attack_is_of_kind_area():
    define = define_ability({"attack": {"damage": 8}}, target="area", burst=1, range=10)
    encounter = build_encounter("saga", define, {}, DISTANT | {"talents": ["evasion"]})
    assert set(fracas.odds(encounter, "a use trick L3").targets["b"].damage) == {0, 4}


def test_opt_in_counts_in_an_attack_and_is_refused_elsewhere():
    define = define_ability(BLOW, range=1)
    attacker = {"bab": 3, "feats": ["power-attack"], "items": ["medpac"]}
    encounter = build_encounter("saga", define, attacker)
    assert get_hit_chance(encounter, "a use trick b with=power-attack(3)") == Fraction(11, 20)
    for parameter in ("with=power-attack(1)", "bonus=2"):
        with pytest.raises(IllegalAction, match="attack"):
            play_commands(encounter, f"a use medpac {parameter}")


@pytest.mark.rule("saga.provoke-action")
@pytest.mark.parametrize(
    ("action", "attack_count"),
    [
        ({}, 0),
        ({"provokes": True}, 1),
        ({"per": "item"}, 1),
        ({"per": "item", "provokes": False}, 0),
    ],
)
def test_saga_action_provokes(action, attack_count):
    define = define_ability({"heal": 1}, target="self", **action)
    _, text = play_commands(
        build_encounter("saga", define, {}, {"weapons": ["saber"]}), "a use trick"
    )
    assert text.count("B makes an attack of opportunity") == attack_count


@pytest.mark.rule("saga.opportunity-details")
def test_saga_medpac_does_not_heal_a_user_that_the_attack_fells():
    patient = {"items": ["medpac"], "level": 5, "now": {"hp": 1}}
    encounter = build_encounter("saga", {"talents": {"trick": {}}}, patient, {"weapons": ["saber"]})
    fight, _ = play_commands(encounter, "a use medpac", dice=[15, 4, 4])
    assert get_hp(fight, "a") == 0


def build_opportunity(feat):
    """`a` has Reflex 15 and DR 2. `b` has `feat`, and an axe that deals 6."""
    define = {"talents": {"trick": {}}, "feats": {"keen": feat}}
    watcher = {"feats": ["keen"], "weapons": [{"id": "axe", "damage": 6}]}
    return build_encounter("saga", define, {"reflex": 15, "dr": 2, "fortitude": 99}, watcher)


#: Faces 15 to 19 deal 6 − 2, and a 20 deals 12 − 2.
PLAIN_OPPORTUNITY = {0: Fraction(14, 20), 4: Fraction(5, 20), 10: Fraction(1, 20)}


@pytest.mark.rule("saga.opportunity-limits")
@pytest.mark.parametrize(
    ("field", "part"),
    [
        ("modifiers", {"to": "threat", "value": -5}),
        ("modifiers", {"to": "critical-multiplier", "value": 1}),
        ("modifiers", {"to": "reflex", "of": "opponent", "value": -4}),
        ("modifiers", {"to": "dr", "of": "opponent", "times": 0}),
        ("modifiers", {"to": "damage-taken", "of": "opponent", "value": "level + 2"}),
        ("modifiers", {"to": "attack", "roll_twice": "better"}),
        ("triggers", {"on": "damaging", "effects": [{"add": 3}]}),
        ("triggers", {"on": "roll", "effects": [{"add": 3}]}),
    ],
    ids=str,
)
def test_saga_feat_improves_an_opportunity_only_if_it_says_so(field, part):
    def compute_damage(part):
        return fracas.odds(build_opportunity({field: [part]}), "a move A3").targets["a"].damage

    assert compute_damage(part) == PLAIN_OPPORTUNITY
    assert compute_damage(part | {"when": {"opportunity": True}}) != PLAIN_OPPORTUNITY


@pytest.mark.rule("saga.opportunity-limits")
def test_saga_feat_still_hinders_an_opportunity():
    encounter = build_opportunity({"modifiers": [{"to": "attack", "value": "level - 2"}]})
    assert fracas.odds(encounter, "a move A3").targets["a"].hit == Fraction(4, 20)


# startroid

SMOKE_MAP = {"rows": "\n".join(["...*...."] * 5)}
BOLT = define_ability({"attack": {"damage": 8, "type": "void"}}, {"condition": "helpless"}, range=8)


@pytest.mark.rule("st.targeting")
def test_startroid_attack_guesses_a_square_behind_smoke():
    encounter = build_encounter("startroid", BOLT, {}, {"at": "F3"}, board=SMOKE_MAP)
    with pytest.raises(IllegalAction, match="guess a square"):
        play_commands(encounter, "a use trick b")
    assert "a use trick F3" in [choice.action for choice in fracas.choices(encounter, "a")]
    assert get_hp(play_commands(encounter, "a use trick F3")[0], "b") == 40 - 8 * 3 // 4
    fight, text = play_commands(encounter, "a use trick F2")
    assert "finds nobody at F2" in text
    assert not any(creature["conditions"] for creature in fight.state()["combatants"].values())


# Every game


@pytest.mark.parametrize("ruleset", ["crusade", "dodge-parry", "saga", "startroid"])
@pytest.mark.parametrize(("square", "is_struck"), [("C3", True), ("F3", False)])
def test_triggered_blow_needs_reach(ruleset, square, is_struck):
    thorns = {"triggers": [{"on": "wounded", "effects": [BLOW]}]}
    define = define_ability({"damage": 1}) | {"feats": {"thorns": thorns}}
    encounter = build_encounter(ruleset, define, {}, {"at": square, "feats": ["thorns"]})
    target_odds = fracas.odds(encounter, "a use trick b").targets.get("a")
    assert bool(target_odds and target_odds.hit) == is_struck


@pytest.mark.parametrize(
    ("ruleset", "attack", "action", "cause"),
    [
        ("saga", {"damage": 1, "against": "luck"}, {}, "against cannot be 'luck'"),
        ("saga", {"test": "stealth"}, {}, "test is for an attack with its own damage"),
        ("saga", {"damage": 1, "weapon": "saber"}, {}, "either a weapon or its own damage"),
        ("dodge-parry", {"damage": 1, "against": "will"}, {}, "against cannot be 'will'"),
        ("dodge-parry", {"damage": 1}, {"provokes": True}, "no action provokes"),
        ("startroid", {"damage": 1, "against": "void"}, {}, "no roll against a defense"),
        ("startroid", {"damage": 1, "test": "save"}, {}, "test cannot be 'save'"),
        ("crusade", {"damage": 1, "traits": ["spray"]}, {}, "spray works only on a weapon"),
    ],
)
def test_field_that_the_game_cannot_honor_is_a_fault(ruleset, attack, action, cause):
    with pytest.raises(InputError, match=cause):
        fracas.load(build_encounter(ruleset, define_ability({"attack": attack}, **action)))


# Who attacks whom, in the log and the summary

RULESETS = ["saga", "startroid", "crusade", "dodge-parry"]


@pytest.mark.parametrize("ruleset", RULESETS)
def test_summary_gives_a_triggered_attack_to_the_owner_of_the_trigger(ruleset):
    define = define_ability(SHOT)
    define["talents"]["thorns"] = {"triggers": [{"on": "attacked", "effects": [BLOW]}]}
    fight = fracas.start(build_encounter(ruleset, define, (), {"talents": ["thorns"]}), seed=1)
    outcomes = fight.act("a use trick b").summary.outcomes
    attack_counts = {(outcome.actor, outcome.target): outcome.attacks for outcome in outcomes}
    assert attack_counts == {("a", "b"): 1, ("b", "a"): 1}


@pytest.mark.parametrize("ruleset", RULESETS)
def test_each_of_several_targets_has_a_heading(ruleset):
    other = {"id": "c", "side": "blue", "at": "C4"}
    encounter = build_encounter(ruleset, define_ability(SHOT, count=2), (), (), other)
    events = fracas.start(encounter, seed=1).act("a use trick b c")
    headings = [event.text for event in events if event.kind == "action"]
    assert headings[1:] == ["A attacks B with trick", "A attacks C with trick"]


@pytest.mark.parametrize("ruleset", RULESETS)
@pytest.mark.parametrize("effect", [SHOT, {"damage": "1d10"}], ids=["attack", "damage"])
@pytest.mark.parametrize(
    "commands", [["gm hide b"], ["gm fog on", "gm fog hide G1 N5 side=red"]], ids=["hidden", "fog"]
)
def test_area_tells_its_user_nothing_of_an_unseen_target(ruleset, effect, commands):
    define = define_ability(effect, target="area", burst=1, range=10)
    numbers = {"bs": 90} if ruleset == "crusade" else {}

    def list_lines(square):
        fight, _ = play_commands(
            build_encounter(ruleset, define, numbers, {"at": square}), *commands
        )
        events = fight.act("a use trick F3", side="red")
        return [*map(str, events), str(events.summary)], get_hp(fight, "b")

    (caught_lines, hp), (spared_lines, _) = list_lines("G3"), list_lines("N3")
    assert caught_lines == spared_lines
    assert hp < 40 or "attack" in effect


@pytest.mark.rule("cr.range")
@pytest.mark.parametrize(("square", "modifier"), [("G3", 10), ("L3", 0)])
def test_crusade_area_takes_its_range_bands_from_the_action(square, modifier):
    define = define_ability(SHOT, target="area", burst=1, range=20)
    encounter = build_encounter("crusade", define, {"bs": 40}, {"at": square})
    assert get_hit_chance(encounter, f"a use trick {square}") == Fraction(50 + modifier, 100)


@pytest.mark.rule("cr.turn")
def test_crusade_action_readies_the_stowed_weapon_that_it_attacks_with():
    define = define_ability({"attack": {"kind": "ranged"}}, cost="half")
    sword = {"id": "sword", "kind": "melee", "damage": "1d10"}
    gun = {"id": "gun", "kind": "pistol", "damage": "1d10", "range": 20, "clip": 6}
    encounter = build_encounter("crusade", define, {"bs": 40, "weapons": [sword, gun]}, DISTANT)
    assert get_hit_chance(encounter) == Fraction(40 + 10 - 20, 100)


@pytest.mark.parametrize("ruleset", RULESETS)
@pytest.mark.parametrize(
    ("action", "prefix"),
    [({"count": 2}, "a use trick b c"), ({"target": "area", "burst": 1}, "a use trick ")],
    ids=["targets", "area"],
)
def test_advice_ranks_an_ability_among_the_attacks(ruleset, action, prefix):
    define = define_ability({"attack": {"damage": 30}}, range=20, uses=1, **action)
    other = {"id": "c", "side": "blue", "at": "G4"}
    encounter = build_encounter(ruleset, define, (), {"at": "F3"}, other)
    best = fracas.advise(encounter, "a").choices[0]
    assert best.action.startswith(prefix)
    assert set(best.odds.targets) == {"b", "c"}
