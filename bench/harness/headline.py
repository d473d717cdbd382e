"""`--effort full` against the experts' pipeline, on inputs that neither has seen."""

import statistics
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from . import alone, experts, product, shared_core
from .job import Environments, Job
from .report import markdown_table
from .timing import paired_ratio
from .workloads import HELD_OUT
from .workloads.base import Workload

Clock = Callable[[Job, Mapping[str, Path], int, Environments], dict[str, list[float]]]
CLOCKS: dict[str, Clock] = {"together": shared_core.cpu_seconds, "alone": alone.cpu_seconds}
# The experts' program with malloc set as updraft's is, which leaves only the code to differ.
SAME_HEAP = "experts with the same heap"


def markdown(workloads: Sequence[Workload], clocks: Sequence[str], rounds: int) -> str:
    costs, builds = [], []
    for workload in workloads:
        ours, (theirs, their_seconds) = product.trained(workload), experts.optimize(workload)
        for program in (ours.program, theirs):
            workload.timed.check_output(program, ours.ordinary)
        builds.append((workload, ours, theirs))
        times = [f"{ours.seconds:.0f} s", f"{their_seconds:.0f} s"]
        costs.append([workload.name, ours.recipe(), *times, f"{ours.seconds / their_seconds:.2f}"])
    header = ["Program", "Recipe", "updraft's run", "The experts' run", "Ratio"]
    tables = [_times(builds, it, rounds) for it in clocks]
    return "\n".join([*tables, markdown_table(header, costs)])


def _times(
    builds: Sequence[tuple[Workload, product.Optimized, Path]], clock: str, rounds: int
) -> str:
    rows, tuned = [], []
    for workload, ours, theirs in builds:
        binaries = {"plain": ours.ordinary, "updraft": ours.program, "experts": theirs}
        if variables := ours.heap_variables():
            binaries[SAME_HEAP] = theirs
        seconds = CLOCKS[clock](workload.timed, binaries, rounds, {SAME_HEAP: variables})
        seconds.setdefault(SAME_HEAP, seconds["experts"])
        pairs = [("updraft", "plain"), ("experts", "plain")]
        pairs += [("updraft", "experts"), ("updraft", SAME_HEAP)]
        ratios = [paired_ratio(seconds[one], seconds[other]) for one, other in pairs]
        is_held_out = workload.name in HELD_OUT
        if not is_held_out:
            tuned.append([it.median for it in ratios])
        rows.append([workload.name + ", held out" * is_held_out, *(it.format(3) for it in ratios)])
    if len(tuned) > 1:
        means = [f"{statistics.geometric_mean(column):.3f}" for column in zip(*tuned, strict=True)]
        rows.append(["Geometric mean, without those held out", *means])
    header = [f"CPU time, {clock}", "updraft", "Experts", "Over the experts", "With the same heap"]
    return markdown_table(header, rows)
