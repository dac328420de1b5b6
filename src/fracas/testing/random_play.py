"""Generates commands from a ruleset's declarations: legal ones, illegal ones and the GM's."""

from random import Random
from typing import Any

from fracas.board import TERRAIN, Square, format_square
from fracas.engine.actions.command_parser import parse_action
from fracas.engine.choices.forms import iter_forms
from fracas.engine.choices.listing import copy_scene_for_actor, iter_form_choices
from fracas.engine.model.actions import Action, Param, Target, Value, Verb, list_words
from fracas.engine.model.state import Creature
from fracas.engine.odds.dry_run import DryRun
from fracas.engine.session.play import Question
from fracas.engine.state.codec import list_stored_fields, write_field
from fracas.engine.state.scene import AnyScene
from fracas.engine.turns import execution, turn_order
from fracas.errors import InputError
from fracas.tactics import basic

NUMBERS = (-20, -2, -1, 0, 1, 1, 2, 2, 3, 4, 5, 10, 30)


class CommandGenerator:
    def __init__(self, seed: int) -> None:
        self.random = Random(f"dealer {seed}")

    def roll_chance(self, percent: int) -> bool:
        return self.random.randrange(100) < percent

    def generate_answer(self, question: Question) -> str:
        if question.kind != "dice" or self.roll_chance(20):
            return f"answer {self.random.choice(question.options)}"
        # The lowest and highest faces trigger rare rules.
        faces = [self.random.choice((1, n, self.random.randint(1, n))) for n in question.dice]
        return f"answer {','.join(map(str, faces))}"

    # Creatures' actions

    def generate_action(self, scene: AnyScene, actor: Creature, verb: Verb | None = None) -> Action:
        """Return an action that is usually well formed, and illegal about half of the time."""
        verb = verb or self._pick_verb(scene)
        spec = verb.targets
        count = min(spec.most, max(spec.least, self.random.choice((0, 1, 1, 1, 1, 2, 3))))
        targets = tuple([self._pick_target(scene, actor, verb) for _ in range(count)])
        param_rate = self.random.choice((10, 30, 60))
        params = [
            (param.name, self._pick_value(scene, actor, param))
            for param in verb.params
            if param.required or self.roll_chance(param_rate)
        ]
        return Action(actor, verb.name, targets, tuple(params))

    def find_legal_action(
        self, scene: AnyScene, actor: Creature, is_new_turn: bool = False
    ) -> Action | None:
        """Return a legal action: one of the actor's choices, or one found by probing."""
        action = None if self.roll_chance(50) else self._pick_choice(scene, actor, is_new_turn)
        return action or self.probe_action(scene, actor, is_new_turn)

    def _pick_choice(self, scene: AnyScene, actor: Creature, is_new_turn: bool) -> Action | None:
        """Return an allowed choice of a random verb and form, or None if that has none."""
        verb = self._pick_verb(scene)
        is_new_turn = is_new_turn and execution.needs_turn(verb)
        known_scene = copy_scene_for_actor(scene, actor.id, new_turn=is_new_turn)
        actor = known_scene.creatures[actor.id]
        if execution.find_turn_objection(known_scene, actor, verb):
            return None
        forms = [*iter_forms(known_scene, actor, verb)]
        choices = iter_form_choices(self.random.choice(forms)) if forms else ()
        actions = [choice.action for choice in choices if not choice.objection]
        return parse_action(scene, str(self.random.choice(actions))) if actions else None

    def probe_action(
        self, scene: AnyScene, actor: Creature, is_new_turn: bool = False
    ) -> Action | None:
        """Return a random legal action. Each verb is retried, so that rare ones occur."""
        dry_run = DryRun(scene)
        for _ in range(6):
            verb = self._pick_verb(scene)
            for _ in range(6 if verb.targets.most or verb.params else 1):
                try:
                    action = parse_action(scene, str(self.generate_action(scene, actor, verb)))
                except InputError:
                    continue
                if dry_run.find_error(action, is_new_turn) is None:
                    return action
        return None

    def pick_actor(self, scene: AnyScene) -> Creature:
        ready_ids = turn_order.list_ready_ids(scene) or [""]
        return self.pick_creature(scene, self.random.choice(ready_ids))

    def pick_creature(self, scene: AnyScene, name: str = "") -> Creature:
        creatures: dict[str, Creature] = scene.creatures
        return creatures.get(name) or self.random.choice([*creatures.values()])

    def _pick_verb(self, scene: AnyScene) -> Verb:
        verbs = [verb for verb in scene.ruleset.verbs_by_name.values() if verb.name != "end"]
        # A fight that everybody leaves at once would test nothing else.
        weights = [3 if v.kind == "attack" else 1 if v.is_tactical else 0.1 for v in verbs]
        return self.random.choices(verbs, weights)[0]

    def _pick_target(self, scene: AnyScene, actor: Creature, verb: Verb) -> Target:
        spec, enemies = verb.targets, basic.list_enemies_by_distance(scene, actor)[:3]
        picks_enemy = enemies and self.roll_chance(75)
        creature = self.random.choice(enemies) if picks_enemy else self.pick_creature(scene)
        words = list_words(spec.words, scene, actor)
        choices: list[Target] = [self.random.choice(words)] if words else []
        if spec.creatures:
            choices.append(creature)
        if spec.squares:
            choices.append(self._pick_square(scene, creature if self.roll_chance(50) else actor))
        return self.random.choice(choices or ["nothing"])

    def _pick_square(self, scene: AnyScene, creature: Creature) -> Square:
        radius = self.random.choice((1, 1, 2, 5))
        return self.random.choice(list(scene.board.burst(creature.at, radius, creature.space)))

    def _pick_value(self, scene: AnyScene, actor: Creature, param: Param) -> Value:
        if param.kind == "flag":
            return self.roll_chance(80)
        if param.kind in ("number", "exact"):
            return min(param.most, max(param.least, self.random.choice(NUMBERS)))
        words = list_words(param.choices, scene, actor) or (self.pick_creature(scene).id,)
        count = self.random.randint(1, 3) if param.kind == "list" else 1
        return ",".join(self.random.choices(words, k=count))

    # The GM's verbs

    def generate_ruling(self, scene: AnyScene, serial: int) -> str:
        pick = self.random.choice
        creature, peer = self.pick_creature(scene), self.pick_creature(scene)
        creature_id, at = creature.id, format_square(self._pick_square(scene, peer))
        condition = pick([*scene.encounter.features["conditions"], "soaked custom=yes"])
        duration = pick(("", "until=start", f"until=end of={peer.id}", "turns=2"))
        rulings = [
            f"damage {creature_id} {pick(('1', '2d6', '15', '1000'))}",
            f"heal {creature_id} {pick(('1', '1d8', '1000'))}",
            f"condition {creature_id} {condition} {duration}",
            f"condition {self.pick_actor(scene).id} {condition} {duration}",
            f'condition {creature_id} "{pick(sorted(creature.conditions) or ["soaked"])}"'
            " remove=yes",
            f"place {creature_id} {at}",
            f"add extra-{serial} like={creature_id} at={at}",
            f"{'remove' if len(scene.creatures) > 2 else 'reveal'} {creature_id}",
            f"{pick(('hide', 'reveal'))} {creature_id}",
            f"door {pick([door.id for door in scene.board.doors] or [at])}",
            f"paint {pick(list(TERRAIN.values())).name.replace(' ', '-')} {at}",
            f"order {creature_id} {peer.id}",
            f"turn {creature_id}",
            f"rest {creature.side}"
            if self.roll_chance(30)
            else f"set {creature_id} arrives={pick((1, 2, 3))}",
        ]
        if self.roll_chance(30):
            creature = self.pick_actor(scene) if self.roll_chance(50) else creature
            return f"gm set {creature.id} {self._generate_setting(creature, peer)}"
        return f"gm {pick(rulings)}"

    def _generate_setting(self, creature: Creature, peer: Creature) -> str:
        """Return `field=value` for `creature`, with an unusual value or that of `peer`."""
        fields, peer_fields = _dump_fields(creature), _dump_fields(peer)
        names = list_stored_fields(type(creature)) if self.roll_chance(50) else tuple(fields)
        name = self.random.choice(names)
        value = fields[name]
        if isinstance(value, bool):
            value = not value
        elif isinstance(value, int):
            value = self.random.choice(NUMBERS)
        elif self.roll_chance(70):
            value = peer_fields[name]
        else:
            value = [] if isinstance(value, list) else "nothing"
        return f"{name}={_format_value(value)}"


def _dump_fields(creature: Creature) -> dict[str, Any]:
    sheet = creature.sheet.model_dump(mode="json", by_alias=True) | creature.sheet.to_data()
    del sheet["name"]
    return sheet | {key: write_field(creature, key) for key in list_stored_fields(type(creature))}


def _format_value(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{key}: {_format_value(item)}" for key, item in value.items() if item is not None)
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_format_value, value))}]"
    return f'"{value}"'
