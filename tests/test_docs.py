"""The README and every page under `docs/`: examples run, and links lead somewhere.

A `pycon` block is a doctest. A block whose first line is `# name.ext` is first written to that
file, in a folder that starts empty. A page's blocks run in order and share their names.
"""

import doctest
import re
from pathlib import Path
from textwrap import dedent
from urllib.parse import unquote

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), *ROOT.glob("examples/*/*.md")]
FENCE = re.compile(r"^( *)(`{3,})(\w*)[^\n]*\n(.*?)^\1\2 *$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# *((?:[\w-]+/)*[\w.-]+\.\w+) *\n")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def run_page(page):
    """Runs a page in the current folder, and returns what doctest has to say against it."""
    text, names, report = page.read_text(encoding="utf-8"), {}, []
    runner = doctest.DocTestRunner(False, False, doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for block in FENCE.finditer(text):
        language, body = block[3], dedent(block[4])
        line = text.count("\n", 0, block.start(4))
        if language == "pycon" or body.startswith(">>> "):
            test = doctest.DocTestParser().get_doctest(body, names, page.name, str(page), line)
            runner.run(test, out=report.append, clear_globs=False)
            names = test.globs
        elif language in ("yaml", "csv", "json") and (named := FILE_NAME.match(body)):
            Path(named[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(named[1]).write_text(body[named.end() :], encoding="utf-8")
    return "".join(report)


def read_prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def iter_anchors(page):
    """The headings as GitHub spells them in a link."""
    seen = []
    for heading in re.findall(r"^#+ +(.*?) *$", read_prose(page), re.MULTILINE):
        anchor = re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
        yield f"{anchor}-{seen.count(anchor)}" if anchor in seen else anchor
        seen.append(anchor)


def iter_broken_links(page):
    text = re.sub(r"`[^`\n]*`", "code", read_prose(page))
    for link in re.findall(r"\]\((?![a-z]+:)([^)\s]+)", text):
        path, _, anchor = unquote(link).partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (
            anchor and target.suffix == ".md" and anchor not in iter_anchors(target)
        ):
            yield link


@pytest.mark.order_search
@each_page
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if report := run_page(page):
        pytest.fail(report, pytrace=False)


@each_page
def test_links(page):
    assert list(iter_broken_links(page)) == []


def test_a_wrong_example_or_link_is_caught(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = tmp_path / "page.md"
    page.write_text(
        "# A `b`, c\n[1](#a-b-c) [2](#gone) [3](gone.md) [4](page.md) [5](https://example.org)\n"
        "```yaml\n# a.yaml\nhp: 3\n```\n"
        "```pycon\n>>> from pathlib import Path\n>>> text = Path('a.yaml').read_text()\n```\n"
        "```pycon\n>>> text\n'hp: 3\\n'\n>>> 1 + 1\n3\n```\n"
    )
    report = run_page(page)
    assert report.count("Failed example") == 1
    assert "1 + 1" in report
    assert list(iter_broken_links(page)) == ["#gone", "gone.md"]
