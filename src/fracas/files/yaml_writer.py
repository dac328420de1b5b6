"""Plain data as YAML that readers of version 1.1 and 1.2 take alike."""

import re
from functools import partial
from typing import Any

import yaml


class Lines(str):
    """Text to write under `|`."""

    __slots__ = ()


class Inline(dict[str, Any]):
    """A mapping to write in braces."""


def inline_mappings(record: dict[str, Any]) -> dict[str, Any]:
    """Return `record` with the mappings in its lists marked as `Inline`."""
    return record | {
        key: [Inline(item) if isinstance(item, dict) else item for item in value]
        for key, value in record.items()
        if isinstance(value, list)
    }


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def _represent_text(dumper: _Dumper, text: str) -> yaml.Node:
    is_ambiguous = re.fullmatch(r"[-+.\d][\d._eEoO+-]*|[“„”‘‚].*", text) or not text.isprintable()
    style = "|" if isinstance(text, Lines) else '"' if is_ambiguous else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", str(text), style)


def _represent_inline(dumper: _Dumper, data: Inline) -> yaml.Node:
    return dumper.represent_mapping("tag:yaml.org,2002:map", data, flow_style=True)


_Dumper.add_representer(str, _represent_text)
_Dumper.add_representer(Lines, _represent_text)
_Dumper.add_representer(Inline, _represent_inline)
_dump_yaml = partial(yaml.dump, Dumper=_Dumper, allow_unicode=True, sort_keys=False)


def format_yaml(data: Any) -> str:
    """Return `data` in block style, with the innermost collections in flow style."""
    return str(_dump_yaml(data, default_flow_style=None, width=100))


def format_flow_yaml(data: Any) -> str:
    """Return `data` on one line."""
    return str(_dump_yaml(data, default_flow_style=True, width=10**9)).strip()


def has_comments(text: str) -> bool:
    """Return whether `text` has comments, which rewriting its data would lose."""
    gaps, end = [], 0
    try:
        for token in yaml.scan(text):
            assert token.start_mark and token.end_mark  # The scanner sets both.
            gaps.append(text[end : token.start_mark.index])
            if getattr(token, "style", None) in ("|", ">"):
                gaps.append(text[token.start_mark.index :].partition("\n")[0])
            end = max(end, token.end_mark.index)
    except yaml.YAMLError:
        gaps = [text]
    return "#" in "".join(gaps) or re.search(r"(?m)^[ \t]*//", text) is not None
