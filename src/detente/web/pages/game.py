"""A game's pages: its lobby, its board and its sandbox."""

from typing import Any

from fastapi import Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from detente.board import STANDARD
from detente.engine.ruleset import RuleSet
from detente.host import seating, showing, summary
from detente.host.hosted import OVER, PLAYING, Visit, visit
from detente.present.map import anchors
from detente.web.api.views import Public, When
from detente.web.pages import guidance
from detente.web.pages.liveries import colours
from detente.web.pages.site import page_router, render
from detente.web.security import Anyone, TheHost

router = page_router()


class Report(BaseModel):
    #: The phase whose view shows it.
    phase: str
    played: str
    outcomes: list[showing.OutcomeInfo]
    notices: list[showing.NoticeInfo]


class Scene(BaseModel):
    """All that the game page draws besides the map, from one snapshot. It is no part of the API."""

    game: summary.GameInfo
    view: showing.ViewInfo
    guidance: guidance.Guidance
    #: For each of the view's phases.
    titles: list[str]
    #: The turns before the last, back to a movement: a seat with no retreat or build would never see them.
    earlier: list[Report]


def _atlas(rules: RuleSet) -> dict[str, Any]:
    return {
        "names": STANDARD.names,
        "anchors": anchors(),
        "kinds": {letter: kind.name for letter, kind in rules.unit_kinds.items()},
        "colours": colours(rules.powers),
    }


@router.get("/games/{game_id}")
def game_page(game_id: str, request: Request, host: TheHost, player: Anyone) -> Response:
    with host.reading() as tx:
        here = visit(tx, game_id, player)
        game, atlas = summary.game(here), _atlas(here.hosted.stored.rules)
    template = "game.html" if game.status in (PLAYING, OVER) else "lobby.html"
    return render(request, template, player, game=game, atlas=atlas, bots=seating.bot_names())


@router.get("/games/{game_id}/sandbox")
def sandbox_page(game_id: str, request: Request, host: TheHost, player: Anyone) -> Response:
    with host.reading() as tx:
        here = visit(tx, game_id, player)
        game, atlas = summary.game(here), _atlas(here.hosted.stored.rules)
    return render(request, "sandbox.html", player, game=game, atlas=atlas)


@router.get("/games/{game_id}/scene", response_class=JSONResponse)
def game_scene(game_id: str, host: TheHost, player: Anyone, phase: When = None, public: Public = False) -> Scene:
    with host.reading() as tx:
        here = visit(tx, game_id, player)
        view, record = showing.view(here, phase, public=public), here.hosted.stored
        letters = [turn.state.phase.letter for turn in record.turns]
        return Scene(
            game=summary.game(here),
            view=view,
            guidance=guidance.of(here.view(), view.legal_orders) if view.legal_orders else guidance.Guidance(),
            titles=[record.rules.title(turn.state.phase) for turn in record.turns],
            earlier=_earlier(here, view.phases, letters, public) if view.current else [],
        )


def _earlier(here: Visit, phases: list[str], letters: list[str], public: bool) -> list[Report]:
    reports = []
    for number in range(len(phases) - 2, 0, -1):
        if letters[number] not in "RA":
            break
        board = showing.board(here.view(phases[number], public=public))
        reports.append(
            Report(phase=phases[number], played=board.played, outcomes=board.outcomes, notices=board.notices)
        )
    return reports
