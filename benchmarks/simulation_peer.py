"""Prints dnd5e-engine's attacks per second. `simulation.py --peer PYTHON` runs it.

Four face four on a 14 × 6 grid. They start side by side, with hit points to spare, so that nearly
every turn timed is an attack.
"""

import asyncio
import sys
from time import process_time

import dnd5e_engine as dnd

PAIRS = range(4)
ROUNDS = 5


async def play_fight(seed):
    def build_member(name, column, row):
        initiative = 20 - 2 * row - column % 2
        health = {"hp_current": 300, "hp_max": 300, "ac": 15, "attack_bonus": 6}
        position = {"initiative": initiative, "zone_id": dnd.cell_id(column, row)}
        return {"entity_id": f"{name}{row}", "name": f"{name}{row}", **health, **position}

    monster = {"entity_type": "Monster", "damage_dice": "1d8+3"}
    start = await dnd.start_combat(
        session_id=f"fight-{seed}",
        party=[dnd.PartyMemberSpec(**build_member("char:", 6, row), strength=16) for row in PAIRS],
        encounter=[
            dnd.EncounterMemberSpec(**build_member("mon:", 7, row), **monster) for row in PAIRS
        ],
        grid_scene=dnd.GridScene(width=14, height=6),
        rng_seed=seed,
    )
    handle, attacks = start.handle, 0
    events, actor = dnd.drain_pending_events(handle), None
    for _ in range(ROUNDS * 2 * len(PAIRS)):
        previous_actor = actor
        actor = next((e.actor_id for e in reversed(events) if e.type == "turn_started"), actor)
        if actor == previous_actor:  # Its turn stays open while it has anything left to do.
            intent = dnd.PlayerIntent(intent_type="pass")
            await dnd.submit_player_intent(handle, actor_id=actor, intent=intent)
        elif actor.startswith("char:"):
            target = actor.replace("char:", "mon:")
            intent = dnd.PlayerIntent(intent_type="attack", target_id=target, weapon_id="longsword")
            await dnd.submit_player_intent(handle, actor_id=actor, intent=intent)
        else:
            await dnd.advance_monster_turn(handle)
        events = dnd.drain_pending_events(handle)
        attacks += sum(event.type == "attack_rolled" for event in events)
    await dnd.end_combat(handle)
    return attacks


async def main(seconds):
    await play_fight(0)  # This one loads its rules data.
    start, attacks, seed = process_time(), 0, 0
    while process_time() - start < seconds:
        seed += 1
        attacks += await play_fight(seed)
    print(attacks / (process_time() - start))


if __name__ == "__main__":
    asyncio.run(main(float(sys.argv[1])))
