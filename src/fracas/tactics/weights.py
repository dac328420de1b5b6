"""The planner's heuristic constants. `benchmarks/fit_weights.py` fits them by self-play."""

from dataclasses import dataclass, field
from typing import Any


def _declare_fixed(value: float) -> Any:
    """Declare a weight that is not fitted, usually because it enforces a behavior."""
    return field(default=value, metadata={"fitted": False})


@dataclass(frozen=True, eq=False, slots=True)
class Weights:
    """Hashed by identity, because it keys the planner's caches."""

    # Strength
    #: Added to damage per turn, so that no creature has zero strength.
    min_damage_per_turn: float = 0.32
    #: The fraction of its usual damage that an enemy counts for while it cannot attack.
    disabled_damage: float = 0.6
    #: The fraction of its peak damage that a side deals in a typical round.
    damage_efficiency: float = 0.96

    # Squares
    #: The weights of enemies' potential damage to a square, and of the actor's next attack.
    threat_weight: float = 0.79
    next_turn_discount: float = 0.49
    #: How much each nearby ally dilutes an enemy's threat. One beside that enemy counts 1 more.
    ally_distraction: float = 0.3
    #: The weight of added threat on a move with no attack. It is low, so that the sides engage.
    approach_threat_weight: float = 0.3
    #: Damage multipliers for a creature that must first gain sight, or provoke to leave melee.
    no_sight_discount: float = 0.5
    engaged_discount: float = 0.41
    #: An actor forgoes its attack to leave melee if its utility outside is this many times higher.
    disengage_ratio: float = 3.0
    #: For a creature that shoots, the cost of ending within a melee enemy's double move, as a
    #: fraction of that enemy's threat.
    contact_weight: float = 0.72
    #: The added turns of that enemy's threat within its double move, as it will keep following.
    pursuit_weight: float = 1.0
    #: The weight of having no room to retreat next turn.
    room_weight: float = 0.4
    #: A provoked attack's damage, as a fraction of a full turn's.
    provoked_damage: float = 0.59
    #: A condition from a hazard costs this fraction of maximum health.
    hazard_condition_cost: float = 0.2
    #: A creature's best distance is the farthest at which it deals this fraction of its maximum.
    best_distance_fraction: float = 0.92
    #: A turn spent moving to that distance forgoes at least this fraction of a turn's damage.
    min_forgone_damage: float = _declare_fixed(0.02)
    #: A move or self action must gain this fraction of a turn's attack, to prevent idle moves.
    min_gain_fraction: float = _declare_fixed(0.02)

    # Lasting effects
    #: The turns that count when a square, a change of weapon or a side effect is evaluated.
    horizon_turns: float = 2.5
    #: The assumed duration of a change that could as well be made later, such as standing up.
    deferrable_turns: float = 2.0
    #: The assumed duration of an effect that ends at the next attack.
    next_attack_turns: float = 0.52
    #: Scales the estimate of the fight's remaining length, which a lasting effect is worth.
    fight_length_scale: float = 0.85
    #: The weight of the incoming damage that a self action prevents.
    defense_weight: float = 0.4
    #: The weight of conditions on an enemy. They are moot if damage downs it, and never win alone.
    debuff_weight: float = 1.0
    #: The value of making an enemy spend an action to recover, as a fraction of disabling it.
    recovery_action_weight: float = 0.12
    #: The value of taking all of a melee enemy's speed, as a fraction of disabling it.
    slow_weight: float = 0.2
    #: The rounds for which a condition lasts if its bearer can end it with an action.
    curable_rounds: float = 0.5
    #: The turns of ongoing damage that count.
    ongoing_turns: float = 2.1
    #: Beside an enemy, the share of a state's value that comes from its melee damage.
    melee_share: float = 0.75
    #: The value of the actor's speed in turns of damage, beside an enemy and at a distance.
    engaged_speed_weight: float = 0.05
    distant_speed_weight: float = 0.32
    #: The value of a temporary hit point, relative to a real one.
    temp_hp_weight: float = 0.65

    # Resources
    #: The utility multiplier for spending a limited use, so that an equal unlimited one is first.
    limited_use_discount: float = _declare_fixed(0.99)
    #: A limited use is saved unless it gains this fraction of what it should gain on a later turn.
    #: Generated encounters are insensitive to it, so it was selected on the startroid adventure.
    saving_discount: float = _declare_fixed(0.3)
    #: That later turn counts in full once the actor expects to outlast it by this many turns.
    saving_margin_turns: float = 1.9
    #: The chance that a later area also catches an enemy that now stands near its target.
    cluster_persistence: float = 0.48
    #: A saved use keeps this fraction of its utility, so that it is still better than no action.
    saved_use_fraction: float = _declare_fixed(0.02)
    #: A limited heal is saved until this fraction of it would apply.
    healing_threshold: float = 0.58
    #: A dropped item is retrieved if its loss costs this fraction of the actor's damage.
    retrieval_threshold: float = 0.32
    #: Below this fraction of its usual damage, basic tactics may prepare the actor.
    impaired_threshold: float = _declare_fixed(0.4)
    #: A setup action must multiply damage by this, and ranks below an equal direct attack.
    min_setup_gain: float = _declare_fixed(1.02)
    setup_discount: float = _declare_fixed(0.99)
    #: The most damage to a target that one point of damage to the actor can be worth.
    max_exchange_rate: float = 1.9
    #: The weight of damage to an ally, and the multiplier for an area that deals any.
    friendly_fire_weight: float = 2.4
    friendly_fire_discount: float = _declare_fixed(0.02)

    # Support
    #: The weight of a buff's benefit to an ally, who may fall or change target before it pays.
    ally_buff_weight: float = 1.0
    #: An enemy counts as protected while it takes less than this fraction of its usual damage.
    protected_threshold: float = _declare_fixed(0.7)
    #: The weight of the attacks that a zone or a reaction is expected to make.
    reaction_weight: float = 1.0
    #: The relative weight of each attack after the first, since a zone may end before it.
    later_reaction_weight: float = 0.5
    #: A zone is evaluated if this many times an ordinary attack would be the best plan.
    zone_estimate_margin: float = _declare_fixed(1.5)
    #: The weight of the damage that laid terrain prevents.
    screen_weight: float = 0.98
    #: The most turns for which creatures are assumed to stay on their sides of that terrain.
    screen_turns: float = 3.8

    # Pruning, which trades accuracy for rollouts where a creature has many attacks
    #: As fractions of the best damage: the least at which a weapon's variants are ranked, at which
    #: a form with another cost is evaluated on a target, and at which one with the same cost is.
    min_family_fraction: float = _declare_fixed(0.5)
    min_alternative_fraction: float = _declare_fixed(0.4)
    min_rival_fraction: float = _declare_fixed(0.7)
    #: A debuff is evaluated on a target if, on the mirror, it has this fraction of an attack's
    #: utility. An attack is a debuff if it adds this much to the best attack's chance of one.
    min_debuff_fraction: float = _declare_fixed(0.5)
    min_debuff_chance: float = _declare_fixed(0.1)
    #: The mirror substitutes for a target only if it takes this fraction of the target's damage.
    min_mirror_fraction: float = _declare_fixed(0.4)

    # Bounds on estimates
    #: The most that deltas can multiply damage by, and that conditions can remove of a strength.
    max_multiplier: float = _declare_fixed(5.0)
    max_debuff_fraction: float = _declare_fixed(0.95)
    #: Above this fraction of its usual damage, a creature needs no recovery action.
    recovered_threshold: float = _declare_fixed(0.95)

    # Orders
    #: The utility multiplier for an enemy that `focus` names, and the bonus that `prefer` adds.
    focus_weight: float = _declare_fixed(100.0)
    preference_bonus: float = _declare_fixed(100.0)
    #: A `conserve` order ends at this fraction of the creature's maximum health.
    conserve_threshold: float = _declare_fixed(0.5)
    #: The cost of violating a `movement` order, as a multiple of the strongest enemy's strength.
    movement_penalty: float = _declare_fixed(1000.0)


DEFAULT_WEIGHTS = Weights()
