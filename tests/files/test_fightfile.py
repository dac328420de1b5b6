"""The fight file under kills, races and damage, and files saved in each format."""

import gc
import json
import shutil
import signal
import sqlite3
import subprocess
import sys
import zlib
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

import fracas
from fracas.cli import main
from fracas.errors import FracasError, StaleRevision
from fracas.files.fights import database
from fracas.web.services.fight_store import FightStore

FIXTURES = Path(__file__).parents[1] / "fixtures" / "fights"
PAGE = 4096
ENCOUNTER = {
    "ruleset": "dodge-parry",
    "combatants": [{"id": "a", "side": "x", "hp": 1000}, {"id": "b", "side": "y", "hp": 9}],
}

# Runs `fracas`, and kills it just before its nth SQL statement that writes. The page cache is
# tiny and a large row is written first, so that half a transaction has reached the file.
DYING = """
import os, signal, sqlite3, sys
from fracas.cli import main

left, connect = int(sys.argv.pop(1)), sqlite3.connect

class Dying(sqlite3.Connection):
    writing = False

    def execute(self, sql, *values):
        global left
        self.writing |= sql.startswith(("DELETE", "ALTER"))
        left -= self.writing
        if not left:
            super().execute("PRAGMA cache_size = 1")
            super().execute("UPDATE entries SET events = randomblob(300000)")
            os.kill(os.getpid(), signal.SIGKILL)
        return super().execute(sql, *values)

sqlite3.connect = lambda *args, **more: connect(*args, **more, factory=Dying)
main()
"""


@pytest.fixture
def path(tmp_path):
    with fracas.start(ENCOUNTER, seed=1) as fight:
        for _ in range(30):
            fight.act("gm damage a 1")
        fight.save(tmp_path / "a.fight")
    return tmp_path / "a.fight"


def read_hp(path):
    with fracas.open_fight(path) as fight:
        fight.verify()
        return fight.state()["combatants"]["a"]["hp"]


def test_an_unsaved_fight_needs_no_close(recwarn):
    gc.collect()  # Earlier tests may have left other resources open.
    recwarn.clear()
    fracas.start(ENCOUNTER, seed=1)
    gc.collect()
    assert not recwarn.list


def kill_process_at_statement(statement, path):
    command = [sys.executable, "-c", DYING, str(statement), "act", path, "gm damage a 100"]
    assert subprocess.run(command, stdout=subprocess.DEVNULL).returncode == -signal.SIGKILL
    assert Path(f"{path}-journal").exists()


@pytest.mark.parametrize("statement", [2, 3, 4])
def test_a_kill_loses_only_the_command_in_hand(path, statement):
    before = path.read_bytes()
    kill_process_at_statement(statement, path)
    assert path.read_bytes() != before
    assert read_hp(path) == 970
    with fracas.open_fight(path) as fight:
        fight.act("gm damage a 5")
    assert read_hp(path) == 965


def test_a_killed_fights_journal_does_not_harm_a_new_fight_of_that_name(path):
    kill_process_at_statement(3, path)
    path.unlink()
    fracas.start(ENCOUNTER, path).close()
    assert read_hp(path) == 1000


def test_commands_at_once_each_count_once(path):
    script = (
        "import sys; from fracas.cli import main\n"
        "for _ in range(10):\n"
        "    try: main(['act', sys.argv[1], 'gm damage a 1'])\n"
        "    except SystemExit as stop: assert stop.code == 0"
    )
    command = [sys.executable, "-c", script, path]
    racers = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [racer.wait() for racer in racers] == [0, 0, 0]
    assert read_hp(path) == 940


def test_a_second_opening_sees_changes_and_can_refuse_to_act_on_old_news(path):
    with fracas.open_fight(path) as one, fracas.open_fight(path) as other:
        seen = other.revision
        one.undo()
        assert other.scene.creatures["a"].hp == 971
        with pytest.raises(StaleRevision):
            other.act("gm damage a 1", revision=seen)


def test_a_fight_that_stays_locked_says_so(path, monkeypatch):
    monkeypatch.setattr(database, "BUSY_TIMEOUT_SECONDS", 0.01)
    with fracas.open_fight(path) as one, fracas.open_fight(path) as other:
        with one.held(write=True), pytest.raises(FracasError, match="in use by another command"):
            other.act("gm damage a 1")
        other.act("gm damage a 2")
    assert read_hp(path) == 968


def test_held_changes_are_all_or_nothing(path):
    with fracas.open_fight(path) as fight:
        with pytest.raises(FracasError), fight.held(write=True):
            fight.act("gm damage a 100")
            fight.act("gm damage nobody 1")
        with fracas.open_fight(path) as other:
            other.act("gm damage a 1")
        assert fight.scene.creatures["a"].hp == 969


def assert_refused(path, capsys, message):
    before = path.read_bytes()
    for command in (["show"], ["act", "gm damage a 1"], ["undo"], ["log"], ["check"]):
        with pytest.raises(SystemExit) as stop:
            main([command[0], str(path), *command[1:]])
        out, err = capsys.readouterr()
        assert (stop.value.code, out) == (2, ""), err
        assert err.startswith(f"{path}: ")
        assert message in err
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("length", [0, 10, 99, PAGE, 3 * PAGE + 5, -PAGE, -1])
def test_a_truncated_file_is_refused_and_left_alone(path, capsys, length):
    path.write_bytes(path.read_bytes()[:length])
    assert_refused(path, capsys, "damaged")


@pytest.mark.parametrize("filler", [b"\0", b"\xa5"])
def test_any_overwritten_page_is_noticed(path, capsys, filler):
    sound = path.read_bytes()
    assert len(sound) > 6 * PAGE
    for start in range(0, len(sound), PAGE):
        path.write_bytes(sound[:start] + filler * PAGE + sound[start + PAGE :])
        assert_refused(path, capsys, "damaged")


def to_format_1(path):
    with closing(sqlite3.connect(path)) as db:
        for table in ("entries", "fight", "head", "picture"):
            db.execute(f"ALTER TABLE {table} DROP COLUMN checksum")
        db.execute("PRAGMA user_version = 1")


def read_format_version(path):
    return int.from_bytes(path.read_bytes()[60:64])


def format_blob(data):
    return f"x'{zlib.compress(json.dumps(data).encode()).hex()}'"


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("PRAGMA user_version = 3", "newer fight file"),
        ("PRAGMA application_id = 0", "not a fight file"),
        ("DROP TABLE head", "damaged"),
        ("ALTER TABLE entries DROP COLUMN events", "damaged"),
        ("CREATE TRIGGER t AFTER INSERT ON entries BEGIN DELETE FROM entries; END", "damaged"),
        ("DELETE FROM fight", "damaged"),
        ("DELETE FROM entries WHERE number = 3", "damaged"),
        ("UPDATE head SET entry = 31", "damaged"),
        ("UPDATE head SET revision = 'x'", "damaged"),
        ("UPDATE fight SET seed = 'x'", "damaged"),
        (f"UPDATE fight SET encounter = {format_blob([1])}", "damaged"),
        ("UPDATE entries SET moment = substr(moment, 1, 20) WHERE number = 2", "damaged"),
        ("UPDATE entries SET events = 7 WHERE number = 2", "damaged"),
        (
            f"UPDATE entries SET moment = {format_blob({'state': 1, 'pending': 0, 'draws': 0})}",
            "damaged",
        ),
        (f"UPDATE entries SET moment = {format_blob(None)}", "damaged"),
    ],
    ids=lambda value: value[:45],
)
@pytest.mark.parametrize("version", [1, 2])
def test_a_database_with_the_wrong_content_is_refused_and_left_alone(
    path, capsys, sql, message, version
):
    if version == 1:
        to_format_1(path)
    with closing(sqlite3.connect(path)) as db:
        db.executescript(sql)
    assert_refused(path, capsys, message)


def test_an_awkward_name_is_only_a_name(tmp_path):
    path = tmp_path / "50% ?mode=ro #é.fight"
    with fracas.start(ENCOUNTER, path) as fight:
        fight.act("gm damage a 1")
    assert (read_hp(path), list(tmp_path.iterdir())) == (999, [path])


@pytest.mark.parametrize("name", ["crusade", "dodge-parry", "saga", "startroid"])
def test_a_fight_saved_in_format_1_opens_and_goes_on(tmp_path, name):
    """They stand for users' files: a change that breaks one needs a migration."""
    path = shutil.copy(FIXTURES / f"{name}.fight", tmp_path)
    saved = json.loads((FIXTURES / "expected.json").read_text("utf-8"))[name]
    with fracas.open_fight(path) as fight:
        fight.verify()
        state = fight.state()
        creatures = {
            key: [combatant["at"], combatant["hp"]]
            for key, combatant in state["combatants"].items()
        }
        assert (state["round"], creatures) == (saved["round"], saved["creatures"])
        assert (fight.question and fight.question.kind) == saved["question"]
        assert fight.undo() == fight.redo() == saved["last"]
        list(fight.play_out(state["round"]))
        assert fight.decided or fight.state()["round"] == state["round"] + 1


def test_one_changed_letter_of_a_command_is_damage(path, capsys):
    path.write_bytes(path.read_bytes().replace(b"gm damage a 1", b"gm damage b 1"))
    assert_refused(path, capsys, "fails its checksum")


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE entries SET command = 'gm damage a 2' WHERE number = 9",
        "UPDATE entries SET moment = (SELECT moment FROM entries WHERE number = 2)",
        "UPDATE fight SET seed = '2'",
        "UPDATE head SET entry = 29",
        "UPDATE head SET revision = 7",
        "UPDATE picture SET image = x'0103'",
        "PRAGMA user_version = 1",
    ],
)
def test_a_change_that_still_makes_sense_is_damage_too(path, capsys, sql):
    with closing(sqlite3.connect(path)) as db:
        picture = ("image/png", b"\1\2", zlib.crc32(b"9:image/png2:\1\2"))
        db.execute("INSERT INTO picture VALUES (?, ?, ?)", picture)
        db.commit()
        assert read_hp(path) == 970
        db.executescript(sql)
    assert_refused(path, capsys, "damaged")


@pytest.mark.parametrize("change", [lambda f: f.undo(), lambda f: f.act("gm heal a 1")])
def test_an_old_fight_is_upgraded_by_its_first_change_alone(path, change):
    to_format_1(path)
    before = path.read_bytes()
    with fracas.open_fight(path) as fight, fracas.open_fight(path) as other:
        fight.verify()
        with pytest.raises(FracasError):
            fight.act("gm damage nobody 1")
        assert path.read_bytes() == before
        change(fight)
        other.act("gm damage a 100")
    assert (read_hp(path), read_format_version(path)) == (871, 2)


@pytest.mark.parametrize("statement", [3, 10])
def test_a_kill_during_an_upgrade_leaves_the_old_fight(path, statement):
    to_format_1(path)
    kill_process_at_statement(statement, path)
    assert (read_hp(path), read_format_version(path)) == (970, 1)


def test_looking_at_a_fight_that_is_being_written_keeps_its_lock(path):
    write = (
        "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')"
    )

    def is_locked():
        tried = subprocess.run([sys.executable, "-Sc", write, path], capture_output=True)
        return b"locked" in tried.stderr

    (other_name := path.with_name("b.yaml")).hardlink_to(path)
    with fracas.open_fight(path) as fight, fight.held(write=True):
        assert database.is_fight_file(path)
        fracas.open_fight(path).close()
        with pytest.raises(FracasError):
            fracas.load(other_name)
        assert [name for name, _ in FightStore(path.parent)._iter_files()] == [path]
        assert is_locked()
    assert not is_locked()


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PureWindowsPath(r"\\nas\games\a b.fight"), "file:////nas/games/a%20b.fight"),
        (PureWindowsPath(r"C:\é\50%#.fight"), "file:///C:/%C3%A9/50%25%23.fight"),
        (PurePosixPath("/a/b?.fight"), "file:///a/b%3F.fight"),
    ],
)
def test_sqlite_is_never_given_a_host(path, uri):
    assert database.build_uri(path) == uri


def test_a_fight_saved_in_format_2_opens_and_goes_on(tmp_path):
    """Ana opened a door, Bo took 7, her turn ended, and 3 damage to her was undone."""
    path = Path(shutil.copy(FIXTURES / "format-2" / "doorway.fight", tmp_path))
    assert read_format_version(path) == 2
    with fracas.open_fight(path) as fight:
        fight.verify()
        assert (fight.picture[1], fight.scene.board.is_open("door-1")) == ("image/png", True)
        assert fight.redo() == "gm damage ana 3"
        assert [creature.hp for creature in fight.scene.creatures.values()] == [17, 13]
        list(fight.play_out(1))
        assert fight.state()["round"] == 2
