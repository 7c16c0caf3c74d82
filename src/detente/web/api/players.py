"""Becoming a player, and staying one on another device."""

from fastapi import Request, Response
from pydantic import BaseModel, Field

from detente.host import players
from detente.host.players import Kind
from detente.web import security
from detente.web.api.common import Body, Link, Secret, api_router
from detente.web.security import Me, TheHost
from detente.web.security_limits import LINKS, NEW_PLAYERS, limited

router = api_router("players")


class Named(Body):
    name: str = Field(max_length=200)


class NewPlayer(Named):
    bearer: bool = Field(default=False, description="Answer with a bearer token, and set no cookie.")


class SignIn(Body):
    token: Secret


class PlayerInfo(BaseModel):
    name: str
    csrf: str = Field(default="", description="With a cookie, send this as X-CSRF-Token with every change.")
    token: str | None = Field(default=None, description="A new bearer token. It is shown only this once.")
    has_link: bool = Field(default=False, description="Whether you have made a private link.")


def link(request: Request, page: str, secret: str) -> Link:
    url = players.link(security.base_url(request), page, secret)
    return Link(url=url, token=secret, local_only=security.links_are_local(request))


@router.post("/players", status_code=201, dependencies=[limited(NEW_PLAYERS)])
def create_player(body: NewPlayer, request: Request, response: Response, host: TheHost) -> PlayerInfo:
    """Become a player. A name is all it takes."""
    with host.transaction() as tx:
        player = players.create(tx, body.name)
        if body.bearer:
            return PlayerInfo(name=player.name, token=players.issue(tx, player, Kind.BEARER))
        return PlayerInfo(name=player.name, csrf=security.start_session(request, response, tx, player))


@router.get("/me")
def who_am_i(request: Request, host: TheHost, me: Me) -> PlayerInfo:
    """The player whom the cookie or token stands for."""
    with host.reading() as tx:
        return PlayerInfo(name=me.name, csrf=security.csrf_token(request), has_link=players.has(tx, me, Kind.DEVICE))


@router.patch("/me", status_code=204)
def rename(body: Named, host: TheHost, me: Me) -> None:
    """Change your name, in every game."""
    with host.transaction() as tx:
        players.rename(tx, me, body.name)


@router.post("/me/link", dependencies=[limited(LINKS)])
def replace_link(request: Request, host: TheHost, me: Me) -> Link:
    """Make your private link for other devices. Replacing one ends every session and token but the one that asks."""
    with host.transaction() as tx:
        return link(request, "signin", players.replace_device_token(tx, me, keep=request.state.secret))


@router.post("/me/token", dependencies=[limited(LINKS)])
def replace_token(host: TheHost, me: Me) -> PlayerInfo:
    """Make a bearer token, with which a program plays as you. It replaces the last one."""
    with host.transaction() as tx:
        players.revoke(tx, me, Kind.BEARER)
        token = players.issue(tx, me, Kind.BEARER)
        return PlayerInfo(name=me.name, token=token, has_link=players.has(tx, me, Kind.DEVICE))


@router.post("/session", dependencies=[limited(LINKS)])
def sign_in(body: SignIn, request: Request, response: Response, host: TheHost) -> PlayerInfo:
    """Sign a browser in with a private link, or a single-use one from a mail."""
    with host.transaction() as tx:
        player = players.redeem(tx, body.token)
        csrf = security.start_session(request, response, tx, player)
        return PlayerInfo(name=player.name, csrf=csrf, has_link=players.has(tx, player, Kind.DEVICE))


@router.delete("/session", status_code=204)
def sign_out(request: Request, response: Response, host: TheHost, me: Me) -> None:
    """Sign this browser out."""
    with host.transaction() as tx:
        security.end_session(request, response, tx)
