"""What rulesets share. `docs/contributing/rulesets.md` shows these public names in use."""

from fracas.engine.abilities.uses import transfer_uses
from fracas.engine.actions.targeting import standing_at
from fracas.engine.model.counts import Counts, count_of, with_count
from fracas.engine.model.variants import Variant, vary_params, vary_target
from fracas.kit.areas import Footprint, names_in_sight
from fracas.kit.attack import CRITICAL, HIT, MISS, AttackCourse, Result, out_of_reach
from fracas.kit.budget import Budget, cost_of
from fracas.kit.caching import by_position, by_reach, by_sheet, remembered
from fracas.kit.doors import DoorObject, find_door, list_doors_in_reach
from fracas.kit.inventory import (
    by_id,
    carried,
    drop,
    list_dropped,
    on_the_ground,
    take_up,
    tidy_ground,
    within_grasp,
)
from fracas.kit.rolls import (
    dice_label,
    lowest_face,
    mean_of,
    natural_note,
    roll_initiative,
    roll_to_meet,
    roll_to_meet_each,
    signed,
)
from fracas.kit.sheets import D20_ABILITIES, D20_COLUMNS, AreaShape, D20Sheet
from fracas.kit.stat_block_parser import Entry
from fracas.kit.stat_blocks import StatBlock
from fracas.kit.verbs import (
    MANEUVER_KIND,
    WEAPON,
    EscapeVerb,
    ManeuverVerb,
    MoveVerb,
    PickUpVerb,
    PlainVerb,
    StandVerb,
    if_allowed,
)

__all__ = [
    "CRITICAL",
    "D20_ABILITIES",
    "D20_COLUMNS",
    "HIT",
    "MANEUVER_KIND",
    "MISS",
    "WEAPON",
    "AreaShape",
    "AttackCourse",
    "Budget",
    "Counts",
    "D20Sheet",
    "DoorObject",
    "Entry",
    "EscapeVerb",
    "Footprint",
    "ManeuverVerb",
    "MoveVerb",
    "PickUpVerb",
    "PlainVerb",
    "Result",
    "StandVerb",
    "StatBlock",
    "Variant",
    "by_id",
    "by_position",
    "by_reach",
    "by_sheet",
    "carried",
    "cost_of",
    "count_of",
    "dice_label",
    "drop",
    "find_door",
    "if_allowed",
    "list_doors_in_reach",
    "list_dropped",
    "lowest_face",
    "mean_of",
    "names_in_sight",
    "natural_note",
    "on_the_ground",
    "out_of_reach",
    "remembered",
    "roll_initiative",
    "roll_to_meet",
    "roll_to_meet_each",
    "signed",
    "standing_at",
    "take_up",
    "tidy_ground",
    "transfer_uses",
    "vary_params",
    "vary_target",
    "with_count",
    "within_grasp",
]
