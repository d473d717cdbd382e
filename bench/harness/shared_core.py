"""CPU times of variants that run at once on one core, where noise hits them all alike."""

import os
import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .job import Environments, Job
from .store import fresh_copy
from .timing import in_rounds

START_TIMEOUT_SECONDS = 120


def cpu_seconds(
    job: Job, binaries: Mapping[str, Path], rounds: int, environments: Environments | None = None
) -> dict[str, list[float]]:
    """One time per round for each binary."""
    pinned = ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0)))]
    start = threading.Barrier(len(binaries), timeout=START_TIMEOUT_SECONDS)

    def run(name: str) -> float:
        variables = (environments or {}).get(name)
        with fresh_copy(binaries[name]) as copy:
            outcome = job.run(copy, recorder=pinned, variables=variables, when_ready=start.wait)
        return outcome.cpu_seconds

    with ThreadPoolExecutor(len(binaries)) as threads:
        return in_rounds(binaries, rounds, lambda order: list(threads.map(run, order)))
