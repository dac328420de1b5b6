"""Events carry their facts as fields, and what a side reads is decided from those."""

import pytest
from common import dump_side_view, list_log_lines
from engine.tables import Lobbing, assert_refused, load_encounter
from rules.saga.helpers import SWORD, build_armed_sheet, build_enemy, start_duel

import fracas
from fracas.engine import CREATURE, Ask, Attempt, Event, declare
from fracas.engine.session.play import get_visible_question

GUARD = build_armed_sheet(SWORD)
HIDDEN = {"hidden": True}
WHOM = Ask("whom", "dp.weapon", "{who}, point at whom, if not {about}?")


def test_an_event_has_its_facts_as_fields():
    match = start_duel(build_armed_sheet(SWORD, {"name": "Knight"}), {"name": "Trooper"})
    heading, roll, against, *rest = match.act("a attack b", dice=[19, 3])
    assert (heading.round, heading.actor, heading.mentions) == (1, "a", ("a", "b"))
    assert (roll.notation, against.name, against.who) == ("d20", "Reflex", "b")
    assert [event.notation for event in rest if event.kind == "roll"] == ["d8"]
    assert [event.mentions for event in rest if event.outcome == "damage"] == [("b",)]
    assert "\\u000" not in dump_side_view(match, None)


def test_a_refusal_is_plain_and_knows_whom_it_mentions():
    error = assert_refused(start_duel({"name": "Knight"}, {"name": "Trooper"}), "a move C2")
    assert (error.reason, error.mentions) == ("Trooper is at C2", ("b",))
    assert f"{error} {error.args}".isprintable()


def test_typed_text_cannot_forge_a_mention():
    match = start_duel({"name": "\x01c\x02Knight\x03"}, None, build_enemy("c", "H2", **HIDDEN))
    match.act('gm condition a "\x01c\x02sad\x03" custom=yes')
    assert {event.mentions for event in match.log("red")[-1].events} == {("a",)}


@pytest.mark.parametrize("name", ["Goblin", "sword", "Knight"])
def test_a_hidden_creatures_name_hides_nothing_else(name):
    knight, goblin = {"name": "Knight"}, {"name": "Goblin"}
    alone = start_duel(knight, goblin)
    watched = start_duel(knight, goblin, build_enemy("c", "H8", **HIDDEN) | {"name": name})
    for match in (alone, watched):
        match.act("a attack b", dice=[19, 3])
    assert list_log_lines(watched, "red") == list_log_lines(alone, "red")
    assert list_log_lines(watched, "red")[0] == "Knight attacks Goblin with the sword"
    assert "Goblin takes 3" in list_log_lines(watched, "red")


def test_the_gms_handling_of_a_creature_that_is_now_hidden_is_not_shown():
    match = start_duel(None, {"name": "Trooper", "at": "H2"})
    for action in ("a end", "b move H3", "gm place b J5", "gm damage b 100", "gm place a B3"):
        match.act(action)
    shown = list_log_lines(match, "red")
    assert {"The GM places Trooper at J5", "Trooper is down"} <= set(shown)
    match.act("gm hide b")
    stored = [line for line in list_log_lines(match, "red") if "Trooper" in line or "GM" in line]
    assert stored == [
        "Round 1: Trooper",
        "Trooper moves",
        "Trooper: H2 → H3",
        "The GM places A at B3",
    ]
    assert "The GM places Trooper at J5" in list_log_lines(match, "blue")
    match.act("gm reveal b")
    assert list_log_lines(match, "red") == [*shown, "The GM reveals Trooper"]


def test_a_player_reads_its_own_attack_on_a_hidden_enemy():
    lurker = {"name": "Lurker", "id": "lurker", "hp": 3} | HIDDEN
    match = start_duel(lurker, GUARD | {"name": "Knight"}, build_enemy("c", "H8", side="green"))
    match.act("lurker move A2", dice=[19, 3], react="always")
    lines = [line for line in list_log_lines(match, "blue") if not line.startswith("Round")]
    assert lines[0].startswith("Knight makes an attack of opportunity on somebody")
    assert {"somebody takes 3", "somebody is down"} <= set(lines)
    assert match.log("blue")[-1].summary.text == "Knight hits somebody for 3. Somebody is down."
    for side in ("blue", "green"):
        assert "lurker" not in dump_side_view(match, side)
        assert "b2" not in dump_side_view(match, side)
    assert not match.log("green")[-1].summary


def test_what_a_hidden_creature_does_after_a_reaction_stays_hidden():
    lurker = {"name": "Lurker", "id": "lurker"} | HIDDEN
    match = start_duel(
        lurker, GUARD | {"name": "Knight"}, build_enemy("c", "A2") | {"name": "Squire"}
    )
    match.act("lurker attack c weapon=unarmed", dice=[1, 19, 4], react="always")
    assert match.log()[-1].summary.text == "Knight misses Lurker. Lurker hits Squire for 4."
    assert (
        match.log("blue")[-1].summary.text == "Knight misses somebody. Somebody hits Squire for 4."
    )
    assert "lurker" not in dump_side_view(match, "blue")


def test_an_event_stored_by_the_first_release_is_as_secret_as_it_was():
    stored = {
        "kind": "action",
        "rule": "dp.weapon",
        "text": "Lurker attacks A",
        "modifiers": [],
        "total": None,
        "witnesses": ["blue"],
    }
    event = Event.from_data(stored)
    assert event.redact_for("red") is None
    assert event.redact_for("blue").text == "Lurker attacks A"


class Point(Attempt):
    """Point at an enemy."""

    name, rule, targets = "point", "dp.weapon", CREATURE

    def effect(self):
        scene, actor, target = self.scene, self.actor, self.action.creature()
        if target.at[0] > 3:
            scene.forbid(self.rule, f"{scene.creatures['d']} is in the way")
        enemies = {f"{enemy}": enemy for enemy in scene.enemies(actor)}
        chosen = enemies[scene.ask(actor, WHOM, tuple(enemies), target)]
        if scene.log:
            scene.log.heading(self.rule, f"{actor} points at {chosen}")


class Plugin(Lobbing):
    verbs = (*Lobbing.verbs, *declare(Point))


@pytest.fixture
def plugin():
    lurker = {"name": "Lurker", "side": "blue", "at": "A2", "initiative": 1} | HIDDEN
    return fracas.start(load_encounter(ruleset=Plugin, b={"name": "Bandit"}, d=lurker), seed=1)


def test_a_refusal_does_not_name_a_hidden_creature(plugin):
    assert_refused(plugin, "a point c", "somebody is in the way", side="red")
    assert_refused(plugin, "a point c", "somebody is in the way", side="red", dice=[1])


def test_a_question_may_mention_creatures(plugin):
    plugin.act("a point d", react="ask")
    assert plugin.question[2:4] == ("A, point at whom, if not Lurker?", ("Bandit", "Lurker"))
    question = plugin.state("red")["question"]
    assert question["prompt"] == "A, point at whom, if not somebody?"
    assert question["options"] == ["Bandit", "somebody"]
    assert plugin.act("answer bandit", side="red")[-1].text == "A points at Bandit"


def test_a_question_stored_without_mentions_keeps_its_secrets(plugin):
    plugin.act("a point d", react="ask")
    pending = {key: value for key, value in plugin.moment["pending"].items() if key != "wording"}
    assert "Lurker" not in str(get_visible_question(plugin.scene, {"pending": pending}, "red"))
