"""The backend of PostgreSQL 15.18, in single-user mode."""

import shutil
from pathlib import Path

from .. import sources
from ..clang_build import JOBS, ClangBuild, clang
from ..job import Job, hand_over, unprivileged_launcher
from ..shell import Command, require, run
from ..store import publish, step
from . import sql
from .base import Workload

BUILD = (
    './configure --prefix="$PWD/install" --without-readline --without-zlib CFLAGS=-O2'
    " && make -C src/backend generated-headers && make -C src/backend postgres"
)
# What initdb needs beside the backend.
INSTALLED = ("src/backend", "src/backend/snowball", "src/pl/plpgsql", "src/bin/initdb")


def _installed_tree(source: Path) -> Path:
    """None of this is measured, so it is built without optimization."""

    def build(folder: Path) -> None:
        tree = shutil.copytree(source, folder / "tree", symlinks=True)
        env = {"CC": clang(), "MAKEFLAGS": f"-j{JOBS}"}
        run(["sh", "-c", BUILD.replace("-O2", "-O0")], cwd=tree, env=env, log=folder / "log")
        for part in INSTALLED:
            run(["make", "-C", part, "install"], cwd=tree, env=env)

    return step("postgres/unoptimized", [source], build) / "tree"


def _cluster(tree: Path) -> Path:
    def create(folder: Path) -> None:
        hand_over(folder)
        as_owner, programs = unprivileged_launcher(), tree / "install" / "bin"
        options = ["--no-sync", "--no-locale", "--encoding=UTF8", "--username=bench"]
        run([*as_owner, programs / "initdb", *options, "data"], cwd=folder)
        single: Command = [*as_owner, programs / "postgres", *_single_user_arguments()]
        setup = sql.script(sql.setup(sql.POSTGRES))
        run(["sh", "-c", 'exec "$@" <"$0"', setup, *single], cwd=folder)

    return step("postgres/cluster", [tree, *sql.setup(sql.POSTGRES)], create) / "data"


def _single_user_arguments() -> tuple[str, ...]:
    return ("--single", "-D", "data", "-c", "fsync=off", "-c", "exit_on_error=on", "postgres")


def workload() -> Workload:
    for tool in ("bison", "flex", "perl"):
        require(tool, tool)
    source = publish("postgres/source", sources.debian_source("postgresql-15", "15.18-0+deb12u1"))
    tree = _installed_tree(source)
    build = ClangBuild("postgres", source, BUILD, "src/backend/postgres", tree / "install")
    cluster = publish("postgres/cluster", _cluster(tree))

    def job(name: str, phase: sql.Phase, count: int) -> Job:
        script = sql.script(list(sql.queries(sql.POSTGRES, phase, count)))
        return Job(_single_user_arguments(), publish(f"postgres/{name}.sql", script), cluster)

    return Workload(
        "postgres",
        build,
        train=job("train", "train", 25_000),
        choosing=job("choosing", "train", 6_000),
        timed=job("timed", "test", 12_000),
        counted=job("counted", "test", 2_000),
    )
