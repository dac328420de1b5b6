"""The GM's routes for players' links and permissions."""

import io

from fastapi import APIRouter, HTTPException, Response
from pydantic import Field
lazy import segno

from fracas.engine.actions.command_parser import parse_creature
from fracas.errors import InputError
from fracas.web.auth.address import Address
from fracas.web.auth.token_store import Link, compute_digest
from fracas.web.schemas import RequestBody, SettingsRequest
from fracas.web.services.open_fight import OpenFight


class LinkRequest(RequestBody):
    side: str
    creatures: list[str] = Field(default_factory=list)
    screen: bool = False


class AddressRequest(RequestBody):
    address: str


def add_routes(router: APIRouter, table: OpenFight, address: Address) -> None:
    tokens = table.tokens

    def describe_token(token: str) -> dict[str, str]:
        return {"id": compute_digest(token), "url": address.build_url(token)}

    @router.get("/api/links")
    def describe_links() -> object:
        side_names = table.list_sides()
        sides = [
            {"side": side} | describe_token(tokens.ensure_side_token(side)) for side in side_names
        ]
        seats = [
            link.model_dump() | describe_token(token)
            for token, link in tokens.record.links.items()
            if link.side in side_names
        ]
        return {
            "public": address.public,
            "sides": sides,
            "seats": seats,
            "players_type_dice": tokens.record.players_type_dice,
            "address": address.player_host,
            "addresses": [network._asdict() for network in address.list_candidates()],
        }

    @router.post("/api/links")
    def add_link(body: LinkRequest) -> object:
        fight = table.get_fight()
        side = fight.resolve_side(body.side) or ""
        creatures = [parse_creature(fight.scene.creatures, name) for name in body.creatures]
        if bool(creatures) == body.screen:
            raise InputError("choose the link's characters, or make it a screen, but not both")
        for creature in creatures:
            if creature.side != side:
                raise InputError(f"{creature.name} is not on the side {side}")
        ids = tuple(sorted({creature.id for creature in creatures}))
        tokens.add_link(Link(side=side, creatures=ids, screen=body.screen))
        table.publish_settings()
        return describe_links()

    @router.delete("/api/links")
    def renew_links(seat: str | None = None) -> object:
        if seat is None:
            tokens.revoke_player_tokens()
        else:
            tokens.remove_link(seat)
        table.publish_settings()
        return describe_links()

    @router.post("/api/settings")
    def update_settings(body: SettingsRequest) -> object:
        tokens.record.players_type_dice = body.players_type_dice
        tokens.save_record()
        table.publish_settings()
        return describe_links()

    @router.post("/api/address")
    def select_address(body: AddressRequest) -> object:
        if not address.select_host(body.address):
            raise InputError(f"the table cannot be reached at {body.address[:80]!r}")
        tokens.record.address = body.address
        tokens.save_record()
        return describe_links()

    @router.get("/api/qr")
    def get_qr_code(side: str = "", seat: str = "") -> Response:
        matches = (token for token, owner in tokens.list_seats().items() if owner.id == seat)
        is_side = side in table.list_sides()
        if not (token := tokens.ensure_side_token(side) if is_side else next(matches, None)):
            raise HTTPException(404, "there is no such side or seat")
        buffer = io.BytesIO()
        code = segno.make(address.build_url(token), micro=False)
        code.save(buffer, "svg", scale=6, light="white")
        return Response(buffer.getvalue(), media_type="image/svg+xml")
