"""The GM's routes for sheets and house rules. Without `draft`, they use the open fight."""

from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response

from fracas.api import loading
from fracas.api.fight import Fight
from fracas.engine.actions.command_parser import parse_creature
from fracas.engine.encounter import Encounter
from fracas.web.routes.drafts import DraftRequest, change_draft
from fracas.web.routes.responses import change_fight
from fracas.web.schemas import ChangeRequest, RequestBody
from fracas.web.services.drafts.creature_edits import get_sheet
from fracas.web.services.drafts.draft import Draft
from fracas.web.services.drafts.draft_store import DraftStore
from fracas.web.services.drafts.edit import DraftState
from fracas.web.services.drafts.edits import SetEdit
from fracas.web.services.open_fight import OpenFight
from fracas.web.services.sheets import house_rules
from fracas.web.services.sheets.library_store import find_library_entry, read_library_versions
from fracas.web.services.sheets.saving import build_set_command, save_sheet
from fracas.web.services.sheets.sheet_form import (
    build_sheet_form,
    get_editable_state,
    inline_abilities,
)
from fracas.web.services.sheets.validation import check_sheet, check_state
from fracas.web.services.snapshot import FightSnapshot


class SheetCheckRequest(RequestBody):
    draft: str | None = None
    sheet: dict[str, Any]
    now: dict[str, Any] | None = None


class PasteRequest(RequestBody):
    draft: str | None = None
    text: str


class DraftSheetRequest(DraftRequest):
    creature: str | None = None
    sheet: dict[str, Any]


class FightSheetRequest(ChangeRequest):
    creature: str
    sheet: dict[str, Any]
    now: dict[str, Any] | None = None


class OptionsRequest(DraftRequest):
    options: dict[str, Any]


def add_routes(router: APIRouter, table: OpenFight, drafts: DraftStore) -> None:

    def get_encounter(draft: str | None) -> Encounter:
        return drafts.get_draft(draft).encounter if draft else table.get_fight().scene.encounter

    @router.get("/api/sheet/form")
    def get_form(draft: str = "", creature: str = "") -> object:
        if not draft:
            scene = table.get_fight().scene
            target, encounter = parse_creature(scene.creatures, creature), scene.encounter
            sheet = target.sheet.to_data() | {"name": target.name}
            sheet.pop("now", None)
            values = {"sheet": sheet, "now": get_editable_state(encounter, target)}
            form = build_sheet_form(encounter, target)
            versions = read_library_versions(drafts.directory, encounter)
            return {"form": form, "values": values, "versions": versions}
        return _build_draft_form(drafts.get_draft(draft), creature)

    @router.post("/api/sheet/check")
    def validate_sheet(body: SheetCheckRequest) -> object:
        encounter = get_encounter(body.draft)
        report = check_sheet(encounter, body.sheet, bool(body.draft)).build_report(body.sheet)
        return report | {"errors": check_state(encounter, body.now or {}) + report["errors"]}

    @router.post("/api/sheet/paste")
    def paste_stat_blocks(body: PasteRequest) -> object:
        imported = loading.import_stat_blocks(get_encounter(body.draft).ruleset.name, body.text)
        unread = [entry._asdict() for entry in imported.unread]
        return {"combatants": imported.combatants, "unread": unread}

    @router.post("/api/sheet")
    async def save_fight_sheet(request: Request, body: FightSheetRequest) -> Response:
        def apply_sheet(fight: Fight, snapshot: FightSnapshot) -> None:
            creature = parse_creature(fight.scene.creatures, body.creature)
            encounter = fight.scene.encounter
            if command := build_set_command(encounter, creature, body.sheet, body.now or {}):
                fight.act(command, reactions=snapshot.reactions)

        return await change_fight(request, body, apply_sheet)

    @router.post("/api/draft/sheet")
    def save_draft_sheet(body: DraftSheetRequest) -> object:
        edit = partial(save_sheet, creature_id=body.creature, values=body.sheet)
        return change_draft(drafts, body, lambda draft: draft.apply_edits(edit))

    @router.get("/api/draft/options")
    def get_options_form(id: str) -> object:
        return house_rules.build_options_form(drafts.get_draft(id).encounter)

    @router.post("/api/draft/options/check")
    def validate_options(body: OptionsRequest) -> object:
        return {"errors": house_rules.check_options(drafts.get_draft(body.id), body.options)}

    @router.post("/api/draft/options")
    def save_options(body: OptionsRequest) -> object:
        def set_options(draft: Draft) -> None:
            options = house_rules.apply_options(draft, body.options)["options"]
            draft.apply_edits(SetEdit(do="set", key="options", value=options or None).apply_edit)

        return change_draft(drafts, body, set_options)


def _build_draft_form(draft: Draft, creature: str) -> dict[str, Any]:
    """Read the library versions first, so that the sheet is never older than they are."""
    result: dict[str, Any] = {"versions": read_library_versions(draft.directory, draft.encounter)}
    state, sheet = DraftState.from_data(draft.data, draft.directory), {}
    if creature:
        current = get_sheet(state, creature)
        sheet = inline_abilities(state.encounter, current) | {"name": current.title}
        origin = find_library_entry(state, current.id)
        result["kept_in"] = origin and origin[0]
    return result | {"form": build_sheet_form(state.encounter), "values": {"sheet": sheet}}
