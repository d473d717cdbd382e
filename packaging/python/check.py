"""Checks that a wheel holds both commands and its licences, and needs no more than its tag says."""

import re
import subprocess
import sys
import tempfile
import tomllib
from email.parser import BytesParser
from pathlib import Path
from zipfile import ZipFile

HERE = Path(__file__).resolve().parent
COMMANDS = ["cargo-updraft", "updraft"]
OLDEST_GLIBC = (2, 17)
# These are all part of glibc.
LIBRARIES = re.compile(r"lib(c|m|dl|rt|util|pthread)\.so\.\d|ld-linux.*")


def problems_of_command(path: Path) -> list[str]:
    listing = subprocess.check_output(
        ["readelf", "--wide", "--dynamic", "--version-info", "--dyn-syms", path], text=True
    )
    needed = re.findall(r"\(NEEDED\).*\[(.*)\]", listing)
    problems = [f"needs {name}" for name in needed if not LIBRARIES.fullmatch(name)]
    versions = set(re.findall(r"Name: GLIBC_(\S+)", listing))
    if not versions:
        problems.append("names no version of glibc")
    for version in sorted(versions):
        if not version[0].isdigit() or tuple(map(int, version.split("."))) > OLDEST_GLIBC:
            problems.append(f"needs GLIBC_{version}")
    # A symbol that the old glibc lacks has no version, and would fail only when it is called.
    unversioned = re.findall(r"GLOBAL +DEFAULT +UND ([^@\s]+)$", listing, re.MULTILINE)
    problems += [f"needs {name}, of no known version" for name in unversioned]
    return [f"{path.name} {problem}" for problem in problems]


def problems_of(path: Path) -> list[str]:
    name, version, *_, platforms = path.stem.split("-")
    metadata_folder, scripts = f"{name}-{version}.dist-info", f"{name}-{version}.data/scripts"
    project = tomllib.loads((HERE / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    problems = []
    if "manylinux_{}_{}_".format(*OLDEST_GLIBC) not in platforms:
        problems.append(f"its platform is {platforms}")
    with ZipFile(path) as wheel, tempfile.TemporaryDirectory() as folder:
        sizes = {entry.filename: entry.file_size for entry in wheel.infolist()}
        metadata = BytesParser().parsebytes(wheel.read(f"{metadata_folder}/METADATA"))
        for field in ["Summary", "License-Expression", "License-File"]:
            if not metadata[field]:
                problems.append(f"its metadata has no {field}")
        for licence in project["license-files"]:
            if not sizes.get(f"{metadata_folder}/licenses/{licence}"):
                problems.append(f"it lacks {licence}")
        commands = sorted(entry for entry in sizes if entry.startswith(scripts))
        if commands != [f"{scripts}/{command}" for command in COMMANDS]:
            problems.append(f"its commands are {commands}")
        for command in commands:
            problems += problems_of_command(Path(wheel.extract(command, folder)))
    return problems


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit("usage: packaging/python/check.py WHEEL")
    problems = problems_of(Path(sys.argv[1]))
    if problems:
        sys.exit("\n".join(f"{sys.argv[1]}: {problem}" for problem in problems))


if __name__ == "__main__":
    main()
