"""`--effort full` with gcc, against gcc's own `-flto -fprofile-use` by hand."""

import os
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from . import product, production, shared_core, updraft
from .clang_build import JOBS, ClangBuild
from .compiler_profiles import clang_build
from .job import hand_over
from .report import markdown_table
from .shell import REPOSITORY, require, run, run_visibly
from .store import Input, step
from .thin_lto import WRAPPER
from .timing import paired_ratio
from .workloads.base import Workload

RELEASES = ["12", "16"]
HEADER = ["Program", "gcc", "Made from", "Recipe", "Over plain", "Over by hand"]
BY_HAND = "By hand"
SAME_HEAP = "By hand, with the same heap"


def compiler(release: str) -> str:
    if release == "12":
        return require("gcc-12", "gcc-12")
    run_visibly([REPOSITORY / "scripts" / "install-compilers"])
    return str((REPOSITORY / "target/tools/compilers/bin").resolve() / f"gcc-{release}")


def _build(folder: Path, build: ClangBuild, gcc: str, flags: Sequence[str]) -> Path:
    """Builds in `folder`/tree, beside any counts that are there."""
    tree = shutil.copytree(build.source, folder / "tree", symlinks=True, dirs_exist_ok=True)
    shutil.copy(WRAPPER, folder)
    env = {
        "PATH": f"{folder}:{os.environ['PATH']}",
        "CC": f"{WRAPPER.name} {gcc}",
        "MAKEFLAGS": f"-j{JOBS}",
        "ADDED_FLAGS": " ".join(flags),
        "ADDED_LINK_FLAGS": "",
    }
    run(["sh", "-c", build.command], cwd=tree, env=env, log=folder / "log")
    build.install_in(tree)
    return Path(shutil.copy(tree / build.binary, folder / "program"))


def _inputs(build: ClangBuild, gcc: str) -> list[Input]:
    return [build.source, build.command, run([gcc, "-dumpfullversion"])]


def counts(workload: Workload, gcc: str) -> Path:
    """A tree that holds only the `.gcda` files of a training."""
    build = clang_build(workload)

    def make(folder: Path) -> None:
        program = _build(folder, build, gcc, ["-flto", "-fprofile-generate"])
        for path in list((folder / "tree").rglob("*.gcda")):
            path.unlink()
        hand_over(folder)
        workload.train.run(program)
        for path in (folder / "tree").rglob("*.gcda"):
            kept = folder / "counts" / path.relative_to(folder / "tree")
            kept.parent.mkdir(parents=True, exist_ok=True)
            path.rename(kept)
        shutil.rmtree(folder / "tree")

    inputs = [*_inputs(build, gcc), *workload.train.inputs()]
    return step(f"{workload.name}/gcc-counts", inputs, make) / "counts"


def by_hand(workload: Workload, gcc: str) -> Path:
    build, counted = clang_build(workload), counts(workload, gcc)

    def make(folder: Path) -> None:
        shutil.copytree(counted, folder / "tree")
        _build(folder, build, gcc, ["-flto", "-fprofile-use"])

    return step(f"{workload.name}/gcc-by-hand", [counted], make) / "program"


def _from_production(workload: Workload, gcc: str) -> product.Optimized:
    build = clang_build(workload)
    printed = run([updraft.binary(), "optimize", "--effort=full", "--print-flags"], env={"CC": gcc})
    flags = [flag for line in shlex.split(printed) for flag in line.partition("=")[2].split()]
    inputs = [*_inputs(build, gcc), *flags]
    folder = step(f"{build.name}/gcc-deployed", inputs, lambda it: _build(it, build, gcc, flags))
    recording = production.record(workload, folder / "program")
    data: list[Input] = ["--recording", recording, "--recorded-binary", folder / "program"]
    return product.optimize(workload, data, gcc)


def markdown(
    workloads: Sequence[Workload], releases: Sequence[str], recorded: Sequence[str], rounds: int
) -> str:
    """The workloads that `recorded` names are also made from a `-p` recording alone."""
    rows = [
        row
        for workload in workloads
        for release in releases
        for row in _rows(workload, release, workload.name in recorded, rounds)
    ]
    return markdown_table(HEADER, rows)


def _rows(workload: Workload, release: str, is_recorded: bool, rounds: int) -> list[list[str]]:
    gcc = compiler(release)
    results = {"Training": product.trained(workload, gcc)}
    if is_recorded:
        results["A recording"] = _from_production(workload, gcc)
    plain = results["Training"].ordinary
    binaries = {BY_HAND: by_hand(workload, gcc)}
    binaries |= {title: result.program for title, result in results.items()}
    for program in binaries.values():
        workload.timed.check_output(program, plain)
    if variables := results["Training"].heap_variables():
        binaries[SAME_HEAP] = binaries[BY_HAND]
    everything = {"plain": plain, **binaries}
    seconds = shared_core.cpu_seconds(workload.timed, everything, rounds, {SAME_HEAP: variables})

    def over(title: str, other: str) -> str:
        return "" if title == other else paired_ratio(seconds[title], seconds[other]).format(3)

    recipes = {title: result.recipe() for title, result in results.items()}
    return [
        [workload.name, release, it, recipes.get(it, ""), over(it, "plain"), over(it, BY_HAND)]
        for it in binaries
    ]
