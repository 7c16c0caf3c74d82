"""The front page, and the pages by which a visitor becomes and stays a player."""

from fastapi import Request, Response
from fastapi.responses import JSONResponse

from detente.web.pages.site import page_router, render, sections
from detente.web.security import Anyone, Me, csrf_token

router = page_router()


@router.get("/")
def front_page(request: Request, player: Anyone) -> Response:
    return render(request, "front.html", player, sections=sections(request, "front", player))


@router.get("/me")
def own_page(request: Request, me: Me) -> Response:
    return render(request, "me.html", me, sections=sections(request, "me", me))


@router.get("/session")
def session_probe(request: Request, player: Anyone) -> Response:
    """Whether the browser is signed in, without the 401 that a console would log."""
    return JSONResponse({"csrf": csrf_token(request) if player else ""})
