"""`gain` and `lose`: actions of the turn in progress."""

from fracas.engine.abilities.effects.context import EffectContext


def change_actions(context: EffectContext) -> None:
    """Change the bearer's actions if it is its turn. Other creatures have none allotted yet."""
    scene, effect, bearer, use, _ = context
    if scene.table.turn != bearer.id:
        return
    actions = [*bearer.actions, *effect.gain]
    for action in effect.lose:
        if action in actions:
            actions.remove(action)
    bearer.actions = tuple(actions)
    if log := scene.log:
        action_list = ", ".join(actions) or "nothing"
        log.say(use.rule, "actions", f"{use.name} leaves {bearer} {action_list}")
