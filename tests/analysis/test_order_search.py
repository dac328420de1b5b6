"""Order search adopts what the planner cannot see, nothing from noise, and the same every time."""

from itertools import count

import pytest
from analysis.arena import RITUAL_SENTENCE, build_ritual_duel

import fracas
from fracas.analysis.reports.orders import format_adopted_orders
from fracas.analysis.reports.tables import list_order_notes
from fracas.analysis.simulation.order_search import candidates, race, search
from fracas.analysis.simulation.order_search.trials import TrialSeries, WorkMeter
from fracas.analysis.simulation.spec import SimulationSpec

pytestmark = pytest.mark.order_search

ADOPTED = {"mira": ["prefer:ritual"]}


@pytest.fixture(autouse=True)
def reduce_budget(monkeypatch):
    monkeypatch.setattr(search, "SMALL_BUDGET", 1_000)


def build_spec(data, **fields):
    return SimulationSpec(fracas.load(data), **fields)


def list_candidate_orders(spec, side="party"):
    baseline = TrialSeries(spec, {}, WorkMeter(None))
    results = [baseline.get_result(number) for number in range(4)]
    return {candidate.order for candidate in candidates.list_candidates(spec, side, {}, results)}


def test_a_delayed_payoff_is_adopted_and_reported():
    encounter = fracas.load(build_ritual_duel())
    alone = fracas.simulate(encounter, 40, order_search=False)
    assert (alone.adopted_orders, alone.wins["party"] < 0.2) == ({}, True)
    result = fracas.simulate(encounter, 40)
    assert result.adopted_orders == result.to_data()["adopted_orders"] == ADOPTED
    assert result.wins["party"] > 0.9
    assert RITUAL_SENTENCE in fracas.report(result)
    ordered = fracas.simulate(encounter, 40, tactics={"mira": "prefer:ritual"}, order_search=False)
    assert ordered.combatants == result.combatants


def test_a_replay_plays_the_adopted_orders():
    rows = []
    fracas.simulate(build_ritual_duel(), 3, seed=5, rows=rows.extend)
    events = fracas.replay(build_ritual_duel(), 3, seed=5)
    assert str(events[-1]) == f"The fight is decided: {rows[2]['winner']} won"
    assert (events[-2].round, rows[2]["winner"]) == (rows[2]["rounds"], "party")
    assert "wild won" in str(fracas.replay(build_ritual_duel(), 3, seed=5, order_search=False)[-1])


def test_a_repeated_call_plays_no_trial(monkeypatch):
    encounter = fracas.load(build_ritual_duel())
    fracas.simulate(encounter, 1)
    monkeypatch.delattr(TrialSeries, "get_result")
    assert fracas.simulate(encounter, 2, seed=9).adopted_orders == ADOPTED
    assert fracas.simulate(encounter, 2, tactics="basic").adopted_orders == {}


def test_a_stopped_search_adopts_nothing_and_is_not_cached():
    encounter, calls = fracas.load(build_ritual_duel()), count()
    result = fracas.simulate(encounter, 5, stop=lambda: next(calls) > 30)
    assert (result.stopped, result.fights, result.adopted_orders) == (True, 0, {})
    assert fracas.simulate(encounter, 1).adopted_orders == ADOPTED


def test_exact_odds_play_the_planner_alone():
    assert fracas.fight_odds(build_ritual_duel(hp=9), round_limit=3).wins["party"] == 0


def test_a_saved_fight_is_searched_from_its_position():
    with fracas.start(build_ritual_duel(), seed=1) as fight:
        assert fracas.simulate(fight, 1).adopted_orders == ADOPTED
        fight.act("gm set mira pools.verses=0")
        assert fracas.simulate(fight, 1).adopted_orders == {}


@pytest.mark.parametrize(
    "orders", [{"never": ["ritual"]}, {"prefer": ["sword"]}, {"conserve": ["use"]}]
)
def test_no_candidate_contradicts_an_order_of_the_user(orders):
    assert "prefer:ritual" in list_candidate_orders(build_spec(build_ritual_duel()))
    assert "prefer:ritual" not in list_candidate_orders(
        build_spec(build_ritual_duel(orders=orders))
    )


def test_a_movement_order_of_the_user_stands():
    spec = build_spec(build_ritual_duel(), tactics_specs={"mira": "movement:hold"})
    assert not [order for order in list_candidate_orders(spec) if order.startswith("movement:")]
    assert "movement:advance" in list_candidate_orders(spec, "wild")


def test_numbered_creatures_with_different_sheets_have_their_own_candidates():
    data = build_ritual_duel(id="monk-2") | {"map": {"rows": "..."}}
    data["combatants"].insert(0, data["combatants"][0] | {"id": "monk-1", "at": "C1", "feats": []})
    spec = build_spec(data)
    assert "prefer:ritual" in list_candidate_orders(spec)
    assert {"focus:monk-1", "focus:monk-2"} < list_candidate_orders(spec, "wild")


def test_only_the_planner_takes_orders():
    for tactics in ("basic", lambda scene, actor: "smart"):
        spec = build_spec(build_ritual_duel(), tactics_specs={"mira": tactics})
        assert [creature.id for creature in candidates.list_searchable_creatures(spec)] == ["ogre"]


def test_the_confirming_test_seldom_passes_an_order_with_no_effect():
    """The two weapons have one distribution but separate dice, so every difference is noise."""
    weapons = [{"id": "axe", "damage": "1d4+1d8"}, {"id": "sword", "damage": "1d8+1d4"}]
    data = build_ritual_duel(feats=[], hp=12, weapons=weapons)
    data["combatants"][1]["hp"] = 8
    spec, meter = build_spec(data), WorkMeter(None)
    baseline, series = (TrialSeries(spec, {"mira": [f"prefer:{w['id']}"]}, meter) for w in weapons)
    candidate = candidates.Candidate("party", ("mira",), "prefer:sword")
    samples = [race.PairedSample(candidate, series, baseline, 100 * run) for run in range(20)]
    assert sum(race.confirm_gain(sample, 0.04, meter, 400) for sample in samples) <= 1
    assert any(sample.mean for sample in samples)
    assert fracas.simulate(data, 1).adopted_orders == {}


def test_a_stalemate_is_no_gain():
    spec = build_spec(build_ritual_duel(), tactics_specs={"mira": lambda *_: None}, round_limit=1)
    result = TrialSeries(spec, {}, WorkMeter(None)).get_result(0)
    assert (result.winner, result.compute_margin("party")) == (None, -1)


def test_a_comparison_tries_what_was_varied_whatever_the_budget(monkeypatch):
    monkeypatch.setattr(search, "SMALL_BUDGET", 0)
    assert fracas.simulate(build_ritual_duel(), 1).adopted_orders == {}
    change = fracas.compare(build_ritual_duel(feats=[]), build_ritual_duel(), 30)
    assert (change.a.adopted_orders, change.b.adopted_orders) == ({}, ADOPTED)
    assert (change.wins["party"].low > 0.5, change.never_used) == (True, [])
    assert list_order_notes(change) == [f"In B, t{RITUAL_SENTENCE[1:]}"]
    plain = fracas.compare(build_ritual_duel(feats=[]), build_ritual_duel(), 5, order_search=False)
    assert plain.never_used == ["ritual"]


def test_a_variant_tries_the_orders_that_another_adopted(monkeypatch):
    find_orders = search.OrderSearch.find_orders

    def miss_in_second_cell(self, stop):
        is_missed = self.spec.start.creatures["ogre"].hp == 70 and not self.shared
        return {} if is_missed else find_orders(self, stop)

    monkeypatch.setattr(search.OrderSearch, "find_orders", miss_in_second_cell)
    result = fracas.sweep(build_ritual_duel(), {"ogre.hp": [60, 70]}, n=2)
    assert [cell["adopted_orders"] for cell in result.to_data()["cells"]] == [ADOPTED] * 2


def test_workers_adopt_the_same_orders(monkeypatch):
    monkeypatch.undo()  # Workers have the real budget.
    vary = {"mira.feats": [["ritual"]], "ogre.hp": [1, 2, 60]}
    serial, parallel = (fracas.sweep(build_ritual_duel(), vary, n=4, workers=n) for n in (1, 2))
    assert serial.to_data() == parallel.to_data()
    assert [cell.sample.adopted_orders for cell in parallel.cells] == [{}, {}, ADOPTED]


def test_each_fight_of_an_adventure_has_its_own_orders():
    first, second = build_ritual_duel(hp=60), build_ritual_duel()
    first["combatants"][1]["hp"] = 1
    second["combatants"] = [second["combatants"][1] | {"hp": 99, "attack": 9}]
    settings = {"then": [second], "side": "party"}
    result = fracas.simulate(first, 4, **settings)
    assert [stage.adopted_orders for stage in result.stages] == [{}, ADOPTED]
    assert (result.adopted_orders, result.wins["party"]) == (ADOPTED, 1)
    assert "party won" in str(fracas.replay(first, 1, **settings)[-1])


def test_orders_are_described_by_side_group_and_name():
    sheet = {"hp": 5, "weapons": [{"id": "sword", "damage": 1}]}
    combatants = [
        {"id": "mira", "name": "Mira Vane", "side": "party", "at": "A1", **sheet},
        {"id": "tor", "side": "party", "at": "A2", **sheet},
        {"id": "moor-hound", "count": 2, "side": "wild", "at": ["D1", "D2"], **sheet},
    ]
    scene = build_spec({"ruleset": "dodge-parry", "combatants": combatants}).start
    adopted = {
        "mira": ["focus:moor-hound", "never:power-attack", "conserve:rage", "never:sling"],
        "tor": ["focus:moor-hound"],
        "moor-hound-1": ["movement:keep-distance", "focus:mira"],
        "moor-hound-2": ["movement:keep-distance", "focus:mira"],
    }
    assert format_adopted_orders(adopted, scene) == (
        "Trial fights found better tactics: each creature of the party side attacks any moor hound "
        "first; Mira Vane never uses Power attack or Sling and saves Rage until it is needed; "
        "each moor hound keeps its distance and attacks Mira Vane first."
    )
    assert format_adopted_orders({}, scene) == ""
