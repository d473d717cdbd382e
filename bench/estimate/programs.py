"""Small real programs that build in seconds, each with a job of about a third of a second."""

import random
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness import sources
from harness.clang_build import ClangBuild
from harness.job import Job
from harness.shell import install, require, run
from harness.store import step
from harness.workloads import sqlite

INPUTS = Path(__file__).resolve().parent / "inputs"
BINARY = "program"


@dataclass(frozen=True)
class Program:
    title: str
    build: ClangBuild
    job: Job


def _build(name: str, source: Path, files: str, flags: str = "", libraries: str = "") -> ClangBuild:
    command = (
        f'for file in {files}; do $CC -O2 -w {flags} -c "$file" -o "${{file##*/}}.o" || exit; done'
        f" && $CC ./*.c.o {libraries} -o {BINARY}"
    )
    return ClangBuild(name, source, command, BINARY)


def _prepared(name: str, source: Path, script: str) -> Path:
    """The sources after `script` has generated what their own build would."""

    def prepare(folder: Path) -> None:
        shutil.copytree(source, folder / "tree", symlinks=True)
        run(["sh", "-ec", script], cwd=folder / "tree")

    return step(f"{name}/source", [source, script], prepare, quiet=True) / "tree"


def _written(name: str, text: str) -> Path:
    folder = step(f"{name}/input", [text], lambda f: (f / "input").write_text(text), quiet=True)
    return folder / "input"


def _amalgamation() -> Path:
    return sqlite.source() / "sqlite3.c"


def _text(name: str, megabytes: int) -> Path:
    return _written(name, _amalgamation().read_text(encoding="utf-8")[: megabytes << 20])


def awk() -> Program:
    require("bison", "bison")
    script = (
        "bison -d awkgram.y; cc maketab.c -o maketab; ./maketab awkgram.tab.h >proctab.c"
        "; rm maketab.c"
    )
    source = _prepared("awk", sources.debian_source("original-awk", "2022-09-12-1"), script)
    job = Job(("-f", INPUTS / "words.awk", _text("awk", 4)))
    return Program("The original awk", _build("awk", source, "*.c", libraries="-lm"), job)


def tcc() -> Program:
    upstream = sources.debian_source("tcc", "0.9.27+git20200814.62c30a4a-1")
    source = _prepared("tcc", upstream, "./configure --cc=cc")
    multiarch = run(["cc", "-print-multiarch"]).strip()
    includes = [f"-I{source / 'include'}", f"-I/usr/include/{multiarch}"]
    job = Job(("-w", *includes, "-c", _amalgamation(), "-o", "sqlite3.o"))
    return Program("tcc", _build("tcc", source, "tcc.c", libraries="-lm -ldl -pthread"), job)


def libyaml() -> Program:
    dice = random.Random(1)
    records = (
        f'- name: item {dice.randrange(10**6)}  # checked\n  note: "{dice.randbytes(12).hex()}"\n'
        f"  sizes: {[dice.randrange(999) for _ in range(dice.randrange(6))]}\n"
        f"  owner:\n    id: {dice.random()}\n    about: |\n      {'word ' * dice.randrange(1, 9)}\n"
        for _ in range(60_000)
    )
    flags = """-Iinclude -DYAML_VERSION_STRING='""'"""
    flags += "".join(f" -DYAML_VERSION_{part}=0" for part in ("MAJOR", "MINOR", "PATCH"))
    source = sources.debian_source("libyaml", "0.2.5-1")
    build = _build("libyaml", source, "src/*.c tests/run-parser.c", flags)
    return Program("libyaml's parser", build, Job((_written("libyaml", "".join(records)),)))


def picosat() -> Program:
    dice, variables, clauses = random.Random(1), 400, 1720
    lines = [f"p cnf {variables} {clauses}"]
    for _ in range(clauses):
        literals = (it * dice.choice((1, -1)) for it in dice.sample(range(1, variables + 1), 3))
        lines.append(f"{' '.join(map(str, literals))} 0")
    # Unless it gives up, its exit status is the answer.
    job = Job(("-l", "12000", _written("picosat", "\n".join(lines) + "\n")))
    script = "./configure.sh; make config.h"
    source = _prepared("picosat", sources.debian_source("picosat", "965-2"), script)
    build = _build("picosat", source, "main.c app.c picosat.c version.c", "-DNDEBUG")
    return Program("PicoSAT", build, job)


def bzip2() -> Program:
    files = "blocksort.c huffman.c crctable.c randtable.c compress.c decompress.c bzlib.c bzip2.c"
    build = _build("bzip2", sources.debian_source("bzip2", "1.0.8-5"), files)
    return Program("bzip2", build, Job(("-c", _text("bzip2", 4))))


def _zlib(name: str, files: str, flags: str, libraries: str = "") -> tuple[ClangBuild, Job]:
    source = sources.debian_source("zlib", "1:1.2.13.dfsg-1")
    build = _build(name, source, f"{files} examples/zpipe.c", flags, libraries)
    return build, Job((), stdin=_amalgamation())


def zlib() -> Program:
    files = "adler32.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c zutil.c"
    return Program("zpipe with zlib linked in", *_zlib("zlib", files, "-I."))


def zpipe() -> Program:
    install("zlib1g-dev")
    return Program("zpipe with the system's libz", *_zlib("zpipe", "", "", "-lz"))


def argon2() -> Program:
    source = sources.crate("argon2-sys", "0.1.0") / "argon2"
    files = "src/argon2.c src/core.c src/encoding.c src/opt.c src/run.c src/blake2/blake2b.c"
    build = _build("argon2", source, files, "-Iinclude -DARGON2_NO_THREADS")
    job = Job(("some salt", "-m", "15", "-t", "10", "-r"), stdin=_written("argon2", "password"))
    return Program("Argon2", build, job)


def xxhsum() -> Program:
    source = sources.debian_source("xxhash", "0.8.1-1")
    job = Job(("-H0", *[_amalgamation()] * 100))
    return Program("xxhsum", _build("xxhsum", source, "xxhash.c cli/*.c"), job)


def tree() -> Program:
    def make_files(folder: Path) -> None:
        for number in range(5000):
            path = folder / "files" / f"{number % 20}" / f"{number % 500}" / f"{number}.txt"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()

    files = step("tree/input", ["5000"], make_files, quiet=True) / "files"
    build = _build("tree", sources.debian_source("tree", "2.1.0-1"), "*.c")
    return Program("tree", build, Job((files,) * 12))


PROGRAMS: dict[str, Callable[[], Program]] = {
    program.__name__: program
    for program in (awk, tcc, libyaml, picosat, bzip2, zlib, zpipe, argon2, xxhsum, tree)
}
