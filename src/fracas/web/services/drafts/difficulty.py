"""A draft's difficulty for one side, and the enemy count for a target difficulty."""

from pathlib import Path
from typing import Any, NamedTuple

from fracas.engine.encounter import Encounter
from fracas.errors import InputError
from fracas.files.encounters.editable import read_data
from fracas.web.jobs import Job, JobStatus
from fracas.web.services.drafts.carry import apply_carry
from fracas.web.services.drafts.creature_edits import CopyEdit, RemoveEdit, get_kind_key, get_sheet
from fracas.web.services.drafts.draft import DraftRecord
from fracas.web.services.drafts.edit import DraftState, Edit
from fracas.web.services.win_estimate import Summary, sample_fights

#: Each level's (minimum win rate, target win rate for a search).
DIFFICULTY_LEVELS = {
    "easy": (0.9, 0.95),
    "fair": (0.7, 0.8),
    "hard": (0.4, 0.55),
    "deadly": (0, 0.25),
}
MAX_ENEMY_COUNT = 40
#: The sampling time for each count that a search tries.
SEARCH_SAMPLING_SECONDS = 3
#: The keys of a summary that are the same for every side.
_SHARED_KEYS = ("fights", "mean_rounds", "stalemate", "adopted_orders", "orders_description")


class DifficultyQuery(NamedTuple):
    """With `level`, asks for the number of creatures of the same kind as `vary`."""

    side: str
    level: str | None = None
    vary: str | None = None


def get_level(win_rate: float) -> str:
    return next(level for level, (minimum, _) in DIFFICULTY_LEVELS.items() if win_rate >= minimum)


def check_side(encounter: Encounter, side: str) -> None:
    if side not in encounter.sides or len(encounter.sides) < 2:
        raise InputError("it takes two sides to make a fight")


def describe_status(status: JobStatus, side: str) -> JobStatus:
    """Return the status of an estimate or a search, with the statistics of `side` alone."""
    description = dict(status)
    if intervals := description.pop("intervals", None):
        description["interval"] = intervals[side]
    if summary := status.get("result"):
        description["result"] = _describe_result(summary, side)
    return description


def _describe_result(summary: Summary, side: str) -> dict[str, Any]:
    return {key: summary[key] for key in _SHARED_KEYS if key in summary} | {
        "side": side,
        "level": get_level(summary["wins"][side]),
        "win": summary["wins"][side],
        "interval": summary["intervals"][side],
        "any_down": summary["any_down"][side],
    }


def search_enemy_count(
    query: DifficultyQuery, record: DraftRecord, directory: Path, job: Job
) -> None:
    """Grow the enemy count, then bisect. Assumes that more enemies never raise the win rate."""
    state = DraftState.from_data(record.data, directory)
    template = get_sheet(state, query.vary or "")
    if template.is_object or template.side == query.side:
        raise InputError(f"{template.title} is not an enemy")
    kind = get_kind_key(template)
    kind_ids = [sheet.id for sheet in state.encounter.sheets if get_kind_key(sheet) == kind]
    target, summaries, win_rates = DIFFICULTY_LEVELS[query.level or ""][1], {}, {}

    def build_edits(number: int) -> list[Edit]:
        if number < len(kind_ids):
            return [RemoveEdit(do="remove", ids=kind_ids[number:])]
        copy_count = number - len(kind_ids)
        return [CopyEdit(do="copy", id=template.id, count=copy_count)] if copy_count else []

    low, high, number = 0, max(MAX_ENEMY_COUNT, len(kind_ids)) + 1, len(kind_ids)
    while high - low > 1:
        job.report_status(trying=number)
        try:
            data = next((edit.apply_edit(state) for edit in build_edits(number)), state.data)
        except InputError:  # The map has no room for so many.
            high = number
        else:
            encounter = apply_carry(read_data(data, directory), record.carry)
            summaries[number] = sample_fights(encounter, job, SEARCH_SAMPLING_SECONDS)
            if job.is_cancelled:
                return
            win_rates[number] = summaries[number]["wins"][query.side]
            low, high = (number, high) if win_rates[number] > target else (low, number)
        number = min(number + 1 + number // 2, (low + high) // 2)
    best_count = min(win_rates, key=lambda count: (abs(win_rates[count] - target), count))
    changes = [edit.model_dump() for edit in build_edits(best_count)]
    job.report_status(result=summaries[best_count], number=best_count, edits=changes)
