"""Asks for an estimate, and measures what `updraft optimize` then gains."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import shared_core, updraft
from harness.clang_build import ClangBuild, clang
from harness.job import Job, writable_file
from harness.shell import BenchError, Command, install, run
from harness.store import Input, scratch, step, timed_step
from harness.timing import Ratio, paired_ratio

from .programs import Program

# The budget of `--effort full`, which leaves room for the first recipe and for timing it.
# It is doubled until that recipe fits.
BUILDS_IN_BUDGET = 7
SECONDS_FOR_TIMING = 30
LARGEST_BUDGET = 1000
ORDINARY = "work/candidates/ordinary/program"
FIRST_RECIPE = "work/candidates/counts+layout/program"


@dataclass(frozen=True)
class Estimate:
    own_share: float
    hot_bytes: int
    forward_jumps: float
    calls: float
    layout: str
    full: str
    seconds: float


def estimate(binary: Path, job: Job) -> Estimate:
    with scratch() as folder:
        answer = writable_file(folder / "answer")
        # Its status is 1 where it expects no gain.
        script = '"$@" >"$0"; [ $? -le 1 ]'
        asking: Command = [updraft.binary(), "estimate", "--format=json", "--binary", binary, "--"]
        seconds = job.run(binary, recorder=["sh", "-c", script, answer, *asking]).seconds
        own: dict[str, Any] | None = json.loads(answer.read_text())["own"]
    if own is None:
        return Estimate(0, 0, 0, 0, "little", "little", seconds)
    density = own["density"] or {"forward_jumps": 0, "calls": 0}
    jumps, calls = density["forward_jumps"], density["calls"]
    return Estimate(
        own["share"], own["hot_bytes"], jumps, calls, own["layout"], own["full"], seconds
    )


def _in_copy(build: ClangBuild, folder: Path, command: Command) -> None:
    tree = shutil.copytree(build.source, folder / "tree", symlinks=True)
    run(command, cwd=tree, env={"CC": clang()}, log=folder / "log")


def plain(build: ClangBuild) -> tuple[Path, float]:
    """The ordinary build, and the seconds that it takes."""
    folder, seconds = timed_step(
        f"{build.name}/plain",
        [build.source, build.command],
        lambda folder: _in_copy(build, folder, ["sh", "-c", build.command]),
    )
    return folder / "tree" / build.binary, seconds


def optimized(program: Program, effort: str, optimizer: Path) -> Path:
    """The result of an effort. If the search keeps the ordinary build, its first recipe is taken,
    so that a noisy race cannot hide a gain."""
    install("llvm-22", "libclang-rt-22-dev")
    build = program.build
    options = ["--effort", effort, "--build", build.command, "--binary", build.binary]
    options += ["--train", program.job.script()]

    def make(folder: Path) -> None:
        files: Command = ["--work-dir", folder / "work", "--output", folder / "program"]
        command: Command = [optimizer, "optimize", *options, *files]
        if effort == "layout":
            _in_copy(build, folder, [*command, "--train-runs", "2"])
            return
        budget = BUILDS_IN_BUDGET * plain(build)[1] + SECONDS_FOR_TIMING
        while not (folder / FIRST_RECIPE).exists():
            if budget > LARGEST_BUDGET:
                raise BenchError(f"{build.name} did not get through a recipe. See {folder / 'log'}")
            shutil.rmtree(folder / "tree", ignore_errors=True)
            _in_copy(build, folder, [*command, "--budget", f"{budget:.0f}s"])
            budget *= 2

    inputs: list[Input] = [optimizer, build.source, *options]
    folder = step(f"{build.name}/optimize-{effort}", inputs, make)
    result = folder / "program"
    if effort == "full" and result.read_bytes() == (folder / ORDINARY).read_bytes():
        return folder / FIRST_RECIPE
    return result


def ratios(program: Program, builds: dict[str, Path], rounds: int) -> dict[str, Ratio]:
    """The CPU time of each build over that of the plain one."""
    everything = {"plain": plain(program.build)[0], **builds}

    def make(folder: Path) -> None:
        for binary in builds.values():
            program.job.check_output(binary, everything["plain"])
        seconds = shared_core.cpu_seconds(program.job, everything, rounds)
        (folder / "seconds").write_text(json.dumps(seconds))

    inputs: list[Input] = [*everything.values(), *program.job.inputs(), str(rounds)]
    folder = step(f"{program.build.name}/timing", inputs, make, quiet=True)
    seconds = json.loads((folder / "seconds").read_text())
    return {name: paired_ratio(seconds[name], seconds["plain"]) for name in builds}
