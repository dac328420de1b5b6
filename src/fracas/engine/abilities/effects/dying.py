"""`dying`: a creature that is down starts or stops dying."""

from fracas.engine.abilities.effects.context import EffectContext


def set_dying(context: EffectContext) -> None:
    scene, effect, bearer, use, _ = context
    if not bearer.up and bearer.status == ("fighting" if effect.dying else "dying"):
        bearer.status = "dying" if effect.dying else "fighting"
        if log := scene.log:
            state = "dying" if effect.dying else "down for good"
            log.say(use.rule, "dying", f"{bearer} is {state}")
