"""Every name in `documented/`, which lists what a released manual shows, still exists."""

import inspect
import json
import pkgutil
import re
import shlex
from annotationlib import Format, get_annotations
from contextlib import suppress
from pathlib import Path
from unittest.mock import MagicMock

import pytest
import yaml
from released.encounters import DUEL, STAT_BLOCK
from typer.main import get_command
from web.tables import RunningTable

import fracas
from fracas import dice, testing
from fracas.cli import app, main
from fracas.web.app import build_app

ATTACK = "mira attack orc"


def read_record(name):
    return yaml.safe_load((Path(__file__).parent / "documented" / f"{name}.yaml").read_bytes())


@pytest.fixture(scope="module")
def results():
    """Objects that have no exported class, or that set attributes on the instance."""
    odds, simulation = fracas.odds(DUEL, ATTACK), fracas.simulate(DUEL, 5)
    advice = fracas.advise(DUEL, "mira")
    sweep = fracas.sweep(DUEL, {"mira.str": [0, 9]}, n=5, until=("party", 0.5))
    with fracas.start(DUEL, seed=1) as fight:
        fight.act(ATTACK, dice=[20, 1])
        yield {
            "FileError()": fracas.FileError([]),
            "IllegalAction()": fracas.IllegalAction("rule", "reason"),
            "advise()": advice,
            "advise().choices[]": advice.choices[0],
            "cases()[]": testing.cases("saga")[0],
            "choices()": fracas.choices(DUEL, "mira"),
            "compare()": fracas.compare(DUEL, DUEL, 5),
            "fight_odds()": fracas.fight_odds(DUEL, round_limit=1),
            "import_stat_blocks()": fracas.import_stat_blocks("saga", STAT_BLOCK),
            "odds()": odds,
            "odds().targets[]": odds.targets["orc"],
            "parse().distribution": dice.parse("2d6").distribution,
            "simulate()": simulation,
            "simulate().combatants[]": simulation.combatants["orc"],
            "simulate().combatants[].down": simulation.combatants["orc"].down,
            "start()": fight,
            "start().log()[]": fight.log()[0],
            "start().scene": fight.scene,
            "start().scene.table": fight.scene.table,
            "sweep()": sweep,
            "sweep().until": sweep.until,
        }


def list_missing_members(results):
    """Return each recorded member that is absent, or that lacks or reorders its parameters."""
    missing = []
    for path, entries in read_record("python").items():
        owner = results[path] if path in results else pkgutil.resolve_name(path)
        members = set(dir(owner))
        for base in getattr(owner, "__mro__", ()):
            members.update(get_annotations(base, format=Format.FORWARDREF))
            members.update(getattr(base, "__static_attributes__", ()))
        for entry in entries.split():
            name, *expected = re.findall(r"\w+", entry)
            if name not in members:
                missing.append(f"{path}.{name}")
            elif expected:
                parameters = inspect.signature(getattr(owner, name)).parameters
                if [parameter for parameter in parameters if parameter in expected] != expected:
                    missing.append(f"{path}.{entry}")
    return missing


def list_missing_keys(document, keys_by_path):
    """Return the recorded keys that no object at their path in `document` has."""
    missing = []
    for path, keys in keys_by_path.items():
        nodes = [document]
        for step in re.findall(r"\[]|[^.[]+", path):
            if step == "[]":
                nodes = [item for node in nodes for item in node]
            elif step == "*":
                nodes = [value for node in nodes for value in node.values()]
            else:
                nodes = [node[step] for node in nodes if node.get(step)]
        present = {key for node in nodes if node for key in node}
        missing += [f"{path.rstrip('.')}.{key}" for key in keys.split() if key not in present]
    return missing


def list_missing_words(record_name, words_by_owner):
    return [
        f"{owner} {word}"
        for owner, words in read_record(record_name).items()
        for word in words.split()
        if word not in words_by_owner.get(owner, ())
    ] + [owner for owner in read_record(record_name) if owner not in words_by_owner]


def test_python_names_and_parameters(results):
    assert list_missing_members(results) == []


def test_commands_and_flags():
    flags = {
        name: [flag for param in command.params for flag in (*param.opts, *param.secondary_opts)]
        for name, command in get_command(app).commands.items()
    }
    assert list_missing_words("commands", flags) == []


def test_routes_and_request_fields(tmp_path):
    store = MagicMock(folder=tmp_path, directory=tmp_path)
    schema = build_app(MagicMock(), store, MagicMock(), MagicMock()).openapi()
    fields = {}
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            names = [parameter["name"] for parameter in operation.get("parameters", ())]
            if body := operation.get("requestBody"):
                model = body["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
                names += schema["components"]["schemas"][model]["properties"]
            fields[f"{method.upper()} {path[1:]}"] = names
    assert list_missing_words("routes", fields) == []


def test_json_keys_of_commands(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("duel.json").write_text(json.dumps(DUEL), encoding="utf-8")
    Path("faulty.json").write_text(json.dumps(DUEL | {"combatant": []}), encoding="utf-8")
    Path("guard.txt").write_text(STAT_BLOCK, encoding="utf-8")
    missing = []
    for line, keys_by_path in read_record("command_output").items():
        with suppress(SystemExit):
            main([*shlex.split(line), "--json"])
        document = json.loads(capsys.readouterr().out)
        missing += [f"{line}: {key}" for key in list_missing_keys(document, keys_by_path)]
    assert missing == []


def test_json_keys_of_routes(tmp_path):
    table, missing = RunningTable(tmp_path, DUEL), []
    try:
        for route, keys_by_path in read_record("route_output").items():
            document = table.gm.http.get(f"api/{route}").json()
            missing += [f"{route}: {key}" for key in list_missing_keys(document, keys_by_path)]
    finally:
        table.stop()
    assert missing == []


def test_a_removed_member_and_a_renamed_parameter_are_reported(results, monkeypatch):
    monkeypatch.delattr(fracas.Fight, "verify")
    monkeypatch.setattr(fracas, "open_fight", lambda file: None)
    assert list_missing_members(results) == ["fracas.open_fight(path)", "fracas.Fight.verify"]


def test_a_removed_json_key_is_reported():
    document = {"marks": [{"at": "A1"}], "targets": {"orc": {"hit": 1}}}
    record = {".": "marks seed", ".marks[]": "at value", ".targets.*": "hit down"}
    assert list_missing_keys(document, record) == [".seed", ".marks[].value", ".targets.*.down"]
