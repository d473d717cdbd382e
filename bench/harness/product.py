"""Runs `updraft optimize` or `cargo updraft` on a workload, as a user would."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from . import updraft
from .cargo_build import CargoBuild
from .clang_build import JOBS, clang
from .job import hand_over, unprivileged_launcher
from .shell import Command, install, note, run_visibly, shown
from .store import Input, timed_step
from .workloads.base import Workload


@dataclass(frozen=True)
class Optimized:
    program: Path
    # The build with none of updraft's flags, from the same run.
    ordinary: Path
    summary: str
    seconds: float

    def recipe(self) -> str:
        return "".join(re.findall(r"(?m)^Chosen +(?:the )?([\w+-]+)", self.summary))

    def heap_variables(self) -> dict[str, str]:
        """The environment that gives any other build the heap that this one holds on to."""
        found = re.search(r"(?m)^Heap +keeps up to (\d+) MiB( in huge pages)?", self.summary)
        if not found:
            return {}
        size = int(found[1]) << 20
        settings = {"trim_threshold": size, "mmap_threshold": size // 2}
        settings |= {"top_pad": size, "hugetlb": 1} if found[2] else {}
        words = (f"glibc.malloc.{name}={value}" for name, value in settings.items())
        return {"GLIBC_TUNABLES": ":".join(words)}


def trained(workload: Workload, gcc: str | None = None) -> Optimized:
    return optimize(workload, ["--train", workload.train.script()], gcc)


def optimize(workload: Workload, data: Sequence[Input], gcc: str | None = None) -> Optimized:
    """`data` are the options that give the training or the recordings. `gcc` replaces clang."""
    install("llvm-22", "libclang-rt-22-dev")
    build = workload.build
    options: Command = ["--effort", "full", *data, "--bench", workload.choosing.script()]
    if isinstance(build, CargoBuild):
        command: Command = ["cargo", "--locked", f"--jobs={JOBS}", *options]
    else:
        command = ["optimize", "--build", build.command, "--binary", build.binary, *options]

    def make(folder: Path) -> None:
        tree = shutil.copytree(build.source, folder / "tree", symlinks=True)
        launcher = []
        if workload.train.data:
            hand_over(folder)
            launcher = unprivileged_launcher()
        if not isinstance(build, CargoBuild):
            build.install_in(tree)
        note(f"\n$ updraft {shown(command)}\n")
        files: Command = ["--work-dir", folder / "work", "--output", folder / "program"]
        env = {"CC": gcc or clang(), "CXX": "" if gcc else "clang++-22", "MAKEFLAGS": f"-j{JOBS}"}
        with (folder / "summary").open("w") as summary:
            run_visibly([*launcher, program, *command, *files], tree, env, summary)
        shutil.rmtree(folder / "work" / "target", ignore_errors=True)

    program = updraft.binary()
    inputs: list[Input] = [program, build.source, *command, *([gcc] if gcc else [])]
    folder, seconds = timed_step(f"{workload.name}/optimize", inputs, make)
    summary = (folder / "summary").read_text()
    note(summary)
    return Optimized(
        folder / "program", folder / "work/candidates/ordinary/program", summary, seconds
    )
