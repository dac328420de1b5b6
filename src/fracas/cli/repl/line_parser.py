"""Parses and completes lines at the prompt."""

import re
from collections.abc import Iterator

from fracas.board import TERRAIN
from fracas.cli.sources import LoadedState
from fracas.engine.actions.command_parser import (
    find_creature_by_name,
    get_visible_creatures,
    tokenize_command,
)
from fracas.engine.choices.listing import ActionChoice, iter_player_choices
from fracas.engine.model.actions import Verb, list_words
from fracas.engine.model.actions import Words as VerbWords
from fracas.engine.model.fields import slugify_name
from fracas.engine.model.state import Creature
from fracas.engine.session.gm import GM_VERBS
from fracas.engine.state.codec import list_stored_fields
from fracas.engine.visibility.knowledge import build_known_scene
from fracas.errors import InputError, format_suggestion

Completions = Iterator[tuple[str, str]]

#: Each meta command's (argument usage, description).
META_COMMANDS = {
    "help": ("[VERB|gm]", "List what can be done now, or explain a verb."),
    "map": ("[whole]", "Draw the map, and list the creatures."),
    "log": ("[N]", "Tell what has happened, or the last N commands."),
    "odds": ("ACTION", "Give the exact odds of an action."),
    "preview": ("ACTION", "Mark what an action would touch."),
    "advise": ("[ACTOR]", "Rank a creature's attacks by their odds."),
    "sight": ("[FROM] TO", "Give distance, sight and cover."),
    "rules": ("[ID]", "Look up a rule."),
    "undo": ("", "Take back the last command."),
    "redo": ("", "Put back what was undone."),
    "auto": ("[all]", "Let tactics play this turn, or the rest of the fight."),
    "force": ("ACTION", "Allow what a rule forbids."),
    "save": ("FILE", "Keep the fight in a new file, from now on."),
    "quit": ("[discard]", "Leave."),
}
GM_ONLY_COMMANDS = ("odds", "advise", "sight", "force")
_ALIASES = {"exit": "quit", "show": "map", "?": "help"}


class LineParser:
    """Valid for one state of a fight."""

    def __init__(self, loaded: LoadedState) -> None:
        self.scene, self.state, self.side = loaded
        self.creatures = get_visible_creatures(self.scene, self.side)
        verbs = self.scene.ruleset.verbs_by_name
        self.verbs = {name: verb for name, verb in verbs.items() if verb.is_available_to(self.side)}
        self.question = self.state["question"]
        self.actors: list[str] = [name for name in self.state["may_act"] if self._can_control(name)]
        self._choices: dict[str, list[ActionChoice]] = {}

    def _can_control(self, name: str) -> bool:
        return self.side in (None, self.creatures[name].side)

    # Parsing

    def parse_meta_command(self, line: str) -> tuple[str, str] | None:
        """Return (name, arguments) or None. The game's words take precedence, except after `/`."""
        first, _, arguments = line.partition(" ")
        word, arguments = first.casefold().removeprefix("/"), arguments.strip()
        if (name := _ALIASES.get(word, word)) not in META_COMMANDS:
            return None
        if not first.startswith("/"):
            if self.question and word in self.question["options"] and not arguments:
                return None
            words = arguments.split()
            is_action = words and (self._has_actor(words) or slugify_name(words[0]) in self.verbs)
            if word in self.verbs and not (is_action and META_COMMANDS[name][0] == "ACTION"):
                return None
            if self._has_actor([first, *words]):
                return None
        return name, arguments

    def _has_actor(self, words: list[str]) -> bool:
        return (
            len(words) > 1
            and slugify_name(words[1]) in self.verbs
            and bool(find_creature_by_name(self.creatures, words[0]))
        )

    def expand_action(self, line: str) -> str:
        """Return `line` with the current actor prepended, if it names none."""
        words = tokenize_command(line).words
        if not words or words[0].casefold() in ("gm", "answer") or self._has_actor(words):
            return line
        if slugify_name(words[0]) not in self.verbs:
            if find_creature_by_name(self.creatures, words[0]):
                return line
            hint = format_suggestion(words[0], [*self.verbs, *self.creatures, *META_COMMANDS, "gm"])
            raise InputError(f"{words[0][:80]!r} is not a verb or creature{hint or '; try help'}")
        return f"{self.default_actor} {line}"

    @property
    def default_actor(self) -> str:
        if len(self.actors) != 1:
            raise InputError(f"the action requires a creature{format_suggestion('', self.actors)}")
        return self.actors[0]

    def list_choices(self, actor: str) -> list[ActionChoice]:
        if actor not in self._choices:
            self._choices[actor] = [*iter_player_choices(self.scene, actor, self.side)]
        return self._choices[actor]

    def list_legal_verbs(self, actor: str) -> list[Verb]:
        names = dict.fromkeys(choice.action.verb for choice in self.list_choices(actor))
        return [self.verbs[name] for name in names if name in self.verbs]

    # Completion

    def list_completions(self, text: str) -> list[tuple[str, str]]:
        head, _, word = text.rpartition(" ")
        prefix = word.casefold()
        try:
            completions = dict(self._complete_line(head.strip(), prefix))
        except InputError:  # as inside an open quote
            return []
        return [pair for pair in completions.items() if pair[0].casefold().startswith(prefix)]

    def _complete_line(self, head: str, prefix: str) -> Completions:
        if meta := self.parse_meta_command(head):
            yield from self._complete_meta_argument(*meta, prefix)
            return
        if not self.question:
            yield from self._complete_action(head, prefix, legal_only=True)
        elif head.casefold() in ("", "answer"):
            yield from ((option, "answer") for option in self.question["options"])
        if not head:
            for name in self.meta_commands:
                slash = "/" if prefix[:1] == "/" or name in self.verbs else ""
                yield slash + name, META_COMMANDS[name][1]

    @property
    def meta_commands(self) -> list[str]:
        return [name for name in META_COMMANDS if self.side is None or name not in GM_ONLY_COMMANDS]

    def _complete_meta_argument(self, name: str, arguments: str, prefix: str) -> Completions:
        usage = META_COMMANDS[name][0]
        if usage == "ACTION":
            yield from self._complete_action(arguments, prefix, legal_only=False)
        elif name in ("advise", "sight") and name in self.meta_commands:
            yield from map(self._complete_creature, self.creatures)
        elif arguments:
            return
        elif name == "help":
            yield from ((verb.name, verb.help) for verb in self.verbs.values())
        elif name == "rules":
            yield from ((rule.id, rule.text) for rule in self.scene.ruleset.rules_by_id.values())
        else:
            yield from ((word, "") for word in re.findall("[a-z]+", usage))

    def _complete_action(self, head: str, prefix: str, legal_only: bool) -> Completions:
        """`legal_only` is false for odds, previews and `force`, which accept any action."""
        words, pairs = tokenize_command(head)
        if words[:1] == ["gm"]:
            if self.side is None:
                yield from self._complete_gm_command(words[1:], pairs, prefix)
            return
        actor = find_creature_by_name(self.creatures, words[0]) if words else None
        if actor and (self._has_actor(words) or slugify_name(words[0]) not in self.verbs):
            words = words[1:]
        else:
            actor = self.creatures[self.actors[0]] if len(self.actors) == 1 else None
        if actor and self._can_control(actor.id):
            if not words:
                verbs = self.list_legal_verbs(actor.id) if legal_only else self.verbs.values()
                yield from ((verb.name, verb.help) for verb in verbs)
            elif verb := self.verbs.get(slugify_name(words[0])):
                yield from self._complete_arguments(actor, verb, len(words) - 1, pairs, prefix)
        if not head:
            names = self.actors if legal_only else filter(self._can_control, self.creatures)
            yield from map(self._complete_creature, names)
            if legal_only and self.side is None:
                yield "gm", "The GM's verbs."

    def _complete_arguments(
        self, actor: Creature, verb: Verb, target_count: int, pairs: dict[str, str], prefix: str
    ) -> Completions:
        params = [param for param in verb.params if self.side is None or not param.ruling]
        if "=" in prefix:
            key = prefix.partition("=")[0]
            for param in (param for param in params if param.name == key):
                start = prefix[: max(prefix.rfind(","), len(key)) + 1]
                choices = self._resolve_words(param.choices, actor)
                for choice in ("yes", "no") if param.kind == "flag" else choices:
                    yield start + choice, ""
            return
        if target_count < verb.targets.most:
            if verb.targets.creatures:
                yield from (self._complete_creature(c.id) for c in self._sort_targets(actor))
            words = self._resolve_words(verb.targets.words, actor)
            yield from ((word, "") for word in words)
        if target_count >= verb.targets.least:
            yield from ((f"{p.name}=", p.help) for p in params if p.name not in pairs)

    def _resolve_words(self, words: VerbWords, actor: Creature) -> tuple[str, ...]:
        scene = build_known_scene(self.scene, self.side)
        return list_words(words, scene, scene.creatures.get(actor.id, actor))

    def _sort_targets(self, actor: Creature) -> list[Creature]:
        def get_sort_key(target: Creature) -> tuple[bool, bool, bool, int]:
            distance = self.scene.board.distance(actor.at, target.at, actor.space, target.space)
            return not target.up, target is actor, target.side == actor.side, distance

        return sorted(self.creatures.values(), key=get_sort_key)

    def _complete_creature(self, name: str) -> tuple[str, str]:
        combatant = self.state["combatants"][name]
        details = [combatant["side"] or "object", combatant["at"], *combatant["conditions"]]
        return name, ", ".join(details)

    def _complete_gm_command(
        self, words: list[str], pairs: dict[str, str], prefix: str
    ) -> Completions:
        if not words:
            yield from ((name, verb.help) for name, verb in GM_VERBS.items())
            return
        if (verb := GM_VERBS.get(words[0].casefold())) is None:
            return
        slots = [slot for slot in verb.usage.split()[1:] if "=" not in slot]
        slot = slots[min(len(words), len(slots)) - 1]
        if len(words) > len(slots) and not slot.endswith("…"):
            slot = ""
        creatures = [*map(self._complete_creature, self.creatures)]
        if "=" in prefix:
            key = prefix.partition("=")[0]
            for choices in re.findall(rf"\[{re.escape(key)}=([\w|]+)\]", verb.usage):
                values = creatures if choices == "ID" else [(v, "") for v in choices.split("|")]
                yield from ((f"{key}={value}", hint) for value, hint in values if value != "N")
        elif slot.startswith("ID"):
            yield from creatures if words[0] != "add" else ()
        elif slot:
            yield from ((word, "") for word in self._list_slot_values(slot, words))
        else:
            keys = re.findall(r"(\w+)=", verb.usage.replace("field=", ""))
            if words[0] == "set":
                fields = [*list_stored_fields(self.scene.ruleset.creature), "max_hp"]
                fields += [f.alias or k for k, f in self.scene.ruleset.sheet.model_fields.items()]
                keys = [key for key in fields if key not in ("id", "up", "effects", "now")]
            yield from ((f"{key}=", "") for key in keys if key not in pairs)

    def _list_slot_values(self, slot: str, words: list[str]) -> list[str]:
        match slot:
            case "NAME":
                target = find_creature_by_name(self.creatures, words[1])
                removals = [f"-{name}" for name in sorted(target.conditions if target else ())]
                return [*self.scene.encounter.features["conditions"], *removals]
            case "TERRAIN":
                return [terrain.name for terrain in TERRAIN.values()]
            case "SQUARE|ID":
                return [door.id for door in self.scene.board.doors]
        return re.findall("[a-z]+", slot)
