"""CPU times of variants that each run alone."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from .job import Environments, Job
from .shell import BenchError
from .store import fresh_copy
from .timing import interleave


def cpu_seconds(
    job: Job, binaries: Mapping[str, Path], rounds: int, environments: Environments | None = None
) -> dict[str, list[float]]:
    """One time per round for each binary. Every run must print the same."""
    digests = set()

    def run(name: str) -> float:
        binary = binaries[name]
        with fresh_copy(binary) as copy:
            outcome = job.run(copy, variables=(environments or {}).get(name))
        digests.add(outcome.output_digest)
        if len(digests) > 1:
            raise BenchError(f"{binary} gives other output than an earlier run")
        return outcome.cpu_seconds

    return interleave({name: partial(run, name) for name in binaries}, rounds)
