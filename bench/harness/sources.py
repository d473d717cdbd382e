"""Pinned sources, fetched through cargo, npm and apt as the user has configured them."""

import json
import re
import shutil
from pathlib import Path

from .shell import BenchError, note, require, run
from .store import scratch, step


def crate(name: str, version: str) -> Path:
    def fetch(folder: Path) -> None:
        manifest = folder / "Cargo.toml"
        manifest.write_text(
            '[package]\nname = "fetch"\nedition = "2024"\n[lib]\npath = "unused.rs"\n'
            f'[dependencies]\n{name} = "={version}"\n[workspace]\n'
        )
        metadata = json.loads(run(["cargo", "metadata", "--format-version=1"], cwd=folder))
        package = next(package for package in metadata["packages"] if package["name"] == name)
        shutil.copytree(Path(package["manifest_path"]).parent, folder / "tree")

    return step(f"fetch/{name}", [version], fetch) / "tree"


def npm_package(name: str, version: str) -> Path:
    def fetch(folder: Path) -> None:
        run([require("npm", "npm"), "pack", "--ignore-scripts", f"{name}@{version}"], cwd=folder)
        run(["tar", "-xf", next(folder.glob("*.tgz"))], cwd=folder)

    return step(f"fetch/{name}", [version], fetch) / "package"


def debian_source(name: str, version: str) -> Path:
    """Debian drops superseded versions, so this falls back to the current one."""

    def fetch(folder: Path) -> None:
        require("dpkg-source", "dpkg-dev")
        with scratch() as state:
            options = _private_apt_options(state)
            run(["apt-get", *options, "update"])
            offered = run(["apt-cache", *options, "showsrc", name])
            wanted = f"{name}={version}"
            if f"Version: {version}" not in offered.splitlines():
                note(f"warning: apt does not offer {name} {version}; taking its current version")
                wanted = name
            run(["apt-get", *options, "source", "--download-only", wanted], cwd=folder)
        run(["dpkg-source", "--extract", next(folder.glob("*.dsc")), "tree"], cwd=folder)

    return step(f"fetch/{name}", [version], fetch) / "tree"


def _private_apt_options(state: Path) -> list[str]:
    """Derives source entries from the system's binary ones, leaving /etc and /var alone."""
    query = ["apt-get", "indextargets", "--format", "$(SOURCESENTRY)", "Identifier: Packages"]
    entries = run([*query, "--no-release-info"]).splitlines()
    files = sorted({Path(entry.rpartition(":")[0]) for entry in entries})
    if not files:
        raise BenchError("apt has no package sources, and this workload comes from Debian's")
    for folder in ("sources", "lists/partial", "cache"):
        (state / folder).mkdir(parents=True)
    for index, file in enumerate(files):
        text = re.sub(r"(?m)^\s*deb(?=\s)", "deb-src", file.read_text())
        text = re.sub(r"(?mi)^Types:.*$", "Types: deb-src", text)
        # Vendors' repositories have no source packages, and must not fail the update.
        if re.search(r"(?i)debian-archive|/(debian|ubuntu)\b", text):
            (state / "sources" / f"{index}{file.suffix}").write_text(text)
    return [
        "-oDir::Etc::SourceList=/dev/null",
        f"-oDir::Etc::SourceParts={state / 'sources'}",
        f"-oDir::State::Lists={state / 'lists'}",
        f"-oDir::Cache={state / 'cache'}",
    ]
