"""Each action's summary, as fields and as a sentence, for the GM and for each side."""

import pytest
from engine.tables import load_encounter, start_table
from rules.saga.helpers import GUN, SWORD, build_armed_sheet, build_enemy, start_duel

import fracas
from fracas.engine.events.summary import SummaryChange, SummaryOutcome

NAMES = {"g": "Gunner", "t": "Trooper 4", "u": "Trooper 5"}
STATES = ("flat-footed", "prone")


@pytest.mark.parametrize(
    ("outcomes", "text"),
    [
        ([("g", "t", 2, 1, 7, True)], "Gunner hits Trooper 4 once in two shots, for 7."),
        ([("g", "t", 3, 2, None)], "Gunner hits Trooper 4 twice in three attacks."),
        ([("g", "t", 1, 3, 12)], "Gunner hits Trooper 4 three times, for 12."),
        ([("g", "t", 1, 1, 0)], "Gunner hits Trooper 4 for no damage."),
        ([("g", "t", 2, 0)], "Gunner misses Trooper 4 twice."),
        ([("g", "t", 1, 0, 3)], "Gunner misses Trooper 4 but deals 3."),
        (
            [("g", "t", 1, 1, 3), ("g", "u", 1, 1, 4)],
            "Gunner hits Trooper 4 for 3 and Trooper 5 for 4.",
        ),
        ([("g", "t", 1, 1, 3), ("g", "u", 1)], "Gunner hits Trooper 4 for 3 and misses Trooper 5."),
        ([(None, "t", 0, 0, 2)], "Trooper 4 takes 2."),
    ],
)
def test_outcomes_are_worded_as_at_the_table(outcomes, text):
    assert (
        fracas.Summary(tuple(SummaryOutcome(*outcome) for outcome in outcomes), (), NAMES).text
        == text
    )


@pytest.mark.parametrize(
    ("change", "text"),
    [
        ({"gained": STATES, "adjectives": STATES}, "is now flat-footed and prone"),
        (
            {"lost": (*STATES, "speed"), "adjectives": STATES},
            "is no longer flat-footed and prone and loses speed",
        ),
        ({"gained": ("track-2",), "lost": ("track-1",)}, "is now at track step 2"),
        ({"gained": ("ongoing-acid",), "lost": ("aim",)}, "gains ongoing acid and loses aim"),
        ({"moved_to": "C4", "fell": True, "lost": ("aiming",)}, "ends up at C4 and is down"),
        ({"healed": True, "regained": 5, "rose": True}, "heals 5 and is up again"),
    ],
)
def test_changes_are_worded_as_at_the_table(change, text):
    assert fracas.Summary((), (SummaryChange("g", **change),), NAMES).text == f"Gunner {text}."


@pytest.mark.parametrize(
    ("condition", "text"),
    [({"id": "afraid"}, "is now afraid"), ({"id": "bleed", "noun": True}, "gains bleed")],
)
def test_the_definition_of_a_condition_decides_its_wording(condition, text):
    feat = {"id": "brood", "action": {"effects": [{"condition": condition["id"]}]}}
    definitions = {"conditions": [condition], "feats": [feat]}
    match = fracas.start(load_encounter(a={"feats": ["brood"]}, top={"define": definitions}))
    assert match.act("a use brood").summary.text == f"A {text}."


def test_a_summary_stored_without_adjectives_keeps_its_wording():
    change = {"who": "g", "gained": ["dazed", "off-guard"], "lost": ["aiming"]}
    summary = fracas.Summary.from_data({"outcomes": [], "changes": [change], "names": NAMES})
    assert summary.text == "Gunner is now dazed, gains off guard, and is no longer aiming."


def test_a_burst_is_summed_up(tmp_path):
    gunner = build_armed_sheet(GUN, {"name": "Gunner"}, burstfire=2)
    match = start_duel(gunner, {"name": "Trooper 4", "at": "H2"})
    match.save(tmp_path / "a.fight")
    events = match.act("a burstfire b shots=2", dice=[19, 7, 1])
    assert events.summary.text == "Gunner hits Trooper 4 once in two shots, for 7."
    [outcome] = events.summary.outcomes
    assert (outcome.actor, outcome.target, outcome.attacks, outcome.hits) == ("a", "b", 2, 1)
    match.close()
    with fracas.open_fight(tmp_path / "a.fight") as again:
        _, _, stored = entry = again.log()[-1]
    assert (stored, entry.summary) == (list(events), events.summary)


def test_a_reaction_is_credited_to_whoever_made_it():
    match = start_duel(None, build_armed_sheet(SWORD), build_enemy("c", "A2"))
    summary = match.act("a attack c weapon=unarmed", dice=[19, 2, 19, 4]).summary
    assert summary.text == "B hits A for 2. A hits C for 4."


def test_coming_and_going_are_told():
    combatants = [
        {"id": "a", "side": "x", "at": "A1", "hp": 5, "initiative": 9},
        {"id": "b", "side": "y", "at": "C1", "hp": 5, "initiative": 8},
        {"id": "c", "side": "y", "at": "E1", "hp": 5, "initiative": 7, "arrives": 2},
        {"id": "d", "side": "x", "at": "A3", "hp": 5, "initiative": 6},
    ]
    match = fracas.start({"ruleset": "dodge-parry", "combatants": combatants})
    output = [match.act(action).summary.text for action in ("a flee", "b surrender", "d end")]
    assert output == ["A flees.", "B surrenders.", "C arrives."]


def test_a_power_that_helps_its_user_is_no_hit():
    breacher = {"like": "breacher", "side": "x", "initiative": 9}
    crawler = {"like": "crawler", "side": "y", "initiative": 1}
    match = fracas.start({"ruleset": "startroid", "combatants": [breacher, crawler]})
    output = match.act("breacher attack power=adrenaline").summary.text
    assert output == "Breacher gains adrenaline."


def test_a_ruleset_needs_no_code_of_its_own():
    assert start_table(b={"hp": 2}).act("a lob b", dice=[4], react="never").summary.text == (
        "B takes 4. B is down."
    )


def test_a_suspended_action_is_summed_up_when_it_ends():
    match = start_table()
    assert not match.act("a attack b", ask_dice=True).summary
    assert not match.act("answer 20").summary
    assert match.act("answer 3").summary.text == "A hits B for 3."


def test_a_move_and_a_ruling():
    match = start_table()
    assert match.act("a move A3", react="never").summary.text == "A moves to A3."
    assert not match.act("gm damage b 3").summary


def test_tactics_turn_has_the_summaries_of_its_actions():
    match = start_table(b={"at": "D1"})
    events = match.auto()
    parts = [entry.summary for entry in match.log()[1:] if entry.summary]
    assert len(parts) == 2
    assert [item for item in events.iter_with_summaries() if item in parts] == parts
    assert len(events.summary.outcomes) == len(events.summary.changes) == 1


def test_only_its_own_side_learns_how_much_a_creature_healed():
    mend = {"id": "mend", "effects": [{"to": "self", "heal": 25}]}
    match = start_duel({"now": {"hp": 10}, "abilities": [mend]})
    match.act("a ability b", dice=[19])
    assert match.log("red")[-1].summary.text.endswith("A heals 25.")
    assert match.log("blue")[-1].summary.text.endswith("A is healed.")
    assert "25" not in str(match.log("blue")[-1].summary.to_data())


def test_damage_that_a_game_keeps_secret_stays_so():
    match = fracas.start(fracas.example("startroid"), seed=3)
    list(match.play_out(2))
    for side in match.encounter.sides:
        seen = [
            outcome
            for entry in match.log(side)
            for outcome in entry.summary.outcomes
            if outcome.hits
        ]
        own = [match.scene.creatures[item.target].side == side for item in seen]
        assert set(own) == {True, False}
        assert [item.damage is not None for item in seen] == own
