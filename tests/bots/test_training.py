"""Training a value network."""

import json
import subprocess
import sys

import numpy as np
import pytest

import detente
from detente.bots.search import network
from detente.bots.search.equilibrium import World
from detente.bots.search.terms import WIN
from detente.bots.training import games, self_play
from detente.bots.training.response_play import ResponsePlay
from detente.bots.training.samples import Samples, targets
from detente.bots.training.self_play import SelfPlay
from tests.bots.helpers import play_out
from tests.cli.helpers import detente as run
from tests.helpers import FRANCE_GERMANY


def train(folder, *more, generations=2, variant="intimate"):
    """In a process of its own, since JAX's threads would stay in this one."""
    words = [
        "train",
        folder,
        "--variant",
        variant,
        "--games",
        6,
        "--iterations",
        1,
        "--generations",
        generations,
        *more,
    ]
    return subprocess.run([sys.executable, "-m", "detente", *map(str, words)], capture_output=True, text=True)


def test_a_target_is_what_came_next_less_the_luck():
    luck, payoffs = np.array([0.1, 0.5, -0.25], np.float32), np.array([np.nan, 1, -1], np.float32)
    found = targets(Samples(None, None, None, luck, payoffs), np.array([0.9, 0.0, 0.9], np.float32), trust=0.8)
    assert found == pytest.approx([0.8 * 0.5 + 0.2 * 0.0 - 0.1, 0.5, -0.75])


@pytest.mark.parametrize(
    ("variant", "kind"), [("intimate", SelfPlay), ("standard", SelfPlay), ("intimate", ResponsePlay)]
)
def test_the_batch_simulator_gives_the_games_that_the_judge_would(monkeypatch, variant, kind):
    rules = detente.create(variant).master_view().known.state.rules
    task = self_play.Task(network.packaged(rules), rules.map, iterations=1, seed="", games=1)
    monkeypatch.setattr(self_play, "BROKEN_OFF", 0)
    simulated = kind(task, "1")
    assert isinstance(simulated.game, games.SimulatedGame)
    monkeypatch.setattr(self_play, "training_game", games.JudgedGame)
    found = simulated.play()
    np.testing.assert_equal(found, kind(task, "1").play())
    assert len(found[0].stages) > 3


@pytest.mark.slow
def test_the_search_computes_what_was_trained():
    from detente.bots.training import fitting

    game = detente.create("intimate", seed=1, options=FRANCE_GERMANY)
    for phase in ("S1901M", "F1901M", "F1902M"):
        play_out(game, ["greedy"], until=phase)
        state = game.master_view().known.state
        weights = network.packaged(state.rules)
        world = World(state, None, weights.layers())
        world.evaluator.play(world.index.holds)
        payoff = world.evaluator.payoff(state.rules.powers.index("FRANCE"))
        samples = Samples(*(np.array([column]) for column in world.evaluator.sample()), None, None)
        assert fitting.opinions(fitting.from_integers(weights.weights), samples) == pytest.approx(
            [payoff / WIN], abs=0.01
        )


@pytest.mark.slow
def test_a_resumed_run_gives_the_same_weights_on_any_number_of_cores_and_they_play(tmp_path):
    whole, resumed = tmp_path / "whole", tmp_path / "resumed"
    assert "Generation 2 of 2: " in train(whole, "--jobs", 2).stderr
    train(resumed, "--jobs", 1, generations=1)
    assert "1 generation found" in train(resumed, "--jobs", 1).stderr
    first, second = (network.load(whole / f"generation-{number}.weights") for number in (1, 2))
    assert network.load(resumed / "generation-2.weights") == second
    assert first.weights != second.weights
    assert "holds another run" in train(whole, "--seed", 1).stderr

    bots = f"weights={whole}/generation-2.weights@1it,random"
    done = run("arena", "--variant", "intimate", "--bots", bots, "--games", 1, "--jobs", 1, "--results", tmp_path / "r")
    assert done.status == 0, done.err


@pytest.mark.slow
@pytest.mark.parametrize(("variant", "board"), [("duel", "ancient"), ("standard", "pure")])
def test_other_variants_and_maps_are_trained_on_a_cluster(tmp_path, variant, board):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        done = train(tmp_path, "--map", board, "--scheduler", cluster.scheduler_address, generations=1, variant=variant)
    assert done.returncode == 0, done.stderr
    rules = detente.create(variant, map=board).master_view().known.state.rules
    assert network.load(tmp_path / "generation-1.weights").suits(rules)


@pytest.mark.slow
def test_a_best_response_starts_from_its_opponents_network_and_plays_it(tmp_path):
    done = train(tmp_path, "--response", "--jobs", 1, generations=1)
    bots = f"response={tmp_path}/generation-1.weights,search"
    assert f"--bots {bots}" in done.stdout, done.stderr
    packaged = network.packaged(detente.create("intimate").master_view().known.state.rules)
    first, second = (network.load(tmp_path / f"generation-{number}.weights") for number in (0, 1))
    assert packaged.weights == first.weights != second.weights
    assert second.command.endswith("--response --start WEIGHTS")

    match = "--bots", bots, "--games", 1, "--iterations", 1, "--jobs", 1, "--set", "last_year=1902", "--json"
    assert not any(json.loads(run("arena", "--variant", "intimate", *match).out)["refused"].values())
    assert "only in intimate" in run("arena", "--variant", "duel", *match[2:], "--bots", "response=none,search").err


@pytest.mark.slow
def test_what_cannot_be_trained_is_named(tmp_path):
    assert "intimate, duel or standard, not blind" in train(tmp_path, variant="blind").stderr
    assert "home centres and at most 10 powers" in train(tmp_path, "--map", "chaos", variant="standard").stderr
    assert "best response only in intimate" in train(tmp_path, "--response", variant="duel").stderr
