"""Builds and measures the chosen variants of each workload."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from . import shared_core, simulate, timing
from .shell import BenchError
from .variants import Builder, Settings
from .workloads.base import Workload

CLOCKS = ("cpu", "time")
MEASURES = ("cache", "tlb", *CLOCKS)


@dataclass
class Result:
    counts: dict[str, int] = field(default_factory=dict)
    # For each clock, one time per round.
    seconds: dict[str, list[float]] = field(default_factory=dict)


# By workload, then by variant.
Results = dict[str, dict[str, Result]]


def measure(
    workload: Workload,
    variants: Sequence[str],
    measures: Collection[str],
    settings: Settings,
    rounds: int = 0,
) -> dict[str, Result]:
    builder = Builder(workload, settings)
    binaries = {variant: builder.build(variant) for variant in dict.fromkeys(["plain", *variants])}
    results = {variant: Result() for variant in binaries}
    for variant, binary in binaries.items():
        if "cache" in measures:
            results[variant].counts |= simulate.cache_counts(
                workload.name, binary, workload.counted
            )
        if "tlb" in measures:
            results[variant].counts |= simulate.tlb_counts(workload.name, binary, workload.counted)
    if "cpu" in measures:
        for variant, seconds in shared_core.cpu_seconds(workload.timed, binaries, rounds).items():
            results[variant].seconds["cpu"] = seconds
    if "time" in measures:
        for variant, seconds in time_binaries(workload, binaries, rounds).items():
            results[variant].seconds["time"] = seconds
    return results


def time_binaries(
    workload: Workload, binaries: dict[str, Path], rounds: int
) -> dict[str, list[float]]:
    # This pass also brings each binary into the page cache.
    if len({workload.timed.run(binary).output_digest for binary in binaries.values()}) != 1:
        raise BenchError(f"{workload.name}: the variants' outputs differ")

    def seconds(binary: Path) -> float:
        return workload.timed.run(binary).seconds

    contenders = {variant: partial(seconds, binary) for variant, binary in binaries.items()}
    return timing.interleave(contenders, rounds)
