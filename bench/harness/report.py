"""Results as Markdown and JSON."""

import json
import os
import platform
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

from .compare import Result, Results
from .timing import Ratio, paired_ratio
from .variants import VARIANTS

COUNT_TITLES = {
    "icache_misses": "i-cache misses",
    "itlb_misses": "i-TLB misses",
    "taken_branches": "Taken branches",
    "hot_text_bytes": "Hot text",
    "instructions": "Instructions",
}
CLOCK_TITLES = {"cpu": "CPU time", "time": "Wall time"}
PEERS = ("bolt-instrumented", "propeller")


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def count_ratio(variants: dict[str, Result], variant: str, count: str) -> float:
    return variants[variant].counts[count] / variants["plain"].counts[count]


def time_ratio(
    variants: dict[str, Result], variant: str, clock: str, baseline: str = "plain"
) -> Ratio:
    return paired_ratio(variants[variant].seconds[clock], variants[baseline].seconds[clock])


def markdown(results: Results) -> str:
    first = next(iter(results.values()))
    counts = [count for count in COUNT_TITLES if count in first["plain"].counts]
    clocks = list(first["plain"].seconds)
    rows = [
        [name, VARIANTS[variant].title, *_cells(variants, variant, counts)]
        for name, variants in results.items()
        for variant in variants
    ]
    if len(results) > 1 and (counts or clocks):
        rows += [
            ["Geometric mean", VARIANTS[variant].title, *_means(results, variant, counts, clocks)]
            for variant in first
            if variant != "plain"
        ]
    header = ["Workload", "Variant", *(COUNT_TITLES[count] for count in counts)]
    table = markdown_table(header + [f"{CLOCK_TITLES[it]} (95% interval)" for it in clocks], rows)
    if "best" in first and (counts or clocks) and all(peer in first for peer in PEERS):
        table += "\n" + _against_peers(results, counts, clocks)
    return table


def _cells(variants: dict[str, Result], variant: str, counts: list[str]) -> list[str]:
    """Absolute figures for the plain build, and ratios to them for the others."""
    result = variants[variant]
    if variant == "plain":
        cells = [_absolute(count, result.counts[count]) for count in counts]
        return cells + [f"{statistics.median(times):.2f} s" for times in result.seconds.values()]
    cells = [f"{count_ratio(variants, variant, count):.3f}" for count in counts]
    return cells + [time_ratio(variants, variant, clock).format(3) for clock in result.seconds]


def _absolute(count: str, value: int) -> str:
    return f"{value / 1024:.0f} KiB" if count == "hot_text_bytes" else f"{value / 1e6:.2f} M"


def _means(results: Results, variant: str, counts: list[str], clocks: list[str]) -> list[str]:
    columns = [[count_ratio(each, variant, count) for each in results.values()] for count in counts]
    for clock in clocks:
        columns.append([time_ratio(each, variant, clock).median for each in results.values()])
    return [f"{statistics.geometric_mean(column):.3f}" for column in columns]


def _against_peers(results: Results, counts: list[str], clocks: list[str]) -> str:
    """`best` over whichever peer did better on each count, and over each peer in time."""
    ratios = {
        name: [
            variants["best"].counts[count] / min(variants[peer].counts[count] for peer in PEERS)
            for count in counts
        ]
        for name, variants in results.items()
    }
    timed_peers = [(clock, peer) for clock in clocks for peer in PEERS]
    rows = [
        [
            name,
            *(f"{ratio:.3f}" for ratio in ratios[name]),
            *(time_ratio(variants, "best", *timed).format(3) for timed in timed_peers),
        ]
        for name, variants in results.items()
    ]
    if len(results) > 1:
        means = map(statistics.geometric_mean, zip(*ratios.values(), strict=True))
        rows.append(
            ["Geometric mean", *(f"{mean:.3f}" for mean in means), *[""] * len(timed_peers)]
        )
    header = ["`best` over the better peer", *(COUNT_TITLES[count] for count in counts)]
    header += [f"{CLOCK_TITLES[clock]} over {VARIANTS[peer].title}" for clock, peer in timed_peers]
    return markdown_table(header, rows)


def as_json(results: Results) -> str:
    def entry(variants: dict[str, Result], variant: str) -> dict[str, object]:
        result = variants[variant]
        ratios = {clock: asdict(time_ratio(variants, variant, clock)) for clock in result.seconds}
        return {**result.counts, "seconds": result.seconds, "time_ratios": ratios}

    workloads = {
        name: {variant: entry(variants, variant) for variant in variants}
        for name, variants in results.items()
    }
    return json.dumps({"machine": _machine(), "workloads": workloads}, indent=2) + "\n"


def _machine() -> dict[str, object]:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return {
        "cpu": next(models, platform.machine()),
        "cores": os.cpu_count(),
        "kernel": platform.release(),
    }
