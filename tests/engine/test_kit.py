"""The kit's own promises, where no game's tests would notice that one was broken."""

from pathlib import Path

import pytest
from common import capture_refusal_rule
from rules.dodge_parry.duels import build_duel, start_duel

import fracas
from fracas import engine, kit
from fracas.dice import parse
from fracas.engine import Cost, Effect, Grant, Modifier, Objection


def load_scene(data):
    encounter = fracas.load(data)
    scene = encounter.build_scene()
    return scene, scene.creatures["a"], scene.creatures["b"]


def test_the_guide_names_all_that_the_kit_offers():
    guide = Path(__file__).parents[2] / "docs" / "contributing" / "rulesets.md"
    text = guide.read_text(encoding="utf-8")
    assert [name for name in kit.__all__ if name not in text] == []


def test_a_check_of_reach_follows_a_condition_that_comes_and_goes():
    lunging = {"id": "lunging", "modifiers": [{"to": "reach", "value": 1}]}
    played = start_duel({}, {"at": "C1"}, define={"conditions": [lunging]})
    assert capture_refusal_rule(played, "a attack b") == "dp.weapon"
    played.act("gm condition a lunging")
    played.act("a attack b", dice=[1])
    played.undo()
    played.act("gm condition a -lunging")
    assert capture_refusal_rule(played, "a attack b") == "dp.weapon"


def test_a_check_of_reach_follows_a_modifier_that_no_file_mentions():
    @kit.by_reach
    def get_reach(scene, actor, at, target):
        return engine.adjusted_number(scene, actor, "reach", 1)

    scene, a, b = load_scene(build_duel())
    assert get_reach(scene, a, a.at, b) == 1
    grant = Grant("reach", Modifier(2, "pike", "dp.weapon"))
    engine.impose(scene, a, Effect("braced", grants=(grant,)), "dp.weapon")
    assert get_reach(scene, a, a.at, b) == 3
    engine.lift(scene, a, "braced", "dp.weapon")
    assert get_reach(scene, a, a.at, b) == 1


def test_a_creatures_numbers_are_remembered_only_while_nothing_changes_them():
    asked = []

    @kit.by_sheet
    def get_state(scene, creature, attack):
        asked.append(creature.id)
        return creature.up, set(creature.conditions)

    scene, a, _ = load_scene(build_duel())
    assert get_state(scene, a, None) == get_state(scene, a, None) == (True, set())
    assert asked == ["a"]
    a.up = False
    assert get_state(scene, a, None) == (False, set())
    engine.impose(scene, a, "prone", "dp.conditions")
    assert get_state(scene, a, None) == (False, {"prone"})


def test_a_budgets_own_objection_stops_a_cost_that_the_actions_cover():
    class Once(kit.Budget):
        def find_objection(self, scene, creature, cost):
            if len(creature.actions) < 2:
                return Objection("dp.turn", "only once")
            return super().find_objection(scene, creature, cost)

    scene, a, _ = load_scene(build_duel())
    budget, move = Once(("move", "move"), "dp.turn"), Cost(("move",))
    a.actions = ("move",)
    kit.Budget.find_objection(budget, scene, a, move)  # It now knows that one move pays for a move.
    a.actions = budget.turn
    budget.pay_cost(scene, a, move)
    with pytest.raises(fracas.IllegalAction, match="only once"):
        budget.pay_cost(scene, a, move)
    assert a.actions == ("move",)


def test_an_options_default_is_read_as_dice_only_if_the_field_holds_dice():
    class Options(engine.Options):
        die: engine.DiceField = engine.option("d8", "dp.weapon", "")
        loss: engine.DiceField = engine.option("-1", "dp.weapon", "")
        name: engine.Name = engine.option("", "dp.weapon", "")
        grip: engine.Name = engine.option("2 Hands", "dp.weapon", "")

    class More(Options):
        pass

    for options in (Options(), More()):
        assert (options.die, options.name) == (parse("1d8"), "")
        assert (options.loss, options.grip) == (parse("-1"), "2 Hands")


def test_an_area_has_exactly_one_shape():
    class Area(kit.AreaShape):
        ring: int | None = None
        wall: tuple[int, ...] = ()

    assert (Area(ring=0).shape, Area(wall=(1, 2)).shape) == ("ring", "wall")
    for supplied in ({}, {"ring": 1, "wall": (1,)}):
        with pytest.raises(ValueError, match="an area is one of ring and wall"):
            Area(**supplied)


@pytest.mark.parametrize(
    ("field", "words"), [("action", "attack or move"), ("defense", "dodge or parry")]
)
def test_a_defined_maneuver_uses_only_the_games_words(field, words):
    maneuver = {"id": "feint", "effects": ["off-guard"], field: "swift"}
    with pytest.raises(fracas.InputError, match=f"the {field} is {words}"):
        fracas.load(build_duel(define={"maneuvers": [maneuver]}))


@pytest.mark.parametrize("verb", [kit.MoveVerb, kit.ManeuverVerb, kit.PickUpVerb])
def test_a_games_own_base_supplies_what_a_kit_verb_leaves_out(verb):
    class GameVerb(engine.Attempt):
        takes, title = "attack", "Ours"

        def cost(self):
            return Cost((self.takes,))

        def form_name(self):
            return self.title

        def announce(self, log):
            log.append(self.title)

    class Both(verb, GameVerb):
        def read(self):
            pass

    scene, a, _ = load_scene(build_duel())
    attempt, log = Both(scene, engine.action(a, verb.name)), []
    if verb is kit.PickUpVerb:
        assert attempt.cost() == Cost(("attack",))
    elif verb is kit.MoveVerb:
        assert attempt.form_name() == "Ours"
    else:
        attempt.announce(log)
        assert log == ["Ours"]
