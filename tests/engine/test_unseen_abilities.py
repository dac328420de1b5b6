"""No side reads the name of an ability or a condition of a creature that it does not know of."""

import json

import pytest

import fracas
from fracas.analysis.preview import Previews

pytestmark = pytest.mark.rule("board.hidden")
SECRET = "xyzzy"
SCORES = dict.fromkeys(("ws", "bs", "s", "t", "ag", "wp"), 40)
BLADE = {"id": "blade", "kind": "melee", "damage": "1d6"}
SHEETS = {
    "dodge-parry": {"weapons": [BLADE]},
    "saga": {"weapons": [BLADE], "reflex": 12, "fortitude": 90},
    "crusade": SCORES | {"weapons": [{"id": "blade", "kind": "melee", "damage": "1d10"}]},
}
#: It shows its owner the roll so far, with every modifier.
LUCK = {"id": "luck", "triggers": [{"on": "roll", "ask": True, "effects": [{"add": 1}]}]}
PENALTY = {"to": "attack", "value": -2}


def create_aura(**modifier):
    return {"auras": {"to": "enemies", "modifiers": [{"to": "attack"} | modifier]}}


def create_curse(**effect):
    return {"triggers": [{"on": "fight-start", "effects": [{"to": "enemies"} | effect]}]}


ABILITIES = {
    "aura": create_aura(value=-2),
    "aura with a source": create_aura(value=-2, source=f"{SECRET} gloom"),
    "aura of dice": create_aura(value="1d4"),
    "aura that rerolls": create_aura(roll_twice="worse"),
    "aura that sets a limit": create_aura(most=-3),
    "lasting modifier": create_curse(modifiers=[PENALTY], turns=1),
    "reaction to a roll": {
        "triggers": [{"on": "roll", "of": "enemy", "effects": [{"reduce": "1d4"}]}]
    },
    "test": {
        "triggers": [
            {"on": "attack", "of": "enemy", "effects": [{"test": {"dice": "d20", "dc": 9}}]}
        ]
    },
}


def start_fight(ruleset, ability, concealment="gm hide", order=(30, 20, 10)):
    """Hero stands beside Foe. Lurker is hidden from the start, or by fog of war."""
    sheet = SHEETS[ruleset] | {"hp": 90}
    combatants = [
        {"id": "hero", "side": "red", "at": "B2", "talents": ["luck"]},
        {"id": "foe", "side": "blue", "at": "C2"},
        {"id": "lurker", "side": "blue", "at": "B3", "talents": [f"{SECRET}-gaze"]},
    ]
    combatants[2]["hidden"] = concealment == "gm hide"
    combatants = [sheet | c | {"initiative": n} for c, n in zip(combatants, order, strict=True)]
    define = {"talents": [LUCK, {"id": f"{SECRET}-gaze"} | ability]}
    fight = fracas.start({"ruleset": ruleset, "define": define, "combatants": combatants}, seed=3)
    if concealment == "fog":
        fight.act("gm fog on")
        fight.act("gm fog hide B3 side=red")
    return fight


def collect_output(fight, side):
    """Return everything that `side` can read of `fight`, as lowercase JSON."""
    previews = Previews(fight.scene, side)
    output = [
        fight.state(side),
        [entry.events.to_data() for entry in fight.log(side)],
        previews.preview_creature("hero"),
        previews.preview_action("hero attack foe"),
        fracas.choices(fight, "hero", side=side),
    ]
    return json.dumps(output, default=str).lower()


def play_action(fight, action, side):
    """Take `action` with every question asked. Return red's output at each step."""
    fight.act(action, side=side, ask_dice=True, reactions={"hero": "ask"})
    output = collect_output(fight, "red")
    while question := fight.question:
        fight.act(f"answer {question.declines or 'roll'}", reactions={"hero": "ask"})
        output += collect_output(fight, "red")
    return output


@pytest.mark.parametrize("kind", ABILITIES)
@pytest.mark.parametrize(
    ("ruleset", "concealment"),
    [("saga", "gm hide"), ("crusade", "gm hide"), ("dodge-parry", "fog")],
)
def test_an_unseen_ability_changes_a_roll_without_its_name(ruleset, concealment, kind):
    fight = start_fight(ruleset, ABILITIES[kind], concealment)
    output = collect_output(fight, "red") + play_action(fight, "hero attack foe", "red")
    fight.act("hero end", side="red")
    output += collect_output(fight, "red")
    assert SECRET in collect_output(fight, None)
    assert SECRET not in output
    assert "unseen effect" in output


def test_the_unnamed_modifier_keeps_its_value():
    fight = start_fight("saga", ABILITIES["aura"])
    fight.act("hero attack foe", side="red", dice=[15], react="ask")
    assert fight.state("red")["question"]["prompt"].endswith("d20 [15] − 2 unseen effect = 13)")
    assert fight.question.prompt.endswith(f"d20 [15] − 2 {SECRET}-gaze = 13)")


def test_a_revealed_creatures_aura_is_named():
    fight = start_fight("saga", ABILITIES["aura"])
    fight.act("gm reveal lurker")
    assert SECRET in play_action(fight, "hero attack foe", "red")


@pytest.mark.parametrize(
    "modifier",
    [{"to": "dodge", "of": "opponent", "value": -2}, {"to": "damage", "times": 2}],
)
def test_an_unseen_attackers_modifiers_are_unnamed(modifier):
    fight = start_fight("dodge-parry", {"modifiers": [modifier]}, order=(20, 10, 30))
    assert SECRET not in play_action(fight, "lurker attack hero bonus=30", None)
    assert SECRET in collect_output(fight, None)


def test_an_unseen_aura_does_not_show_in_a_creatures_numbers():
    fight = start_fight("dodge-parry", create_aura(to="dodge", value=-2))
    assert fight.state("red")["combatants"]["hero"]["stats"]["Dodge"] == 10
    assert fight.state()["combatants"]["hero"]["stats"]["Dodge"] == 8


def test_a_refusal_does_not_name_an_unseen_creatures_effect():
    fight = start_fight("crusade", create_curse(modifiers=[{"to": "attack", "deny": True}]))
    with pytest.raises(fracas.IllegalAction, match="unseen effect"):
        fight.act("hero attack foe", side="red")
    assert SECRET not in collect_output(fight, "red")


def test_a_condition_from_an_unseen_creature_keeps_its_name():
    fight = start_fight("saga", create_curse(condition="prone"))
    assert "prone" in fight.state("red")["combatants"]["hero"]["conditions"]


def test_an_unseen_targets_reaction_is_unnamed():
    ability = {"triggers": [{"on": "being-hit", "ask": True, "effects": [{"cancel": True}]}]}
    fight = start_fight("saga", ability, order=(20, 10, 30))
    fight.act("lurker move B4", dice=[19], reactions={"hero": "always", "lurker": "always"})
    assert "somebody uses unseen effect" in collect_output(fight, "red")
    assert SECRET not in collect_output(fight, "red")


def test_an_attack_on_an_unseen_creature_does_not_name_its_condition():
    fight = start_fight("saga", create_aura(to="damage", value=1), order=(20, 10, 30))
    fight.act("gm condition lurker prone")
    fight.act("lurker move B4", reactions={"hero": "always"}, force=True)
    assert "prone" in json.dumps(fight.log(last=1)[0].events.to_data())
    assert "prone" not in json.dumps(fight.log("red", last=1)[0].events.to_data())
