"""`updraft optimize` on SQLite, from start to finish."""

import shutil
import statistics
from pathlib import Path

from . import simulate, timing, updraft
from .clang_build import clang
from .compare import time_binaries
from .job import Job
from .report import COUNT_TITLES
from .shell import install, note, run_visibly, shown
from .store import WORK, scratch
from .workloads import sqlite

ROUNDS = 7


def summary(*, pgo: bool, count: bool) -> str:
    clang()
    if pgo:
        install("llvm-22", "libclang-rt-22-dev")
    workload = sqlite.workload()
    optimized = _optimize(workload.train, workload.timed, pgo=pgo)

    note("\nChecking the result against a separate plain build")
    plain = workload.build.plain()
    for job in (workload.train, workload.timed):
        job.check_output(optimized, plain)
    lines = [f"Optimized: {optimized}", "Output: unchanged on the training and test inputs"]

    seconds = time_binaries(workload, {"before": plain, "after": optimized}, ROUNDS)
    before, after = map(statistics.median, seconds.values())
    ratio = timing.paired_ratio(seconds["after"], seconds["before"])
    lines.append(f"Time: {before:.2f} s before, {after:.2f} s after, paired ratio {ratio.format()}")

    if count:
        old, new = (
            simulate.cache_counts("sqlite", binary, workload.counted)
            for binary in (plain, optimized)
        )
        lines += [
            f"{COUNT_TITLES[name]}: {old[name]:,} before, {new[name]:,} after, "
            f"ratio {new[name] / old[name]:.3f}"
            for name in ("icache_misses", "taken_branches")
        ]
    return "\n".join([*lines, ""])


def _optimize(train: Job, bench: Job, *, pgo: bool) -> Path:
    output = WORK / "sqlite" / ("optimized-pgo" if pgo else "optimized")
    arguments = [
        *("optimize", "--build", sqlite.BUILD, "--binary", sqlite.BINARY),
        *("--train", f"{{}} {shown(train.arguments)}", "--bench", f"{{}} {shown(bench.arguments)}"),
        *["--pgo"] * pgo,
        *("-o", str(output)),
    ]
    program = updraft.binary()
    with scratch() as folder:
        shutil.copytree(sqlite.source(), folder, dirs_exist_ok=True)
        note(f"\n$ updraft {shown(arguments)}\n")
        run_visibly([program, *arguments], cwd=folder, env={"CC": clang()})
    return output
