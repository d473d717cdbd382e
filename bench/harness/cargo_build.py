"""Builds a Rust program with fat LTO once, then lays it out again by code generation alone."""

import shlex
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .clang_build import JOBS
from .relayout import Layout
from .shell import require, run
from .store import WORK, Input, step

# What rustc asks of LLVM in a release build for x86-64 Linux.
RUSTC_CODE_GENERATION = (
    "-O3",
    "-filetype=obj",
    "-relocation-model=pic",
    "-function-sections",
    "-data-sections",
    "-trap-unreachable",
    "-no-trap-after-noreturn",
)


@dataclass(frozen=True)
class CargoBuild:
    name: str
    source: Path
    binary: str

    @cached_property
    def _folder(self) -> Path:
        def build(folder: Path) -> None:
            shutil.copytree(self.source, folder / "tree")
            rustc_flags = [
                f"--emit=llvm-bc={folder / 'program.bc'},link={folder / self.binary}",
                "--print=link-args",
                "-Csave-temps",
                "-Cllvm-args=-basic-block-address-map",
                "-Clink-arg=-Wl,--build-id,--emit-relocs",
            ]
            link = run(
                ["cargo", "rustc", "--release", "--locked", f"--jobs={JOBS}", "--", *rustc_flags],
                cwd=folder / "tree",
                env={"CARGO_TARGET_DIR": str(WORK / "cargo-target")},
                log=folder / "log",
            )
            (folder / "link").write_text(link)

        files = [self.source / name for name in ("Cargo.toml", "Cargo.lock", "src/main.rs")]
        return step(f"{self.name}/build", [*files, run(["rustc", "--version"])], build)

    def plain(self) -> Path:
        return self._folder / self.binary

    def lay_out(self, layout: Layout, output: Path) -> None:
        bitcode = self._folder / "program.bc"
        flags = [*RUSTC_CODE_GENERATION, *layout.llvm_options, *layout.compile_flags]

        def generate(folder: Path) -> None:
            clusters = f"-basic-block-sections={layout.cc_profile}"
            run([require("llc-22", "llvm-22"), *flags, clusters, bitcode, "-o", folder / "code.o"])

        inputs: list[Input] = [bitcode, layout.cc_profile, *flags]
        code = step(f"{self.name}/objects/program", inputs, generate, quiet=True) / "code.o"
        # rustc prints the link command with its variable settings in front, as `env` takes it.
        words = shlex.split((self._folder / "link").read_text())
        link = [code if word.endswith("-cgu.0.rcgu.o") else word for word in words]
        link = [word for word in link if not str(word).endswith("--emit-relocs")]
        run(["env", *link, *layout.linker_arguments(), "-o", output])
