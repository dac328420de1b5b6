"""Rules are read from a package's `rules.md`, and the manual's copies of those are current."""

import subprocess
import sys
from pathlib import Path

import pytest

from fracas.engine import Rule, read_rules

HEADING = "| id | | rule |\n|---|---|---|\n"


@pytest.fixture
def read(tmp_path, monkeypatch):
    (tmp_path / "some_game").mkdir()
    (tmp_path / "some_game/__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)

    def read_text(text):
        (tmp_path / "some_game/rules.md").write_bytes(text.encode())
        return read_rules("some_game")

    yield read_text
    sys.modules.pop("some_game", None)


@pytest.mark.parametrize(("start", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_only_tables_of_rules_are_read_and_their_text_is_plain(read, start, newline):
    page = (
        f"{HEADING}| x.hit | C | Roll `1d6`. **Six** hits. | \n\n"
        "| name | | cost |\n|---|---|---|\n| x.rope | C | 3 |\n\n"
        f"## More\n{HEADING}|`x.step`|D|`mode=a\\|b` costs −1.|\n"
    )
    assert read(start + page.replace("\n", newline)) == (
        Rule("x.hit", True, "Roll 1d6. Six hits."),
        Rule("x.step", False, "mode=a|b costs −1."),
    )


def test_a_bad_row_is_named_and_not_skipped(read):
    with pytest.raises(ValueError, match=r"rules\.md, line 4: a rule is"):
        read(f"{HEADING}| x.hit | C | Hits. |\n| x.miss | core | Misses. |\n")
    with pytest.raises(ValueError, match="has no rules"):
        read("# A game\n")


def test_the_manual_has_each_page_as_it_ships():
    script = Path(__file__).parents[1] / "scripts/copy-rules"
    done = subprocess.run([sys.executable, script, "--check"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
