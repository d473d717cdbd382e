"""Paired, interleaved timing, with intervals that assume no distribution."""

import math
import random
import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from .shell import note

# With fewer pairs, not even the extremes bound the median with 95% confidence.
MINIMUM_ROUNDS = 6


@dataclass(frozen=True)
class Ratio:
    """A median of paired ratios and its 95% interval."""

    median: float
    low: float
    high: float

    def format(self, digits: int = 2) -> str:
        return f"{self.median:.{digits}f} ({self.low:.{digits}f} to {self.high:.{digits}f})"


def paired_ratio(numerators: Sequence[float], denominators: Sequence[float]) -> Ratio:
    """The interval comes from the sign test: it lies between two of the sorted ratios."""
    ratios = sorted(a / b for a, b in zip(numerators, denominators, strict=True))
    count = len(ratios)
    if count < MINIMUM_ROUNDS:
        raise ValueError(f"an interval needs {MINIMUM_ROUNDS} pairs")
    outside = 0
    while sum(math.comb(count, below) for below in range(outside + 2)) / 2**count <= 0.025:
        outside += 1
    return Ratio(statistics.median(ratios), ratios[outside], ratios[-1 - outside])


def interleave(
    contenders: Mapping[str, Callable[[], float]], rounds: int
) -> dict[str, list[float]]:
    """Runs each contender once per round, in shuffled order, and collects the times they return."""
    return in_rounds(contenders, rounds, lambda order: [contenders[name]() for name in order])


def in_rounds(
    names: Iterable[str], rounds: int, run: Callable[[list[str]], list[float]]
) -> dict[str, list[float]]:
    """`run` gets the names in a new order for each round, and returns their times in that order."""
    order = list(names)
    shuffler = random.Random(0)
    seconds: dict[str, list[float]] = {name: [] for name in order}
    note(f"timing {', '.join(order)}: {rounds} rounds")
    for _ in range(rounds):
        shuffler.shuffle(order)
        for name, taken in zip(order, run(order), strict=True):
            seconds[name].append(taken)
    return seconds
