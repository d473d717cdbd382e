"""Prints the copyright file for the named crates and for all that is linked into them."""

import argparse
import json
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LICENCE_FILE = re.compile(r"(un)?licen[cs]e|copying|copyright|notice", re.IGNORECASE)
APACHE_TERMS = re.compile(
    r"Apache License\s+Version 2\.0, January 2004.*?END OF TERMS AND CONDITIONS"
    r"(\s+APPENDIX: How to apply.*?limitations under the License\.)?",
    re.DOTALL,
)
# zstd is under BSD-3-Clause or GPL-2.0, and is used under the first.
NOT_CHOSEN = {("zstd-sys", "zstd/COPYING")}
STANDARD_LIBRARY = """\
Copyright The Rust Project Developers, under MIT OR Apache-2.0. Its own notices
are in {}."""
ZIG_RUNTIME = """\
libunwind is part of the LLVM Project, under Apache-2.0 WITH LLVM-exception.
zig's compiler runtime is under the same MIT licence as updraft, and
Copyright (c) Zig contributors."""


@dataclass(frozen=True)
class Package:
    """Where a kind of package keeps the long texts that the notices refer to."""

    apache: str
    standard_library: str
    # What the linker adds in place of the system's libgcc.
    runtime: str = ""

    @property
    def apache_reference(self) -> str:
        return f"The Apache License, Version 2.0, is in {self.apache}."


PACKAGES = {
    "deb": Package(
        apache="/usr/share/common-licenses/Apache-2.0",
        standard_library="/usr/share/doc/updraft/rust-standard-library.html.gz",
    ),
    "wheel": Package(
        apache="Apache-2.0.txt", standard_library="rust-standard-library.html", runtime=ZIG_RUNTIME
    ),
}


@dataclass(frozen=True)
class Crate:
    name: str
    version: str
    licence: str
    authors: list[str]
    folder: Path


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, text=True)


def linked_crates(roots: list[str]) -> list[Crate]:
    """The third-party crates that are linked into the given crates on this platform."""
    packages = [f"--package={root}" for root in roots]
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", *packages)
    linked = set(re.findall(r"^(\S+) v(\S+)", tree, re.MULTILINE))
    return [
        Crate(
            name=package["name"],
            version=package["version"],
            licence=package["license"],
            authors=package["authors"],
            folder=Path(package["manifest_path"]).parent,
        )
        for package in json.loads(cargo("metadata", "--format-version=1"))["packages"]
        if package["source"] and (package["name"], package["version"]) in linked
    ]


def notices(crate: Crate, package: Package) -> list[str]:
    """The text of each licence file, including those of bundled C sources."""
    files = [
        path
        for path in sorted(crate.folder.rglob("*"))
        if path.is_file()
        and LICENCE_FILE.match(path.name)
        and (crate.name, str(path.relative_to(crate.folder))) not in NOT_CHOSEN
    ]
    texts = [path.read_text(encoding="utf-8", errors="replace") for path in files]
    texts = [APACHE_TERMS.sub(partial(refer_to_apache, package), text) for text in texts]
    return texts or [stand_in(crate)]


def refer_to_apache(package: Package, terms: re.Match[str]) -> str:
    """Points to the package's copy of the licence, and keeps any owner that the appendix names."""
    owners = re.findall(r"^ *(Copyright (?:\([cC]\) )?\d.*)", terms[0], re.MULTILINE)
    return "\n".join([*owners, package.apache_reference])


def stand_in(crate: Crate) -> str:
    """The notice of a crate that was published without its licence file."""
    header = (crate.folder / "src/lib.rs").read_text(encoding="utf-8")
    owners = re.findall(r"^// *(Copyright .*)", header, re.MULTILINE)
    owners = owners or [f"Copyright {author}" for author in crate.authors]
    if not owners or "MIT" not in crate.licence.split(" OR "):
        sys.exit(f"copyright.py: {crate.name} has no licence file. Add its notice to this script.")
    licence = (ROOT / "LICENSE").read_text(encoding="utf-8")
    return "\n".join([*owners, "", licence[licence.index("Permission is hereby granted") :]])


def section(title: str, text: str) -> str:
    lines = [line.rstrip() for line in text.strip("\n").splitlines()]
    return "\n".join(["=" * 79, title, "", *lines, ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--for", dest="package", choices=PACKAGES, default="deb")
    parser.add_argument("crates", nargs="+")
    arguments = parser.parse_args()
    package = PACKAGES[arguments.package]
    crates = linked_crates(arguments.crates)
    # Many crates have the same text, apart from its line breaks.
    texts: dict[str, str] = {}
    users: dict[str, list[str]] = defaultdict(list)
    for crate in crates:
        for text in notices(crate, package):
            words = " ".join(text.split())
            texts.setdefault(words, text)
            users[words].append(crate.name)

    listing = "\n".join(f"{crate.name} {crate.version}: {crate.licence}" for crate in crates)
    ark_notice = (ROOT / "crates/ark/NOTICE").read_text(encoding="utf-8")
    standard_library = STANDARD_LIBRARY.format(package.standard_library)
    sections = [
        section("updraft", (ROOT / "LICENSE").read_text(encoding="utf-8")),
        section("updraft-ark, a part of updraft", f"{ark_notice}\n{package.apache_reference}"),
        section("The Rust standard library, linked statically", standard_library),
        *([section("Runtimes, linked statically", package.runtime)] if package.runtime else []),
        section("Crates that are linked statically. Their notices follow.", listing),
        *(section("\n".join(users[words]), text) for words, text in texts.items()),
    ]
    sys.stdout.buffer.write("\n".join(sections).encode())


if __name__ == "__main__":
    main()
