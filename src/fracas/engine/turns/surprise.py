"""board.surprise: the creatures that the encounter lists as surprised lose their first turn."""

from fracas.engine.model.state import Effect, Until
from fracas.engine.state.conditions import impose
from fracas.engine.state.scene import AnyScene

RULE = "board.surprise"
SURPRISED = "surprised"


def apply_surprise(scene: AnyScene) -> list[str]:
    """Apply the surprised conditions, and return the ids that have no turn in round 1."""
    ruleset, names = scene.ruleset, scene.encounter.extras.surprised
    surprised = [
        c for c in scene.creatures.values() if c.can_act and (c.id in names or c.side in names)
    ]
    if ruleset.has_surprise_rule:
        for creature in surprised:
            impose(scene, creature, SURPRISED, RULE)
        return []
    for creature in surprised:
        if log := scene.log:
            log.say(RULE, "surprise", f"{creature} is surprised, and has no turn in round 1")
        for name in (SURPRISED, *ruleset.when_surprised):
            impose(scene, creature, Effect(name, Until(creature.id, "start")), RULE)
    return [creature.id for creature in surprised]
