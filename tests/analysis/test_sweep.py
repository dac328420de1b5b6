from fractions import Fraction

import pytest
from analysis.arena import build_arena, build_creature, build_duel
from pytest import approx

import fracas
from fracas.analysis.experiments.parameters import parse_values


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0..3", (0, 1, 2, 3)),
        ("−1..+1", (-1, 0, 1)),
        ("3..1", (3, 2, 1)),
        ("10..35:10", (10, 20, 30)),
        ("0..1:0.5", (0, 0.5, 1)),
        (" 1, 08 ,5..6,1,", (1, 8, 5, 6)),
        ("1d6,2d6+1", ("1d6", "2d6+1")),
        ("[],[a, b]", ([], ["a", "b"])),
    ],
)
def test_values(text, values):
    assert parse_values("x", text) == values


def list_hit_faces(result):
    return [cell.result.targets["blue"].hit * 20 for cell in result.cells]


@pytest.mark.parametrize(
    ("vary", "in_twenty"),
    [
        ({"red.str": range(3)}, [10, 11, 12]),
        ({"Blue.DEX": "0..2"}, [10, 9, 8]),
        ({"options.dc_base": "9,12"}, [11, 8]),
        ({"dc-base": "9,12"}, [11, 8]),
        ({"action.bonus": "-1,4"}, [9, 14]),
        ({"bonus": "0,5", "blue.shield": "none,heavy"}, [10, 8, 15, 13]),
        ({"red.conditions": "[],[prone]"}, [10, 8]),
    ],
)
def test_an_action_over_sheets_options_and_parameters(vary, in_twenty):
    assert list_hit_faces(fracas.sweep(build_duel(), vary, "red attack blue bonus=0")) == in_twenty


def test_a_weapon_by_its_id():
    result = fracas.sweep(build_duel(), {"red.weapons.sword.damage": "1d4,2d6"}, "red attack blue")
    means = [cell.result.targets["blue"].mean_damage for cell in result.cells]
    assert means == [Fraction(5, 4), Fraction(7, 2)]


def test_an_action_that_is_illegal_in_some_cells():
    near, far = fracas.sweep(build_duel(), {"blue.at": "B1,D1"}, "red attack blue").cells
    assert near.result and far.result is None
    assert "dp.weapon" in far.illegal
    with pytest.raises(fracas.InputError, match="out of a reach"):
        fracas.sweep(build_duel(), {"blue.at": "C1,D1"}, "red attack blue")


def test_each_cell_is_the_simulation_of_its_values_with_the_same_seed():
    vary = {"red.hp": [1, 3], "blue.attack": [0, 4]}
    result = fracas.sweep(build_duel(), vary, n=60, seed=5, workers=2)
    assert [cell.result for cell in result.cells] == [
        fracas.simulate(build_duel({"hp": hp}, {"attack": attack}), 60, seed=5)
        for hp in (1, 3)
        for attack in (0, 4)
    ]


def build_imp_pack():
    pack = build_creature("imp", ["B1", "B2"], side="pack", count=2, attack=9, initiative=1)
    return build_arena(build_creature("hero", "A1", hp=99, attack=9, initiative=2), pack)


@pytest.mark.parametrize(("path", "rounds"), [("imp-1.hp", 4), ("imp.hp", 6), ("pack.hp", 6)])
def test_a_creature_a_group_or_a_side(path, rounds):
    assert fracas.sweep(build_imp_pack(), {path: [3]}, n=1).cells[0].result.mean_rounds == rounds


def test_how_many():
    cells = fracas.sweep(build_imp_pack(), {"imp.count": "1..4", "imp.hp": [2]}, n=1).cells
    assert [cell.result.mean_rounds for cell in cells] == [2, 4, 6, 8]


def test_until_halves_a_long_range():
    # Red must land `hp` blows before blue lands one, so it wins (2/3) × (1/3)^(hp − 1).
    result = fracas.sweep(build_duel(), {"blue.hp": "1..30"}, exact=True, until=("red", 0.07))
    assert (result.until.value, result.until.reached) == (3, True)
    assert result.until.rate == approx(2 / 27)
    assert len(result.cells) < 9


def test_until_finds_a_rate_that_only_the_middle_of_the_range_reaches():
    def choose_tactics_by_hp(scene, actor):
        return "basic" if 10 <= actor.sheet.hp <= 20 else None

    settings = {"n": 5, "until": ("red", 1.0), "tactics": {"red": choose_tactics_by_hp}}
    result = fracas.sweep(build_duel(attack=50), {"red.hp": "1..30"}, **settings).until
    assert (result.reached, result.rate) == (True, 1)
    assert 10 <= result.value <= 20


def test_until_says_when_the_range_falls_short():
    result = fracas.sweep(build_duel(), {"blue.hp": "1..30"}, n=200, until=("red", 0.9)).until
    assert (result.value, result.reached) == (1, False)


def test_a_saved_fight_varies_options_but_not_sheets():
    fight = fracas.start(build_duel(), seed=1)
    fight.act("gm set blue dex=3")
    assert list_hit_faces(fracas.sweep(fight, {"options.dc_base": "9,10"}, "red attack blue")) == [
        8,
        7,
    ]
    with pytest.raises(fracas.InputError, match="has begun"):
        fracas.sweep(fight, {"red.hp": "1..3"})


@pytest.mark.parametrize(
    ("vary", "settings", "message"),
    [
        ({"reed.str": "1"}, {}, "did you mean 'red'"),
        ({"red.atack": "1"}, {}, "did you mean 'attack'"),
        ({"red.weapons.swrd.damage": "1"}, {}, "did you mean 'sword'"),
        ({"red.hp.max": "1"}, {}, "plain value"),
        ({"options.dc_bass": "1"}, {}, "did you mean 'dc_base'"),
        ({"str": "1"}, {}, "not a path"),
        ({"red.": "1"}, {}, "not a path"),
        ({"red.id": "x"}, {}, "id cannot vary"),
        ({"action.bonus": "1"}, {}, "action"),
        ({"bonsu": "1"}, {"action": "red attack blue"}, "did you mean 'bonus'"),
        ({"red.hp": "5,0,6"}, {}, "red.hp=0"),
        ({"red.shield": "none,wooden"}, {}, "red.shield=wooden"),
        ({"red.count": "0..2"}, {}, "red.count=0.*two sides"),
        ({"red.hp": ""}, {}, "at least one"),
        ({"red.hp": "1..x"}, {}, "not a range"),
        ({"red.hp": "1..5:0"}, {}, "cannot be 0"),
        ({"red.hp": "1..999999"}, {}, "over 2,500"),
        ({"red.hp": "1..100", "blue.hp": "1..100"}, {}, "10,000 cells"),
        ({"red.hp": "1..100"}, {"n": 10**6}, "over the limit"),
        ({"red.hp": "1", "Red.HP": "2"}, {}, "twice"),
        ({"red.hp": "1", "red.str": "1", "red.dex": "1"}, {}, "1 or 2 paths"),
        ({"red.hp": "1"}, {"until": ("reds", 0.5)}, "did you mean 'red'"),
        ({"red.hp": "1"}, {"until": ("red", 70)}, "from 0 to 1"),
        ({"red.hp": "1", "red.str": "1"}, {"until": ("red", 0.5)}, "one path"),
    ],
)
def test_faults_are_refused_before_any_work(vary, settings, message):
    with pytest.raises(fracas.InputError, match=message):
        fracas.sweep(build_duel(), vary, progress=lambda *_: pytest.fail("it began"), **settings)
