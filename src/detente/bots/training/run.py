"""A training run: generations of self-play and fitting, each kept in a folder as it ends."""

import json
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from detente.base import storage
from detente.bots.arena import runners
from detente.bots.search import network, response
from detente.bots.search.network import Network
from detente.bots.training import fitting
from detente.bots.training.response_play import ResponsePlay
from detente.bots.training.samples import Samples, joined, targets
from detente.bots.training.self_play import SelfPlay, Task
from detente.game import create
from detente.plugin import Map, RuleSet, SetupError, series

#: The games that a worker plays at a time.
PORTION = 5
#: The generations whose games are learned from.
WINDOW = 20
#: How often their rows are gone through: at least, and at most where they are too few to make enough steps.
EPOCHS, MOST_EPOCHS, ENOUGH_ROWS = 2, 6, 150_000


class Training(NamedTuple):
    """All that decides the weights of a generation."""

    variant: str
    map: Map
    #: In each generation.
    games: int
    iterations: int
    seed: int
    #: The weights to go on from.
    start: Network | None = None
    #: Whether it is a best response to `search` that is trained. It starts from that bot's weights, if from no others.
    responds: bool = False

    def rules(self) -> RuleSet:
        if self.variant not in network.VARIANTS:
            raise SetupError(f"A network can be trained for {series(network.VARIANTS, 'or')}, not {self.variant}.")
        rules = create(self.variant, map=self.map).master_view().known.state.rules
        if rules.settings.build_anywhere or len(rules.powers) > network.MOST_POWERS:
            raise SetupError(f"Training needs a map with home centres and at most {network.MOST_POWERS} powers.")
        if self.start and not self.start.suits(rules):
            raise SetupError(f"The weights to start from are not for {self.variant} on this map.")
        return rules

    def checked(self) -> "Training":
        if not self.responds:
            return self
        found = response.opponents_network(self.rules())
        return self._replace(start=self.start or found)

    def command(self, generations: int) -> str:
        words = f"detente train FOLDER --variant {self.variant} --generations {generations} --games {self.games}"
        words += f" --iterations {self.iterations} --seed {self.seed}"
        words += f" --map {self.map.name}" * (self.map.name != "standard") + " --response" * self.responds
        return f"{self.start.command}; {words} --start WEIGHTS" if self.start else words


class Progress(NamedTuple):
    generation: int
    positions: int
    #: The share of the variance in the new games' targets that the network which played them foresaw.
    foreseen: float


def weights_file(folder: Path, generation: int) -> Path:
    return folder / f"generation-{generation}.weights"


def _samples_file(folder: Path, generation: int) -> Path:
    return folder / f"generation-{generation}.npz"


def open_run(training: Training, folder: Path) -> int:
    """Begin a run in the folder, or make sure that it holds this one. Returns the generations that are done."""
    rules = training.rules()
    storage.make_folder(folder)
    if not (first := weights_file(folder, 0)).exists():
        random = np.random.default_rng([training.seed, 0])
        weights = fitting.to_integers(fitting.first_weights(network.size(rules), random))
        made = Network(training.variant, network.map_digest(rules), training.command(0), weights)
        storage.write(first, made._replace(weights=training.start.weights if training.start else weights).to_bytes())
    if (found := network.load(first)).command != training.command(0) or not found.suits(rules):
        raise SetupError(f"{folder} holds another run: {json.dumps(found.command)}. Repeat that, or name a new folder.")
    done = 0
    while weights_file(folder, done + 1).exists():
        done += 1
    return done


def _load_samples(path: Path) -> Samples:
    try:
        with np.load(path) as columns:
            return Samples(**columns)
    except Exception:  # NumPy has no one kind of error for a damaged file.
        raise SetupError(f"Cannot read {path}. Delete that generation and the later ones to play them again.") from None


def _play(task: Task, portion: int) -> tuple[int, Samples]:
    kind, numbers = ResponsePlay if task.responds else SelfPlay, range(task.games)[portion * PORTION :][:PORTION]
    return portion, joined([one for number in numbers for one in kind(task, f"{task.seed} {number}").play()])


def play_generation(
    training: Training, folder: Path, generation: int, jobs: int, scheduler: str | None
) -> Iterator[int]:
    """Yields the number of games played so far."""
    if (path := _samples_file(folder, generation)).exists():
        return
    player, seed = network.load(weights_file(folder, generation - 1)), f"training {training.seed} {generation}"
    play = partial(_play, Task(player, training.map, training.iterations, seed, training.games, training.responds))
    portions: dict[int, Samples] = {}
    with closing(runners.spread(play, range(-(-training.games // PORTION)), jobs, scheduler)) as playing:
        for portion, samples in playing:
            portions[portion] = samples
            yield min(training.games, len(portions) * PORTION)
    with storage.writing(path) as file:
        np.savez_compressed(file, **joined([portions[portion] for portion in sorted(portions)])._asdict())


def fit_generation(training: Training, folder: Path, generation: int) -> Progress:
    before = network.load(weights_file(folder, generation - 1))
    parts = [_load_samples(_samples_file(folder, one)) for one in range(1, generation + 1)[-WINDOW:]]
    samples, fresh, weights = joined(parts), len(parts[-1].stages), fitting.from_integers(before.weights)
    opinions = fitting.opinions(weights, samples)
    wanted = targets(samples, opinions)
    random = np.random.default_rng([training.seed, generation])
    epochs = min(MOST_EPOCHS, max(EPOCHS, ENOUGH_ROWS // len(wanted)))
    rows = np.concatenate([random.permutation(len(wanted)) for _ in range(epochs)])
    start = fitting.from_integers(training.start.weights) if training.start else None
    fitted = fitting.to_integers(fitting.fit(weights, samples, wanted, rows, start))
    after = before._replace(command=training.command(generation), weights=fitted)
    storage.write(weights_file(folder, generation), after.to_bytes())
    missed = np.mean((wanted[-fresh:] - opinions[-fresh:]) ** 2) / max(float(np.var(wanted[-fresh:])), 1e-9)
    return Progress(generation, fresh, 1 - float(missed))
