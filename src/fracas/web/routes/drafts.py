"""The GM's routes for editing drafts. Players are not notified of their changes."""

from collections.abc import Callable
from typing import Any, Literal

from fastapi import APIRouter, HTTPException, Response
from pydantic import Field

from fracas.engine.model.fields import MAX_TEXT, slugify_name
from fracas.errors import InputError
from fracas.web.routes.responses import UploadedFile, UploadedFiles
from fracas.web.schemas import RequestBody
from fracas.web.services.drafts import uploads
from fracas.web.services.drafts.carry import CarrySpec, apply_carry
from fracas.web.services.drafts.difficulty import DifficultyQuery
from fracas.web.services.drafts.draft import Draft
from fracas.web.services.drafts.draft_store import DraftStore
from fracas.web.services.drafts.edits import AnyEdit
from fracas.web.services.drafts.map_edits import check_inside_directory
from fracas.web.services.drafts.view import describe_draft
from fracas.web.services.estimates import Estimates
from fracas.web.services.fight_store import read_uploaded_encounter
from fracas.web.services.open_fight import OpenFight
from fracas.web.services.picture import MEDIA_TYPES


class NewDraftRequest(RequestBody):
    kind: Literal["blank", "example", "adventure", "file"]
    #: A ruleset's name, or a file's.
    name: str = Field(max_length=1000)


class DraftRequest(RequestBody):
    id: str
    revision: int


class EditRequest(DraftRequest):
    edits: list[AnyEdit] = Field(max_length=100)


class SaveRequest(DraftRequest):
    name: str | None = Field(None, max_length=MAX_TEXT)
    drop_comments: bool = False


class CarryRequest(DraftRequest):
    """The side comes from the open fight. Without one, only `rest` is changed."""

    side: str | None = None
    rest: bool = False


class DifficultyRequest(RequestBody):
    id: str
    side: str
    level: Literal["easy", "fair", "hard", "deadly"] | None = None
    vary: str | None = None
    #: Accepted, but has no effect: every estimate uses the tactics of `simulate`.
    clever: bool = False


def change_draft(
    drafts: DraftStore, body: DraftRequest, mutate: Callable[[Draft], dict[str, Any] | None]
) -> object:
    """Call `mutate` on the draft, and return the draft's description merged with its result."""
    with (draft := drafts.get_draft(body.id)).lock:
        draft.check_revision(body.revision)
        extra = mutate(draft)
        return describe_draft(draft) | (extra or {})


def add_routes(
    router: APIRouter, table: OpenFight, drafts: DraftStore, estimates: Estimates
) -> None:

    def build_draft_view(draft: Draft) -> object:
        with draft.lock:
            return describe_draft(draft)

    @router.get("/api/drafts")
    def list_drafts() -> object:
        return drafts.list_unsaved_drafts()

    @router.post("/api/drafts")
    def create_draft(body: NewDraftRequest) -> object:
        sources = {
            "blank": drafts.create_blank_draft,
            "example": drafts.open_example,
            "adventure": drafts.open_adventure,
            "file": drafts.open_file,
        }
        return build_draft_view(sources[body.kind](body.name))

    @router.post("/api/drafts/upload")
    def upload_encounter(files: UploadedFiles) -> object:
        data = uploads.import_encounter(drafts.directory, read_uploaded_encounter(files))
        return build_draft_view(drafts.create_draft(data, saved=""))

    @router.get("/api/draft")
    def get_draft(id: str) -> object:
        return build_draft_view(drafts.get_draft(id))

    @router.post("/api/draft/edit")
    def edit_draft(body: EditRequest) -> object:
        edits = (edit.apply_edit for edit in body.edits)
        return change_draft(drafts, body, lambda draft: draft.apply_edits(*edits))

    @router.post("/api/draft/undo")
    def undo_edit(body: DraftRequest) -> object:
        return change_draft(drafts, body, Draft.undo_edit)

    @router.post("/api/draft/redo")
    def redo_edit(body: DraftRequest) -> object:
        return change_draft(drafts, body, Draft.redo_edit)

    @router.post("/api/draft/save")
    def save_draft(body: SaveRequest) -> object:
        return change_draft(
            drafts, body, lambda draft: {"obstacle": draft.save_file(body.name, body.drop_comments)}
        )

    @router.post("/api/draft/start")
    def start_fight(body: DraftRequest) -> bytes:
        with (draft := drafts.get_draft(body.id)).lock:
            draft.check_revision(body.revision)
            # The files that it names may have changed since the last edit.
            encounter = apply_carry(draft.parse_data(draft.data), draft.record.carry)
            table.set_fight(*drafts.store.start_fight(encounter))
        estimates.cancel_requests()
        return table.encode_view()

    @router.post("/api/draft/carry")
    def set_carry(body: CarryRequest) -> object:
        def update_carry(draft: Draft) -> None:
            if body.side and table.path:
                side = slugify_name(body.side)
                draft.add_party(CarrySpec(fight=table.path.resolve(), side=side, rest=body.rest))
            elif body.side is None and (old := draft.record.carry):
                draft.update_record(carry=old.model_copy(update={"rest": body.rest}))
            else:
                raise InputError("there is no fight to bring a party from")

        return change_draft(drafts, body, update_carry)

    @router.post("/api/draft/fresh")
    def clear_carry(body: DraftRequest) -> object:
        return change_draft(drafts, body, lambda draft: draft.update_record(carry=None))

    @router.post("/api/draft/difficulty")
    def request_difficulty(body: DifficultyRequest) -> object:
        query = DifficultyQuery(body.side, body.level, body.vary)
        return estimates.start_difficulty(drafts.get_draft(body.id), query)

    @router.get("/api/draft/difficulty")
    def get_difficulty() -> object:
        return estimates.get_difficulty()

    @router.post("/api/draft/upload")
    def upload_map(file: UploadedFile) -> object:
        return uploads.store_map(drafts.directory, *file)

    @router.get("/api/draft/picture")
    def get_picture(id: str) -> Response:
        picture = drafts.get_draft(id).encounter.picture
        if not picture or picture[1] not in MEDIA_TYPES:
            raise HTTPException(404, "this map has no picture")
        return Response(picture[0], media_type=picture[1])

    def check_picture_name(draft_id: str, name: str) -> None:
        if drafts.get_draft(draft_id).data["map"].get("picture") != name:
            check_inside_directory(drafts.directory, name)

    @router.get("/api/draft/uncut")
    def get_overview(id: str, name: str) -> Response:
        check_picture_name(id, name)
        image, media_type = uploads.render_overview(drafts.directory, name)
        return Response(image, media_type=media_type)

    @router.get("/api/draft/grids")
    def list_grids(id: str, name: str) -> object:
        check_picture_name(id, name)
        return uploads.describe_grids(drafts.directory, name)
