"""Positions from self-play, and what a network should learn to say of them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

#: How much a target leans on how the game went on, and not on the network's opinion of the next position.
TRUST = 0.8


class Samples(NamedTuple):
    """A row for each position as a side saw it. A side's rows of a game are together. Payoffs are from -1 to 1."""

    stages: NDArray[np.uint8]
    #: Filled up with 0, which is a term's number and so no other input's.
    inputs: NDArray[np.uint16]
    terms: NDArray[np.int16]
    #: How much better than the search expected the side's next bids or moves turned out.
    luck: NDArray[np.float32]
    #: In a side's last row its payoff from the game, and in the others NaN.
    payoffs: NDArray[np.float32]


def joined(parts: Sequence[Samples]) -> Samples:
    width = max(part.inputs.shape[1] for part in parts)
    padded = [part._replace(inputs=np.pad(part.inputs, ((0, 0), (0, width - part.inputs.shape[1])))) for part in parts]
    columns: Any = map(np.concatenate, zip(*padded, strict=True))
    return Samples(*columns)


def targets(samples: Samples, opinions: NDArray[np.float32], trust: float = TRUST) -> NDArray[np.float32]:
    """Temporal differences, TD(λ), less the luck. Luck is nothing on average, and most of the noise."""
    luck, payoffs, opinion = samples.luck.tolist(), samples.payoffs.tolist(), opinions.tolist()
    found, ahead = [0.0] * len(luck), 0.0
    for row in reversed(range(len(luck))):
        found[row] = (ahead if payoffs[row] != payoffs[row] else payoffs[row]) - luck[row]
        ahead = trust * found[row] + (1 - trust) * opinion[row]
    return np.clip(np.array(found, np.float32), -1, 1)
