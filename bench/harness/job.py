"""One run of a workload's program on one input."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from .shell import BenchError, Command, failure, shown
from .store import Input, file_digest, scratch, step

NOBODY = 65534

# What some of the timed variants have in their environment, by their names.
Environments = Mapping[str, Mapping[str, str]]


def unprivileged_launcher() -> list[str]:
    """The prefix for a program that refuses to run as root."""
    if os.geteuid() != 0:
        return []
    return ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]


def hand_over(folder: Path) -> None:
    """Gives a folder to the user that `unprivileged_launcher` picks."""
    if os.geteuid() == 0:
        for path in (folder, *folder.rglob("*")):
            os.chown(path, NOBODY, NOBODY)


def writable_file(path: Path) -> Path:
    """Creates a file that a job can fill, whichever user it runs as."""
    path.touch()
    path.chmod(0o666)
    return path


@dataclass(frozen=True)
class Outcome:
    seconds: float
    cpu_seconds: float
    output_digest: str


@dataclass(frozen=True)
class Job:
    arguments: tuple[Input, ...]
    stdin: Path | None = None
    # Each run gets a fresh copy of this folder as ./data, and does not run as root.
    data: Path | None = None
    # A server's client, which starts beside it and ends it. Its CPU time does not count.
    client: tuple[Input, ...] = ()

    def inputs(self) -> list[Input]:
        return [*self.arguments, self.stdin or "", self.data or "", *self.client]

    def script(self) -> str:
        """The job as `updraft optimize` takes it, for a user that may run the program."""
        copy = f"rm -rf data && cp -R {shown([self.data])} data && " if self.data else ""
        client = f"{shown(self.client)} & " if self.client else ""
        stdin = f" <{shown([self.stdin])}" if self.stdin else ""
        return f"{client}{copy}{{}} {shown(self.arguments)}{stdin}"

    def run(
        self,
        binary: Path,
        *,
        recorder: Command = (),
        simulator: Command = (),
        log: Path | None = None,
        variables: Mapping[str, str] | None = None,
        when_ready: Callable[[], object] = lambda: None,
    ) -> Outcome:
        """`recorder` follows a whole process tree. `simulator` must start the program itself."""
        launcher = unprivileged_launcher() if self.data else []
        if self.client:
            launcher += ["sh", "-c", f'{shown(self.client)} & exec "$@"', "sh"]
        command = [*recorder, *launcher, *simulator, binary, *self.arguments]
        with scratch() as folder:
            if self.data:
                shutil.copytree(self.data, folder / "data")
                hand_over(folder)
            output, errors = folder / "stdout", log or folder / "stderr"
            with (
                (self.stdin or Path(os.devnull)).open("rb") as stdin,
                output.open("wb") as stdout,
                errors.open("wb") as stderr,
            ):
                when_ready()
                start = time.perf_counter()
                process = subprocess.Popen(
                    command,
                    cwd=folder,
                    env={"PATH": os.environ["PATH"], "LC_ALL": "C", **(variables or {})},
                    stdin=stdin,
                    stdout=stdout,
                    stderr=stderr,
                )
                _, status, usage = os.wait4(process.pid, 0)
                seconds = time.perf_counter() - start
                process.returncode = os.waitstatus_to_exitcode(status)
            if process.returncode != 0:
                raise failure(command, process.returncode, errors.read_text(errors="replace"))
            return Outcome(seconds, usage.ru_utime + usage.ru_stime, file_digest(output))

    def check_output(self, binary: Path, plain: Path) -> None:
        if self._output_digest(binary) != self._output_digest(plain):
            raise BenchError(f"{binary} gives other output than the plain build, {plain}")

    def _output_digest(self, binary: Path) -> str:
        def make(folder: Path) -> None:
            (folder / "digest").write_text(self.run(binary).output_digest)

        return (
            step("outputs/run", [binary, *self.inputs()], make, quiet=True) / "digest"
        ).read_text()
