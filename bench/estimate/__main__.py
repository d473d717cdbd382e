"""Compares what `updraft estimate` says of small programs with what `updraft optimize` gains."""

import argparse
import sys
from pathlib import Path

from harness import updraft
from harness.report import markdown_table
from harness.shell import BenchError, note
from harness.timing import MINIMUM_ROUNDS, Ratio
from harness.workloads import WORKLOADS

from . import measure
from .programs import PROGRAMS

EFFORTS = ("layout", "full")
ESTIMATED = ["Program", "Own code", "Hot KiB", "Jumps", "Calls", "Seconds", "Layout", "Full"]
# The savings from which `estimate` speaks of each gain.
GAINS = {"much": 0.10, "some": 0.03}


def judge(expected: str, ratio: Ratio) -> str:
    """A hit is right about whether there is a gain. An exact one has its size too."""
    found = next((name for name, least in GAINS.items() if 1 - ratio.median >= least), "little")
    if expected == found:
        return "exact"
    if "little" not in (expected, found):
        return "hit"
    return "missed gain" if expected == "little" else "false hope"


def cells(title: str, estimate: measure.Estimate) -> list[str]:
    figures = (estimate.hot_bytes / 1024, estimate.forward_jumps, estimate.calls, estimate.seconds)
    own = f"{estimate.own_share:.0%}"
    return [title, own, *(f"{it:.1f}" for it in figures), estimate.layout, estimate.full]


def compared(name: str, optimizer: Path, rounds: int) -> list[str]:
    program = PROGRAMS[name]()
    estimate = measure.estimate(measure.plain(program.build)[0], program.job)
    builds = {effort: measure.optimized(program, effort, optimizer) for effort in EFFORTS}
    ratios = measure.ratios(program, builds, rounds)
    row = cells(program.title, estimate)
    for effort, expected in zip(EFFORTS, (estimate.layout, estimate.full), strict=True):
        row.append(f"{ratios[effort].format(3)}, {judge(expected, ratios[effort])}")
    return row


def only_estimated(name: str) -> list[str]:
    workload = WORKLOADS[name]()
    return cells(name, measure.estimate(workload.build.plain(), workload.train))


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 -m estimate", description=__doc__)
    names = [*PROGRAMS, *WORKLOADS]
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help=f"of {', '.join(PROGRAMS)} (the default is all). "
        f"{', '.join(WORKLOADS)} are only estimated, since bench/run measures their gains",
    )
    parser.add_argument("--rounds", type=int, default=11, help="rounds to time")
    parser.add_argument("--optimizer", type=Path, help="another updraft to optimize with")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in names]:
        parser.error(f"there is no program {unknown[0]}")
    if arguments.rounds < MINIMUM_ROUNDS:
        parser.error(f"an interval needs {MINIMUM_ROUNDS} rounds")
    chosen = arguments.names or list(PROGRAMS)
    try:
        optimizer = (arguments.optimizer or updraft.binary()).resolve()
        if small := [compared(it, optimizer, arguments.rounds) for it in chosen if it in PROGRAMS]:
            print(markdown_table([*ESTIMATED, "Measured layout", "Measured full"], small))
        if large := [only_estimated(it) for it in chosen if it in WORKLOADS]:
            print(markdown_table(ESTIMATED, large))
    except BenchError as error:
        note(f"error: {error}")
        return 2
    return 0


sys.exit(main())
