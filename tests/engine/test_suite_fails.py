"""The generic suite can fail: each check catches a ruleset that was broken for it."""

import itertools
import subprocess
import sys

import pytest

from fracas import testing
from fracas.dice import D20, parse
from fracas.engine import Action, Rule, option
from fracas.errors import IllegalAction
from fracas.rules.dodge_parry import RULESET, attacks
from fracas.rules.dodge_parry.sheet import DodgeParryOptions

calls = itertools.count()


def run_check(check):
    testing.Case("dodge-parry", check).run()


def divide_by_zero(scene, attacker, target):
    return 1 // (target.hp > 10)


def cite_unknown_rule(scene, attacker, target):
    if scene.log:
        scene.log.say("dp.invented", "note", "so there")


def raise_late_refusal(scene, attacker, target):
    raise IllegalAction("dp.weapon", "on second thoughts, no")


def hide_die(scene, attacker, target):
    scene.roll(D20, attacker, "luck")
    if scene.log:
        scene.log.rolls.clear()


def use_global_state(scene, attacker, target):
    target.hp += next(calls) % 7


def depend_on_log(scene, attacker, target):
    if scene.log:
        target.hp += 1


def skew_odds(scene, attacker, target):
    if not scene.keeps_records and scene.meets(D20, 16, attacker, "luck"):
        scene.hit(target)


def change_dice(scene, attacker, target):
    if not scene.keeps_records:
        target.hp += scene.roll(parse(getattr(scene, "die", "d3")), attacker, "luck")
        scene.die = "d2"


@pytest.mark.parametrize(
    ("check", "fault", "message"),
    [
        ("random-play", divide_by_zero, "crashed with ZeroDivisionError"),
        ("random-play", raise_late_refusal, "was refused: on second thoughts"),
        ("explanations", cite_unknown_rule, "cites 'dp.invented'"),
        ("explanations", hide_die, "dice drawn and dice shown differ"),
        ("undo", use_global_state, "after undo, the same command differed"),
        ("resuming", use_global_state, "the saved fight went differently"),
        ("simulation", depend_on_log, "play and simulation differ"),
        ("odds-sum", change_dice, "sum to"),
        ("odds-sampled", skew_odds, "odds and sampling disagree"),
    ],
)
def test_a_faulty_attack(monkeypatch, check, fault, message):
    effect = attacks.DodgeParryWeaponAttack.effect

    def queue_fault(self):
        self.scene.then(fault, self.actor, self.action.creature())
        effect(self)

    monkeypatch.setattr(attacks.DodgeParryWeaponAttack, "effect", queue_fault)
    with pytest.raises(AssertionError, match=message):
        run_check(check)


def test_a_refusal_by_an_unknown_rule(monkeypatch):
    def refuse_stand(scene, actor, action):
        raise IllegalAction("dp.invented", "no")

    monkeypatch.setattr(RULESET.verbs_by_name["stand"].attempt, "run_action", refuse_stand)
    with pytest.raises(AssertionError, match="a refusal cites a rule that is not declared"):
        run_check("random-play")


def test_tactics_that_break_the_rules(monkeypatch):
    monkeypatch.setattr(
        RULESET.tactics["basic"], "choose_action", lambda _, s, a: Action(a, "stand")
    )
    with pytest.raises(AssertionError, match="basic tactics were refused"):
        run_check("simulation")


def test_a_choice_that_is_refused(monkeypatch):
    def refuse_choice(self):
        raise IllegalAction("dp.weapon", "on second thoughts, no")

    monkeypatch.setattr(attacks.DodgeParryWeaponAttack, "effect", refuse_choice)
    monkeypatch.setattr(testing.session.RandomSession, "play_commands", lambda *_: [])
    with pytest.raises(AssertionError, match="is listed, but refused: on second thoughts"):
        run_check("choices-accepted")


def test_a_form_that_is_left_out(monkeypatch):
    only_held = classmethod(lambda cls, scene, actor: [cls.form(actor)])
    monkeypatch.setattr(attacks.DodgeParryWeaponAttack, "forms", only_held)
    with pytest.raises(AssertionError, match=r"is legal, but its form '.*' is not listed"):
        run_check("choices-complete")


def test_a_rule_that_play_never_cites_is_reported(monkeypatch):
    idle = Rule("dp.idle", True, "Nothing comes of this.")
    monkeypatch.setattr(type(RULESET), "rules", (*RULESET.rules, idle))
    uncited = testing.uncited_rules("dodge-parry")
    assert "dp.idle" in uncited
    assert "dp.weapon" not in uncited


def test_an_option_of_no_rule(monkeypatch):
    class Loose(DodgeParryOptions):
        die: int = option(20, "dp.invented", "The attack die.")

    monkeypatch.setattr(type(RULESET), "options", Loose)
    with pytest.raises(AssertionError, match="the option die belongs to"):
        run_check("declarations")


def test_a_view_that_names_the_hidden(monkeypatch):
    def list_zones(self, scene):
        return [(creature.name, None, [(0, 0)]) for creature in scene.creatures.values()]

    monkeypatch.setattr(type(RULESET), "zones", list_zones)
    with pytest.raises(AssertionError, match="learns of the hidden Stranger"):
        run_check("hidden")


def test_a_view_that_counts_the_hidden(monkeypatch):
    def list_zones(self, scene):
        return [(f"{len(scene.creatures)} foes", None, [(0, 0)])]

    monkeypatch.setattr(type(RULESET), "zones", list_zones)
    with pytest.raises(AssertionError, match=r"is told something else: state\..*foes"):
        run_check("hidden-unfelt")


def test_an_order_taken_from_a_set(monkeypatch):
    fault = (
        "from fracas.rules.dodge_parry import DodgeParry;"
        "DodgeParry.order_turns = lambda _, s: setattr(s.table, 'order', tuple(set(s.creatures)));"
    )
    monkeypatch.setattr(testing.hash_seed_check, "CHILD", fault + testing.hash_seed_check.CHILD)
    with pytest.raises(AssertionError, match="PYTHONHASHSEED 1 and 2 give other fights"):
        run_check("hash-seed")


def test_a_failure_lists_the_commands_that_led_to_it(monkeypatch):
    monkeypatch.setattr(attacks, "roll_damage", None)
    with pytest.raises(AssertionError, match=r"seed=0\)\n(fight\.act\(.*\)\n)+it crashed"):
        testing.check("dodge-parry")


def test_the_suite_does_not_need_pytest():
    code = "import sys; sys.modules['pytest'] = None; import fracas.testing as t; print(t.__all__)"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert "cases" in done.stdout
