"""Runs one command at both sizes, and checks that it did its work."""

import math
import os
import re
import shlex
import shutil
import statistics
import subprocess
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from harness import updraft
from harness.clang_build import clang
from harness.shell import DRIVERS, BenchError, failure, run
from harness.store import scratch, step
from harness.timing import MINIMUM_ROUNDS, interleave, paired_ratio

FACTOR = 10
# Bounds on how much more work the larger run did.
TENFOLD, SAME, ANY = (7, 14), (0.7, 1.4), (0, math.inf)
Inputs = Mapping[str, str | Path]


@dataclass(frozen=True)
class Row:
    title: str
    # `{NAME}` stands for an input, and `/*.data` is expanded.
    # The command runs in an empty folder, or a copy of `project`.
    arguments: str
    # How much work was done: a pattern for a number in the output, or a file whose size tells.
    evidence: str | Path
    status: int = 0
    growth: tuple[float, float] = TENFOLD


@dataclass(frozen=True)
class Subject:
    """An input, and the one thing about it that grows."""

    name: str
    # `{}` stands for the size.
    title: str
    usual: int
    inputs: Callable[[int], Inputs]
    rows: list[Row]


@dataclass(frozen=True)
class Usage:
    cpu_seconds: float
    peak_mebibytes: float
    work: float


@cache
def _reporter() -> Path:
    source = DRIVERS / "own_usage.c"

    def make(folder: Path) -> None:
        run([clang(), "-O2", "-shared", "-fPIC", source, "-o", folder / "own_usage.so"])

    return step("growth/reporter", [source], make, quiet=True)


def run_once(row: Row, inputs: Inputs) -> Usage:
    """CPU time is the sum over updraft's processes, and memory is that of the largest."""
    command: list[str | Path] = [updraft.binary()]
    for word in shlex.split(row.arguments):
        path = Path(filled := word.format_map(inputs))
        command += sorted(path.parent.glob(path.name)) if word.endswith("/*.data") else [filled]
    with scratch() as folder:
        work, usage = folder / "work", folder / "usage"
        work.mkdir()
        if "project" in inputs:
            shutil.copytree(inputs["project"], work, dirs_exist_ok=True)
        # LD_PRELOAD cannot hold a path with spaces.
        libraries = filter(None, [str(_reporter()), os.environ.get("LD_LIBRARY_PATH")])
        added = {"LD_PRELOAD": "own_usage.so", "LD_LIBRARY_PATH": ":".join(libraries)}
        with (work / "output").open("wb") as output:
            status = subprocess.call(
                command,
                cwd=work,
                env={**os.environ, **added, "OWN_USAGE": str(usage)},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        with (work / "output").open(errors="replace") as output_text:
            text = output_text.read(1 << 20)
        if status != row.status:
            raise failure(command, status, text)
        if isinstance(row.evidence, Path):
            done = float((work / row.evidence).stat().st_size)
        elif found := re.search(row.evidence, text):
            done = float(found[1].replace(",", ""))
        else:
            raise BenchError(f"{row.title} printed nothing like {row.evidence}:\n{text[:2000]}")
        processes = [line.split() for line in usage.read_text().splitlines()]
    seconds = sum(float(seconds) for seconds, _ in processes)
    return Usage(seconds, max(int(peak) for _, peak in processes) / 1024, done)


def check_work(row: Row, usual: Usage, larger: Usage) -> None:
    low, high = row.growth
    if not (usual.work and low < larger.work / usual.work < high):
        raise BenchError(
            f"{row.title}: {row.evidence} gave {usual.work:,.0f} and then {larger.work:,.0f}"
        )


def cells(row: Row, usual: Inputs, larger: Inputs, rounds: int) -> list[str]:
    small: list[Usage] = []
    large: list[Usage] = []

    def contender(inputs: Inputs, runs: list[Usage]) -> Callable[[], float]:
        def once() -> float:
            runs.append(run_once(row, inputs))
            return runs[-1].cpu_seconds

        return once

    names = [row.title, "tenfold"]
    contenders = [contender(usual, small), contender(larger, large)]
    seconds = interleave(dict(zip(names, contenders, strict=True)), rounds)
    for pair in zip(small, large, strict=True):
        check_work(row, *pair)
    times = [1000 * statistics.median(seconds[name]) for name in names]
    peaks = [statistics.median(it.peak_mebibytes for it in runs) for runs in (small, large)]
    ratio = f"{times[1] / times[0]:.1f}"
    if rounds >= MINIMUM_ROUNDS:
        ratio = paired_ratio(seconds["tenfold"], seconds[row.title]).format(1)
    return [
        f"{times[0]:,.0f} → {times[1]:,.0f}",
        ratio,
        f"{peaks[0]:,.0f} → {peaks[1]:,.0f}",
        f"{peaks[1] / peaks[0]:.1f}",
    ]
