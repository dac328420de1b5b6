"""Every text format is read in any Unicode encoding, and no code page is guessed."""

import pytest

from fracas.engine.ruleset import load_ruleset
from fracas.errors import FileError
from fracas.files.encounters.loading import read_encounter
from fracas.files.importers.stat_blocks import read_stat_blocks

UNICODE_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
CODE_PAGES = [("Dvořák", "cp1250"), ("Zoé", "cp1252"), ("Волк", "cp1251"), ("狼", "shift_jis")]
HEADER = "ruleset: saga\n"
#: The text of each format, with a creature's name on line 2.
TEMPLATES = {
    "encounter": HEADER + "combatants: [{{name: {}, side: red, hp: 5}}]\n",
    "include": "combatants:\n- {{name: {}, side: red, hp: 5}}\n",
    "roster": "name,side,hp\n{},red,5\n",
    "stat block": "\n{}\nDefenses Ref 12, Fort 11, Will 10\nhp 5\n",
}


def read_name(file_format, data, roster_entry="file: a.csv"):
    """Return the name of the only creature in `data`."""
    if file_format == "stat block":
        imported = read_stat_blocks(load_ruleset("saga"), data, "a.txt", None)
        return imported.combatants[0]["name"]
    source = {
        "encounter": data,
        "include": HEADER + "include: a.yaml",
        "roster": HEADER + f"roster: {{{roster_entry}}}",
    }[file_format]
    return read_encounter(source, attachments={"a.yaml": data, "a.csv": data}).sheets[0].name


@pytest.mark.parametrize("encoding", UNICODE_ENCODINGS)
@pytest.mark.parametrize("file_format", TEMPLATES)
def test_unicode_is_read(file_format, encoding):
    data = TEMPLATES[file_format].format("Dvořák").encode(encoding)
    assert read_name(file_format, data) == "Dvořák"


@pytest.mark.parametrize("padding", ["", "\n"], ids=["one length", "the other parity"])
@pytest.mark.parametrize(("name", "encoding"), CODE_PAGES)
@pytest.mark.parametrize("file_format", TEMPLATES)
def test_a_code_page_is_refused_with_its_line_and_a_remedy(file_format, name, encoding, padding):
    data = (TEMPLATES[file_format].format(name) + padding).encode(encoding)
    with pytest.raises(FileError, match=r":2: the text is not valid UTF-8.*save it as") as caught:
        read_name(file_format, data)
    assert ("encoding:" in str(caught.value)) == (file_format == "roster")


@pytest.mark.parametrize(("name", "encoding"), CODE_PAGES)
def test_a_roster_is_read_in_its_stated_encoding_until_it_is_saved_as_unicode(name, encoding):
    text, entry = TEMPLATES["roster"].format(name), f"file: a.csv, encoding: {encoding}"
    for actual_encoding in (encoding, "utf-8", "utf-16"):
        assert read_name("roster", text.encode(actual_encoding), entry) == name


def test_a_stated_encoding_applies_to_seven_bit_data():
    data = TEMPLATES["roster"].format("狼").encode("iso2022_jp")
    assert read_name("roster", data, "file: a.csv, encoding: iso2022_jp") == "狼"
    with pytest.raises(FileError, match="there is no encoding 'klingon'"):
        read_name("roster", data, "file: a.csv, encoding: klingon")


def test_utf8_that_is_mostly_symbols_is_read():
    text = TEMPLATES["encounter"].format("Zoé") + "# ▓▓░░🌲🌲≈≈##~~%%\n" * 50
    assert read_name("encounter", text.encode()) == "Zoé"
