"""Builds a C or C++ program once, then lays it out again by code generation alone."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .relayout import CcProfile, Layout
from .shell import DRIVERS, require, run
from .store import Input, step

JOBS = int(os.environ.get("UPDRAFT_BENCH_JOBS") or len(os.sched_getaffinity(0)))


def clang() -> str:
    require("ld.lld-22", "lld-22")
    return require("clang-22", "clang-22")


@dataclass(frozen=True)
class ClangBuild:
    name: str
    source: Path
    # A shell command that uses $CC and $CXX, and compiles at -O2 with `-c` and `-o`.
    command: str
    binary: str
    # A folder that the program reads when it runs, and looks for in the tree that built it.
    installed: Path | None = None

    @cached_property
    def tree(self) -> Path:
        wrapper = DRIVERS / "keep-bitcode"

        def build(folder: Path) -> None:
            shutil.copytree(self.source, folder / "tree", symlinks=True)
            shutil.copy(wrapper, folder)
            require("make", "make")
            env = {
                "PATH": f"{folder}:{os.environ['PATH']}",
                "CC": f"{wrapper.name} {clang()}",
                "CXX": f"{wrapper.name} clang++-22",
                "MAKEFLAGS": f"-j{JOBS}",
            }
            run(["sh", "-c", self.command], cwd=folder / "tree", env=env, log=folder / "log")
            self.install_in(folder / "tree")

        inputs: list[Input] = [self.source, self.command, wrapper, run([clang(), "-dumpversion"])]
        return step(f"{self.name}/build", inputs, build) / "tree"

    def plain(self) -> Path:
        return self.tree / self.binary

    def install_in(self, tree: Path) -> None:
        """Gives a program that was built in `tree` the files that it reads when it runs."""
        if self.installed:
            tree.mkdir(exist_ok=True)
            (tree / self.installed.name).symlink_to(self.installed)

    def lay_out(self, layout: Layout, output: Path) -> None:
        profile = CcProfile(layout.cc_profile.read_text())
        ordered = set(layout.ld_profile.read_text().split())
        flags = [word for option in layout.llvm_options for word in ("-mllvm", option)]
        flags += layout.compile_flags
        functions = self._functions_by_object()

        def replacement(argument: str) -> str | Path:
            if argument not in functions:
                return argument
            clusters = profile.restricted_to(functions[argument])
            if not (clusters or flags) and ordered.isdisjoint(functions[argument]):
                return argument
            return self._generate_code(self.plain().parent / f"{argument}.bc", clusters, flags)

        with ThreadPoolExecutor(JOBS) as pool:
            link = list(pool.map(replacement, self._link_command()))
        run([*link, *layout.linker_arguments(), "-o", output], cwd=self.plain().parent)

    def _generate_code(self, bitcode: Path, clusters: str, flags: list[str]) -> Path:
        def generate(folder: Path) -> None:
            command = [clang(), "-O2", "-Xclang", "-disable-llvm-passes", "-ffunction-sections"]
            if clusters:
                (folder / "cc.txt").write_text(clusters)
                command.append("-fbasic-block-sections=list=cc.txt")
            run([*command, *flags, "-c", bitcode, "-o", "code.o"], cwd=folder)

        name = f"{self.name}/objects/{bitcode.stem}"
        return step(name, [bitcode, clusters, *flags], generate, quiet=True) / "code.o"

    def _link_command(self) -> list[str]:
        """The build's own link command, with each archive of the build spelled as its members."""
        command = []
        for argument in Path(f"{self.plain()}.link").read_text().splitlines():
            if argument.endswith(".a") and not Path(argument).is_absolute():
                members = run(["ar", "t", argument], cwd=self.plain().parent).split()
                paths = [str(Path(argument).with_name(member)) for member in members]
                command += ["-Wl,--start-lib", *paths, "-Wl,--end-lib"]
            else:
                command.append(argument)
        return command

    def _functions_by_object(self) -> dict[str, set[str]]:
        """The linker keeps the first copy of an inline function, so later ones are left out."""

        def index(folder: Path) -> None:
            functions: dict[str, list[str]] = {}
            seen: set[str] = set()
            for path in (word for word in self._link_command() if word.endswith(".o")):
                table = run(
                    ["nm", "--defined-only", "--portability", path], cwd=self.plain().parent
                )
                symbols = [line.split()[:2] for line in table.splitlines()]
                functions[path] = [
                    name
                    for name, kind in symbols
                    if kind in "Tt" or (kind == "W" and name not in seen)
                ]
                seen.update(functions[path])
            (folder / "functions.json").write_text(json.dumps(functions))

        folder = step(f"{self.name}/index", [self.tree], index, quiet=True)
        listed = json.loads((folder / "functions.json").read_text())
        return {path: set(names) for path, names in listed.items()}
