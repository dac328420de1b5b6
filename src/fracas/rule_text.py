"""A rule's text, and the `rules.md` page in which a package keeps its rules."""

import re
from importlib.resources import files
from typing import NamedTuple

_HEADING_PATTERN = re.compile(r"\| *id *\|[^|]*\| *rule *\|")
_ROW_PATTERN = re.compile(r"\| *`?([\w.-]+)`? *\| *([CD]) *\|(.*)\|")


class Rule(NamedTuple):
    """A core rule is the game's own. Any other is a default, which options can change."""

    id: str
    core: bool
    text: str


def read_rules(package: str) -> tuple[Rule, ...]:
    """Return the rules in the `rules.md` of `package`, with Markdown removed.

    They are the rows of each table headed `| id | | rule |`. The middle column is `C` for a core
    rule and `D` for a default. The rest of the page is ignored.
    """
    page = files(package) / "rules.md"
    rules = []
    in_table = False
    for line_number, raw_line in enumerate(page.read_text(encoding="utf-8-sig").splitlines(), 1):
        line = raw_line.strip()
        if not line.startswith("|"):
            in_table = False
        elif _HEADING_PATTERN.fullmatch(line):
            in_table = True
        elif in_table and line.strip("|-: "):
            if not (row := _ROW_PATTERN.fullmatch(line)):
                raise ValueError(f"{page}, line {line_number}: a rule is `| id | C or D | text |`")
            rules.append(Rule(row[1], row[2] == "C", _strip_markdown(row[3])))
    if not rules:
        raise ValueError(f"{page} has no rules: they go in a table headed `| id | | rule |`")
    return tuple(rules)


def _strip_markdown(markdown: str) -> str:
    return markdown.replace("`", "").replace("**", "").replace("\\|", "|").strip()
