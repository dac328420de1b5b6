"""The GM's routes that rename, download, delete and restore files in the table's directory."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import Field

from fracas.api.fight import Fight
from fracas.engine.model.fields import MAX_TEXT, sanitize_line
from fracas.errors import InputError
from fracas.files.fights.database import SUFFIX, FightFile
from fracas.web.routes.responses import build_download
from fracas.web.schemas import RequestBody
from fracas.web.services import file_metadata
from fracas.web.services.drafts.draft_store import DraftStore
from fracas.web.services.open_fight import OpenFight
from fracas.web.services.trash import Trash


class RenameRequest(RequestBody):
    name: str = Field(max_length=1000)
    title: str = Field(max_length=MAX_TEXT)


class DeleteRequest(RequestBody):
    kind: Literal["fight", "encounter", "draft"]
    #: A file's name, or a draft's id.
    name: str = Field(max_length=1000)


class RestoreRequest(RequestBody):
    id: str


def add_routes(router: APIRouter, table: OpenFight, drafts: DraftStore) -> None:
    store, trash = drafts.store, Trash(drafts.directory)

    @router.get("/api/fights/download")
    def download_fight(name: str | None = None) -> Response:
        path = table.path if name is None else store.locate_file(name, "fight")[0]
        if path is None:
            raise InputError("no fight is open")
        with TemporaryDirectory() as directory, closing(FightFile.open(path)) as file:
            file.write_copy(copy := Path(directory) / "copy")
            seed, source = file.read_origin()
            with closing(FightFile.open(copy)) as copied:
                copied.set_notes(table.build_notes(path, seed))
            data = copy.read_bytes()
        return build_download(data, source.get("name", ""), SUFFIX, "application/vnd.sqlite3")

    @router.post("/api/fights/rename")
    def rename_fight(body: RenameRequest) -> None:
        path, _ = store.locate_file(body.name, "fight")
        if not (title := sanitize_line(body.title)):
            raise InputError("a fight needs a name")
        with closing(FightFile.open(path)) as file:
            file.rename_encounter(title)
        if table.is_open_file(path):
            table.set_fight(Fight.open(path), path)

    @router.post("/api/deleted")
    def delete_file(body: DeleteRequest) -> object:
        if body.kind == "draft":
            path = drafts.get_path(body.name)
            title = str(drafts.load_record(body.name).data.get("name"))
            drafts.evict_draft(body.name)
        else:
            path, _ = store.locate_file(body.name, body.kind)
            title = file_metadata.describe_file(path, body.kind)["title"]
        if table.is_open_file(path):
            table.close_fight()
        return {"id": trash.add_file(path, body.kind, title)}

    @router.get("/api/deleted")
    def list_trash_entries() -> object:
        return trash.list_entries()

    @router.post("/api/restore")
    def restore_file(body: RestoreRequest) -> None:
        directories = dict.fromkeys(("fight", "encounter"), store.directory)
        trash.restore_entry(body.id, directories | {"draft": drafts.records_directory})
