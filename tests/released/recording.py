"""What is recorded of a seeded fight. It uses only names that the first release has."""

from dataclasses import fields, is_dataclass
from fractions import Fraction

from pydantic import BaseModel

import fracas
from fracas.dice import Dice

#: These follow from the sheet, and no rule changes them.
FIXED = ("id", "name", "side", "space", "sheet", "perks", "sheet_index")


def to_json(value):
    """A field's value as JSON. Records keep their names, so that they can gain fields."""
    if hasattr(value, "_asdict"):
        return {name: to_json(item) for name, item in value._asdict().items()}
    if isinstance(value, Dice):
        return str(value)
    if is_dataclass(value):
        return {field.name: to_json(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_defaults=True)
    if isinstance(value, frozenset):
        return sorted(map(to_json, value))
    if isinstance(value, tuple):
        return [to_json(item) for item in value]
    return str(value) if isinstance(value, Fraction) else value


def get_records(fight):
    """What holds the state, by name. No creature's id can be empty."""
    return {"": fight.scene.table, **fight.scene.creatures}


def dump_state(fight):
    """Each changing field: `.round` is the table's, and `archer.hp` a creature's."""
    return {
        f"{name}.{field.name}": to_json(getattr(holder, field.name))
        for name, holder in get_records(fight).items()
        for field in fields(holder)
        if field.name not in FIXED
    }


def format_dice(events):
    """The dice of some events in the order rolled: 'd20:13 d8:4'."""
    rolled = (pair for event in events for pair in zip(event.dice_sides, event.dice, strict=True))
    return " ".join(f"d{sides}:{face}" for sides, face in rolled)


def iter_commands(encounter, seed):
    """Lets tactics play for ever, and yields the fight, each command and its dice."""
    with fracas.start(encounter, seed=seed) as fight:
        yield fight, "start", format_dice(fight.log()[0].events)
        while True:
            command = fight.suggest()
            yield fight, command, format_dice(fight.act(command))


def simulate_outcome(encounter, seed):
    """The outcome of one simulated fight. It keeps no log, so it takes the rules' fast paths."""
    result = fracas.simulate(encounter, 1, seed=seed, tactics="basic")
    return {
        "rounds": round(result.mean_rounds),
        "attacks": result.attacks,
        "taken": {
            name: round(combatant.mean_taken) for name, combatant in result.combatants.items()
        },
        "fallen on": sorted(square for squares in result.falls.values() for square in squares),
    }
