"""Seeded fights under basic tactics give the dice and states that the first release gave."""

import json
from functools import cache
from pathlib import Path

import pytest
import yaml
from released import recording

import fracas

HERE = Path(__file__).parent
NAMES = sorted(file.stem for file in HERE.glob("fights/*.jsonl"))
CORRECTED = yaml.safe_load((HERE / "corrected.yaml").read_text(encoding="utf-8"))
ADVICE = "If a corrected rule is the cause, say so in tests/released/corrected.yaml."
each_recording = pytest.mark.parametrize("name", NAMES)


@cache
def read_recording(name):
    """The encounter's data, each seed's commands, and each seed's simulated outcome."""
    text = (HERE / "fights" / f"{name}.jsonl").read_text(encoding="utf-8")
    source, *lines = map(json.loads, text.splitlines())
    played, simulated = {}, {}
    for kind, seed, *rest in lines:
        if kind == "played":
            played.setdefault(seed, []).append(rest)
        else:
            simulated[seed] = rest[0]
    return source, played, simulated


def is_unchanged(then, now):
    """Whether a value is as it was, apart from fields that its records have gained."""
    if isinstance(then, dict) and isinstance(now, dict):
        return all(key in now and is_unchanged(value, now[key]) for key, value in then.items())
    if isinstance(then, list) and isinstance(now, list):
        return len(then) == len(now) and all(map(is_unchanged, then, now, strict=False))
    return then == now


def find_first_difference(encounter, seed, commands):
    """Where a fight played now first leaves its recording, in words; None if it never does."""
    expected, last_seen = {}, {}
    playing = recording.iter_commands(encounter, seed)
    for number, (command, dice, draws, changes) in enumerate(commands):
        fight, command_now, dice_now = next(playing)
        expected |= changes
        differences = [("dice", dice, dice_now), ("dice so far", draws, fight.moment["draws"])]
        holders = recording.get_records(fight)
        for key, then in expected.items():
            holder, _, field = key.rpartition(".")
            now = getattr(holders.get(holder), field, "(no such field)")
            if key in changes or now != last_seen[key]:
                differences.append((key, then, recording.to_json(now)))
                last_seen[key] = now
        if wrong := [
            f"\n  {k}: was {a}, is {b}" for k, a, b in differences if not is_unchanged(a, b)
        ]:
            now = "" if command_now == command else f" (now {command_now!r})"
            return f"seed {seed}, command {number}, {command!r}{now}:{''.join(wrong)}"
    return None


def list_corrections(name, kind):
    return [entry for entry in CORRECTED.get(name) or () if kind in entry]


@each_recording
def test_played(name):
    source, played, _ = read_recording(name)
    encounter, result = fracas.load(source), []
    for seed, commands in played.items():
        ends = [
            entry["from"] for entry in list_corrections(name, "played") if entry["played"] == seed
        ]
        result.append(find_first_difference(encounter, seed, commands[: min(ends, default=None)]))
    if any(result):
        pytest.fail("\n".join([*filter(None, result), ADVICE]), pytrace=False)


@each_recording
def test_simulated(name):
    source, _, simulated = read_recording(name)
    encounter = fracas.load(source)
    corrected = {
        seed for entry in list_corrections(name, "simulated") for seed in entry["simulated"]
    }
    result = [
        f"seed {seed}:\n  was {then}\n  is  {now}"
        for seed, then in simulated.items()
        if seed not in corrected and (now := recording.simulate_outcome(encounter, seed)) != then
    ]
    if result:
        hint = "fracas.replay(encounter, 1, seed=SEED) explains one; the encounter is on line 1."
        pytest.fail("\n".join([*result, hint, ADVICE]), pytrace=False)


def test_each_correction_names_its_rule_and_its_reason():
    assert sorted(CORRECTED) == NAMES
    for name, entries in CORRECTED.items():
        for entry in entries or ():
            assert entry["rule"] in fracas.load(read_recording(name)[0]).ruleset.rules_by_id
            assert entry["why"]


def test_a_changed_rule_is_caught_where_it_first_matters():
    source, played, simulated = read_recording("dodge-parry-example")
    changed = fracas.load(source | {"options": source["options"] | {"dc_base": 99}})
    first_hit = next(
        number
        for number, (_, _, _, changes) in enumerate(played[1])
        if number and any(key.endswith(".hp") for key in changes)
    )
    assert find_first_difference(changed, 1, played[1]).startswith(f"seed 1, command {first_hit},")
    assert recording.simulate_outcome(changed, 1) != simulated[1]


def test_only_added_fields_are_ignored():
    assert is_unchanged([{"name": "prone"}], [{"name": "prone", "stacks": 1}])
    assert not is_unchanged([{"name": "prone"}], [{"stacks": 1}])
    assert not is_unchanged([{"name": "prone"}], [{"name": "prone"}, {"name": "dazed"}])
