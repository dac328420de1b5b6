"""An action's goal and its probability, which is the headline of a preview."""

from fractions import Fraction
from typing import Any

from fracas.analysis.exact.action_odds import Odds, TargetOdds
from fracas.engine.choices.forms import AnyAttempt
from fracas.engine.model.state import Creature


def find_headline(form: AnyAttempt, odds: Odds) -> dict[str, Any] | None:
    """Return the `chance` that `text` holds for creature `who`, or None if there is no goal."""
    actor, purpose = form.actor, form.purpose()
    kind = form.scene.ruleset.verbs_by_name[form.action.verb].kind
    if purpose and purpose.gains:
        chance = _get_condition_chance(purpose.gains, form, odds)
        return _build_headline(actor.id, purpose.text, chance)
    if purpose and purpose.loses:
        chance = _get_condition_chance(purpose.loses, form, odds)
        return _build_headline(actor.id, purpose.text, 1 - chance)
    at_risk = None
    if (actor_odds := odds.targets.get(actor.id)) and _can_be_harmed(actor_odds):
        at_risk = _build_headline(actor.id, "to be hit", actor_odds.hit)
    if kind == "move":
        return at_risk or _find_condition_headline(form, odds)
    on_target = None
    if target_id := _find_main_target(form, odds):
        text = purpose.text if purpose else "to hit"
        on_target = _build_headline(target_id, text, odds.targets[target_id].hit)
    if kind == "attack":
        return on_target or _find_condition_headline(form, odds) or at_risk
    return _find_condition_headline(form, odds) or on_target or at_risk


def _build_headline(creature_id: str, text: str, chance: Fraction) -> dict[str, Any]:
    return {"who": creature_id, "text": text, "chance": float(chance)}


def _can_be_harmed(odds: TargetOdds) -> bool:
    return bool(odds.hit or odds.mean_damage)


def _get_condition_chance(condition: str, form: AnyAttempt, odds: Odds) -> Fraction:
    """Return the chance that the actor ends with `condition`. `odds` omits an unchanged actor."""
    if actor_odds := odds.targets.get(form.actor.id):
        return actor_odds.conditions.get(condition, Fraction(0))
    return Fraction(condition in form.scene.ruleset.conditions(form.actor))


def _find_main_target(form: AnyAttempt, odds: Odds) -> str | None:
    """Return the explicit target, or else the enemy most likely to be hit."""
    actor, creatures = form.actor, form.scene.creatures
    target_ids = [target.id for target in form.action.targets if isinstance(target, Creature)]
    is_attack = form.scene.ruleset.verbs_by_name[form.action.verb].kind == "attack"

    def build_sort_key(name: str) -> tuple[bool, bool, Fraction]:
        is_enemy = name in creatures and creatures[name].side not in (None, actor.side)
        return name in target_ids[:1], is_enemy, odds.targets[name].hit

    candidates = [
        name
        for name, target_odds in odds.targets.items()
        if name != actor.id and (_can_be_harmed(target_odds) or (is_attack and name in target_ids))
    ]
    return max(candidates, key=build_sort_key, default=None)


def _find_condition_headline(form: AnyAttempt, odds: Odds) -> dict[str, Any] | None:
    """For a verb with no declared purpose, use a condition of the actor that dice decide."""
    actor = form.actor
    if not (actor_odds := odds.targets.get(actor.id)) or _can_be_harmed(actor_odds):
        return None
    before = form.scene.ruleset.conditions(actor)
    for name, chance in actor_odds.conditions.items():
        if chance < 1:
            words = name.replace("-", " ")
            if name in before:
                return _build_headline(actor.id, f"to stop being {words}", 1 - chance)
            return _build_headline(actor.id, f"to end up {words}", chance)
    return None
