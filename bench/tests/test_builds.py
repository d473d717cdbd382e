"""The cheap rebuild, the output check and the simulators, against the real tools."""

import unittest
from pathlib import Path

from harness import simulate
from harness.clang_build import ClangBuild, clang
from harness.job import Job
from harness.relayout import CcProfile, Layout
from harness.shell import BenchError, require, run
from harness.store import scratch, step

FILES = {
    "main.c": """
        #include <stdio.h>
        #include <stdlib.h>
        long walk(long);
        int main(int argc, char **argv) { printf("%ld\\n", walk(atol(argv[1]))); }
    """,
    "walk.c": """
        volatile long odd, even;
        long walk(long steps) {
        #pragma nounroll
          for (long step = 0; step < steps; step++)
            if (step & 1) odd++; else even += odd;
          return even;
        }
    """,
    "cc.txt": "v1\nf walk\nc0 2\n",
    "ld.txt": "walk.cold\nmain\nwalk\n",
}
BUILD = (
    "$CC -O2 -c main.c -o main.o && $CC -O2 -c walk.c -o walk.o"
    " && ar rc libwalk.a walk.o && $CC main.o libwalk.a -o program"
)


def text_section(binary: Path) -> bytes:
    with scratch() as folder:
        objcopy = require("llvm-objcopy-22", "llvm-22")
        run([objcopy, "--output-target=binary", "--only-section=.text", binary, folder / "text"])
        return (folder / "text").read_bytes()


class BuildTest(unittest.TestCase):
    def setUp(self) -> None:
        def write(folder: Path) -> None:
            for name, text in FILES.items():
                (folder / name).write_text(text)

        self.source = step("test/source", FILES.values(), write, quiet=True)
        self.build = ClangBuild("test", self.source, BUILD, "program")
        self.folder = self.enterContext(scratch())

    def direct_build(self, *flags: str) -> Path:
        output = self.folder / "direct"
        command = [clang(), "-O2", "-fuse-ld=lld", *flags, "main.c", "walk.c"]
        run([*command, "-o", output], cwd=self.source)
        return output

    def test_the_plain_build_has_a_direct_builds_code(self) -> None:
        # Keeping relocations moves the data, which changes the addresses in the code.
        direct = self.direct_build("-Wl,--emit-relocs")
        self.assertEqual(text_section(self.build.plain()), text_section(direct))

    def test_a_rebuild_has_a_direct_builds_code(self) -> None:
        option = "-align-all-nofallthru-blocks=5"
        rebuilt = self.folder / "rebuilt"
        self.build.lay_out(
            Layout(self.source / "cc.txt", self.source / "ld.txt", (option,)), rebuilt
        )
        direct = self.direct_build(
            "-ffunction-sections",
            "-fbasic-block-sections=list=cc.txt",
            "-Wl,--symbol-ordering-file=ld.txt",
            *("-mllvm", option),
        )
        self.assertIn("walk.cold", run(["nm", rebuilt]))
        self.assertEqual(text_section(rebuilt), text_section(direct))

    def test_changed_output_is_refused(self) -> None:
        job = Job(("10",))
        job.check_output(self.direct_build(), self.build.plain())
        with self.assertRaisesRegex(BenchError, "other output"):
            job.check_output(self.direct_build("-Deven=odd"), self.build.plain())

    def test_counts_grow_with_the_work(self) -> None:
        short, long = (
            simulate.cache_counts("test", self.build.plain(), Job((steps,)))
            for steps in ("100000", "200000")
        )
        # However the loop is arranged, two steps take one to four branches.
        self.assertIn(long["taken_branches"] - short["taken_branches"], range(49_000, 201_000))
        self.assertIn(long["hot_text_bytes"], (64, 128))


class CcProfileTest(unittest.TestCase):
    def test_version_1_keeps_modules_and_aliases(self) -> None:
        profile = CcProfile("v1\n# note\nf a\nc0\nm x.c\nf b alias\np0 1\nc0 1.1\nf c\nc0\n")
        self.assertEqual(profile.restricted_to({"alias"}), "v1\nm x.c\nf b alias\np0 1\nc0 1.1\n")
        self.assertEqual(profile.restricted_to({"a"}), "v1\nf a\nc0\n")
        self.assertEqual(profile.restricted_to({"other"}), "")

    def test_version_0(self) -> None:
        profile = CcProfile("!a/b M=x.c\r\n!!0 1\r\n\r\n!c\r\n!!0\r\n")
        self.assertEqual(profile.restricted_to({"b"}), "!a/b M=x.c\n!!0 1\n")
