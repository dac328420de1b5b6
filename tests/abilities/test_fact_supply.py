"""Each ruleset's `FactSupply`, against the facts that its rules supply in random play.

Every creature has a probe in each context: a predicate that records what it could have read.
"""

import json
from collections import defaultdict
from contextlib import suppress
from random import Random

import pytest

import fracas
from fracas import engine
from fracas.engine.abilities import attack_stages, predicates
from fracas.engine.actions.command_parser import parse_action
from fracas.engine.choices.forms import iter_forms
from fracas.engine.choices.listing import iter_form_choices
from fracas.engine.model.schema import MOMENTS, iter_models
from fracas.engine.ruleset import load_ruleset
from fracas.engine.turns import execution, turn_order
from fracas.errors import InputError
from fracas.files.encounters.ability_checks import AbilityChecks
from fracas.files.encounters.loading import read_encounter
from fracas.testing.random_play import CommandGenerator

MAX_FIGHT_COUNT, MIN_FIGHT_COUNT, ACTION_COUNT = 600, 10, 40
#: The facts that tell the stages of an attack apart. Each context must supply its own. A rarer
#: fact, such as `aiming`, need only be supplied somewhere.
STAGE_FACTS = {"attack", "other", "attacker", "defender", "dice", "hits", "damage", "test"}
MAP_ROWS = ["........", "........", "..%.%...", "........", "........"]
SQUARES = ["B2", "C2", "C4", "D2", "E4", "E2"]
LINEUPS = {
    "saga": {
        "combatants": [
            {"like": "knight", "bonuses": [{"to": "threat", "value": -15}]},
            {"like": "void-adept", "powers": [{"id": "dread", "defense": "will", "damage": "1d6"}]},
            *({"like": name} for name in ("heavy-gunner", "commando")),
            *({"like": name} for name in ("sharpshooter", "tunnel-stalker")),
        ],
        "options": {"injury_table": [{"from": 0, "to": 99, "steps": 0, "effects": []}]},
    },
    "crusade": {
        "combatants": [
            {"like": "warlord", "talents": ["swift-attack"]},
            {"like": "trooper", "weapons": ["frag", "throwing-knife", "sword"]},
            {"like": "zealot", "weapons": ["throwing-knife"], "hp": 1, "critical_limit": 1},
            *({"like": name} for name in ("gunner", "pistoleer", "rogue-psyker")),
        ],
        "options": {
            "critical_limit": 10,
            "critical_table": [{"roll": roll, "effects": []} for roll in range(1, 11)],
        },
    },
    "startroid": {
        "maneuver": {"action": "minor"},
        "combatants": [
            *({"like": name} for name in ("sergeant", "spitter", "adept", "hull-wraith")),
            {"like": "marksman", "feats": ["interpose"]},
            {
                "like": "breacher",
                "weapons": [
                    {"id": kind, "kind": "melee", "damage": "1d8", "type": kind, "crit": 11}
                    | {"ongoing": {"damage": 1}}
                    for kind in ("anima", "pierce", "explosive", "void", "psionic")
                ],
            },
        ],
    },
    "dodge-parry": {
        "combatants": [
            *(
                {"like": name}
                for name in ("hedge-mage", "gate-warden", "poacher", "fencing-master")
            ),
            *({"like": name} for name in ("priest", "ranger")),
        ],
        "options": {"natural_rolls": True},
    },
}


class Probes:
    """Writes the probes of one ruleset, and keeps what each has observed."""

    def __init__(self, ruleset):
        self.ruleset, self.supply = ruleset, ruleset.terms.fact_supply
        self.contexts, self.observed = [], defaultdict(set)
        #: The context to record in place of a modifier's own, while another field is read.
        self.field_context = None

    def build_predicate(self, *context):
        """The comparison's number is the context's index. `any` makes the rules keep each fact."""
        if context not in self.contexts:
            self.contexts.append(context)
        readers = [{"if": "total + margin + degrees + hits + damage > 0"}, {"critical": True}]
        readers += [{"test": "tests"}]
        readers += [{"location": "head"}] if "location" in self.ruleset.terms.facts else []
        return {"if": f"{self.contexts.index(context)} < -1", "any": readers}

    def build_encounter(self):
        terms, lineup = self.ruleset.terms, LINEUPS[self.ruleset.name]
        combatants = [
            entry | {"id": f"c{index}", "side": "ab"[index % 2], "at": SQUARES[index]}
            for index, entry in enumerate(lineup["combatants"])
        ]
        data = {"ruleset": self.ruleset.name, "map": {"rows": MAP_ROWS}}
        data |= {"options": lineup.get("options", {})}
        source = json.loads(json.dumps(fracas.load(data | {"combatants": combatants}).source))
        targets = dict.fromkeys(AbilityChecks(self.ruleset).list_bonus_targets())
        modifiers = [{"to": t, "value": 1, "when": self.build_predicate("to", t)} for t in targets]
        triggers = [
            {"on": moment, "when": self.build_predicate("on", moment), "effects": [{"heal": 1}]}
            for moment in (*MOMENTS, *terms.moments)
        ]
        effects = [{"damage": 1, "type": "void"}, {"test": terms.tests[0]}]
        # The rules look for a change other than a fixed value only where there may be one.
        modifiers += [{"to": "damage", "times": 1}]
        modifiers += [
            {"to": t, "deny": True, "when": {"if": "1 < 0"}} for t in self.supply.deniable
        ]
        source["define"]["feats"] = [
            {"id": "probe", "modifiers": modifiers},
            {"id": "trigger-probe", "triggers": triggers},
            {"id": "opt-in-probe", "opt_in": {"when": self.build_predicate("opt-in")}},
            {"id": "hex", "action": {"target": "enemy", "effects": effects}},
            {"id": "daze", "triggers": [{"on": "hit", "effects": effects[1:]}]},
        ]
        for sheet in source["combatants"]:
            sheet["feats"] = [
                *sheet.get("feats", ()),
                *(f["id"] for f in source["define"]["feats"]),
            ]
        source["define"]["maneuvers"] = [{"id": "feint"} | lineup.get("maneuver", {})]
        for record in (source["define"], source["options"], *source["combatants"]):
            for key in ("weapons", "specials", "maneuvers", "injury_table", "critical_table"):
                for entry in record.get(key) or ():
                    entry["effects"] = [{"heal": 1, "when": self.build_predicate("effects", key)}]
        return read_encounter(source, strict=False)

    def list_declared_facts(self, encounter):
        """Return the declared facts by context, but for tests, which accept every fact."""
        supply, declared = self.supply, {("opt-in",): self.supply.get_opt_in_facts()}
        declared["times", "damage"] = supply.get_scaling_facts()
        declared |= {("deny", target): facts for target, facts in supply.deniable.items()}
        for kind, *names in self.contexts:
            if kind == "on":
                declared[kind, *names] = supply.get_moment_facts(*names)
            elif kind == "to" and (facts := supply.get_target_facts(*names)) is not None:
                declared[kind, *names] = facts
        for source in iter_models(
            (encounter.sheets, encounter.define.maneuvers, encounter.options)
        ):
            for effect in source.__dict__.get("effects", ()):
                if effect.when and (context := self.find_context(effect.when.comparisons)):
                    declared[context] = supply.get_effect_facts(source, effect)
        return declared

    def find_context(self, comparisons):
        index, _, rest = comparisons[0].text.partition(" ")
        return self.contexts[int(index)] if rest == "< -1" else None

    def record_facts(self, context, scope):
        owner, other, attack, _ = scope
        facts = {"other"} if other not in (None, owner) else set()
        if attack:
            facts.update(name for name, value in attack.facts.items() if value)
            facts.update(["attack"] * bool(attack.kinds), ["opportunity"] * attack.opportunity)
            hits_itself = attack.attacker is attack.target and attack.facts
            if attack.kinds and context[0] == "to" and not hits_itself:
                facts.add("attacker" if owner is attack.attacker else "defender")
        self.observed[self.field_context or context] |= facts

    def install_probes(self, monkeypatch):
        compare, offers, denied = (
            predicates._PREDICATES["comparisons"],
            attack_stages.list_active_modifiers,
            engine.denied,
        )

        def record_comparison_facts(scene, comparisons, scope):
            if context := self.find_context(comparisons):
                self.record_facts(context, scope)
            return compare(scene, comparisons, scope)

        def wrap_with_context(field, function):
            def call_wrapped_function(scene, owner, target, *arguments):
                self.field_context = field, target
                result, self.field_context = function(scene, owner, target, *arguments), None
                return result

            return call_wrapped_function

        monkeypatch.setitem(predicates._PREDICATES, "comparisons", record_comparison_facts)
        monkeypatch.setattr(
            attack_stages, "list_active_modifiers", wrap_with_context("times", offers)
        )
        monkeypatch.setattr(engine, "denied", wrap_with_context("deny", denied))

    def list_missing_facts(self, declared):
        """Return each declared fact that has not been observed, with its context."""
        missing = [
            (context, fact)
            for context, facts in declared.items()
            for fact in (facts & STAGE_FACTS) - self.observed[context]
        ]
        unobserved = set().union(*declared.values()).difference(*self.observed.values())
        return missing + [("any context", fact) for fact in unobserved]

    def list_undeclared_facts(self, declared):
        """Return each observed fact that is not declared, with its context."""
        supply = self.supply
        # A test inside an attack, and a hit that was cancelled, keep the facts of that attack.
        leftovers = {("on", "roll"): supply.get_test_facts()}
        leftovers |= {("on", moment): supply.result for moment in ("miss", "missed")}
        return [
            (context, fact)
            for context, facts in self.observed.items()
            for fact in facts - {"square"} - leftovers.get(context, set())
            if fact not in declared.get(context, supply.get_test_facts())
            or (context[0] == "deny" and context not in declared)
        ]


def choose_action(scene, actor, player):
    """Return one of the actor's listed choices, or an invented action that may be illegal."""
    verb = player.random.choice(
        [*scene.ruleset.verbs_by_name.values(), *[scene.ruleset.verbs_by_name["attack"]] * 5]
    )
    if player.roll_chance(50) and (verb_forms := [*iter_forms(scene, actor, verb)]):
        choices = iter_form_choices(player.random.choice(verb_forms))
        if legal_actions := [choice.action for choice in choices if not choice.objection]:
            return player.random.choice(legal_actions)
    return player.generate_action(scene, actor, verb)


def play_random_fight(encounter, seed):
    """Let random creatures take random actions, each with a fresh turn."""
    scene, player = encounter.build_scene(), CommandGenerator(seed)
    scene.random = Random(seed).random
    turn_order.open_fight(scene)
    scene.run_steps()
    for _ in range(ACTION_COUNT):
        actor, trial = player.pick_creature(scene), scene.copy()
        trial.random = scene.random
        with suppress(InputError):
            actor = trial.creatures[actor.id]
            execution.reset_turn(trial, actor)
            execution.take_action(
                trial, parse_action(trial, str(choose_action(trial, actor, player)))
            )
            trial.run_steps()
            if player.roll_chance(20):
                turn_order.end_turn(trial)
                trial.run_steps()
            scene = trial


@pytest.mark.parametrize("ruleset_name", LINEUPS)
def test_the_declared_facts_are_those_that_play_supplies(ruleset_name, monkeypatch):
    probes = Probes(load_ruleset(ruleset_name))
    encounter = probes.build_encounter()
    declared = probes.list_declared_facts(encounter)
    probes.install_probes(monkeypatch)
    for seed in range(MAX_FIGHT_COUNT):
        play_random_fight(encounter, seed)
        if seed >= MIN_FIGHT_COUNT and not probes.list_missing_facts(declared):
            break
    assert (probes.list_missing_facts(declared), probes.list_undeclared_facts(declared)) == ([], [])


@pytest.mark.parametrize("ruleset_name", LINEUPS)
def test_every_moment_and_bonus_target_is_declared(ruleset_name):
    ruleset = load_ruleset(ruleset_name)
    terms, supply = ruleset.terms, ruleset.terms.fact_supply
    assert [m for m in (*MOMENTS, *terms.moments) if supply.get_moment_facts(m) is None] == []
    rolled_as_tests = {*terms.tests, "saves"}
    declared_targets = {*supply.targets, *supply.deny_only}
    assert set(ruleset.bonus_targets) - rolled_as_tests == declared_targets - rolled_as_tests
    assert declared_targets <= set(ruleset.bonus_targets)
