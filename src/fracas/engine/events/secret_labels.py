"""Redacts the name and the rule of an ability for the sides that do not know of its owner."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from fracas.engine.model.modifiers import Modifier

REDACTED_LABEL = "unseen effect"
REDACTED_RULE = "board.hidden"


class SecretLabel(NamedTuple):
    """An ability's `label` and `rule`, which only `sides` may read. An empty `rule` is public."""

    label: str
    rule: str
    sides: tuple[str, ...]


@lru_cache(maxsize=1024)
def compile_label_pattern(label: str) -> re.Pattern[str]:
    """Return a pattern for `label` as whole words, joined by either hyphens or spaces."""
    words = "[- ]".join(map(re.escape, re.split("[- ]", label)))
    return re.compile(rf"(?<![\w-]){words}(?![\w-])")


class Redactor:
    """Applies those of `secret_labels` that `side` may not read."""

    def __init__(self, secret_labels: Iterable[SecretLabel], side: str | None) -> None:
        secrets = [] if side is None else [s for s in secret_labels if side not in s.sides]
        # A label may contain a shorter one, so the longest is replaced first.
        self._labels = sorted((secret.label for secret in secrets), key=len, reverse=True)
        self._rules = {secret.rule for secret in secrets if secret.rule}

    def redact_text(self, text: str) -> str:
        for label in self._labels:
            text = compile_label_pattern(label).sub(REDACTED_LABEL, text)
        return text

    def redact_names(self, names: Iterable[str]) -> list[str]:
        """Return `names` redacted and without duplicates. Redacted ones come last."""
        redacted_names = dict.fromkeys(map(self.redact_text, names))
        return sorted(redacted_names, key=lambda name: name == REDACTED_LABEL)

    def redact_rule(self, rule: str) -> str:
        return REDACTED_RULE if rule in self._rules else rule

    def redact_modifier(self, modifier: Modifier) -> Modifier:
        """Redact `label`, and `type`, which may name an ability that ignores the modifier."""
        label, bonus_type = self.redact_text(modifier.label), self.redact_text(modifier.type)
        if (label, bonus_type) == (modifier.label, modifier.type):
            return modifier
        return modifier._replace(label=label, rule=REDACTED_RULE, type=bonus_type)
