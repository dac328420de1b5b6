"""The check that fog of war changes no rule."""

from typing import Any

from fracas.api.fight import Fight
from fracas.board import format_square
from fracas.errors import InputError
from fracas.testing.session import RandomSession, for_each_session, require, require_same

COMMAND_COUNT = 40


@for_each_session(2, 8000, dice_percent=0)
def check_fog_parity(session: RandomSession) -> None:
    """A seeded fight of GM and tactics is the same with fog off and with every square hidden."""
    encounter = session.fight.encounter
    last_square = format_square((encounter.board.width - 1, encounter.board.height - 1))
    with Fight.start(encounter, seed=session.fight.seed) as fog_fight:
        fog_fight.act("gm fog on")
        fog_fight.act(f"gm fog hide A1 {last_square}")
        for _ in range(COMMAND_COUNT):
            command = session.generate_command()
            if command.text.startswith("gm fog"):
                continue
            if command.legality_reason == "the choice of tactics":
                message = "fog changed the choice of tactics"
                require_same(fog_fight.suggest(), command.text, message)
            is_accepted = session.run_command(command) is not None
            try:
                fog_fight.act(command.text, **command.settings)
            except InputError as error:
                require(not is_accepted, f"only under fog, {command} was refused: {error}")
            else:
                require(is_accepted, f"only under fog, {command} was accepted")
            require_same(_get_state(fog_fight), _get_state(session.fight), "fog changed the fight")


def _get_state(fight: Fight) -> dict[str, Any]:
    """Return the fight's state without its fog, the dice drawn, and the open question."""
    state = {key: value for key, value in fight.moment["state"].items() if key != "fog"}
    question = fight.question and (fight.question.who, fight.question.options)
    return state | {"draws": fight.moment["draws"], "question": question}
