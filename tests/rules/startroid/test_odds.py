"""Exact odds, against arithmetic and icepool."""

from fractions import Fraction

import icepool
import pytest
from common import to_distribution
from rules.startroid.firing_range import (
    build_blue_sheet,
    build_bonus,
    build_encounter,
    define_power,
)

import fracas

rule = pytest.mark.rule
cases = pytest.mark.parametrize


def compute_odds(action="a attack b", *args, **kwargs):
    result = fracas.odds(build_encounter(*args, **kwargs), action)
    assert result.exact
    return result.targets


@rule("st.multiple", "st.damage", "st.cm")
def test_two_shots_through_cover():
    sheet = define_power(attacks=2, damage="2[W]") | {"dex": 1}
    b = compute_odds(
        "a attack b power=p", sheet, {"str": 6}, gun={"damage": "2+1d6"}, rows=["..%..."]
    )["b"]
    shot = (2 @ icepool.d6 + 5).map(lambda total: max(1, total // 2 - 6))
    assert (b.hit, b.damage) == (1, to_distribution(2 @ shot))


@rule("st.critical", "st.turn")
def test_life_points_lost():
    b = compute_odds("a attack b", {}, {"hp": 4, "life": 5}, gun={"damage": "1d6", "crit": 19})["b"]
    lost = icepool.map(
        lambda d, c: min(5, d) if c >= 19 else max(0, d - 4), icepool.d6, icepool.d20
    )
    assert b.tallies["life_lost"] == to_distribution(lost)
    assert b.means["mean_life_lost"] == lost.mean()
    assert b.down == Fraction(1, 10) * Fraction(2, 6)
    assert b.conditions["exhausted"] == Fraction(9, 10) * Fraction(3, 6)


@rule("st.ongoing", "st.ongoing-details")
@cases(
    "sheet, total",
    [
        ({}, Fraction(5, 2) * Fraction(20, 11)),
        ({"int": 2}, Fraction(1 + 1 + 1 + 2, 4) * Fraction(20, 11)),
        ({"bonuses": [build_bonus("save", 9)]}, Fraction(5, 2)),
        ({"bonuses": [build_bonus("save", -10)]}, Fraction(5, 2) * 20),
        ({"bonuses": [build_bonus("save", -11)]}, 90 + 10),
        ({"hp": 1, "life": 1}, 0),
    ],
)
def test_the_expected_total_of_ongoing_damage(sheet, total):
    gun = {"ongoing": {"damage": "1d4", "type": "acid"}}
    assert compute_odds("a attack b", {}, sheet, gun=gun)["b"].to_data()["mean_ongoing"] == float(
        total
    )


@rule("st.area-rolls", "st.burst")
def test_a_burst_over_eight_stays_exact():
    squares = ["C2", "C3", "C4", "D2", "D4", "E2", "E3", "E4"]
    crowd = [
        build_blue_sheet(f"t{n}", at, hp=9, life=3, str=n, leader=True)
        for n, at in enumerate(squares)
    ]
    gun = {"kind": "area", "area": {"burst": 1}, "damage": "3d6", "crit": 20}
    targets = compute_odds("a attack D3", {}, {"at": "L1"}, *crowd, gun=gun)
    assert list(targets) == [creature["id"] for creature in crowd]
    for n, target in enumerate(targets.values()):
        damage = (3 @ icepool.d6 - n).clip(1, None)
        assert target.damage == to_distribution(damage)
        critical, plain = (damage.probability(">=", least) for least in (3, 12))
        assert target.down == (critical + 19 * plain) / 20


@rule("st.zero-cm")
def test_an_attack_at_cm_0_does_not_hit():
    b = compute_odds("a attack b cm=-1")["b"]
    assert (b.hit, b.damage) == (0, {0: 1})
