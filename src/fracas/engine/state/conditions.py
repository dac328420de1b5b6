"""Applies, expires and removes conditions and timed effects."""

from fracas.engine.model.state import Creature, Edge, Effect, Until
from fracas.engine.state.scene import AnyScene

#: The `to` of a grant that records the temporary hit points of its effect.
TEMP_HP = "temp hp"


def next_turn_of(scene: AnyScene, creature: Creature, edge: Edge, turns: int = 1) -> Until:
    """Return the `edge` of `creature`'s next turn. A turn in progress is not the next."""
    table = scene.table
    is_current = edge == "end" and table.turn == creature.id and table.begun
    return Until(creature.id, edge, turns + is_current)


def this_turn(scene: AnyScene) -> Until:
    return Until(scene.table.turn or "", "end")


def format_duration(scene: AnyScene, until: Until | None) -> str:
    """Return the duration `until`, with a mention of the creature whose turn ends it."""
    if until is None:
        return ""
    creature = scene.creatures.get(until.who)
    name = str(creature) if creature else "somebody"  # It may have been hidden when removed.
    table = scene.table
    turns = until.turns - (until.edge == "end" and table.turn == until.who and table.begun)
    phrases = ("this turn", f"{name}'s next turn", f"{name}'s turn, {turns} turns on")
    return f"until the {until.edge} of {phrases[min(turns, 2)]}"


def impose(scene: AnyScene, target: Creature, effect: Effect | str, rule: str) -> None:
    """Apply `effect` to `target`. It renews one of the same name, and never shortens it."""
    if isinstance(effect, str):
        effect = Effect(effect)
    # This registers the condition, as the GM may impose one that the encounter does not use.
    scene.catalog.find_index("conditions", effect.name)
    if scene.ruleset.terms.is_immune(scene, target, effect.name):
        if log := scene.log:
            log.say("homebrew.effect", "condition", f"{target} cannot be {effect.name}")
        return
    effects = target.effects
    if effect.name in target.conditions:
        effects = tuple([existing for existing in effects if not _is_superseding(effect, existing)])
        if any(_is_superseding(existing, effect) for existing in effects):
            return
    # In name order, so that odds sees one state however it was reached.
    target.set_effects(tuple(sorted((*effects, effect), key=lambda item: item.name)))
    if log := scene.log:
        text = f"{target}: {effect.name} {format_duration(scene, effect.until)}"
        log.say(rule, "condition", text.rstrip())


def soak(scene: AnyScene, target: Creature, amount: int, rule: str) -> int:
    """Take `amount` from temporary hit points first, and return the remainder."""
    if not (amount and (previous_hp := target.temp_hp)):
        return amount
    target.temp_hp = max(0, previous_hp - amount)
    if log := scene.log:
        text = f"{target}'s temporary hit points: {previous_hp} → {target.temp_hp}"
        log.secret(target, rule, "hp", text)
    return max(0, amount - previous_hp)


def _is_superseding(effect: Effect, replaced: Effect) -> bool:
    if effect.name != replaced.name or effect.grants != replaced.grants:
        return False
    if effect.next_attack != replaced.next_attack:
        return False
    if effect.until is None or replaced.until is None:
        return effect.until is None
    return effect.until[:2] == replaced.until[:2] and effect.until.turns >= replaced.until.turns


def lift(scene: AnyScene, target: Creature, name: str, rule: str) -> None:
    """Remove the condition `name` from `target`, if it has it."""
    if name in target.conditions:
        remaining = tuple([effect for effect in target.effects if effect.name != name])
        _replace_effects(scene, target, remaining, rule)


def find_effect(creature: Creature, name: str) -> Effect | None:
    return next((effect for effect in creature.effects if effect.name == name), None)


def expire_effects(scene: AnyScene, creature_id: str, edge: Edge) -> bool:
    """Count down each effect that ends at this `edge` of `creature_id`'s turn.

    Return whether any effect is timed. If none is, callers can skip later edges.
    """
    spatial_index, has_timed_effect = scene.spatial_index and scene.get_spatial_index(), False
    for creature in spatial_index.list_affected() if spatial_index else scene.creatures.values():
        if creature.effects:
            for effect in creature.effects:
                if until := effect.until:
                    has_timed_effect = True
                    if until.who == creature_id and until.edge == edge:
                        _count_down_effects(scene, creature, creature_id, edge)
                        break
    return has_timed_effect


def _count_down_effects(scene: AnyScene, creature: Creature, creature_id: str, edge: Edge) -> None:
    remaining = []
    for effect in creature.effects:
        until = effect.until
        if until is None or until.who != creature_id or until.edge != edge:
            remaining.append(effect)
        elif until.turns > 1:
            remaining.append(effect._replace(until=Until(creature_id, edge, until.turns - 1)))
    _replace_effects(scene, creature, tuple(remaining), "board.turns")


def end_next_attack_effects(scene: AnyScene, attacker: Creature) -> None:
    """Remove the effects that lasted until this attack. Call it after reading their modifiers."""
    if attacker.effects:
        remaining = tuple([effect for effect in attacker.effects if not effect.next_attack])
        _replace_effects(scene, attacker, remaining, "homebrew.effect")


def _replace_effects(
    scene: AnyScene, creature: Creature, remaining: tuple[Effect, ...], rule: str
) -> None:
    if remaining != creature.effects:
        old_conditions, old_effects = creature.conditions, creature.effects
        creature.set_effects(remaining)
        for effect in old_effects if creature.temp_hp else ():
            if effect.name not in creature.conditions:
                expired_hp = sum(g.modifier.value for g in effect.grants if g.to == TEMP_HP)
                creature.temp_hp = max(0, creature.temp_hp - int(expired_hp))
        if log := scene.log:
            for name in sorted(old_conditions - creature.conditions):
                log.say(rule, "condition", f"{creature}: {name} ends")
