"""Mentions: markers in a rule's text that identify a creature.

`f"{attacker} attacks {target}"` wraps each creature's id and name in control characters, which no
name or command can contain. The log, refusals and questions read the ids from the markers, and
never search for names.
"""

import re
from collections.abc import Container

SOMEBODY = "somebody"
MENTION = re.compile("\x01([^\x01-\x03]*)\x02([^\x01-\x03]*)\x03")


def format_mention(creature_id: str, name: str) -> str:
    return f"\x01{creature_id}\x02{name}\x03"


def list_mentioned_ids(text: str) -> tuple[str, ...]:
    """Return the ids of the creatures that `text` mentions, once each, in order."""
    return tuple(dict.fromkeys(match[0] for match in MENTION.findall(text)))


def strip_mentions(text: str, unseen_ids: Container[str] = ()) -> str:
    """Return `text` without markers, and with 'somebody' for each id in `unseen_ids`."""
    if "\x01" not in text:
        return text
    return MENTION.sub(lambda match: SOMEBODY if match[1] in unseen_ids else match[2], text)
