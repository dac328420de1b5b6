"""An encounter-wide summary of abilities."""

from dataclasses import dataclass, field

from fracas.engine.model.formulas import Formula


@dataclass(frozen=True, slots=True)
class AbilityUsage:
    """What any ability of an encounter can modify, trigger on or read. Rulesets do not read it.

    It is known before a fight starts, so exact odds can drop the facts that nothing will read,
    and a lookup can end without reading any creature's state. Tactics use it as a cache key.
    """

    #: The statistics that have any modifier, one that is more than a constant, and an aura.
    statistics: frozenset[str] = frozenset()
    rolls: frozenset[str] = frozenset()
    auras: frozenset[str] = frozenset()
    moments: frozenset[str] = frozenset()
    #: The facts that anything reads, and those that the effects of weapons, powers and tables do.
    facts: frozenset[str] = frozenset()
    effect_facts: frozenset[str] = frozenset()
    #: The formulas that read degrees of success, and those that read a number of the opponent.
    degree_formulas: frozenset[Formula] = frozenset()
    target_formulas: frozenset[Formula] = frozenset()
    #: Whether any modifier or trigger does more than add a constant for a kind of attack.
    tracks_attacks: bool = False
    #: Whether any weapon trait has a definition, and any item that can change hands.
    has_traits: bool = False
    has_items: bool = False
    #: The statistics with a modifier that is the opponent's, changes dice, scales, or denies.
    opponent_statistics: frozenset[str] = field(default=frozenset(), compare=False)
    dice_statistics: frozenset[str] = field(default=frozenset(), compare=False)
    scaled_statistics: frozenset[str] = field(default=frozenset(), compare=False)
    denied_statistics: frozenset[str] = field(default=frozenset(), compare=False)
    #: The statistics and moments under which the index of any weapon trait has an entry.
    trait_keys: frozenset[str] = field(default=frozenset(), compare=False)
    #: Whether an action has given `bonus=` as dice. Tactics never do.
    has_bonus_dice: bool = field(default=False, compare=False)
