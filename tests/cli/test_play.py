"""`fracas play`: by tactics, through a pipe, and on a terminal."""

import os
import re
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from fracas.api.fight import Fight
from fracas.cli.repl.line_parser import LineParser
from fracas.cli.sources import load_state
from fracas.engine.ruleset import list_ruleset_names


def list_commands(path):
    with Fight.open(path) as fight:
        return [entry.command for entry in fight.log()[1:]]


def list_completions(path, before, side=None):
    with Fight.open(path) as fight:
        return [word for word, _ in LineParser(load_state(fight, side)).list_completions(before)]


@pytest.mark.parametrize("ruleset", list_ruleset_names())
def test_auto_plays_an_example_to_its_end(fracas, ruleset):
    state = fracas("play", ruleset, "--auto", "--seed", 1, "--json").json
    up = {
        combatant["side"]
        for combatant in state["combatants"].values()
        if combatant["up"] and combatant["side"]
    }
    assert (state["decided"], state["draw"], up) == (True, False, {state["winner"]})
    assert not list(Path().iterdir())


def test_a_file_comes_before_a_rulesets_name(fracas, duel):
    assert "did you mean 'dodge-parry'" in fracas("play", "dodge-pary").err
    duel.rename("dodge-parry")
    assert fracas("show", "dodge-parry", "--json").json["name"] == "Duel"


def test_auto_reports_a_stalemate_or_the_round_limit_as_a_draw(fracas, duel):
    Path("apart.yaml").write_text(
        "ruleset: dodge-parry\nmap: {rows: '.#.'}\n"
        "combatants: [{id: a, side: x, at: A1, hp: 9}, {id: b, side: y, at: C1, hp: 9}]"
    )
    assert "stalemate" in fracas("play", "apart.yaml", "--auto").out.splitlines()[-1]
    state = fracas("play", "apart.yaml", "--auto", "--json").json
    assert (state["draw"], state["winner"]) == (True, None)
    assert state["round"] <= 3
    last = fracas("play", duel, "--auto", "--rounds", 1).out.splitlines()[-1]
    assert last == "A draw: no side has won after round 1."


def test_the_actor_may_be_left_out_and_a_mistake_does_not_end_play(fracas, fight):
    script = "\ufeff# round 1\r\nattack guard dice=15,5\r\natack\r\n\r\nend\r\nguard end\r\n"
    status, out, err = fracas("play", fight, stdin=script)
    assert list_commands(fight) == ["mira attack guard", "mira end", "guard end"]
    assert "12 → 7" in out
    assert (status, err.count("error"), "did you mean 'attack'" in err) == (2, 1, True)


def test_a_script_reads_the_same_whatever_saved_it(fight):
    script = "# one\rgm condition guard tre\u0300s-las\r\nend\n".encode()
    command = [sys.executable, "-m", "fracas", "play", fight]
    env = os.environ | {"PYTHONIOENCODING": "ascii"}
    subprocess.run(command, input=script, env=env, stdout=subprocess.DEVNULL, check=True)
    assert list_commands(fight) == ["gm condition guard tr\u00e8s-las", "mira end"]


def test_the_prompts_own_commands(fracas, fight):
    script = [
        *("help", "help attack", "help gm", "map", "odds attack guard", "preview special B2"),
        *("rules dp.weapon", "force guard attack mira dice=15,3", "undo", "redo", "log 1"),
        *("auto", "save copy.fight", "gm heal mira 1", "quit", "gm heal mira 2"),
    ]
    status, out, err = fracas("play", fight, stdin="\n".join(script))
    assert (status, err) == (0, "")
    for said in ("mira can now", "gm paint", "55.0%", "! touched", "Undone: guard attack mira"):
        assert said in out
    assert list_commands("copy.fight") == [*list_commands(fight), "gm heal mira 1"]
    assert list_commands(fight)[0] == "guard attack mira"


def test_dice_are_asked_one_roll_at_a_time_from_initiative_on(fracas):
    Path("a.yaml").write_text(
        "ruleset: dodge-parry\ncombatants:\n- {id: a, side: x, at: A1, hp: 20}\n"
        "- {id: b, side: y, at: B1, hp: 9, weapons: [{id: axe, damage: 2d6}]}"
    )
    script = "3\n17\nattack a\n21\n15\n4 5\nquit discard\n"
    result = fracas("play", "a.yaml", "--ask-dice", "--json", stdin=script)
    assert (result.json["order"], result.json["combatants"]["a"]["hp"]) == (["b", "a"], 11)
    assert "d20 cannot show 21" in result.err


@pytest.fixture
def provoking(fracas):
    """A saga fight in which a's move away from b provokes an attack of opportunity."""
    Path("a.yaml").write_text(
        "ruleset: saga\ncombatants:\n- {id: a, side: x, at: B1, hp: 99, initiative: 9}\n"
        "- {id: b, side: y, at: A1, hp: 99, initiative: 1,\n"
        "   weapons: [{id: blade, kind: melee, damage: 1d6}]}"
    )
    assert fracas("start", "a.yaml", "a.fight").status == 0
    return "a.fight"


def test_a_reaction_is_asked_and_can_be_answered_by_number(fracas, provoking):
    out = fracas("play", provoking, stdin="move D1\n").out
    assert "make an attack of opportunity" in out
    options = fracas("show", provoking, "--json").json["question"]["options"]
    assert f"fracas act a.fight answer {options[-1]}" in fracas("show", provoking).out
    assert list_completions(provoking, "answer ") == options
    out = fracas("play", provoking, stdin=f"{len(options)}\n").out
    state = fracas("show", provoking, "--json").json
    assert (state["question"], state["combatants"]["a"]["at"], "d20" in out) == (None, "D1", False)


@pytest.mark.parametrize(
    ("flags", "asked", "attacked"),
    [([], False, True), (["--react", "never"], False, False), (["--react", "ask"], True, False)],
)
def test_who_takes_the_reactions_to_an_act(fracas, provoking, flags, asked, attacked):
    state = fracas("act", provoking, "a move D1", *flags, "--json").json
    rolled = any(event["dice"] for event in state["events"])
    assert (state["question"] is not None, rolled) == (asked, attacked)


def test_an_answer_can_start_asking_for_dice(fracas, provoking):
    asked = fracas("act", provoking, "a move D1", "--react", "ask", "--json").json["question"]
    state = fracas("act", provoking, "answer", asked["options"][0], "--ask-dice", "--json").json
    assert state["question"]["dice"] == [20]


def test_a_rulesets_verb_comes_before_the_prompts_own_word(fracas, provoking):
    with Fight.open(provoking) as fight:
        words = LineParser(load_state(fight))
    assert words.parse_meta_command("force b power=push") is None
    assert (
        words.parse_meta_command("force b attack a")
        == words.parse_meta_command("/force b attack a")
        == ("force", "b attack a")
    )
    assert list_completions(provoking, "/f") == ["/force"]


def test_tactics_play_the_other_sides_and_undo_goes_back_to_the_player(fracas, fight):
    status, out, err = fracas("play", fight, "--as", "party", stdin="end\nodds attack guard\nquit")
    assert (status, "only the GM can use" in err, "sniper" in out.lower()) == (0, True, False)
    assert "Guard attacks Mira" in out
    after = fracas("show", fight, "--json").json
    assert (after["round"], after["turn"]) == (2, "mira")
    fracas("play", fight, "--as", "party", stdin="undo")
    assert list_commands(fight) == []
    fracas("play", fight, "--as", "party", stdin="redo")
    assert fracas("show", fight, "--json").json["combatants"] == after["combatants"]


def test_a_player_rolls_its_own_dice_on_an_enemys_turn(fracas):
    Path("a.yaml").write_text(
        "ruleset: dodge-parry\ncombatants:\n- {id: a, side: x, at: A1, hp: 99, initiative: 1}\n"
        "- {id: b, side: y, at: D1, initiative: 2, speed: 0, hp: 9,\n"
        "   specials: [{id: ray, save: will, dc: 15, damage: 8d6, range: 9}]}"
    )
    out = fracas("play", "a.yaml", "--as", "x", "--ask-dice", stdin="7\nquit discard").out
    assert (out.count("dice>"), "d20 [7]" in out) == (1, True)


def test_an_unsaved_fight_is_kept_unless_discarded(fracas, duel):
    err = fracas("play", duel, stdin="end\n").err
    assert list_commands(re.search("kept in (.*)", err)[1]) == ["mira end"]
    for script in ("end\nquit discard", "map\n"):
        assert fracas("play", duel, stdin=script).err == ""
    assert fracas("play", duel, "--save", "b.fight", stdin="end\n").err == ""
    assert list_commands("b.fight") == ["mira end"]


@pytest.mark.parametrize(
    "args",
    [
        [],
        ["duel.fight", "--seed", 1],
        ["duel.yaml", "--save", "duel.fight"],
        ["duel.yaml", "--auto", "--ask-dice"],
    ],
)
def test_options_that_cannot_apply_are_refused(fracas, fight, args):
    assert fracas("play", *args)[:2] == (2, "")


def test_completion_offers_what_is_legal_now(fracas, fight):
    assert {"attack", "move", "end", "mira", "gm", "undo"} <= set(list_completions(fight, ""))
    assert not {"stand", "escape", "guard"} & set(list_completions(fight, ""))
    assert list_completions(fight, "attack ")[0] == "guard"
    assert list_completions(fight, "mira attack guard we") == ["weapon="]
    assert list_completions(fight, "attack guard weapon=")[:2] == ["weapon=sword", "weapon=axe"]
    assert list_completions(fight, "gm d") == ["damage", "door"]
    assert list_completions(fight, "gm door ") == ["D3"]
    assert list_completions(fight, "gm condition guard pro") == ["prone"]
    assert list_completions(fight, "gm condition guard prone until=") == [
        "until=start",
        "until=end",
    ]
    assert list_completions(fight, "gm set guard hp") == ["hp="]
    assert list_completions(fight, "odds guard att") == ["attack"]
    assert list_completions(fight, 'attack "a ') == []
    assert (list_completions(fight, "attack s"), list_completions(fight, "attack s", "party")) == (
        ["sniper"],
        [],
    )
    assert list_completions(fight, "gm ", "party") == []
    fracas("act", fight, "gm condition mira prone")
    assert list_completions(fight, "sta") == ["stand"]
    fracas("act", fight, "mira attack guard", "--ask-dice")
    assert list_completions(fight, "ro") == ["roll"]


def test_a_player_is_not_offered_the_gms_parameters(fracas):
    state = fracas("start", "crusade", "a.fight", "--json").json
    side = state["combatants"][state["turn"]]["side"]
    line = "attack guard-1 wa"
    assert (list_completions("a.fight", line), list_completions("a.fight", line, side)) == (
        ["waive="],
        [],
    )
    assert "waive" in fracas("play", "a.fight", stdin="help attack").out
    assert "waive" not in fracas("play", "a.fight", "--as", side, stdin="help attack").out


class Terminal:
    def __init__(self, *args):
        pty = pytest.importorskip("pty")
        self.fd, child = pty.openpty()
        env = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "NO_COLOR": "1"}
        command = [sys.executable, "-m", "fracas", "play", *args]
        self.process = subprocess.Popen(command, stdin=child, stdout=child, stderr=child, env=env)
        os.close(child)

    def type_keys(self, keys, until):
        os.write(self.fd, keys.encode())
        seen, deadline = b"", time.monotonic() + 60
        while not re.search(until.encode(), seen, re.S):
            assert select.select([self.fd], [], [], max(0, deadline - time.monotonic()))[0], seen
            seen += os.read(self.fd, 65536)


@pytest.fixture
def terminal(duel):
    created = Terminal(str(duel))
    try:
        created.type_keys("", "mira>")
        yield created
    finally:
        created.process.kill()
        created.process.wait()
        os.close(created.fd)


def test_a_terminal_completes_and_asks_before_it_drops_a_fight(terminal):
    terminal.type_keys("attack g", "watch, B1")
    terminal.type_keys("\t", "uard")
    terminal.type_keys("\r", "Mira attacks Guard.*mira>")
    terminal.type_keys("\x04", "save as>")
    terminal.type_keys("\r", "Saved")
    assert terminal.process.wait(60) == 0
    assert list_commands("duel.fight") == ["mira attack guard"]


def test_a_fight_outlives_its_terminal(terminal):
    terminal.type_keys("end\r", "guard>")
    terminal.process.send_signal(signal.SIGHUP)
    terminal.type_keys("", "kept in duel.fight")
    assert terminal.process.wait(60) == 1
    assert list_commands("duel.fight") == ["mira end"]


def test_sight_and_advice_at_the_prompt(fracas, fight):
    lines = "sight sniper\nsight C2 E2\nadvise\nadvise guard\nquit"
    status, out, err = fracas("play", fight, stdin=lines)
    assert (status, err) == (0, "")
    assert "From A1 to F4" in out
    assert re.search(r"From C2 to E2\s+distance +2 squares", out)
    # Both hit on 10 or more: 11/20 of 1d8, and of 1d4.
    assert re.search(r"mira attack guard +55.0% +2.4[78]", out)
    assert re.search(r"guard attack mira +55.0% +1.38", out)
    assert "sight [FROM] TO" in fracas("play", fight, stdin="sight\nquit").err
    assert list_completions(fight, "sight mira sn") == ["sniper"]


def test_a_player_cannot_probe_with_sight_or_advice(fracas, fight):
    _, out, err = fracas("play", fight, "--as", "party", stdin="sight F4\nadvise\nquit")
    assert err.count("only the GM can use") == 2
    assert "sniper" not in out.lower()
