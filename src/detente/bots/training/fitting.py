"""Fitting a network to samples, with JAX. `forward` is `search.layers` in floating point."""

from array import array
from collections.abc import Iterator
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from numpy.typing import NDArray

from detente.bots.search import shape
from detente.bots.search.shape import STAGES, TERMS, WIDTH, Term
from detente.bots.training.samples import Samples

BATCH, RATE = 512, 0.004
#: The weights' decay is 1 for so many positions, and less for more. It is never above the most.
USUAL_POSITIONS, MOST_DECAY = 180_000, 2.5
#: How much stronger it is towards weights that were trained.
FROM_START = 3
#: The terms are met in every position, so they need no decay, and can bear steps that are this much longer.
HASTE = 8
#: The inputs of a row are filled up to a multiple of this, so that JAX seldom compiles again.
PADDING = 32


class Weights(NamedTuple):
    outputs: Any
    rows: Any


def first_weights(inputs: int, random: np.random.Generator) -> Weights:
    """They say what the hand-made evaluation does, and that credits are good to have."""
    rows = random.normal(0, 0.01, (inputs, WIDTH)).astype(np.float32)
    rows[: STAGES * TERMS] *= 20
    rows[:, 0] = 0
    by_term = rows[: STAGES * TERMS].reshape(STAGES, TERMS, WIDTH)
    by_term[:, [Term.STANDING, Term.PROSPECTS, Term.SHARE_OF_CREDITS], 0] = 0.9
    outputs = np.tile(random.normal(0, 0.03, WIDTH).astype(np.float32), (STAGES, 1))
    outputs[:, 0] = 1
    return Weights(outputs, rows)


def to_integers(weights: Weights) -> "array[int]":
    scaled = np.concatenate([weights.outputs * (1 << shape.OUTPUT_BITS), weights.rows * (1 << shape.ROW_BITS)])
    return array("h", np.clip(np.rint(scaled), -32767, 32767).astype(np.int16).tobytes())


def from_integers(weights: "array[int]") -> Weights:
    table = np.array(weights, np.float32).reshape(-1, WIDTH)
    return Weights(table[:STAGES] / (1 << shape.OUTPUT_BITS), table[STAGES:] / (1 << shape.ROW_BITS))


@jax.jit
def forward(weights: Weights, stages: Any, inputs: Any, terms: Any) -> Any:
    """The logits."""
    by_stage = jax.nn.one_hot(stages, STAGES)
    amounts = (by_stage[:, :, None] * terms[:, None, :]).reshape(-1, STAGES * TERMS) / (1 << shape.TERM_BITS)
    sparse = weights.rows.at[0].set(0)[inputs.astype(jnp.int32)].sum(axis=1)
    sums = sparse + amounts @ weights.rows[: STAGES * TERMS]
    return sums[:, 0] + (jax.nn.relu(sums[:, 1:]) * (by_stage @ weights.outputs[:, 1:])).sum(axis=1)


def _batches(samples: Samples, rows: NDArray[np.int64]) -> Iterator[tuple[NDArray[np.int64], tuple[Any, ...]]]:
    padding = (0, 0), (0, -samples.inputs.shape[1] % PADDING)
    for chosen in np.resize(rows, (-(-len(rows) // BATCH), BATCH)):
        yield chosen, (samples.stages[chosen], np.pad(samples.inputs[chosen], padding), samples.terms[chosen])


def opinions(weights: Weights, samples: Samples) -> NDArray[np.float32]:
    """The payoffs that the network expects."""
    count, weights = len(samples.stages), jax.device_put(weights)
    logits = [forward(weights, *batch) for _, batch in _batches(samples, np.arange(count))]
    return np.asarray(np.tanh(np.concatenate(logits)[:count] / 2), np.float32)


def _loss(weights: Weights, batch: tuple[Any, ...], wanted: Any) -> Any:
    return optax.sigmoid_binary_cross_entropy(forward(weights, *batch), (wanted + 1) / 2).mean()


_ADAM = optax.scale_by_adam(eps=1e-6)


@jax.jit
def _step(
    weights: Weights, moments: Any, batch: tuple[Any, ...], wanted: Any, rate: Any, decay: Any, first: Any
) -> tuple[Weights, Any]:
    changes, moments = _ADAM.update(jax.grad(_loss)(weights, batch, wanted), moments)
    rows = (
        (changes.rows + decay * (weights.rows - first)).at[: STAGES * TERMS].set(HASTE * changes.rows[: STAGES * TERMS])
    )
    return Weights(weights.outputs - rate * changes.outputs, weights.rows - rate * rows), moments


def fit(
    weights: Weights, samples: Samples, wanted: NDArray[np.float32], rows: NDArray[np.int64], start: Weights | None
) -> Weights:
    """AdamW over these rows in turn, at a rate that falls to nothing.

    Weights decay towards those that the run started from, if any, so that a few games do not undo what many taught.
    """
    moments, steps = _ADAM.init(weights), -(-len(rows) // BATCH)
    decay = min(MOST_DECAY, USUAL_POSITIONS / len(wanted)) * (FROM_START if start else 1)
    first = jnp.asarray(start.rows) if start else 0.0
    for done, (chosen, batch) in enumerate(_batches(samples, rows)):
        rate = RATE * min((done + 1) / 20, 1 - done / steps)
        weights, moments = _step(weights, moments, batch, wanted[chosen], rate, decay, first)
    return Weights(np.asarray(weights.outputs), np.asarray(weights.rows))
