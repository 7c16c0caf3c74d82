import os
import subprocess
import sys
from contextlib import closing

import httpx
import pytest

from tests.api.helpers import full_game
from tests.services import Server

#: For each route. Raise it for a longer hunt.
EXAMPLES = os.environ.get("FUZZ_EXAMPLES", "8")
CONFIG = """
[parameters]
"path.game_id" = "{game_id}"
"path.league_id" = "{league_id}"
"query.wait" = 0
"query.width" = 200
"""


@pytest.mark.slow
def test_schemathesis_finds_no_server_error(new_database, tmp_path):
    """As the host and a player of a running game, so that requests get past the checks of who asks."""
    with Server(tmp_path, new_database()) as server, closing(httpx.Client(base_url=server.url, trust_env=False)) as web:
        game, users = full_game(web, deadlines={"kind": "daily"})
        user = users["AUSTRIA"]
        league = user.post("/leagues", players="\n".join(f"Player {letter}" for letter in "ABCDEFGH"))
        config = CONFIG.format(game_id=game.rpartition("/")[2], league_id=league["id"])
        (tmp_path / "schemathesis.toml").write_text(config)

        def fuzz(*selection):
            command = [
                *(sys.executable, "-c", "from schemathesis.cli import schemathesis; schemathesis()"),
                *("run", f"{server.url}/openapi.json", "--header", f"Authorization: Bearer {user.token}"),
                *("--checks", "not_a_server_error,response_schema_conformance,content_type_conformance"),
                *("--phases", "fuzzing", "--max-examples", EXAMPLES, "--seed", "1", "--request-timeout", "60"),
                *("--generation-database", "none", "--suppress-health-check", "all", "--no-color", *selection),
            ]
            done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-2000:] + server.log.read_text()[-4000:]

        # These would end the game or the token for all that come after them.
        final = "^(host_act|replace_token)$"
        fuzz("--exclude-operation-id-regex", final)
        assert user.get(game)["status"] == "playing"
        fuzz("--include-operation-id-regex", final)
    assert "Traceback" not in server.log.read_text()
