"""Attaches to a PostgreSQL server under pgbench, at the default overhead."""

import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import updraft
from harness.job import hand_over, unprivileged_launcher
from harness.shell import BenchError, Command, failure, install, require, run
from harness.store import scratch
from harness.timing import interleave, paired_ratio

from . import summary

PAIR_SECONDS = 2
PSQL = ("psql", "-XAtc")


@dataclass(frozen=True)
class Server:
    programs: Path
    folder: Path

    def command(self, program: str, *arguments: str | Path) -> Command:
        return [*unprivileged_launcher(), self.programs / program, *arguments]

    def client(self, program: str, *arguments: str) -> Command:
        return self.command(program, *arguments, "-h", self.folder, "-U", "bench", "postgres")

    def pid(self) -> str:
        return (self.folder / "data" / "postmaster.pid").read_text().split()[0]


def _programs() -> Path:
    def installed() -> list[Path]:
        return sorted(Path("/usr/lib/postgresql").glob("*/bin/pgbench"))

    if not installed():
        install("postgresql")
    if not installed():
        raise BenchError("this needs Debian's or Ubuntu's package postgresql")
    return installed()[-1].parent


@contextmanager
def _server() -> Iterator[Server]:
    """A cluster of its own, which listens only on a socket in its folder."""
    with scratch() as folder:
        hand_over(folder)
        server = Server(_programs(), folder)
        run(server.command("initdb", "--no-sync", "--no-locale", "-U", "bench", "data"), cwd=folder)
        options = f"-c listen_addresses='' -c fsync=off -k '{folder}'"
        run(server.command("pg_ctl", "-D", "data", "-l", "log", "-o", options, "start"), cwd=folder)
        try:
            run(server.client("pgbench", "--initialize", "--scale=10"), cwd=folder)
            yield server
        finally:
            run(server.command("pg_ctl", "-D", "data", "-m", "immediate", "stop"), cwd=folder)


@contextmanager
def _background(command: Command, log: Path) -> Iterator["subprocess.Popen[bytes]"]:
    """Waits for the command at the end of the block, and requires its success."""
    with log.open("wb") as output:
        process = subprocess.Popen(command, cwd=log.parent, stdout=output, stderr=output)
    try:
        yield process
    except BaseException:
        process.terminate()
        raise
    finally:
        status = process.wait()
    if status != 0:
        raise failure(command, status, log.read_text())


def _figure(label: str, text: str) -> float:
    found = re.search(rf"{label}\D*([\d.]+)", text)
    if not found:
        raise BenchError(f"pgbench printed no {label}:\n{text}")
    return float(found[1])


def report(seconds: int, clients: int, rounds: int) -> str:
    require("perf", "linux-perf")
    with _server() as server:
        folder, recording = server.folder, server.folder / "perf.data"
        attach: Command = [updraft.binary(), "record", "-o", recording, "-p", server.pid()]

        def load(duration: int) -> Command:
            return server.client("pgbench", "--no-vacuum", f"-c{clients}", f"-T{duration}")

        with _background(load(seconds + 3), folder / "load"):
            time.sleep(1)
            query = "select pid from pg_stat_activity where application_name = 'pgbench'"
            backends = set(run(server.client(*PSQL, query), cwd=folder).split())
            run([*attach, "--duration", str(seconds)], log=folder / "summary")
        held = summary.parse((folder / "summary").read_text())
        sampled = set(run(["perf", "script", "-F", "pid", "-i", recording]).split())
        outcome = (folder / "load").read_text()

        def plain() -> float:
            return _figure("tps =", run(load(PAIR_SECONDS), cwd=folder))

        def recorded() -> float:
            with _background(attach, folder / "summary") as recorder:
                throughput = plain()
                recorder.terminate()
            return throughput

        throughput = interleave({"plain": plain, "recorded": recorded}, rounds)

    ratio = paired_ratio(throughput["recorded"], throughput["plain"])
    return f"""\
transactions                  {_figure("actually processed", outcome):.0f}
failed transactions           {_figure("failed transactions", outcome):.0f}
backends sampled              {len(backends & sampled)} of {len(backends)}
branches                      {held.branches}
held / CPU time               {held.held_seconds / held.cpu_seconds:.2%} \
({held.held_seconds:.3f} s of {held.cpu_seconds:.1f} s)
throughput, recorded / plain  {ratio.format(3)}"""
