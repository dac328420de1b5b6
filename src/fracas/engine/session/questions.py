"""A fight's open question: its wording, its storage, and each side's view of it."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby, zip_longest
from typing import Any, NamedTuple

from fracas.engine.actions.command_parser import parse_faces
from fracas.engine.events.event import Event, parse_fields, to_lists
from fracas.engine.events.log import Log
from fracas.engine.events.migrations import redact_unmarked_text
from fracas.engine.events.secret_labels import Redactor
from fracas.engine.model.state import Creature
from fracas.engine.state.scene import AnyScene, Ask
from fracas.engine.visibility.knowledge import list_unseen_creatures, render_for_side
from fracas.errors import InputError
from fracas.mentions import format_mention, strip_mentions


class Question(NamedTuple):
    """An open question: one of `options`, or for kind `dice` a face for each of `dice`."""

    kind: str
    who: str | None
    prompt: str
    options: tuple[str, ...]
    rule: str = ""
    dice: tuple[int, ...] = ()
    declines: str | None = None

    def to_data(self) -> dict[str, Any]:
        return {key: to_lists(value) for key, value in self._asdict().items()}


def format_prompt(ask: Ask, actor: Creature, about: Creature | None) -> str:
    # One pass over each part, so that a name holding "{about}" stays as it is.
    parts = (part.replace("{who}", str(actor)) for part in ask.prompt.split("{about}"))
    return (str(about) if about else "").join(parts)


def sort_options(
    scene: AnyScene, actor: Creature, ask: Ask, options: Sequence[str]
) -> tuple[str, ...]:
    """Return `options` in display order: alphabetical, with the declining answer last.

    Rules rank options for tactics, and that ranking may depend on an enemy's secret numbers. An
    option that `actor` reads as "somebody" sorts by that word.
    """

    def get_sort_key(option: str) -> tuple[bool, int, str]:
        text = render_for_side(scene, actor.side, mention_option(scene, option))
        return option == (ask.declines or "no"), int(text) if text.isdecimal() else 0, text

    return tuple(sorted(options, key=get_sort_key))


def get_recommended_answer(pending: Mapping[str, Any]) -> str:
    """Return the option that the rules ranked first. Older files store options in that order."""
    return str(pending.get("recommended", pending["question"]["options"][0]))


def format_physical_dice(sides: Sequence[int]) -> str:
    """Return text such as '2d10 + 1d6'. Halving or dropping faces happens after the roll."""
    return " + ".join(f"{len([*group])}d{side_count}" for side_count, group in groupby(sides))


def parse_typed_faces(text: str, sides: Sequence[int]) -> tuple[int, ...]:
    """Parse the faces typed for dice of `sides`. A d10 or d100 shows 0 for its highest face."""
    faces: list[int] = []
    for word, size in zip_longest(re.findall(r"[^\s,;]+", text), sides):
        if word is None:
            break
        try:
            faces += (size,) if size in (10, 100) and word == "0" else parse_faces(word)
        except InputError:
            if size is None:
                raise
            raise InputError(f"a d{size} shows 1 to {size}, not {word[:20]!r}") from None
    return tuple(faces)


def get_open_question(checkpoint: Mapping[str, Any]) -> Question | None:
    pending = checkpoint["pending"]
    return Question(**parse_fields(pending["question"])) if pending else None


def get_visible_question(
    scene: AnyScene, checkpoint: Mapping[str, Any], side: str | None
) -> Question | None:
    """Return the open question, with `somebody` for each creature unknown to `side`."""
    if (question := get_open_question(checkpoint)) is None or side is None:
        return question
    wording = get_wording(checkpoint["pending"])
    texts = [wording["prompt"], *(mention_option(scene, option) for option in wording["options"])]
    texts = [render_for_side(scene, side, text) for text in texts]
    if "wording" not in checkpoint["pending"]:
        texts = [redact_unmarked_text(text, list_unseen_creatures(scene, side)) for text in texts]
    prompt, *options = texts
    return question._replace(prompt=prompt, options=tuple(options))


def get_wording(pending: Mapping[str, Any]) -> Any:
    """Return the prompt and options with their mentions. Format 1 does not store mentions."""
    return pending.get("wording", pending["question"])


def mention_option(scene: AnyScene, option: str) -> str:
    """Return `option` as a mention if it is a creature's id, and else unchanged."""
    return format_mention(option, option) if option in scene.creatures else option


def serialize_question(question: Question, log: Log, side: str | None) -> dict[str, Any]:
    """Return what a suspended command stores: the plain question, and its wording for `side`.

    That wording keeps its mentions, and omits the abilities of creatures unknown to `side`.
    """
    options = [*map(strip_mentions, question.options)]
    plain_text = {"prompt": strip_mentions(question.prompt), "options": options}
    secret_labels = log.find_secret_labels(Event("note", "", question.prompt, who=question.who))
    prompt = Redactor(secret_labels, side).redact_text(question.prompt)
    return {
        "question": question.to_data() | plain_text,
        "wording": {"prompt": prompt, "options": list(question.options)},
    }
