"""The value networks as players meet them: their files, their use in the search, and bidding by them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

import detente
from detente.bots.search import SearchBot, network
from detente.bots.search.learned_auction import LearnedAuction
from detente.variants.intimate import auction
from tests.bots.helpers import PACKAGED
from tests.cli.helpers import detente as run
from tests.helpers import FRANCE_GERMANY


def state_of(game):
    return game.master_view().known.state


def weights_for(variant, **setup):
    return network.packaged(state_of(detente.create(variant, **setup)).rules)


def test_the_weights_are_small_fit_their_variant_and_say_what_made_them():
    assert 0 < sum(file.stat().st_size for file in PACKAGED) < 3_000_000
    for file in PACKAGED:
        assert weights_for(file.stem).command.startswith(f"detente train FOLDER --variant {file.stem} ")
        assert network.from_bytes(weights_for(file.stem).to_bytes(), "copy") == weights_for(file.stem)


def test_the_hand_made_evaluation_serves_elsewhere():
    assert weights_for("intimate", map="fleet-rome") is weights_for("intimate")
    assert weights_for("intimate", map="ancient") is None
    assert weights_for("intimate+blind") is None
    assert weights_for("intimate", options={"build_anywhere": True}) is None
    with pytest.raises(detente.SetupError, match="The weights are for intimate"):
        SearchBot(weights=weights_for("intimate")).decide(detente.create().views("FRANCE"))


@pytest.mark.parametrize("kind", ["weights", "response"])
def test_the_arena_refuses_weights_for_another_variant_before_it_plays(kind):
    file = next(one for one in PACKAGED if one.stem == "intimate")
    done = run("arena", "--variant", "duel", "--bots", f"{kind}={file},greedy")
    assert done.status == 1
    assert len(done.err.splitlines()) == 1
    assert "intimate" in done.err


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:-9], "not a whole file of weights"),
        (lambda data: b"", "not a whole file of weights"),
        (lambda data: b"[1]\n", "not a whole file of weights"),
        (lambda data: data.replace(b'"version": 1', b'"version": 99', 1), "another version"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, damage, message):
    (file := tmp_path / "mine.weights").write_bytes(damage(weights_for("intimate").to_bytes()))
    done = run("arena", "--variant", "intimate", "--bots", f"weights={file},greedy", "--games", 1)
    assert done.status == 1
    assert message in done.err


@pytest.mark.parametrize("credits", [(9, 14), (0, 5), (20, 20)])
def test_the_bids_are_weighed_by_the_judges_rule(credits):
    reserves, dice = dict(zip(("P1", "P2"), credits, strict=True)), Random(1)
    game = detente.create("intimate", options=FRANCE_GERMANY, position={"phase": "S1902B", "credits": reserves})
    learned = LearnedAuction(state_of(game), "P1", weights_for("intimate").layers(), dice)
    for _ in range(300):
        offers = [[dice.choice((0, 0, 1, 2, 3, 5, 8, 13)) for _ in learned.powers] for _ in reserves]
        bids = [{power: bid for power, bid in zip(learned.powers, one, strict=True) if bid} for one in offers]
        hired, left = auction(dict(zip(reserves, bids, strict=True)), reserves)
        share_out = int("".join(str((one in hired["P1"]) + 2 * (one in hired["P2"])) for one in learned.powers), 3)
        assert learned.payoff(*offers) == learned.worth_of(share_out, left["P1"], left["P2"])


def test_it_mostly_expects_an_opponent_to_bid_no_more_than_it_has():
    game = detente.create("intimate", options=FRANCE_GERMANY)
    learned = LearnedAuction(state_of(game), "P1", weights_for("intimate").layers(), Random(1))
    learned.offers[1] += [[9, 9, 9, 9, 9]] * 30
    totals = [sum(learned.expected()) for _ in range(400)]
    assert {total for total in totals if total > 22} == {45}
    assert totals.count(45) / 400 == pytest.approx(0.35, abs=0.07)


def test_a_best_answer_just_outbids_what_it_knows_will_come():
    position = {"phase": "S1902B", "credits": {"P1": 20, "P2": 20}}
    game = detente.create("intimate", options=FRANCE_GERMANY, position=position)
    learned = LearnedAuction(state_of(game), "P1", weights_for("intimate").layers(), Random(1), one_sided=True)
    known = [1, 1, 0, 0, 0]
    answer = learned.best_answer([known])
    assert all(bid <= other + 1 for bid, other in zip(answer, known, strict=True))
    assert answer[learned.powers.index("ENGLAND")] == 2


def test_credits_and_mercenaries_are_worth_having():
    game = detente.create("intimate", options=FRANCE_GERMANY)
    learned = LearnedAuction(state_of(game), "P1", weights_for("intimate").layers(), Random(1))
    assert learned.worth_of(0, 2, 20) < learned.worth_of(0, 20, 20) < learned.worth_of(0, 20, 2)
    all_own, all_theirs = int("11111", 3), int("22222", 3)
    assert learned.worth_of(all_theirs, 9, 9) < learned.worth_of(0, 9, 9) < learned.worth_of(all_own, 9, 9)


@pytest.mark.slow
def test_it_plays_alike_without_a_compiler_and_without_numpy(tmp_path):
    script = """if True:
        import json, sys, detente
        from detente.resolver import COMPILED
        from tests.bots.helpers import play_out
        game = detente.create("intimate", seed=1, options={"last_year": 1902, "home_powers": "ENGLAND,GERMANY"})
        print(json.dumps([COMPILED, play_out(game, ["search"]), "numpy" in sys.modules]))"""
    shutil.copytree(Path(detente.__file__).parent, tmp_path / "detente", ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    root, path = Path(__file__).parents[2], os.environ.get("PYTHONPATH", "")
    usual, plain = (
        json.loads(
            subprocess.check_output([sys.executable, "-c", script], cwd=root, env={**os.environ, "PYTHONPATH": one})
        )
        for one in (path, str(tmp_path))
    )
    assert plain == [False, usual[1], False]
