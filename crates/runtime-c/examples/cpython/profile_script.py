"""Runs a Python script, and adds its calls, branches and exceptions to a static .ap profile.

    python3 profile_script.py LIBRARY PROFILE SCRIPT [ARGUMENT...]

LIBRARY is libupdraft_rt.so. A method's offset is 1000 times its first line, plus one for each
earlier method on that line. A class's offset is the CRC-32 of its name. Needs Python 3.12 or later.
"""

import ctypes
import dis
import os
import sys
import zlib
from collections.abc import Iterator
from ctypes import byref, c_bool, c_char_p, c_size_t, c_uint32, c_uint64, c_void_p
from itertools import pairwise
from pathlib import Path
from types import CodeType
from typing import Any

monitoring: Any = getattr(sys, "monitoring", None)
if monitoring is None:
    sys.exit(
        "this example needs Python 3.12 or later. scripts/install-python finds or installs one"
    )


class Options(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        *((name, c_char_p) for name in ("path", "class_context", "boot_context")),
        *((name, c_uint64) for name in ("interval_ms", "max_file_size")),
        *((name, c_bool) for name in ("replace", "no_branches")),
        *((name, c_void_p) for name in ("clock", "on_save", "context")),
    )


class PcList(ctypes.Structure):
    """A third of UpdraftSites."""

    _fields_ = (("pcs", ctypes.POINTER(c_uint32)), ("count", c_size_t))


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        # From 3.14, annotations are compiled to a function on the same line as their owner.
        if isinstance(constant, CodeType) and constant.co_name != "__annotate__":
            yield from nested(constant)


def site_kind(opname: str) -> str | None:
    if opname.startswith("POP_JUMP_IF") or opname == "FOR_ITER":
        return "branch"
    return {"CALL": "call", "CALL_KW": "call", "RAISE_VARARGS": "throw"}.get(opname)


class Profiler:
    def __init__(self, library: str, profile: str, script: Path) -> None:
        self.library = ctypes.CDLL(str(Path(library).resolve()))
        self.library.updraft_last_error.restype = c_char_p
        name = script.name.replace(":", "_")
        context = os.fsencode(f"{name}*{zlib.crc32(script.read_bytes()):08x}")
        self.saver = c_void_p()
        options = Options(ctypes.sizeof(Options), os.fsencode(profile), context)
        self.call("saver_new", byref(options), byref(self.saver))
        self.call("saver_save_on_signal", self.saver, 50)
        self.files = {"__main__": self.track(name)}
        self.offsets: set[int] = set()
        self.sites: dict[tuple[str, int, int], c_void_p] = {}
        self.fallthrough: dict[tuple[int, int], range] = {}

    def call(self, function: str, *arguments: object) -> None:
        if getattr(self.library, f"updraft_{function}")(*arguments) != 0:
            raise OSError(self.library.updraft_last_error().decode())

    def track(self, name: str) -> c_uint32:
        file = c_uint32()
        self.call("saver_file", self.saver, os.fsencode(name), c_bool(True), byref(file))
        return file

    def add_method(self, code: CodeType) -> None:
        pcs: dict[str, list[int]] = {"call": [], "branch": [], "throw": []}
        for instruction, following in pairwise([*dis.get_instructions(code), None]):
            if instruction and (kind := site_kind(instruction.opname)):
                pcs[kind].append(instruction.offset)
                if following:
                    # From 3.14, a jump that is not taken is reported after this marker.
                    end = following.offset + (2 if following.opname == "NOT_TAKEN" else 0)
                    self.fallthrough[id(code), instruction.offset] = range(
                        following.offset, end + 1
                    )
        offset = code.co_firstlineno * 1000
        while offset in self.offsets:
            offset += 1
        self.offsets.add(offset)

        sites = (PcList * 3)(*(PcList((c_uint32 * len(it))(*it), len(it)) for it in pcs.values()))
        owner = c_uint32(zlib.crc32(code.co_qualname.rpartition(".")[0].encode()))
        method, file = c_void_p(), self.files["__main__"]
        self.call("saver_add_method", self.saver, file, offset, owner, sites, byref(method))
        for kind, offsets in pcs.items():
            for pc in offsets:
                site = self.sites[kind, id(code), pc] = c_void_p()
                self.call(f"method_{kind}", method, pc, byref(site))

    def on_branch(self, code: CodeType, pc: int, target: int) -> None:
        if site := self.sites.get(("branch", id(code), pc)):
            self.call("branch_record", site, c_bool(target not in self.fallthrough[id(code), pc]))

    def on_call(self, code: CodeType, pc: int, _callee: object, receiver: object) -> None:
        if receiver is not monitoring.MISSING and (site := self.sites.get(("call", id(code), pc))):
            kind = type(receiver)
            if kind.__module__ not in self.files:
                self.files[kind.__module__] = self.track(kind.__module__)
            offset = c_uint32(zlib.crc32(kind.__qualname__.encode()))
            self.call("call_record", site, self.files[kind.__module__], offset)

    def on_raise(self, code: CodeType, pc: int, _exception: BaseException) -> None:
        if site := self.sites.get(("throw", id(code), pc)):
            self.call("throw_add", site, c_uint64(1))

    def run(self, module: CodeType) -> None:
        tool, events = monitoring.PROFILER_ID, monitoring.events
        monitoring.use_tool_id(tool, "updraft")
        # 3.14 splits the event in two.
        names = ["BRANCH_LEFT", "BRANCH_RIGHT"] if hasattr(events, "BRANCH_LEFT") else ["BRANCH"]
        branches = [getattr(events, name) for name in names]
        for event in branches:
            monitoring.register_callback(tool, event, self.on_branch)
        monitoring.register_callback(tool, events.CALL, self.on_call)
        monitoring.register_callback(tool, events.RAISE, self.on_raise)
        for code in nested(module):
            self.add_method(code)
            monitoring.set_local_events(tool, code, sum(branches) | events.CALL)
        os.register_at_fork(
            before=lambda: self.call("saver_pause", self.saver),
            after_in_parent=lambda: self.call("saver_resume", self.saver),
            after_in_child=lambda: self.call("saver_resume", self.saver),
        )
        monitoring.set_events(tool, events.RAISE)
        try:
            exec(module, {"__name__": "__main__", "__file__": module.co_filename})
        finally:
            # The script's threads may still record, so the saver is not freed.
            self.call("saver_save", self.saver)


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    library, profile, script = sys.argv[1:4]
    sys.argv = sys.argv[3:]
    module = compile(Path(script).read_bytes(), script, "exec")
    Profiler(library, profile, Path(script)).run(module)


if __name__ == "__main__":
    main()
