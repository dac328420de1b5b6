"""`test`, with its `success` and `failure`."""

from fracas.engine.abilities.attack import build_fact_carrier
from fracas.engine.abilities.catalog import collect_facts
from fracas.engine.abilities.effects.context import EffectContext
from fracas.engine.abilities.evaluation import evaluate_int_or_none
from fracas.engine.abilities.invocation import AbilityUse
from fracas.engine.abilities.test_rolls import AbilityTest, roll_bare_dice
from fracas.engine.model.modifiers import Modifier
from fracas.engine.model.schema import EffectDefinition

type FollowUp = tuple[tuple[EffectDefinition, ...], AbilityUse]


def roll_effect_test(context: EffectContext) -> FollowUp | None:
    """Return the effects that follow from the test, and the use in which they read its result."""
    scene, effect, bearer, use, _ = context
    name, rule, scope, _ = use
    if not ((roll := effect.test) and (bearer.can_be_hit or bearer is scope.owner)):
        return None
    bonus = evaluate_int_or_none(scene, roll.bonus, scope)
    parts = () if bonus is None else (Modifier(bonus, name, rule),)
    dc = evaluate_int_or_none(scene, roll.dc or roll.at_most, scope)
    is_exact = not collect_facts((effect.success, effect.failure)).isdisjoint(("margin", "degrees"))
    test = AbilityTest(bearer, roll.name or name, dc, parts, rule, scope.attack, is_exact, name)
    if roll.dice:
        result = roll_bare_dice(scene, test, roll.dice, rolls_under=roll.at_most is not None)
    else:
        result = scene.ruleset.terms.roll_test(scene, test)
    if is_exact:
        attack = scope.attack or build_fact_carrier(bearer)
        attack = attack.knowing(margin=result.margin, degrees=result.degrees)
        use = use._replace(scope=scope._replace(attack=attack))
    return effect.success if result.passed else effect.failure, use
