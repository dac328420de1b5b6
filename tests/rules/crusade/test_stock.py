"""Each stock ability: its exact odds against an enumeration of the dice, and its place in play.

`a` has WS and BS 40, and so needs 50 for a standard attack. Everything else is 30 unless given.
"""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from common import format_events, get_conditions, get_creature
from rules.crusade.helpers import (
    FAR,
    GUN,
    SWORD,
    assert_refused,
    build_ally,
    build_encounter,
    get_hp_lost,
    get_target_number,
    start_duel,
    start_melee,
    start_shootout,
    take_action,
)

import fracas
from fracas.engine import Action
from fracas.engine.choices.listing import iter_player_choices
from fracas.engine.odds.outcomes import compute_outcomes
from fracas.engine.ruleset import load_ruleset
from fracas.engine.turns.turn_order import begin_turn

cases = pytest.mark.parametrize
pytestmark = pytest.mark.rule("homebrew.stock")

D10, D100 = range(1, 11), range(1, 101)
NEAR = "F3"  # Short range for the gun, and not point blank.


def build_gun_sheet(*qualities, **more):
    return {"weapons": [GUN | {"qualities": list(qualities)} | more]}


def build_sword_sheet(*qualities, **more):
    return {"weapons": [SWORD | {"qualities": list(qualities)} | more]}


def compute_odds(action, a, b, *more, react="never", **settings):
    result = fracas.odds(build_encounter(a, b, *more, **settings), action, react=react)
    assert result.exact
    return result.targets


def count_degrees(roll, number):
    return 1 + (number - roll) // 10 if roll <= number else 0


@cache
def list_damages(plus, soak, counts=lambda face: face, extra=0):
    """What one hit may deal, each equally likely. A 10 on the weapon's die deals at least 1."""
    return [
        max(counts(face) + sum(more) + plus - soak, int(face == 10))
        for face, *more in product(D10, repeat=1 + extra)
    ]


def compute_attack_odds(number, hits):
    """The chance of each total. `hits(roll, degrees)` lists what each hit may deal."""
    chances = Counter()
    for roll in D100:
        totals = Counter({0: Fraction(1, 100)})
        for hit in hits(roll, count_degrees(roll, number)) if roll <= number else ():
            before, totals = totals, Counter()
            for (so_far, chance), (dealt, ways) in product(before.items(), Counter(hit).items()):
                totals[so_far + dealt] += chance * ways / len(hit)
        chances.update(totals)
    return dict(chances)


def is_head_hit(roll):
    return 1 <= int(f"{roll % 100:02}"[::-1]) <= 10


AIMED, AFAR = {"now": {"aim": 10}}, {"at": FAR}
PLATED = AFAR | {"armor": 6}
TOUGH = AFAR | {"unnatural": {"t": 3}}
#: The attacker, the target, the number to hit, and the hits. The gun deals 1d10+3, and TB is 3.
DAMAGE = {
    "unnatural": (
        build_sword_sheet() | {"unnatural": {"s": 4}},
        {"unnatural": {"t": 2}},
        50,
        lambda roll, n: [list_damages(7, 5)],
    ),
    "accurate": (
        build_gun_sheet("accurate") | AIMED,
        AFAR,
        70,
        lambda roll, n: [list_damages(3, 3, extra=min(2, n // 2))],
    ),
    "accurate unaimed": (
        build_gun_sheet("accurate"),
        AFAR,
        50,
        lambda roll, n: [list_damages(3, 3)],
    ),
    "accurate pistol": (
        build_gun_sheet("accurate", kind="pistol") | AIMED,
        AFAR,
        70,
        lambda *_: [list_damages(3, 3)],
    ),
    "inaccurate": (
        build_gun_sheet("inaccurate") | AIMED,
        AFAR,
        50,
        lambda *_: [list_damages(3, 3)],
    ),
    "proven": (
        build_gun_sheet("Proven (4)"),
        AFAR,
        50,
        lambda *_: [list_damages(3, 3, lambda f: max(f, 4))],
    ),
    "primitive": (
        build_gun_sheet("primitive(6)"),
        AFAR,
        50,
        lambda *_: [list_damages(3, 3, lambda f: min(f, 6))],
    ),
    "felling": (build_gun_sheet("felling(2)"), TOUGH, 50, lambda *_: [list_damages(3, 4)]),
    "felling past the unnatural": (
        build_gun_sheet("felling(8)"),
        TOUGH,
        50,
        lambda *_: [list_damages(3, 3)],
    ),
    "razor-sharp": (
        build_gun_sheet("razor-sharp", pen=2),
        PLATED,
        50,
        lambda roll, n: [list_damages(3, 9 - (4 if n >= 3 else 2))],
    ),
    "melta": (
        build_gun_sheet("melta", pen=2),
        PLATED | {"at": NEAR},
        60,
        lambda *_: [list_damages(3, 5)],
    ),
    "melta point blank": (
        build_gun_sheet("melta", pen=2),
        PLATED | {"at": "E3"},
        80,
        lambda *_: [list_damages(3, 5)],
    ),
    "melta afar": (build_gun_sheet("melta", pen=2), PLATED, 50, lambda *_: [list_damages(3, 7)]),
    "storm": (build_gun_sheet("storm"), AFAR, 50, lambda *_: [list_damages(3, 3)] * 2),
    "storm's last round": (
        build_gun_sheet("storm", clip=1),
        AFAR,
        50,
        lambda *_: [list_damages(3, 3)],
    ),
    "twin-linked": (
        build_gun_sheet("twin-linked"),
        AFAR,
        70,
        lambda roll, n: [list_damages(3, 3)] * min(n, 2),
    ),
    "defensive": (build_sword_sheet("defensive"), {}, 40, lambda *_: [list_damages(3, 3)]),
    "crushing-blow": (
        build_sword_sheet() | {"ws": 55, "talents": ["crushing-blow"]},
        {},
        65,
        lambda *_: [list_damages(3 + 2, 3)],
    ),
    "mighty-shot": (
        build_gun_sheet() | {"talents": ["mighty-shot", "crushing-blow"], "unnatural": {"bs": 2}},
        AFAR,
        50,
        lambda *_: [list_damages(3 + 3, 3)],
    ),
    "helmet": (
        build_gun_sheet(),
        AFAR | {"items": ["helmet(4)"]},
        50,
        lambda roll, n: [list_damages(3, 7 if is_head_hit(roll) else 3)],
    ),
    "force-field": (
        build_gun_sheet("storm"),
        AFAR | {"items": ["force-field(30)"]},
        50,
        lambda *_: [list_damages(3, 3) * 7 + [0] * 30] * 2,
    ),
    # Toughness 30 − 10 passes one time in five.
    "toxic": (
        build_gun_sheet("toxic(1)"),
        PLATED,
        50,
        lambda *_: [
            [
                dealt + (poison if dealt and fifth else 0)
                for dealt, poison, fifth in product(list_damages(3, 9), D10, range(5))
            ]
        ],
    ),
}


@cases("name", DAMAGE)
def test_the_damage_of_an_attack(name):
    a, b, number, hits = DAMAGE[name]
    assert compute_odds("a attack b", a, b)["b"].damage == compute_attack_odds(number, hits)


def test_storm_doubles_the_hits_of_a_burst_after_its_rate_of_fire_caps_them():
    result = compute_odds("a attack b mode=semi", build_gun_sheet("storm", semi=2), AFAR)[
        "b"
    ].damage
    assert result == compute_attack_odds(
        40, lambda roll, n: [list_damages(3, 3)] * 2 * min(2, 1 + (n - 1) // 2)
    )


def test_abilities_that_read_degrees_at_different_steps_each_get_their_own():
    result = compute_odds(
        "a attack b", build_gun_sheet("razor-sharp", "twin-linked", pen=2), PLATED
    )["b"].damage
    assert result == compute_attack_odds(
        70, lambda roll, n: [list_damages(3, 5 if n >= 3 else 7)] * min(n, 2)
    )


def test_witch_bolt_is_willpower_to_hit_and_can_be_dodged():
    a, b = {"wp": 56, "talents": ["witch-bolt"]}, AFAR | {"armor": 9, "skills": {"dodge": 0}}
    result = compute_odds("a use witch-bolt b", a, b, react="always")["b"].damage
    # Willpower 56, +10 for a standard attack and +10 for short range.
    assert result == compute_attack_odds(76, lambda *_: [list_damages(5, 4) * 7 + [0] * 30])


@cases(
    ("quality", "condition", "passes"),
    [("concussive(0)", "stunned", 30), ("concussive(2)", "stunned", 10), ("flame", "burning", 30)],
)
def test_the_chance_of_a_condition(quality, condition, passes):
    ways = sum(shot <= 50 and test > passes for shot, test in product(D100, D100))
    result = compute_odds("a attack b", build_gun_sheet(quality), AFAR)["b"].conditions
    assert result[condition] == Fraction(ways, 10_000)


FENCER = build_sword_sheet() | {"skills": {"parry": 20}}


@cases(
    ("a", "b", "evades"),
    [
        (build_sword_sheet(), FENCER, 50),
        (build_sword_sheet("flexible"), FENCER, 10),
        (build_sword_sheet(), FENCER | build_sword_sheet("flexible"), 50),
        (build_sword_sheet(), FENCER | build_sword_sheet("defensive"), 65),
    ],
)
def test_the_chance_of_getting_past_a_parry(a, b, evades):
    ways = sum(blow <= 50 and parry > evades for blow, parry in product(D100, D100))
    assert compute_odds("a attack b", a, b, react="always")["b"].hit == Fraction(ways, 10_000)


def test_step_aside_evades_both_of_two_weapons():
    a = {"weapons": [SWORD, SWORD | {"id": "other", "hand": "secondary"}]}
    a["talents"] = ["ambidextrous", "two-weapon-wielder-melee"]
    b = {"skills": {"dodge": 20}, "talents": ["step-aside"]}
    lands = Fraction(sum(blow <= 40 and dodge > 50 for blow, dodge in product(D100, D100)), 10_000)
    assert compute_odds("a dual b", a, b, react="always")["b"].hit == 1 - (1 - lands) ** 2


def test_counter_attack_follows_a_parry():
    b = FENCER | {"talents": ["counter-attack"]}
    # WS 30, +10 for a standard attack, −20. Nobody evades in its own turn.
    ways = sum(blow <= 50 and parry <= 50 for blow, parry in product(D100, D100))
    result = compute_odds("a attack b", build_sword_sheet(), b, react="always")["a"]
    assert result.hit == Fraction(ways, 10_000) * Fraction(20, 100)


def test_infamy_rerolls_a_miss():
    ways = sum(first <= 50 or second <= 50 for first, second in product(D100, D100))
    a = build_sword_sheet() | {"talents": ["infamy"]}
    result = compute_odds("a attack b", a, {"now": {"reaction": False}}, react="auto")
    assert result["b"].hit == Fraction(ways, 10_000)


def compute_wound_odds(name, step, *sheets):
    """The exact chance of each change. `step(box)` gives the step to follow."""
    scene = start_duel(*sheets).scene
    result, chances = compute_outcomes(scene, lambda box: [step(box)]), Counter()
    for end, weight in result.iter_end_states(name):
        chances[end.hp - scene.creatures[name].hp] += Fraction(
            weight, result.get_total_weight(name)
        )
    assert not result.samples
    return chances


def build_turn_step(box):
    return begin_turn, (box.scene.creatures["b"],)


def build_use_step(*words):
    def get_step(box):
        a, *targets = (box.scene.creatures.get(word, word) for word in ("a", *words))
        return box.scene.ruleset.verbs_by_name["use"].attempt.run_action, (
            a,
            Action(a, "use", tuple(targets)),
        )

    return get_step


HURT = {"now": {"hp": 50}}
MEDIC = {"int": 45, "skills": {"medicae": 10}, "talents": ["first-aid"]}


@cases(
    ("name", "step", "a", "b", "changes"),
    [
        (
            "b",
            build_turn_step,
            {},
            {"armor": 9, "conditions": ["burning"]},
            [min(0, 3 - f) for f in D10],
        ),
        (
            "b",
            build_turn_step,
            {},
            HURT | {"traits": ["regeneration(4)"]},
            [4 * (r <= 30) for r in D100],
        ),
        ("a", build_use_step("infamy"), HURT | {"talents": ["infamy"]}, {}, [1, 2, 3, 4, 5]),
        ("c", build_use_step("first-aid", "c"), MEDIC, AFAR, [4 * (roll <= 55) for roll in D100]),
    ],
)
def test_the_odds_of_burning_and_healing(name, step, a, b, changes):
    result = compute_wound_odds(name, step, a, b, build_ally("c", "B2", **HURT))
    assert result == {n: Fraction(ways, len(changes)) for n, ways in Counter(changes).items()}


SMOKE = {"id": "can", "kind": "thrown", "damage": "1d10", "range": 10, "qualities": ["smoke(2)"]}


def list_smoke_squares(fight):
    board = fight.scene.board
    squares = product(range(board.width), range(board.height))
    return {square for square in squares if board.get_terrain(square).name == "smoke"}


def test_smoke_harms_nobody_and_lies_for_five_rounds():
    a = {"weapons": [SMOKE]}
    assert compute_odds("a attack b", a, AFAR)["b"].damage == {0: 1}
    fight = start_duel(a, AFAR)
    take_action(fight, "a attack b", 20)
    disc = {(7 + x, 2 + y) for x, y in product(range(-2, 3), repeat=2) if x * x + y * y <= 4}
    assert not fight.scene.table.marks
    for _ in range(5):
        assert list_smoke_squares(fight) == disc
        take_action(fight, "a end")
        take_action(fight, "b end")
    assert not list_smoke_squares(fight)


def test_smoke_that_misses_lies_where_it_lands():
    fight = start_duel({"weapons": [SMOKE | {"qualities": ["smoke(0)"]}]}, AFAR)
    take_action(fight, "a attack H3", 90, 6, 2)  # Three metres long.
    assert list_smoke_squares(fight) == {(10, 2)}


@cases(
    ("a", "b", "dice", "words", "damage"),
    [
        (build_gun_sheet("accurate") | AIMED, AFAR, (25, 4, 5, 6), "10 accurate", 15),
        (build_gun_sheet("inaccurate") | AIMED, AFAR, (55,), "inaccurate", 0),
        (build_gun_sheet("proven(4)"), AFAR, (25, 1), "proven", 4),
        (build_gun_sheet("felling(2)"), TOUGH, (25, 5), "felling", 4),
        (build_gun_sheet("razor-sharp", pen=3), PLATED, (30, 5), "razor-sharp", 5),
        (build_gun_sheet("razor-sharp", pen=3), PLATED, (31, 5), "3 pen", 2),
        (build_gun_sheet("storm"), AFAR, (25, 1, 2), "2 fired: 30 → 28", 3),
        (build_gun_sheet("flame"), AFAR, (25, 2, 30), "B, for flame: Agility 30", 2),
        (build_gun_sheet("toxic(1)"), AFAR, (25, 2, 21, 7), "− 10 toxic", 9),
        (build_gun_sheet("toxic(1)"), AFAR, (25, 2, 20), "− 10 toxic", 2),
        (
            build_gun_sheet(),
            AFAR | {"items": ["force-field(30)"]},
            (25, 30),
            "force-field cancels",
            0,
        ),
        (build_gun_sheet(), AFAR | {"items": ["force-field(30)"]}, (25, 31, 4), "force-field", 4),
        (build_gun_sheet(), AFAR | {"items": ["helmet(2)"]}, (10, 5), "− 2 helmet", 3),
    ],
)
def test_typed_dice_and_explanations(a, b, dice, words, damage):
    fight = start_duel(a, b)
    assert words in format_events(take_action(fight, "a attack b", *dice))
    assert get_hp_lost(fight) == damage


def test_worn_items_are_not_offered_to_be_drawn():
    labels = [
        choice.label
        for choice in iter_player_choices(start_duel({"items": ["helmet", "rope"]}).scene, "a")
    ]
    assert [label for label in labels if label.startswith("Draw")] == ["Draw the rope"]


def test_the_concussed_lose_a_turn():
    fight = start_melee(build_sword_sheet("concussive(1)"))
    take_action(fight, "a attack b", 25, 1, 21)
    take_action(fight, "a end")
    with assert_refused("cr.stunned"):
        fight.act("b attack a")
    take_action(fight, "b end")
    assert get_conditions(fight, "b") == []


@cases(("roll", "left"), [(10, []), (11, ["burning"])])
def test_a_full_action_may_put_a_fire_out(roll, left):
    fight = start_shootout(build_gun_sheet("spray", "flame"))
    take_action(fight, "a attack b", 90, 1, 90)
    take_action(fight, "a end", 8)
    assert "Put out the fire" in [choice.label for choice in iter_player_choices(fight.scene, "b")]
    take_action(fight, "b use burning", roll)
    assert (get_hp_lost(fight), get_conditions(fight, "b"), get_creature(fight, "b").actions) == (
        6,
        left,
        (),
    )


def test_infamy_is_a_question_and_runs_out():
    fight = start_melee({"talents": ["infamy(1)"]})
    fight.act("a test awareness", dice=[11], react="ask")
    assert "infamy" in fight.question.prompt
    assert "1 DoS" in format_events(fight.act("yes", dice=[10]))
    fight.act("a test awareness", dice=[11], react="ask")
    assert fight.question is None


def test_counter_attack_is_once_a_round():
    a = {"weapons": [SWORD, SWORD | {"id": "other", "hand": "secondary"}]}
    a["talents"] = ["ambidextrous", "two-weapon-wielder-melee"]
    fight = start_duel(a, FENCER | {"talents": ["counter-attack", "step-aside"]})
    events = take_action(fight, "a dual b", 5, 5, 20, 6, 5, 5, react="always")
    assert get_hp_lost(fight, "a") == 6
    assert "− 20 counter-attack" in format_events(events)
    assert "step-aside" in format_events(events)


def test_witch_bolt_is_the_turns_attack_and_its_range_is_in_metres():
    a = {"talents": ["witch-bolt"]}
    fight = start_melee(a)
    take_action(fight, "a use witch-bolt b", 90)
    with assert_refused("cr.turn"):
        fight.act("a attack b")
    take_action(start_melee(a, {"at": "M3"}, metres_per_square=2), "a use witch-bolt b", 90)
    with assert_refused("homebrew.action"):
        start_melee(a, {"at": "M4"}, metres_per_square=2).act("a use witch-bolt b")


@cases(
    ("name", "number"),
    [("t", 33), ("toughness", 33), ("int", 47), ("medicae", 57), ("awareness", 10), ("lore", 67)],
)
def test_any_characteristic_or_skill_is_tested_even_when_stunned(name, number):
    a = {"t": 33, "int": 47, "skills": {"medicae": 10, "lore": 20}, "conditions": ["stunned"]}
    assert get_target_number(start_duel(a), f"a test {name}", name) == number
    assert get_target_number(start_duel(a), f"a test {name} dc=-10 bonus=5", name) == number - 5


def test_dice_that_are_added_to_a_test_raise_its_number():
    events = take_action(start_duel(), "a test t bonus=1d10", 35, 5)
    assert "= 35, d100 [35]: 1 DoS" in format_events(events)


@cases(("how", "damage"), [("", 9), ("type=energy", 2), ("reduced=yes", 2)])
def test_the_gms_damage_meets_armour_and_toughness_if_it_has_a_type(how, damage):
    fight = start_duel({}, {"armor": {"body": 3}, "unnatural": {"t": 1}})
    fight.act(f"gm damage b 9 {how}")
    assert get_hp_lost(fight) == damage


def test_the_warband_uses_its_abilities_in_simulation(tmp_path):
    (tmp_path / "party.yaml").write_text(load_ruleset("crusade").read_resource("party.yaml"))
    path = tmp_path / "raid.yaml"
    path.write_text(
        "ruleset: crusade\ninclude: [party.yaml]\n"
        "combatants: [{like: trooper, count: 3, side: guards}, {like: zealot, side: guards}]\n"
    )
    assert fracas.load(path).warnings == ()
    assert fracas.simulate(path, 10, seed=1, tactics="basic").fights == 10
