import gc
import os
import subprocess
import sys
import threading
import tracemalloc

import pytest
from analysis.arena import build_arena, build_creature, build_duel, build_walled_duel, do_nothing
from pytest import approx

import fracas
from fracas.analysis.simulation import workers
from fracas.engine.ruleset import list_ruleset_names
from fracas.engine.state.totals import Totals


def test_rates_agree_with_the_odds_by_hand():
    result = fracas.simulate(build_duel(), 3000)
    assert result.wins["red"] == approx(2 / 3, abs=0.03)
    assert result.mean_rounds == approx(4 / 3, abs=0.04)
    assert result.attacks / 3000 == approx(2, abs=0.08)
    assert result.combatants["blue"].down.value == result.wins["red"]


def test_intervals_cover_the_truth_about_95_times_in_100():
    encounter = fracas.load(build_duel())
    spans = [fracas.simulate(encounter, 40, seed=seed).intervals["red"] for seed in range(200)]
    assert 180 <= sum(low <= 2 / 3 <= high for low, high in spans) <= 198


def test_a_fight_without_chance_is_counted_to_the_point():
    data = fracas.simulate(build_duel({"hp": 20}, {"hp": 10}, attack=9, damage="4"), 5).to_data()
    assert data["wins"] == {"red": 1, "blue": 0}
    assert (data["rounds"], data["attacks"], data["first_win"]) == ({"3": 1}, 25, {"red": 1})
    red, blue = data["combatants"].values()
    assert (red["dealt"], red["taken"], red["down"]) == ({"12": 1}, {"8": 1}, 0)
    assert (blue["mean_dealt"], blue["mean_taken"], blue["down"]) == (8, 12, 1)
    assert data["falls"] == {"red": {}, "blue": {"B1": 1}}


def test_the_round_limit_makes_a_stalemate_a_draw():
    result = fracas.simulate(build_walled_duel(), 3, round_limit=7)
    assert (result.draw, result.stalemate, result.mean_rounds) == (1, 1, 7)
    events = fracas.replay(build_walled_duel(), 1, round_limit=7)
    assert "draw" in events[-1].text
    assert events[-2].text.startswith("Round 7:")


@pytest.mark.parametrize("ruleset", list_ruleset_names())
def test_workers_and_replays_give_the_same_fights(ruleset):
    alone = fracas.simulate(fracas.example(ruleset), 6, seed=3)
    assert fracas.simulate(alone.spec.encounter, 6, seed=3, workers=2) == alone
    stories = [fracas.replay(alone.spec.encounter, number, seed=3) for number in range(1, 7)]
    for side, rate in alone.wins.items():
        assert sum(story[-1].text.endswith(f"{side} won") for story in stories) / 6 == rate
    for number in range(1, 7):
        plain, output = Totals(), Totals()
        alone.spec.run_fight(number, listener=plain)
        alone.spec.run_fight(number, explained=True, listener=output)
        assert plain.attacks
        assert (plain.attacks, plain.dealt, plain.taken) == (
            output.attacks,
            output.dealt,
            output.taken,
        )


def test_precision_stops_at_the_same_fight_for_any_workers():
    result = fracas.simulate(build_duel(), precision=0.03)
    assert all(high - low <= 0.06 for low, high in result.intervals.values())
    assert result.fights < 1.2 * 1.96**2 * (2 / 9) / 0.03**2
    assert fracas.simulate(build_duel(), precision=0.03, workers=3) == result
    plain = fracas.simulate(
        build_duel(), result.fights
    )  # The same fights, with their luck left in.
    assert (plain.combatants, plain.rounds) == (result.combatants, result.rounds)
    assert fracas.simulate(build_duel(), 150, precision=0.001).fights == 150


def test_seeds_differ():
    results = [
        fracas.simulate(build_duel(hp=9, damage="1d6"), 30, seed=seed) for seed in (1, -1, 2)
    ]
    assert len({repr(result.combatants) for result in results}) == 3


def test_results_do_not_depend_on_the_hash_seed():
    code = "import fracas as f; print(f.simulate(f.example('dodge-parry'), 10).to_data())"
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": n}
        )
        for n in "12"
    }
    assert len(outputs) == 1


@pytest.mark.parametrize("workers", [1, 2])
def test_a_stopped_run_is_the_first_so_many_fights(workers):
    seen = [0]
    hooks = {"progress": lambda done, _: seen.append(done), "stop": lambda: seen[-1] > 50}
    part = fracas.simulate(build_duel(), 10**8, workers=workers, **hooks)
    assert part.stopped and part.fights == seen[-1]
    assert part.to_data() == fracas.simulate(build_duel(), part.fights).to_data() | {
        "stopped": True
    }


def test_a_run_stopped_at_once_claims_nothing():
    result = fracas.simulate(build_duel(), stop=lambda: True)
    assert (result.fights, result.intervals["red"]) == (0, (0, 1))
    assert "0 fights" in fracas.report(result)


def test_a_tiny_run_starts_no_processes(monkeypatch):
    monkeypatch.setattr(workers, "open_process_pool", None)
    assert fracas.simulate(build_duel(), 20, workers=None).fights == 20


def test_memory_does_not_grow_with_the_fights():
    encounter = fracas.load(build_duel())

    def measure_retained_bytes(fights):
        tracemalloc.start()
        result = fracas.simulate(encounter, fights)
        gc.collect()
        size = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        assert result.fights == fights
        return size

    measure_retained_bytes(50)
    assert measure_retained_bytes(2000) < measure_retained_bytes(200) + 8_000


def test_from_a_saved_fight_which_is_left_as_it_was(tmp_path):
    path = tmp_path / "duel.fight"
    with fracas.start(build_duel(hp=5, attack=9), path, seed=1) as fight:
        fight.act("gm set red hp=2")
    before = path.read_bytes()
    result = fracas.simulate(path, 4)
    assert (result.wins["blue"], result.mean_rounds) == (1, 2)
    assert path.read_bytes() == before


def test_the_round_limit_counts_from_the_present_round():
    fight = fracas.start(build_walled_duel(), seed=1)
    for name in ("red", "blue") * 4:
        fight.act(f"{name} end")
    assert fracas.simulate(fight, 1, round_limit=3).mean_rounds == 7


def test_a_suspended_action_keeps_its_dice_and_rolls_the_rest():
    fight = fracas.start(build_duel({"damage": "1d4"}, {"hp": 4, "attack": 9}), seed=1)
    fight.act("red attack blue", dice=[20], ask_dice=True)
    assert fight.question.dice == (4,)
    # The hit stands, so red wins on a 4. Rolling the attack again would halve that.
    assert fracas.simulate(fight, 1000).wins["red"] == approx(1 / 4, abs=0.04)
    assert fracas.replay(fight, 1)[1].dice == (20,)
    assert "waiting for an answer" in fracas.fight_odds(fight, n=10).reason


def test_the_narrower_choice_of_tactics_wins():
    pair = [build_creature(f"imp-{n}", f"A{n}", side="imps", attack=9) for n in (1, 2)]
    fight = build_arena(*pair, build_creature("post", "B1", hp=3))
    for key, dealt in (("imp-2", [0, 3]), ("imp", [2, 1]), ("imps", [2, 1])):
        records = fracas.simulate(fight, 1, tactics={key: "basic", "*": do_nothing}).combatants
        imps = [records[name].mean_dealt for name in ("imp-1", "imp-2")]
        assert imps == dealt or (imps[::-1] == dealt and key != "imp-2")


def test_a_function_at_the_top_of_a_module_runs_on_workers():
    assert (
        fracas.simulate(build_duel(), 20, tactics={"red": do_nothing}, workers=2).wins["blue"] == 1
    )


LOCK = threading.Lock()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (
            {"tactics": lambda scene, actor: "red attack blue"},
            r"fight \d+, round 1: .*red.*dp.turn",
        ),
        ({"tactics": lambda scene, actor: "blue end"}, "not an action of red"),
        ({"tactics": lambda scene, actor: "red dance"}, "no verb 'dance'"),
        ({"tactics": lambda scene, actor: 3}, "not int"),
        ({"tactics": lambda scene, actor, lock=LOCK: None, "workers": 2}, "cannot be sent"),
        ({"tactics": "smort"}, "did you mean 'smart'"),
        ({"tactics": {"reed": "basic"}}, "did you mean 'red'"),
        ({"tactics": 3}, "a name or a function"),
        ({"n": 0}, "number of fights"),
        ({"n": 10**10}, "number of fights"),
        ({"workers": 0}, "workers"),
        ({"precision": 0}, "precision"),
        ({"precision": float("nan")}, "precision"),
        ({"round_limit": 0}, "round limit"),
    ],
)
def test_bad_settings_are_explained(settings, message):
    with pytest.raises(fracas.InputError, match=message):
        fracas.simulate(build_duel(), **settings)


def test_one_side_is_no_fight():
    with pytest.raises(fracas.InputError, match="two sides"):
        fracas.simulate(build_duel(side="friends"))
