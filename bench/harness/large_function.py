"""A generated C program with one function of about 8,000 basic blocks, nearly all of them hot."""

import random
from pathlib import Path

from .clang_build import ClangBuild
from .shell import require, run
from .store import step

# Each decision makes three blocks: the test and its two arms.
DECISIONS = 2667

MACROS = """\
// Distinct assembly statements keep the compiler from merging or flattening the arms.
#define ARM(id) __asm__ volatile("add $" #id ", %0" : "+r"(sum))
#define DECIDE(mask, id) \\
  state = state * 6364136223846793005u + 1; \\
  if (state >> 56 & mask) ARM(id); else ARM(-id);
"""
PROLOGUE = f"""\
#include <stdlib.h>

{MACROS}
__attribute__((noinline)) unsigned long large(unsigned long state) {{
  unsigned long sum = 0;
"""
EPILOGUE = """\
  return state + sum;
}

int main(int argc, char **argv) {
  volatile unsigned long state = 1;
  for (long calls = argc > 1 ? atol(argv[1]) : 1; calls > 0; calls--)
    state = large(state);
}
"""


def decisions(count: int) -> str:
    generator = random.Random(0)
    masks = (generator.choice((1, 3, 7, 15)) for _ in range(count))
    return "".join(f"  DECIDE({mask}, {index})\n" for index, mask in enumerate(masks, 1))


def program() -> Path:
    text = PROLOGUE + decisions(DECISIONS) + EPILOGUE
    source = step("large/source", [text], lambda f: (f / "large.c").write_text(text), quiet=True)
    command = "$CC -O2 -c large.c -o large.o && $CC large.o -o large"
    return ClangBuild("large", source, command, "large").plain()


def block_count(binary: Path) -> int:
    """The size of the binary's largest function, as LLVM's own reader sees it."""
    listing = run([require("llvm-readobj-22", "llvm-22"), "--bb-addr-map", binary])
    return max(function.count(" ID: ") for function in listing.split("Function {"))
