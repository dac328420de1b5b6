"""cr.turn: one full action or two different half actions, and who may take none."""

from fracas import engine, kit
from fracas.engine import Cost, Objection
from fracas.rules.crusade import melee, pinning
from fracas.rules.crusade.options import CrusadeOptions
from fracas.rules.crusade.state import ATTACK, FULL, HALF, SENSELESS, CrusadeCreature, Scene


class CrusadeBudget(kit.Budget[CrusadeCreature, CrusadeOptions]):
    def find_objection(
        self, scene: Scene, creature: CrusadeCreature, cost: Cost
    ) -> Objection | None:
        options = scene.options
        if "pinned" in creature.conditions:
            if FULL in cost.actions:
                return Objection("cr.pinning", f"{creature} is pinned, and takes only half actions")
            if options.pinned_half_actions == 1 and 0 < len(creature.actions) <= len(cost.actions):
                return Objection("cr.pinning", f"{creature} is pinned, and has had its half action")
        if objection := super().find_objection(scene, creature, cost):
            return objection
        for name in cost.counts_as:
            if name not in creature.done:
                continue
            if name.startswith("ready "):
                reason = "Ready twice in a turn is only for two different things"
                return Objection("cr.ready", reason)
            if name == ATTACK and options.attacks_per_turn == 1:
                return Objection("cr.turn", f"{creature} has made its attack this turn")
            if name != ATTACK and not options.repeat_half_actions:
                reason = f"a turn's two half actions must differ, and {creature} did {name}"
                return Objection("cr.turn", reason)
        return None

    def pay_cost(self, scene: Scene, creature: CrusadeCreature, cost: Cost) -> None:
        """cr.modes: any other action spoils an aim. cr.overwatch: any action ends the watch."""
        super().pay_cost(scene, creature, cost)
        creature.done += cost.counts_as
        if creature.aim and "aim" not in cost.counts_as:
            creature.aim = 0
        if creature.watch:
            melee.end_overwatch(scene, creature)


TURN = CrusadeBudget((HALF, HALF), "cr.turn")


def check_conditions(scene: Scene, creature: CrusadeCreature, verb: str) -> engine.Objections:
    """Yield objections to `verb` for being senseless, surprised, in a grapple or pinned."""
    conditions = creature.conditions
    if state := min(conditions & SENSELESS, default=None):
        rule = "cr.stunned" if state == "stunned" else "cr.helpless"
        yield Objection(rule, f"{creature} is {state}")
    if "surprised" in conditions and scene.options.surprised_lose_turn:
        yield Objection("cr.turn", f"{creature} is surprised, and loses its turn")
    if creature.in_grapple and verb not in ("grapple", "drop"):
        rule = "cr.prone" if verb == "prone" else "cr.grapple-state"
        yield Objection(rule, f"{creature} is in a grapple, and may only take the Grapple action")
    must_wait = "pinned" in conditions and verb not in pinning.BEFORE_MOVING
    if must_wait and pinning.list_escape_paths(scene, creature):
        yield Objection("cr.pinning", f"{creature} is pinned in the open, and must move first")


def refresh_budget(scene: Scene, creature: CrusadeCreature) -> None:
    """cr.turn: the reaction returns at the start of one's turn."""
    if creature.conditions:
        melee.unpin_if_engaged(scene, creature)
    creature.actions = () if creature.conditions & SENSELESS else TURN.turn
    creature.reaction, creature.evaded, creature.done = True, 0, ()
    if creature.watch:
        melee.end_overwatch(scene, creature)


def start_turn(scene: Scene, creature: CrusadeCreature) -> None:
    """cr.turn: the surprised lose their first turn. They are unaware for the whole round."""
    if creature.conditions:
        melee.end_invalid_grapple(scene, creature)
    if "surprised" in creature.conditions:
        engine.lift(scene, creature, "surprised", "cr.turn")
        if scene.options.surprised_lose_turn:
            scene.say("cr.turn", "surprise", f"{creature} loses this turn")
            next_round = engine.Until(next(iter(scene.table.order), creature.id), "start")
            engine.impose(scene, creature, engine.Effect("unaware", next_round), "cr.unaware")
            scene.then(engine.end_turn)


def end_turn(scene: Scene, creature: CrusadeCreature) -> None:
    """cr.grapple-control: the controller spends a full action on it each turn, or it ends."""
    if "grappling" in creature.conditions and "grapple" not in creature.done:
        melee.end_grapple(scene, creature, "cr.grapple-control")
    if "pinned" in creature.conditions:
        scene.then(pinning.roll_recovery, creature)
    creature.done = ()
