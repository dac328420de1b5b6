"""board.turns: whose turn it is, and what starts and ends with a turn."""

from collections.abc import Sequence

from fracas.engine.abilities.effects import terrain
from fracas.engine.abilities.triggers import trigger
from fracas.engine.events.log import Event
from fracas.engine.model.resume_point import ResumePoint
from fracas.engine.model.state import Creature
from fracas.engine.state.conditions import expire_effects
from fracas.engine.state.hazards import queue_hazards
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns import arrivals, surprise


def open_fight(scene: AnyScene) -> None:
    """Determine the turn order, and start the first turn."""
    if scene.log:
        scene.log.add(Event("turn", "board.turns", "Initiative"))
    if (resume := scene.encounter.extras.resume) and resume.order:
        return _resume_fight(scene, resume)
    scene.then(scene.ruleset.order_turns)
    for creature in scene.creatures.values():
        trigger(scene, creature, "fight-start")
    scene.then(_start_surprise_round if scene.encounter.extras.surprised else start_next_turn)


def _resume_fight(scene: AnyScene, resume: ResumePoint) -> None:
    """Continue from `resume`. Initiative is rolled only if a creature has been added since."""
    for name, initiative in resume.initiative.items():
        if creature := scene.creatures.get(name):
            creature.initiative = initiative
    if newcomers := [c for c in scene.creatures.values() if c.side and c.id not in resume.order]:
        scene.then(scene.ruleset.order_turns)
    for creature in newcomers:
        trigger(scene, creature, "fight-start")
    scene.then(_restore_turn, resume)


def _restore_turn(scene: AnyScene, resume: ResumePoint) -> None:
    table, creatures = scene.table, scene.creatures
    order = [name for name in resume.order if name in creatures]
    sides = [creatures[name].side for name in (*order, *table.order)]
    newcomers = [name for name in table.order if name not in order]
    for name in newcomers:
        order.insert(table.order.index(name), name)
    if scene.ruleset.by_side:
        order.sort(key=lambda name: sides.index(creatures[name].side))
    table.order = tuple(order)
    surprised = surprise.apply_surprise(scene) if scene.encounter.extras.surprised else ()
    _start_round(scene)
    waiting = [name for name in (*resume.waiting, *newcomers) if name in order]
    table.waiting = tuple([name for name in waiting if name not in surprised])
    table.delayed = tuple([name for name in resume.delayed if name in table.waiting])
    if not (resume.begun and table.waiting and table.waiting[:1] == resume.waiting[:1]):
        return start_next_turn(scene)
    table.turn = table.waiting[0]
    _announce_turn(scene, creatures[table.turn])
    check_turn(scene)


def _start_surprise_round(scene: AnyScene) -> None:
    if skipped_ids := surprise.apply_surprise(scene):
        _start_round(scene)
        scene.table.waiting = tuple([name for name in scene.table.order if name not in skipped_ids])
    start_next_turn(scene)


def order_by_initiative(scene: AnyScene) -> None:
    for creature in scene.creatures.values():
        if creature.side and creature.initiative is None:
            scene.then(roll_initiative, creature)
    scene.then(_sort_by_initiative)


def roll_initiative(scene: AnyScene, creature: Creature) -> None:
    if not share_group_initiative(scene, creature):
        creature.initiative = scene.ruleset.initiative(scene, creature)


def share_group_initiative(scene: AnyScene, creature: Creature) -> bool:
    """board.group: copy the initiative of the first other member that has one, or return False."""
    if group := creature.sheet.initiative_group:
        for member in scene.creatures.values():
            is_member = member.id != creature.id and member.sheet.initiative_group == group
            if is_member and member.initiative is not None:
                creature.initiative = member.initiative
                if log := scene.log:
                    text = f"{creature} shares its group's {member.initiative}"
                    log.secret(creature, "board.group", "initiative", text)
                return True
    return False


def _sort_by_initiative(scene: AnyScene) -> None:
    combatants = [creature for creature in scene.creatures.values() if creature.side]
    if any(creature.sheet.initiative_group for creature in combatants):
        # A non-member with the same initiative must not come between a group's members.
        groups = [creature.sheet.initiative_group or creature for creature in combatants]
        combatants.sort(key=lambda c: groups.index(c.sheet.initiative_group or c))
    combatants.sort(key=lambda creature: -creature.initiative)
    scene.table.order = tuple([creature.id for creature in combatants])


def start_next_turn(scene: AnyScene, may_expire: bool = True) -> None:
    """Give the turn to the first waiting creature that takes turns, skipping the others.

    `may_expire` is False if the caller has just seen that no effect is waiting to expire.
    """
    table, creatures = scene.table, scene.creatures
    table.turn, table.begun = None, False
    # Odds can end a turn before there is an order.
    if not table.order:
        return
    waiting = table.waiting
    while True:
        if not waiting:
            _start_round(scene)
            waiting, may_expire = table.order, True
        creature = creatures.get(waiting[0])
        if creature and creature.takes_turns and (creature.up or _can_any_creature_act(scene)):
            break
        if len(waiting) == 1 and not _can_any_creature_act(scene):
            return
        was_delayed = table.delayed and _remove_from_delayed(scene, waiting[0])
        if may_expire and (was_delayed or expire_effects(scene, waiting[0], "start")):
            may_expire = expire_effects(scene, waiting[0], "end")
        waiting = waiting[1:]
    table.waiting, table.turn = waiting, creature.id
    # Where a side picks its own order, a turn starts only when somebody claims it.
    if not (scene.ruleset.by_side and creature.up and _has_ready_ally(scene, creature)):
        begin_turn(scene, creature, may_expire)


def _start_round(scene: AnyScene) -> None:
    table = scene.table
    if table.round:
        scene.ruleset.round_ends(scene)
    table.round += 1
    for creature in scene.creatures.values():
        if creature.status == "arriving":
            arrivals.count_down_arrival(scene, creature)


def _can_any_creature_act(scene: AnyScene) -> bool:
    """Return whether a creature can act now, or once it has arrived."""
    return any(creature.counts_for_victory for creature in scene.creatures.values())


def _remove_from_delayed(scene: AnyScene, creature_id: str) -> bool:
    """Remove `creature_id` from the delayed creatures, and return whether it was one."""
    table = scene.table
    if creature_id not in table.delayed:
        return False
    table.delayed = tuple([key for key in table.delayed if key != creature_id])
    return True


def _has_ready_ally(scene: AnyScene, current: Creature) -> bool:
    """Return whether an ally could act before `current`."""
    for name in scene.table.waiting[1:]:
        if (ally := scene.creatures.get(name)) and ally.side == current.side and ally.can_act:
            return True
    return False


def _announce_turn(scene: AnyScene, creature: Creature) -> None:
    scene.table.begun = True
    if log := scene.log:
        log.actor = None
        text = f"Round {scene.table.round}: {creature}"
        log.add(Event("turn", scene.ruleset.turn_rule, text, who=creature.id))


def begin_turn(scene: AnyScene, creature: Creature, may_expire: bool = True) -> None:
    table, ruleset, log = scene.table, scene.ruleset, scene.log
    _announce_turn(scene, creature)
    if table.delayed and _remove_from_delayed(scene, creature.id):
        # board.delay: this turn has had its start already.
        if log:
            log.say("board.delay", "delayed", f"{creature} takes its delayed turn")
        scene.then(check_turn)
        return
    if may_expire:
        expire_effects(scene, creature.id, "start")
    creature.used_this_round = ()
    if table.overlays:
        terrain.expire_overlays(scene, creature.id)
    ruleset.refresh(scene, creature)
    if scene.encounter.hazards:
        queue_hazards(scene, creature)
    ruleset.turn_starts(scene, creature)
    if scene.catalog.usage.moments:
        trigger(scene, creature, "turn-start")
    if scene.queued or not creature.up:
        scene.then(check_turn)


def end_turn(scene: AnyScene) -> None:
    creature = scene.creatures.get(scene.table.turn or "")
    if creature and creature.up and scene.table.begun:
        scene.ruleset.turn_ends(scene, creature)
        if scene.catalog.usage.moments:
            trigger(scene, creature, "turn-end")
    if scene.queued:
        scene.then(_pass_turn)
    else:
        _pass_turn(scene)


def _pass_turn(scene: AnyScene) -> None:
    table, may_expire = scene.table, True
    if turn := table.turn:
        if not table.begun:
            expire_effects(scene, turn, "start")
        may_expire = expire_effects(scene, turn, "end")
        if creature := scene.creatures.get(turn):
            creature.actions = ()
        table.waiting = table.waiting[1:]
    start_next_turn(scene, may_expire)


def check_turn(scene: AnyScene) -> None:
    """Pass the turn if the current creature can no longer act."""
    creature = scene.creatures.get(scene.table.turn or "")
    if not (creature and creature.can_act):
        _pass_turn(scene)


def is_decided(scene: AnyScene) -> bool:
    """Return whether at most one side is left."""
    return find_rivals(scene) is None


def find_rivals(scene: AnyScene) -> tuple[Creature, Creature] | None:
    """Return two creatures of different sides that count for victory, or None."""
    first = None
    for creature in scene.creatures.values():
        side = creature.side
        if side and (first is None or side != first.side) and creature.counts_for_victory:
            if first:
                return first, creature
            first = creature
    return None


def list_ready_ids(scene: AnyScene) -> list[str]:
    """Return the ids that can act now: the current creature, or any of a side still choosing."""
    table = scene.table
    if table.turn is None:
        return []
    if table.begun:
        return [table.turn]
    if (current := scene.creatures.get(table.turn)) is None:
        return []  # This is a side's copy of the scene, and the turn is a hidden creature's.
    waiting = filter(None, map(scene.creatures.get, table.waiting))
    return [ally.id for ally in waiting if ally.side == current.side and ally.can_act]


def give_turn(scene: AnyScene, creature: Creature) -> None:
    table = scene.table
    table.waiting = (creature.id, *[name for name in table.waiting if name != creature.id])
    table.turn = creature.id
    scene.then(begin_turn, creature)


def set_turn_order(scene: AnyScene, order: Sequence[str], waiting: Sequence[str]) -> None:
    """Set a new order. The current turn continues, and no creature gains or loses one."""
    table = scene.table
    table.order = tuple(order)
    queued_ids = [name for name in order if name in waiting and name != table.turn]
    if scene.ruleset.by_side and (current := scene.creatures.get(table.turn or "")):
        # The side that is acting finishes first.
        allies = {c.id for c in scene.creatures.values() if c.side == current.side}
        queued_ids.sort(key=lambda name: name not in allies)
    table.waiting = (table.turn, *queued_ids) if table.turn else tuple(queued_ids)
