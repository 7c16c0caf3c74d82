"""No route tells an outsider a secret.

Two servers are given the same public history and different secrets. Every route of the application, found by
walking it, must then answer each outsider with the same bytes on both. A new route is tested with no change here.
"""

import itertools
import re
from contextlib import ExitStack, closing, contextmanager
from functools import partial

import httpx
import pytest
from fastapi.routing import iter_route_contexts

from detente.engine.judging import dice
from detente.host import games, pictures, players
from detente.host.reviews import PATIENCE_SECONDS
from detente.web.app import create_app
from tests.api.helpers import User, client_for, full_game
from tests.host.helpers import make_host
from tests.services import Server

#: What each of the two worlds keeps secret. Turkey holds it all, and England looks on from across the board.
WORLDS = (
    {
        "seed": 111_111_111_111,
        "name": "Selim",
        "spies": "SPY ANK B\nSPY SMY B",
        "spring": "A Con - Bul\nF Ank - Bla\nA Smy - Con\nSPY ANK - ARM",
        "pending": "A Con - Smy\nDRAW\nCONCEDE RUSSIA\nBUILDS: F ANK",
        "press": [(["RUSSIA"], "Sevastopol is safe"), (["RUSSIA", "ITALY"], "Vienna next")],
        "offers": "5 : A CON - BUL\n2 : A CON - SMY\n7 $\nTRANSFER 3 TO RUSSIA\nACCEPT RUSSIA, ?\n4 ! F LON - NTH | H",
        "pending offers": "9#4 > F LON - ENG\nTRANSFER 1 TO ENGLAND\nDRAW",
        "ready": True,
        "preferences": ["TURKEY"],
    },
    {
        "seed": 222_222_222_222,
        "name": "Mehmed",
        "spies": "SPY CON B\nSPY CON B",
        "spring": "F Ank - Arm\nA Smy - Syr",
        "pending": "",
        "press": [],
        "offers": "60 : A CON - BUL\n1 : A PAR H",
        "pending offers": "",
        "ready": False,
        "preferences": ["FRANCE", "ITALY"],
    },
)
#: England's player is the host too. The stranger has no token, and the spectator has one.
OUTSIDERS = ("stranger", "spectator", "ENGLAND")
QUERIES = ("", "?pending=true&wait=0", "?phase=S1901M&pending=true&status=playing", "?public=true&seat=TURKEY")


def bodies(phase):
    """What to send to each route that changes something. Any other is sent an empty object."""
    game = "POST /api/games/{game_id}"
    return {
        f"{game}/orders": {"phase": phase, "orders": "A Lvp S A Smy - Syr\nF Ank - Bla\nCANCEL DRAW\nF Lon - Nth"},
        "POST /games/{game_id}/orders": {"phase": phase, "orders": ["F Edi - Nwg"], "page": {"pending": True}},
        "POST /games/{game_id}/sandbox": {"turns": [{"TURKEY": ["F Ank - Con"]}]},
        f"{game}/ready": {"phase": phase},
        f"{game}/vote": {"phase": phase, "vote": "draw"},
        f"{game}/press": {"text": "Who are you?", "to": ["Turkey"]},
        f"{game}/acts": {"act": "pause", "key": "k"},
        f"{game}/sandbox": {"turns": [{"TURKEY": ["F Ank - Con"]}], "pending": {"TURKEY": []}, "seat": "TURKEY"},
        f"{game}/invitations": {},
        f"{game}/join": {},
        f"{game}/consent": {"key": "k", "agree": True},
        f"{game}/present": {},
        f"{game}/substitute": {"seat": "TURKEY"},
        "PUT /api/games/{game_id}/muted": {"seats": ["Turkey"]},
        f"{game}/leave": {},
        "PATCH /api/me": {"name": "Edward"},
        "POST /api/players": {"name": "Newcomer", "bearer": True},
        "POST /api/games": {"variant": "intimate", "listed": True},
        "POST /api/variants/check": {"variant": "blind"},
    }


def routes(app):
    """Those that only look come first, and last those that end a token or a place."""
    found = {(method, one.path) for one in iter_route_contexts(app.routes) for method in one.methods or ()}
    last = ("/api/games/{game_id}/leave", "/api/me/token")
    return sorted((one for one in found if one[0] != "HEAD"), key=lambda one: (one[0] != "GET", one[1] in last, one))


def readable(app, game):
    """Each address at which a game can be looked at."""
    for method, route in routes(app):
        if method == "GET" and "/games/{game_id}" in route and not route.endswith(".png"):
            yield from (route.replace("/games/{game_id}", game) + query for query in QUERIES)


@contextmanager
def world(folder, secrets, variant, *, started, spectators):
    """The answers to every route, as a function of who asks."""
    numbers = itertools.count()
    with pytest.MonkeyPatch.context() as patch, closing(make_host(folder / f"{secrets['name']}.db")) as host:
        patch.setattr(players, "new_id", lambda: f"id{next(numbers)}")
        patch.setattr(players, "new_secret", lambda: f"secret{next(numbers)}")
        patch.setattr(games, "create", partial(games.create, seed=secrets["seed"]))
        patch.setattr(pictures, "draw", lambda svg, width: svg.encode())
        with client_for(host) as client:
            users = {"stranger": User(client), "spectator": User(client, "Onlooker"), "ENGLAND": User(client, "Ed")}
            users["TURKEY"] = User(client, secrets["name"])
            setup = {"variant": variant, "anonymous": True, "listed": True, "spectators": spectators}
            game = users["ENGLAND"].create(**setup, seat="England", allocation="preference")
            invitation = users["ENGLAND"].post(f"{game}/invitations", seat="Turkey")["token"]
            users["TURKEY"].post("/invitations/claim", token=invitation, preferences=secrets["preferences"])
            spare = users["ENGLAND"].post(f"{game}/invitations")["token"]
            for number in range(5 if started else 2):
                User(client, f"{secrets['name']} {number}").post(f"{game}/join")
            if started:
                play(users, game, secrets, variant)
            # Whatever the server keeps of Turkey's answers must not reach the others.
            for path in readable(client.app, game):
                client.get(path, headers=users["TURKEY"].headers)
            yield partial(answers, client, users, game, secrets, spare)


def play(users, game, secrets, variant):
    turkey, fog = users["TURKEY"], variant == "blind"
    pending = secrets["pending offers" if variant == "payola" else "pending"]
    if variant == "payola":
        assert not turkey.order(game, secrets["offers"])["refused"]
    if fog:
        assert not turkey.order(game, secrets["spies"])["refused"]
        users["ENGLAND"].act(game, "resolve")
        assert not turkey.order(game, secrets["spring"])["refused"]
    # In the open, a resolved order is public, but a vote that failed never is.
    turkey.order(game, "DRAW" if secrets["ready"] else "")
    users["ENGLAND"].act(game, "resolve")
    if pending:
        assert not turkey.order(game, pending, ready=secrets["ready"] and fog)["refused"]
    for to, text in secrets["press"]:
        turkey.post(f"{game}/press", to=to, text=text)


def answers(client, users, game, secrets, invitation, who):
    user, game_id = users[who], game.rpartition("/")[2]
    sent = bodies(users["TURKEY"].get(game)["phase"])
    sent["POST /api/invitations/preview"] = {"token": invitation}
    sent["POST /api/invitations/claim"] = {"token": invitation}
    found = {}
    for method, route in routes(client.app):
        path = re.sub(r"\{[^}]*\}", lambda name: game_id if name[0] != "{name}" else "blind", route)
        if method == "POST" and "/games/{game_id}" in route:
            assert f"{method} {route}" in sent, "Add a body for this route, so that it gets past validation."
        for query in QUERIES if method == "GET" and "game" in route else ("",):
            body = None if method == "GET" else sent.get(f"{method} {route}", {})
            response = client.request(method, path + query, headers=user.headers, json=body)
            assert response.status_code < 500, route
            text = f"{response.status_code} {sorted(response.headers.items())} {response.text}"
            text = re.sub("expires=[^;]*", "", text)
            found[f"{method} {route}{query}"] = text.replace(dice.commitment(secrets["seed"]), "the seed's hash")
    return found


def differences(folder, who, *setup, **more):
    seen = []
    for secrets in WORLDS:
        with world(folder, secrets, *setup, **more) as ask:
            seen.append({f"{viewer}: {route}": text for viewer in who for route, text in ask(viewer).items()})
    assert sum(text.startswith("200") for text in seen[0].values()) >= 15
    return sorted(route for route in seen[0] if seen[0][route] != seen[1][route])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variant", "started", "spectators"),
    [
        ("blind", True, True),
        ("blind", True, False),
        ("standard", True, True),
        ("standard", False, True),
        ("payola", True, True),
    ],
)
def test_outsiders_cannot_tell_two_worlds_apart(tmp_path, variant, started, spectators):
    assert differences(tmp_path, OUTSIDERS, variant, started=started, spectators=spectators) == []


@pytest.mark.slow
@pytest.mark.parametrize("variant", ["blind", "payola"])
def test_the_seat_with_the_secrets_can(tmp_path, variant):
    differing = differences(tmp_path, ["TURKEY"], variant, started=True, spectators=True)
    maps = ("/map.svg", "/map.png") if variant == "blind" else ("/map.svg?pending=true&wait=0",)
    for route in ("", "/view", *maps, "/report", "/press", "/download", "/updates"):
        assert f"TURKEY: GET /api/games/{{game_id}}{route}" in differing


@pytest.mark.slow
def test_two_warm_processes_answer_as_one_that_keeps_nothing(tmp_path):
    with ExitStack() as stack:
        servers = [stack.enter_context(Server(tmp_path, cache_megabytes=size)) for size in (80, 80, 0)]
        # A review may take longer than a client waits by default.
        clients = [httpx.Client(base_url=one.url, trust_env=False, timeout=PATIENCE_SECONDS) for one in servers]
        *warm, cold = map(stack.enter_context, clients)
        game, users = full_game(warm[0], variant="blind", anonymous=True, spectators=True)
        turkey, master, heir = users["TURKEY"], users["AUSTRIA"], User(warm[1], "Heir")
        app = create_app(stack.enter_context(closing(make_host(tmp_path / "routes.db"))), background=False)

        def give_turkey_away():
            link = master.act(game, "replace", seat="TURKEY")["invitation"]
            heir.post("/invitations/claim", token=link["token"])

        for step in (
            lambda: turkey.order(game, "SPY SYR B"),
            lambda: master.act(game, "resolve"),
            lambda: turkey.order(game, "A CON - BUL\nDRAW"),
            lambda: turkey.post(f"{game}/press", to=["RUSSIA"], text="Vienna is next"),
            lambda: master.act(game, "resolve"),
            lambda: master.act(game, "rollback"),
            lambda: turkey.order(game, "A CON - ANK"),
            lambda: master.act(game, "resolve"),
            give_turkey_away,
            lambda: master.act(game, "end"),
        ):
            step()
            for user, path in itertools.product((turkey, heir, users["ENGLAND"], User(cold)), readable(app, game)):
                expected, *kept = (one.get(path, headers=user.headers) for one in (cold, *warm))
                assert [(one.status_code, one.text) for one in kept] == [(expected.status_code, expected.text)] * 2, (
                    path
                )
