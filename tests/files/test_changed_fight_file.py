"""A fight file that is deleted, moved, replaced or overwritten while it is open."""

import shutil

import pytest
from web.tables import build_duel

import fracas
from fracas.errors import FightFileChanged


@pytest.fixture
def path(tmp_path):
    return tmp_path / "duel.fight"


@pytest.fixture
def fight(path):
    """An open fight after two commands. `backup` beside it is a copy from after the first."""
    with fracas.start(build_duel(), path, seed=1) as fight:
        fight.act("gm damage orc 1")
        shutil.copy(path, path.with_name("backup"))
        fight.act("gm damage orc 2")
        yield fight


def read_damage_amounts(path):
    with fracas.open_fight(path) as fight:
        fight.verify()
        return [int(entry.command.split()[-1]) for entry in fight.log()[1:]]


def apply_damage(path, *amounts):
    with fracas.open_fight(path) as fight:
        for amount in amounts:
            fight.act(f"gm damage orc {amount}")


@pytest.mark.parametrize("replace", [shutil.move, shutil.copyfile])
@pytest.mark.parametrize("later_amounts", [[], [7], [7, 8, 9]])
def test_both_histories_survive_a_replacement(fight, path, replace, later_amounts):
    apply_damage(path.with_name("backup"), *later_amounts)
    replace(path.with_name("backup"), path)
    with pytest.raises(FightFileChanged, match=r"replaced.*duel-recovered\.fight"):
        fight.act("gm damage orc 3")
    fight.act("gm damage orc 4")
    assert fight.state()["combatants"]["orc"]["hp"] == 917 - 1 - sum(later_amounts) - 4
    assert read_damage_amounts(path) == [1, *later_amounts, 4]
    assert read_damage_amounts(path.with_name("duel-recovered.fight")) == [1, 2]


@pytest.mark.parametrize("remove", [lambda path: path.unlink(), lambda p: p.rename(f"{p}.moved")])
def test_a_missing_file_is_saved_again(fight, path, remove):
    remove(path)
    with pytest.raises(FightFileChanged, match="deleted or moved"):
        fight.act("gm damage orc 3")
    fight.act("gm damage orc 4")
    assert read_damage_amounts(path) == [1, 2, 4]


def test_a_fight_whose_directory_is_deleted_moves_to_a_temporary_one(fight, path):
    shutil.rmtree(path.parent)
    with pytest.raises(FightFileChanged) as caught:
        fight.state()
    assert str(fight.path) in str(caught.value)
    assert read_damage_amounts(fight.path) == [1, 2]
    shutil.rmtree(fight.path.parent)


@pytest.mark.parametrize("content", [b"", b"ruleset: saga\n", b"SQLite format 3\0" + bytes(5000)])
def test_a_file_overwritten_with_other_data_is_left_as_it_is(fight, path, content):
    path.write_bytes(content)
    with pytest.raises(FightFileChanged, match="continues in"):
        fight.act("gm damage orc 3")
    fight.act("gm damage orc 4")
    assert path.read_bytes() == content
    assert read_damage_amounts(path.with_name("duel-recovered.fight")) == [1, 2, 4]


def test_a_replacement_is_detected_on_closing(fight, path):
    path.with_name("backup").replace(path)
    with pytest.warns(RuntimeWarning, match="replaced"):
        fight.close()
    assert read_damage_amounts(path.with_name("duel-recovered.fight")) == [1, 2]


def test_another_fight_in_its_place_is_opened_whole(fight, path):
    fracas.start(fracas.example("saga"), path.with_name("other"), seed=5).close()
    path.with_name("other").replace(path)
    with pytest.raises(FightFileChanged):
        fight.state()
    assert (fight.state()["ruleset"], fight.seed) == ("saga", 5)


@pytest.mark.parametrize("replace", [shutil.move, shutil.copyfile])
def test_a_replacement_during_a_command_is_not_written_to(fight, path, replace):
    def replace_file_during_action():
        with fight.held(write=True):
            fight.act("gm damage orc 3")
            replace(path.with_name("backup"), path)

    for _ in range(2):
        with pytest.raises(FightFileChanged):
            replace_file_during_action()
    assert read_damage_amounts(path) == [1]
    assert read_damage_amounts(path.with_name("duel-recovered.fight")) == [1, 2]


def test_commands_from_elsewhere_and_a_later_copy_are_followed_without_an_error(fight, path):
    with fracas.open_fight(path) as other:
        other.undo()
        other.undo()
        other.act("gm damage orc 5")
    fight.act("gm damage orc 6")
    shutil.copy(path, copy := path.with_name("copy"))
    apply_damage(copy, 7)
    copy.replace(path)
    fight.act("gm damage orc 8")
    assert read_damage_amounts(path) == [5, 6, 7, 8]
    assert not list(path.parent.glob("*recovered*"))
