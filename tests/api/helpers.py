"""Players of the API, in this process or over a socket."""

import secrets

from fastapi.testclient import TestClient

from detente.web.app import create_app


def client_for(host):
    """Use it in a `with` block. Nothing runs in the background: call `scheduler.catch_up` or `pass_time`."""
    return TestClient(create_app(host, background=False), base_url="http://127.0.0.1")


class User:
    """A player with a bearer token or, with no name, a stranger. Each call asserts its status and returns the JSON."""

    def __init__(self, client, name=None):
        self.client, self.name, self.headers = client, name, {}
        if name:
            self.token = self.post("/players", name=name, bearer=True)["token"]
            self.headers = {"Authorization": f"Bearer {self.token}"}

    def send(self, method, path, **arguments):
        return self.client.request(method, f"/api{path}", headers=self.headers, **arguments)

    def _checked(self, response, status):
        assert response.status_code == status if status else response.is_success, response.text
        return response.json() if response.content else None

    def get(self, path, status=None, /, **query):
        return self._checked(self.send("GET", path, params=query), status)

    def post(self, path, status=None, /, **body):
        return self._checked(self.send("POST", path, json=body), status)

    def create(self, **setup):
        """The new game's path."""
        return f"/games/{self.post('/games', **setup)['id']}"

    def order(self, game, orders, status=None, /, **more):
        return self.post(f"{game}/orders", status, **{"phase": self.get(game)["phase"], "orders": orders, **more})

    def ready(self, game):
        return self.post(f"{game}/ready", phase=self.get(game)["phase"])

    def act(self, game, act, status=None, /, **more):
        return self.post(f"{game}/acts", status, **{"act": act, "key": secrets.token_hex(8), **more})


def full_game(client, **setup):
    """A started game's path, and each seat's user. The host has the first seat."""
    host = User(client, "Hosting Hilda")
    game = host.create(**{"allocation": "host", **setup})
    users = [host]
    for number in range(host.get(game)["free"]):
        users.append(User(client, f"Guest Number{number}"))
        users[-1].post("/invitations/claim", token=host.post(f"{game}/invitations")["token"])
    return game, {user.get(game)["you"]["seat"]: user for user in users}
