"""The GM's routes for the party, the bestiary and token pictures."""

from typing import Any

from fastapi import APIRouter

from fracas.engine.model.token_picture import encode_data_url
from fracas.files.encounters.token_pictures import MAX_FILE_BYTES, build_thumbnail
from fracas.files.parsing.access import check_size_limit
from fracas.web.routes.drafts import DraftRequest, change_draft
from fracas.web.routes.responses import UploadedFile
from fracas.web.schemas import RequestBody
from fracas.web.services.drafts.creature_edits import get_sheet
from fracas.web.services.drafts.draft import Draft
from fracas.web.services.drafts.draft_store import DraftStore
from fracas.web.services.open_fight import OpenFight
from fracas.web.services.sheets.creature_catalog import RecruitEdit, describe_library
from fracas.web.services.sheets.library_store import (
    LibrarySaveOptions,
    find_library_entry,
    link_library_entry,
    save_library_entry,
)
from fracas.web.services.token_pictures import build_token_response


class LibrarySaveRequest(RequestBody):
    sheet: dict[str, Any]
    keep: LibrarySaveOptions


class DraftLibrarySaveRequest(DraftRequest, LibrarySaveRequest):
    creature: str | None = None


class RecruitRequest(DraftRequest):
    recruit: RecruitEdit


def add_routes(router: APIRouter, table: OpenFight, drafts: DraftStore) -> None:

    @router.get("/api/library")
    def get_library(draft: str) -> object:
        return describe_library(drafts.directory, drafts.get_draft(draft).encounter.ruleset)

    @router.post("/api/library")
    def export_fight_sheet(body: LibrarySaveRequest) -> object:
        # A fight's sheets are copies, so their library entries are unknown.
        encounter = table.get_fight().scene.encounter
        result = save_library_entry(drafts.directory, encounter, body.sheet, body.keep, None)
        return {"obstacle": result.obstacle}

    @router.post("/api/draft/keep")
    def export_draft_sheet(body: DraftLibrarySaveRequest) -> object:
        def save_linked_entry(draft: Draft) -> dict[str, Any]:
            name = body.creature and get_sheet(draft.state, body.creature).id
            origin = find_library_entry(draft.state, name) if name else None
            encounter = draft.parse_data(draft.data)
            result = save_library_entry(draft.directory, encounter, body.sheet, body.keep, origin)
            if not result.obstacle:
                draft.apply_edits(
                    lambda state: link_library_entry(state, name, body.sheet, result, body.keep.to)
                )
                draft.reload_includes()
            return {"obstacle": result.obstacle}

        return change_draft(drafts, body, save_linked_entry)

    @router.post("/api/draft/recruit")
    def recruit_creature(body: RecruitRequest) -> object:
        return change_draft(drafts, body, lambda draft: draft.apply_edits(body.recruit.apply_edit))

    @router.post("/api/token/upload")
    def upload_token(file: UploadedFile) -> object:
        name, data = file
        thumbnail = build_thumbnail(check_size_limit(data, name, MAX_FILE_BYTES), name)
        return {"picture": encode_data_url(thumbnail)}

    @router.get("/api/draft/token")
    def get_token_picture(id: str, picture: str) -> object:
        return build_token_response(drafts.get_draft(id).encounter.sheets, picture)
